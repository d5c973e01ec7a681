package store

import (
	"fmt"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/codec"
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
	// Others counts the records outside any other step that move with it, through agree or unique. Tell the user.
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
	if o.Refused++; len(o.Refusals) < mostRefusals {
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

// shift is the records of a term before some changes, and after them.
type shift struct{ before, after *roaring.Bitmap }

func (t *Tx) shiftOf(term index.Term, sets []*changeSet) shift {
	s := shift{before: t.Index.LookUp(term)}
	s.after = s.before.Clone()
	for _, set := range sets {
		if removed := set.removed[term]; removed != nil {
			s.after.AndNot(removed)
		}
		if added := set.added[term]; added != nil {
			s.after.Or(added)
		}
	}
	return s
}

var allStates = []State{StateOpen, StateApproved, StateDiscarded, StateSuperseded}

// count takes the sets of a step that has not been written: its own, and then the standings that follow.
func (o *Outcome) count(t *Tx, action Action, sets []*changeSet) {
	changed, all := sets[0].records, roaring.New()
	for _, set := range sets {
		if set.records != nil {
			all.Or(set.records)
		}
	}
	states := map[State]shift{}
	for _, state := range allStates {
		states[state] = t.shiftOf(index.Of(filter.State, state), sets)
	}
	among := func(state State) int { return index.Overlap(changed, states[state].after) }
	o.Changed, o.Approved, o.Open = index.Size(changed), among(StateApproved), among(StateOpen)
	o.Discarded, o.Superseded = among(StateDiscarded), among(StateSuperseded)
	doubted := t.shiftOf(index.HasDoubt, sets)
	o.Doubted = index.Overlap(changed, doubted.after)
	if action == ActionApprove {
		o.Despite = index.Overlap(roaring.And(changed, doubted.before), states[StateApproved].after)
	}
	if action == ActionRecheck {
		o.Moves = t.moves(all, states, sets)
	} else {
		o.Others = t.moves(roaring.AndNot(all, changed), states, sets)
	}
}

// moves sorts records by their verdict and state before and after, and leaves out those that stay as they were.
func (t *Tx) moves(records *roaring.Bitmap, states map[State]shift, sets []*changeSet) (moves []Move) {
	if records.IsEmpty() {
		return nil
	}
	verdicts := map[engine.Verdict]shift{}
	for _, verdict := range codec.Verdicts {
		verdicts[verdict] = t.shiftOf(index.Of(filter.Verdict, verdict), sets)
	}
	for from, to := range pairs(verdicts) {
		judged := roaring.FastAnd(records, verdicts[from].before, verdicts[to].after)
		for fromState, toState := range pairs(states) {
			moved := roaring.FastAnd(judged, states[fromState].before, states[toState].after)
			if from == to && fromState == toState {
				moved.And(sets[0].dataChanged)
			}
			if !moved.IsEmpty() {
				examples := slices.Collect(index.Members(Selection{records: moved}.Slice(0, mostExamples).Bitmap()))
				moves = append(moves, Move{from, to, fromState, toState, index.Size(moved), examples})
			}
		}
	}
	slices.SortFunc(moves, func(a, b Move) int { return a.Examples[0] - b.Examples[0] })
	return moves
}

// pairs yields each key with each key.
func pairs[K comparable](shifts map[K]shift) iter.Seq2[K, K] {
	return func(yield func(K, K) bool) {
		for from := range shifts {
			for to := range shifts {
				if !yield(from, to) {
					return
				}
			}
		}
	}
}
