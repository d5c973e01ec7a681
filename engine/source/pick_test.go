package source_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
)

func pickerFor(tb testing.TB, text, schemaText, old string) *source.Picker {
	tb.Helper()
	compiled, err := schema.Compile([]byte(schemaText))
	if err != nil {
		tb.Fatal(err)
	}
	s, err := source.NewPicker(text, compiled.Root(), parse(tb, old), "")
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

const number, date, plain = `{"type": "number"}`, `{"type": "string", "format": "date"}`, `{"type": "string"}`

func TestAClickIsReadAsTheFieldWantsIt(t *testing.T) {
	for _, c := range []struct{ schema, old, clicked, want string }{
		{number, "1", "Total: $1,2^04.50, due now", "1204.50"},
		{number, "1", "Summe ^1.204,50 €", "1204.50"},
		{number, "1", "sales of $^1.2 million in all", "1.2 1200000"},
		{number, "1", "Umsatz ^3,4 Mio. Euro", "3.4 3400000"},
		{date, `""`, "le 14 ^aout 2026", `"2026-08-14"`},
		{date, `""`, "on ^14/08/26 10:31", `"2026-08-14"`},
		{number, "1", "|^11 230|", "11"},
		{number, "1", "^1,204 x", "1204 1.204"},
		{number, "1", "^Total 12", ""},
		{`{"type": "integer"}`, "1", "^2.5", ""},
		{`{}`, "1", "合計：^1200円", "1200"},
		{date, `""`, "Issued 14 ^Aug 2026, Oslo", `"2026-08-14"`},
		{date, `""`, "on ^03/04/2026.", `"2026-03-04" "2026-04-03"`},
		{plain, `"2026-01-01"`, "on August 14, ^2026.", `"2026-08-14"`},
		{plain, `"A-1"`, "Invoice (no. A-^10442).", `"A-10442"`},
		{plain, `"Acme Supply"`, "Vendor: Borealis ^Paper Ltd.   Page 1", `"Borealis Paper Ltd."`},
		{number, "1", "<td>1&nbsp;8^40,50&nbsp;&euro;</td>", "1840.50"},
		{plain, `"Acme Supply"`, "Hart &amp; ^Sons | 12", `"Hart & Sons"`},
		{`{"enum": ["USD", "EUR"]}`, `"x"`, "Total ^€12", `"EUR"`},
	} {
		s := pickerFor(t, strings.Replace(c.clicked, "^", "", 1), c.schema, c.old)
		var got []string
		for _, value := range s.Read(s.Around(s.WordAt(strings.Index(c.clicked, "^")))) {
			got = append(got, string(value.JSON()))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q is read as %q, want %q", c.clicked, got, c.want)
		}
	}
}

func TestPicker_SearchLeadsFromALabelToItsAmount(t *testing.T) {
	const text = "Net 10.00\nTOTAL due 12.50"
	picker := pickerFor(t, text, number, "1")
	if span, at := picker.Search("total", len(text)); text[span.Start:span.End] != "12.50" || at != strings.Index(text, "TOTAL") {
		t.Errorf("got %v at %d", span, at)
	}
	if span, _ := picker.Search("tax", 0); span != (source.Span{}) {
		t.Errorf("got %v", span)
	}
}

// FuzzStretches walks a source of any bytes in both directions, which must end and stay inside it.
func FuzzStretches(f *testing.F) {
	f.Add("Vendor: 株式会社\xff 14 Aug 2026 |\u00a0(1,204.50). " + strings.Repeat("é", 300))
	f.Fuzz(func(t *testing.T, document string) {
		for schemaText, old := range map[string]string{number: "1", date: `""`, plain: `"a b"`} {
			s := pickerFor(t, document, schemaText, old)
			for direction, first := range map[int]source.Span{1: {}, -1: {Start: len(document), End: len(document)}} {
				steps := 0
				for span := s.Next(first, direction); span.End > 0; span = s.Next(span, direction) {
					steps++
					if steps > len(document) || span.Start >= span.End {
						t.Fatalf("step %d is at %v", steps, span)
					}
				}
			}
		}
	})
}
