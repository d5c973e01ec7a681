package store_test

import (
	"fmt"
	"path/filepath"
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
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// Two versions of one schema.
const (
	narrowBill = `{"type":"object","properties":{"number":{"type":"string"},"total":{"type":"number"}},"required":["total"]}`
	wideBill   = `{"type":"object","properties":{"number":{"type":"string"},"total":{"type":"number"},"vat":{"type":"string"}},"required":["total","vat"]}`
)

// bill is a line of input. The source "own" stands for one that only this id has.
func bill(id, source string, total float64) string {
	if source == "own" {
		source = "Bill " + id
	}
	return fmt.Sprintf(`{"id":%q,"source":%q,"response":{"number":"N-%.0f","total":%v}}`+"\n", id, source, 100*total, total)
}

func withVAT(line string) string { return strings.Replace(line, "}}", `,"vat":"DE-1"}}`, 1) }

func loadBills(h st.Harness, schema string, rerun bool, lines ...string) load.Summary {
	options := load.Options{Path: "-", Profile: st.ProfileOf("bill", schema)}
	options.Profile.Rerun, options.Input.Stdin = rerun, strings.NewReader(strings.Join(lines, ""))
	return st.Must(load.Run(h.T.Context(), h.Store, options))
}

// day is a batch of distinct bills under the ids request-1 and on.
func day(source string, first float64, count int) (lines []string) {
	for i := range count {
		lines = append(lines, bill(fmt.Sprint("request-", i+1), source, first+float64(i)))
	}
	return lines
}

func purge(h st.Harness, where string) {
	st.Check(h.T, upkeep.Purge(h.T.Context(), h.Store, h.Where(where)))
}

func TestAPromptTiesNothingTogether_EvenOnceItsOtherRecordsArePurged(t *testing.T) {
	const prompt = "Read the attached image."
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("request-1", prompt, 5), bill("request-1", prompt, 6))
	h.WantMatches("doubt:disagreement", 1, 2) // so far, no other id has the source
	loadBills(h, narrowBill, false, bill("request-2", prompt, 7))
	h.WantMatches("state:approved", 1, 2, 3)
	purge(h, "record:3")
	h.Recheck("", st.WithLocale("en-US"))
	h.WantMatches("state:approved", 1, 2)
}

func TestASourceOfThousandsIsAPrompt(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("x", "Read it.", 1), bill("x", "Read it.", 1))
	h.WantMatches("state:superseded", 2)
	loadBills(h, narrowBill, false, day("Read it.", 100, 1200)...)
	h.WantMatches("state:superseded")
}

func TestAnArticleServesSeveralQuestions(t *testing.T) {
	const article = "The bridge cost 125.50 and the road 730.25."
	h := st.New(t)
	for range 2 {
		loadBills(h, narrowBill, false, bill("bridge", article, 125.5), bill("road", article, 730.25))
	}
	h.WantMatches("state:approved", 1, 2)
	h.WantMatches("state:superseded", 3, 4)
}

func TestARerunWithNoProofIsHeldUntilItIsDeclared(t *testing.T) {
	h := st.New(t)
	monday := day("", 1000, 30)
	loadBills(h, narrowBill, false, monday...)
	st.Equal(t, loadBills(h, narrowBill, false, day("", 2000, 30)...).Approved, 30)
	monday[4] = bill("request-5", "", 77) // it is held with its batch, though it does not match
	st.Equal(t, loadBills(h, narrowBill, false, monday...).Doubted, 30)
	st.Equal(t, strings.HasSuffix(h.Read(61).Doubts[0].Message, "seam recheck --rerun --where batch:3"), true)

	// Each id has two documents, so the declaration cannot say which.
	h.Recheck("batch:3", review.RecheckOptions{Rerun: new(true)})
	st.Equal(t, h.Where("batch:3 doubt:duplicate").Len(), 30)
	purge(h, "batch:2")
	h.WantMatches("state:open", 5, 65)
	st.Equal(t, h.Where("state:approved").Len(), 29)
	h.MustUndo()
	st.Equal(t, h.Where("batch:3 doubt:duplicate").Len(), 30)
	h.Decide("batch:1", review.DiscardMatching(filter.Where("batch", "1")))
	st.Equal(t, h.Where("batch:3 state:approved").Len(), 30)
}

