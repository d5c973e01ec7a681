package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/compare"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

const documents = 20

// lines returns what write gives for each document.
func lines(write func(i int) string) (all []string) {
	for i := range documents {
		all = append(all, write(i))
	}
	return all
}

func wantTie(t *testing.T, c *compare.Comparison, known int) {
	t.Helper()
	st.Equal(t, []any{c.Better == nil, c.BetterWithData == nil, c.Known}, []any{true, true, known})
	for path, f := range c.Fields {
		if f.Better != nil {
			t.Errorf("%s is the better at %s", *f.Better, path)
		}
	}
}

func TestIDsThatFollowTheOrderOfSending(t *testing.T) {
	for name, prompts := range map[string][3]string{
		"the same sources":    {"Total %d", "Total %d", "Total %d"},
		"a prompt around one": {"Total %d", "Read this.\nTotal %d\nBe brief.", "Total %d"},
		"three prompts":       {"Old: Total %d", "New: Total %d!", "Total %d"},
	} {
		for _, loading := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2}} {
			t.Run(fmt.Sprint(name, loading), func(t *testing.T) {
				h := st.New(t)
				for _, side := range loading {
					h.LoadAnswers(expect.Expectations{}, lines(func(i int) string {
						total := []int{i, documents - 1 - i, (i + 3) % documents}[side]
						return line([]string{"a", "b", "truth"}[side], fmt.Sprint("request-", i), fmt.Sprintf(prompts[side], 100+total), order(total, ""))
					})...)
				}
				c := st.Must(run(h, "truth"))
				wantTie(t, c, documents)
				st.Equal(t, []int{c.A.Right, c.B.Right}, []int{documents, documents})
			})
		}
	}
}

func TestOneIDForOtherDocuments(t *testing.T) {
	h := st.New(t)
	for _, model := range []string{"a", "b", "truth"} {
		h.LoadAnswers(expect.Expectations{}, lines(func(i int) string {
			total := 100 + i
			if model == "b" && i >= 5 {
				total += 500
			}
			return line(model, fmt.Sprint("request-", i), fmt.Sprintf("Page %s%d: total %d", model, i, total), order(total, ""))
		})...)
	}
	c := st.Must(run(h, "truth"))
	wantTie(t, c, 5)
	st.Equal(t, c.OtherDocument, documents-5)
	_, err := compare.Run(t.Context(), h.Store, compare.Options{A: filter.Where("model", "a"), B: filter.Where("record", "26-40")})
	st.WantError(t, err, "same ids for different documents")
}

func TestTheOrderOfSeveralAnswersDoesNotMatter(t *testing.T) {
	h := st.New(t)
	for model, totals := range map[string][]int{"a": {1, 2}, "b": {2, 1}, "truth": {1}} {
		for _, total := range totals {
			h.LoadAnswers(expect.Expectations{}, lines(func(i int) string { return line(model, fmt.Sprint(i), fmt.Sprint("Page ", i), order(total, "")) })...)
		}
	}
	c := st.Must(run(h, "truth"))
	wantTie(t, c, documents)
	st.Equal(t, []any{c.A.Right, c.A.Right > 0 && c.A.Right < documents}, []any{c.B.Right, true})
}

func TestWordingMakesNoWinnerUnlessItIsNamed(t *testing.T) {
	for _, named := range [][]string{nil, {"/vendor"}} {
		h := st.New(t)
		for _, run := range [][2]string{{"a", "a shop that sells tools"}, {"b", "it is a seller of hardware"}} {
			model, text := run[0], run[1]
			h.LoadAnswers(expect.Expectations{Agree: named}, lines(func(i int) string {
				return line(model, fmt.Sprint(i), fmt.Sprint("Page ", i), order(i, `,"vendor":"`+text+`"`))
			})...)
		}
		h.Decide("model:a", review.ApproveNamed())
		c := st.Must(run(h, ""))
		st.Equal(t, []any{c.Known, c.Fields["/vendor"].Different, c.Better != nil}, []any{documents, documents, named != nil})
	}
}

func TestTheSameValuesUnderTwoSchemasAreATie(t *testing.T) {
	h := st.New(t)
	for model, field := range map[string]string{"a": `{"enum":["mW","MW"]}`, "b": `{"type":"string"}`, "truth": `{"type":"string"}`} {
		unit := map[bool]string{true: "MW", false: "mW"}[model == "truth"]
		text := lines(func(i int) string { return line(model, fmt.Sprint(i), "", `{"unit":"`+unit+`"}`) })
		st.Must(load.Run(t.Context(), h.Store, load.Options{
			Path: h.Write(model+".jsonl", strings.Join(text, "")), Profile: st.ProfileOf(model, `{"properties":{"unit":`+field+`}}`),
		}))
	}
	wantTie(t, st.Must(run(h, "truth")), documents)
}

// halves loads two runs, each of which has a bad answer for just the documents that the other has right.
func halves(t *testing.T, bad string) st.Harness {
	t.Helper()
	h, good, worse := st.New(t), slices.Repeat([]string{order(1, "")}, documents/2), slices.Repeat([]string{bad}, documents/2)
	answer(h, "a", slices.Concat(good, worse)...)
	answer(h, "b", slices.Concat(worse, good)...)
	return h
}

func TestAReviewOfOneRunMakesNoWinner(t *testing.T) {
	h := halves(t, `{"currency":"USD","total":"many"}`)
	h.Decide("model:a verdict:reject", review.Set("/total", st.Raw("1")))
	c := st.Must(run(h, ""))
	wantTie(t, c, documents/2)
	st.Equal(t, []int{c.B.OnlyRight, c.B.Unsettled}, []int{documents / 2, documents / 2})
}

func TestAnAuditOfOneRunMakesNoWinner(t *testing.T) {
	h := halves(t, order(2, ""))
	st.Must(audit.Start(t.Context(), h.Store, filter.Where("model", "a")))
	for number := 1; number <= documents/2; number++ {
		st.Check(t, audit.Right(t.Context(), h.Store, h.Read(number)))
		st.Check(t, audit.Wrong(t.Context(), h.Store, h.Read(number+documents/2)))
	}
	wantTie(t, st.Must(run(h, "")), documents/2)
}

func TestARecheckedValueIsNotTheOneThatWasFoundRight(t *testing.T) {
	h := st.New(t)
	answer(h, "a", `{"currency":"USD","total":"1,250"}`)
	answer(h, "b", order(1250, ""))
	h.Recheck("", st.WithLocale("en-US"))
	st.Must(audit.Start(t.Context(), h.Store, filter.Where("model", "a")))
	st.Check(t, audit.Right(t.Context(), h.Store, h.Read(1)))
	st.Equal(t, st.Must(run(h, "")).Known, 1)
	h.Recheck("", st.WithLocale("de"))
	st.Equal(t, st.Must(run(h, "")).Known, 0)
}
