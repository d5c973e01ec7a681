package schema

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/seam/seam/engine/tree"
)

func mustCompile(tb testing.TB, text string) *Schema {
	tb.Helper()
	compiled, err := Compile([]byte(text))
	if err != nil {
		tb.Fatalf("%v\nschema %s", err, text)
	}
	return compiled
}

func compileFile(tb testing.TB, name string) *Schema {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return mustCompile(tb, string(text))
}

func parse(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	value, err := parseDocument([]byte(text))
	if err != nil {
		tb.Fatalf("%v\nvalue %s", err, text)
	}
	return &value
}

// expect checks values that are given as JSON lists.
func expect(t *testing.T, compiled *Schema, valid, invalid string) {
	t.Helper()
	for want, values := range map[bool]string{true: valid, false: invalid} {
		for _, value := range parse(t, values).Children {
			if violations := compiled.Root().Violations(&value); compiled.Root().Valid(&value) != want || (violations == nil) != want {
				t.Errorf("%s: want valid = %v, got %v", value.JSON(), want, violations)
			}
		}
	}
}

const generatedInvoice = `{"id":"123e4567-e89b-42d3-a456-426614174000","issued_on":"2026-08-14","status":"sent",
	"customer":{"name":"Acme","email":"ap@example.com","billing":{"street":"1 Main St","country":"US"},"shipping":null},
	"line_items":[{"description":"Bolt","quantity":2,"unit_price":1.5}],"po_number":"7","notes":null,"currency":"USD",
	"payment":{"method":"bank","iban":"DE89"}}`

func TestCompile_GeneratorsAndWrappers(t *testing.T) {
	files, _ := fs.Glob(os.DirFS("testdata"), "*.json")
	if len(files) < 19 {
		t.Fatalf("found only %v", files)
	}
	for _, name := range files {
		if name == "zod-4.6-formats.json" || name == "zod-to-json-schema-given-zod4.json" {
			continue // not invoices
		}
		t.Run(name, func(t *testing.T) {
			compiled := compileFile(t, name)
			expect(t, compiled, "["+generatedInvoice+"]", "[{},null]")
			for pointer, bad := range map[string]string{
				"/customer/email": `"ap at example"`, "/status": `"late"`, "/issued_on": `"2026-02-30"`, "/notes": "1",
				"/customer/shipping": `"same"`, "/line_items/0/quantity": "1.5", "/payment/iban": "5", "/payment/method": `"cash"`,
			} {
				value := parse(t, generatedInvoice)
				if err := value.Set(pointer, *parse(t, bad)); err != nil {
					t.Fatal(err)
				}
				if found := compiled.Root().Violations(value); len(found) == 0 || found[0].Path != pointer || found[len(found)-1].Path != pointer {
					t.Errorf("%s = %s gives %v", pointer, bad, found)
				}
			}
			if compiled.ChecksNothing() || parse(t, string(compiled.JSON())).Member("name") != nil {
				t.Errorf("still wrapped: %.80s", compiled.JSON())
			}
		})
	}
}

func TestCompile_ZodFormats(t *testing.T) {
	root := compileFile(t, "zod-4.6-formats.json").Root()
	for key, texts := range map[string][2]string{
		"emoji": {"🎉", "yay"}, "duration": {"P1DT2H", "P1W2D"}, "hostname": {"example.com", "-x.com"},
		"time": {"09:30", "25:00"}, "base64": {"e30=", "e30"}, "datetime": {"2026-08-14T09:30:00Z", "2026-08-14"},
	} {
		for i, text := range texts {
			if got := root.Member(key).Valid(&tree.Node{Kind: tree.String, Text: text}); got != (i == 0) {
				t.Errorf("%s %q: valid = %v", key, text, got)
			}
		}
	}
}