func TestAResponseWithNoIDIsHeldWhenItComesAgain(t *testing.T) {
	line := func(source, number string, total float64) string {
		return fmt.Sprintf(`{"source":%q,"response":{"number":%q,"total":%v}}`+"\n", source, number, total)
	}
	particular, plain, sourced := line("", "N-83412", 1249.37), line("", "", 5), line("A bill for 7", "", 7)
	h := st.New(t)
	loadBills(h, narrowBill, false, particular, plain, sourced, line("", "", 8), line("", "", 9))
	loadBills(h, narrowBill, false, line("", "", 1), sourced, particular, plain)
	h.WantMatches("doubt:duplicate", 7, 8)
	h.Recheck("", st.WithLocale("en-US"))
	h.WantMatches("doubt:duplicate", 7, 8)
	purge(h, "record:1")
	h.WantMatches("doubt:duplicate", 7)
	loadBills(h, narrowBill, false, line("", "", 2), particular)
	h.WantMatches("doubt:duplicate", 7, 11)
}

func TestACorrectionIsCarriedToAWiderSchema(t *testing.T) {
	const corrected = `{"number":"N-5000","total":-50,"vat":"DE-1"}`
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50))
	h.Decide("record:1", review.Set("/total", st.Raw("-50")))
	h.Export(export.Scope{New: true})
	loadBills(h, wideBill, false, withVAT(bill("a", "own", 50)))
	st.Equal(t, h.Export(export.Scope{New: true}), st.Exported{Values: []string{corrected}, Withdrawn: []int{1}})

	h.Recheck("", st.WithSchema(wideBill))
	st.Equal(t, h.Export(export.Scope{New: true}), st.Exported{})
	h.MustUndo()
	h.MustUndo()
	st.Equal(t, h.Export(export.Scope{New: true}).Values, []string{`{"number":"N-5000","total":50,"vat":"DE-1"}`})
	h.MustRedo()

	h.Decide("record:2", review.Reopen())
	h.WantValue(2, store.StateOpen, corrected)
	h.MustUndo()
	h.Decide("batch:1", review.DiscardMatching(filter.Where("batch", "1")))
	h.WantValue(2, store.StateApproved, corrected)
	h.MustUndo()
	purge(h, "record:1")
	h.WantValue(2, store.StateApproved, corrected)
}

func TestADocumentStaysCheckedUnderAWiderSchema(t *testing.T) {
	h := st.New(t)
	checked := func() int {
		return st.Must(store.Read(t.Context(), h.Store, func(tx *store.Tx) (int, error) { return tx.Totals(tx.All()).Checked, nil }))
	}
	loadBills(h, narrowBill, false, day("own", 50, 3)...)
	h.Decide("record:1", review.Set("/total", st.Raw("-50")))
	h.Decide("record:2", review.Approve())
	for _, line := range day("", 50, 3) {
		loadBills(h, wideBill, true, withVAT(line))
	}
	h.WantMatches("state:approved", 4, 5, 6)
	st.Equal(t, checked(), 2)
	st.Equal(t, []bool{h.Read(4).IsUnchecked(), h.Read(5).IsUnchecked(), h.Read(6).IsUnchecked()}, []bool{false, false, true})
	h.MustUndo()
	st.Equal(t, checked(), 1)
}

func TestAFixThroughoutLeavesWhatAPersonApprovedUnderAnEarlierSchema(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50), bill("b", "own", 50))
	h.Decide("record:1", review.Approve())
	loadBills(h, wideBill, false, withVAT(bill("a", "own", 50)), withVAT(bill("b", "own", 50)))
	h.Decide("", review.SameFixThroughout(engine.Fix{Path: "/total", From: st.Raw("50"), To: st.Raw("60")}))
	h.WantMatches("state:approved /total:50", 3)
	h.WantMatches("state:approved /total:60", 4)
}

