package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

// Plan is a step that has been worked out but not written: a preview, or a dry run.
// The slow part, validation, is over by then, so the store is locked only briefly.
type Plan struct {
	Outcome Outcome

	action Action
	detail string
	// writes are the new revisions, in the order of their records.
	writes         []write
	added, removed termSets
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

func (t *txn) conflict(number int, rev *revision) error {
	return &ConflictError{number, t.event(rev.event).Event}
}

// reviser returns the revision that a step gives a record. It runs on every core.
// Its error may be errNoMatch or a refusal, and the step then goes on.
type reviser func(*Record) (revision, error)

var errNoMatch = errors.New("the decision does not apply to this record")

// refusal is why a record cannot take a decision.
type refusal string

func (r refusal) Error() string { return string(r) }

// effect is what a step does to one record.
type effect struct {
	before *Record
	// after is nil unless the record changes.
	after       *Record
	content     []byte
	dataChanged bool
	err         error
}

func effectOf(before *Record, revise reviser) effect {
	rev, err := revise(before)
	if err != nil {
		return effect{before: before, err: err}
	}
	content := rev.content()
	if bytes.Equal(content, before.revision.content()) {
		return effect{before: before}
	}
	e := effect{before: before, after: before.with(rev), content: content}
	if before.State == StateApproved && e.after.State == StateApproved && !sameMakings(before, e.after) {
		e.err = e.after.replay()
		e.dataChanged = before.replay() != nil || !bytes.Equal(before.Value(), e.after.Value())
	}
	return e
}

// sameMakings reports whether two revisions of a record are sure to have one value.
func sameMakings(a, b *Record) bool {
	return bytes.Equal(a.Edit, b.Edit) && slices.Equal(a.Result.Corrections, b.Result.Corrections)
}

func newPlan(action Action, detail string) *Plan {
	return &Plan{action: action, detail: detail, added: termSets{}, removed: termSets{}}
}

// work adds to a plan the effect of revise on each record of a selection.
func (s *Store) work(ctx context.Context, plan *Plan, selection Selection, revise reviser, progress func(Progress)) error {
	var err error
	plan.seen, err = read(ctx, s, func(t *txn) (int, error) { return t.version(), t.requireStored(selection.bitmap()) })
	if err != nil {
		return err
	}
	done := Progress{Total: int64(selection.Len())}
	for chunk, err := range s.chunks(ctx, selection, latest) {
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
	if errors.Is(e.err, errNoMatch) {
		return nil
	}
	if rev := &e.before.revision; rev.version > seen {
		if _, own := s.written.Load(rev.version); !own {
			return s.file.view(ctx, func(t *txn) error { return t.conflict(e.before.Number, rev) })
		}
	}
	plan.Outcome.Matched++
	if reason, refused := errors.AsType[refusal](e.err); refused {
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
		p.removed.add(termSent, number)
	}
}

func (p *Plan) reindex(before, after *Record) {
	var oldRoom, newRoom [16]term
	old, current := before.appendTerms(oldRoom[:0]), after.appendTerms(newRoom[:0])
	for _, t := range old {
		if !slices.Contains(current, t) {
			p.removed.add(t, before.Number)
		}
	}
	for _, t := range current {
		if !slices.Contains(old, t) {
			p.added.add(t, before.Number)
		}
	}
}

// Apply writes a plan as one step of undo, whole or not at all. A plan that changes nothing is no step.
// It fails with a *ConflictError if one of the records has changed since the plan was made.
func (s *Store) Apply(ctx context.Context, plan *Plan) error {
	if len(plan.writes) == 0 && plan.drafts == nil {
		return nil
	}
	return s.update(ctx, func(t *txn) error {
		if plan.drafts != nil {
			for number := range members(plan.drafts) {
				t.delete(tableDrafts, s.draftKey(number))
			}
		}
		if len(plan.writes) == 0 {
			return nil
		}
		if err := t.checkUnchanged(plan); err != nil {
			return err
		}
		step := t.newEvent(plan.action, s.user, plan.detail)
		t.pushStep(step)
		t.log(step, t.write(plan, step.Number))
		return nil
	})
}

func (t *txn) checkUnchanged(plan *Plan) error {
	if t.version() == plan.seen+1 {
		return nil
	}
	attempted := t.lookUp(termAttempt)
	for _, w := range plan.writes {
		if rev, err := t.revisionAt(w.number, latest); err != nil {
			return err
		} else if rev.version != w.base {
			return t.conflict(w.number, &rev)
		}
		// A valid attempt that arrived meanwhile is a suggestion which the plan has not counted.
		if lost := plan.removed[termSuggestion]; lost != nil && attempted.ContainsInt(w.number) && t.hasValidAttempt(w.number) {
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
func (t *txn) write(plan *Plan, event int) *roaring.Bitmap {
	version := t.version()
	for _, profile := range plan.profiles {
		t.putProfile(profile)
	}
	if len(plan.writes) >= chunkRecords {
		t.bucket(tableRevisions).FillPercent = 0.9
	}
	for _, w := range plan.writes {
		if w.made == fresh {
			w.made = version
		}
		t.putRevision(w.number, version, event, w.made, w.content)
	}
	t.removeFromIndex(plan.removed)
	t.addToIndex(plan.added)
	return plan.records()
}
