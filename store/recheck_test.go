package store

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

func withLocale(locale string) RecheckOptions {
	return RecheckOptions{Settings: func(Profile) (engine.Settings, error) { return engine.Settings{Locale: locale}, nil }}
}

func withSchema(text string) RecheckOptions {
	return RecheckOptions{Schema: must(schema.Compile([]byte(text))), SchemaName: "new"}
}

func (h harness) recheck(filter string, options RecheckOptions) Outcome {
	h.t.Helper()
	plan := must(h.PlanRecheck(h.t.Context(), h.where(filter), options))
	check(h.t, h.Apply(h.t.Context(), plan))
	return plan.Outcome
}

func TestRecheckWithALocale(t *testing.T) {
	h := newStore(t, twoDates, twoDates, accepted)
	h.decide("record:2", Discard())
	equal(t, h.recheck("", RecheckOptions{}).Changed, 0)

	dryRun := must(h.PlanRecheck(t.Context(), h.where(""), withLocale("en-US")))
	equal(t, dryRun.Outcome.Moves, []Move{
		{engine.Reject, engine.Repair, StateOpen, StateApproved, 1, []int{1}},
		{engine.Reject, engine.Repair, StateDiscarded, StateDiscarded, 1, []int{2}},
	})
	h.wantMatches("verdict:reject", 1, 2)

	check(t, h.Apply(t.Context(), dryRun))
	h.wantValue(1, StateApproved, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
	equal(t, must(h.Profile(t.Context(), h.record(3))).Settings.Locale, "en-US")
	equal(t, h.recheck("record:1", withLocale("en-GB")).Moves, []Move{{engine.Repair, engine.Repair, StateApproved, StateApproved, 1, []int{1}}})

	h.undo()
	h.undo()
	h.wantMatches("verdict:reject", 1, 2)
	equal(t, must(h.Profile(t.Context(), h.record(3))).Settings.Locale, "")
}

func TestRecheckKeepsTheValueThatAPersonApproved(t *testing.T) {
	h := newStore(t, twoDates)
	h.recheck("", withLocale("en-US"))
	h.decide("", Reopen())
	h.decide("", Approve())
	h.recheck("", withLocale("en-GB"))
	h.wantValue(1, StateApproved, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
}

func TestRecheckReopensWhatNoLongerFits(t *testing.T) {
	h := newStore(t, dollars, dollars, accepted, repaired)
	h.decide("record:1", Set("/currency", raw(`"USD"`)))
	h.decide("record:2", Set("/currency", raw(`"EUR"`)))
	h.decide("record:4", Reopen())
	h.recheck("", withSchema(strings.Replace(orderSchema, `"USD", `, "", 1)))
	h.wantValue(1, StateOpen, `{"currency":"USD","total":3}`)
	h.wantMatches("state:approved by:alice", 2)
	h.wantMatches("state:open fault:enum", 1, 3)
	h.wantMatches("cause:unapproved", 4)
	equal(t, must(h.Status(t.Context(), Filter{})).Batches[0].SchemaName, "new")
}

func TestRecheckRefusesOneSchemaForDifferentBatches(t *testing.T) {
	h := newStore(t, accepted)
	must(h.Load(t.Context(), LoadOptions{Path: h.write("lists.jsonl", lines("[1]")), Profile: profileOf("list", `{"type":"array"}`)}))
	_, err := h.PlanRecheck(t.Context(), h.where(""), withSchema(orderSchema))
	wantError(t, err, "batch 1: order, batch 2: list")

	h.recheck("", withLocale("en-US"))
	h.wantMatches("verdict:accept", 1, 2)
	h.recheck("batch:2", withSchema(orderSchema))
	h.wantMatches("verdict:reject", 2)
}

func TestRecheckReachesWhatAnEditLeftAlone(t *testing.T) {
	response := strings.Replace(twoDates, "USD", "US Dollars", 1)
	h := newStore(t, response, response)
	h.decide("", Set("/currency", raw(`"USD"`)))
	h.decide("record:2", Set("/issued", raw(`"soon"`)))
	h.recheck("", withLocale("en-US"))
	h.wantValue(1, StateOpen, `{"currency":"USD","total":4,"issued":"2026-03-04"}`)
	h.wantValue(2, StateOpen, `{"currency":"USD","total":4,"issued":"soon"}`)
	h.wantMatches("cause:unapproved", 1)
}
