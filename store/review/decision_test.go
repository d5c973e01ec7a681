package review_test

import (
	"errors"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

func TestApproveRefusesWhatIsNotValid(t *testing.T) {
	h := st.New(t, st.Accepted, st.Dollars, st.CutOff, st.NoAnswer)
	outcome := h.Decide("", review.Approve())
	st.Equal(t, []int{outcome.Matched, outcome.Changed, outcome.Refused}, []int{4, 0, 3})
	h.WantMatches("state:approved", 1)
	_, err := h.Undo(t.Context())
	st.Equal(t, errors.Is(err, store.ErrNothingToUndo), true)
}

func TestNoBulkStepApprovesAMisreading(t *testing.T) {
	for name, response := range map[string]string{
		"cut off":       st.DollarsCut,
		"left out":      `{"currency":"US Dollars","total":5,"lines":[{"qty":1}, ...]}`,
		"two values":    `{"currency":"US Dollars","total":5,"total":6}`,
		"a sum":         `{"currency":"US Dollars","total":5,"vendor":name()}`,
		"rival answers": `{"currency":"USD","total":5} or {"currency":"USD","total":6}`,
	} {
		t.Run(name, func(t *testing.T) {
			h := st.New(t, response)
			h.Decide("", review.SameFix(engine.Fix{Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)}))
			h.Decide("", review.Set("/currency", st.Raw(`"EUR"`)))
			h.Decide("", review.Approve())
			st.Check(t, h.Apply(t.Context(), st.Must(review.PlanRecheck(t.Context(), h.Store, h.Where(""), review.RecheckOptions{}))))
			h.Decide("", review.Approve())
			h.WantMatches("state:open", 1)
			st.Equal(t, review.Misread(h.Read(1).Faults), true)

			h.Decide("", review.Set("", st.Raw(st.Accepted)))
			h.WantValue(1, store.StateApproved, st.Accepted)
		})
	}
}

func TestSetSettlesADoubtAboutThatValueAlone(t *testing.T) {
	h := st.New(t, `{"currency":"USD","total":5,"total":6}`, st.CutOff)
	h.Decide("", review.Set("/total", st.Raw("7")))
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":7}`)
	h.WantValue(2, store.StateOpen, `{"currency":"USD","total":7}`)
}

func TestAReviewerCanChooseOrEditACutOffReading(t *testing.T) {
	h := st.New(t, st.DollarsCut, `{"currency":"USD","total":5,"lines":[{"qty":1},`)
	h.Decide("record:1", review.Edit(` {"currency": "USD", "total": 1250.00} `))
	h.WantMatches("cause:unapproved has:edit", 1)
	h.Decide("record:1", review.Approve())
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":1250.00}`)
	h.Decide("record:2", review.Take(0))
	h.WantValue(2, store.StateApproved, `{"currency":"USD","total":5,"lines":[{"qty":1}]}`)
	h.WantMatches("verdict:reject by:alice -fault:cut-off", 1, 2)
}

func TestNoBulkStepApprovesAnEditOfACutOffReading(t *testing.T) {
	h := st.New(t, st.DollarsCut, st.DollarsCut, st.Dollars, `{"currency":"USD","total":5,"lines":[{"qty":1},`)
	h.Decide("record:1", review.Edit(`{"currency":"USD","total":12,"vendor":"Acme"}`))
	h.Decide("record:2", review.Edit(`{"currency":"US Dollars","total":12,"vendor":"Acme"}`))
	h.Decide("record:4", review.Edit(string(h.Read(4).Suggestions[0].Data)))
	st.Equal(t, h.Decide("", review.SameFix(engine.Fix{Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)})).Refused, 1)
	st.WantError(t, errors.New(h.Decide("", review.Approve()).Refusals[0].Reason), "approve it by itself")
	h.WantMatches("state:open", 1, 2)
	h.Decide("record:1", review.Approve())
	h.WantMatches("state:open", 2)
}

