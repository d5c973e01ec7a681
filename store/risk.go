package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// riskTerms has the term for each Result.Risk.
var riskTerms = func() (terms [reader.MostRisk + 1]index.Term) {
	for risk := range terms {
		terms[risk] = index.Of(index.FieldRisk, strconv.Itoa(risk))
	}
	return terms
}()

// Hints returns what the reader would doubt if it were surer, unless a person has decided the record.
func (r *Record) Hints() []engine.Doubt {
	if r.IsDecided() {
		return nil
	}
	return r.Result.Hints
}

// Reasons returns what speaks against the record: its doubts, and then its hints.
func (r *Record) Reasons() []engine.Doubt { return slices.Concat(r.Doubts, r.Hints()) }

// ByRisk orders a selection with the records that are likeliest to be false first. The open ones lead, then come
// the approved ones that nobody has decided, and then the rest.
func (s *Store) ByRisk(ctx context.Context, selection Selection) (Selection, error) {
	return Read(ctx, s, func(t *Tx) (Selection, error) { return t.ByRisk(selection), nil })
}

// ByRisk is that of Store.
func (t *Tx) ByRisk(selection Selection) Selection {
	// A second answer that agrees lowers the risk by some levels. A repair only breaks a tie.
	const forAgreement = 6
	in := func(state State) *roaring.Bitmap {
		return roaring.And(selection.Bitmap(), t.Index.LookUp(index.Of(filter.State, state)))
	}
	open, unchecked := in(StateOpen), roaring.AndNot(in(StateApproved), t.Decided())
	joined, repaired := t.Index.LookUp(index.Joined), t.Index.LookUp(index.Of(filter.Verdict, engine.Repair))
	levels := make([]*roaring.Bitmap, len(riskTerms)+forAgreement)
	for risk := range levels {
		levels[risk] = roaring.New()
		if 0 < risk && risk < len(riskTerms) {
			levels[risk] = t.Index.LookUp(riskTerms[risk])
		}
	}
	var tiers []*roaring.Bitmap
	left := selection.Bitmap().Clone()
	add := func(records *roaring.Bitmap) {
		if tier := roaring.And(records, left); !tier.IsEmpty() {
			tiers = append(tiers, tier)
			left.AndNot(tier)
		}
	}
	for risk := reader.MostRisk; risk > 0; risk-- {
		add(roaring.And(open, levels[risk]))
	}
	add(roaring.And(open, t.Index.LookUp(index.HasDoubt)))
	add(open)
	for risk := reader.MostRisk; risk > 0; risk-- {
		level := roaring.And(unchecked, roaring.Or(roaring.AndNot(levels[risk], joined), roaring.And(levels[risk+forAgreement], joined)))
		add(roaring.And(level, repaired))
		add(level)
	}
	single := roaring.AndNot(unchecked, joined)
	add(roaring.And(single, repaired))
	add(single)
	add(unchecked)
	add(in(StateApproved))
	add(selection.Bitmap())
	selection.tiers = tiers
	return selection
}
