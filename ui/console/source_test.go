package console_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/ui/termtest"
)

const (
	billSchema = `{"type": "object", "properties": {"vendor": {"type": "string"}, "day": {"type": "string", "format": "date"},
		"net": {"type": "number"}, "total": {"type": "number"}}}`
	shiftRight = "\x1b[1;2C"
	shiftDown  = "\x1b[1;2B"
)

var billSource = "From Borealis Paper Mills\nIssued 14 Aug 2026\n" + strings.Repeat("Terms apply.\n", 80) + "Net 100.00\nTotal due $1,106.86"

func newBillDesk(t *testing.T, config string, lines ...string) desk {
	t.Helper()
	d := newDesk(t)
	d.write("bill.json", billSchema)
	d.write("seam.toml", config)
	d.write("in.jsonl", strings.Join(lines, ""))
	d.run("load", "--no-learn", "--schema", "bill.json", "in.jsonl")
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

func TestSource_ALongOneIsMarkedOnceItHasBeenSearched(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, billExpectations, line("b", `{"net": 100, "total": 1016.86}`, strings.Repeat("Terms apply.\n", 30_000)+billSource))
	d.reviewAt(80, 24).Wait("Total due¹$1,106.86", "1  1106.86  in the source")
}

func TestSource_LosesTheFocusAtARecordThatHasNone(t *testing.T) {
	t.Parallel()
	term := newBillDesk(t, "", line("with", `{"total": 1}`, billSource), line("without", `{"total": "x"}`, "")).review()
	term.Type("b")
	term.Wait("Borealis")
	term.Type(termtest.Tab + termtest.Tab + "J" + termtest.Tab + termtest.Tab + "l")
	term.Wait("without  REJECT", "Only lists and objects fold")
}

func TestForm_LeavesTheLineInViewAndTakesThePagesSpelling(t *testing.T) {
	t.Parallel()
	page := "Toner                  1                  9,50" + strings.Repeat("\n", 10) + "Kabelbinder            2              1.234,50"
	d := newDesk(t)
	d.write("list.json", `{"properties": {"lines": {"type": "array", "items": {"type": "object", "properties": {
		"name": {"type": "string"}, "amount": {"type": "number"}, "day": {"type": "string", "format": "date"}}}}}}`)
	d.write("in.jsonl", line("b", `{"lines": [{"name": "Toner", "amount": 9.5, "day": "2026-01-01"}]}`, page))
	d.run("load", "--no-learn", "--schema", "list.json", "in.jsonl")
	term := d.reviewAt(80, 24)
	term.Type("+", "Kabel", termtest.Enter, "1.234,50", termtest.Enter, "03/04/2026")
	term.Wait("Kabelbinder            2              1.234,50", "→ 1234.50", `→ "2026-03-04" or "2026-04-03"`)
	term.Type(termtest.Enter)
	term.Wait("has two readings", "3 April 2026", "Kabelbinder")
	term.Type(termtest.Esc)
	term.Wait("Add /lines/1", "→ 1234.50")
	term.Type(termtest.Enter, termtest.Down, termtest.Enter, "a")
	term.Wait("Approved b")
	d.wantExported("b", `{"name":"Kabel","amount":1234.50,"day":"2026-04-03"}`)
}

func TestEdit_TakesThePagesSpellingAndAsksOnlyIfItMust(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, "", line("b", `{"day": "2026-01-01", "net": 1, "total": 2}`, billSource))
	term := d.reviewAt(80, 24)
	term.Type(termtest.Tab, "e", "03/04/2026")
	term.Wait(`"2026-03-04" or "2026-04-03"`)
	term.Type(termtest.Enter, termtest.Enter, "j", "e", "1,250")
	term.Wait("✓ Valid  1250")
	term.Type(shiftDown, termtest.Enter, "a")
	term.Wait("Approved b")
	d.wantExported("b", `{"day":"2026-03-04","net":1250,"total":2}`)
}

func TestOriginal_OpensOnlyADocumentAndSaysWhenItIsGone(t *testing.T) {
	t.Parallel()
	const odd = "-n $(touch ran); 'x'.txt"
	d := newDesk(t)
	in := func(name string) string { return filepath.Join(d.dir, name) }
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Mkdir(in("docs"), 0o700))
	for _, viewer := range []string{"xdg-open", "open"} {
		d.write(viewer, "#!/bin/sh\nprintf '%s\\n' \"$#\" \"$1\" >>"+in("opened")+"\ncase $1 in *fails*) exit 3; esac\n")
		check(os.Chmod(in(viewer), 0o700))
	}
	var lines string
	for _, name := range []string{odd, "gone.txt", "run.sh", "link.txt", "scan.txt", "fails.txt"} {
		d.write("docs/"+name, "Total 1 for "+name)
		lines += line(name, `{"total": 1}`, "")
	}
	d.write("docs/scan.png", "")
	d.write("in.jsonl", lines+line("none", "{}", "Its own text"))
	d.run("load", "--no-schema", "--sources", "docs", "in.jsonl")
	check(errors.Join(os.Remove(in("docs/gone.txt")), os.Remove(in("docs/link.txt")), os.Symlink("run.sh", in("docs/link.txt"))))
	term := d.with("PATH="+d.dir).reviewAt(250, 30)
	for _, want := range []string{"Opening", "gone.txt is gone", "not safe to open", "not safe to open", "scan.png.", "could not open", "did not come from a file"} {
		term.Type("O")
		term.Wait(want)
		term.Type("j")
		term.WaitUntil("no notice", func(screen string) bool { return !strings.Contains(screen, want) })
	}
	docs, err := filepath.EvalSymlinks(in("docs"))
	check(err)
	term.WaitUntil("the viewers", func(string) bool { return strings.Count(d.read("opened"), "\n") == 6 })
	for _, name := range []string{odd, "scan.png", "fails.txt"} {
		if got := d.read("opened"); !strings.Contains(got, "1\n"+filepath.Join(docs, name)+"\n") {
			t.Errorf("the viewer was given\n%s", got)
		}
	}
}
