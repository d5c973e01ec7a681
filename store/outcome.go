package store

import (
	"fmt"
	"slices"

	"github.com/seam/seam/engine"
)

// Outcome is what a step did, or would do.
type Outcome struct {
	// Matched counts the records that the decision applies to, and Changed those that it changes.
	Matched int `json:"matched"`
	Changed int `json:"changed"`
	// Approved, Open and Discarded count the changed records by their new state.
	Approved  int `json:"approved"`
	Open      int `json:"open"`
	Discarded int `json:"discarded"`
	// Refused counts the records that could not take the decision. Refusals holds the first 100.
	Refused  int       `json:"refused"`
	Refusals []Refusal `json:"refusals,omitempty"`
	// Overruled counts, by user, the changed records that someone else had decided. Tell the user.
	Overruled []Count `json:"overruled,omitempty"`
	// Moves counts the records whose verdict, state or data a recheck changes.
	Moves []Move `json:"moves,omitempty"`
}

// Refusal is why one record was left as it was.
type Refusal struct {
	Number int    `json:"record"`
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Move counts the records that a recheck moves in one way. If verdict and state stay, the data changed.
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

const (
	mostRefusals = 100
	mostExamples = 5
)

func (o *Outcome) refuse(r *Record, reason string) {
	if o.Refused++; len(o.Refusals) < mostRefusals {
		o.Refusals = append(o.Refusals, Refusal{r.Number, r.ID, reason})
	}
}

func (o *Outcome) count(e *effect, action Action, user string) {
	o.Changed++
	switch e.after.State {
	case StateApproved:
		o.Approved++
	case StateOpen:
		o.Open++
	case StateDiscarded:
		o.Discarded++
	}
	decider := e.before.DecidedBy
	switch {
	case action == ActionRecheck:
		o.move(e)
	case action != ActionNote && decider != user && decider != ByEngine && decider != ByRetry:
		i := slices.IndexFunc(o.Overruled, func(c Count) bool { return c.Name == decider })
		if i < 0 {
			i, o.Overruled = len(o.Overruled), append(o.Overruled, Count{Name: decider})
		}
		o.Overruled[i].Count++
	}
}

func (o *Outcome) move(e *effect) {
	move := Move{FromVerdict: e.before.Result.Verdict, ToVerdict: e.after.Result.Verdict, FromState: e.before.State, ToState: e.after.State}
	if move.FromVerdict == move.ToVerdict && move.FromState == move.ToState && !e.dataChanged {
		return
	}
	i := slices.IndexFunc(o.Moves, func(m Move) bool {
		return m.FromVerdict == move.FromVerdict && m.ToVerdict == move.ToVerdict && m.FromState == move.FromState && m.ToState == move.ToState
	})
	if i < 0 {
		i, o.Moves = len(o.Moves), append(o.Moves, move)
	}
	if o.Moves[i].Count++; len(o.Moves[i].Examples) < mostExamples {
		o.Moves[i].Examples = append(o.Moves[i].Examples, e.before.Number)
	}
}