func TestFreeTextIsFoundInTheNameOfASource(t *testing.T) {
	h := st.New(t)
	options := load.Options{Path: h.Write("in.jsonl", `{"id":"a","source":"Lindqvist.txt","response":{"total":1}}`), Profile: st.ProfileOf("bill", narrowBill)}
	options.Input.Sources = filepath.Dir(h.Write("documents/Lindqvist.txt", "Total 1"))
	st.Must(load.Run(t.Context(), h.Store, options))
	h.WantMatches("lindqvist", 1)
}

func TestNewAnswersMustAgreeOnAGainedField(t *testing.T) {
	for _, isCorrected := range []bool{false, true} {
		h := st.New(t)
		loadBills(h, narrowBill, false, bill("a", "own", 50))
		if isCorrected {
			h.Decide("record:1", review.Set("/total", st.Raw("-50")))
		}
		wider := withVAT(bill("a", "own", 50))
		loadBills(h, wideBill, false, wider, strings.Replace(wider, "DE-1", "DE-2", 1))
		h.WantMatches("doubt:disagreement path:/vat", 2, 3)
		h.WantMatches("state:approved")
	}
}

func TestACorrectionThatTheNewSchemaHasNoPlaceForHoldsTheDocument(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50))
	h.Decide("record:1", review.Set("/total", st.Raw("-50")))
	loadBills(h, strings.ReplaceAll(narrowBill, "total", "amount"), false, strings.Replace(bill("a", "own", 50), "total", "amount", 1))
	h.WantMatches("doubt:disagreement", 2)
}

func TestAnApprovalOfWhatTheEnginePassedOutlivesANewRun(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50), bill("b", "own", 50), bill("c", "own", 50))
	h.Decide("record:1-2", review.ApproveNamed())
	loadBills(h, narrowBill, false, bill("a", "own", 60), bill("b", "own", 60), bill("c", "own", 60))
	h.WantMatches("state:approved", 1, 2)
}

func TestADiscardHoldsANewAnswer_UnlessItWasOfARejectOrAWholeBatch(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("valid", "own", 1), `{"id":"reject","source":"Bill reject","response":"No."}`+"\n", bill("kept", "own", 1))
	loadBills(h, narrowBill, false, bill("batch", "own", 1))
	h.Decide("record:1-2", review.Discard())
	h.Decide("batch:2", review.DiscardMatching(filter.Where("batch", "2")))
	loadBills(h, wideBill, false, withVAT(bill("valid", "own", 1)), withVAT(bill("reject", "own", 1)), withVAT(bill("batch", "own", 1)))
	h.WantMatches("doubt:"+expect.Discarded, 5)
	st.Equal(t, h.Read(5).Doubts[0].Message, "alice discarded record 1, another answer for this document")
	h.WantMatches("state:approved", 3, 6, 7)

	h.Decide("record:5", review.Set("/total", st.Raw("2")))
	h.WantMatches("state:open", 5)
	h.MustUndo()
	purge(h, "record:1")
	h.WantMatches("state:open", 5)
}

func TestAPurgeDoesNotLetOutWhatACorrectionKeptBack(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50), bill("a", "own", 50))
	h.Decide("record:1", review.Set("/total", st.Raw("-50")))
	purge(h, "record:1")
	h.WantMatches("state:open", 2)
}

func TestTheAnswerInTheUsualFormStands(t *testing.T) {
	h := st.New(t)
	marked := strings.Replace(bill("a", "own", 1), "N-100", "#N-100", 1)
	loadBills(h, narrowBill, false, marked, bill("b", "own", 2), bill("c", "own", 3))
	loadBills(h, narrowBill, false, bill("a", "own", 1))
	h.WantMatches("state:superseded", 1)
}

func TestAnEmptyAgreeKeepsEveryAnswer(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{Agree: []string{}, Unique: unique.Unique}, st.Answer("a", "A", 1), st.Answer("a", "A", 2))
	h.WantMatches("state:approved", 1, 2)
}

