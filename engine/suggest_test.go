package engine_test

import (
	"slices"
	"testing"

	"github.com/seam/seam/engine"
)

func TestSuggestions(t *testing.T) {
	const a, b, c = `{"sku":"A","qty":1}`, `{"sku":"B","qty":2}`, `{"sku":"C","qty":3}`
	for _, test := range []struct {
		schema, response string
		want             engine.Suggestion
	}{
		{"lines", "[" + a + `,{"sku":"B"},` + c + "]", engine.Suggestion{Rule: "faulty-items", Data: []byte("[" + a + "," + c + "]"), Incomplete: true}},
		{"lines", "Page 1: [" + a + "," + b + "]\nPage 2: [" + c + "]", engine.Suggestion{Rule: "rival-answers", Data: []byte("[" + a + "," + b + "," + c + "]")}},
		{"order", `{"lines":[` + a + `]} {"lines":[` + b + `]}`, engine.Suggestion{Rule: "rival-answers", Data: []byte(`{"lines":[` + a + "," + b + "]}")}},
		{"number", `"310 (in thousands)"`, engine.Suggestion{Rule: "unit", Data: []byte("310")}},
		{"number", `"23890, 26643, 24802"`, engine.Suggestion{Rule: "several-numbers", Data: []byte("23890")}},
	} {
		got := judgeSoundly(t, newEngine(t, schemas[test.schema], engine.Settings{}), engine.Response{Text: test.response})
		isWanted := func(s engine.Suggestion) bool {
			return s.Rule == test.want.Rule && slices.Equal(s.Data, test.want.Data) && s.Incomplete == test.want.Incomplete
		}
		if !slices.ContainsFunc(got.Suggestions, isWanted) {
			t.Errorf("%s: want %s by %s, got %+v", test.response, test.want.Data, test.want.Rule, summary(got))
		}
	}
}

func TestMostOfAListIsNeverDropped(t *testing.T) {
	got := newEngine(t, schemas["lines"], engine.Settings{}).Judge(engine.Response{Text: `[{"sku":"A","qty":1},{},{}]`})
	if len(got.Suggestions) > 0 {
		t.Errorf("got %s", summary(got))
	}
}

// An edit that cures the other faults must not let an example or one of two answers pass.
func TestAValueWithFaultsKeepsItsObjection(t *testing.T) {
	e := newEngine(t, schemas["invoice"], engine.Settings{})
	for _, response := range []string{`An example: {"id":"A","total":null}`, `{"id":"A","total":null} or {"id":"B","total":null}`} {
		first := e.Judge(engine.Response{Text: response})
		if got := e.Revise(`{"id":"A","total":5}`, first.Faults, "/total"); got.Verdict != engine.Reject {
			t.Errorf("%s: got %s", response, summary(got))
		}
	}
}
