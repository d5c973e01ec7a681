package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
)

const payment = `{"oneOf":[
	{"type":"object","properties":{"method":{"const":"card"},"last4":{"type":"string"}},"required":["method","last4"]},
	{"type":"object","properties":{"method":{"const":"bank"},"iban":{"type":"string"}},"required":["method","iban"]}]}`

func listViolations(violations []Violation) string {
	var lines []string
	for _, v := range violations {
		lines = append(lines, fmt.Sprintf("%s@%s: %s", v.Kind, v.Path, v.Message))
	}
	return strings.Join(lines, "\n")
}

func TestViolations_Messages(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"enum":["USD","EUR","GBP"]}`, `"US Dollars"`, `enum@: "US Dollars" is not one of USD, EUR, GBP`},
		{`{"enum":["10%",1.50,null]}`, `"1.50"`, `enum@: "1.50" is not one of "10%", 1.50, null`},
		{`{"enum":[1,2,3,4,5,6,7,8,9,10,11,12,13]}`, `0`, `enum@: 0 is not one of 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 1 more`},
		{`{"const":{"a":1}}`, `{"a":2}`, `enum@: expected {"a":1}, but found an object`},
		{`{"type":"integer","minimum":5}`, `"4"`, `type@: expected an integer, but found the string "4"`},
		{`{"type":["number","null"]}`, `[]`, `type@: expected a number or null, but found a list`},
		{`{"minimum":1.50}`, `1`, `range@: 1 is less than the minimum of 1.50`},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","maximum":5,"exclusiveMaximum":true}`, `5`, `range@: 5 must be less than 5`},
		{`{"multipleOf":0.01}`, `1.005`, `range@: 1.005 is not a multiple of 0.01`},
		{`{"maxLength":1}`, `"` + strings.Repeat("é", 99) + `"`, `length@: "` + strings.Repeat("é", 60) + `…" is longer than the maximum of 1 character`},
		{`{"minItems":2}`, `[1]`, `length@: the list has 1 item, and needs at least 2`},
		{`{"prefixItems":[{}],"items":false}`, `[1,2]`, `length@/1: the list may have no item at this index`},
		{`{"uniqueItems":true}`, `[[1],2,[1.0]]`, `unique@: items 0 and 2 are equal, and each must be different`},
		{`{"format":"date"}`, `"soon"`, `format@: "soon" is not a date such as 2026-08-14`},
		{`{"pattern":"^(?!x)"}`, `"x"`, `pattern@: "x" does not match the pattern ^(?!x)`},
		{`{"contains":{"const":1}}`, `[2]`, `schema@: the list needs at least 1 item fitting {"const":1}`},
		{`{"not":{"const":1}}`, `1`, `schema@: 1 fits what the schema rules out: {"const":1}`},
		{`{"dependentRequired":{"a/b c":["d"]}}`, `{"a/b c":1}`, `required@/d: the key "d" is missing, and is required with "a/b c"`},
		{`{"propertyNames":{"maxLength":1}}`, `{"a":1,"bc":1}`, `unknown-key@/bc: the key is not allowed: "bc" is longer than the maximum of 1 character`},
		{`{"properties":{"":{"items":{"type":"null"}},"a b/c":{"type":"null"}},"required":["z","y"],"additionalProperties":false}`, `{"x":1,"a b/c":true,"":[null,1]}`,
			`required@/z: the required key "z" is missing
required@/y: the required key "y" is missing
unknown-key@/x: the key "x" is not allowed
type@/a b~1c: expected null, but found true
type@//1: expected null, but found the number 1`},
		{`{"additionalProperties":false,"propertyNames":{"enum":["a"]},"properties":{"a":{"const":1}}}`, `{"b":1}`,
			`unknown-key@/b: the key is not allowed: expected "a", but found the string "b"`},
		{`{"allOf":[{"required":["a"]},{"required":["a"]}]}`, `{}`, `required@/a: the required key "a" is missing`},
		{`{"allOf":[{"properties":{"a":{"type":"string"}}}],"unevaluatedProperties":false}`, `{"a":1,"b":2}`,
			"type@/a: expected a string, but found the number 1\nunknown-key@/b: the key \"b\" is not allowed"},
		{`{"if":{"required":["a"]},"then":{"required":["b"]}}`, `{"a":1}`, `required@/b: the required key "b" is missing`},

		{payment, `{"method":"bank","iban":5}`, `type@/iban: expected a string, but found the number 5`},
		{payment, `{"method":"bank","last4":"1"}`, `required@/iban: the required key "iban" is missing`},
		{payment, `{"method":"cash"}`, `enum@/method: "cash" is not one of card, bank`},
		{payment, `{"method":"cash","iban":"1"}`, `enum@/method: "cash" is not one of card, bank`},
		{payment, `{}`, `required@/method: the required key "method" is missing`},
		{payment, `"card"`, `type@: expected an object, but found the string "card"`},
		{`{"anyOf":[{"enum":["a","b"]},{"type":"null"}]}`, `"c"`, `enum@: "c" is not one of a, b`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `1.5`, `type@: expected an integer or null, but found the number 1.5`},
		{`{"oneOf":[{"const":"a"},{"const":"b"}]}`, `"c"`, `enum@: "c" is not one of a, b`},
		{`{"anyOf":[{"type":"number","minimum":1},{"type":"string"}]}`, `0`, `range@: 0 is less than the minimum of 1`},
		{`{"anyOf":[{"properties":{"a":{"type":"null"}},"required":["a"]},{"properties":{"b":{"minimum":1}},"required":["b"]}]}`, `{"b":0}`, `range@/b: 0 is less than the minimum of 1`},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, `union@: the object fits none of the 2 alternatives: the required key "a" is missing; or the required key "b" is missing`},
		{`{"anyOf":[{"properties":{"a":{"type":"integer"}},"required":["a"]},{"properties":{"a":{"type":"integer"},"b":{}},"required":["a"]}]}`, `{"a":"x"}`,
			`type@/a: expected an integer, but found the string "x"`},
		{`{"oneOf":[{"minimum":1},{"maximum":5}]}`, `3`, `union@: 3 fits more than one alternative, and must fit exactly one`},
	} {
		if got := listViolations(mustCompile(t, c.schema).Root().Violations(parse(t, c.value))); got != c.want {
			t.Errorf("%s on %s\ngot  %s\nwant %s", c.schema, c.value, got, c.want)
		}
	}
}

