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
	step.Below = db.Decode[stacks](t.DB, t.DB.Get(db.Stacks, stacksKey(step.User))).Undo
	t.DB.Put(db.Stacks, stacksKey(step.User), db.EncodeJSON(stacks{Undo: step.Number}))
}

// Undo takes back this user's latest step, and returns that step. It fails with a
// *ConflictError if someone has changed those records since.
func (s *Store) Undo(ctx context.Context) (Event, error) { return s.moveStep(ctx, ActionUndo) }

// Redo makes again the step that this user last undid, and returns it.
func (s *Store) Redo(ctx context.Context) (Event, error) { return s.moveStep(ctx, ActionRedo) }

// moveStep moves a step from one stack to the other.
func (s *Store) moveStep(ctx context.Context, action Action) (moved Event, _ error) {
	err := s.Update(ctx, func(t *Tx) error {
		tops := db.Decode[stacks](t.DB, t.DB.Get(db.Stacks, stacksKey(s.user)))
		from, to, nothing := &tops.Undo, &tops.Redo, ErrNothingToUndo
		if action == ActionRedo {
			from, to, nothing = to, from, ErrNothingToRedo
		}
		for *from != 0 && t.DB.Err() == nil {
			step := t.Event(*from)
			*from = step.Below
			set, err := t.restore(step.Number, action)
			if err != nil {
				return err
			} else if set.records.IsEmpty() {
				continue // its records were purged
			}
			step.Below, *to, step.Undone = *to, step.Number, action == ActionUndo
			t.PutEvent(step)
			t.DB.Put(db.Stacks, stacksKey(s.user), db.EncodeJSON(tops))
			event := t.NewEvent(action, s.user, step.String())
			t.Log(event, set.records)
			t.revise(event.Number, set)
			moved = step.Event
			return nil
		}
		return nothing
	})
	if err != nil {
		return Event{}, err
	}
	return moved, nil
}

// isOnlyRelearned reports whether a record's last revision is an earlier one, but for what was learned since.
// That is no step, so it must not stand in the way of one.
func (t *Tx) isOnlyRelearned(revisions []Revision, earlier Revision) bool {
	for made := revisions[len(revisions)-1].made; made != earlier.made; {
		i := slices.IndexFunc(revisions, func(rev Revision) bool { return rev.made == made })
		if i <= 0 || t.Event(revisions[i].event).Action != ActionLearn {
			return false
		}
		made = revisions[i-1].made
	}
	return true
}

// restore gives each record of a step its revision from before the step, or from after it.
func (t *Tx) restore(step int, action Action) (*changeSet, error) {
	set := newChangeSet()
	for number := range index.Members(t.Index.LookUp(index.Event(step))) {
		record := new(Record)
		revisions, err := t.readRecord(record, number, Latest, wholeRecord)
		if err := cmp.Or(err, t.ctx.Err()); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(revisions, func(rev Revision) bool { return rev.event == step })
		if i < 0 {
			continue // a retry that did not approve this record
		}
		expected, restored := revisions[i], revisions[i-1]
		if action == ActionRedo {
			expected, restored = restored, expected
		}
		if !t.isOnlyRelearned(revisions, expected) {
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
