package report

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Cause is the records that have one first fault or doubt at one folded path. Open records with
// neither count under the kind "unapproved", so the causes add up to all open records.
type Cause struct {
	Kind string `json:"fault"`
	// Path has * for a list's index, and for the keys of a map if the fault is at more than one.
	Path string `json:"path"`
	Open int    `json:"open"`
	// Records is given by AllFaults alone. It also counts those that are no longer open.
	Records int `json:"records,omitempty"`
	// Values are the commonest values at fault, as JSON; Where("value", name) narrows Filter to one.
	Values []store.Count `json:"values"`
	Models []Share       `json:"models"`
	// Example is the number of one such record, with the commonest value, and Message is that of its fault.
	Example int    `json:"example"`
	Message string `json:"message"`
	// Filter selects these records. AllFaults gives none.
	Filter filter.Filter `json:"-"`
}

const mostValues, mostTallied = 10, 1000

// Faults groups the open records that match a filter by cause, the largest first.
func Faults(ctx context.Context, s *store.Store, where filter.Filter) ([]Cause, error) {
	return readMatches(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) ([]Cause, error) {
		causes, models := []Cause{}, newGroupTree(t.Index.GroupsWithin(filter.Model, records))
		for _, g := range t.Causes(records) {
			cause := Cause{
				Open: index.Size(g.Records), Models: models.shares(g.Records),
				Filter: where.And(filter.Where(string(filter.Cause), g.Value)),
			}
			cause.Kind, cause.Path = store.SplitCause(g.Value)
			cause.Values, cause.Example = commonestValues(t, g)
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

// eachValue yields each posting of a value at fault under the causes, with the records of its cause.
func eachValue(t *store.Tx, g *index.Folded, yield func(value []byte, p index.Posting, within *roaring.Bitmap)) {
	prefix := index.ValueAt(g.Value, "").Value
	if len(g.Members) > 1 {
		prefix, _, _ = strings.Cut(g.Value, tree.Wildcard)
	}
	for term, p := range t.Index.Postings(filter.Value, prefix) {
		if cause, value := index.SplitValue(term); g.Members[string(cause)] != nil {
			yield(value, p, g.Members[string(cause)])
		}
	}
}

// commonestValues counts the values of one cause, and finds a record with the commonest. Where nearly
// every record has its own, a tally of them all would be slow, so past a bound a value that is alone in
// its block starts no new entry. Those that come out on top are then counted exactly.
func commonestValues(t *store.Tx, g *index.Folded) (counts []store.Count, example int) {
	places, counts := map[string]int{}, []store.Count{}
	eachValue(t, g, func(value []byte, p index.Posting, within *roaring.Bitmap) {
		place, tallied := places[string(value)]
		if _, alone := p.Lone(); !tallied && alone && len(counts) >= mostTallied {
			return
		}
		if count := t.Index.Overlap(p, within); tallied {
			counts[place].Count += count
		} else if count > 0 {
			places[string(value)], counts = len(counts), append(counts, store.Count{Name: string(value), Count: count})
		}
	})
	counts = store.CommonestFirst(counts)[:min(len(counts), mostValues)]
	having := map[string]*roaring.Bitmap{}
	for _, count := range counts {
		having[count.Name] = roaring.New()
	}
	eachValue(t, g, func(value []byte, p index.Posting, within *roaring.Bitmap) {
		if records := having[string(value)]; records != nil {
			records.Or(roaring.And(t.Index.Records(p), within))
		}
	})
	for i := range counts {
		counts[i].Count = index.Size(having[counts[i].Name])
	}
	if len(store.CommonestFirst(counts)) == 0 {
		return counts, int(g.Records.Minimum())
	}
	return counts, int(having[counts[0].Name].Minimum())
}

// AllFaults is Faults for what the models gave: it counts each record that the engine rejected or
// doubted, whatever has been done about it since. The index knows only the present, so it reads them.
func AllFaults(ctx context.Context, s *store.Store, where filter.Filter) ([]Cause, error) {
	var matching *roaring.Bitmap
	troubled, err := readMatches(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) (store.Selection, error) {
		matching = records
		passed := roaring.And(t.InState(store.StateApproved), t.DecidedBy(store.ByEngine))
		return t.Select(roaring.AndNot(records, passed)), nil
	})
	if err != nil {
		return nil, err
	}
	found := map[string]*causeTally{}
	for r, err := range s.Records(ctx, troubled) {
		if err != nil {
			return nil, err
		}
		if fault, ok := firstTrouble(r); ok {
			name := store.CauseOf(fault)
			if found[name] == nil {
				found[name] = &causeTally{records: roaring.New(), values: map[string]int{}, message: fault.Message}
			}
			found[name].add(r.Number, string(fault.Value))
		}
	}
	return store.Read(ctx, s, func(t *store.Tx) ([]Cause, error) { return causesOf(t, found, matching), nil })
}

// firstTrouble returns the first fault of a record's judgement or, as a fault, its first doubt.
// Failing those, it is a doubt that other records raise, for as long as the record shows one.
func firstTrouble(r *store.Record) (engine.Fault, bool) {
	if len(r.Result.Faults) > 0 {
		return r.Result.Faults[0], true
	}
	doubts := r.Result.Doubts
	if r.Edit == nil {
		doubts = slices.Concat(doubts, r.Doubts, r.Overruled)
	}
	if len(doubts) == 0 {
		return engine.Fault{}, false
	}
	return engine.Fault{Kind: doubts[0].Kind, Path: doubts[0].Path, Message: doubts[0].Message}, true
}

// causeTally is the records that were read with one cause. Its message is that of the first.
type causeTally struct {
	records *roaring.Bitmap
	values  map[string]int
	message string
}

func (s *causeTally) add(number int, value string) {
	s.records.AddInt(number)
	if value != "" {
		s.values[value]++
	}
}

func causesOf(t *store.Tx, found map[string]*causeTally, within *roaring.Bitmap) []Cause {
	var groups []index.Group
	for name, seen := range found {
		groups = append(groups, index.Group{Value: name, Records: seen.records})
	}
	causes, models, open := []Cause{}, newGroupTree(t.Index.GroupsWithin(filter.Model, within)), t.InState(store.StateOpen)
	for _, g := range index.Fold(groups, t.CauseFolder()) {
		cause := Cause{
			Records: index.Size(g.Records), Open: index.Overlap(g.Records, open), Values: []store.Count{},
			Models: models.shares(g.Records), Example: int(g.Records.Minimum()),
		}
		cause.Kind, cause.Path = store.SplitCause(g.Value)
		values := map[string]int{}
		for name, records := range g.Members {
			for value, count := range found[name].values {
				values[value] += count
			}
			if records.ContainsInt(cause.Example) {
				cause.Message = found[name].message
			}
		}
		for value, count := range values {
			cause.Values = append(cause.Values, store.Count{Name: value, Count: count})
		}
		cause.Values = store.CommonestFirst(cause.Values)[:min(len(values), mostValues)]
		causes = append(causes, cause)
	}
	return causes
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
	return readMatches(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) ([]RuleUse, error) {
		uses, repairs := []RuleUse{}, t.WithVerdict(engine.Repair)
		models, batches := newGroupTree(t.Index.GroupsWithin(filter.Model, records)), newGroupTree(t.Index.GroupsWithin(filter.Batch, records))
		for _, g := range slices.SortedFunc(slices.Values(t.Index.GroupsWithin(filter.Rule, records)), index.LargerFirst) {
			examples := roaring.And(g.Records, repairs)
			if examples.IsEmpty() {
				examples = g.Records
			}
			uses = append(uses, RuleUse{
				Rule: g.Value, Records: index.Size(g.Records), Models: models.shares(g.Records), Batches: batches.shares(g.Records),
				Example: int(examples.Minimum()), Filter: where.And(filter.Where(string(filter.Rule), g.Value)),
			})
		}
		return uses, nil
	})
}

// Share is how many of a model's or a batch's records have something. A batch's Name is its number.
type Share struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Shares splits records among groups, the largest share first.
func Shares(records *roaring.Bitmap, groups []index.Group) []Share {
	return newGroupTree(groups).shares(records)
}

// groupTree is Shares for many sets of records. With it, a small set is not tried against each of thousands of groups.
type groupTree struct {
	// groups are those of a leaf. Any other node has branches.
	groups   []index.Group
	branches []groupTree
	// records are all those below the node.
	records *roaring.Bitmap
}

func newGroupTree(groups []index.Group) groupTree {
	const width = 16
	s := groupTree{records: roaring.New()}
	if len(groups) <= width {
		s.groups = groups
		for _, g := range groups {
			s.records.Or(g.Records)
		}
		return s
	}
	for part := range slices.Chunk(groups, max(width, len(groups)/width+1)) {
		branch := newGroupTree(part)
		s.branches = append(s.branches, branch)
		s.records.Or(branch.records)
	}
	return s
}

func (s groupTree) shares(records *roaring.Bitmap) []Share {
	split := s.appendShares([]Share{}, records)
	slices.SortStableFunc(split, func(a, b Share) int { return b.Count - a.Count })
	return split
}

func (s groupTree) appendShares(split []Share, records *roaring.Bitmap) []Share {
	if !s.records.Intersects(records) {
		return split
	}
	for _, branch := range s.branches {
		split = branch.appendShares(split, records)
	}
	for _, g := range s.groups {
		if count := index.Overlap(records, g.Records); count > 0 {
			split = append(split, Share{g.Value, count, index.Size(g.Records)})
		}
	}
	return split
}
