package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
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

// IsUnchecked reports whether the record is approved, and no person has approved it or an answer that it stands in for.
func (r *Record) IsUnchecked() bool {
	return r.State == StateApproved && r.relation.carried == nil && (r.DecidedBy == ByEngine && r.Edit == nil || r.DecidedBy == ByRetry)
}

// Unchecked returns the records for which IsUnchecked is true.
func (t *Tx) Unchecked() *roaring.Bitmap {
	byNobody := roaring.AndNot(t.DecidedBy(ByEngine), t.Index.LookUp(index.HasEdit))
	byNobody.Or(t.DecidedBy(ByRetry))
	byNobody.And(t.InState(StateApproved))
	byNobody.AndNot(t.Index.LookUp(index.Carrying))
	return byNobody
}

// ByRisk orders a selection with the records that are likeliest to be false first. The open ones lead, then come
// the unchecked ones, and then the rest.
func (s *Store) ByRisk(ctx context.Context, selection Selection) (Selection, error) {
	return Read(ctx, s, func(t *Tx) (Selection, error) { return t.ByRisk(selection), nil })
}

// ByRisk is that of Store.
func (t *Tx) ByRisk(selection Selection) Selection {
	// A second answer that agrees lowers the risk by some levels. A repair only breaks a tie.
	const forAgreement = 6
	open, unchecked := roaring.And(selection.Bitmap(), t.InState(StateOpen)), roaring.And(selection.Bitmap(), t.Unchecked())
	joined, repaired := t.Index.LookUp(index.Joined), t.WithVerdict(engine.Repair)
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
	add(t.InState(StateApproved))
	add(selection.Bitmap())
	selection.tiers, selection.rankedAt = tiers, t.DB.Counter(db.LastEvent)
	return selection
}

// Rerank orders a selection by risk, but leaves the first rows of an earlier order where they are. If the records
// are the same, and have since only been decided one by one, it keeps all of that order, which is far quicker.
func (s *Store) Rerank(ctx context.Context, selection, earlier Selection, keptRows int) (Selection, error) {
	return Read(ctx, s, func(t *Tx) (Selection, error) {
		isCurrent, last := earlier.rankedAt > 0 && earlier.Bitmap().Equals(selection.Bitmap()), t.DB.Counter(db.LastEvent)
		for number := last; isCurrent && number > earlier.rankedAt; number-- {
			event := t.Event(number)
			isCurrent = event.Count <= 1 && event.Action != ActionLearn
		}
		if isCurrent {
			earlier.seen, earlier.rankedAt = selection.seen, last
			return earlier, nil
		}
		kept := earlier.Slice(0, keptRows).Among(selection.Bitmap())
		ranked := t.ByRisk(selection.Without(kept))
		ranked.records, ranked.tiers = selection.records, slices.Concat(kept.inTiers(), ranked.tiers)
		return ranked, nil
	})
}

// RecentRecords is how many records Recent goes back.
const RecentRecords = 20

// Recent is what this user's latest decisions came to. It leaves out those that were undone, and responses that were not valid.
type Recent struct {
	// Decided counts the records that they decided one by one, and False those that they corrected or discarded.
	Decided, False int
	// Lesson is the latest event in which they approved a correction or overruled a doubt, or 0.
	Lesson int
}

// Recent goes down the user's steps of undo.
func (t *Tx) Recent() (recent Recent) {
	const mostSteps = 10 * RecentRecords
	decisions := []Action{ActionApprove, ActionDiscard, ActionSet, ActionFix, ActionSuggestion}
	next, met := db.Decode[stacks](t.DB, t.DB.Get(db.Stacks, stacksKey(t.store.user))).Undo, roaring.New()
	for steps := 0; next != 0 && steps < mostSteps && recent.Decided < RecentRecords; steps++ {
		step := t.Event(next)
		next = step.Below
		has := func(term index.Term) bool { return t.Index.Has(term, step.First) }
		if !slices.Contains(decisions, step.Action) || !met.CheckedAdd(uint32(step.First)) || has(index.Of(filter.Verdict, engine.Reject)) {
			continue
		}
		isDiscard, isCorrected := step.Action == ActionDiscard, has(index.HasEdit)
		if recent.Lesson == 0 && !isDiscard && (isCorrected || has(index.HasOverruled)) {
			recent.Lesson = step.Number
		}
		if step.Count == 1 {
			recent.Decided++
			if isDiscard || isCorrected {
				recent.False++
			}
		}
	}
	return recent
}
