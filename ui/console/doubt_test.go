package console_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/ui/termtest"
)

const billExpectations = `[schemas."bill.json".expect]
in_source = ["/total", "/net"]
agree = ["/vendor", "/total", "/net"]
holds = {net-is-less = "net < total"}
`

func TestDoubt_IsSettledByAChoiceOrApprovedAsItIs(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, billExpectations,
		line("swapped", `{"vendor": "Not in it", "net": 100, "total": 1016.86}`, billSource), line("true", `{"net": 7, "total": 8}`, billSource))
	term := d.reviewAt(80, 24)
	term.Wait(" 2 held", "DOUBTED", "? total", "$1,106.86", "1  1106.86  in the source, settles the doubt", "approve as it is")
	if strings.Contains(term.Screen(), "? vendor") {
		t.Error("a value that nobody expects in the source is marked")
	}
	term.Type("e", "5")
	term.Wait("? /total: 5 is not in the source")
	term.Type(termtest.Esc)
	term.Wait("1  1106.86")
	term.Type("1", "a")
	term.Wait("Approved swapped. u", "not-in-source  1 of 2")
	d.wantExported("swapped", `"total":1106.86`)
	term.Type("n")
	term.Wait("not-in-source  2 of 2", "7 is not in the source")
	term.Type("a")
	term.Wait("Approved true, in spite of the doubts", "In spite of 2 doubts", " 0 held")
	d.wantExported("true", `"total":8`)
}

func TestRemark_StandsBesideItsRecord(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, "", line("guessed", `{"total": 3} The total is a wild guess.`, ""), line("plain", "{\"total\": 4} It includes\nthe\x1bc tax.", ""))
	term := d.reviewAt(80, 24)
	term.Wait("DOUBTED", `may disown its answer: "The total is a wild guess."`, "» The total is a wild guess.")
	term.Type("a")
	term.Wait("in spite of the doubts", "» It includes the␛c tax.")
}

func TestDemo_OpensOnASubtotalAndOffersADroppedLine(t *testing.T) {
	t.Parallel()
	term := termtest.Start(t, newDesk(t).command("demo"), 80, 24)
	term.Wait("DOUBTED", "? total", `follows "Subtotal"`)
	term.Type("/", "doubt:omitted", termtest.Enter)
	term.Wait("no item has line", "1 of 3")
	term.Type("1", "a")
	term.Wait("2 of 3")
	term.Type(ctrlC)
	term.Exit()
}

func TestDoubt_BulkApprovalSaysWhatItOverrules(t *testing.T) {
	t.Parallel()
	term := newBillDesk(t, billExpectations, line("a", `{"total": 3}`, billSource), line("b", `{"total": 4}`, billSource)).review()
	term.Type("*", "a")
	term.Wait("2  will be approved", "2  of them in spite of their doubts")
}

func TestDisagreement_IsSettledFieldByField(t *testing.T) {
	t.Parallel()
	d := newBillDesk(t, billExpectations,
		line("doc", `{"vendor": "Borealis", "day": "2026-08-14", "net": 14, "total": 1106.86}`, billSource),
		line("doc", `{"vendor": "Terms", "day": "2026-08-14", "net": 100, "total": 2026}`, billSource),
		line("next", `{"total": 3}`, billSource))
	term := d.reviewAt(80, 24)
	term.Type(termtest.Enter)
	term.Wait("[answers]", `✓ "Borealis"`, `2 "Terms"`, "2 2026", "1 of 3")
	if strings.Contains(term.Screen(), "/day") {
		t.Error("a field on which the answers agree is shown")
	}
	term.Type("1", "2")
	term.Wait("✓ 100", "3 of 3")
	term.Type("1", "a")
	term.Wait("1 other superseded", "next  DOUBTED", " 1 held")
	if got, want := d.run("export", "--bare"), `{"vendor":"Borealis","day":"2026-08-14","net":100,"total":1106.86}`+"\n"; got != want {
		t.Errorf("the export is %s, want %s", got, want)
	}
	term.Type("u")
	term.Wait("Undid", "2 documents: 2 held")
	term.Type(termtest.Esc)
	term.Wait("Riskiest first", "1 of 2")
}

func TestDisagreement_ShowsOnlyTheItemsThatDiffer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("list.json", `{"type": "object", "properties": {"lines": {"type": "array", "items": {"type": "object"}}}}`)
	d.write("in.jsonl", line("doc", `{"lines": [{"sku": "A-1", "qty": 1}, {"sku": "B-2", "qty": 2}]}`, billSource)+
		line("doc", `{"lines": [{"sku": "C-3", "qty": 3}, {"sku": "B-2", "qty": 7}, {"sku": "A-1", "qty": 1}]}`, billSource))
	d.run("load", "--schema", "list.json", "in.jsonl")
	term := d.review()
	term.Type(termtest.Enter)
	term.Wait("[answers]", "/lines/1/qty", "/lines/2", "1 of 2")
	term.Type("2")
	term.Wait("✓ 7", "2 of 2")
	term.Type("2")
	term.Wait(`✓ "C-3" 3`)
	term.Type("a")
	term.Wait("Approved doc")
	if got, want := d.run("export", "--bare"), `{"lines":[{"sku":"A-1","qty":1},{"sku":"B-2","qty":7},{"sku":"C-3","qty":3}]}`+"\n"; got != want {
		t.Errorf("the export is %s, want %s", got, want)
	}
}

func TestList_ANameIsTakenForAllAndRemembered(t *testing.T) {
	t.Parallel()
	short := func(id string) string { return line(id, `{"vendor": "MÜLLER", "net": 100, "total": 110}`, "Bill "+id) }
	d := newBillDesk(t, `[schemas."bill.json"]`, short("early"))
	d.write("vendors.csv", "name\nMüller GmbH\n")
	d.write("seam.toml", `schemas."bill.json".expect.in_list.vendors = {file = "vendors.csv", match = {"/vendor" = "name"}}`+"\n")
	d.write("held.jsonl", short("one")+short("two"))
	d.run("load", "--schema", "bill.json", "held.jsonl")
	term := d.review("--where", "verdict:accept")
	term.Wait(" 2 held")
	term.Type("j")
	term.Wait("not in the list vendors", `1  "Müller GmbH"`)
	term.Type("1", "A")
	term.Wait("2  match")
	term.Type(termtest.Tab)
	term.Wait("3  match")
	term.Type("r", termtest.Enter)
	term.Wait("Remembered in seam.toml", " 0 held")
	d.write("later.jsonl", short("later"))
	d.run("load", "--schema", "bill.json", "later.jsonl")
	for _, id := range []string{"early", "one", "two", "later"} {
		d.wantExported(id, "Müller GmbH")
	}
}

func TestDoubt_AllFirstChoicesAreOneStepAndTheNextOpenRecordFollows(t *testing.T) {
	t.Parallel()
	const page = "Net 4,125.38\nTotal due 4,950.46"
	d := newBillDesk(t, billExpectations, line("both", `{"net": 4152.38, "total": 4905.46}`, page),
		line("fine", `{"net": 100}`, billSource), line("last", `{"total": 3}`, billSource))
	term := d.reviewAt(80, 24)
	term.Wait("0 takes all 2 first choices")
	term.Type("0")
	term.Wait("Took 2 choices", "FIXED")
	term.Type("u")
	term.Wait("Undid", "0 takes all 2 first choices")
	term.Type("0", "a")
	term.Wait("Approved both. u", "last  DOUBTED")
	d.wantExported("both", `{"net":4125.38,"total":4950.46}`)
}