func TestCompile_Dialects(t *testing.T) {
	const draft4, draft7 = `"$schema":"http://json-schema.org/draft-04/schema#"`, `"$schema":"http://json-schema.org/draft-07/schema"`
	for _, c := range []struct{ name, schema, valid, invalid string }{
		{"draft 4", `{` + draft4 + `,"id":"http://example.com/a","minimum":0,"exclusiveMinimum":true,"required":[]}`, `[1]`, `[0]`},
		{"draft 6", `{"$schema":"https://json-schema.org/draft-06/schema#","const":1}`, `[1.0]`, `[2]`},
		{"draft 7 ignores what is beside $ref", `{` + draft7 + `,"$ref":"#/definitions/a","pattern":"(?=x)","definitions":{"a":{"type":"string"}}}`, `["a"]`, `[1]`},
		{"format in 2020-12", `{"$schema":"https://json-schema.org/draft/2020-12/schema","format":"email"}`, `["a@b.c"]`, `["a"]`},
		{"tuple with no draft", `{"items":[{"type":"integer"},{"$ref":"#/items/0"}],"additionalItems":false}`, `[[1,2]]`, `[[1,"a"],[1,2,3]]`},
		{"exclusive flags", `{"minimum":0,"exclusiveMinimum":false,"maximum":5,"exclusiveMaximum":true}`, `[0,4]`, `[-1,5]`},
		{"nullable enum", `{"type":"string","enum":["a"],"nullable":true}`, `["a",null]`, `["b"]`},
		{"nullable false", `{"type":"string","nullable":false}`, `["a"]`, `[null]`},
		{"nullable is not inherited", `{"properties":{"a":{"allOf":[{"type":"string"}],"nullable":true},"b":{"$ref":"#/properties/a/allOf/0"}}}`, `[{"a":null}]`, `[{"b":null}]`},
		{"nullable beside $ref", `{` + draft7 + `,"items":{"$ref":"#/definitions/a","nullable":true},"definitions":{"a":{"type":"string"}}}`, `[[null,"a"]]`, `[[1]]`},
		{"components", `{"$ref":"#/components/schemas/A b","components":{"schemas":{"A b":{"type":"STRING","pattern":"^(?!x)","nullable":true}}}}`, `["a",null]`, `["x",1]`},
		{"keys named like keywords", `{"properties":{"nullable":{"type":"BOOLEAN"},"enum":{"const":{"type":"X","enum":[]}},"schema":{"type":"null"}}}`, `[{"enum":{"type":"X","enum":[]}}]`, `[{"nullable":1},{"schema":1}]`},
		{"Gemini", `{"type":"ARRAY","minItems":"1","items":{"type":"INTEGER","format":"enum","enum":["101"],"nullable":true},"propertyOrdering":["a"]}`, `[[101,null]]`, `[[],["101"]]`},
		{"Gemini in Python", `{"type":"ARRAY","max_items":1,"description":null,"items":{"any_of":[{"type":"STRING"}],"enum":null}}`, `[["a"]]`, `[[1],["a","b"]]`},
		{"Gemini request", `{"generationConfig":{"responseSchema":{"type":"STRING"}}}`, `["a"]`, `[1]`},
		{"list of one tool", `[{"name":"f","inputSchema":{"type":"object","required":["a"]}}]`, `[{"a":1}]`, `[{}]`},
		{"backreference", `{"pattern":"^(a|b)\\1\\_?$"}`, `["aa",1]`, `["ab","aa\n"]`},
		{"a no-break space is a space", `{"pattern":"^[\\d\\s-]+\\s\\S+[^\\S\\n]?\\\\s$"}`, `["1\u00a02-\u3000é\u202f\\s"]`, `["1 a\u00a0b\\s","1 a\\ "]`},
		{"spaces in patternProperties", `{"patternProperties":{"^\\S+$":true},"additionalProperties":false}`, `[{"ab":1}]`, `[{"a\u00a0b":1}]`},
		{"JavaScript escapes", `{"pattern":"^\\u00e9{1,2000}$"}`, `["éé"]`, `["e"]`},
		{"lookahead in patternProperties", `{"properties":{"_id":{"type":"string"}},"patternProperties":{"^(?!_)":{"type":"integer"},"b":{"minimum":1}},"additionalProperties":false}`,
			`[{"a":0,"b":1,"":2,"_id":"x"},1]`, `[{"a":"x"},{"b":0},{"_x":1},{"_id":1},{"":"x"}]`},
		{"lookahead marks keys as evaluated", `{"allOf":[{"patternProperties":{"^(?!_)":true}}],"unevaluatedProperties":false}`, `[{"a":1}]`, `[{"_a":1}]`},
		{"anchors", `{"prefixItems":[{"$ref":"#_a"},{"$ref":"#/prefixItems/0"}],"$defs":{"a":{"$anchor":"_a","type":"null"}}}`, `[[null,null,1]]`, `[[1],[null,1]]`},
		{"an id as an anchor", `{` + draft7 + `,"items":{"$ref":"#a"},"definitions":{"a":{"$id":"#a","type":"null"}}}`, `[[null]]`, `[[1]]`},
		{"contains marks items as evaluated", `{"contains":{"const":1},"unevaluatedItems":{"type":"null"}}`, `[[1,null]]`, `[[1,2],[null]]`},
		{"extended by $dynamicRef", `{"$id":"https://example.com/root","$ref":"list","$defs":{"item":{"$dynamicAnchor":"item","items":{"type":"string"}},
			"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"item":{"$dynamicAnchor":"item"}}}}}`, `[[["a"]]]`, `[[[1]]]`},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, mustCompile(t, c.schema), c.valid, c.invalid) })
	}
}