func TestViolations_ShapeIsThatOfThePath(t *testing.T) {
	root := mustCompile(t, `{"items":`+payment+`}`).Root()
	found := root.Violations(parse(t, `[{"method":"bank"},{"method":"cash"}]`))
	if len(found) != 2 || found[0].Shape.Types() != String || len(found[1].Shape.Enum()) != 2 {
		t.Errorf("got %s", listViolations(found))
	}
}

func TestViolations_LongListGivesTheFirstHundred(t *testing.T) {
	value := parse(t, "["+strings.Repeat(`1,"a",`, 20_000)+"1]")
	found := mustCompile(t, `{"items":{"type":"string"},"maxItems":500}`).Root().Violations(value)
	if len(found) != 100 || found[0].Message != "the list has 40001 items, and may have at most 500" || found[99].Path != "/196" {
		t.Errorf("got %s", listViolations(found))
	}
}

func TestViolations_NodesThatShareChildren(t *testing.T) {
	value := parse(t, `[[[1]]]`)
	value.Children = append(value.Children, value.Children[0])
	root := mustCompile(t, `{"prefixItems":[{"items":{"items":{}}}],"items":{"items":{"items":{"type":"null"}}}}`).Root()
	if found := root.Violations(value); len(found) != 1 || found[0].Path != "/1/0/0" {
		t.Errorf("got %s", listViolations(found))
	}
}

func nested(depth int, leaf string) string {
	return strings.Repeat(`{"op":"or","arg":`, depth) + leaf + strings.Repeat("}", depth)
}

func recursiveUnion(ref string) string {
	return strings.ReplaceAll(`{"$dynamicAnchor":"node","anyOf":[{"type":"integer"},
		{"type":"object","properties":{"op":{"const":"and"},"arg":REF}},
		{"type":"object","properties":{"op":{"enum":["or"]},"arg":REF}},
		{"type":"object","properties":{"op":{"const":"not"},"arg":REF}}]}`, "REF", ref)
}

// The plain library takes 3 to the power of the depth on these.
func TestValid_RecursiveUnionIsLinear(t *testing.T) {
	for _, reference := range []string{`{"$ref":"#"}`, `{"$dynamicRef":"#node"}`, `{"$recursiveRef":"#"}`} {
		root := mustCompile(t, recursiveUnion(reference)).Root()
		if !root.Valid(parse(t, nested(128, "1"))) {
			t.Errorf("%s: a valid value fails", reference)
		}
		if found := root.Violations(parse(t, nested(128, `"x"`))); len(found) != 1 || found[0].Path != strings.Repeat("/arg", 128) {
			t.Errorf("%s: got %s", reference, listViolations(found))
		}
	}
}

func TestViolations_Limits(t *testing.T) {
	for name, c := range map[string]struct {
		schema string
		value  *tree.Node
	}{
		"steps":         {`{"items":{"$ref":"#/$defs/d14"},"$defs":{` + doubling(14) + `}}`, parse(t, "["+strings.Repeat("1,", 2000)+"1]")},
		"library panic": {`{"minimum":1}`, &tree.Node{Kind: tree.Number, Text: "1e1000001"}},
	} {
		root := mustCompile(t, c.schema).Root()
		if found := root.Violations(c.value); len(found) != 1 || found[0].Kind != "limit" || root.Valid(c.value) {
			t.Errorf("%s: got %s", name, listViolations(found))
		}
	}
}

func TestViolations_RunawayPatternIsALimit(t *testing.T) {
	root := mustCompile(t, `{"not":{"pattern":"^(?=a)(a|aa)+\\1$"}}`).Root()
	root.schema.subschemas[1].pattern.backtracking.MatchTimeout = patternTimeout / 100
	if found := root.Violations(parse(t, `"`+strings.Repeat("a", 200)+`b"`)); len(found) != 1 || found[0].Kind != "limit" {
		t.Errorf("got %s", listViolations(found))
	}
}
