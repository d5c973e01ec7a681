package audit_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

type auditor struct{ st.Harness }

func start(h st.Harness, where string) auditor {
	st.Must(audit.Start(h.T.Context(), h.Store, st.Must(filter.Parse(where))))
	return auditor{h}
}

func (a auditor) progress() audit.Progress {
	return st.Must(audit.ProgressOf(a.T.Context(), a.Store, 0))
}

// right finds the next records right, and returns them.
func (a auditor) right(count int) (numbers []int) {
	for range count {
		numbers = append(numbers, a.progress().Next)
		st.Check(a.T, audit.Right(a.T.Context(), a.Store, a.Read(numbers[len(numbers)-1])))
	}
	return numbers
}

func (a auditor) wrong(pointers ...string) int {
	number := a.progress().Next
	st.Check(a.T, audit.Wrong(a.T.Context(), a.Store, a.Read(number), pointers...))
	return number
}

func (a auditor) want(population, checked, wrong int) {
	a.T.Helper()
	p := a.progress()
	st.Equal(a.T, []int{p.Population, p.Checked, p.Wrong}, []int{population, checked, wrong})
}

func accepted(t *testing.T, count int) st.Harness {
	t.Helper()
	return st.New(t, slices.Repeat([]string{st.Accepted}, count)...)
}

func TestBoundFallsAndFindingsCanBeUndone(t *testing.T) {
	a := start(accepted(t, 1000), "")
	st.Equal(t, a.progress().UpperBound, 1.0)
	order := a.right(100)
	p := a.progress()
	st.Equal(t, []any{p.UpperBound, p.Goal, slices.IsSorted(order)}, []any{0.032, 0.02, false})
	a.WantValue(order[0], store.StateApproved, st.Accepted)
	st.Equal(t, a.Read(order[0]).DecidedBy, store.ByEngine)

	a.right(p.More - 1)
	st.Equal(t, a.progress().UpperBound > 0.02, true)
	a.right(1)
	st.Equal(t, a.progress().UpperBound <= 0.02, true)

	wrong := a.wrong("/total")
	a.WantMatches("state:open", wrong)
	a.want(1000, 101+p.More, 1)
	a.MustUndo()
	a.WantMatches("state:open")
	st.Equal(t, a.progress().Next, wrong)
	a.MustRedo()
	a.want(1000, 101+p.More, 1)
}

func TestPopulation(t *testing.T) {
	h := st.New(t, st.Accepted, st.Repaired, st.Dollars, st.Dollars)
	_, err := audit.ProgressOf(t.Context(), h.Store, 0)
	st.Equal(t, errors.Is(err, audit.ErrNone), true)
	h.Decide("record:3", review.Set("/currency", st.Raw(`"USD"`)))
	for where, want := range map[string]int{"": 2, "batch:1": 2, "/total>1": 1, "by:alice": 1, "state:approved": 3} {
		start(h, where).want(want, 0, 0)
	}
	_, err = audit.Start(t.Context(), h.Store, filter.Where("record", "4"))
	st.WantError(t, err, "nothing to audit")

	a := start(h, "")
	h.Load(h.Write("more.jsonl", st.Lines(st.Accepted)))
	st.WantError(t, audit.Right(t.Context(), h.Store, h.Read(5)), "not among those")
	st.WantError(t, audit.Wrong(t.Context(), h.Store, h.Read(1), "/totl"), `did you mean "total"?`)
	st.Equal(t, slices.Sorted(slices.Values(a.right(2))), []int{1, 2})
	p := a.progress()
	st.Equal(t, []any{p.Next, p.UpperBound, p.Goal}, []any{0, 0.0, 0.0})
}

func TestEachRecordIsAsLikelyToComeFirst(t *testing.T) {
	const records, audits = 4, 400
	h, firsts := accepted(t, records), map[int]int{}
	for range audits {
		firsts[st.Must(audit.Start(t.Context(), h.Store, filter.Filter{})).Next]++
	}
	for number := 1; number <= records; number++ {
		if math.Abs(float64(firsts[number]-audits/records)) > 60 { // seven standard deviations
			t.Fatalf("the first records were %v", firsts)
		}
	}
}

func TestASkippedRecordCannotFlatter(t *testing.T) {
	a := start(accepted(t, 10), "")
	skipped := a.progress().Next
	a.Decide(fmt.Sprint("record:", skipped), review.Discard())
	for _, number := range st.Numbers(a.Where("state:approved")) {
		st.Check(t, audit.Right(t.Context(), a.Store, a.Read(number)))
	}
	p := a.progress()
	st.Equal(t, []any{p.Checked, p.Waiting, p.Next, p.UpperBound}, []any{0, 9, skipped, 1.0})
	a.wrong()
	a.want(10, 10, 1)
	a.WantMatches("state:discarded", skipped)
}

func TestAChangedRecordWasWrong(t *testing.T) {
	a := start(accepted(t, 10), "")
	first := a.right(1)[0]
	second := a.progress().Next
	a.Decide(fmt.Sprintf("record:%d,%d", first, second), review.Set("/total", st.Raw("5")))
	a.want(10, 2, 2)
	st.WantError(t, audit.Right(t.Context(), a.Store, a.Read(second)), "has been changed")
	st.Equal(t, st.Must(audit.ReportOf(t.Context(), a.Store, 0)).Fields, []store.Count{{Name: "/total", Count: 2}})
	a.MustUndo()
	a.want(10, 1, 0)
}

func TestAPurgeHidesNoWrongRecord(t *testing.T) {
	a := start(accepted(t, 10), "-secret")
	right, wrong := a.right(2), a.wrong()
	next := a.progress().Next
	st.Check(t, upkeep.Purge(t.Context(), a.Store, a.Where(fmt.Sprintf("record:%d,%d", right[0], wrong))))
	a.want(10, 3, 1)
	p := st.Must(audit.ReportOf(t.Context(), a.Store, 0))
	st.Equal(t, []any{p.Next, p.Purged, p.Where}, []any{next, 2, ""})
}

func TestReportSaysWhereTheWrongOnesAre(t *testing.T) {
	h := st.Varied(t)
	a := start(h, "")
	st.Check(t, audit.Right(t.Context(), h.Store, h.Read(1)))
	st.Check(t, audit.Wrong(t.Context(), h.Store, h.Read(2), "/total", "/lines/0/qty", "/lines/1/qty"))
	start(a.Harness, "")
	r := st.Must(audit.ReportOf(t.Context(), h.Store, 1))
	st.Equal(t, r.Fields, []store.Count{{Name: "/lines/*/qty", Count: 1}, {Name: "/total", Count: 1}})
	st.Equal(t, r.Models, []report.Share{{Name: "gpt-4o-mini", Count: 1, Of: 1}})
	st.Equal(t, slices.Contains(r.Rules, report.Share{Name: "trailing-comma", Count: 1, Of: 1}), true)
	a.want(1, 0, 0)
}

func TestATwinDoesNotTakeThePlaceOfAWrongRecord(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{Agree: []string{"/total"}}, st.Answer("d", "Acme", 1), st.Answer("d", "Acme", 1))
	a := start(h, "")
	a.want(1, 0, 0)
	a.wrong()
	h.WantMatches("state:approved")
}
