package expect_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

const (
	invoiceSchema = `{"type":"object","properties":{
		"number":{"type":"string"},"issued":{"type":"string"},"due":{"type":"string"},"paid":{"type":"boolean"},
		"total":{"type":"number","minimum":0},"tax":{"type":["number","null"]},"unit price":{"type":"string"},
		"revenue":{"type":"number","description":"In thousands of euros"},"extra":{"type":"object"},
		"tags":{"type":"array","items":{"type":"string"}},
		"lines":{"type":"array","items":{"type":"object","properties":{"qty":{"type":"integer"},"price":{"type":"number"},"off":{"type":"number"}}}}}}`
	invoice = `{"number":"A-1","issued":"2026-08-14","due":"1 September 2026","paid":false,"total":0.5,"tax":null,"unit price":"$1,200.50",
		"tags":["a","b"],"lines":[{"qty":3,"price":0.1,"off":1},{"qty":1,"price":0.2}]}`
)

func parse(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	value, err := engine.Parse(text)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return &value
}

func compile(tb testing.TB, x expect.Expectations) (*expect.Set, error) {
	tb.Helper()
	s, err := schema.Compile([]byte(invoiceSchema))
	if err != nil {
		tb.Fatal(err)
	}
	return expect.Compile(x, s, "")
}

// report tests a value, and returns a line for each doubt and each skip.
func report(t *testing.T, x expect.Expectations, value, source string) string {
	t.Helper()
	set, err := compile(t, x)
	if err != nil {
		return err.Error()
	}
	return describe(set.Test(parse(t, value), source))
}

func describe(doubts []expect.Doubt, skipped []string) string {
	var lines []string
	for _, doubt := range doubts {
		line := doubt.Error()
		for _, choice := range doubt.Choices {
			line += " -> " + string(choice.Value)
		}
		lines = append(lines, line)
	}
	for _, name := range skipped {
		lines = append(lines, "skipped "+name)
	}
	return strings.Join(lines, "\n")
}

func holds(text string) expect.Expectations {
	return expect.Expectations{Holds: map[string]string{"x": text}}
}

func TestHolds(t *testing.T) {
	for text, want := range map[string]string{
		`total > 0`:       "",
		`total > 1`:       "/total: x: total is 0.5, not more than 1",
		`total + tax > 0`: "skipped x",
		`totl > 0`:        `expect.holds.x: the schema has no field "totl"; did you mean "total"?`,
	} {
		if got := report(t, holds(text), invoice, ""); got != want {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestHolds_NamesItsDoubt(t *testing.T) {
	set, err := compile(t, holds(`total > 1`))
	if err != nil {
		t.Fatal(err)
	}
	if doubts, _ := set.Test(parse(t, invoice), ""); len(doubts) != 1 || doubts[0].Name != "x" {
		t.Errorf("got %v", doubts)
	}
}

func TestInSource(t *testing.T) {
	in := func(paths ...string) expect.Expectations { return expect.Expectations{InSource: paths} }
	const otherOrder = " is in the source only if its day and month are read in another order than those of the record's other dates -> "
	both := expect.Expectations{InSource: []string{"/total"}, Holds: map[string]string{"adds": "abs(sum(lines, .price) - total) <= 0.01"}}
	for _, c := range []struct {
		x                   expect.Expectations
		value, source, want string
	}{
		{in("/number", "/paid", "/tax", "/due", "/issued"), `{"number":"","paid":true,"tax":null,"due":"N/A"}`, "nothing", ""},
		{in("/lines/*/price", "/lines"), `{"lines":[{"price":5},{"qty":2,"price":7}]}`, "5 and 2", "/lines/1/price: 7 is not in the source"},
		{in("/total", "/number"), `{"total":5,"number":"A"}`, " ", "there is no source in which to look for its values"},
		{in("/total"), `{}`, "", ""},
		{in("/total"), `{"total":-160.86}`, "106.86", "/total: -160.86 is not in the source"},
		{in("/revenue"), `{"revenue":9677000}`, "(in millions) 9,677", ""},
		{in("/revenue"), `{"revenue":9677}`, "€9,677,000", ""},
		{in("/revenue"), `{"revenue":9677}`, "9,677", ""},
		{in("/revenue"), `{"revenue":9677}`, "(in millions) 9,677 or 1.25 a share", "/revenue: 9677 is not in the source in this field's unit -> 9677000"},
		{both, `{"total":35.5,"lines":[{"price":10},{"price":20.5}]}`, "10, 20.50, 53.50, total 30.50",
			"/total: 35.5 is not in the source -> 30.5 -> 53.5\n/total: adds: sum(lines, .price) is 30.5, but total is 35.5 -> 30.5"},
		{both, `{"total":30.5,"lines":[{"price":10}]}`, "10, 20.50, total 30.50", "/total: adds: sum(lines, .price) is 10, but total is 30.5"},
		{in("/issued", "/due"), `{"issued":"2026-04-03","due":"2026-05-03"}`, "03/04/2026, due 03/05/2026", ""},
		{in("/issued", "/due"), `{"issued":"2026-03-04","due":"2026-04-03"}`, "03/04/2026, due 04/03/2026", ""},
		{in("/issued", "/due"), `{"issued":"2026-03-04","due":"2026-05-03"}`, "03/04/2026, due 03/05/2026",
			`/issued: "2026-03-04"` + otherOrder + `"2026-04-03"` + "\n" + `/due: "2026-05-03"` + otherOrder + `"2026-03-05"`},
		{in("/lines/price"), `{}`, "", `expect.in_source: /lines/price: the schema has a list there, so "price" must be a key of its items, as in /*/price`},
		{in("total"), `{}`, "", `expect.in_source: "total" is not a JSON Pointer: it must start with /`},
		{expect.Expectations{Unique: []string{"/total/x"}}, `{}`, "", `expect.unique: /total/x: the schema has nothing inside the value before "x"`},
	} {
		if got := report(t, c.x, c.value, c.source); got != c.want {
			t.Errorf("%s in %q:\n got %q\nwant %q", c.value, c.source, got, c.want)
		}
	}
}
