package expect_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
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
	doubts, skipped := set.Test(parse(t, value), source)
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

var holdsCases = [][2]string{
	{`sum(lines, .qty * .price) == total`, ""},
	{`0.1 + 0.2 == 0.3 and 1_000.000000000000000000001 > 1000`, ""},
	{`abs(sum(lines, .price) - total) <= 0.01`, "/total: x: 0.3 is not 0.5"},
	{`due >= issued and due - issued == 18 and issued + 18 == due`, ""},
	{`due < issued`, `/due: x: "1 September 2026" is not before "2026-08-14"`},
	{`total + tax > 0`, "skipped x"},
	{`total + (tax ?? 1) == 1.5 and tax == null and total != nil`, ""},
	{`sum(lines, .off) == 1`, "skipped x"},
	{`sum(lines, .off ?? 0) == 1`, ""},
	{`all(lines, .qty in [1, 2])`, "/lines: x: 3 is not in [1, 2]"},
	{`all(lines, .off > 1)`, "/lines: x: 1 is not more than 1"},
	{`all(lines, .off > 0)`, "skipped x"},
	{`any(lines, .price > total)`, "/total: x: it is false"},
	{`not paid and "a" in tags and "c" not in tags and "A-" in number`, ""},
	{`len(lines) == 2 && len(number) == 3 && lines[0].qty % 2 == 1`, ""},
	{`round(2 / 3, 2) == 0.67 and round(-2.5) == -3`, ""},
	{`max(map(lines, .price)) == 0.2 and min(total, 7, 1) == total and max(due, issued) == due`, ""},
	{`0 < total < 0.4`, "/total: x: 0.5 is not less than 0.4"},
	{`paid ? total == 0 : total > 0`, ""},
	{`$env["unit price"] * 2 == 2401`, ""},
	{`extra.anything > 1`, "skipped x"},
	{`number > 1`, `/number: x: it cannot be worked out: "A-1" is not a number`},
	{`1 / (total - 0.5) > 0`, "/total: x: it cannot be worked out: it divides by zero"},
	{`1e300` + strings.Repeat(` * 1e300`, 9) + ` > 0`, "x: it cannot be worked out: a result is over the limit of 2000 digits"},
	{strings.Repeat(`all(lines, `, 30) + `true` + strings.Repeat(`)`, 30), "/lines: x: it cannot be worked out: it takes more than the limit of 2000000 steps"},

	{`totl > 0`, `expect.holds.x: the schema has no field "totl"; did you mean "total"?`},
	{`sum(lines, .cost) > 0`, `expect.holds.x: the schema has no field "cost"`},
	{`total + 1`, "expect.holds.x: the expression must be true or false, as a comparison is"},
	{`sum(total) > 0`, "expect.holds.x: sum needs a list"},
	{`paid == 1`, "expect.holds.x: the two sides of == are never of one type"},
	{`total ** 2 > 0`, "expect.holds.x: the operator ** is not part of this language"},
	{`now() > due`, "expect.holds.x: there is no function now; the functions are abs, round, len, sum, min, max, all, any and map"},
	{`total >`, "expect.holds.x: unexpected token EOF, at character 7"},
	{strings.Repeat(`1 < (`, 40) + `1` + strings.Repeat(` ? 1 : 1) < 1`, 40), "expect.holds.x: ? needs something that is true or false"},
	{strings.Repeat(`1 < (`, 40) + `true` + strings.Repeat(` ? 1 : 1) < 1`, 40), "expect.holds.x: the expression is over the limit of 4096 terms"},
}

