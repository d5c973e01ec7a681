package edit

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/sourceview"
)

func stretcherFor(tb testing.TB, text, schemaText, old string) *stretcher {
	tb.Helper()
	compiled, err := schema.Compile([]byte(schemaText))
	if err != nil {
		tb.Fatal(err)
	}
	s, err := newStretcher(text, fields.Field{Node: store.Tree([]byte(old)), Shape: compiled.Root()}, "")
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

const number, date, text = `{"type": "number"}`, `{"type": "string", "format": "date"}`, `{"type": "string"}`

func TestAClickIsReadAsTheFieldWantsIt(t *testing.T) {
	for _, c := range []struct{ schema, old, clicked, want string }{
		{number, "1", "Total: $1,2^04.50, due now", "1204.50"},
		{number, "1", "Summe ^1.204,50 €", "1204.50"},
		{number, "1", "sales of $^1.2 million in all", "1.2 1200000"},
		{number, "1", "|^11 230|", "11"},
		{number, "1", "^1,204 x", "1204 1.204"},
		{number, "1", "^Total 12", ""},
		{`{"type": "integer"}`, "1", "^2.5", ""},
		{`{}`, "1", "合計：^1200円", "1200"},
		{date, `""`, "Issued 14 ^Aug 2026, Oslo", `"2026-08-14"`},
		{date, `""`, "on ^03/04/2026.", `"2026-03-04" "2026-04-03"`},
		{text, `"2026-01-01"`, "on August 14, ^2026.", `"2026-08-14"`},
		{text, `"A-1"`, "Invoice (no. A-^10442).", `"A-10442"`},
		{text, `"Acme Supply"`, "Vendor: Borealis ^Paper Ltd.   Page 1", `"Borealis Paper Ltd."`},
		{`{"enum": ["USD", "EUR"]}`, `"x"`, "Total ^€12", `"EUR"`},
	} {
		s := stretcherFor(t, strings.Replace(c.clicked, "^", "", 1), c.schema, c.old)
		var got []string
		for _, value := range s.read(s.trimmed(s.around(s.wordFrom(strings.Index(c.clicked, "^"))))) {
			got = append(got, string(value.JSON()))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q is read as %q, want %q", c.clicked, got, c.want)
		}
	}
}

// FuzzStretches walks a source of any bytes in both directions, which must end and stay inside it.
func FuzzStretches(f *testing.F) {
	f.Add("Vendor: 株式会社\xff 14 Aug 2026 |\u00a0(1,204.50). " + strings.Repeat("é", 300))
	f.Fuzz(func(t *testing.T, document string) {
		for schemaText, old := range map[string]string{number: "1", date: `""`, text: `"a b"`} {
			s := stretcherFor(t, document, schemaText, old)
			for direction, first := range map[int]sourceview.Span{1: s.wordFrom(0), -1: s.wordBefore(len(document))} {
				steps := 0
				for span := s.next(first, direction); span.End > 0; span = s.next(s.neighbour(span, direction), direction) {
					if steps++; steps > len(document) || span.Start >= span.End {
						t.Fatalf("step %d is at %v", steps, span)
					}
				}
			}
		}
	})
}
