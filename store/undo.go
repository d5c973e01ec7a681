package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// stacks are the tops of one user's undo and redo stacks. A step is on at most one of them,
// and names the step below it.
type stacks struct {
	Undo int `json:"undo"`
	Redo int `json:"redo"`
}

func stacksKey(user string) []byte { return []byte("user " + user) }

// PushStep makes an event its user's next undo. The caller stores the event.
func (t *Tx) PushStep(step *EventRow) {
	step.Below = db.Decode[stacks](t.Tx, t.Get(db.Stacks, stacksKey(step.User))).Undo
	t.Put(db.Stacks, stacksKey(step.User), db.EncodeJSON(stacks{Undo: step.Number}))
}

// Undo takes back this user's latest step, and returns that step. It fails with a
// *ConflictError if someone has changed those records since.
func (s *Store) Undo(ctx context.Context) (Event, error) { return s.turn(ctx, ActionUndo) }

// Redo makes again the step that this user last undid, and returns it.
func (s *Store) Redo(ctx context.Context) (Event, error) { return s.turn(ctx, ActionRedo) }

// turn moves a step from one stack to the other. It is worked out beside other readers, and again
// under the lock only if someone has written meanwhile.
func (s *Store) turn(ctx context.Context, action Action) (Event, error) {
	var next turning
	var foreseen forecast
	err := s.View(ctx, func(t *Tx) (err error) {
		if next, err = t.nextTurn(s.user, action); err == nil {
			foreseen, err = t.foresee(next.changes, nil)
		}
		return err
	})
	if err != nil {
		return Event{}, err
	}
	err = s.Update(ctx, func(t *Tx) (err error) {
		if !foreseen.holds(t) {
			if next, err = t.nextTurn(s.user, action); err != nil {
				return err
			}
		}
		t.PutEvent(next.step)
		t.Put(db.Stacks, stacksKey(s.user), db.EncodeJSON(next.tops))
		event := t.NewEvent(action, s.user, next.step.String())
		t.Log(event, next.changes.records)
		t.reviseAsForeseen(event.Number, next.changes, &foreseen)
		return nil
	})
	if err != nil {
		return Event{}, err
	}
	return next.step.Event, nil
}

// turning is an undo or a redo that has not been written. Its step and tops are as they will be.
type turning struct {
	step    *EventRow
	tops    stacks
	changes *changeSet
}

func (t *Tx) nextTurn(user string, action Action) (turning, error) {
	tops := db.Decode[stacks](t.Tx, t.Get(db.Stacks, stacksKey(user)))
	from, to, nothing := &tops.Undo, &tops.Redo, ErrNothingToUndo
	if action == ActionRedo {
		from, to, nothing = to, from, ErrNothingToRedo
	}
	for *from != 0 && t.Err() == nil {
		step := t.Event(*from)
		*from = step.Below
		set, err := t.restore(step.Number, action)
		if err != nil {
			return turning{}, err
		} else if set.records.IsEmpty() {
			continue // its records were purged
		}
		step.Below, *to, step.Undone = *to, step.Number, action == ActionUndo
		return turning{step, tops, set}, nil
	}
	return turning{}, nothing
}

// restore gives each record of a step its revision from before the step, or from after it.
func (t *Tx) restore(step int, action Action) (*changeSet, error) {
	set := newChangeSet()
	for number := range index.Members(t.Index.LookUp(index.Event(step))) {
		record, err := t.Record(number, Latest)
		if err = cmp.Or(err, t.ctx.Err()); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(t.revisions, func(rev Revision) bool { return rev.event == step })
		if i < 0 {
			continue // a retry that did not approve this record
		}
		expected, restored := t.revisions[i], t.revisions[i-1]
		if action == ActionRedo {
			expected, restored = restored, expected
		}
		if record.revision.made != expected.made {
			return nil, t.conflict(number, record.revision.event)
		}
		e := effectOf(record, restored, restoreEntry(restored.made))
		if e.err != nil {
			return nil, e.err
		}
		set.add(&e)
	}
	return set, nil
}