func TestCompile_Encodings(t *testing.T) {
	for _, saved := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		text, _ := saved.NewEncoder().String("{\"const\": \"é\"}\r\n")
		compiled := mustCompile(t, text)
		expect(t, compiled, `["é"]`, `["e"]`)
		if got := string(compiled.Source().Text); got != `{"const":"é"}` {
			t.Errorf("%v is stored as %q", saved, got)
		}
	}
}

// doubling returns definitions from d0 to dN, each of which applies the one before it twice.
func doubling(last int) string {
	definitions := `"d0":{"type":"integer"}`
	for i := range last {
		definitions += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i+1, i)
	}
	return definitions
}

// The library alone picks among the declarations of a dynamic anchor at random, so each case is compiled several times.
func TestCompile_DynamicAnchorsFollowTheWayTaken(t *testing.T) {
	const list = `"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"any":{"$dynamicAnchor":"item"}}}`
	listOf := func(name string) string {
		return fmt.Sprintf(`%q:{"$id":%[1]q,"$ref":"list","$defs":{"item":{"$dynamicAnchor":"item","type":%[1]q}}}`, name)
	}
	const plainTree = `"tree":{"$id":"tree","$recursiveAnchor":true,"properties":{"child":{"$recursiveRef":"#"}}}`
	for _, c := range []struct{ schema, valid, invalid string }{
		{`{"properties":{"s":{"$ref":"string"},"n":{"$ref":"number"},"a":{"$ref":"list"}},"$defs":{` + list + "," + listOf("string") + "," + listOf("number") + `}}`,
			`[{"s":["a"],"n":[1],"a":[1,"a"]}]`, `[{"s":[1]},{"n":["a"]}]`},
		{`{"properties":{"loose":{"$ref":"tree"},"strict":{"$id":"strict","$recursiveAnchor":true,"$ref":"tree","required":["name"]}},"$defs":{` + plainTree + `}}`,
			`[{"loose":{"child":{}},"strict":{"name":1,"child":{"name":2}}}]`, `[{"strict":{"name":1,"child":{}}}]`},
	} {
		for range 20 {
			expect(t, mustCompile(t, c.schema), c.valid, c.invalid)
		}
	}
}

