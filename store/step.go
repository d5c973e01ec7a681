package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Plan is a step that has been worked out but not written. The slow part, validation, is over by then,
// so the store is locked only briefly.
type Plan struct {
	// Outcome is complete once the plan has been previewed or applied.
	Outcome Outcome

	step    Step
	changes *changeSet
	// drafts are the records whose drafts the step replaces.
	drafts *roaring.Bitmap
	// seen is the version of the store at which the records were read.
	seen int
}

// ConflictError says that a record was changed after the caller saw it. Nothing was written.
type ConflictError struct {
	Number int
	Event  Event
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s changed record %d meanwhile (%s, %s), so nothing was done: look at it again first",
		e.Event.User, e.Number, e.Event.Action, e.Event.Time.Local().Format(time.DateTime))
}

func (t *Tx) conflict(number, event int) error { return &ConflictError{number, t.Event(event).Event} }

// Step is something to do to each record of a selection.
type Step struct {
	Action Action
	// Detail is for the history.
	Detail string
	// By, if not "", is who decided, for the history. The step is still the user's to undo.
	By string
	// Revise returns the revision that the step gives a record: a changed copy of its own. It must not keep the record.
	// It runs on every core. After ErrNoMatch or a Refused the step goes on; any other error ends it.
	Revise func(*Record) (Revision, error)
	// Prepare, if not nil, runs first in the step's transaction, even if no record changes.
	// It stores the profiles that the new revisions name.
	Prepare func(*Tx) error
	// NeedsRerunSource holds the profiles whose records Revise is given with their RerunSource.
	NeedsRerunSource []ProfileID
	// DropsDrafts removes the user's drafts of the records.
	DropsDrafts bool
	// Progress, if not nil, is called now and then.
	Progress func(Progress)
}

// ErrNoMatch is what Step.Revise returns to leave a record out of the step.
var ErrNoMatch = errors.New("the decision does not apply to this record")

// ErrUnchanged is a quicker way for Step.Revise to return the record's own revision.
var ErrUnchanged = errors.New("the record stays as it is")

// Refused is why a record cannot take a decision.
type Refused string

func (r Refused) Error() string { return string(r) }

// ErrDoubted refuses a record because the step may not overrule its doubts.
const ErrDoubted Refused = "a doubt holds it"

// Plan works out a step, and writes nothing.
func (s *Store) Plan(ctx context.Context, selection Selection, step Step) (*Plan, error) {
	step.By = cmp.Or(step.By, s.user)
	plan := &Plan{step: step, changes: newChangeSet()}
	if step.DropsDrafts {
		plan.drafts = selection.Bitmap()
	}
	err := s.View(ctx, func(t *Tx) error {
		plan.seen = t.Version()
		return t.requireStored(selection.Bitmap())
	})
	if err != nil {
		return nil, err
	}
	return plan, s.work(ctx, plan, selection)
}

// work adds to a plan its effect on each record of a selection.
func (s *Store) work(ctx context.Context, plan *Plan, selection Selection) error {
	done := Progress{Total: int64(selection.Len())}
	for chunk, err := range readAhead(ctx, s, selection, plan.seen, plan.step.reader()) {
		effects := make([]effect, len(chunk))
		if err == nil {
			err = inParallel(ctx, len(chunk), func(i int) error { effects[i] = plan.effectOn(chunk[i]); return nil })
		}
		for i := 0; err == nil && i < len(effects); i++ {
			err = s.gather(ctx, plan, &effects[i], selection.seen)
		}
		if err != nil {
			return err
		}
		done.Records += len(chunk)
		if plan.step.Progress != nil {
			done.Done = int64(done.Records)
			plan.step.Progress(done)
		}
	}
	return nil
}

