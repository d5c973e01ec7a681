package console_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/ui/termtest"
)

func (d desk) writeBatch(name string, batch sample.Batch) {
	d.t.Helper()
	var lines strings.Builder
	if err := batch.Write(&lines); err != nil {
		d.t.Fatal(err)
	}
	d.write(name, lines.String())
}

func (d desk) wantOpen(want int) {
	d.t.Helper()
	if got := d.counts().Open; got != want {
		d.t.Fatalf("%d records are open, want %d", got, want)
	}
}

func TestSameFix_ClearsTwoHundredAndTheNextBatch(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.writeBatch("today.jsonl", sample.Batch{Seed: 1, Count: 20_000, Defective: 200, Only: "us-dollars"})
	d.writeBatch("tomorrow.jsonl", sample.Batch{Seed: 2, Count: 300, Defective: 30, Only: "us-dollars"})
	term := d.review("--schema", "invoice", "today.jsonl")
	term.Wait("Loaded 20,000 records", " 200 held")
	term.Type("]]]")
	term.Wait(`"US Dollars"`, "Open records by first fault")

	term.Type(termtest.Enter, "1", "A")
	term.Wait("200  match", "200  will become valid")
	term.Type(termtest.Enter)
	term.Wait(" 0 held")
	d.wantOpen(0)

	term.Type("u")
	term.Wait("Undid", " 200 held")
	d.wantOpen(200)
	term.Type(termtest.CtrlR)
	term.Wait("Redid", " 0 held")

	term.Type("A", "r", termtest.Enter)
	term.Wait("Remembered in seam.toml")
	d.run("load", "--schema", "invoice", "tomorrow.jsonl")
	term.Wait("20,300 documents", " 0 held")
	if got := d.run("export", "--where", "batch:2 verdict:repair"); strings.Count(got, `"currency":"USD"`) != 30 {
		t.Errorf("the next batch is exported as %.500s", got)
	}

	term.Type("]]]]")
	term.Wait("saved-fix:", `set it to "USD"`)
	term.Type("d", termtest.Enter)
	term.Wait("Removed the fix")
	if config := d.read("seam.toml"); strings.Contains(config, "US Dollars") {
		t.Errorf("seam.toml still holds the fix:\n%s", config)
	}
	d.quit(term)
}

func TestSameFix_GivesEachRecordItsOwnReading(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "path:/issued")
	term.Type("1", "A", "r", termtest.Enter)
	term.Wait("approved 2", "Remembered")
	d.wantExported("inv-6", "2026-03-04")
	d.wantExported("inv-10", "2026-05-06")
	if config := d.read("seam.toml"); !strings.Contains(config, "en-US") {
		t.Errorf("seam.toml holds no locale:\n%s", config)
	}
}

func TestSameFix_RefusesAFieldThatWasMissing(t *testing.T) {
	t.Parallel()
	term := newLoadedDesk(t).review("--where", "fault:required")
	term.Type("e", "A-7", termtest.Enter, "A")
	term.Wait("cannot be offered to other records")
}

func TestSetting_JudgesTheOpenRecordsAgain(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "path:/issued")
	term.Type("s", termtest.Down, termtest.Enter)
	term.Wait("2  reject, open → repair, approved")
	term.Type(termtest.Enter)
	term.Wait("moved 2 records")
	d.wantExported("inv-6", "2026-04-03")
}

func TestMarks_AskFirstAndUndoAfterARestart(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	open := d.counts().Open
	term := d.review("--where", "fault:enum")
	term.Type("*", " ", "x")
	term.Wait("Discard 3 marked records?")
	d.wantOpen(open)
	term.Type(termtest.Enter)
	term.Wait("Discarded 3 records", "inv-3", "inv-11")
	d.wantOpen(open - 3)
	d.quit(term)

	term = d.review()
	term.Type("u")
	term.Wait("Undid")
	d.wantOpen(open)
}

func TestDecide_AsksBeforeOverrulingAnotherReviewer(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review("--where", "id:inv-3")
	term.Wait("REJECT  open")
	d.with("SEAM_USER=ben").run("discard", "3")
	term.Wait("ben decided it")
	term.Type("o")
	term.Wait("decided by ben, whom this overrules")
	if got := d.counts().Discarded; got != 1 {
		t.Errorf("%d records are discarded before the answer, want 1", got)
	}
}

func TestKeysThatCannotActSayWhy(t *testing.T) {
	t.Parallel()
	term := newLoadedDesk(t).review("--where", "id:inv-3")
	for _, c := range [][2]string{
		{"a", "Cannot approve inv-3"},
		{"9", "There is no suggestion 9"},
		{"A", "Fix one record first"},
		{"u", "nothing to undo"},
		{"E", "Set $VISUAL or $EDITOR"},
		{"Z", "Z is not a key here"},
		{ctrlZ, "no shell here"},
		{termtest.Paste("xxx"), "never taken as keys"},
		{"]]]a", "a has nothing to act on here"},
	} {
		term.Type(c[0])
		term.Wait(c[1])
	}
}

func TestFilter_CompletesNegatesAndPointsAtMistakes(t *testing.T) {
	t.Parallel()
	term := newLoadedDesk(t).review()
	term.Type("/", "verdict:rejct", termtest.Enter)
	term.Wait("▾", "rejct")
	term.Type(termtest.CtrlU, "verd", termtest.Tab, "rej", termtest.Tab, " -fault:enum", termtest.Enter)
	term.Wait("verdict:reject -fault:enum", "1 of 4")
	term.Type("/", termtest.CtrlU, "みなと", termtest.Enter)
	term.Wait("inv-5", "1 of 1 ")
}