func TestSameFixFindsAStringWithEscapes(t *testing.T) {
	h := st.New(t, `{"currency":"USD","total":5,"vendor":"M\u00fcller"}`)
	h.Decide("", review.Reopen())
	h.Decide("", review.SameFix(engine.Fix{Path: "/vendor", From: st.Raw(`"Müller"`), To: st.Raw(`"Mueller"`)}))
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":5,"vendor":"Mueller"}`)
}

func TestSet(t *testing.T) {
	h := st.New(t, st.Dollars, st.TwoFaults, st.NoAnswer, st.Accepted)
	outcome := h.Decide("", review.Set("/currency", st.Raw(` "EUR" `)))
	st.Equal(t, []int{outcome.Approved, outcome.Open, outcome.Refused}, []int{2, 1, 1})
	h.WantValue(1, store.StateApproved, `{"currency":"EUR","total":3}`)
	h.WantMatches("fault:required path:/total -fault:enum", 2)

	h.Decide("record:4", review.Set("/total", nil))
	h.WantValue(4, store.StateOpen, `{"currency":"EUR"}`)
	st.Equal(t, h.Decide("record:4", review.Set("/no/such", st.Raw("1"))).Refused, 1)
	_, err := review.Decide(t.Context(), h.Store, h.Where(""), review.Set("/currency", st.Raw("USD")))
	st.WantError(t, err, "not JSON")
}

func TestSetWithAStarTouchesOnlyWhatIsAtFault(t *testing.T) {
	const start = `{"currency":"USD","total":1,"lines":`
	bad := start + `[{"qty":"some"},{"qty":2},{"qty":"many"}]}`
	h := st.New(t, bad, start+`[4,{"qty":2},5]}`)
	h.Decide("record:1", review.Set("/lines/*/qty", st.Raw("9")))
	h.WantValue(1, store.StateApproved, start+`[{"qty":9},{"qty":2},{"qty":9}]}`)
	h.Decide("record:2", review.Set("/lines/*", nil))
	h.WantValue(2, store.StateApproved, start+`[{"qty":2}]}`)
}

func TestSameFixForAll(t *testing.T) {
	h := st.New(t, st.Dollars, st.Dollars, st.TwoFaults, `{"currency":"Yen","total":1,"vendor":"US Dollars"}`, st.Dollars)
	h.Decide("record:5", review.Discard())
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("other.jsonl", st.Lines(st.Dollars)), Profile: st.ProfileOf("other", `{"required":["x"]}`)}))

	h.Decide("record:1", review.Edit(`{"currency":"USD","total":3}`))
	origin := h.Read(1)
	fix := st.Must(review.FixBetween(origin.Result.Partial, origin.Edit))
	plan := st.Must(review.Plan(t.Context(), h.Store, st.Must(review.Peers(t.Context(), h.Store, origin, st.Must(h.Select(t.Context(), filter.Filter{})))), review.SameFix(fix).Including(origin), nil))
	st.Check(t, h.Preview(t.Context(), plan))
	st.Equal(t, plan.Outcome, store.Outcome{Matched: 3, Changed: 3, Approved: 2, Open: 1})
	h.WantMatches("state:approved")

	st.Check(t, h.Apply(t.Context(), plan))
	h.WantMatches("state:approved", 1, 2)
	h.WantMatches("has:edit", 1, 2, 3)
	st.Equal(t, h.MustUndo().String(), `fix 3 records: where /currency is "US Dollars", set it to "USD"`)
	h.WantMatches("has:edit state:open", 1)
}

func TestEachTakesItsOwnReading(t *testing.T) {
	other := `{"currency":"USD","total":4,"issued":"11/05/2026"}`
	for name, like := range map[string]func(*store.Record, int) review.Decision{
		"suggestion": review.TakeLike,
		"choice":     func(r *store.Record, index int) review.Decision { return review.ChooseLike(r.Faults[0], index) },
	} {
		t.Run(name, func(t *testing.T) {
			h := st.New(t, st.TwoDates, other, st.Dollars)
			issued := func(number int) string {
				return new(st.Must(engine.Parse(string(h.Read(number).Value())))).Member("issued").Text
			}
			readings := map[string]string{}
			for index := range 2 {
				st.Equal(t, h.Decide("", like(h.Read(1), index)).Approved, 2)
				readings[issued(1)] = issued(2)
				h.MustUndo()
			}
			st.Equal(t, readings, map[string]string{"2026-03-04": "2026-11-05", "2026-04-03": "2026-05-11"})
		})
	}
}

