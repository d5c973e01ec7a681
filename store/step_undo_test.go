package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

func TestUndoIsPerUserAndSurvivesARestart(t *testing.T) {
	alice := st.New(t, st.Dollars, st.Dollars)
	bob := alice.As("bob")
	alice.Decide("record:1", review.Discard())
	bob.Decide("record:2", review.Discard())
	st.Equal(t, alice.As("alice").MustUndo().String(), "discard record 1")
	alice.WantMatches("state:discarded", 2)
	alice.As("alice").MustRedo()
	alice.WantMatches("state:discarded", 1, 2)

	alice.MustUndo()
	alice.Decide("record:1", review.Note("new step"))
	_, err := alice.Redo(t.Context())
	st.Equal(t, errors.Is(err, store.ErrNothingToRedo), true)
}

func TestUndoStopsAtAnothersChange(t *testing.T) {
	alice := st.New(t, st.Dollars, st.Dollars)
	bob := alice.As("bob")
	alice.Decide("", review.Discard())
	bob.Decide("record:2", review.Set("", st.Raw(st.Accepted)))
	_, err := alice.Undo(t.Context())
	st.WantError(t, err, "bob changed record 2")
	alice.WantMatches("state:discarded", 1)

	bob.MustUndo()
	alice.MustUndo()
	_, err = bob.Redo(t.Context())
	st.WantError(t, err, "alice changed record 2")
	alice.WantMatches("state:open", 1, 2)
}

func TestAnyStepsUndoAndRedoExactly(t *testing.T) {
	decisions := []review.Decision{
		review.Approve(), review.Discard(), review.Reopen(), review.Note("a"), review.Note(""), review.Edit(st.TwoFaults), review.Set("", st.Raw(st.Accepted)), review.Take(0),
		review.Set("/total", st.Raw("8")), review.Set("/currency", st.Raw(`"EUR"`)), review.Set("/total", nil),
		review.SameFix(engine.Fix{Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)}),
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := st.New(t, st.Accepted, st.Repaired, st.Dollars, st.TwoFaults, st.CutOff, st.TwoDates, st.NoAnswer, st.DollarsCut)
		snapshots := []string{h.Snapshot()}
		for range 25 {
			selection := h.Where(fmt.Sprintf("record:%d,%d,%d", 1+random.IntN(8), 1+random.IntN(8), 1+random.IntN(8)))
			plan := st.Must(review.Plan(t.Context(), h.Store, selection, decisions[random.IntN(len(decisions))], nil))
			if random.IntN(6) == 0 {
				plan = st.Must(review.PlanRecheck(t.Context(), h.Store, selection, st.WithLocale([]string{"", "en-US", "de-DE"}[random.IntN(3)])))
			}
			if st.Check(t, h.Apply(t.Context(), plan)); plan.Outcome.Changed > 0 {
				snapshots = append(snapshots, h.Snapshot())
			}
			for r, err := range h.Records(t.Context(), h.Where("state:approved")) {
				st.Check(t, err)
				st.Equal(t, st.Must(h.Engine(t.Context(), r)).Validate(string(r.Value())).Verdict, engine.Accept)
			}
		}
		for i := len(snapshots) - 2; i >= 0; i-- {
			h.MustUndo()
			st.Equal(t, h.Snapshot(), snapshots[i])
		}
		for _, want := range snapshots[1:] {
			h.MustRedo()
			st.Equal(t, h.Snapshot(), want)
		}
	}
}

func TestHistory(t *testing.T) {
	h := st.New(t, st.Dollars, st.Accepted)
	h.As("bob").Decide("record:1", review.Set("/currency", st.Raw(`"USD"`)))
	h.Export(export.Scope{})
	h.As("bob").MustUndo()

	var told []string
	for _, event := range st.Must(h.History(t.Context(), 0, 3)) {
		told = append(told, fmt.Sprint(event.User, " ", event, " ", event.Undone))
	}
	st.Equal(t, told, []string{
		`bob undo set record 1: /currency to "USD" false`, "alice export 2 records: out false", `bob set record 1: /currency to "USD" true`,
	})
	st.Equal(t, st.Must(h.History(t.Context(), 2, 9))[0].Action, store.ActionLoad)
	h.WantMatches("event:2", 1)

	told = nil
	for _, change := range st.Must(h.RecordHistory(t.Context(), 1)) {
		told = append(told, fmt.Sprint(change.Action, " ", change.State, " ", change.Edit != nil))
	}
	st.Equal(t, told, []string{"load open false", "set approved true", "export approved true", "undo open false"})
}