func (s *Step) reader() chunkReader[*Record] {
	read := reusingRecords(wholeRecord)
	return func(t *Tx, numbers roaring.IntIterable, version int) ([]*Record, error) {
		chunk, err := read(t, numbers, version)
		if s.NeedsRerunSource != nil {
			t.findRerunSources(slices.DeleteFunc(slices.Clone(chunk), func(r *Record) bool {
				return !slices.Contains(s.NeedsRerunSource, r.Judgement().Profile)
			}))
		}
		return chunk, err
	}
}

func (p *Plan) effectOn(record *Record) effect {
	next, err := p.step.Revise(record)
	if errors.Is(err, ErrUnchanged) {
		return effect{before: record}
	} else if err != nil {
		return effect{before: record, err: err}
	}
	return effectOf(record, next, record.entryFor(&next))
}

// gather adds one effect to a plan, unless someone else changed the record after it was seen.
func (s *Store) gather(ctx context.Context, plan *Plan, e *effect, seen int) error {
	if errors.Is(e.err, ErrNoMatch) {
		return nil
	}
	if e.before.changedAt > seen {
		if _, own := s.written.Load(e.before.changedAt); !own {
			return s.View(ctx, func(t *Tx) error { return t.conflict(e.before.Number, e.before.changedBy) })
		}
	}
	plan.Outcome.Matched++
	if reason, refused := errors.AsType[Refused](e.err); refused {
		plan.Outcome.refuse(e.before, reason)
		return nil
	}
	if e.err == nil && e.after != nil {
		plan.changes.add(e)
		plan.Outcome.Changed++
		plan.Outcome.countOverruled(e, plan.step.Action, plan.step.By)
	}
	return e.err
}

// Apply writes a plan as one step of undo, whole or not at all. A plan that changes nothing is no step.
// It fails with a *ConflictError if one of the records has changed since the plan was made.
func (s *Store) Apply(ctx context.Context, plan *Plan) error {
	if plan.isEmpty() {
		return nil
	}
	return s.Update(ctx, plan.write)
}

// Preview is Apply in a transaction that is never committed, so it gives just the outcome that Apply would.
func (s *Store) Preview(ctx context.Context, plan *Plan) error {
	if plan.isEmpty() {
		return nil
	}
	return s.file.Rehearse(ctx, s.nextVersion(ctx, plan.write))
}

func (p *Plan) isEmpty() bool {
	return p.changes.records.IsEmpty() && p.drafts == nil && p.step.Prepare == nil
}

func (p *Plan) write(t *Tx) error {
	records, before := p.changes.records, t.recordSets()
	if p.drafts != nil {
		for number := range index.Members(p.drafts) {
			t.DB.Delete(db.Drafts, t.store.draftKey(number))
		}
	}
	if err := t.checkUnchanged(p); err != nil {
		return err
	}
	if p.step.Prepare != nil {
		if err := p.step.Prepare(t); err != nil {
			return err
		}
	}
	if !records.IsEmpty() {
		event := t.NewEvent(p.step.Action, t.store.user, p.step.Detail)
		if p.step.Action != ActionLearn { // it is part of a load
			t.PushStep(event)
		}
		event.User = p.step.By
		t.Log(event, records)
		t.revise(event.Number, p.changes)
	}
	if err := t.CrossCheck(); err != nil {
		return err
	}
	p.Outcome.count(t, p.step.Action, records, before)
	return nil
}

func (t *Tx) checkUnchanged(plan *Plan) error {
	if t.Version() == plan.seen+1 {
		return nil
	}
	if changed := t.ChangedAfter(plan.seen, plan.changes.records); !changed.IsEmpty() {
		record, err := t.Record(int(changed.Minimum()), Latest)
		if err != nil {
			return err
		}
		return t.conflict(record.Number, record.changedBy)
	}
	// A valid attempt that arrived meanwhile is a suggestion which the plan has not counted.
	if lost := plan.changes.removed[index.HasSuggestion]; lost != nil {
		for number := range index.Members(roaring.And(lost, t.Index.LookUp(index.HasAttempt))) {
			if t.hasValidAttempt(number) {
				lost.Remove(uint32(number))
			}
		}
	}
	return t.requireStored(plan.changes.records)
}
