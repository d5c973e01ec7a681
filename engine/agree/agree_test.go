package agree_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	value, err := engine.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return &value
}

// answer takes the properties of an object, or "" for no schema.
func answer(t *testing.T, properties, value, source string) *agree.Answer {
	t.Helper()
	a := &agree.Answer{Value: parse(t, value), Source: source}
	if properties != "" {
		compiled, err := schema.Compile([]byte(`{"type":"object","properties":{` + properties + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		a.Shape, a.Asked = compiled.Root(), compiled.Root()
	}
	return a
}

func TestKey_IsSharedWithinEachGroupOnly(t *testing.T) {
	groups := [][]string{
		{`null`, `""`, `[]`, `{"a":null}`}, {`"N/A"`}, {`"unknown"`}, {`"none"`, `"None"`},
		{`1250`, `1.25e3`, `1250.00`, `"1,250.00"`, `"1250"`, `"#1250"`}, {`12.5`, `"12,50"`}, {`-12.5`}, {`"$12.50"`}, {`"€12.50"`}, {`7`}, {`"007"`},
		{`"2026-08-14"`, `"14 Aug 2026"`, `"8/14/26"`}, {`"2026-08-15"`}, {`"2026-04-03"`}, {`"03/04/2026"`, `"3.4.2026"`},
		{`"2026-08-14T10:00:00Z"`, `"2026-08-14T12:00:00+02:00"`}, {`"2026-08-14 11:00"`},
		{`"Müller, Inc."`, `"MULLER INC"`}, {`"INV-20417"`, `"inv-20417"`, `"#INV–20417"`}, {`"INV20417"`}, {`"INV-20418"`},
		{`"INV-1-23"`}, {`"INV-12-3"`}, {`"AB-CD"`}, {`"ABC-D"`}, {`"T -5"`}, {`"T 5"`}, {`"ann.lee@x.com"`, `"Ann.Lee@X.com"`}, {`"annlee@x.com"`},
		{`"GB94 NWBK 1860"`, `"GB94NWBK1860"`}, {`"12, Main St."`, `"12 main st"`},
		{`"A+"`}, {`"A-"`}, {`"A"`}, {`"C#"`}, {`"C++"`}, {`"1.5 mg"`}, {`"15 mg"`}, {`"<5"`}, {`">5"`}, {`true`}, {`false`}, {`"true"`},
		{`["a","b","a"]`, `["B","a","A"]`}, {`["a","b"]`}, {`["ab"]`},
		{`[{"a":1,"b":2},{"a":3,"b":4}]`, `[{"b":4,"a":3,"c":null},{"a":1,"b":2}]`}, {`[{"a":1,"b":4},{"a":3,"b":2}]`},
	}
	seen := map[string]string{}
	for _, group := range groups {
		key := agree.Rules{}.Key(parse(t, group[0]), nil)
		if other, taken := seen[key]; taken {
			t.Errorf("%s agrees with %s", group[0], other)
		}
		seen[key] = group[0]
		for _, text := range group[1:] {
			if (agree.Rules{}).Key(parse(t, text), nil) != key {
				t.Errorf("%s does not agree with %s", text, group[0])
			}
		}
	}
}

func TestUniqueKey_NeedsEveryValue(t *testing.T) {
	key := func(text string) (string, bool) {
		return agree.Rules{}.UniqueKey(parse(t, text), []tree.Path{"/number", "/lines/*/qty"}, nil)
	}
	first, _ := key(`{"number":"A-1","lines":[{"qty":1},{"qty":2}]}`)
	if second, ok := key(`{"number":"a-1","lines":[{"qty":2},{"qty":1}],"total":3}`); !ok || first != second {
		t.Error("the same values have two keys")
	}
	for _, number := range []string{`""`, `null`, `"N/A"`} {
		if _, ok := key(`{"number":` + number + `,"lines":[{"qty":1}]}`); ok {
			t.Errorf("a record with the number %s has a key", number)
		}
	}
}

func TestDifferences_NamesTheConflicts(t *testing.T) {
	const text, pair = `"v":{"type":"string"}`, `"v":{"type":"array","prefixItems":[{},{}]}`
	filled := `[{"n":1,"d":"General"},{"n":2,"d":"General"},{"n":3,"d":"General"}]`
	blank := strings.ReplaceAll(filled, "General", "")
	for _, c := range []struct{ properties, ours, theirs, source, want string }{
		{"", `"2026-08-14"`, `"2026-08-14T23:30:00-05:00"`, "", ""},
		{"", `"2026-08-14 10:00"`, `"2026-08-14 11:00"`, "", "/v"},
		{"", `"2026-08-15"`, `"2026-08-14T10:00:00Z"`, "", "/v"},
		{"", `["2026-01-02","2026-03-04"]`, `["2026-03-04T09:00:00Z","2026-01-02T09:00:00Z"]`, "", ""},
		{"", `"2026-03-04T10:00:00"`, `"2026-03-04 10:00"`, "", ""},
		{"", `"Apt 1 23"`, `"Apt 12 3"`, "", "/v"},
		{"", `"DE12 3456 7890"`, `"DE1234567890"`, "", ""},
		{text, `"1.10"`, `"1.1"`, "", "/v"},
		{text, `"12.50"`, `"12.5"`, "", ""},
		{`"v":{"enum":["mW","MW"]}`, `"mW"`, `"MW"`, "", "/v"},
		{pair, `[-0.12,51.5]`, `[51.5,-0.12]`, "", "/v/0 /v/1"},
		{`"v":{"type":"array","minItems":2,"maxItems":2}`, `[1,2]`, `[2,1]`, "", "/v/0 /v/1"},
		{"", `[1,2]`, `[2,1]`, "", ""},
		{"", `[{"s":"A-1","q":1},{"s":"B-2","q":2}]`, `[{"s":"C-3"},{"s":"B-2","q":7},{"s":"#A-1","q":1}]`, "", "/v/1/q /v/2"},
		{"", `[{"s":"A-1"},{"s":"A-1"}]`, `[{"s":"A-1"}]`, "", "/v/1"},
		{"", `{"a":{"b":null}}`, `{}`, "", ""},
		{"", `{"a":{"b":1}}`, `{}`, "", "/v/a"},
		{"", `5`, `{"a":1}`, "", "/v"},
		{`"v":{"properties":{"a":{}}}`, `{"a":1,"stray":1}`, `{"a":1,"stray":2}`, "", ""},

		// Free text is the model's own wording, and not a name, an address or a quotation.
		{"", `"The customer cannot log in"`, `"Signing in fails for this user"`, "", ""},
		{"", `"The customer cannot log in"`, `null`, "", ""},
		{"", `"客户无法登录系统并且要求尽快退款"`, `"用户登录失败所以希望马上退款"`, "", ""},
		{"", `"12 Main Street, Springfield, Illinois"`, `"14 Main Street, Springfield, Illinois"`, "", "/v"},
		{"", `"steel bolts with zinc coating"`, `"brass nuts with no coating"`, "Item: steel bolts with zinc coating", "/v"},
		{"", `"net 30 days from invoice"`, `"net 60 days from invoice"`, "", "/v"},
		{"", `"Login broken"`, `"Refund wanted"`, "", "/v"},

		// A default is no conflict where the source is silent too.
		{"", filled, blank, "Claims 1, 2 and 3", ""},
		{"", filled, blank, "Claims 1, 2 and 3, General", "/v/0/d /v/1/d /v/2/d"},
		{"", filled, blank, "", "/v/0/d /v/1/d /v/2/d"},
		{"", `"General"`, `""`, "Claim 1", "/v"},
	} {
		ours, theirs := answer(t, c.properties, `{"v":`+c.ours+`}`, c.source), answer(t, c.properties, `{"v":`+c.theirs+`}`, c.source)
		if got := conflicts(agree.Rules{}, ours, theirs); got != c.want {
			t.Errorf("%s and %s conflict at %q, want %q", c.ours, c.theirs, got, c.want)
		}
	}
}

func conflicts(rules agree.Rules, ours, theirs *agree.Answer) string {
	var pointers []string
	for _, d := range rules.Differences(ours, theirs) {
		if d.Kind == agree.Conflict {
			pointers = append(pointers, d.Pointer)
		}
	}
	return strings.Join(pointers, " ")
}

func TestDifferences_KeepsToThePathsOfAgree(t *testing.T) {
	ours := answer(t, "", `{"a":1,"lines":[{"q":1,"p":1}],"why":"it is the first one"}`, "")
	theirs := answer(t, "", `{"a":2,"lines":[{"q":2,"p":1},{"q":3}],"why":"as it came before all"}`, "")
	for path, want := range map[tree.Path]string{"/a": "/a", "/lines/*/p": "", "/lines/*/q": "/lines/0/q /lines/1", "/why": "/why", "": "/a /lines/0/q /lines/1"} {
		rules, _ := agree.NewRules("", []tree.Path{path})
		if got := conflicts(rules, ours, theirs); got != want {
			t.Errorf("under %q they conflict at %q, want %q", path, got, want)
		}
	}
}

func TestDifferences_LeavesOutWhatOneAnswerWasNotAskedFor(t *testing.T) {
	old, wider := answer(t, `"a":{}`, `{"a":1}`, ""), answer(t, `"a":{},"b":{}`, `{"a":1,"b":2}`, "")
	rechecked := &agree.Answer{Value: old.Value, Shape: wider.Shape, Asked: old.Asked}
	forgetful := answer(t, `"a":{},"b":{}`, `{"a":1}`, "")
	if got := fmt.Sprintf("%q %q %q", conflicts(agree.Rules{}, old, wider), conflicts(agree.Rules{}, rechecked, wider), conflicts(agree.Rules{}, forgetful, wider)); got != `"" "" "/b"` {
		t.Errorf("got %s", got)
	}
}

func TestCarry(t *testing.T) {
	const oldLines, newLines = `"lines":{"items":{"properties":{"sku":{},"qty":{}}}}`, `"lines":{"items":{"properties":{"sku":{},"qty":{},"tax":{}}}}`
	for _, c := range []struct{ before, kept, after, newer, want string }{
		{`"a":{}`, `{"a":-1}`, `"a":{},"b":{}`, `{"b":2,"a":1}`, `{"b":2,"a":-1} []`},
		{`"a":{},"b":{}`, `{"a":1}`, `"a":{},"b":{},"c":{}`, `{"a":1,"b":2,"c":3}`, `{"a":1,"c":3} []`},
		{`"a":{},"b":{}`, `{"a":1,"b":5}`, `"a":{},"c":{}`, `{"c":3}`, `{"c":3,"a":1} [/b]`},
		{`"zip":{"type":"integer"}`, `{"zip":2134}`, `"zip":{"type":"string"}`, `{"zip":"2134"}`, `{"zip":"2134"} []`},
		{oldLines, `{"lines":[{"sku":"A","qty":9},{"sku":"B","qty":2},{"sku":"C","qty":3}]}`,
			newLines, `{"lines":[{"sku":"B","qty":2,"tax":20},{"sku":"A","qty":1,"tax":10}]}`,
			`{"lines":[{"sku":"A","qty":9,"tax":10},{"sku":"B","qty":2,"tax":20},{"sku":"C","qty":3}]} [/lines/2]`},
		{oldLines, `{"lines":[{"sku":"B","qty":2},{"sku":"X","qty":9}]}`,
			newLines, `{"lines":[{"sku":"A","qty":1,"tax":10},{"sku":"B","qty":2,"tax":20},{"sku":"C","qty":3,"tax":30}]}`,
			`{"lines":[{"sku":"B","qty":2,"tax":20},{"sku":"X","qty":9}]} [/lines/1]`},
	} {
		value, dropped := agree.Rules{}.Carry(answer(t, c.before, c.kept, ""), answer(t, c.after, c.newer, ""))
		if got := fmt.Sprintf("%s %v", value.JSON(), dropped); got != c.want {
			t.Errorf("%s carried to %s is %s, want %s", c.kept, c.newer, got, c.want)
		}
	}
}
