package expr_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/expr"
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

func invoiceShape(t *testing.T) *schema.Shape {
	t.Helper()
	s, err := schema.Compile([]byte(invoiceSchema))
	if err != nil {
		t.Fatal(err)
	}
	return s.Root()
}

// Each case is an expression and what comes of it: nothing, a skip, its subject and failure, or an error.
var holdsCases = [][2]string{
	{`sum(lines, .qty * .price) == total`, ""},
	{`0.1 + 0.2 == 0.3 and 1_000.000000000000000000001 > 1000`, ""},
	{`abs(sum(lines, .price) - total) <= 0.01`, "/total: sum(lines, .price) is 0.3, but total is 0.5"},
	{`due >= issued and due - issued == 18 and issued + 18 == due`, ""},
	{`due < issued`, `/due: due is "1 September 2026", not before issued, which is "2026-08-14"`},
	{`total + tax > 0`, "skipped"},
	{`total + (tax ?? 1) == 1.5 and tax == null and total != nil`, ""},
	{`sum(lines, .off) == 1`, "skipped"},
	{`sum(lines, .off ?? 0) == 1`, ""},
	{`all(lines, .qty in [1, 2])`, "/lines: in lines[0], .qty is 3, not in [1, 2]"},
	{`all(lines, .off > 1)`, "/lines: in lines[0], .off is 1, not more than 1"},
	{`all(lines, .off > 0)`, "skipped"},
	{`any(lines, .price > total)`, "/total: in lines[0], .price is 0.1, not more than total, which is 0.5; in lines[1], .price is 0.2, not more than total, which is 0.5"},
	{`not paid and "a" in tags and "c" not in tags and "A-" in number`, ""},
	{`len(lines) == 2 && len(number) == 3 && lines[0].qty % 2 == 1`, ""},
	{`round(2 / 3, 2) == 0.67 and round(-2.5) == -3`, ""},
	{`max(map(lines, .price)) == 0.2 and min(total, 7, 1) == total and max(due, issued) == due`, ""},
	{`0 < total < 0.4`, "/total: total is 0.5, not less than 0.4"},
	{`paid ? total == 0 : total > 0`, ""},
	{`$env["unit price"] * 2 == 2401`, ""},
	{`tags != [] and tags == ["a", "b"] and tags != ["b", "a"] and tags != ["a"] and tags != ["a", 1]`, ""},
	{`tags == []`, `/tags: tags is ["a","b"], not []`},
	{`map(lines, .price) == [0.10, 0.2] and [issued, null] == ["14 Aug 2026", null] and [1] != [null]`, ""},
	{`lines[0] == lines[0] and lines[0] != lines[1] and lines[1] in lines and tags in [[], ["a", "b"]]`, ""},
	{`number != 1 and total in ["A-2", true, 0.5] and number not in [1, 2]`, ""},
	{`issued == "2026-08-14T23:30:00-05:00" and "2026-08-14 12:00:00" <= issued and issued < "2026-08-15T00:00:00+09:00"`, ""},
	{`"2026-08-14T10:00:00Z" < "2026-08-14T11:00:00Z" and "2026-08-14T10:00:00Z" == "2026-08-14T12:00:00+02:00"`, ""},
	{`total == 0 or lines[0].qty != 3 * lines[1].qty`, "/total: total is 0.5, not 0; lines[0].qty and 3 * lines[1].qty are both 3"},
	{`total > 0 and (paid or tax != null)`, "/total: paid is false; tax is null"},
	{`not (total > 0 and due > issued)`, `/total: total is 0.5, more than 0; due is "1 September 2026", after issued, which is "2026-08-14"`},
	{`not (total < 0 or 0.5 == total)`, "/total: total is 0.5"},
	{`"a" not in tags`, `/tags: "a" is in tags, which is ["a","b"]`},
	{`total > 0 ? paid : true`, "/total: total is 0.5, more than 0; paid is false"},
	{`(paid ? 1 : 2) == -total`, "/total: paid ? 1 : 2 is 2, but -total is -0.5"},
	{`all(lines, .qty * .price > 0.25)`, "/lines: in lines[1], .qty * .price is 0.2, not more than 0.25"},
	{`all([tags], all(#, # == "a"))`, `/tags: in [tags][0][1], # is "b", not "a"`},
	{`any([], paid)`, "/paid: any([], paid) is false"},
	{`any([1, 2, 3, 4, 5, 6], paid)`, "/paid: in [1, 2, 3, 4, 5, 6][0], paid is false; in [1, 2, 3, 4, 5, 6][1], paid is false; " +
		"in [1, 2, 3, 4, 5, 6][2], paid is false; in [1, 2, 3, 4, 5, 6][3], paid is false; and so on"},
	{`all(lines, 1 / (.qty - 1) > 0)`, "/lines: in lines[1], 1 / (.qty - 1) > 0 cannot be worked out: it divides by zero"},
	{`extra.anything > 1`, "skipped"},
	{`number > 1`, `/number: number > 1 cannot be worked out: "A-1" is not a number`},
	{`1 / (total - 0.5) > 0`, "/total: 1 / (total - 0.5) > 0 cannot be worked out: it divides by zero"},
	{`1e300` + strings.Repeat(` * 1e300`, 9) + ` > 0`, ": " + strings.Repeat("1e+300 * ", 9)[:80] + "… cannot be worked out: a result is over the limit of 2000 digits"},
	{strings.Repeat(`all(lines, `, 30) + `true` + strings.Repeat(`)`, 30), "/lines: it cannot be worked out: it takes more than the limit of 2000000 steps"},

	{`totl > 0`, `the schema has no field "totl"; did you mean "total"?`},
	{`sum(lines, .cost) > 0`, `the schema has no field "cost"`},
	{`total + 1`, "the expression must be true or false, as a comparison is"},
	{`sum(total) > 0`, "sum needs a list"},
	{`paid == 1`, "the two sides of == are never of one type"},
	{`total ** 2 > 0`, "the operator ** is not part of this language"},
	{`now() > due`, "there is no function now; the functions are abs, round, len, sum, min, max, all, any and map"},
	{`total >`, "unexpected token EOF, at character 7"},
	{strings.Repeat(`1 < (`, 40) + `1` + strings.Repeat(` ? 1 : 1) < 1`, 40), "? needs something that is true or false"},
	{strings.Repeat(`1 < (`, 40) + `true` + strings.Repeat(` ? 1 : 1) < 1`, 40), "the expression is over the limit of 4096 terms"},
}

