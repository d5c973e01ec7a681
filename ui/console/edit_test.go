package console_test

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/reask/provider/providertest"
	"github.com/seam/seam/ui/termtest"
)

const (
	ctrlC = "\x03"
	ctrlZ = "\x1a"
	ctrlW = "\x17"
)

func TestField_IsValidatedAsItIsTyped(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "id:inv-11")
	term.Type("e", "gb", termtest.Enter) // picks from the enum, and moves on to the next fault
	term.Type("e", "qx")
	term.Wait("Edit /total", "✗ /total", `"qx"`)
	term.Type(ctrlW, "108.00")
	term.Wait("✓ Valid")
	term.Type(termtest.Enter, "a")
	term.Wait("Approved inv-11")
	d.wantExported("inv-11", `"currency":"GBP"`)
	d.wantExported("inv-11", `"total":108.00`)
	term.Type("VV")
	term.Wait(`[-"on request"-]{+108.00+}`)
}

func TestField_SavedAsItWasIsNoEdit(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("in.jsonl", line("whole", `{"total": 1250}`, "")+line("cut", `{"total": 12`, ""))
	d.run("load", "--no-schema", "in.jsonl")
	for id, keys := range map[string]string{"whole": "e", "cut": "ee"} {
		term := d.review("--where", "id:"+id)
		term.Type(keys)
		term.Wait("Edit /total")
		term.Type(termtest.Enter)
		term.Wait("Nothing changed.")
	}
	d.wantExported("whole", `{"total":1250}`)
	if got := d.run("list", "--where", "fault:cut-off"); !strings.Contains(got, "cut-off") {
		t.Errorf("the cut-off record lost its fault: %q", got)
	}
}

func TestFields_AddAndDeleteListItems(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "id:inv-2")
	term.Type(termtest.Tab, "jjjjj", "d", "+", "lines/1", termtest.Enter)
	term.Type("123", termtest.Enter, "A4 paper, box", termtest.Enter, "two", termtest.Enter, "9.50", termtest.Enter)
	term.Wait(`does not allow "two"`)
	term.Type("2", termtest.CtrlS, "a")
	term.Wait("Approved inv-2")
	d.wantExported("inv-2", `"lines":[{"sku":"PAPER","qty":1,"price":65.5},{"sku":"123","description":"A4 paper, box","qty":2,"price":9.50}]`)
}

func TestFields_FoldShowThePathAndMoveASubtree(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("order.json", `{"required": ["ship_to"], "properties": {"ship_to": {"type": "object"}, "lines": {"type": "array"}}}`)
	d.write("in.jsonl", line("long", `{"lines": [`+strings.Repeat(`{"sku": "PEN", "qty": 1},`, 40)+`{"sku": "INK", "ship_to": {"city": "Oslo"}}]}`, ""))
	d.run("load", "--schema", "order.json", "in.jsonl")
	term := d.reviewAt(80, 24)
	term.Type(termtest.Tab, "G", "k")
	term.Wait(`▸40  "INK" "Oslo"`)
	term.Type("l", "j", "j")
	term.Wait("/lines/40/ship_to")
	term.Type("m")
	term.Wait("/ship_to", "makes it valid")
	term.Type(termtest.Enter, "g", "h")
	term.Wait("▸lines", "[41 items]", "city")
	term.Type("a")
	term.Wait("Approved long", "FIXED  approved")
	d.wantExported("long", `{"sku":"INK"}],"ship_to":{"city":"Oslo"}}`)
}

func TestTypedTextOutlivesASignal(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		d := newLoadedDesk(t)
		for _, typed := range [][2]string{{"c", "ring the vendor"}, {termtest.Tab + "jjjjj+lines/2" + termtest.Enter, "ring the bell"}} {
			term := d.review("--where", "id:inv-2")
			term.Type(typed[:]...)
			term.Wait(typed[1])
			term.Signal(signal)
			if status := term.Exit(); status != 0 {
				t.Fatalf("after %v the console ended with status %d:\n%s", signal, status, term.Output())
			}
		}
		term := d.review("--where", "id:inv-2")
		term.Wait("¶ ring the vendor")
		term.Type("t", termtest.CtrlEnd)
		term.Wait(`"sku": "ring the bell"`)
	}
}

