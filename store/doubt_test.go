package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

var (
	inSource = expect.Expectations{InSource: []string{"/total"}}
	agreeing = expect.Expectations{Agree: []string{"/total", "/vendor"}}
	unique   = expect.Expectations{Unique: []string{"/vendor"}}
)

func TestADoubtHoldsARecordUntilItIsCuredOrOverruled(t *testing.T) {
	h := st.New(t)
	summary := h.LoadAnswers(inSource, st.Answer("a", "Acme", 1), st.Answer("b", "Acme", 77), st.Answer("c", "Acme", 78))
	st.Equal(t, []int{summary.Accept, summary.Open, summary.Doubted}, []int{3, 2, 2})
	h.WantMatches("has:doubt doubt:not-in-source cause:not-in-source/total path:/total state:open", 2, 3)

	st.Equal(t, h.Decide("record:2", review.Set("/total", st.Raw("79"))).Doubted, 1)
	h.Decide("record:2", review.Set("/total", st.Raw("2")))
	st.Equal(t, h.Decide("record:3", review.Approve()).Despite, 1)
	h.WantMatches("state:approved -has:doubt", 1, 2, 3)
	h.WantMatches("has:overruled", 3)

	// The ruling is about a value, and lasts for as long as that does.
	h.Recheck("", st.WithLocale("en-US"))
	h.Recheck("", st.WithExpectations(inSource))
	h.Decide("", review.Set("/currency", st.Raw(`"EUR"`)))
	st.Equal(t, h.Read(3).Overruled[0].Path, "/total")
	h.Decide("record:3", review.Set("/total", st.Raw("80")))
	h.WantMatches("state:open", 3)
}

func TestOnlyAPersonsApprovalOverrulesADoubt(t *testing.T) {
	h := st.New(t)
	dollars := func(id string) string { return strings.ReplaceAll(st.Answer(id, "Acme", 77), "USD", "US Dollars") }
	h.LoadAnswers(inSource, st.Answer("a", "Acme", 77), dollars("b"), dollars("c"), dollars("d"), dollars("e"))
	run := retry.NewLog(h.Store, "m")
	st.Equal(t, h.Attempt(run, h.Read(1), st.Accepted, true), false)
	st.Equal(t, h.Attempt(run, h.Read(2), `{"currency":"USD","total":77}`, true), false)
	h.Decide("record:2", review.TakeRule(store.ByRetry))
	h.Decide("record:3", review.Edit(`{"currency":"USD","total":77}`))
	fix := engine.Fix{Name: "usd", Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)}
	h.Decide("record:4", review.SameFix(fix).Including(h.Read(3)))
	h.Recheck("", review.RecheckOptions{Settings: func(engine.Settings) engine.Settings {
		return engine.Settings{Expect: inSource, Fixes: []engine.Fix{fix}}
	}})
	h.Decide("", review.Set("/vendor", st.Raw(`"Bolt"`)))
	h.WantMatches("state:open has:doubt", 1, 2, 3, 4, 5)
}

func TestOneAnswerStandsForADocument(t *testing.T) {
	h := st.New(t)
	both := expect.Expectations{Agree: agreeing.Agree, InSource: inSource.InSource}
	reject := strings.ReplaceAll(st.Answer("reject", "A", 1), "USD", "Yen")
	h.LoadAnswers(both,
		st.Answer("same", "Acme Ltd", 1), st.Answer("same", "ACME LTD.", 1), // 1, 2
		st.Answer("gives way", "A", 77), st.Answer("gives way", "A", 2), // 3, 4
		st.Answer("differs too", "A", 77), st.Answer("differs too", "B", 2), // 5, 6
		st.Answer("majority", "A", 1), st.Answer("majority", "A", 2), st.Answer("majority", "A", 2), // 7 to 9
		st.Answer("tie", "A", 1), st.Answer("tie", "A", 2), // 10, 11
		reject, st.Answer("reject", "A", 1)) // 12, 13
	h.WantMatches("state:approved", 1, 4, 8, 13)
	h.WantMatches("doubt:disagreement", 5, 6, 10, 11)
	h.WantMatches("state:superseded", 2, 3, 7, 9, 12)
	st.Equal(t, h.Read(10).Doubts, []engine.Doubt{{
		Kind: expect.Disagreement, Path: "/total", Message: "the answers for this document differ: record 11 has 2", Choices: []expect.Choice{{Value: st.Raw("2")}},
	}})

	// No step over several records picks an answer, unless it names only that one.
	h.Decide("id:tie", review.Set("/currency", st.Raw(`"EUR"`)))
	h.Decide("id:tie", review.Approve())
	h.WantMatches("id:tie state:open", 10, 11)
	others := h.Decide("record:11", review.Approve()).Others
	st.Equal(t, []any{others[0].ToState, others[0].Examples}, []any{store.StateSuperseded, []int{10}})
	h.Decide("record:6", review.Set("/total", st.Raw("3")))
	h.WantMatches("record:5-6 state:open", 5, 6) // they still differ in the vendor
	h.Decide("record:6", review.Set("", st.Raw(st.Accepted)))
	h.Decide("", review.Set("/currency", st.Raw(`"EUR"`)))
	h.WantMatches("state:approved", 1, 4, 6, 8, 11, 12)
}

