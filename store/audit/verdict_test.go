package audit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

func (a auditor) purge(where string) {
	st.Check(a.T, upkeep.Purge(a.T.Context(), a.Store, a.Where(where)))
}

func record(number int) string { return fmt.Sprint("record:", number) }

func TestAPurgeLeavesTheBoundAsItWas(t *testing.T) {
	a := start(accepted(t, 50), "")
	a.right(20)
	a.Decide(record(a.progress().Next), review.Set("/total", st.Raw("5")))
	before := a.progress()
	a.purge("state:approved")
	after := a.progress()
	st.Equal(t, []any{after.Checked, after.Wrong, after.UpperBound, after.Purged, after.Next}, []any{21, 1, before.UpperBound, 50, 0})
}

func TestAPurgeSkipsNoRecord(t *testing.T) {
	purging, judging := start(accepted(t, 50), ""), start(accepted(t, 50), "")
	purging.purge(record(purging.progress().Next))
	judging.wrong()
	purging.right(20)
	judging.right(20)
	p := purging.progress()
	st.Equal(t, []any{p.Checked, p.Wrong, p.Assumed, p.UpperBound}, []any{20, 0, 1, judging.progress().UpperBound})
}

func TestAnUndoneFindingHoldsTheBoundUntilItIsJudgedAgain(t *testing.T) {
	a := start(accepted(t, 100), "")
	bob := auditor{a.As("bob")}
	first := bob.right(1)[0]
	a.right(20)
	clean := a.progress().UpperBound
	wrong := a.wrong()
	high := a.progress().UpperBound
	a.MustUndo()
	p := a.progress()
	st.Equal(t, []any{p.Next, p.Wrong, p.Assumed, p.UpperBound}, []any{wrong, 0, 1, high})

	bob.MustUndo()
	p = a.progress()
	st.Equal(t, []any{p.Next, p.Assumed, p.UpperBound > high}, []any{first, 2, true})
	a.right(2)
	st.Equal(t, a.progress().UpperBound < clean, true)
}

func TestARecheckThatChangesAValueCountsUntilItIsUndone(t *testing.T) {
	h := st.New(t, `{"currency":"USD","total":"1,250"}`)
	h.Recheck("", st.WithLocale("en-US"))
	a := start(h, "")
	a.right(1)
	h.Recheck("", st.WithLocale("en-GB"))
	a.want(1, 1, 0)
	h.Recheck("", st.WithLocale("de"))
	a.want(1, 1, 1)
	h.MustUndo()
	a.want(1, 1, 0)
	h.MustRedo()
	h.Recheck("", st.WithLocale("en-US"))
	a.want(1, 1, 1)
}

// again loads answers for document d, under a newer version of the schema if asked.
func again(h st.Harness, isNewer bool, vendor string, totals ...int) {
	options := load.Options{Path: "-", Profile: st.Expecting(expect.Expectations{})}
	if isNewer {
		options.Profile = st.ProfileOf("order", strings.Replace(st.OrderSchema, `"total":`, `"po":{"type":"string"},"total":`, 1))
	}
	var lines string
	for i, total := range totals {
		lines += strings.Replace(st.Answer("d", vendor, total), "{", fmt.Sprintf(`{"nth":"%d.%d",`, h.Where("").Len(), i), 1)
	}
	options.Input.Stdin = strings.NewReader(lines)
	st.Must(load.Run(h.T.Context(), h.Store, options))
}

