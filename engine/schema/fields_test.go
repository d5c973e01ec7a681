package schema

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
)

const orderSchema = `{"type":"object","properties":{
	"total":{"type":"number"},
	"lines":{"type":"array","items":{"type":"object","properties":{"qty":{"type":"integer"}}}},
	"rates":{"type":"object","additionalProperties":{"type":"number"}},
	"extra":{"type":"object"}}}`

func orderShape(t *testing.T) *Shape {
	t.Helper()
	compiled, err := Compile([]byte(orderSchema))
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Root()
}

func pathsOf(root *Field) string {
	var paths []string
	for _, field := range root.List() {
		paths = append(paths, string(field.Path))
	}
	return strings.Join(paths, " ")
}

func TestLookup(t *testing.T) {
	root := orderShape(t)
	for path, want := range map[tree.Path]Types{"/lines/*/qty": Integer, "/lines/2/qty": Integer, "/rates/eur": Number | Integer, "/extra/a/b": AnyType} {
		if shape, err := root.Lookup(path); err != nil || shape.Types() != want {
			t.Errorf("%s: got %s, %v", path, sketch(shape), err)
		}
	}
	for path, want := range map[tree.Path]string{
		"/totl":      `/totl: the schema has no field "totl"; did you mean "total"?`,
		"/lines/qty": `/lines/qty: the schema has a list there, so "qty" must be a key of its items, as in /*/qty`,
		"/total/net": `/total/net: the schema has nothing inside the value before "net"`,
	} {
		_, err := root.Lookup(path)
		if missing, ok := errors.AsType[*NoFieldError](err); !ok || missing.Path != path || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFieldsGrowOnlyWhereTheSchemaIsOpen(t *testing.T) {
	fields := Fields(orderShape(t))
	if got, want := pathsOf(fields), "/total /lines/*/qty /rates /extra"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	value, err := parseDocument([]byte(`{"extra":{"a":1},"stray":2,"rates":{"eur":3,"usd":4},"lines":[{"qty":5}],"total":null}`))
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	fields.Walk(&value, func(f *Field, n *tree.Node) { seen = append(seen, string(f.Path)+"="+n.Text) })
	if got, want := strings.Join(seen, " "), "/extra/a=1 /rates/*=3 /rates/*=4 /lines/*/qty=5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := pathsOf(fields), "/total /lines/*/qty /rates/* /extra/a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFoldKeys(t *testing.T) {
	roots := []*Shape{orderShape(t)}
	for pointer, want := range map[string]string{"/rates/eur": "/rates/*", "/lines/*/qty": "/lines/*/qty", "/extra/a/b": "/extra/*/b"} {
		if got := FoldKeys(pointer, roots); got != want {
			t.Errorf("%s: got %s, want %s", pointer, got, want)
		}
	}
}

func TestPrune(t *testing.T) {
	pruned := Fields(orderShape(t)).Prune(tree.Raw(`{"stray":1,"lines":[{"qty":5,"note":"x"}],"extra":{"a":1}}`).Node())
	if got, want := string(pruned.JSON()), `{"lines":[{"qty":5}],"extra":{"a":1}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzWalkRaw_AgreesWithWalk(f *testing.F) {
	for _, text := range []string{
		` { "total" : 1, "stray":{"x":["}"]}, "lines" : [ {"qty":-2.5e3} ,null, {"b\"}":"]\\","qty":[]} ] , "extra":{"":"","*":[{}]}}`,
		`{"rates":{"a":1},"total":{"x":["}",{}]}}`, `"\u00e9"`, ` 7 `, `null`, `[[],[[false]]]`, `{"lines":`, `{"a`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, root := range []*Shape{nil, orderShape(t)} {
			var got, want []string
			Fields(root).WalkRaw(tree.RawOf(text), func(f *Field, value tree.Raw) {
				got = append(got, string(f.Path)+"="+string(new(value.Node()).JSON()))
			})
			if !json.Valid([]byte(text)) {
				return
			}
			Fields(root).Walk(new(tree.RawOf(text).Node()), func(f *Field, value *tree.Node) {
				want = append(want, string(f.Path)+"="+string(value.JSON()))
			})
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
