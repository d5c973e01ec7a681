package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Count is how many records have something.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// CommonestFirst sorts counts in place, and returns them.
func CommonestFirst(counts []Count) []Count {
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return counts
}

// Counts are records by verdict and by state.
type Counts struct {
	Records   int `json:"records"`
	Accept    int `json:"accept"`
	Repair    int `json:"repair"`
	Reject    int `json:"reject"`
	Open      int `json:"open"`
	Approved  int `json:"approved"`
	Discarded int `json:"discarded"`
	// Superseded records need no review, and Doubted counts the open ones that a doubt holds.
	Superseded int `json:"superseded"`
	Doubted    int `json:"doubted"`
}

// Counts counts every record. It is the part of Status that is quick enough to read after each key.
func (s *Store) Counts(ctx context.Context) (Counts, error) {
	return Read(ctx, s, func(t *Tx) (Counts, error) { return t.Counting()(t.Index.LookUp(index.All)), nil })
}

// Counting returns a function that counts records by verdict and state.
func (t *Tx) Counting() func(*roaring.Bitmap) Counts {
	verdict := func(v engine.Verdict) *roaring.Bitmap { return t.Index.LookUp(index.Of(filter.Verdict, v)) }
	state := func(s State) *roaring.Bitmap { return t.Index.LookUp(index.Of(filter.State, s)) }
	accept, repair, reject := verdict(engine.Accept), verdict(engine.Repair), verdict(engine.Reject)
	open, approved, discarded, superseded := state(StateOpen), state(StateApproved), state(StateDiscarded), state(StateSuperseded)
	doubted := t.Index.LookUp(index.HasDoubt)
	return func(r *roaring.Bitmap) Counts {
		in := func(others *roaring.Bitmap) int { return index.Overlap(r, others) }
		return Counts{index.Size(r), in(accept), in(repair), in(reject), in(open), in(approved), in(discarded), in(superseded), in(doubted)}
	}
}

// Skipped counts, for each expression, those of records in which it read a missing value and so was not tested.
func (t *Tx) Skipped(records *roaring.Bitmap) (counts []Count) {
	for _, g := range t.Index.GroupsWithin(index.FieldSkipped, records) {
		counts = append(counts, Count{g.Value, index.Size(g.Records)})
	}
	return CommonestFirst(counts)
}
