package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Share is how many of a model's or a batch's records have something. A batch's Name is its number.
type Share struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Cause is the open records that have one first fault or doubt at one folded path. Open records
// with neither count under the kind "unapproved", so the causes add up to all open records.
type Cause struct {
	Kind string `json:"fault"`
	Path string `json:"path"`
	Open int    `json:"open"`
	// Values are the commonest values at fault, as JSON; Where("value", name) narrows Filter to one.
	Values []store.Count `json:"values"`
	Models []Share       `json:"models"`
	// Example is the number of one such record, with the commonest value, and Message is that of its fault.
	Example int    `json:"example"`
	Message string `json:"message"`
	// Filter selects these records.
	Filter filter.Filter `json:"-"`
}

// Faults groups the open records that match a filter by cause, the largest first.
func Faults(ctx context.Context, s *store.Store, where filter.Filter) ([]Cause, error) {
	return figure(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) ([]Cause, error) {
		causes, models := []Cause{}, t.Index.GroupsWithin(filter.Model, records)
		for _, g := range largestFirst(t.Index.GroupsWithin(filter.Cause, records)) {
			cause := Cause{
				Open: index.Size(g.Records), Values: commonestValues(t, g), Models: shares(g.Records, models),
				Example: int(g.Records.Minimum()), Filter: where.And(filter.Where(string(filter.Cause), g.Value)),
			}
			cause.Kind, cause.Path = store.SplitCause(g.Value)
			if len(cause.Values) > 0 {
				commonest := roaring.And(g.Records, t.Index.LookUp(index.ValueAt(g.Value, cause.Values[0].Name)))
				cause.Example = int(commonest.Minimum())
			}
			cause.Message = causeMessage(t, cause)
			causes = append(causes, cause)
		}
		return causes, nil
	})
}

func causeMessage(t *store.Tx, cause Cause) string {
	switch r, err := t.Record(cause.Example, store.Latest); {
	case err != nil:
		return err.Error()
	case len(r.Faults) > 0:
		return r.Faults[0].Message
	case len(r.Doubts) > 0:
		return r.Doubts[0].Message
	default:
		return "it is valid, and waits to be approved"
	}
}

// commonestValues counts the values of one cause. Where nearly every record has its own, a tally
// of them all would be slow, so past a bound a value that is alone in its block starts no new entry.
// Those that come out on top are then counted exactly.
func commonestValues(t *store.Tx, cause index.Group) []store.Count {
	const mostValues, mostTallied = 10, 1000
	prefix := index.ValueAt(cause.Value, "").Value
	places, counts := map[string]int{}, []store.Count{}
	for value, p := range t.Index.Postings(filter.Value, prefix) {
		value = value[len(prefix):]
		place, tallied := places[string(value)]
		if _, alone := p.Lone(); !tallied && alone && len(counts) >= mostTallied {
			continue
		}
		if count := t.Index.Overlap(p, cause.Records); tallied {
			counts[place].Count += count
		} else if count > 0 {
			places[string(value)], counts = len(counts), append(counts, store.Count{Name: string(value), Count: count})
		}
	}
	bounded := len(counts) >= mostTallied
	counts = store.CommonestFirst(counts)[:min(len(counts), mostValues)]
	for i := 0; bounded && i < len(counts); i++ {
		counts[i].Count = index.Overlap(t.Index.LookUp(index.ValueAt(cause.Value, counts[i].Name)), cause.Records)
	}
	return store.CommonestFirst(counts)
}

func largestFirst(groups []index.Group) []index.Group {
	slices.SortFunc(groups, func(a, b index.Group) int {
		return cmp.Or(index.Size(b.Records)-index.Size(a.Records), cmp.Compare(a.Value, b.Value))
	})
	return groups
}

// shares splits records among groups, the largest share first.
func shares(records *roaring.Bitmap, groups []index.Group) []Share {
	split := []Share{}
	for _, g := range groups {
		if count := index.Overlap(records, g.Records); count > 0 {
			split = append(split, Share{g.Value, count, index.Size(g.Records)})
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
	Filter filter.Filter `json:"-"`
}

// Rules lists the rules that fired on the records that match a filter, the commonest first.
func Rules(ctx context.Context, s *store.Store, where filter.Filter) ([]RuleUse, error) {
	return figure(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) ([]RuleUse, error) {
		uses, repairs := []RuleUse{}, t.Index.LookUp(index.Of(filter.Verdict, engine.Repair))
		models, batches := t.Index.GroupsWithin(filter.Model, records), t.Index.GroupsWithin(filter.Batch, records)
		for _, g := range largestFirst(t.Index.GroupsWithin(filter.Rule, records)) {
			examples := roaring.And(g.Records, repairs)
			if examples.IsEmpty() {
				examples = g.Records
			}
			uses = append(uses, RuleUse{
				Rule: g.Value, Records: index.Size(g.Records), Models: shares(g.Records, models), Batches: shares(g.Records, batches),
				Example: int(examples.Minimum()), Filter: where.And(filter.Where(string(filter.Rule), g.Value)),
			})
		}
		return uses, nil
	})
}
