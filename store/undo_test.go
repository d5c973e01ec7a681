package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/seam/seam/engine"
)

func TestUndoIsPerUserAndSurvivesARestart(t *testing.T) {
	alice := newStore(t, dollars, dollars)
	bob := alice.as("bob")
	alice.decide("record:1", Discard())
	bob.decide("record:2", Discard())
	equal(t, alice.as("alice").undo().String(), "discard record 1")
	alice.wantMatches("state:discarded", 2)
	alice.as("alice").redo()
	alice.wantMatches("state:discarded", 1, 2)

	alice.undo()
	alice.decide("record:1", Note("new step"))
	_, err := alice.Redo(t.Context())
	equal(t, errors.Is(err, ErrNothingToRedo), true)
}

func TestUndoStopsAtAnothersChange(t *testing.T) {
	alice := newStore(t, dollars, dollars)
	bob := alice.as("bob")
	alice.decide("", Discard())
	bob.decide("record:2", Set("", raw(accepted)))
	_, err := alice.Undo(t.Context())
	wantError(t, err, "bob changed record 2")
	alice.wantMatches("state:discarded", 1)

	bob.undo()
	alice.undo()
	_, err = bob.Redo(t.Context())
	wantError(t, err, "alice changed record 2")
	alice.wantMatches("state:open", 1, 2)
}

// snapshot describes all that a step can change.
func (h harness) snapshot() (text string) {
	for r, err := range h.Records(h.t.Context(), h.where("")) {
		check(h.t, err)
		text += fmt.Sprintln(r.Number, r.Result.Verdict, r.State, r.DecidedBy, r.DecidedAt, string(r.Value()), r.Note, len(r.Faults))
	}
	return text
}

func TestAnyStepsUndoAndRedoExactly(t *testing.T) {
	decisions := []Decision{
		Approve(), Discard(), Reopen(), Note("a"), Note(""), Edit(twoFaults), Set("", raw(accepted)), Take(0),
		Set("/total", raw("8")), Set("/currency", raw(`"EUR"`)), Set("/total", nil),
		SameFix(engine.Fix{Path: "/currency", From: raw(`"US Dollars"`), To: raw(`"USD"`)}),
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := newStore(t, accepted, repaired, dollars, twoFaults, cutOff, twoDates, noAnswer, dollarsCut)
		snapshots := []string{h.snapshot()}
		for range 25 {
			selection := h.where(fmt.Sprintf("record:%d,%d,%d", 1+random.IntN(8), 1+random.IntN(8), 1+random.IntN(8)))
			plan := must(h.Plan(t.Context(), selection, decisions[random.IntN(len(decisions))], nil))
			if random.IntN(6) == 0 {
				plan = must(h.PlanRecheck(t.Context(), selection, withLocale([]string{"", "en-US", "de-DE"}[random.IntN(3)])))
			}
			if check(t, h.Apply(t.Context(), plan)); plan.Outcome.Changed > 0 {
				snapshots = append(snapshots, h.snapshot())
			}
			for r, err := range h.Records(t.Context(), h.where("state:approved")) {
				check(t, err)
				equal(t, must(h.Engine(t.Context(), r)).Validate(string(r.Value())).Verdict, engine.Accept)
			}
		}
		for i := len(snapshots) - 2; i >= 0; i-- {
			h.undo()
			equal(t, h.snapshot(), snapshots[i])
		}
		for _, want := range snapshots[1:] {
			h.redo()
			equal(t, h.snapshot(), want)
		}
	}
}

func TestHistory(t *testing.T) {
	h := newStore(t, dollars, accepted)
	h.as("bob").decide("record:1", Set("/currency", raw(`"USD"`)))
	h.export(ExportOptions{})
	h.as("bob").undo()

	var told []string
	for _, event := range must(h.History(t.Context(), 0, 3)) {
		told = append(told, fmt.Sprint(event.User, " ", event, " ", event.Undone))
	}
	equal(t, told, []string{
		`bob undo set record 1: /currency to "USD" false`, "alice export 2 records: out false", `bob set record 1: /currency to "USD" true`,
	})
	equal(t, must(h.History(t.Context(), 2, 9))[0].Action, ActionLoad)
	h.wantMatches("event:2", 1)

	told = nil
	for _, change := range must(h.RecordHistory(t.Context(), 1)) {
		told = append(told, fmt.Sprint(change.Action, " ", change.State, " ", change.Edit != nil))
	}
	equal(t, told, []string{"load open false", "set approved true", "export approved true", "undo open false"})
}
