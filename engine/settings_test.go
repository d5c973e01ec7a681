package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

const orderSchema = `{"type":"object","additionalProperties":false,"required":["currency"],"properties":{
	"currency":{"enum":["USD","EUR"]},"lines":{"type":"array","items":` + lineSchema + `}}}`

func TestSettings(t *testing.T) {
	dollars := engine.Fix{Name: "usd", Path: "/currency", From: []byte(`"US Dollars"`), To: []byte(`"USD"`)}
	several := engine.Fix{Name: "dozen", Path: "/lines/*/qty", From: []byte(`"a dozen"`), To: []byte(`12`)}
	pages := engine.Fix{Name: "pages", Path: "/pages", From: []byte(`1`)}
	code := engine.Fix{Name: "code", Path: "/lines/*/sku", From: []byte(`"OLD"`), To: []byte(`"NEW"`)}
	harm := engine.Fix{Name: "harm", Path: "/currency", From: []byte(`"EUR"`), To: []byte(`"Euro"`)}
	fixes := engine.Settings{Fixes: []engine.Fix{dollars, several, pages, code}}
	trust := func(rules ...string) engine.Settings { return engine.Settings{Trust: rules} }
	for _, c := range []struct {
		settings   engine.Settings
		text, want string // want is the data, or the first fault's kind
		rule       string
	}{
		{fixes, "```\n{currency: 'US Dollars'}\n```", `{"currency":"USD"}`, "saved-fix:usd"},
		{fixes, `{"pages": 1, "currency": "eur", "lines": [{"sku": 1, "qty": 2}, {"sku": "B", "qty": "a dozen"}]}`,
			`{"currency":"EUR","lines":[{"sku":"1","qty":2},{"sku":"B","qty":12}]}`, "saved-fix:dozen"},
		{fixes, `{"currency": "US Dollars", "pages": 2}`, "unknown-key", "saved-fix:usd"},
		{fixes, `{"currency": "US Dollars"`, "cut-off", ""},
		{fixes, `{"currency": "USD", "lines": [{"sku": "OLD", "qty": 1}]}`, `{"currency":"USD","lines":[{"sku":"NEW","qty":1}]}`, "saved-fix:code"},
		{fixes, `{"currency": "usd", "lines": [{"sku": "OLD", "qty": "1"}]}`, `{"currency":"USD","lines":[{"sku":"NEW","qty":1}]}`, "saved-fix:code"},
		{fixes, `{"currency": "USD", "lines": [{"sku": "OLD", "qty": 1}]} or {"currency": "USD", "lines": [{"sku": "NEW", "qty": 1}]}`, "rival-answers", ""},
		{engine.Settings{Fixes: []engine.Fix{harm}}, `{"currency": "EUR"}`, "enum", "saved-fix:harm"},
		{fixes, `{"currency": "US Dollars", "currency": "EUR"}`, "conflicting-key", ""},
		{trust("cut-off"), `{"currency": "USD", "lines": [{"sku": "A", "qty": 1}, {"sku": "B", "q`,
			`{"currency":"USD","lines":[{"sku":"A","qty":1}]}`, "cut-off"},
		{trust("cut-off"), `{"currency": "USD", "lines": [...], "pages": 1`, "cut-off", ""},
		{trust("near-miss"), `{"currency": "Euro", "pages": 1}`, "enum", ""},
		{trust("near-miss", "unknown-key"), `{"pages": 1, "currency": "Euro"}`, `{"currency":"EUR"}`, "unknown-key"},
		{trust("near-miss"), `{"currency": "yen"}`, "enum", ""},
		{engine.Settings{Off: []string{"coercion"}}, `{"currency": "usd",}`, "enum", "trailing-comma"},
		{engine.Settings{Off: []string{"extraction"}}, `Here: {"currency": "USD"}`, "rule-off", ""},
		{engine.Settings{Off: []string{"extraction"}}, `{"currency": "usd"}`, `{"currency":"USD"}`, "enum-spelling"},
	} {
		got := judgeSoundly(t, newEngine(t, orderSchema, c.settings), engine.Response{Text: c.text})
		outcome := string(got.Data)
		if got.Verdict == engine.Reject {
			outcome = got.Faults[0].Kind
		}
		if outcome != c.want || c.rule != "" && !fired(got, c.rule) {
			t.Errorf("%s: want %s by %q, got %s by %+v", c.text, c.want, c.rule, summary(got), got.Corrections)
		}
	}
}