func TestHolds(t *testing.T) {
	for _, c := range holdsCases {
		if got := report(t, holds(c[0]), invoice, ""); got != c[1] {
			t.Errorf("%s:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

// FuzzHolds holds that any expression on any value ends in an error, a doubt, a skip or nothing.
func FuzzHolds(f *testing.F) {
	for _, c := range holdsCases {
		if len(c[0]) < 200 {
			f.Add(c[0], `1e1000`)
		}
	}
	f.Fuzz(func(t *testing.T, text, total string) {
		set, err := expect.Compile(holds(text), nil, "")
		value, invalid := parseOrError(strings.Replace(invoice, "0.5", total, 1))
		if err != nil || invalid != nil {
			return
		}
		if doubts, skipped := set.Test(value, total); len(doubts)+len(skipped) > 1 || len(doubts) == 1 && len(doubts[0].Message) > 2000 {
			t.Errorf("got %v and %v", doubts, skipped)
		}
	})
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
			"/total: 35.5 is not in the source -> 30.5 -> 53.5\n/total: adds: 30.5 is not 35.5 -> 30.5"},
		{both, `{"total":30.5,"lines":[{"price":10}]}`, "10, 20.50, total 30.50", "/total: adds: 10 is not 30.5"},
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

func TestKey_IsSharedWithinEachGroupOnly(t *testing.T) {
	groups := [][]string{
		{`null`, `""`, `[]`, `{"a":null}`}, {`"N/A"`}, {`"unknown"`}, {`"none"`, `"None"`},
		{`1250`, `1.25e3`, `1250.00`, `"1,250.00"`, `"1250"`}, {`12.5`, `"12,50"`}, {`-12.5`}, {`"$12.50"`}, {`"€12.50"`}, {`7`}, {`"007"`},
		{`"2026-08-14"`, `"14 Aug 2026"`, `"8/14/26"`}, {`"2026-08-15"`}, {`"2026-04-03"`}, {`"03/04/2026"`, `"3.4.2026"`},
		{`"2026-08-14T10:00:00Z"`, `"2026-08-14T12:00:00+02:00"`}, {`"2026-08-14 11:00"`},
		{`"Müller, Inc."`, `"MULLER INC"`}, {`"INV-20417"`, `"inv 20417"`, `"#INV20417"`}, {`"INV-20418"`},
		{`"A+"`}, {`"A-"`}, {`"A"`}, {`"C#"`}, {`"C++"`}, {`"1.5 mg"`}, {`"15 mg"`}, {`"<5"`}, {`">5"`}, {`true`}, {`false`}, {`"true"`},
		{`["a","b","a"]`, `["B","a","A"]`}, {`["a","b"]`}, {`["ab"]`},
		{`[{"a":1,"b":2},{"a":3,"b":4}]`, `[{"b":4,"a":3,"c":null},{"a":1,"b":2}]`}, {`[{"a":1,"b":4},{"a":3,"b":2}]`},
	}
	set, _ := compile(t, expect.Expectations{})
	seen := map[string]string{}
	for _, group := range groups {
		key := set.Key(parse(t, group[0]))
		if other, taken := seen[key]; taken {
			t.Errorf("%s agrees with %s", group[0], other)
		}
		seen[key] = group[0]
		for _, text := range group[1:] {
			if set.Key(parse(t, text)) != key {
				t.Errorf("%s does not agree with %s", text, group[0])
			}
		}
	}
}

func TestUniqueKey_NeedsEveryValue(t *testing.T) {
	set, _ := compile(t, expect.Expectations{Unique: []string{"/number", "/lines/*/qty"}})
	key := func(text string) string {
		key, ok := set.UniqueKey(parse(t, text))
		return cmp.Or(key, fmt.Sprint(ok))
	}
	if key(`{"number":"A-1","lines":[{"qty":1},{"qty":2}]}`) != key(`{"number":"a1","lines":[{"qty":2},{"qty":1}],"total":3}`) {
		t.Error("the same values have two keys")
	}
	for _, number := range []string{`""`, `null`, `"N/A"`} {
		if got := key(`{"number":` + number + `,"lines":[{"qty":1}]}`); got != "false" {
			t.Errorf("a record with the number %s has the key %q", number, got)
		}
	}
}
