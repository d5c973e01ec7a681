package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

// BenchmarkCorpus judges real responses. SEAM_CORPUS names a folder with NAME.schema.json and
// NAME.jsonl, whose lines have a "response".
func BenchmarkCorpus(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("SEAM_CORPUS"), "*.schema.json"))
	if len(paths) == 0 {
		b.Skip("set SEAM_CORPUS to a folder of responses")
	}
	for _, path := range paths {
		schemaText, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		task := strings.TrimSuffix(path, ".schema.json")
		e, responses := newEngine(b, string(schemaText), engine.Settings{}), readResponses(b, task+".jsonl")
		b.Run(filepath.Base(task), func(b *testing.B) {
			b.ReportAllocs()
			var out []byte
			for b.Loop() {
				for _, response := range responses {
					result := e.Judge(response)
					out = result.AppendMembers(out[:0])
				}
			}
		})
	}
}

func readResponses(b *testing.B, path string) []engine.Response {
	b.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	var responses []engine.Response
	for line := range bytes.Lines(text) {
		var row struct{ Response string }
		if err := json.Unmarshal(line, &row); err != nil {
			b.Fatal(err)
		}
		responses = append(responses, engine.Response{Text: row.Response})
	}
	return responses
}

// BenchmarkBrokenLists judges lists of phrases from a source, whose quotes and commas are often wrong or missing.
func BenchmarkBrokenLists(b *testing.B) {
	words := strings.Fields(`the room was not very clean and staff don't care "quiet" (twice) price, 27" guests' 2019 breakfast`)
	forms := []string{`"%s", `, `"%s", `, `"%s", `, `"%s" `, `'%s', `, `%s, `, `"%s, `, `%s", `}
	random := rand.New(rand.NewPCG(1, 2))
	responses := make([]engine.Response, 500)
	for i := range responses {
		var list, source []byte
		for phrase := range 30 {
			random.Shuffle(len(words), func(x, y int) { words[x], words[y] = words[y], words[x] })
			text := strings.Join(words[:2+random.IntN(4)], " ")
			source = fmt.Appendf(source, "%s. ", text)
			if phrase%5 == 0 {
				list = fmt.Appendf(list, forms[random.IntN(len(forms))], text)
			}
		}
		responses[i] = engine.Response{Text: "[" + string(list) + "]", Source: string(source)}
	}
	worker := newEngine(b, schemas["tags"], engine.Settings{}).NewWorker()
	for b.Loop() {
		for _, response := range responses {
			worker.Judge(response)
		}
	}
}

// BenchmarkStream compares a 1 MB list of invoices in 4-byte chunks with judging it whole.
func BenchmarkStream(b *testing.B) {
	e := newEngine(b, `{"type":"array","items":{"type":"object","required":["number","total"],"properties":{
		"number":{"type":"string"},"vendor":{"type":"string"},"issued":{"type":"string","format":"date"},
		"currency":{"enum":["USD","EUR"]},"lines":`+schemas["lines"]+`,"total":{"type":"number","minimum":0}}}}`, engine.Settings{})
	list := []byte("[")
	for i := 0; len(list) < 1e6; i++ {
		list = fmt.Appendf(list, `{"number": "INV-%d", "vendor": "Borealis Paper", "issued": "2026-03-%02d", "currency": "EUR", `+
			`"lines": [{"sku": "TONER-%d", "qty": %d}, {"sku": "PAPER-A4", "qty": 5}], "total": %d.50},`+"\n", i, 1+i%28, i%90, 1+i%7, 17*i)
	}
	text := strings.TrimSuffix(string(list), ",\n") + "]"
	list = []byte(text)
	b.Run("whole", func(b *testing.B) {
		for b.Loop() {
			if e.Judge(engine.Response{Text: text}).Verdict != engine.Accept {
				b.Fatal("the list is not accepted")
			}
		}
	})
	for name, open := range map[string]func(func(engine.Event)) *engine.Stream{"fields": e.NewStream, "items": e.NewItemStream} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := open(func(engine.Event) {})
				for i := 0; i < len(list); i += 4 {
					_, _ = s.Write(list[i:min(i+4, len(list))])
				}
				s.Close(engine.StopFinished, "")
			}
		})
	}
}

// BenchmarkHugeEnum judges 200 near misses of an enum with 10,000 members, under a schema that is new each time.
func BenchmarkHugeEnum(b *testing.B) {
	random, members := rand.New(rand.NewPCG(1, 2)), make([]string, 10_000)
	for i := range members {
		members[i] = strconv.FormatUint(random.Uint64()>>8, 36) + " ltd"
	}
	text := []byte(`{"properties":{"vendor":{"enum":["` + strings.Join(members, `","`) + `"]}}}`)
	for b.Loop() {
		compiled, err := schema.Compile(text)
		if err != nil {
			b.Fatal(err)
		}
		e, err := engine.New(compiled, engine.Settings{})
		if err != nil {
			b.Fatal(err)
		}
		for _, member := range members[:200] {
			if result := e.Judge(engine.Response{Text: `{"vendor":"_x` + member[1:] + `"}`}); len(result.Suggestions) == 0 {
				b.Fatalf("nothing is suggested for a slip in %q", member)
			}
		}
	}
}
