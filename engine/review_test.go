package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

const sumsSchema = `{"type":"object","properties":{"cur":{"enum":["EUR"]},"total":{"type":"number"},"sums":{"type":"array"}}}`

func sumsEngine(t *testing.T) *engine.Engine {
	t.Helper()
	s, err := schema.Compile([]byte(sumsSchema))
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(s, engine.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAMisreadingStandsUntilAllThatItReachesIsReplaced(t *testing.T) {
	e := sumsEngine(t)
	for _, c := range []struct {
		response, edit, replaced string
		passes                   bool
	}{
		{`{"cur":"Euro"}`, `{"cur":"EUR"}`, "/cur", true},
		{`{"cur":"Euro","sums":[1,050, 2,000]}`, `{"cur":"EUR","sums":[1,50,2,0]}`, "/cur", false},
		{`{"sums":[1,050]}`, `{"sums":[1,5]}`, "/sums/1", false},
		{`{"sums":[1,050]}`, `{"sums":[1050,3,4]}`, "/sums", true},
		{`{"total":1,234}`, `{"total":1234}`, "/total", true},
		{`{"total":5,"total":6}`, `{"total":7}`, "/total", true},
		{`{"cur":"Euro","total":5,"total":6}`, `{"cur":"EUR","total":5}`, "/cur", false},
		{`{"total":12`, `{"total":1250}`, "/total", false},
		{`{"total":12`, `{"total":1250}`, "", true},
		{`{"total":1} or {"total":2}`, `{"total":3}`, "/total", false},
	} {
		first := e.Judge(engine.Response{Text: c.response})
		if got := e.Revise(c.edit, first.Faults, c.replaced); (got.Verdict == engine.Accept) != c.passes {
			t.Errorf("%s with %q replaced: got %s %v", c.response, c.replaced, got.Verdict, got.Faults)
		}
	}
}

func TestAnEditHidesTheMisreadingsThatItLeavesAlone(t *testing.T) {
	e := sumsEngine(t)
	for _, c := range []struct {
		response, edit string
		hidden         int
	}{
		{`{"cur":"Euro","sums":[1,050]}`, `{"cur":"EUR","sums":[1,50]}`, 1},
		{`{"cur":"Euro","total":3*4}`, `{"cur":"EUR","total":13}`, 0},
		{`{"cur":"EUR","total":12`, `{"cur":"EUR","total":1250}`, 1},
		{`{"cur":"EUR","total":12`, `{"cur":"EUR","total":12}`, 0}, // its suggestion
	} {
		result := e.Judge(engine.Response{Text: c.response})
		if got := result.MisreadingsIn(json.RawMessage(c.edit)); len(got) != c.hidden {
			t.Errorf("%s edited to %s: got %v", c.response, c.edit, got)
		}
	}
}

func TestAnUnknownStopReasonIsNamedAndItsValueSuggested(t *testing.T) {
	result := sumsEngine(t).Judge(engine.Response{Text: `{"total":1}`, Stop: engine.StopUnfinished, Detail: "paused"})
	want := `the stop reason "paused" does not show that the model finished`
	if result.Verdict != engine.Reject || result.Faults[0].Message != want || string(result.Suggestions[0].Data) != `{"total":1}` {
		t.Errorf("got %+v", result)
	}
}

func TestEachRejectHasItsOwnFallback(t *testing.T) {
	e, err := engine.New(nil, engine.Settings{Fallback: json.RawMessage(`{"a":1}`)})
	if err != nil {
		t.Fatal(err)
	}
	clear(e.Judge(engine.Response{}).Fallback)
	if got := string(e.Judge(engine.Response{}).Fallback); got != `{"a":1}` {
		t.Errorf("got %q", got)
	}
}

func TestPartialMayBeCalledInsideAnEvent(t *testing.T) {
	e := sumsEngine(t)
	for name, c := range map[string]struct {
		start func(func(engine.Event)) *engine.Stream
		want  string
	}{
		"fields": {e.NewStream, `{"cur":"EUR"}`},
		"items":  {e.NewItemStream, `{"cur":"EUR","total":5}`},
	} {
		var stream *engine.Stream
		var seen []string
		stream = c.start(func(engine.Event) { seen = append(seen, string(stream.Partial())) })
		_, _ = stream.WriteString(`{"cur":"EUR","total":5} `)
		stream.Close(engine.StopFinished, "")
		if len(seen) == 0 || seen[0] != c.want {
			t.Errorf("%s: got %q, want first %s", name, seen, c.want)
		}
	}
}
