// Package review holds what a person does to records: decisions, one fix for many, and rechecks.
// Each is a step of the store. It imports store and schemas, and no other operation.
package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Decision is something to do to each record of a selection.
type Decision struct {
	action store.Action
	detail string
	revise func(*review) error
	// err is a mistake in the decision's arguments.
	err error
	// narrow, if not nil, returns the only records that can match, so that the rest are not read.
	narrow func(*store.Tx) *roaring.Bitmap
	// isOfRuns marks a discard of whole batches or models.
	isOfRuns bool
	// by, if not "", is who decided in place of the user, and discarded the records that their rulings discard.
	by        string
	discarded *roaring.Bitmap
	// origin is the record that a decision for others was taken from.
	origin *store.Record
	// observe, if not nil, is told of each value that the decision changes.
	observe func(record int, before, after json.RawMessage)
}

// String says what the decision does: `where /currency is "US Dollars", set it to "USD"`.
func (d Decision) String() string {
	switch {
	case d.detail == "":
		return string(d.action)
	case d.action == store.ActionSet:
		return "set " + d.detail
	default:
		return d.detail
	}
}

// Approve approves each record whose data or edit is valid, and refuses the others.
// It overrules the doubts of each. It never approves a reject's partial reading, even one that fits the schema.
func Approve() Decision {
	return Decision{action: store.ActionApprove, revise: (*review).approveAsItIs}
}

// ApproveNamed is Approve for records that a person has named one by one. Each becomes their decision,
// even if the engine had approved it, so that no later answer for its document unsettles it.
func ApproveNamed() Decision {
	return Decision{action: store.ActionApprove, revise: func(r *review) error {
		r.isNamed = true
		return r.approveAsItIs()
	}}
}

// ApproveMatching is Approve for the records that a filter has found, which nobody need have seen.
// Unless the filter asks for doubted records, it overrules nothing, and refuses those.
func ApproveMatching(where filter.Filter) Decision {
	if where.AsksForDoubts() {
		return Approve()
	}
	return Decision{action: store.ActionApprove, revise: (*review).approveUnlessDoubted}
}

// Discard discards records. With each go the superseded answers that say
// the same, or one of those would take its place, and any other answer for its document is held.
func Discard() Decision {
	return Decision{action: store.ActionDiscard, revise: func(r *review) error {
		isDisputed := slices.ContainsFunc(r.record.Doubts, func(doubt engine.Doubt) bool { return doubt.Kind == expect.Disagreement })
		if isDisputed {
			r.discard(r.last + 1) // it leaves the document to the answers that they have seen
		} else {
			r.discard(1)
		}
		return nil
	}}
}

// DiscardMatching is Discard for the records that a filter has found. A filter that only names whole runs,
// as batch:3 or model:small does, says nothing about their documents, so other answers take over.
func DiscardMatching(where filter.Filter) Decision {
	for _, c := range where.Conditions() {
		if c.IsData() || !slices.Contains([]filter.Field{filter.Batch, filter.Model, filter.Schema}, c.Field()) {
			return Discard()
		}
	}
	return Decision{action: store.ActionDiscard, isOfRuns: true, revise: func(r *review) error {
		r.discard(store.HoldsNone)
		return nil
	}}
}

// Reopen opens each record again. An edit is kept.
func Reopen() Decision {
	return Decision{action: store.ActionReopen, revise: func(r *review) error {
		if r.record.State != store.StateOpen {
			r.next = r.record.Decided(store.StateOpen, r.user, r.now)
		}
		return nil
	}}
}

// Note replaces each record's note; "" removes it.
func Note(text string) Decision {
	return Decision{action: store.ActionNote, revise: func(r *review) error {
		r.next.Note = text
		return nil
	}}
}

// Edit makes text, which must be strict JSON, the edit of a record that the reviewer is looking at.
// The record is then open, valid or not.
func Edit(text string) Decision {
	value, err := parseValue(text)
	return Decision{action: store.ActionEdit, err: err, revise: func(r *review) error {
		r.edit(r.check(value.JSON(), nil))
		r.decide(store.StateOpen)
		return nil
	}}
}

// Take approves each record with its suggestion at index, counted from 0.
func Take(index int) Decision {
	return Decision{action: store.ActionSuggestion, revise: func(r *review) error {
		suggestions := r.record.Suggestions
		if index < 0 || index >= len(suggestions) {
			return store.Refused(fmt.Sprintf("it has no suggestion %d", index+1))
		}
		return r.approve(r.check(suggestions[index].Data, nil), false)
	}}
}

// Set writes a JSON value at a pointer, or deletes what is there if value is nil, and approves
// the records that become valid. In the pointer, * stands for each list index that has a fault or a doubt.
// A record that was cut off or misread takes the value but stays open, unless the pointer is "".
func Set(pointer string, value json.RawMessage) Decision {
	_, pointerErr := tree.Split(pointer)
	node, valueErr := parseOptional(value)
	return Decision{
		action: store.ActionSet, detail: showPath(pointer) + " to " + showValue(value), err: cmp.Or(pointerErr, valueErr),
		revise: func(r *review) error {
			var changes []change
			for _, place := range r.placesOf(pointer) {
				changes = append(changes, change{place, node})
			}
			if len(changes) == 0 {
				return store.Refused("it has no fault or doubt at " + pointer)
			}
			return r.change(changes)
		},
	}
}

