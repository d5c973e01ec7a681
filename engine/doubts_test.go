package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
)

const billSchema = `{"type":"object","properties":{"total":{"type":"number"},"tax":{"type":"number"},"day":{"type":"string","format":"date"}}}`

func expecting(t *testing.T, schemaText string, x engine.Expectations) *engine.Engine {
	t.Helper()
	s, err := schema.Compile([]byte(schemaText))
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(s, engine.Settings{Expect: x})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var billExpectations = engine.Expectations{InSource: []string{"/total"}, Holds: map[string]string{"taxed": "tax < total"}}

func TestDoubts_LeaveTheVerdictAndAreTheSameByEveryWay(t *testing.T) {
	e := expecting(t, billSchema, billExpectations)
	response := engine.Response{Text: `{"total":160.86}`, Source: "Total 106.86"}
	const want = `"verdict":"accept","data":{"total":160.86},"corrections":[],"doubts":[{"kind":"not-in-source","path":"/total",` +
		`"message":"160.86 is not in the source","choices":[{"value":106.86}]}],"skipped":["taxed"]`
	results := []engine.Result{e.Judge(response), e.NewWorker().Judge(response), e.ValidateAgainst(response.Text, response.Source)}
	for _, open := range []func(func(engine.Event)) *engine.Stream{e.NewStream, e.NewItemStream} {
		stream := open(func(event engine.Event) {
			if event.Kind == engine.EventResult {
				results = append(results, *event.Result)
			}
		})
		stream.Source = response.Source
		_, _ = stream.WriteString(response.Text)
		stream.Close(engine.StopFinished, "")
	}
	for i, result := range results {
		if got := string(result.AppendMembers(nil)); got != want {
			t.Errorf("way %d: got %s", i, got)
		}
	}
	_, doubts, _ := strings.Cut(want, `"corrections":[]`)
	if tagged, _ := json.Marshal(results[0]); len(results) != 5 || !strings.HasSuffix(string(tagged), doubts+"}") {
		t.Errorf("%d results, and encoding/json gives %s", len(results), tagged)
	}
}

func TestDoubts_OfAnItemInAListSchema(t *testing.T) {
	e := expecting(t, `{"type":"array","items":`+billSchema+`}`,
		engine.Expectations{InSource: []string{"/*/total"}, Holds: map[string]string{"sum": "sum($env, .total) == 12"}})
	var doubted []bool
	stream := e.NewItemStream(func(event engine.Event) { doubted = append(doubted, event.Result.NeedsPerson()) })
	stream.Source = "5 and 6"
	_, _ = stream.WriteString(`[{"total":5},{"total":7}]`)
	stream.Close(engine.StopFinished, "")
	if len(doubted) != 2 || doubted[0] || !doubted[1] {
		t.Errorf("got %v", doubted)
	}
}

func TestDecodeWith_ReturnsADoubtBesideTheValue(t *testing.T) {
	type order struct{ Total float64 }
	e := expecting(t, billSchema, billExpectations)
	for text, kind := range map[string]string{`{"total":"5"}`: expect.NoSource, `{"other":1}`: expect.Unrelated} {
		value, _, err := engine.DecodeWith[order](e, engine.Response{Text: text})
		if doubt, ok := errors.AsType[*engine.Doubt](err); !ok || doubt.Kind != kind || kind == expect.NoSource && value.Total != 5 {
			t.Errorf("%s: got %v and %v", text, value, err)
		}
	}
}

func TestSuggestions_ThatTheSourceBearsOutComeFirst(t *testing.T) {
	e := expecting(t, billSchema, engine.Expectations{})
	for source, want := range map[string]string{"3 April 2026": `"2026-04-03"`, "March 4, 2026": `"2026-03-04"`} {
		result := e.Judge(engine.Response{Text: `{"day":"03/04/2026"}`, Source: source})
		if result.Verdict != engine.Reject || string(result.Suggestions[0].Data) != `{"day":`+want+`}` || string(result.Faults[0].Choices[0].Value) != want {
			t.Errorf("%s: got %s", source, result.AppendMembers(nil))
		}
	}
}

func TestSuggestions_OfAnyLengthAreRankedByTheSource(t *testing.T) {
	e := expecting(t, `{"type":"array","items":{"type":"string"}}`, engine.Expectations{})
	for _, count := range []int{3, 45, 2000} {
		var copied, invented []string
		for i := range count {
			copied, invented = append(copied, fmt.Sprint("Part K", i)), append(invented, fmt.Sprint("Widget Z", i))
		}
		first, second := `["`+strings.Join(copied, `","`)+`"]`, `["`+strings.Join(invented, `","`)+`"]`
		result := e.Judge(engine.Response{Text: first + "\nOr:\n" + second, Source: strings.Join(copied, "\n")})
		if len(result.Suggestions) < 2 || string(result.Suggestions[0].Data) != first {
			t.Errorf("of lists of %d, the one in the source is not suggested first", count)
		}
	}
}
