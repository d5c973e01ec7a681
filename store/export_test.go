package store

import (
	"testing"

	"github.com/seam/seam/engine"
)

type exported struct {
	values    []string
	withdrawn []int
}

func (h harness) finish(export *Export) (out exported) {
	h.t.Helper()
	for r, err := range export.Records(h.t.Context()) {
		check(h.t, err)
		out.values = append(out.values, string(r.Value()))
	}
	must(export.Finish(h.t.Context(), "out"))
	out.withdrawn = numbers(export.Withdrawn)
	return out
}

func (h harness) export(options ExportOptions) exported {
	h.t.Helper()
	return h.finish(must(h.BeginExport(h.t.Context(), options)))
}

func TestExportNew(t *testing.T) {
	h := newStore(t, accepted, repaired, dollars)
	fresh := ExportOptions{New: true}
	h.export(ExportOptions{})
	must(h.BeginExport(t.Context(), fresh)) // never finished
	equal(t, h.export(fresh), exported{values: []string{accepted, `{"currency":"EUR","total":2}`}})

	h.decide("", Note("changes no data"))
	h.recheck("", withLocale("en-US"))
	equal(t, h.export(fresh), exported{})

	h.decide("record:1", Discard())
	h.decide("record:2-3", Set("/currency", raw(`"USD"`)))
	equal(t, h.export(fresh), exported{[]string{`{"currency":"USD","total":2}`, `{"currency":"USD","total":3}`}, []int{1}})
	equal(t, h.export(fresh), exported{})

	h.undo()
	equal(t, h.export(fresh), exported{[]string{`{"currency":"EUR","total":2}`}, []int{3}})
}

func TestExportIsOfOneMomentAndCanBeRepeated(t *testing.T) {
	h := newStore(t, accepted, accepted)
	export := must(h.BeginExport(t.Context(), ExportOptions{New: true}))
	h.decide("record:1", Set("/total", raw("9")))
	h.decide("record:2", Discard())
	equal(t, h.finish(export), exported{values: []string{accepted, accepted}})
	first := must(h.History(t.Context(), 0, 1))[0].Number
	equal(t, h.export(ExportOptions{New: true}), exported{[]string{`{"currency":"USD","total":9}`}, []int{2}})

	h.recheck("", withSchema(`{"type":"object"}`))
	again := must(h.BeginExport(t.Context(), ExportOptions{Repeat: first}))
	equal(t, len(again.Schemas[0].Root().Properties()), 5)
	equal(t, h.finish(again), exported{[]string{accepted, accepted}, []int{2}})
	_, err := h.BeginExport(t.Context(), ExportOptions{Repeat: 1})
	wantError(t, err, "not an export")
}

func (h harness) attempt(run *Retry, record *Record, answer string, approve bool) bool {
	response := engine.Response{Text: answer}
	result := must(h.Engine(h.t.Context(), record)).Judge(response)
	return must(run.Add(h.t.Context(), record, Attempt{Response: response, Model: "m", OutputTokens: 7, Result: result}, approve))
}

func TestAttempts(t *testing.T) {
	h := newStore(t, twoFaults, twoFaults, twoFaults, twoFaults)
	run := h.BeginRetry("m")
	equal(t, h.attempt(run, h.record(1), dollars, true), false)
	equal(t, h.attempt(run, h.record(1), repaired, true), true)
	equal(t, h.attempt(run, h.record(2), accepted, false), false)
	equal(t, h.attempt(run, h.record(3), accepted, true), true)
	stale := h.record(4)
	h.as("bob").decide("record:4", Discard())
	equal(t, h.attempt(run, stale, accepted, true), false)

	h.wantValue(1, StateApproved, `{"currency":"EUR","total":2}`)
	h.wantMatches("by:retry", 1, 3)
	status := must(h.Status(t.Context(), Filter{}))
	equal(t, []int{status.Retried, status.Rescued, len(h.record(1).Attempts), h.record(4).Attempts[0].OutputTokens}, []int{4, 2, 2, 7})

	equal(t, h.undo().String(), "retry 4 records: m")
	h.wantMatches("state:open has:attempt has:suggestion", 1, 2, 3)
	h.decide("record:2", TakeRule(ByRetry))
	h.wantValue(2, StateApproved, accepted)
}

func TestAnAttemptBetweenAPlanAndItsStepStaysASuggestion(t *testing.T) {
	h := newStore(t, twoDates)
	plan := must(h.Plan(t.Context(), h.where(""), Set("", raw(accepted)), nil))
	h.attempt(h.BeginRetry("m"), h.record(1), repaired, false)
	check(t, h.Apply(t.Context(), plan))
	h.wantMatches("state:approved has:suggestion", 1)
}
