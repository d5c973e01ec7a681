package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/ui/termtest"
)

const (
	billSchema = `{"type": "object", "properties": {"vendor": {"type": "string"}, "day": {"type": "string", "format": "date"},
		"net": {"type": "number"}, "total": {"type": "number"}}}`
	shiftRight = "\x1b[1;2C"
)

var billSource = "From Borealis Paper Mills\nIssued 14 Aug 2026\n" + strings.Repeat("Terms apply.\n", 80) + "Net 100.00\nTotal due $1,106.86"

func newBillDesk(t *testing.T, config string, lines ...string) desk {
	t.Helper()
	d := newDesk(t)
	d.write("bill.json", billSchema)
	d.write("seam.toml", config)
	d.write("in.jsonl", strings.Join(lines, ""))
	d.run("load", "--schema", "bill.json", "in.jsonl")
	return d
}

// mouse returns a report of a button at the first cell of a text on the screen.
func mouse(t *testing.T, term *termtest.Terminal, button int, text string) string {
	t.Helper()
	term.Wait(text)
	before, _, _ := strings.Cut(term.Screen(), text)
	rows := strings.Split(before, "\n")
	return fmt.Sprintf("\x1b[<%d;%d;%dM", button, len([]rune(rows[len(rows)-1]))+1, len(rows))
}

func TestSource_ScrollsToTheValueAndGivesOneByKey(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, "", line("b", "```json\n"+`{"vendor": "Acme", "day": "2026-04-08", "net": 100, "total": 1}`+"\n```", billSource))
	term := d.reviewAt(80, 24)
	term.Wait("REPAIR", "[fields]", "From Borealis")
	term.Type(termtest.Tab, "p", "bor", shiftRight, termtest.Enter, "j", "p", termtest.Enter, "j")
	term.Wait("Net 100.00")
	term.Type("j", "p", "total")
	term.Wait("Becomes 1106.86")
	term.Type(termtest.Enter, "a")
	term.Wait("Approved b")
	d.wantExported("b", `{"vendor":"Borealis Paper","day":"2026-08-14","net":100,"total":1106.86}`)
}

func TestSource_GivesAValueByClickOrDrag(t *testing.T) {
	t.Parallel()
	const press, drag = 0, 32
	d := newBillDesk(t, "", line("b", `{"vendor": "Acme", "day": "2026-04-08"}`, billSource))
	term := d.reviewAt(160, 50)
	term.Type(mouse(t, term, press, "Borealis"), mouse(t, term, drag, "Mills"), termtest.Enter, termtest.Tab, "j")
	term.Wait(`was "Acme"`)
	click := mouse(t, term, press, "Aug")
	term.Type(click, click, "a")
	term.Wait("Approved b")
	d.wantExported("b", `{"vendor":"Borealis Paper Mills","day":"2026-08-14"}`)
}