func TestNewRefusesBadSettings(t *testing.T) {
	s := newEngine(t, orderSchema, engine.Settings{}).Schema()
	for want, settings := range map[string]engine.Settings{
		"did you mean trailing-comma?": {Off: []string{"trailing-commas"}},
		"takes no guess":               {Trust: []string{"comment"}},
		`unknown locale "american"`:    {Locale: "american"},
		"the fallback is not valid":    {Fallback: []byte(`{}`)},
		"must start with /":            {Fixes: []engine.Fix{{Path: "currency", From: []byte(`1`)}}},
	} {
		if _, err := engine.New(s, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestFallbackMarksOnlyRejects(t *testing.T) {
	e := newEngine(t, orderSchema, engine.Settings{Fallback: []byte(`{ "currency": "EUR" }`)})
	if got := e.Judge(engine.Response{Text: "No."}); got.Verdict != engine.Reject || got.Data != nil || string(got.Fallback) != `{"currency":"EUR"}` {
		t.Errorf("got %+v", got)
	}
	if got := e.Judge(engine.Response{Text: `{"currency": "USD"}`}); got.Fallback != nil {
		t.Errorf("got %+v", got)
	}
}

func TestStopReasonsOverruleAValidText(t *testing.T) {
	e := newEngine(t, orderSchema, engine.Settings{})
	for stop, kind := range map[engine.Stop]string{
		engine.StopCutOff: "cut-off", engine.StopRefused: "refusal", engine.StopError: "provider-error",
		engine.StopUnreadable: "unreadable", engine.StopTooLarge: "limit",
	} {
		if got := judgeSoundly(t, e, engine.Response{Text: `{"currency": "USD"}`, Stop: stop}); got.Verdict != engine.Reject || got.Faults[0].Kind != kind {
			t.Errorf("want %s, got %s", kind, summary(got))
		}
	}
}

func TestValidateChangesNothing(t *testing.T) {
	e := newEngine(t, orderSchema, engine.Settings{Trust: []string{"near-miss"}})
	for text, want := range map[string]string{
		` {"currency": "USD"} `:                  "",
		`{"currency": "USD",}`:                   "syntax",
		`{"currency": "USD"} x`:                  "syntax",
		`{"currency": "USD"`:                     "cut-off",
		`{"currency": "usd"}`:                    "enum",
		`{"currency": "Euro"}`:                   "enum",
		`{"currency": "USD", "currency": "USD"}`: "conflicting-key",
	} {
		got := e.Validate(text)
		if (want == "") != (got.Verdict == engine.Accept) || want != "" && (got.Verdict != engine.Reject || got.Faults[0].Kind != want) {
			t.Errorf("%s: want %q, got %s", text, want, summary(got))
		}
	}
}

func TestFaultsPointIntoTheResponse(t *testing.T) {
	text := "Voilà:\n```json\n{'lines': [{sku: 'é', qty: '1'}], \"currency\": \"Euro\"}\n```"
	f := newEngine(t, orderSchema, engine.Settings{}).Judge(engine.Response{Text: text}).Faults[0]
	choices, _ := json.Marshal(f.Choices)
	if !strings.HasPrefix(text[f.Offset:], `"Euro"`) || f.Line != 3 || f.Column != 47 || f.Path != "/currency" || string(f.Value) != `"Euro"` ||
		string(choices) != `[{"rule":"near-miss","value":"EUR"},{"rule":"other-member","value":"USD"}]` {
		t.Errorf("got %+v with %s", f, choices)
	}
}

func TestAnObjectWithNoneOfTheSchemasKeysIsUnrelated(t *testing.T) {
	e := newEngine(t, schemas["nested"], engine.Settings{})
	for text, want := range map[string]bool{`{"error": "busy"}`: true, `{"total": 1, "error": "x"}`: false, `{}`: false} {
		if got := e.Judge(engine.Response{Text: text}); got.Verdict != engine.Accept || got.Unrelated != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestSavedFix_IsInTheSourceWhereItsOldValueIs(t *testing.T) {
	e, err := engine.New(nil, engine.Settings{
		Fixes:  []engine.Fix{{Name: "acme", Path: "/vendor", From: []byte(`"ACME"`), To: []byte(`"Acme Tools Ltd"`)}},
		Expect: engine.Expectations{InSource: []string{"/vendor"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for source, doubts := range map[string]int{"From ACME": 0, "From Birch": 1} {
		if got := e.Judge(engine.Response{Text: `{"vendor":"ACME"}`, Source: source}); got.Verdict != engine.Repair || len(got.Doubts) != doubts {
			t.Errorf("%s: got %s with %v", source, got.Verdict, got.Doubts)
		}
	}
}
