package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/compare"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

func line(model, id, source, response string) string {
	return fmt.Sprintf(`{"id":%q,"model":%q,"source":%q,"response":%q}`+"\n", id, model, source, response)
}

// answer gives each response a document of its own, in order.
func answer(h st.Harness, model string, responses ...string) {
	var text strings.Builder
	for i, response := range responses {
		text.WriteString(line(model, fmt.Sprint("d", i), "", response))
	}
	h.Load(h.Write(model+".jsonl", text.String()))
}

func run(h st.Harness, truth string) (*compare.Comparison, error) {
	options := compare.Options{A: filter.Where("model", "a"), B: filter.Where("model", "b")}
	if truth != "" {
		options.Truth = new(filter.Where("model", truth))
	}
	return compare.Run(h.T.Context(), h.Store, options)
}

func order(total int, more string) string {
	return fmt.Sprintf(`{"currency":"USD","total":%d%s}`, total, more)
}

func TestTheRunWithRejectsCanBeTheBetter(t *testing.T) {
	h := st.New(t)
	var a, b, truth []string
	for i := range 30 {
		truth, a, b = append(truth, order(i, "")), append(a, order(i, `,"aside":1`)), append(b, order(i, ""))
		if i < 2 {
			a[i] = st.NoAnswer
		} else if i < 14 {
			b[i] = order(123, ",")
		}
	}
	answer(h, "a", a...)
	answer(h, "b", append(b, st.NoAnswer)...)
	answer(h, "truth", truth...)

	c := st.Must(run(h, "truth"))
	st.Equal(t, []any{c.Paired, c.Known, *c.Better}, []any{30, 30, "a"})
	st.Equal(t, []compare.Side{c.A, c.B}, []compare.Side{{Records: 30, Reject: 2, Right: 28, OnlyRight: 12}, {Records: 31, Reject: 1, Right: 18, OnlyRight: 2}})
	total, currency := c.Fields["/total"], c.Fields["/currency"]
	st.Equal(t, []any{total.Same, total.Different, total.ARight, total.BRight, *total.Better}, []any{16, 12, 28, 18, "a"})
	st.Equal(t, []any{currency.Same, currency.ARight, currency.BRight, currency.Better == nil}, []any{28, 28, 30, true})
	st.Equal(t, c.Rules, []compare.Change{{Name: "trailing-comma", B: 12}})
	st.Equal(t, []int{len(c.Faults), c.Faults[0].A, c.Faults[0].B}, []int{1, 2, 0})

	h.Decide("model:b /total:123", review.Set("/total", st.Raw("0")))
	h.Decide("model:a verdict:reject", review.Discard())
	st.Equal(t, st.Must(run(h, "truth")), c)
}

func TestRejectsCanOutweighFalseRecords(t *testing.T) {
	h := st.New(t)
	right, wrong := slices.Repeat([]string{order(1, "")}, 30), slices.Repeat([]string{order(2, "")}, 8)
	answer(h, "a", slices.Concat(wrong, right[8:])...)
	answer(h, "b", slices.Concat(right[:8], slices.Repeat([]string{st.NoAnswer}, 22))...)
	answer(h, "truth", right...)
	c := st.Must(run(h, "truth"))
	st.Equal(t, []string{*c.Better, *c.BetterWithData, *c.Fields["/total"].Better}, []string{"a", "b", "b"})
}

func TestWhatAgreesWithTheTruth(t *testing.T) {
	lines := func(first, second string) string { return `,"lines":[{"qty":` + first + `},{"qty":` + second + `}]` }
	h := st.New(t)
	answer(h, "truth", order(1, `,"vendor":"Acme Supply"`), order(1, `,"vendor":"Acme"`), order(1, ""), order(1, ""), order(1, lines("1", "2")))
	answer(h, "a", order(1, `,"vendor":"ACME  supply"`), order(1, ""), order(1, `,"vendor":"Acme"`), order(1, `,"vendor":""`), order(1, lines("2", "1.0")))
	answer(h, "b", order(1, `,"vendor":"Bolt"`), order(1, `,"vendor":" "`), order(1, ""), order(1, `,"lines":[]`), order(1, lines("1", "1")))
	c := st.Must(run(h, "truth"))
	st.Equal(t, []int{c.A.Right, c.B.Right}, []int{3, 2})
	st.Equal(t, c.Better, nil)
	vendor := c.Fields["/vendor"]
	st.Equal(t, []compare.Errors{vendor.AErrors, vendor.BErrors}, []compare.Errors{{Missing: 1, Invented: 1}, {Missing: 1, Wrong: 1}})
	st.Equal(t, c.Fields["/lines/*/qty"].BErrors, compare.Errors{Wrong: 1})
}

func TestMembersOfAnEnumNeverAgree(t *testing.T) {
	h := st.New(t)
	path := h.Write("in.jsonl", line("a", "d", "", `{"risk":"none"}`)+line("b", "d", "", `{"risk":"N/A"}`)+line("truth", "d", "", `{"risk":"none"}`))
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Profile: st.ProfileOf("risk", `{"properties":{"risk":{"enum":["none","N/A"]}}}`)}))
	c := st.Must(run(h, "truth"))
	st.Equal(t, []any{c.A.Right, c.B.Right, c.Fields["/risk"].BErrors}, []any{1, 0, compare.Errors{Wrong: 1}})
}

func TestTruthFromAReview(t *testing.T) {
	h := st.New(t)
	answer(h, "a", order(1, ""), order(2, ""), order(3, ""), order(4, ""))
	answer(h, "b", order(9, ""), order(9, ""), order(9, ""), order(9, ""))
	answer(h, "unrelated", order(7, ""), order(7, ""), order(7, ""), order(7, ""))
	st.Equal(t, st.Must(run(h, "")).Known, 0)

	st.Must(audit.Start(t.Context(), h.Store, filter.Filter{}))
	st.Check(t, audit.Right(t.Context(), h.Store, h.Read(1)))
	h.Decide("record:6", review.Set("/total", st.Raw("2")))
	h.Decide("record:3", review.Set("/total", st.Raw("30")))
	h.Decide("record:7", review.Set("/total", st.Raw("31")))
	h.Decide("model:unrelated", review.Set("/total", st.Raw("9"))) // the same ids, but nothing shows them to be the same documents
	c := st.Must(run(h, ""))
	st.Equal(t, []int{c.Known, c.Conflicting, c.A.Right, c.B.Right}, []int{2, 1, 2, 0})
}

func TestAnIDWithSeveralSourcesPairsBySource(t *testing.T) {
	h := st.New(t)
	h.Load(h.Write("in.jsonl", line("a", "request-1", "one", order(1, ""))+line("a", "request-1", "two", order(2, ""))+
		line("a", "request-1", "two", order(2, ","))+line("b", "request-1", "two", order(2, ""))+line("b", "request-1", "three", order(3, ""))+
		line("a", "x", "old prompt", order(4, ""))+line("b", "x", "new prompt", order(4, ""))+line("c", "y", "", order(4, ""))))
	c := st.Must(run(h, ""))
	st.Equal(t, []int{c.Paired, c.OtherSource, c.Fields["/total"].Same}, []int{2, 1, 2})

	_, err := run(h, "c")
	st.WantError(t, err, "has the id of a pair")
	_, err = run(h, "nobody")
	st.WantError(t, err, "no record matches model:nobody")
	_, err = compare.Run(t.Context(), h.Store, compare.Options{A: filter.Where("model", "a"), B: filter.Where("model", "c")})
	st.WantError(t, err, "need the documents' ids")
}