func TestCompile_Refusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "the schema is empty",
		"{\n\"type\": \"a\",\n}":    "not JSON: line 3",
		"{\"const\":\"\xe9\"}":      "not UTF-8",
		`"invoice"`:                 `must be a JSON object, not the string "invoice"`,
		`{"tools":[{},{}]}`:         "holds no JSON Schema",
		`{"items":{"enum":[]}}`:     "the enum at /items/enum is empty",
		`{"items":{"type":"text"}}`: "not valid JSON Schema: at /items/type: value must be one of",
		`{"$ref":"#/$defs/gone"}`:   "$ref names #/$defs/gone, which does not exist",
		`{"$ref":"#gone"}`:          "$ref names #gone, which does not exist",
		`{"$ref":"#/$defs/a","$defs":{"a":{"minimum":"1"}}}`: "not valid JSON Schema: at /$defs/a/minimum",
		`{"$ref":"a","not":{"$id":"a"},"items":{"$id":"a"}}`: "#/not and #/items have the same $id",
		`{"prefixItems":{}}`:                                           "prefixItems is a list of schemas",
		`{"$ref":"#"}`:                                                 "refers to itself in a loop",
		`{"$ref":"other.json"}`:                                        "$ref names the file other.json",
		`{"$ref":"/etc/a.json"}`:                                       "absolute path /etc/a.json",
		`{"$ref":"file:///a.json"}`:                                    "absolute path file:///a.json",
		`{"pattern":"(a"}`:                                             "not a JavaScript regular expression",
		`{"pattern":"(?=\\p{Xyz})"}`:                                   "not a JavaScript regular expression",
		`{"multipleOf":1e999999999}`:                                   "past the limit",
		`{"$ref":"https://example.com/a.json"}`:                        "refers to https://example.com/a.json, and seam does not fetch schemas from the network",
		`{"$id":"https://example.com/a","$ref":"b"}`:                   "refers to https://example.com/b,",
		`{"items":{"$ref":"http://json-schema.org/draft-07/schema#"}}`: "from the network",
		`{"$schema":"http://json-schema.org/draft-03/schema#"}`:        "not draft 4, 6, 7",
		`{"$ref":"#/$defs/d25","$defs":{` + doubling(25) + `}}`:        "100000 subschemas or more",
		`{"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"not":{"$ref":"#/$defs/a"}}}}`: "refers to itself in a loop",
	} {
		if _, err := Compile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "mem:") {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestCompileWith_NeighboursAreStored(t *testing.T) {
	files := map[string]string{
		"parts/line item.json": `{"type":"object","properties":{"z":{"$ref":"../../common.json#/$defs/code"},"a":{"$ref":"#"}}}`,
		"../common.json":       "\ufeff" + `{"$defs":{"code":{"type":"STRING","pattern":"^(?!x)"}}}`,
	}
	for _, id := range []string{"", `"$id":"https://example.com/v1/order/schema.json",`, `"$id":"order.json",`} {
		compiled, err := CompileWith([]byte(`{`+id+`"items":{"$ref":"parts/line%20item.json"}}`), func(path string) ([]byte, error) {
			if text, ok := files[path]; ok {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		})
		if err != nil {
			t.Fatalf("%s: %v", id, err)
		}
		var stored Source
		if text, _ := json.Marshal(compiled.Source()); json.Unmarshal(text, &stored) != nil {
			t.Fatalf("the source does not survive JSON: %s", text)
		}
		if compiled, err = stored.Compile(); err != nil {
			t.Fatalf("%s: %v", id, err)
		}
		expect(t, compiled, `[[{"z":"a","a":{}}]]`, `[[{"z":"x"}],[{"a":1}]]`)
		if first := compiled.Root().Item(0).Properties()[0].Name; first != "z" {
			t.Errorf("the first key of the neighbour is %q", first)
		}
	}
}

func TestChecksNothing(t *testing.T) {
	for text, want := range map[string]bool{
		`true`: true, `{}`: true, `{"format":"mine","minItems":0}`: true,
		`{"properties":{"a":{"title":"A"},"b":{"$ref":"#"}},"additionalProperties":true}`: true,
		`{"anyOf":[{"type":"string"},{}]}`:                                                true,
		`false`:                                                                           false, `{"type":"object"}`: false, `{"oneOf":[{},{}]}`: false, `{"maxLength":0}`: false,
		`{"properties":{"a":{"type":"string"}}}`: false, `{"additionalProperties":false}`: false,
	} {
		if got := mustCompile(t, text).ChecksNothing(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestFor(t *testing.T) {
	type order struct {
		Number string          `json:"number" jsonschema:"The order number"`
		Placed time.Time       `json:"placed,omitzero"`
		Count  uint8           `json:"count,omitempty"`
		Note   *string         `json:"note,omitempty"`
		Extra  json.RawMessage `json:"extra,omitempty"`
	}
	compiled, err := For[order]()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, compiled, `[{"number":"1","placed":"2026-08-14T09:30:00Z","note":null,"extra":{"a":1}}]`,
		`[{},{"number":"1","placed":"today"},{"number":"1","count":256},{"number":"1","other":1}]`)
	if first := compiled.Root().Properties()[0]; first.Name != "number" || first.Shape.Description() != "The order number" {
		t.Errorf("the first property is %+v", first)
	}
	if _, err := For[chan int](); err == nil {
		t.Error("a channel has a schema")
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`{"properties":{"a":{"anyOf":[{"$ref":"#"},{"enum":[1,[2]]}],"nullable":true}},"required":["b"],"dependencies":{"a":["c"]}}`, `{"a":{"a":3}}`)
	f.Add(`{"type":"ARRAY","items":[{"pattern":"(?=a)"}],"if":{"minItems":"1"},"else":false,"contains":{"const":1}}`, `["b"]`)
	f.Fuzz(func(t *testing.T, text, valueText string) {
		compiled, err := Compile([]byte(text))
		value, valueErr := parseDocument([]byte(valueText))
		if err != nil || valueErr != nil {
			return
		}
		violations := compiled.Root().Violations(&value)
		if valid := compiled.Root().Valid(&value); valid != (violations == nil) {
			t.Errorf("valid = %v, with %v", valid, violations)
		}
		for _, violation := range violations {
			if strings.Contains(violation.Message, "runtime error") {
				t.Error(violation.Message)
			}
			compiled.Root().At(&value, violation.Path)
		}
	})
}
