package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
)

// Count is how many records have something.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Share is how many of a model's or a batch's records have something. A batch's Name is its number.
type Share struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Cause is the open records that have one first fault at one folded path. Open records with no fault
// count under the kinds "unrelated" and "unapproved", so the causes add up to all open records.
type Cause struct {
	Kind string `json:"fault"`
	Path string `json:"path"`
	Open int    `json:"open"`
	// Values are the commonest values at fault, as JSON; Where("value", name) narrows Filter to one.
	Values []Count `json:"values"`
	Models []Share `json:"models"`
	// Example is the number of one such record, with the commonest value, and Message is that of its fault.
	Example int    `json:"example"`
	Message string `json:"message"`
	// Filter selects these records.
	Filter Filter `json:"-"`
}

// Faults groups the open records that match a filter by cause, the largest first.
func (s *Store) Faults(ctx context.Context, filter Filter) ([]Cause, error) {
	return figure(ctx, s, filter, func(t *txn, records *roaring.Bitmap) ([]Cause, error) {
		causes, models := []Cause{}, t.groupsWithin(fieldModel, records)
		for _, g := range largestFirst(t.groupsWithin(fieldCause, records)) {
			cause := Cause{
				Open: size(g.records), Values: t.commonestValues(g), Models: shares(g.records, models),
				Example: int(g.records.Minimum()), Filter: filter.And(Where(string(fieldCause), g.value)),
			}
			cause.Kind, cause.Path = splitCause(g.value)
			if len(cause.Values) > 0 {
				commonest := roaring.And(g.records, t.lookUp(valueTerm(g.value, cause.Values[0].Name)))
				cause.Example = int(commonest.Minimum())
			}
			cause.Message = t.causeMessage(cause)
			causes = append(causes, cause)
		}
		return causes, nil
	})
}

func (t *txn) causeMessage(cause Cause) string {
	switch r, err := t.record(cause.Example, latest); {
	case err != nil:
		return err.Error()
	case len(r.Faults) > 0:
		return r.Faults[0].Message
	case cause.Kind == causeUnrelated:
		return "it is valid, but has none of the schema's keys"
	default:
		return "it is valid, and waits to be approved"
	}
}

// commonestValues counts the values of one cause. Where nearly every record has its own, a tally
// of them all would be slow, so past a bound a value that is alone in its block starts no new entry.
// Those that come out on top are then counted exactly.
func (t *txn) commonestValues(cause group) []Count {
	const mostValues, mostTallied = 10, 1000
	prefix := valueTerm(cause.value, "").value
	places, counts := map[string]int{}, []Count{}
	for value, p := range t.postings(fieldValue, prefix) {
		value = value[len(prefix):]
		place, tallied := places[string(value)]
		if _, alone := p.lone(); !tallied && alone && len(counts) >= mostTallied {
			continue
		}
		if count := t.overlap(p, cause.records); tallied {
			counts[place].Count += count
		} else if count > 0 {
			places[string(value)], counts = len(counts), append(counts, Count{string(value), count})
		}
	}
	bounded := len(counts) >= mostTallied
	counts = commonestFirst(counts)[:min(len(counts), mostValues)]
	for i := 0; bounded && i < len(counts); i++ {
		counts[i].Count = overlap(t.lookUp(valueTerm(cause.value, counts[i].Name)), cause.records)
	}
	return commonestFirst(counts)
}

func commonestFirst(counts []Count) []Count {
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return counts
}

func largestFirst(groups []group) []group {
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(size(b.records)-size(a.records), cmp.Compare(a.value, b.value))
	})
	return groups
}

// shares splits records among groups, the largest share first.
func shares(records *roaring.Bitmap, groups []group) []Share {
	split := []Share{}
	for _, g := range groups {
		if count := overlap(records, g.records); count > 0 {
			split = append(split, Share{g.value, count, size(g.records)})
		}
	}
	slices.SortStableFunc(split, func(a, b Share) int { return b.Count - a.Count })
	return split
}

// RuleUse is the records on which a rule fired.
type RuleUse struct {
	Rule    string  `json:"rule"`
	Records int     `json:"records"`
	Models  []Share `json:"models"`
	Batches []Share `json:"batches"`
	// Example is the number of one such record, a repair if there is one.
	Example int `json:"example"`
	// Filter selects these records.
	Filter Filter `json:"-"`
}

// Rules lists the rules that fired on the records that match a filter, the commonest first.
func (s *Store) Rules(ctx context.Context, filter Filter) ([]RuleUse, error) {
	return figure(ctx, s, filter, func(t *txn, records *roaring.Bitmap) ([]RuleUse, error) {
		uses, repairs := []RuleUse{}, t.lookUp(verdictTerm(engine.Repair))
		models, batches := t.groupsWithin(fieldModel, records), t.groupsWithin(fieldBatch, records)
		for _, g := range largestFirst(t.groupsWithin(fieldRule, records)) {
			examples := roaring.And(g.records, repairs)
			if examples.IsEmpty() {
				examples = g.records
			}
			uses = append(uses, RuleUse{
				Rule: g.value, Records: size(g.records), Models: shares(g.records, models), Batches: shares(g.records, batches),
				Example: int(examples.Minimum()), Filter: filter.And(Where(string(fieldRule), g.value)),
			})
		}
		return uses, nil
	})
}
