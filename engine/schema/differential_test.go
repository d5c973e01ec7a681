package schema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// generator makes schemas and values from few words and numbers, so that they often meet.
type generator struct {
	*rand.Rand
	draft string
}

var (
	someKeys    = []string{"a", "b", "c", "ab", "x1", "", "a/b~ %"}
	someStrings = []string{"", "a", "b", "ab", "abc", "é", "10%", "2026-08-14", "2026-02-30", "a@example.com", "e30=", "{}"}
	someNumbers = []string{
		"0", "-0", "1", "1.0", "2", "3", "-1", "0.5", "0.10", "0.25", "1.5", "2.001", "1e0", "15E-1", "1e2", "6",
		"9007199254740992", "9007199254740993", "0.99999999999999999999", "1.00000000000000000001", "1e400",
	}
	somePatterns = []string{"^a", "b$", `\d`, "^.?$"}
)

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) list(most int, item func() string) string {
	items := make([]string, 1+g.IntN(most))
	for i := range items {
		items[i] = item()
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (g generator) object(keys []string, most int, member func() string) string {
	var members []string
	for _, i := range g.Perm(len(keys))[:g.IntN(most+1)] {
		members = append(members, tree.Quote(keys[i])+":"+member())
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) value(depth int) string {
	child := func() string { return g.value(depth - 1) }
	switch kind := g.IntN(5 + 5*min(depth, 1)); kind {
	case 0:
		return pick(g, "null", "true", "false", "[]", "{}")
	case 1, 2:
		return pick(g, someNumbers...)
	case 3, 4:
		return tree.Quote(pick(g, someStrings...))
	case 5, 6:
		return g.list(4, child)
	default:
		return g.object(someKeys, 4, child)
	}
}

func (g generator) keys() string {
	first := g.IntN(len(someKeys) - 1)
	text, _ := json.Marshal(someKeys[first : first+1+g.IntN(2)])
	return string(text)
}

func (g generator) schema(depth int) string {
	if g.IntN(12) == 0 {
		return pick(g, "true", "false")
	}
	var keywords []string
	for range 1 + g.IntN(3) {
		if depth > 0 && g.IntN(3) > 0 {
			keywords = append(keywords, g.applicator(depth-1))
		} else {
			keywords = append(keywords, g.assertion())
		}
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

func (g generator) assertion() string {
	switch g.IntN(12) {
	case 0, 1:
		return `"type":` + pick(g, `"integer"`, `"number"`, `"string"`, `"array"`, `"object"`, `["string","null"]`, `["integer","boolean"]`)
	case 2:
		return `"enum":` + g.list(3, func() string { return g.value(g.IntN(4) / 3) })
	case 3:
		return `"const":` + g.value(g.IntN(4)/3)
	case 4:
		return pick(g, `"minimum":`, `"maximum":`, `"exclusiveMinimum":`, `"exclusiveMaximum":`) + pick(g, someNumbers...)
	case 5:
		return `"multipleOf":` + pick(g, "1", "2", "0.1", "0.01", "0.5", "10")
	case 6, 7:
		return fmt.Sprintf(`"%s%s":%d`, pick(g, "min", "max"), pick(g, "Length", "Items", "Properties", "Contains"), g.IntN(4))
	case 8:
		return pick(g, `"pattern":`+tree.Quote(pick(g, somePatterns...)), `"format":"date"`, `"format":"email"`)
	case 9:
		return `"required":` + g.keys()
	case 10:
		return pick(g, `"dependentRequired":`, `"dependencies":`) + g.object(someKeys, 2, g.keys)
	default:
		return pick(g, `"uniqueItems":true`, `"contentEncoding":"base64"`, `"contentMediaType":"application/json"`, `"$ref":"#/definitions/shared"`)
	}
}

func (g generator) applicator(depth int) string {
	inPlace := func() string { return g.schema(depth) }
	child := func() string {
		if g.IntN(6) == 0 {
			return pick(g, `{"$ref":"#"}`, `{"$ref":"#"}`, `{"$ref":"#"}`, `{"$dynamicRef":"#node"}`, `{"$recursiveRef":"#"}`)
		}
		return g.schema(depth)
	}
	switch g.IntN(11) {
	case 0, 1:
		return pick(g, `"allOf":`, `"anyOf":`, `"oneOf":`) + g.list(3, inPlace)
	case 2:
		return pick(g, `"not":`+inPlace(), `"if":`+inPlace()+`,"then":`+inPlace(), `"if":`+inPlace()+`,"then":`+inPlace()+`,"else":`+inPlace())
	case 3, 4:
		return `"properties":` + g.object(someKeys, 4, child)
	case 5:
		return `"patternProperties":` + g.object(somePatterns, 2, child)
	case 6:
		return pick(g, `"dependentSchemas":`, `"dependencies":`) + g.object(someKeys, 2, inPlace)
	case 7:
		if strings.Contains(g.draft, "2020") {
			return `"prefixItems":` + g.list(2, child)
		}
		return `"items":` + g.list(2, child) + `,"additionalItems":` + child()
	case 8:
		return pick(g, `"additionalProperties":`, `"unevaluatedProperties":`, `"propertyNames":`) + child()
	default:
		return pick(g, `"items":`, `"items":`, `"contains":`, `"unevaluatedItems":`, `"additionalProperties":`) + child()
	}
}

func (g generator) document() string {
	g.draft = pick(g, "draft-07", "draft/2019-09", "draft/2020-12", "draft/2020-12")
	return fmt.Sprintf(`{"$schema":"https://json-schema.org/%s/schema","$dynamicAnchor":"node","definitions":{"shared":{%s}},%s,%s}`,
		g.draft, pick(g, `"type":"object"`, `"minimum":1`, `"properties":{"a":{"$ref":"#"}}`), g.applicator(2), g.applicator(1))
}

func plainLibrary(text string) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	if err := compiler.AddResource("mem:///plain", strings.NewReader(text)); err != nil {
		return nil, err
	}
	return compiler.Compile("mem:///plain")
}

// agree holds one compiled schema to the plain library over many values, so that most answers
// come from memory.
func agree(t *testing.T, seed uint64, values int) (valid, invalid int) {
	t.Helper()
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	text := g.document()
	plain, err := plainLibrary(text)
	if err != nil {
		return 0, 0 // such as an enum with a repeated member
	}
	compiled, err := Source{Text: []byte(text)}.Compile() // which takes a schema that checks nothing too
	if err != nil {
		t.Fatalf("%v\nschema %s", err, text)
	}
	root := compiled.Root()
	for range values {
		value := parse(t, g.value(g.IntN(4)))
		if len(value.Children) > 1 && value.Kind == tree.Object && g.IntN(8) == 0 {
			value.Children[0].Key = value.Children[1].Key
		}
		if len(value.Children) > 0 && value.Kind == tree.Array && g.IntN(20) == 0 {
			// Long enough that items are left out of what the library is given.
			value.Children = slices.Concat(slices.Repeat(value.Children, 110), parse(t, "["+g.value(1)+"]").Children)
		}
		want := plain.Validate(value.Any()) == nil
		violations := root.Violations(value)
		if got := root.Valid(value); got != want || (violations == nil) != want || compiled.ChecksNothing() && !want {
			t.Fatalf("seed %d: the library says %v, Valid %v, Violations %v\nschema %s\nvalue  %.2000s", seed, want, got, violations, text, value.JSON())
		}
		if again := root.Violations(value); !reflect.DeepEqual(again, violations) {
			t.Fatalf("seed %d: %v, then %v\nschema %s\nvalue  %.2000s", seed, violations, again, text, value.JSON())
		}
		if want && root.Types()&TypeOf(value) == 0 {
			t.Fatalf("seed %d: Types is %07b, which leaves out a valid value\nschema %s\nvalue  %.2000s", seed, root.Types(), text, value.JSON())
		}
		if want {
			valid++
		} else {
			invalid++
		}
	}
	return valid, invalid
}

func TestValid_AgreesWithThePlainLibrary(t *testing.T) {
	var valid, invalid int
	for seed := range uint64(300) {
		passed, failed := agree(t, seed, 80)
		valid, invalid = valid+passed, invalid+failed
	}
	if valid < 3000 || invalid < 3000 {
		t.Errorf("%d valid and %d invalid values are too few to compare", valid, invalid)
	}
}

func FuzzValid(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(func(t *testing.T, seed uint64) { agree(t, seed, 300) })
}