func TestEmptyStore_LoadsRechecksAndExports(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("answers.jsonl", line("one", `{"n": 1,}`, "")+line("two", `{"n": 2}`, ""))
	d.write("small.json", `{"properties": {"n": {"maximum": 1}}}`)
	term := d.review()
	term.Type("L", "missing.jsonl", termtest.Down, "none", termtest.Enter)
	term.Wait("✗", "missing.jsonl")
	term.Type(termtest.Up, termtest.CtrlU, "ans", termtest.Tab, termtest.Enter)
	term.Wait("Loaded 2 records", "trailing-comma")
	term.Type("S", "sm", termtest.Tab, termtest.Enter)
	term.Wait("1  accept, approved → reject, open")
	term.Type(termtest.Enter, "w", "out.csv", termtest.Enter)
	term.Wait("Exported 1 record")
	if got := d.read("out.csv"); !strings.Contains(got, "one") || strings.Contains(got, "two") {
		t.Errorf("out.csv holds\n%s", got)
	}
	term.Type("w", termtest.Enter)
	term.Wait("Replace out.csv?")
}

func TestRecordsArriveWhileThePipeIsOpen(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review()
	term.Type("j")
	term.Wait("2 of 12")
	load := d.command("load", "--no-schema", "--follow", "-")
	pipe, err := load.StdinPipe()
	if err == nil {
		err = load.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = pipe.Close()
		_ = load.Wait()
	}()
	if _, err := pipe.Write([]byte(line("latecomer", "{}", ""))); err != nil {
		t.Fatal(err)
	}
	term.Wait("2 of 13")
	term.Type("G")
	term.Wait("latecomer")
}

const revenueSchema = `{"type": "object", "properties": {"vendor": {"type": "string"}, "revenue": {"type": "number"}, "day": {"type": "string", "format": "date"}}}`

func newRevenueDesk(t *testing.T, responses ...string) desk {
	t.Helper()
	d, lines := newDesk(t), ""
	for i, response := range responses {
		lines += line("r"+strconv.Itoa(i+1), response, "")
	}
	d.write("revenue.json", revenueSchema)
	d.write("in.jsonl", lines)
	d.run("load", "--schema", "revenue.json", "in.jsonl")
	return d
}

func TestSameFix_ShowsWhatIsDroppedTheLeastAlikeFirst(t *testing.T) {
	t.Parallel()
	term := newRevenueDesk(t,
		`{"revenue": "310 (in thousands)"}`, `{"revenue": "450 (in thousands)"}`, `{"revenue": "975 (in thousands)"}`,
		`{"revenue": "12 (in millions)"}`, `{"revenue": "7 employees were asked"}`,
	).review()
	term.Type("1", "A", termtest.Tab)
	order := regexp.MustCompile(`(?s)1  "7 employees were asked" → 7  drops employees.*1  "12 \(in millions\)" → 12  drops in millions.*2  like "450 \(in thousands\)" → 450  drops in thousands`)
	term.WaitUntil(order.String(), order.MatchString)
}

func TestStepsOverSeveralRecordsStayInsideTheFilter(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{
		"same fix":          "1A",
		"setting":           "s" + termtest.Enter,
		"setting on Faults": "]]]/Acme" + termtest.Enter + "s" + termtest.Enter,
		"recheck":           "S" + termtest.Enter,
		"recheck on Faults": "/" + termtest.CtrlU + termtest.Enter + "]]]/Acme" + termtest.Enter + "S" + termtest.Enter,
		"discard on Faults": "]]]/Acme" + termtest.Enter + "x",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newRevenueDesk(t, `{"vendor": "Acme", "day": "03/04/2026"}`, `{"vendor": "Brit", "day": "03/04/2026"}`, `{"vendor": "Acme", "day": "05/06/2026"}`)
			term := d.review("--where", "Acme", "--locale", "en-US")
			term.Wait("1 of 2")
			term.Type(keys, termtest.Enter)
			term.Wait(" 1 held")
			if open := d.run("list", "--where", "state:open"); !strings.Contains(open, "r2") {
				t.Errorf("the other vendor's record is not the open one:\n%s", open)
			}
		})
	}
}

func TestList_ShowsANameAndAnAmount(t *testing.T) {
	t.Parallel()
	term := newLoadedDesk(t).reviewAt(80, 24)
	term.Type("b")
	row := regexp.MustCompile(`inv-2 +Acme Supply +108`)
	term.WaitUntil(row.String(), row.MatchString)
	term.Type("jC")
	term.Wait("The list shows /number", "inv-2  A-2")
}

func TestRecheck_UsesTheFlagsOfReview(t *testing.T) {
	t.Parallel()
	responses := []string{`{"day": "03/04/2026"}`, `{"revenue": "3 kg"}`, `{"revenue": 1,}`, `{"revenue": 500}`}
	flags := []string{"--locale", "en-GB", "--trust", "unit", "--off", "trailing-comma", "--schema", "small.json"}
	inConsole, byCommand := newRevenueDesk(t, responses...), newRevenueDesk(t, responses...)
	for _, d := range []desk{inConsole, byCommand} {
		d.write("small.json", strings.Replace(revenueSchema, `"number"`, `"number", "maximum": 100`, 1))
	}
	byCommand.run(append([]string{"recheck"}, flags...)...)
	term := inConsole.review(flags...)
	term.Type("S", termtest.Enter, termtest.Enter)
	term.Wait("moved 4 records")
	inConsole.wantExported("r1", "2026-04-03")
	if got, want := inConsole.run("list"), byCommand.run("list"); got != want {
		t.Errorf("the console left\n%s\nand the command\n%s", got, want)
	}
}
