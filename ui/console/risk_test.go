package console_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/seam/seam/ui/termtest"
)

func TestRisk_GoesOnFromTheHeldIntoTheUnchecked(t *testing.T) {
	t.Parallel()
	sound := func(id string) string { return line(id, `{"total": 1106.86}`, billSource) }
	twice := line("twice", `{"total": 12}`, "Total 12")
	d := newBillDesk(t, billExpectations, sound("one"), line("passed", `{"total": 3}`, billSource), twice, twice,
		line("false", `{"total": 1016.86}`, billSource), sound("last"))
	term := d.reviewAt(120, 30)
	term.Wait("5 documents: 2 held, 0 checked, 3 unchecked", "passed  DOUBTED", "1 of 5")
	term.Type("j", "1", "a")
	term.Wait("one  ACCEPT  unchecked", "3 of 5", "a confirm")
	term.Type("a")
	term.Wait("last  ACCEPT  unchecked", "1 held, 2 checked, 2 unchecked", "1 of the last 2 were false")
	term.Type("x")
	term.Wait("twice  ACCEPT  unchecked", "2 of the last 3 were false")
	term.Type("u")
	term.Wait("last  ACCEPT  unchecked", "4 of 5", "1 of the last 2 were false")
	term.Type("a", "a")
	term.Wait("passed  DOUBTED", "1 of 5")
	if status := d.run("status"); !strings.HasPrefix(status, "5 documents: 1 held, 4 checked, 0 unchecked\n") {
		t.Errorf("the status is %s", status)
	}

	d.write("more.jsonl", sound("later")+line("held", `{"total": 4}`, billSource))
	d.run("load", "--schema", "bill.json", "more.jsonl")
	term.Wait("passed  DOUBTED", "1 of 7")
	term.Type("G", "k")
	term.Wait("held  DOUBTED", "6 of 7")
	term.Type("b")
	term.Wait("All records", "one  ACCEPT  approved", "1 of 8")
}

func TestRisk_SaysWhenToAudit(t *testing.T) {
	t.Parallel()
	term := newCopiedDesk(t, 30).reviewAt(80, 24)
	term.Type(strings.Repeat("a", 20))
	term.Wait("0 of last 20 false", "An audit can now")
}

// newMisreadDesk has two layouts. In the rarer, the model always takes the deposit for the total, so nothing holds those.
func newMisreadDesk(t *testing.T) desk {
	t.Helper()
	var lines strings.Builder
	for i := range 72 {
		total, other := 1000+i*37, 300+i*11
		id, page := fmt.Sprint("usual-", i), fmt.Sprintf("Borealis Paper Mills\nInvoice\nNet  %d.00\nTotal  %d.00\n", other, total)
		if i >= 60 {
			id, page = fmt.Sprint("rare-", i), fmt.Sprintf("Quill and Sons, stationers\nStatement of account\nDeposit held  %d.00\nPlease remit  %d.00\n", total, other)
		}
		lines.WriteString(line(id, fmt.Sprintf(`{"total": %d}`, total), page))
	}
	d := newDesk(t)
	d.write("bill.json", billSchema)
	d.write("in.jsonl", lines.String())
	d.run("load", "--schema", "bill.json", "in.jsonl")
	d.wantOpen(0)
	return d
}

func correctOne(d desk) *termtest.Terminal {
	term := d.reviewAt(100, 30, "--where", "id:rare-*")
	term.Type("b")
	term.Wait("rare-60  ACCEPT", "1 of 12")
	term.Type("e", "960", termtest.Enter, "a")
	term.Wait("Approved rare-60")
	return term
}

func TestLearning_HoldsTheRecordsAheadAndLeavesUndoAlone(t *testing.T) {
	t.Parallel()
	d := newMisreadDesk(t)
	term := correctOne(d)
	term.Wait("holds 11 more records", " 11 held", "DOUBTED", "2 of 12", "in the source, settles the doubt")
	term.Type("e")
	term.Wait("Edit /total", "? /total: ")
	term.Type(termtest.Esc)
	term.Wait("approve as it is")
	term.Type("u", "u")
	term.Wait("Undid: edit", "rare-60  ACCEPT  unchecked")
}

func TestLearning_CanBeTurnedOff(t *testing.T) {
	t.Parallel()
	d := newMisreadDesk(t)
	d.write("seam.toml", "learn = false\n")
	term := correctOne(d)
	time.Sleep(3 * time.Second) // nothing on the screen says that nothing has happened
	d.quit(term)
	d.wantOpen(0)
}
