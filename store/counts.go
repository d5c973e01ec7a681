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
}

// Counts counts every record. It is the part of Status that is quick enough to read after each key.
func (s *Store) Counts(ctx context.Context) (Counts, error) {
	return Read(ctx, s, func(t *Tx) (Counts, error) { return t.Counting()(t.Index.LookUp(index.All)), nil })
}

// Counting returns a function that counts records by verdict and state.
func (t *Tx) Counting() func(*roaring.Bitmap) Counts {
	accept, repair, reject := t.Index.LookUp(index.Of(filter.Verdict, engine.Accept)), t.Index.LookUp(index.Of(filter.Verdict, engine.Repair)), t.Index.LookUp(index.Of(filter.Verdict, engine.Reject))
	open, approved, discarded := t.Index.LookUp(index.Of(filter.State, StateOpen)), t.Index.LookUp(index.Of(filter.State, StateApproved)), t.Index.LookUp(index.Of(filter.State, StateDiscarded))
	return func(r *roaring.Bitmap) Counts {
		return Counts{index.Size(r), index.Overlap(r, accept), index.Overlap(r, repair), index.Overlap(r, reject), index.Overlap(r, open), index.Overlap(r, approved), index.Overlap(r, discarded)}
	}
}
