package console_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/ui/termtest"
)

// newCopiedDesk has bills of which every tenth has the total of the prompt's example, which is not in its source.
func newCopiedDesk(t *testing.T, count int) desk {
	t.Helper()
	var lines []string
	for i := range count {
		total := 1000 + i*37%count
		source := fmt.Sprintf("Bill of firm %d. Total due: %d.00", i, total)
		if i%10 == 9 {
			total = 123
		}
		lines = append(lines, line(fmt.Sprintf("bill-%04d", i), fmt.Sprintf(`{"total": %d}`, total), source))
	}
	return newBillDesk(t, "", lines...)
}

func firstBills(screen string, count int) []string {
	found := regexp.MustCompile(`bill-\d+`).FindAllString(screen, -1)
	return found[:min(count, len(found))]
}

func waitForBills(term *termtest.Terminal, want ...string) {
	term.WaitUntil(strings.Join(want, ", "), func(screen string) bool { return slices.Equal(firstBills(screen, len(want)), want) })
}

// goToTotal presses a key until the pane at the foot is about the total.
func goToTotal(term *termtest.Terminal, key string) {
	for !regexp.MustCompile(`(│|─|┃|━) /total `).MatchString(term.Screen()) {
		before := term.Screen()
		term.Type(key)
		term.WaitUntil("the next field", func(screen string) bool { return screen != before })
	}
}

func TestFields_LeadsToTheRecordsOfAValueAndTakesAProposal(t *testing.T) {
	t.Parallel()
	d := newCopiedDesk(t, 50)
	term := d.reviewAt(80, 24)
	term.Type("]]")
	term.Wait("5× 123", "in_source?")
	goToTotal(term, "j")
	term.Type("1", "*", "o", termtest.Enter)
	term.Wait("/total:123", "Reopened 5 records", " 5 held")
	term.Type("u", termtest.Esc)
	term.Wait("Fields of bill.json", " 0 held", "it would hold 5")

	term.Type(" ")
	term.Wait("5 more records now held", " 5 held", "Expected: in_source")
	if config := d.read("seam.toml"); !strings.Contains(config, "/total") {
		t.Errorf("seam.toml has no expectation:\n%s", config)
	}

	term.Type("d")
	term.Wait("Remove an expectation", "/total is in the source")
	term.Type(termtest.Enter)
	term.Wait("5 more records now approved", " 0 held", "it would hold 5")
	if config := d.read("seam.toml"); strings.Contains(config, "/total") {
		t.Errorf("seam.toml still has the expectation:\n%s", config)
	}
}

func TestTable_ShowsTheValuesOfLongResponses(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	var lines []string
	for i := range 30 {
		lines = append(lines, line(fmt.Sprintf("bill-%04d", i), fmt.Sprintf(`{"total": %d, "terms": "%s"}`, 7000+i, strings.Repeat("so ", 30_000)), ""))
	}
	d.write("in.jsonl", strings.Join(lines, ""))
	d.run("load", "--no-schema", "in.jsonl")
	term := d.reviewAt(80, 24)
	term.Type("]")
	term.Wait("7000", "7010", "so so", "│ /total  7000")
	term.Type("G", "f") // the filter does not wait for a frame to show the value
	term.Wait("/total:7029", "1 of 1")
}

func TestTable_SortsFiltersAndDecidesTheRowUnderTheCursor(t *testing.T) {
	t.Parallel()
	for _, count := range []int{50, 5000} { // the longer is sorted beside the keys
		d := newCopiedDesk(t, count)
		term := d.reviewAt(80, 24)
		term.Type("]")
		term.Wait("h l column")
		goToTotal(term, "l")
		term.Type("s")
		term.WaitUntil("the end of the sort", func(screen string) bool {
			return strings.Contains(screen, "total ▲") && !strings.Contains(screen, "Sorting")
		})
		waitForBills(term, "bill-0009", "bill-0019", "bill-0029")
		term.Type("j", "x")
		term.Wait("Discarded bill-0019")

		term.Type(termtest.Enter)
		term.Wait("bill-0029  ACCEPT")
		term.Type(termtest.Esc)
		term.Wait("total ▲")
		term.Type("F")
		term.Wait("-/total:123", fmt.Sprintf("1 of %s", map[int]string{50: "45", 5000: "4,500"}[count]))
		waitForBills(term, "bill-0000")
		term.Type("-")
		term.Wait("1 hidden")
		d.quit(term)
		if got := d.run("list", "--where", "state:discarded"); !slices.Equal(firstBills(got, 2), []string{"bill-0019"}) {
			t.Errorf("the discarded records are\n%s", got)
		}
	}
}

func TestTableAndRecords_ShareTheFilterAndTheCursor(t *testing.T) {
	t.Parallel()
	term := newCopiedDesk(t, 200).reviewAt(80, 24)
	term.Type("jj", "]")
	term.Wait("h l column", "3 of 200")
	goToTotal(term, "l")
	term.Type("G", "f", "j", "[")
	term.Wait("/total:123", "bill-0019  ACCEPT", "2 of 20")
	term.Type(termtest.Esc)
	term.Wait("Riskiest first", "bill-0019  ACCEPT", "20 of 200")
	term.Type("]")
	term.Wait("h l column", "Riskiest first", "20 of 200")
}

func TestAudit_TakesOneKeyForEachAndGoesOnAfterQuitting(t *testing.T) {
	t.Parallel()
	d := newCopiedDesk(t, 200)
	term := termtest.Start(t, d.command("audit"), 80, 24)
	term.Wait("Audit of 200 records", "none checked yet", "Total due")
	term.Type(strings.Repeat(" ", 30))
	term.Wait("30 checked, 0 wrong")
	d.quit(term)

	term = termtest.Start(t, d.command("audit"), 80, 24)
	term.Wait("30 checked, 0 wrong")
	term.Type(strings.Repeat(" ", 30))
	term.Wait("60 checked, 0 wrong: at most 4.5% are false", "more without an error would show 2%")
	term.Type("f")
	term.Wait("61 checked, 1 wrong", "Wrong at /total", " 1 held")

	term.Type("e", "7", termtest.Enter)
	term.Wait("62 checked, 2 wrong", "An edited record counts as wrong")
	term.Type("a")
	term.Wait("space right", " 1 held")
	term.Type("uuu")
	term.Wait("60 checked, 0 wrong", " 0 held")
}
