package store

import (
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/index"
)

// Outcome is what a step did, or would do.
type Outcome struct {
	// Matched counts the records that the decision applies to, and Changed those that it changes.
	Matched int `json:"matched"`
	Changed int `json:"changed"`
	// Approved, Open, Discarded and Superseded count the changed records by their new state.
	Approved   int `json:"approved"`
	Open       int `json:"open"`
	Discarded  int `json:"discarded"`
	Superseded int `json:"superseded,omitempty"`
	// Doubted counts the open ones that a doubt holds, and Despite the approved ones whose doubts the step overrules.
	Doubted int `json:"doubted,omitempty"`
	Despite int `json:"despite_doubts,omitempty"`
	// Refused counts the records that could not take the decision. Refusals holds the first 100.
	Refused  int       `json:"refused"`
	Refusals []Refusal `json:"refusals,omitempty"`
	// RefusedForDoubts counts those of them that are valid, and whose doubts the step may not overrule.
	RefusedForDoubts int `json:"refused_for_doubts,omitempty"`
	// Overruled counts, by user, the changed records that someone else had decided. Tell the user.
	Overruled []Count `json:"overruled,omitempty"`
	// Moves counts the records whose verdict, state or data a recheck changes.
	Moves []Move `json:"moves,omitempty"`
	// Others counts the records outside any other step that move with it, as answers or duplicates. Tell the user.
	Others []Move `json:"others,omitempty"`
}

// Refusal is why one record was left as it was.
type Refusal struct {
	Number int    `json:"record"`
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Move counts the records that move in one way. If verdict and state stay, the data changed.
type Move struct {
	FromVerdict engine.Verdict `json:"from_verdict"`
	ToVerdict   engine.Verdict `json:"to_verdict"`
	FromState   State          `json:"from_state"`
	ToState     State          `json:"to_state"`
	Count       int            `json:"count"`
	// Examples are the numbers of the first few.
	Examples []int `json:"examples"`
}

// String says how the records move.
func (m Move) String() string {
	if m.FromVerdict == m.ToVerdict && m.FromState == m.ToState {
		return fmt.Sprintf("%s, %s, with other data", m.ToVerdict, m.ToState)
	}
	return fmt.Sprintf("%s, %s → %s, %s", m.FromVerdict, m.FromState, m.ToVerdict, m.ToState)
}

// Moved counts the records of all the Moves.
func (o *Outcome) Moved() (count int) {
	for _, move := range o.Moves {
		count += move.Count
	}
	return count
}

// Became counts the records of the Moves that have a state which they did not have before.
func (o *Outcome) Became(state State) (count int) {
	for _, move := range o.Moves {
		if move.ToState == state && move.FromState != state {
			count += move.Count
		}
	}
	return count
}

const (
	mostRefusals = 100
	mostExamples = 5
)

func (o *Outcome) refuse(r *Record, reason Refused) {
	if reason == ErrDoubted {
		o.RefusedForDoubts++
	}
	o.Refused++
	if len(o.Refusals) < mostRefusals {
		o.Refusals = append(o.Refusals, Refusal{r.Number, r.ID, string(reason)})
	}
}

func (o *Outcome) countOverruled(e *effect, action Action, user string) {
	decision := &e.before.revision.Decision
	redecided := e.after.DecidedBy != e.before.DecidedBy
	if action == ActionRecheck || !redecided || !decision.byPerson() || decision.DecidedBy == user {
		return
	}
	i := slices.IndexFunc(o.Overruled, func(c Count) bool { return c.Name == decision.DecidedBy })
	if i < 0 {
		i, o.Overruled = len(o.Overruled), append(o.Overruled, Count{Name: decision.DecidedBy})
	}
	o.Overruled[i].Count++
}

// count takes the records of a step that has been written, and the sets from before it.
func (o *Outcome) count(t *Tx, action Action, changed *roaring.Bitmap, before recordSets) {
	after := t.recordSets()
	now := after.count(changed)
	o.Changed, o.Approved, o.Open, o.Discarded, o.Superseded, o.Doubted = now.Records, now.Approved, now.Open, now.Discarded, now.Superseded, now.Doubted
	if action == ActionApprove {
		o.Despite = index.Overlap(roaring.And(changed, before.doubted), after.states[StateApproved])
	}
	if action == ActionRecheck || action == ActionLearn {
		o.Moves = moves(t.written, t.dataChanged, before, after)
	} else {
		o.Others = moves(roaring.AndNot(t.written, changed), t.dataChanged, before, after)
	}
}

// groups visits those of records that have each verdict and state, if there are any.
func (s recordSets) groups(records *roaring.Bitmap, visit func(engine.Verdict, State, *roaring.Bitmap)) {
	for verdict, judged := range s.verdicts {
		for state, decided := range s.states {
			if group := roaring.FastAnd(records, judged, decided); !group.IsEmpty() {
				visit(verdict, state, group)
			}
		}
	}
}

// moves sorts records by their verdict and state before and after, and leaves out those that stay as they were.
func moves(records, dataChanged *roaring.Bitmap, before, after recordSets) (all []Move) {
	before.groups(records, func(from engine.Verdict, fromState State, group *roaring.Bitmap) {
		after.groups(group, func(to engine.Verdict, toState State, moved *roaring.Bitmap) {
			if from == to && fromState == toState {
				moved.And(dataChanged)
			}
			if !moved.IsEmpty() {
				examples := slices.Collect(index.Members(Selection{records: moved}.Slice(0, mostExamples).Bitmap()))
				all = append(all, Move{from, to, fromState, toState, index.Size(moved), examples})
			}
		})
	})
	slices.SortFunc(all, func(a, b Move) int { return a.Examples[0] - b.Examples[0] })
	return all
}
