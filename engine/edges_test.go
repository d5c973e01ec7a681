package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

const lineSchema = `{"type":"object","properties":{"sku":{"type":"string"},"qty":{"type":"integer"}},"required":["sku","qty"]}`

var schemas = map[string]string{
	"none":     "",
	"invoice":  `{"type":"object","properties":{"id":{"type":"string"},"total":{"type":"number"}},"required":["id","total"]}`,
	"note":     `{"type":"object","properties":{"note":{"type":"string"}},"required":["note"]}`,
	"nested":   `{"properties":{"customer":{"properties":{"tier":{"type":"string"}}},"total":{"type":"number"}}}`,
	"line":     lineSchema,
	"lines":    `{"type":"array","items":` + lineSchema + `}`,
	"tags":     `{"type":"array","items":{"type":"string"}}`,
	"ids":      `{"type":"array","items":{"type":"integer"}}`,
	"grid":     `{"type":"array","items":{"type":"array","items":{"type":"integer"}}}`,
	"number":   `{"type":"number"}`,
	"text":     `{"type":"string"}`,
	"priority": `{"enum":["low","high"]}`,
	"grade":    `{"enum":["A","B","B+"]}`,
	"either":   `{"anyOf":[{"type":"integer"},{"type":"boolean"}]}`,
	"date":     `{"type":"string","format":"date"}`,
	"contact":  `{"type":"object","properties":{"name":{"type":"string"},"due_date":{"type":["string","null"]},"age":{"type":"integer"}},"required":["name"]}`,
	"contacts": `{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}}`,
	"order":    `{"type":"object","properties":{"lines":{"type":"array","items":` + lineSchema + `}},"required":["lines"]}`,
	"pet":      `{"anyOf":[{"type":"object","properties":{"cat":{"type":"string"},"born_on":{"type":"string"}},"required":["cat"]},{"type":"string"}]}`,
	"amounts":  `{"type":"object","additionalProperties":{"type":"number"},"properties":{"unit":{"type":"string"},"note":{"type":"string"}}}`,
	"dates":    `{"type":"array","items":{"type":"string","format":"date"}}`,
	"moment":   `{"type":"string","format":"date-time"}`,
}

type edge struct {
	schema, want string
	settings     engine.Settings
	response     engine.Response
}

func readEdges(tb testing.TB) []edge {
	tb.Helper()
	text, err := os.ReadFile("testdata/edges.txt")
	if err != nil {
		tb.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	var edges []edge
	for ; len(lines) >= 3; lines = lines[3:] {
		name, option, _ := strings.Cut(lines[0], " ")
		schemaText, ok := schemas[name]
		if !ok {
			tb.Fatalf("no schema is named %q", name)
		}
		e := edge{schema: schemaText, want: lines[2]}
		e.response.Text = strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(lines[1])
		switch option {
		case "finished":
			e.response.Stop = engine.StopFinished
		case "limit":
			e.response.Stop = engine.StopLimit
		default:
			e.settings.Locale = option
		}
		edges = append(edges, e)
	}
	return edges
}

func TestEdges(t *testing.T) {
	for _, c := range readEdges(t) {
		e := newEngine(t, c.schema, c.settings)
		got := judgeSoundly(t, e, c.response)
		want := strings.SplitN(c.want, " ", 3)
		var ok bool
		switch want[0] {
		case "accept":
			ok = got.Verdict == engine.Accept
		case "reject":
			ok = got.Verdict == engine.Reject && (len(want) < 2 || got.Faults[0].Kind == want[1]) &&
				(len(want) < 3 || len(got.Suggestions) > 0 && sameJSON(t, string(got.Suggestions[0].Data), want[2]))
		default:
			ok = got.Verdict == engine.Repair && sameJSON(t, string(got.Data), c.want)
		}
		if !ok {
			t.Errorf("%q\nwant %s\ngot  %s", c.response.Text, c.want, summary(got))
		}
	}
}