func TestLaterAnswers(t *testing.T) {
	set := func(h st.Harness, pointer, value string) { h.Decide("record:2", review.Set(pointer, st.Raw(value))) }
	for name, c := range map[string]struct {
		then  func(st.Harness)
		wrong int
	}{
		"a person approves it":       {func(h st.Harness) { h.Decide("record:1", review.ApproveNamed()) }, 0},
		"a newer answer agrees":      {func(h st.Harness) { again(h, true, "ACME", 1); h.WantMatches("state:superseded", 1) }, 0},
		"nobody settles the dispute": {func(h st.Harness) { again(h, false, "Acme", 2) }, 0},
		"it is outvoted":             {func(h st.Harness) { again(h, false, "Acme", 2, 2) }, 1},
		"it wins the vote back":      {func(h st.Harness) { again(h, false, "Acme", 2, 2); again(h, false, "Acme", 1, 1) }, 1},
		"a person takes the other":   {func(h st.Harness) { again(h, false, "Acme", 2); h.Decide("record:2", review.Approve()) }, 1},
		"and undoes that":            {func(h st.Harness) { again(h, false, "Acme", 2); h.Decide("record:2", review.Approve()); h.MustUndo() }, 0},
		"a person leaves the other":  {func(h st.Harness) { again(h, false, "Acme", 2); h.Decide("record:1", review.Discard()) }, 1},
		"its successor is corrected": {func(h st.Harness) { again(h, true, "Acme", 1); set(h, "/total", "3") }, 1},
		"only in its spelling":       {func(h st.Harness) { again(h, true, "Acme", 1); set(h, "/vendor", `"ACME"`) }, 1},
		"only in a new field":        {func(h st.Harness) { again(h, true, "Acme", 1); set(h, "/po", `"7"`) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := st.New(t)
			again(h, false, "Acme", 1)
			a := start(h, "")
			a.right(1)
			c.then(h)
			a.want(1, 1, c.wrong)
			a.purge("-record:1")
			a.want(1, 1, c.wrong)
			a.purge("record:1")
			a.want(1, 1, c.wrong)
		})
	}
}

func TestACarriedCorrection(t *testing.T) {
	h := st.New(t)
	again(h, false, "Acme", 1)
	earlier := start(h, "")
	h.Decide("record:1", review.Set("/total", st.Raw("2")))
	again(h, true, "Acme", 1)
	st.Equal(t, h.Read(2).CarriedFrom(), 1)
	earlier.want(1, 1, 1)

	a := start(h, "")
	a.want(1, 0, 0) // it had the correction from the start
	st.Equal(t, a.right(1), []int{2})
	a.purge("record:1")
	a.want(1, 1, 0)
	st.Equal(t, st.Must(audit.ProgressOf(t.Context(), h.Store, 1)).Wrong, 1)
}

func TestApprovingIsNoFinding(t *testing.T) {
	h := accepted(t, 3)
	h.Decide("record:3", review.ApproveNamed())
	a := start(h, "")
	wrong := a.wrong()
	h.Decide("", review.ApproveNamed())
	h.WantMatches("by:engine")
	a.want(2, 1, 1)
	st.Equal(t, a.progress().Next, 3-wrong)
}

func TestOnlyAFindingOfRightLowersTheBound(t *testing.T) {
	const documents = 12
	for seed := range uint64(8) {
		random, h := rand.New(rand.NewPCG(seed, 0)), st.New(t)
		var lines []string
		for i := range documents {
			lines = append(lines, st.Answer(fmt.Sprint("d", i), "Acme", 1))
		}
		h.LoadAnswers(expect.Expectations{}, lines...)
		a := start(h, "")
		for step := range 30 {
			before := st.Must(audit.ReportOf(t.Context(), h.Store, 0))
			stored := st.Numbers(h.Where(""))
			some, action := record(stored[random.IntN(len(stored))]), random.IntN(8)
			switch {
			case action < 2 && before.Next != 0 && h.Read(before.Next).State != store.StateDiscarded:
				a.right(1)
				before.UpperBound = 0
			case action == 2 && before.Next != 0:
				a.wrong()
				before.UpperBound = 0 // it may let findings count that were waiting
			case action == 3:
				a.purge(some)
			case action == 4:
				h.Decide(some, review.Set("/total", st.Raw(fmt.Sprint(1+random.IntN(3)))))
			case action == 5:
				h.Decide(some, []review.Decision{review.ApproveNamed(), review.Discard()}[random.IntN(2)])
			case action == 6:
				h.Recheck("", st.WithLocale([]string{"de", "en-US"}[step%2]))
			default:
				h.LoadAnswers(expect.Expectations{}, st.Answer(fmt.Sprint("d", random.IntN(documents)), "Acme"+strings.Repeat(" ", step), 1+random.IntN(2)))
			}
			after := st.Must(audit.ReportOf(t.Context(), h.Store, 0))
			isHidden := func(number uint32) bool { return !slices.Contains(after.Records, number) }
			if after.UpperBound < before.UpperBound || slices.ContainsFunc(before.Records, isHidden) {
				t.Fatalf("seed %d, step %d, action %d on %s: from %+v to %+v", seed, step, action, some, before, after)
			}
		}
	}
}
