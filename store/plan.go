package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Plan is a step that has been worked out but not written: a preview, or a dry run.
// The slow part, validation, is over by then, so the store is locked only briefly.
type Plan struct {
	Outcome Outcome

	action Action
	detail string
	// writes are the new revisions, in the order of their records.
	writes         []write
	added, removed index.Sets
	// profiles are those that the new revisions may name.
	profiles []Profile
	// drafts are the records whose drafts the step replaces.
	drafts *roaring.Bitmap
	// seen is the version of the store at which planning began.
	seen int
}

// write is one revision of a plan.
type write struct {
	number int
	// base is the version of the revision that it follows.
	base int
	// made is that of the revision that it restores, or fresh.
	made    int
	content []byte
}

const fresh = -1

// ConflictError says that a record was changed after the caller saw it. Nothing was written.
type ConflictError struct {
	Number int
	Event  Event
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s changed record %d meanwhile (%s, %s), so nothing was done: look at it again first",
		e.Event.User, e.Number, e.Event.Action, e.Event.Time.Local().Format(time.DateTime))
}

func (t *Tx) conflict(number int, rev *Revision) error {
	return &ConflictError{number, t.Event(rev.event).Event}
}

// Step is something to do to each record of a selection.
type Step struct {
	Action Action
	// Detail is for the history.
	Detail string
	// Revise returns the revision that the step gives a record: a changed copy of its own.
	// It runs on every core. After ErrNoMatch or a Refused the step goes on; any other error ends it.
	Revise func(*Record) (Revision, error)
	// Profiles are those that the new revisions may name.
	Profiles []Profile
	// DropsDrafts removes the user's drafts of the records.
	DropsDrafts bool
	// Progress, if not nil, is called now and then.
	Progress func(Progress)
}

// ErrNoMatch, from Step.Revise, leaves a record out of the step.
var ErrNoMatch = errors.New("the decision does not apply to this record")

// Refused is why a record cannot take a decision.
type Refused string

func (r Refused) Error() string { return string(r) }

// effect is what a step does to one record.
type effect struct {
	before *Record
	// after is nil unless the record changes.
	after       *Record
	content     []byte
	dataChanged bool
	err         error
}

func effectOf(before *Record, revise func(*Record) (Revision, error)) effect {
	rev, err := revise(before)
	if err != nil {
		return effect{before: before, err: err}
	}
	content := rev.content()
	if bytes.Equal(content, before.revision.content()) {
		return effect{before: before}
	}
	e := effect{before: before, after: before.With(rev), content: content}
	if before.State == StateApproved && e.after.State == StateApproved && !sameValue(before, e.after) {
		e.err = e.after.Replay()
		e.dataChanged = before.Replay() != nil || !bytes.Equal(before.Value(), e.after.Value())
	}
	return e
}

// sameValue reports whether two revisions of a record are sure to have one value.
func sameValue(a, b *Record) bool {
	return bytes.Equal(a.Edit, b.Edit) && slices.Equal(a.Result.Corrections, b.Result.Corrections)
}

func newPlan(action Action, detail string) *Plan {
	return &Plan{action: action, detail: detail, added: index.Sets{}, removed: index.Sets{}}
}

// Plan works out a step, and writes nothing.
func (s *Store) Plan(ctx context.Context, selection Selection, step Step) (*Plan, error) {
	plan := newPlan(step.Action, step.Detail)
	if plan.profiles = step.Profiles; step.DropsDrafts {
		plan.drafts = selection.Bitmap()
	}
	return plan, s.work(ctx, plan, selection, step.Revise, step.Progress)
}

// work adds to a plan the effect of revise on each record of a selection.
func (s *Store) work(ctx context.Context, plan *Plan, selection Selection, revise func(*Record) (Revision, error), progress func(Progress)) error {
	var err error
	plan.seen, err = Read(ctx, s, func(t *Tx) (int, error) { return t.Version(), t.requireStored(selection.Bitmap()) })
	if err != nil {
		return err
	}
	done := Progress{Total: int64(selection.Len())}
	for chunk, err := range s.chunks(ctx, selection, Latest) {
		effects := make([]effect, len(chunk))
		if err == nil {
			err = inParallel(ctx, len(chunk), func(i int) error { effects[i] = effectOf(chunk[i], revise); return nil })
		}
		for i := 0; err == nil && i < len(effects); i++ {
			err = s.gather(ctx, plan, &effects[i], selection.seen)
		}
		if err != nil {
			return err
		}
		if done.Records += len(chunk); progress != nil {
			done.Done = int64(done.Records)
			progress(done)
		}
	}
	return nil
}