func TestExpression_Test(t *testing.T) {
	record, err := engine.Parse(invoice)
	if err != nil {
		t.Fatal(err)
	}
	report := func(text string) string {
		e, err := expr.Compile(text, invoiceShape(t), "")
		if err != nil {
			return err.Error()
		}
		switch outcome := e.Test(&record); {
		case outcome.Skipped:
			return "skipped"
		case outcome.Failure != "":
			return e.Subject + ": " + outcome.Failure
		}
		return ""
	}
	for _, c := range holdsCases {
		if got := report(c[0]); got != c[1] {
			t.Errorf("%s:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestExpression_Reads(t *testing.T) {
	for text, want := range map[string]string{
		`total > 0`:                           "[/total]",
		`sum(lines, .qty * .price) == total`:  "[/lines/*/qty /lines/*/price /total]",
		`all(lines ?? [], .price <= total)`:   "[/lines /lines/*/price /total]",
		`lines[0].qty == len(tags)`:           "[/lines/0/qty /tags]",
		`any(tags, # == "total")`:             "[/tags/*]",
		`$env["unit price"] > extra?.a.b`:     "[/unit price /extra/a/b]",
		`all(map(lines, .qty), # > 0)`:        "[/lines/*/qty]",
		`total + (tax ?? 0) > 0 or total < 0`: "[/total /tax]",
	} {
		e, err := expr.Compile(text, invoiceShape(t), "")
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := fmt.Sprint(e.Reads); got != want {
			t.Errorf("%s reads %s, want %s", text, got, want)
		}
	}
}

func TestCompile_NamesAFieldThatTheSchemaLacks(t *testing.T) {
	_, err := expr.Compile(`sum(lines, .cost) > 0`, invoiceShape(t), "")
	if missing, ok := errors.AsType[*schema.NoFieldError](err); !ok || missing.Path != "/lines/*/cost" {
		t.Errorf("got %v", err)
	}
}

// FuzzExpression holds that any expression on any value ends in an error, a short failure, a skip or nothing.
func FuzzExpression(f *testing.F) {
	for _, c := range holdsCases {
		if len(c[0]) < 200 {
			f.Add(c[0], `1e1000`)
		}
	}
	f.Fuzz(func(t *testing.T, text, total string) {
		e, err := expr.Compile(text, nil, "")
		record, invalid := engine.Parse(strings.Replace(invoice, "0.5", total, 1))
		if err != nil || invalid != nil {
			return
		}
		if outcome := e.Test(&record); outcome.Skipped && outcome.Failure != "" || len(outcome.Failure) > 2000 {
			t.Errorf("got %+v", outcome)
		}
	})
}
