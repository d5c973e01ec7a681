package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

func newEngine(tb testing.TB, schemaText string, settings engine.Settings) *engine.Engine {
	tb.Helper()
	var s *schema.Schema
	if schemaText != "" && schemaText != "{}" {
		var err error
		s, err = schema.Compile([]byte(schemaText))
		if err != nil {
			tb.Fatal(err)
		}
	}
	e, err := engine.New(s, settings)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func parse(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	value, err := engine.Parse(text)
	if err != nil {
		tb.Fatalf("%q: %v", text, err)
	}
	return &value
}

func sameJSON(tb testing.TB, a, b string) bool {
	tb.Helper()
	return tree.Equal(parse(tb, a), parse(tb, b))
}

func summary(r engine.Result) string {
	text := fmt.Sprintf("%s %s", r.Verdict, r.Data)
	for _, f := range r.Faults {
		text += fmt.Sprintf("[%s %s %s] ", f.Kind, f.Path, f.Message)
	}
	for _, s := range r.Suggestions {
		text += fmt.Sprintf("(%s) ", s.Data)
	}
	return text
}

// judgeSoundly judges a response, and holds the result to all that is true of every result.
func judgeSoundly(tb testing.TB, e *engine.Engine, response engine.Response) engine.Result {
	tb.Helper()
	result := e.Judge(response)
	fail := func(why string) {
		tb.Helper()
		tb.Fatalf("%s\nresponse %q\nresult   %s\n%+v", why, response.Text, summary(result), result.Corrections)
	}
	replayed, err := engine.Replay(response.Text, result.Corrections)
	if err != nil {
		fail(err.Error())
	}
	if why := encodingFlaw(&result); why != "" {
		fail(why)
	}
	if result.Verdict == engine.Reject {
		if why := rejectFlaw(e, response.Text, &result); why != "" {
			fail(why)
		}
		return result
	}
	switch again := e.Judge(engine.Response{Text: string(result.Data)}); {
	case !json.Valid(result.Data) || !utf8.Valid(result.Data):
		fail("the data is not JSON")
	case !bytes.Equal(replayed, result.Data):
		fail("the corrections replay to " + string(replayed))
	case (result.Verdict == engine.Accept) != (len(result.Corrections) == 0):
		fail("only an accept has no corrections")
	case result.Verdict == engine.Accept && !json.Valid([]byte(response.Text)):
		fail("an accept is not strict JSON")
	case again.Verdict != engine.Accept && !slices.Equal(again.Rules(), []string{"unlikely-value"}) || !bytes.Equal(again.Data, result.Data):
		fail("the data, judged again, gives " + summary(again))
	case slices.ContainsFunc(result.Corrections, func(c engine.Correction) bool { _, ok := engine.LookupRule(c.Rule); return !ok }):
		fail("a correction names no rule")
	}
	return result
}

func rejectFlaw(e *engine.Engine, response string, result *engine.Result) string {
	if len(result.Faults) == 0 || result.Data != nil {
		return "a reject has faults and no data"
	}
	if result.Partial != nil && !json.Valid(result.Partial) {
		return "the partial reading is not JSON: " + string(result.Partial)
	}
	for _, f := range result.Faults {
		known := slices.ContainsFunc(engine.FaultKinds(), func(k engine.FaultKind) bool { return k.Name == f.Kind })
		if !known || f.Message == "" || f.Offset < 0 || f.Offset > len(response) || f.Line != 1+strings.Count(response[:f.Offset], "\n") {
			return fmt.Sprintf("the fault %+v is not well formed", f)
		}
	}
	for _, s := range result.Suggestions {
		if check := e.Validate(string(s.Data)); check.Verdict != engine.Accept || s.Label == "" {
			return fmt.Sprintf("the suggestion %q %s is not valid: %s", s.Label, s.Data, summary(check))
		}
	}
	return ""
}

// encodingFlaw holds AppendMembers to what encoding/json makes of the struct tags.
func encodingFlaw(result *engine.Result) string {
	decode := func(text []byte) (value map[string]any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&value) == nil && value["corrections"] == nil {
			value["corrections"] = []any{}
		}
		return value
	}
	got := append(result.AppendMembers([]byte("{")), '}')
	want, err := json.Marshal(result)
	if err != nil || !utf8.Valid(got) || decode(got) == nil || !bytes.Contains(want, []byte(`\ufffd`)) && !reflect.DeepEqual(decode(got), decode(want)) {
		return fmt.Sprintf("AppendMembers gives %s, and encoding/json %s (%v)", got, want, err)
	}
	return ""
}