func TestFixBetween(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`{"a":"US Dollars","b":1}`, `{"b":1.0,"a":"USD"}`, `{"name":"","path":"/a","from":"US Dollars","to":"USD"}`},
		{`{"l":[{"q":1},{"q":"x"}]}`, `{"l":[{"q":1},{"q":2}]}`, `{"name":"","path":"/l/*/q","from":"x","to":2}`},
		{`{"l":["x",1,"x"]}`, `{"l":[0,1,0]}`, `{"name":"","path":"/l/*","from":"x","to":0}`},
		{`{"l":[1,null,2]}`, `{"l":[1,2]}`, `{"name":"","path":"/l/*","from":null}`},
		{`{"a":1,"b":2}`, `{"a":1}`, `{"name":"","path":"/b","from":2}`},
	} {
		st.Equal(t, string(db.EncodeJSON(st.Must(review.FixBetween(st.Raw(c.before), st.Raw(c.after))))), c.want)
	}
	for _, c := range []struct{ before, after, want string }{
		{`{"a":1}`, `{"a":1}`, "nothing was changed"},
		{`{}`, `{"a":1}`, "/a had no old value"},
		{`[]`, `[1]`, "/* had no old value"},
		{`{"a":1,"b":1}`, `{"a":2,"b":2}`, "more than one value"},
		{``, `{}`, "no old value"},
	} {
		_, err := review.FixBetween(st.Raw(c.before), st.Raw(c.after))
		st.WantError(t, err, c.want)
	}
}

func TestUnrelatedStartsOpen(t *testing.T) {
	h := st.New(t)
	path := h.Write("in.jsonl", st.Lines(`{"error":"quota"}`))
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Profile: st.ProfileOf("loose", `{"type":"object","properties":{"a":{"type":"string"}}}`)}))
	h.WantMatches("verdict:accept state:open cause:unrelated", 1)
	h.Decide("", review.Approve())
	h.WantMatches("state:approved -has:edit", 1)
}

func TestSecondReviewerIsTold(t *testing.T) {
	alice := st.New(t, st.Dollars, st.Dollars)
	bob := alice.As("bob")
	one, both := store.Only(bob.Read(1)), bob.Where("")
	preview := st.Must(review.Plan(t.Context(), bob.Store, both, review.Discard(), nil))
	alice.Decide("record:1", review.Set("/currency", st.Raw(`"USD"`)))

	_, oneErr := review.Decide(t.Context(), bob.Store, one, review.Discard())
	_, bothErr := review.Decide(t.Context(), bob.Store, both, review.Discard())
	for _, err := range []error{oneErr, bothErr, bob.Apply(t.Context(), preview)} {
		conflict, _ := errors.AsType[*store.ConflictError](err)
		st.Equal(t, conflict != nil && conflict.Number == 1 && conflict.Event.User == "alice", true)
	}
	alice.WantMatches("state:discarded")

	st.Equal(t, bob.Decide("", review.Discard()).Overruled, []store.Count{{Name: "alice", Count: 1}})
	// His own step does not make his older view stale.
	st.Equal(t, st.Must(review.Decide(t.Context(), bob.Store, both, review.Reopen())).Changed, 2)
}

func TestDraftsAndNotes(t *testing.T) {
	h := st.New(t, st.Dollars)
	st.Check(t, h.SaveDraft(t.Context(), 1, "{\"curr\xff"))
	h.Decide("", review.Note("ask accounts"))
	h.Decide("", review.Approve())
	r := h.As("alice").Read(1)
	st.Equal(t, []string{r.Draft, r.Note, r.DecidedBy, h.As("bob").Read(1).Draft}, []string{"{\"curr\xff", "ask accounts", store.ByEngine, ""})
	h.Decide("has:note ACCOUNTS", review.Edit(st.Accepted))
	st.Equal(t, h.Read(1).Draft, "")
}
