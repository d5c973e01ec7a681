package find

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
)

func candidatesIn(s *Scanner, text string) (found []Candidate) {
	s.Reset(text, syntax.Options{})
	for sign := s.Next(); sign != End; sign = s.Next() {
		if sign == ReasoningEnded {
			found = nil
		} else if c, ok := s.Read(); ok {
			found = append(found, c)
		}
	}
	return found
}

func TestCandidatesAndWhatStandsAroundThem(t *testing.T) {
	for _, c := range []struct{ text, candidates, around string }{
		{"Sure:\n```json\n{\"a\": \"```\"}\n```", "{\"a\": \"```\"}", "prose code-fence code-fence"},
		{`<think>{"a": 1}</think>{"a": 2}`, `{"a": 2}`, "reasoning-block"},
		{"{\"a\": 1}\n</think>\n{\"a\": 2}", `{"a": 2}`, "reasoning-block"},
		{`<answer>{"a": 1}</answer><|im_end|>`, `{"a": 1}`, "markup-tag markup-tag chat-token"},
		{`With x[0] and \frac{a}{b}, it is {"a": 1}`, `{"a": 1}`, "prose"},
	} {
		var s Scanner
		found := candidatesIn(&s, c.text)
		if len(found) != 1 || c.text[found[0].Start:found[0].End] != c.candidates {
			t.Errorf("%q has the candidates %+v", c.text, found)
			continue
		}
		var around []string
		for _, e := range Strip(Strip(nil, c.text, 0, found[0].Start, s.Marks), c.text, found[0].End, len(c.text), s.Marks) {
			around = append(around, string(e.Rule))
		}
		if got := strings.Join(around, " "); got != c.around {
			t.Errorf("%q has %s around its answer, want %s", c.text, got, c.around)
		}
	}
}

func TestObjection(t *testing.T) {
	for text, want := range map[string]string{
		`Here it is: {"total": 12} That is all.`:           "",
		`Here is an example: {"total": 12}`:                rule.FaultDisowned,
		"{\"total\": 12}\nIn the end the total is 21.":     rule.FaultDisowned,
		"{\"total\": 12}\nIn the end the total is 12.":     "",
		"data = {\"total\": 12}\ndata[\"total\"] += 1":     rule.FaultDisowned,
		"data = {\"total\": 12}\nprint(data)":              "",
		"{\"rows\": [1, 2]}\nOnly the first 2 rows shown.": rule.FaultLeftOutData,
		`The tags are ["a", "b"] here.`:                    rule.FaultNoJSON,
	} {
		var s Scanner
		c := candidatesIn(&s, text)[0]
		got, _ := s.Objection(Answer{Reading: &c.Readings[0], Start: c.Start, End: c.End, Marks: s.Marks, Enclosed: c.Enclosed})
		if got.Kind != want {
			t.Errorf("%q: the objection is %+v, want %q", text, got, want)
		}
	}
}