func parseValue(text string) (tree.Node, error) {
	value, err := engine.Parse(text)
	if err != nil {
		return value, fmt.Errorf("the value is not JSON: %w", err)
	}
	return value, nil
}

// parseOptional gives nil for nil.
func parseOptional(value json.RawMessage) (*tree.Node, error) {
	if value == nil {
		return nil, nil
	}
	node, err := parseValue(string(value))
	return &node, err
}

func showPath(pointer string) string { return cmp.Or(pointer, "the whole value") }

func showValue(value json.RawMessage) string {
	const longest = 80
	return cmp.Or(tree.Shorten(string(value), longest), "nothing")
}

// Plan works out a decision, for Store.Preview or Store.Apply. progress may be nil.
func Plan(ctx context.Context, s *store.Store, selection store.Selection, decision Decision, progress func(store.Progress)) (*store.Plan, error) {
	if decision.err != nil {
		return nil, decision.err
	}
	isBulk := selection.Len() > 1
	common := review{user: cmp.Or(decision.by, s.User()), now: store.Now()}
	var carried map[int]store.Decision
	err := s.View(ctx, func(t *store.Tx) error {
		common.last = t.LastRecord()
		if decision.narrow != nil {
			selection = selection.Among(decision.narrow(t))
		}
		discarded := decision.discarded
		if decision.action == store.ActionDiscard {
			discarded = selection.Bitmap()
		}
		if discarded == nil {
			return nil
		}
		if !decision.isOfRuns {
			discarded = roaring.Or(discarded, t.AgreeingAnswers(discarded))
		}
		// A correction that a newer answer carries belongs to the document, so it outlives the old answer.
		carried = t.CarriedDecisions(discarded)
		maps.DeleteFunc(carried, func(number int, _ store.Decision) bool { return selection.Bitmap().ContainsInt(number) })
		selection = selection.Union(t.Select(roaring.Or(discarded, index.BitmapOf(slices.Collect(maps.Keys(carried))))))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if decision.origin != nil {
		selection = selection.Union(store.Only(decision.origin))
	}
	step := store.Step{Action: decision.action, Detail: decision.detail, By: decision.by, DropsDrafts: decision.action == store.ActionEdit, Progress: progress}
	reading := store.ReadingEngines{Store: s}
	step.Revise = func(record *store.Record) (store.Revision, error) {
		if earlier, carries := carried[record.Number]; carries {
			return record.OwningCarried(earlier), nil
		}
		r := common
		r.record, r.next = record, record.Revision()
		r.amongOthers = isBulk && (decision.origin == nil || decision.origin.Number != record.Number)
		r.engine = func() (*engine.Engine, error) { return s.Engine(ctx, record) }
		r.reading = func() (*engine.Engine, error) { return reading.For(ctx, record) }
		err := decision.apply(&r)
		if err == nil && decision.observe != nil && r.next.Edit != nil {
			decision.observe(record.Number, r.value(), r.next.Edit)
		}
		if isDecided := r.next.Order != record.Revision().Order; isDecided && record.HasOtherAnswers() && !r.amongOthers {
			r.next.SeenUpTo = r.last
		}
		return r.next, cmp.Or(r.err, err)
	}
	return s.Plan(ctx, selection, step)
}

func (d Decision) apply(r *review) error {
	if d.origin == nil || d.origin.Number != r.record.Number || r.record.State != store.StateOpen {
		return d.revise(r)
	}
	if err := d.revise(r); !errors.Is(err, store.ErrNoMatch) {
		return err
	}
	// The origin has had the fix already. It counts with the others, by whether it is now valid.
	r.next = r.record.Decided(store.StateOpen, r.user, r.now)
	if len(r.record.Faults) > 0 {
		return nil
	}
	c, err := r.checkAsItIs()
	if err != nil {
		return err
	}
	return r.approve(c, false)
}

// Decide is Plan and Apply.
func Decide(ctx context.Context, s *store.Store, selection store.Selection, decision Decision) (store.Outcome, error) {
	plan, err := Plan(ctx, s, selection, decision, nil)
	if err == nil {
		err = s.Apply(ctx, plan)
	}
	if err != nil {
		return store.Outcome{}, err
	}
	return plan.Outcome, nil
}

// Rescue returns the revision in which a retry approves an open record with data, or nil if it may not.
func Rescue(ctx context.Context, s *store.Store, record *store.Record, data json.RawMessage) (*store.Revision, error) {
	r := review{record: record, next: record.Revision(), user: store.ByRetry, now: store.Now()}
	r.engine = func() (*engine.Engine, error) { return s.Engine(ctx, record) }
	r.reading = func() (*engine.Engine, error) { return (&store.ReadingEngines{Store: s}).For(ctx, record) }
	// A model can make a sum fit, so its answer to a doubt is for a person to take.
	c := r.check(data, nil)
	if approved := record.State == store.StateOpen && len(record.Doubts)+len(c.Doubts) == 0 && r.approve(c, false) == nil; !approved {
		return nil, r.err
	}
	return &r.next, r.err
}
