package schema

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// sketch writes a shape's types, format, enum, keys and number of branches.
func sketch(s *Shape) string {
	if s == nil {
		return "nil"
	}
	var words []string
	for i, name := range typeNames {
		if s.Types() != AnyType && s.Types()&(1<<i) != 0 {
			words = append(words, name)
		}
	}
	words = append(words, s.Format())
	for _, member := range s.Enum() {
		words = append(words, "="+string(member.JSON()))
	}
	for _, property := range s.Properties() {
		words = append(words, "."+property.Name+map[bool]string{true: "!"}[property.Required])
	}
	if branches := s.Branches(); branches != nil {
		words = append(words, fmt.Sprint("|", len(branches)))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestShape_At(t *testing.T) {
	const conditions = `{"type":"object","required":["k"],"allOf":[
		{"if":{"properties":{"k":{"const":1}}},"then":{"properties":{"v":{"type":"string"}}}},
		{"if":{"properties":{"k":{"const":2}}},"then":{"properties":{"v":{"type":"boolean"}}}}]}`
	for _, c := range []struct{ schema, value, pointer, want string }{
		{`{"type":"number"}`, `1`, "", "integer number"},
		{`{"type":"object","properties":{"z":{},"a":{}},"required":["m","a"]}`, `{}`, "", "object .z .a! .m!"},
		{`{"allOf":[{"$ref":"#/$defs/a"},{"enum":[1,"b","c"]}],"$defs":{"a":{"type":"string","enum":["a","b",1]}}}`, `1`, "", `string ="b"`},
		{`{"anyOf":[{"type":"string","format":"date"},{"type":"null"}]}`, `1`, "", "null string date"},
		{`{"type":"object","nullable":true,"required":["a"]}`, `{}`, "", "null object .a!"},
		{`{"anyOf":[{"anyOf":[{"type":"integer"},{"type":"string"}]},{"type":"null"}]}`, `1`, "", "null integer string |3"},
		{`{"type":"string","anyOf":[{"type":"integer"},{"const":"a"}]}`, `1`, "", `string ="a"`},
		{payment, `{}`, "", "object .method! .last4 .iban |2"},
		{payment, `{"method":"bank"}`, "/method", `string ="card" ="bank" |2`},
		{payment, `{"method":"BANK"}`, "/iban", "string"},
		{payment, `{"method":"card"}`, "/iban", "nil"},
		{conditions, `{}`, "", "object .k! .v |3"},
		{conditions, `{"k":2,"v":"yes"}`, "/v", "boolean"},
		{conditions, `{"k":3,"v":"yes"}`, "/v", "nil"},
		{`{"prefixItems":[{"type":"null"}],"items":{"type":"string"}}`, `[]`, "/0", "null"},
		{`{"prefixItems":[{"type":"null"}],"items":{"type":"string"}}`, `[null]`, "/-", "string"},
		{`{"patternProperties":{"^x":{"type":"number"},"y$":{"type":"integer"}},"additionalProperties":{"type":"null"}}`, `{}`, "/xy", "integer"},
		{`{"patternProperties":{"^x":{"type":"number"}},"additionalProperties":{"type":"null"}}`, `{}`, "/0", "null"},
		{`{"type":"object","properties":{"next":{"$ref":"#"}}}`, `{}`, "/next/next", "object .next"},
		{`{"additionalProperties":false}`, `{}`, "/a", "nil"},
	} {
		if got := sketch(mustCompile(t, c.schema).Root().At(parse(t, c.value), c.pointer)); got != c.want {
			t.Errorf("%s at %q of %s: got %q, want %q", c.schema, c.pointer, c.value, got, c.want)
		}
	}
}

func TestShape_Forbids(t *testing.T) {
	for text, want := range map[string]bool{
		`{}`: false, `{"type":"string"}`: false, `{"additionalProperties":false}`: true, `{"properties":{"a":false}}`: true,
		`{"propertyNames":{"pattern":"^b"}}`:                                true,
		`{"patternProperties":{"^a":{}},"additionalProperties":false}`:      false,
		`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`: false,
		`{"allOf":[{"properties":{"b":{}}}],"unevaluatedProperties":false}`: true,
		`{"anyOf":[{"additionalProperties":false},{"required":["b"]}]}`:     false,
		`{"anyOf":[{"additionalProperties":false},{"type":"null"}]}`:        true,
	} {
		if got := mustCompile(t, text).Root().Forbids("a"); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestShape_BranchesKeepTheKeywordsBesideThem(t *testing.T) {
	branches := mustCompile(t, `{"description":"Size","minimum":1,"oneOf":[{"type":"integer"},{"type":"number","minimum":5}]}`).Root().Branches()
	for text, want := range map[string][2]bool{"0": {}, "2": {true, false}, "6": {}, "6.5": {false, true}} {
		if got := [2]bool{branches[0].Valid(parse(t, text)), branches[1].Valid(parse(t, text))}; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
	if branches[0].Branches() != nil || branches[0].Description() != "Size" {
		t.Errorf("the first branch is %s, %q", sketch(branches[0]), branches[0].Description())
	}
}

func TestShape_NilSaysNothing(t *testing.T) {
	var none *Schema
	s, value := none.Root(), parse(t, `{"a":[1]}`)
	if _, named := s.Property("a"); named || s.Types() != AnyType || !s.Valid(value) || s.Violations(value) != nil || s.Forbids("a") ||
		s.At(value, "/a/0") != nil || s.Choose(value) != nil || s.Format()+s.Description() != "" || none.JSON() != nil {
		t.Error("a nil shape says something")
	}
}

func TestShape_WalkingAllocatesNothing(t *testing.T) {
	root := compileFile(t, "pydantic-2.14.json").Root()
	var types Types
	allocations := testing.AllocsPerRun(10, func() {
		property, _ := root.Property("payment")
		types = property.Shape.Branches()[0].Member("last4").Types() | root.Member("line_items").Item(3).Member("other").Types()
	})
	if allocations != 0 || types != AnyType {
		t.Errorf("%v allocations, types %b", allocations, types)
	}
}

func TestShape_FirstUseFromManyGoroutines(t *testing.T) {
	root, value := compileFile(t, "zod-4.1.json").Root(), parse(t, generatedInvoice)
	broken := parse(t, strings.Replace(generatedInvoice, `"DE89"`, "1", 1))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if !root.Valid(value) || len(root.Violations(broken)) != 1 || root.At(value, "/payment/iban").Types() != String {
				t.Error("wrong answer")
			}
		})
	}
	group.Wait()
}
