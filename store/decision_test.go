package store

import (
	"errors"
	"testing"

	"github.com/seam/seam/engine"
)

func TestApproveRefusesWhatIsNotValid(t *testing.T) {
	h := newStore(t, accepted, dollars, cutOff, noAnswer)
	outcome := h.decide("", Approve())
	equal(t, []int{outcome.Matched, outcome.Changed, outcome.Refused}, []int{4, 0, 3})
	h.wantMatches("state:approved", 1)
	_, err := h.Undo(t.Context())
	equal(t, errors.Is(err, ErrNothingToUndo), true)
}

func TestNoBulkStepApprovesAMisreading(t *testing.T) {
	for name, response := range map[string]string{
		"cut off":       dollarsCut,
		"left out":      `{"currency":"US Dollars","total":5,"lines":[{"qty":1}, ...]}`,
		"two values":    `{"currency":"US Dollars","total":5,"total":6}`,
		"a sum":         `{"currency":"US Dollars","total":5,"vendor":name()}`,
		"rival answers": `{"currency":"USD","total":5} or {"currency":"USD","total":6}`,
	} {
		t.Run(name, func(t *testing.T) {
			h := newStore(t, response)
			h.decide("", SameFix(engine.Fix{Path: "/currency", From: raw(`"US Dollars"`), To: raw(`"USD"`)}))
			h.decide("", Set("/currency", raw(`"EUR"`)))
			h.decide("", Approve())
			check(t, h.Apply(t.Context(), must(h.PlanRecheck(t.Context(), h.where(""), RecheckOptions{}))))
			h.decide("", Approve())
			h.wantMatches("state:open", 1)
			equal(t, Misread(h.record(1).Faults[0]), true)

			h.decide("", Set("", raw(accepted)))
			h.wantValue(1, StateApproved, accepted)
		})
	}
}

func TestSetSettlesADoubtAboutThatValueAlone(t *testing.T) {
	h := newStore(t, `{"currency":"USD","total":5,"total":6}`, cutOff)
	h.decide("", Set("/total", raw("7")))
	h.wantValue(1, StateApproved, `{"currency":"USD","total":7}`)
	h.wantValue(2, StateOpen, `{"currency":"USD","total":7}`)
}

func TestAReviewerCanChooseOrEditACutOffReading(t *testing.T) {
	h := newStore(t, dollarsCut, `{"currency":"USD","total":5,"lines":[{"qty":1},`)
	h.decide("record:1", Edit(` {"currency": "USD", "total": 1250.00} `))
	h.wantMatches("cause:unapproved has:edit", 1)
	h.decide("record:1", Approve())
	h.wantValue(1, StateApproved, `{"currency":"USD","total":1250.00}`)
	h.decide("record:2", Take(0))
	h.wantValue(2, StateApproved, `{"currency":"USD","total":5,"lines":[{"qty":1}]}`)
	h.wantMatches("verdict:reject by:alice -fault:cut-off", 1, 2)
}

func TestNoBulkStepApprovesAnEditOfACutOffReading(t *testing.T) {
	h := newStore(t, dollarsCut, dollarsCut, dollars, `{"currency":"USD","total":5,"lines":[{"qty":1},`)
	h.decide("record:1", Edit(`{"currency":"USD","total":12,"vendor":"Acme"}`))
	h.decide("record:2", Edit(`{"currency":"US Dollars","total":12,"vendor":"Acme"}`))
	h.decide("record:4", Edit(string(h.record(4).Suggestions[0].Data)))
	equal(t, h.decide("", SameFix(engine.Fix{Path: "/currency", From: raw(`"US Dollars"`), To: raw(`"USD"`)})).Refused, 1)
	wantError(t, errors.New(h.decide("", Approve()).Refusals[0].Reason), "approve it by itself")
	h.wantMatches("state:open", 1, 2)
	h.decide("record:1", Approve())
	h.wantMatches("state:open", 2)
}

func TestSameFixFindsAStringWithEscapes(t *testing.T) {
	h := newStore(t, `{"currency":"USD","total":5,"vendor":"M\u00fcller"}`)
	h.decide("", Reopen())
	h.decide("", SameFix(engine.Fix{Path: "/vendor", From: raw(`"Müller"`), To: raw(`"Mueller"`)}))
	h.wantValue(1, StateApproved, `{"currency":"USD","total":5,"vendor":"Mueller"}`)
}

func TestSet(t *testing.T) {
	h := newStore(t, dollars, twoFaults, noAnswer, accepted)
	outcome := h.decide("", Set("/currency", raw(` "EUR" `)))
	equal(t, []int{outcome.Approved, outcome.Open, outcome.Refused}, []int{2, 1, 1})
	h.wantValue(1, StateApproved, `{"currency":"EUR","total":3}`)
	h.wantMatches("fault:required path:/total -fault:enum", 2)

	h.decide("record:4", Set("/total", nil))
	h.wantValue(4, StateOpen, `{"currency":"EUR"}`)
	equal(t, h.decide("record:4", Set("/no/such", raw("1"))).Refused, 1)
	_, err := h.Decide(t.Context(), h.where(""), Set("/currency", raw("USD")))
	wantError(t, err, "not JSON")
}