func TestText_UnfinishedEditOutlivesTheConsole(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("in.jsonl", line("cut", "Sure:\n{\"tab\":\t\"a\", \"total\": 12", ""))
	d.run("load", "--no-schema", "in.jsonl")
	term := d.review()
	term.Type("t", termtest.CtrlEnd, "50", termtest.CtrlS)
	term.Wait("Not saved")
	term.Type(".0", ctrlC)
	term.Exit()

	term = d.review()
	term.Wait("unfinished edit")
	term.Type("t", termtest.CtrlEnd, termtest.Paste("0\r}"))
	term.Wait("✓ Valid", "once corrected for")
	term.Type(termtest.CtrlS, "a")
	term.Wait("Approved cut")
	d.wantExported("cut", `{"tab":"a","total":1250.00}`)
}

func TestText_IsKeptWhenAnotherReviewerGetsThereFirst(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "id:inv-7")
	term.Type("e", "MINE-7")
	term.Wait("✓ Valid")
	d.with("SEAM_USER=ben").run("discard", "7")
	term.Type(termtest.Enter)
	term.Wait("ben", "REJECT  discarded")
	term.Type("t")
	term.Wait("MINE-7")
}

func TestExternalEditor_TakesArguments(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t).with("EDITOR=sh replace.sh EUR")
	d.write("replace.sh", `sed "s/US Dollars/$1/" "$2" > edited && cat edited > "$2"`)
	term := d.review("--where", "id:inv-3")
	term.Type("E")
	term.Wait(`was "US Dollars"`, "✓ Valid")
	term.Type("a")
	term.Wait("Approved inv-3")
	d.wantExported("inv-3", `"currency":"EUR"`)
}

// longLine returns a response of about 5 MB on one line, whose closing bracket is missing.
func longLine() string {
	return "[" + strings.Repeat(`{"sku":"TONER","text":"`+strings.Repeat("lorem ipsum ", 40)+`"},`, 10_000) + `"the end"`
}

func TestText_ScrollsAndEditsFiveMegabytesOnOneLine(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("in.jsonl", line("long", longLine(), ""))
	d.run("load", "--no-schema", "in.jsonl")
	term := d.review()
	term.Wait(`end"`, "^")
	term.Type(termtest.Tab, "g")
	term.Wait(` 1  [{"sku"`)
	term.Type("t", termtest.CtrlEnd, "]", termtest.CtrlS, "a")
	term.Wait("Approved long")
	if got := d.run("export", "--bare"); got != longLine()+"]\n" {
		t.Errorf("the export has %d bytes, and is not the response with its bracket", len(got))
	}
}

func TestRetry_ShowsEachAttemptAsADiff(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	var shown struct{ Partial json.RawMessage }
	if err := json.Unmarshal([]byte(strings.Split(d.run("check", "--schema", "invoice", "batch.jsonl"), "\n")[2]), &shown); err != nil {
		t.Fatal(err)
	}
	with := func(currency string) providertest.Reply {
		return providertest.Answer(strings.Replace(string(shown.Partial), "US Dollars", currency, 1))
	}
	server := providertest.New(t, provider.OpenAI, with("Dollars"), with("USD"))

	term := d.review("--where", "id:inv-3")
	term.Type("R", server.Endpoint.BaseURL, termtest.Down, "mender", termtest.Enter)
	term.Wait("Unchecked: approved by retry")
	term.Type("VV")
	term.Wait("Attempt 1  REJECT", `[-"US Dollars"-]{+"Dollars"+}`)
	term.Type(termtest.Tab, "G")
	term.Wait(`[-"Dollars"-]{+"USD"+}`)
}
