package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/seam/seam/engine"
)

// labelledCase is a line of cases.jsonl, which is model-labelled.
type labelledCase struct {
	ID, Raw      string
	Schema, Data json.RawMessage
	Verdict      engine.Verdict
	FinishReason string `json:"finish_reason"`
}

func (c *labelledCase) response() engine.Response {
	stops := map[string]engine.Stop{"stop": engine.StopFinished, "length": engine.StopLimit}
	return engine.Response{Text: c.Raw, Stop: stops[c.FinishReason]}
}

func readCases(tb testing.TB) []labelledCase {
	tb.Helper()
	text, err := os.ReadFile("../testdata/cases.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	var cases []labelledCase
	for line := range bytes.Lines(text) {
		var c labelledCase
		if err := json.Unmarshal(line, &c); err != nil {
			tb.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	for _, c := range readCases(t) {
		got := judgeSoundly(t, newEngine(t, string(c.Schema), engine.Settings{}), c.response())
		if got.Verdict != c.Verdict || c.Verdict != engine.Reject && !sameJSON(t, string(got.Data), string(c.Data)) {
			t.Errorf("%s: want %s %s, got %s", c.ID, c.Verdict, c.Data, summary(got))
		}
		for _, correction := range got.Corrections {
			if correction.Start == 0 && correction.End == len(c.Raw) && correction.Text != "" && got.Verdict != engine.Reject {
				t.Errorf("%s: one correction replaces the whole text", c.ID)
			}
		}
	}
}
