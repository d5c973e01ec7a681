package retry_test

import (
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
)

func TestAttempts(t *testing.T) {
	h := st.New(t, st.TwoFaults, st.TwoFaults, st.TwoFaults, st.TwoFaults)
	run := retry.NewLog(h.Store, "m")
	st.Equal(t, h.Attempt(run, h.Read(1), st.Dollars, true), false)
	st.Equal(t, h.Attempt(run, h.Read(1), st.Repaired, true), true)
	st.Equal(t, h.Attempt(run, h.Read(2), st.Accepted, false), false)
	st.Equal(t, h.Attempt(run, h.Read(3), st.Accepted, true), true)
	stale := h.Read(4)
	h.As("bob").Decide("record:4", review.Discard())
	st.Equal(t, h.Attempt(run, stale, st.Accepted, true), false)

	h.WantValue(1, store.StateApproved, `{"currency":"EUR","total":2}`)
	h.WantMatches("by:retry", 1, 3)
	status := st.Must(report.StatusOf(t.Context(), h.Store, filter.Filter{}))
	st.Equal(t, []int{status.Retried, status.Rescued, len(h.Read(1).Attempts), h.Read(4).Attempts[0].OutputTokens}, []int{4, 2, 2, 7})

	st.Equal(t, h.MustUndo().String(), "retry 4 records: m")
	h.WantMatches("state:open has:attempt has:suggestion", 1, 2, 3)
	h.Decide("record:2", review.TakeRule(store.ByRetry))
	h.WantValue(2, store.StateApproved, st.Accepted)
}

func TestAnAttemptBetweenAPlanAndItsStepStaysASuggestion(t *testing.T) {
	h := st.New(t, st.TwoDates)
	plan := st.Must(review.Plan(t.Context(), h.Store, h.Where(""), review.Set("", st.Raw(st.Accepted)), nil))
	h.Attempt(retry.NewLog(h.Store, "m"), h.Read(1), st.Repaired, false)
	st.Check(t, h.Apply(t.Context(), plan))
	h.WantMatches("state:approved has:suggestion", 1)
}
