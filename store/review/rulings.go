package review

import (
	"encoding/json"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
)

// Ruling is all that a person did to one record while they were away from the store.
type Ruling struct {
	// Seen is the record as it was shown to them, with Faults.
	Seen   *store.Record
	Faults []engine.Fault
	// Value is what they made of Seen's value, by replacing what stood at the pointers in Replaced, if any.
	Value    json.RawMessage
	Replaced []string
	// State is approved, discarded, or "" if they did not decide.
	State store.State
	Note  string
}

// Rulings gives each record its own ruling, in the name of the person who made them. The step is still the user's to undo.
// An edit leaves its record open unless it is also approved, and an approval overrules only the doubts that were shown.
func Rulings(by, detail string, rulings map[int]Ruling) Decision {
	discarded := roaring.New()
	for number, ruling := range rulings {
		if ruling.State == store.StateDiscarded {
			discarded.AddInt(number)
		}
	}
	return Decision{action: store.ActionImport, by: by, detail: detail, discarded: discarded, revise: func(r *review) error {
		ruling, isRuled := rulings[r.record.Number]
		if !isRuled { // it says the same as one that is discarded
			return Discard().revise(r)
		}
		r.amongOthers = false
		err := r.follow(ruling)
		r.next.Note = ruling.Note
		return err
	}}
}

func (r *review) follow(ruling Ruling) error {
	isEdited := len(ruling.Replaced) > 0
	switch {
	case ruling.State == store.StateDiscarded:
		return Discard().revise(r)
	case ruling.State == store.StateApproved && !isEdited && len(ruling.Faults) > 0:
		return refusalFor(ruling.Faults)
	case ruling.State == store.StateApproved:
		return r.approveAsSeen(r.check(ruling.Value, ruling.Faults, ruling.Replaced...), ruling.Seen)
	case isEdited:
		r.edit(r.check(ruling.Value, ruling.Faults, ruling.Replaced...))
		r.decide(store.StateOpen)
	}
	return nil
}

// approveAsSeen leaves standing a doubt that has come since, or that is about a value which the person has changed.
func (r *review) approveAsSeen(c checked, seen *store.Record) error {
	hasNewRival := slices.ContainsFunc(r.record.Doubts, func(doubt engine.Doubt) bool {
		return doubt.Kind == expect.Disagreement && !slices.ContainsFunc(seen.Doubts, doubt.SameAs)
	})
	if err := r.approve(c, !hasNewRival); err != nil {
		return err
	}
	then := *r
	then.record = seen
	isCured := func(doubt engine.Doubt) bool {
		return slices.ContainsFunc(seen.OwnDoubts(), doubt.SameAs) && !slices.ContainsFunc(c.Doubts, doubt.SameAs)
	}
	r.overrule(slices.DeleteFunc(then.stillOverruled(seen.Doubts, c), isCured))
	return nil
}