func TestSetWithAStarTouchesOnlyWhatIsAtFault(t *testing.T) {
	const start = `{"currency":"USD","total":1,"lines":`
	bad := start + `[{"qty":"some"},{"qty":2},{"qty":"many"}]}`
	h := newStore(t, bad, start+`[4,{"qty":2},5]}`)
	h.decide("record:1", Set("/lines/*/qty", raw("9")))
	h.wantValue(1, StateApproved, start+`[{"qty":9},{"qty":2},{"qty":9}]}`)
	h.decide("record:2", Set("/lines/*", nil))
	h.wantValue(2, StateApproved, start+`[{"qty":2}]}`)
}

func TestSameFixForAll(t *testing.T) {
	h := newStore(t, dollars, dollars, twoFaults, `{"currency":"Yen","total":1,"vendor":"US Dollars"}`, dollars)
	h.decide("record:5", Discard())
	must(h.Load(t.Context(), LoadOptions{Path: h.write("other.jsonl", lines(dollars)), Profile: profileOf("other", `{"required":["x"]}`)}))

	h.decide("record:1", Edit(`{"currency":"USD","total":3}`))
	origin := h.record(1)
	fix := must(FixBetween(origin.Result.Partial, origin.Edit))
	plan := must(h.Plan(t.Context(), must(h.Peers(t.Context(), origin, must(h.Select(t.Context(), Filter{})))), SameFix(fix).Including(origin), nil))
	equal(t, plan.Outcome, Outcome{Matched: 3, Changed: 3, Approved: 2, Open: 1})
	h.wantMatches("state:approved")

	check(t, h.Apply(t.Context(), plan))
	h.wantMatches("state:approved", 1, 2)
	h.wantMatches("has:edit", 1, 2, 3)
	equal(t, h.undo().String(), `fix 3 records: where /currency is "US Dollars", set it to "USD"`)
	h.wantMatches("has:edit state:open", 1)
}

func TestEachTakesItsOwnReading(t *testing.T) {
	other := `{"currency":"USD","total":4,"issued":"11/05/2026"}`
	for name, like := range map[string]func(*Record, int) Decision{
		"suggestion": TakeLike,
		"choice":     func(r *Record, index int) Decision { return ChooseLike(r.Faults[0], index) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newStore(t, twoDates, other, dollars)
			issued := func(number int) string {
				return new(must(engine.Parse(string(h.record(number).Value())))).Member("issued").Text
			}
			readings := map[string]string{}
			for index := range 2 {
				equal(t, h.decide("", like(h.record(1), index)).Approved, 2)
				readings[issued(1)] = issued(2)
				h.undo()
			}
			equal(t, readings, map[string]string{"2026-03-04": "2026-11-05", "2026-04-03": "2026-05-11"})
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
		equal(t, string(encodeJSON(must(FixBetween(raw(c.before), raw(c.after))))), c.want)
	}
	for _, c := range []struct{ before, after, want string }{
		{`{"a":1}`, `{"a":1}`, "nothing was changed"},
		{`{}`, `{"a":1}`, "/a had no old value"},
		{`[]`, `[1]`, "/* had no old value"},
		{`{"a":1,"b":1}`, `{"a":2,"b":2}`, "more than one value"},
		{``, `{}`, "no old value"},
	} {
		_, err := FixBetween(raw(c.before), raw(c.after))
		wantError(t, err, c.want)
	}
}

func TestUnrelatedStartsOpen(t *testing.T) {
	h := newStore(t)
	path := h.write("in.jsonl", lines(`{"error":"quota"}`))
	must(h.Load(t.Context(), LoadOptions{Path: path, Profile: profileOf("loose", `{"type":"object","properties":{"a":{"type":"string"}}}`)}))
	h.wantMatches("verdict:accept state:open cause:unrelated", 1)
	h.decide("", Approve())
	h.wantMatches("state:approved -has:edit", 1)
}

func TestSecondReviewerIsTold(t *testing.T) {
	alice := newStore(t, dollars, dollars)
	bob := alice.as("bob")
	one, both := Only(bob.record(1)), bob.where("")
	preview := must(bob.Plan(t.Context(), both, Discard(), nil))
	alice.decide("record:1", Set("/currency", raw(`"USD"`)))

	_, oneErr := bob.Decide(t.Context(), one, Discard())
	_, bothErr := bob.Decide(t.Context(), both, Discard())
	for _, err := range []error{oneErr, bothErr, bob.Apply(t.Context(), preview)} {
		conflict, _ := errors.AsType[*ConflictError](err)
		equal(t, conflict != nil && conflict.Number == 1 && conflict.Event.User == "alice", true)
	}
	alice.wantMatches("state:discarded")

	equal(t, bob.decide("", Discard()).Overruled, []Count{{"alice", 1}})
	// His own step does not make his older view stale.
	equal(t, must(bob.Decide(t.Context(), both, Reopen())).Changed, 2)
}

func TestDraftsAndNotes(t *testing.T) {
	h := newStore(t, dollars)
	check(t, h.SaveDraft(t.Context(), 1, "{\"curr\xff"))
	h.decide("", Note("ask accounts"))
	h.decide("", Approve())
	r := h.as("alice").record(1)
	equal(t, []string{r.Draft, r.Note, r.DecidedBy, h.as("bob").record(1).Draft}, []string{"{\"curr\xff", "ask accounts", ByEngine, ""})
	h.decide("has:note ACCOUNTS", Edit(accepted))
	equal(t, h.record(1).Draft, "")
}