func TestALaterLoadUnsettlesOnlyWhatNoPersonSettled(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{}, st.Answer("a", "A", 1), st.Answer("b", "A", 1))
	h.Decide("record:2", review.Set("/total", st.Raw("2")))
	h.Export(export.Scope{New: true})
	h.LoadAnswers(agreeing, st.Answer("a", "A", 3), st.Answer("b", "A", 3), st.Answer("b", "A", 3))
	st.Equal(t, h.Export(export.Scope{New: true}), st.Exported{Withdrawn: []int{1}})
	h.WantMatches("state:approved", 2)

	h.LoadAnswers(agreeing, st.Answer("c", "A", 1), st.Answer("d", "A", 1))
	h.Decide("id:c,d", review.Set("/currency", st.Raw(`"EUR"`))) // nobody looked at their totals
	h.LoadAnswers(agreeing, st.Answer("c", "A", 2))
	h.WantMatches("id:c doubt:disagreement", 6, 8)
}

func TestNoTwinTakesThePlaceOfWhatAPersonTurnedDown(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(agreeing, st.Answer("a", "A", 1), st.Answer("a", "A", 1))
	h.Decide("record:1", review.Reopen())
	h.WantMatches("state:approved")
	h.MustUndo()
	h.Decide("record:1", review.Discard())
	h.WantMatches("state:discarded", 1, 2)
	h.MustUndo()
	h.WantMatches("state:approved", 1)
}

func TestToolCallsAreDocumentsAndChoicesAreAnswers(t *testing.T) {
	h := st.New(t)
	call := func(total int) string {
		return fmt.Sprintf(`{"type":"function","function":{"name":"f","arguments":"{\"currency\":\"USD\",\"total\":%d}"}}`, total)
	}
	choice := func(index int, calls string) string {
		return fmt.Sprintf(`{"index":%d,"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[%s]}}`, index, calls)
	}
	h.LoadAnswers(agreeing,
		`{"id":"calls","object":"chat.completion","choices":[`+choice(0, call(1)+","+call(2))+"]}\n",
		`{"id":"choices","object":"chat.completion","choices":[`+choice(0, call(1))+","+choice(1, call(2))+"]}\n")
	h.WantMatches("state:approved", 1, 2)
	h.WantMatches("doubt:disagreement", 3, 4)
}

func TestADuplicateFollowsItsOriginal(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{}, st.Answer("a", "Acme", 1), st.Answer("b", "Bolt", 1))
	h.LoadAnswers(unique, st.Answer("c", "ACME", 1), st.Answer("d", "Acme", 2), st.Answer("a", "Acme", 1))
	h.WantMatches("doubt:duplicate", 3, 4) // the last is the first's own document
	h.Decide("record:1", review.Discard())
	st.Equal(t, h.Read(4).Doubts[0].Message, "record 3 has the same /vendor")
	h.MustUndo()
	h.Decide("record:3", review.Set("/vendor", st.Raw(`"Bolt"`)))
	h.Decide("record:4", review.Approve())
	h.WantMatches("doubt:duplicate", 3)
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:2")))
	h.WantMatches("state:open")
}

func TestIDAndSchemaFilters(t *testing.T) {
	h := st.New(t)
	var lines []string
	for i := range 1300 { // more than a row of hashes, and merged with the runs that follow
		lines = append(lines, st.Answer(fmt.Sprint("id-", i%650), "A", 1))
	}
	for part := range slices.Chunk(lines, 300) {
		h.LoadAnswers(expect.Expectations{}, part...)
	}
	for i := 0; i < 650; i += 13 {
		h.WantMatches(fmt.Sprint("id:nobody,id-", i), i+1, i+651)
	}
	path := h.Write("list.jsonl", st.Lines("[1]"))
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Profile: st.ProfileOf(h.Write("lists.schema.json", ""), `{"type":"array"}`)}))
	for _, text := range []string{"schema:lists", "schema:lists.schema.json", "schema:li*", "-schema:order"} {
		h.WantMatches(text, 1301)
	}
	_, err := h.Select(t.Context(), filter.Where("schema", "list"))
	st.WantError(t, err, "the store has lists.schema.json, order")
}

func TestARuling_LastsThroughAnEditBackToTheModelsValue(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{Holds: map[string]string{"small": "total < 2"}}, st.Answer("a", "Acme", 3))
	h.Decide("record:1", review.Approve())
	for _, vendor := range []string{`"Bolt"`, `"Acme"`} {
		h.Decide("record:1", review.Set("/vendor", st.Raw(vendor)))
		h.WantMatches("state:approved has:overruled", 1)
	}
}