// gather adds one effect to a plan, unless someone else changed the record after it was seen.
func (s *Store) gather(ctx context.Context, plan *Plan, e *effect, seen int) error {
	if errors.Is(e.err, ErrNoMatch) {
		return nil
	}
	if rev := &e.before.revision; rev.version > seen {
		if _, own := s.written.Load(rev.version); !own {
			return s.View(ctx, func(t *Tx) error { return t.conflict(e.before.Number, rev) })
		}
	}
	plan.Outcome.Matched++
	if reason, refused := errors.AsType[Refused](e.err); refused {
		plan.Outcome.refuse(e.before, string(reason))
		return nil
	}
	if e.err == nil && e.after != nil {
		plan.add(e, fresh)
		plan.Outcome.count(e, plan.action, s.user)
	}
	return e.err
}

func (p *Plan) add(e *effect, made int) {
	number := e.before.Number
	p.writes = append(p.writes, write{number, e.before.revision.version, made, e.content})
	p.reindex(e.before, e.after)
	if e.before.State == StateApproved && (e.after.State != StateApproved || e.dataChanged) {
		p.removed.Add(index.Sent, number)
	}
}

func (p *Plan) reindex(before, after *Record) {
	var oldRoom, newRoom [16]index.Term
	old, current := before.appendTerms(oldRoom[:0]), after.appendTerms(newRoom[:0])
	for _, t := range old {
		if !slices.Contains(current, t) {
			p.removed.Add(t, before.Number)
		}
	}
	for _, t := range current {
		if !slices.Contains(old, t) {
			p.added.Add(t, before.Number)
		}
	}
}

// Apply writes a plan as one step of undo, whole or not at all. A plan that changes nothing is no step.
// It fails with a *ConflictError if one of the records has changed since the plan was made.
func (s *Store) Apply(ctx context.Context, plan *Plan) error {
	if len(plan.writes) == 0 && plan.drafts == nil {
		return nil
	}
	return s.Update(ctx, func(t *Tx) error {
		if plan.drafts != nil {
			for number := range index.Members(plan.drafts) {
				t.Delete(db.Drafts, s.draftKey(number))
			}
		}
		if len(plan.writes) == 0 {
			return nil
		}
		if err := t.checkUnchanged(plan); err != nil {
			return err
		}
		step := t.NewEvent(plan.action, s.user, plan.detail)
		t.PushStep(step)
		t.Log(step, t.write(plan, step.Number))
		return nil
	})
}

func (t *Tx) checkUnchanged(plan *Plan) error {
	if t.Version() == plan.seen+1 {
		return nil
	}
	attempted := t.Index.LookUp(index.HasAttempt)
	for _, w := range plan.writes {
		if rev, err := t.revisionAt(w.number, Latest); err != nil {
			return err
		} else if rev.version != w.base {
			return t.conflict(w.number, &rev)
		}
		// A valid attempt that arrived meanwhile is a suggestion which the plan has not counted.
		if lost := plan.removed[index.HasSuggestion]; lost != nil && attempted.ContainsInt(w.number) && t.hasValidAttempt(w.number) {
			lost.Remove(uint32(w.number))
		}
	}
	return t.requireStored(plan.records())
}

func (p *Plan) records() *roaring.Bitmap {
	records := roaring.New()
	for _, w := range p.writes {
		records.AddInt(w.number)
	}
	return records
}

// write stores a plan's revisions under an event, and returns their records.
func (t *Tx) write(plan *Plan, event int) *roaring.Bitmap {
	version := t.Version()
	for _, profile := range plan.profiles {
		t.PutProfile(profile)
	}
	for _, w := range plan.writes {
		if w.made == fresh {
			w.made = version
		}
		t.putRevision(w.number, version, event, w.made, w.content)
	}
	t.Index.Remove(plan.removed)
	t.Index.Add(plan.added)
	return plan.records()
}

// Revise gives one record, as this transaction read it, a revision under an event.
// The caller logs the event, and PushStep makes it a step of undo.
func (t *Tx) Revise(event int, record *Record, next Revision) {
	plan := newPlan("", "")
	plan.add(&effect{before: record, after: record.With(next), content: next.content()}, fresh)
	t.write(plan, event)
}
