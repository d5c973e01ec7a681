package review_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
)

func TestRecheckWithALocale(t *testing.T) {
	h := st.New(t, st.TwoDates, st.TwoDates, st.Accepted)
	h.Decide("record:2", review.Discard())
	st.Equal(t, h.Recheck("", review.RecheckOptions{}).Changed, 0)

	dryRun := st.Must(review.PlanRecheck(t.Context(), h.Store, h.Where(""), st.WithLocale("en-US")))
	st.Check(t, h.Preview(t.Context(), dryRun))
	st.Equal(t, dryRun.Outcome.Moves, []store.Move{
		{FromVerdict: engine.Reject, ToVerdict: engine.Repair, FromState: store.StateOpen, ToState: store.StateApproved, Count: 1, Examples: []int{1}},
		{FromVerdict: engine.Reject, ToVerdict: engine.Repair, FromState: store.StateDiscarded, ToState: store.StateDiscarded, Count: 1, Examples: []int{2}},
	})
	h.WantMatches("verdict:reject", 1, 2)

	st.Check(t, h.Apply(t.Context(), dryRun))
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
	st.Equal(t, st.Must(h.Profile(t.Context(), h.Read(3))).Settings.Locale, "en-US")
	st.Equal(t, h.Recheck("record:1", st.WithLocale("en-GB")).Moves, []store.Move{{FromVerdict: engine.Repair, ToVerdict: engine.Repair, FromState: store.StateApproved, ToState: store.StateApproved, Count: 1, Examples: []int{1}}})

	h.MustUndo()
	h.MustUndo()
	h.WantMatches("verdict:reject", 1, 2)
	st.Equal(t, st.Must(h.Profile(t.Context(), h.Read(3))).Settings.Locale, "")
}

func TestRecheckKeepsTheValueThatAPersonApproved(t *testing.T) {
	h := st.New(t, st.TwoDates)
	h.Recheck("", st.WithLocale("en-US"))
	h.Decide("", review.Reopen())
	h.Decide("", review.Approve())
	h.Recheck("", st.WithLocale("en-GB"))
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
}

func TestRecheckReopensWhatNoLongerFits(t *testing.T) {
	h := st.New(t, st.Dollars, st.Dollars, st.Accepted, st.Repaired)
	h.Decide("record:1", review.Set("/currency", st.Raw(`"USD"`)))
	h.Decide("record:2", review.Set("/currency", st.Raw(`"EUR"`)))
	h.Decide("record:4", review.Reopen())
	h.Recheck("", st.WithSchema(strings.Replace(st.OrderSchema, `"USD", `, "", 1)))
	h.WantValue(1, store.StateOpen, `{"currency":"USD","total":3}`)
	h.WantMatches("state:approved by:alice", 2)
	h.WantMatches("state:open fault:enum", 1, 3)
	h.WantMatches("cause:unapproved", 4)
	st.Equal(t, st.Must(report.StatusOf(t.Context(), h.Store, filter.Filter{})).Batches[0].SchemaName, "new")
}

func TestRecheckRefusesOneSchemaForDifferentBatches(t *testing.T) {
	h := st.New(t, st.Accepted)
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("lists.jsonl", st.Lines("[1]")), Profile: st.ProfileOf("list", `{"type":"array"}`)}))
	_, err := review.PlanRecheck(t.Context(), h.Store, h.Where(""), st.WithSchema(st.OrderSchema))
	st.WantError(t, err, "batch 1: order, batch 2: list")

	h.Recheck("", st.WithLocale("en-US"))
	h.WantMatches("verdict:accept", 1, 2)
	h.Recheck("batch:2", st.WithSchema(st.OrderSchema))
	h.WantMatches("verdict:reject", 2)
}

func TestRecheckReachesWhatAnEditLeftAlone(t *testing.T) {
	response := strings.Replace(st.TwoDates, "USD", "US Dollars", 1)
	h := st.New(t, response, response)
	h.Decide("", review.Set("/currency", st.Raw(`"USD"`)))
	h.Decide("record:2", review.Set("/issued", st.Raw(`"soon"`)))
	h.Recheck("", st.WithLocale("en-US"))
	h.WantValue(1, store.StateOpen, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
	h.WantValue(2, store.StateOpen, `{"currency":"USD","total":4,"issued":"soon"}`)
	h.WantMatches("cause:unapproved", 1)
}