func TestSetWithAWildcardReachesDoubts(t *testing.T) {
	h := st.New(t)
	line := `{"id":"a","source":"1 and 2","response":{"currency":"USD","total":1,"lines":[{"qty":1},{"qty":9},{"qty":8}]}}`
	h.LoadAnswers(expect.Expectations{InSource: []string{"/lines"}}, line)
	h.Decide("", review.Set("/lines/*/qty", st.Raw("2")))
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":1,"lines":[{"qty":1},{"qty":2},{"qty":2}]}`)
}

func TestALaterLoadDoesNotSplitWhatAPersonWeighed(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "Some text.", 5), bill("a", "Some text.", 6))
	h.Decide("record:2", review.Approve())
	loadBills(h, narrowBill, false, bill("b", "Some text.", 7), bill("a", "Some text.", 8))
	h.WantMatches("state:superseded", 1)
}

func TestADiscardByItsDataIsAboutTheDocument(t *testing.T) {
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", "own", 50))
	loadBills(h, narrowBill, false, bill("a", "own", 50))
	const where = "/total:50 state:approved"
	h.Decide(where, review.DiscardMatching(st.Must(filter.Parse(where))))
	loadBills(h, wideBill, false, withVAT(bill("a", "own", 50)))
	h.Recheck("", st.WithSchema(wideBill)) // the discarded answers are no longer valid
	h.WantMatches("doubt:discarded", 3)
}

func TestARerunIsTestedAgainstItsDocumentsSource(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(inSource, st.Answer("a", "A", 1), st.Answer("b", "B", 77))
	bare := func(id, vendor string, total int) string {
		return fmt.Sprintf(`{"id":%q,"response":{"currency":"USD","total":%d,"vendor":%q}}`+"\n", id, total, vendor)
	}
	h.LoadAnswers(inSource, bare("a", "A", 1), bare("b", "B", 2))
	h.Recheck("batch:2", review.RecheckOptions{Rerun: new(true)})
	h.WantMatches("state:approved", 1, 4)
	st.Equal(t, h.Read(4).Source, h.Read(2).Source)
}

func TestToolCallsArePairedInAnyOrder(t *testing.T) {
	reply := func(totals ...int) string {
		var calls []string
		for _, total := range totals {
			calls = append(calls, fmt.Sprintf(`{"type":"function","function":{"name":"f","arguments":"{\"total\":%d}"}}`, total))
		}
		return `{"id":"a","source":"Bill","response":{"object":"chat.completion","choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[` +
			strings.Join(calls, ",") + "]}}]}}\n"
	}
	h := st.New(t)
	loadBills(h, narrowBill, false, reply(2), reply(1, 2), reply(2, 1))
	h.WantMatches("state:approved", 1, 2)
	h.WantMatches("state:superseded", 3, 4, 5)
}

func TestTooManyAnswersAreHeld(t *testing.T) {
	h := st.New(t)
	summary := loadBills(h, narrowBill, false, slices.Repeat([]string{bill("a", "own", 1)}, 1001)...)
	st.Equal(t, summary.Approved, 1)
}

func TestASourceIsStoredOnce_AndGoesWithItsLastAnswer(t *testing.T) {
	const secret = "A patient's whole history"
	h := st.New(t)
	loadBills(h, narrowBill, false, bill("a", secret, 1), bill("b", "own", 2), bill("a", secret, 1))
	loadBills(h, narrowBill, false, bill("c", secret, 3))
	for _, number := range []string{"1", "4", "3"} {
		st.Equal(t, h.Read(3).Source, secret)
		purge(h, "record:"+number)
		st.Equal(t, strings.Count(string(h.Content()), secret), map[bool]int{false: 1}[number == "3"])
	}
}

func TestTwoDocumentsWithOneTextAreNotDoubled(t *testing.T) {
	h := st.New(t)
	batch := []string{bill("a", "Thanks!", 0), bill("b", "Thanks!", 0), bill("c", "own", 0), bill("d", "own", 0), bill("e", "own", 0)}
	loadBills(h, narrowBill, false, batch...)
	loadBills(h, narrowBill, false, batch...)
	h.WantMatches("state:approved", 1, 2, 3, 4, 5)
	h.WantMatches("doubt:duplicate", 6, 7)
}
