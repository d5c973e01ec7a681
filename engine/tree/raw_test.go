package tree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

var rawSeeds = []string{
	` { "a" : [ 1 , -2.5e3,null, {"b\"}":"]\\","c":[]} ] , "d":true,"":"" , "w":{"x":["}",{}]},"e":1}`,
	`{"a\"]":["\\",-1.50e3,true,{"é\n":false}],"b":0}`, `"a long text, with \"quotes\" and a backslash: \\"`,
	`1`, `""`, `"\u00e9"`, ` 7 `, `null`, `[]`, `[0]`, `[[],{}]`, `{"":null}`, `[[],[[false]]]`, `{"a":`, `{"a`, `"`, `["\`, `[}`,
}

// byChildren builds a tree with Children, where Node uses a Cursor.
func byChildren(value tree.Raw) tree.Node {
	node := tree.Node{Kind: value.Kind()}
	if !node.IsContainer() {
		node.Text = value.Text()
	}
	for key, value := range value.Children() {
		child := byChildren(value)
		child.Key = key
		node.Children = append(node.Children, child)
	}
	return node
}

func FuzzRaw_AgreesWithTheParser(f *testing.F) {
	for _, text := range rawSeeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		raw := tree.RawOf(text)
		nodes := []tree.Node{raw.Node(), byChildren(raw)} // whatever the text, these must end
		want, err := engine.Parse(text)
		if err != nil || !jsontext.Value(text).IsValid() {
			return
		}
		for _, got := range nodes {
			if string(got.JSON()) != string(want.JSON()) {
				t.Errorf("got %s, want %s", got.JSON(), want.JSON())
			}
		}
	})
}

func FuzzValueEnd_AgreesWithJSONText(f *testing.F) {
	for _, text := range rawSeeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)).ReadValue()
		if err != nil {
			return
		}
		for _, after := range []string{"", `,"}"`, "]", " 1"} {
			text := string(value) + after
			if inString, inBytes := tree.ValueEnd(text), tree.ValueEnd([]byte(text)); inString != len(value) || inBytes != len(value) {
				t.Errorf("%q: got %d and %d, want %d", text, inString, inBytes, len(value))
			}
		}
	})
}

func TestStringEnd_GoesOnWhereTheTextRanOut(t *testing.T) {
	for _, text := range []string{`some \"words\" in a path\\"`, `\\\""`, "up to a line feed\\\n"} {
		for cut := range len(text) {
			if got := tree.StringEnd(text, tree.StringEnd(text[:cut], 0)); got != len(text)-1 {
				t.Errorf("%q cut at %d: got %d, want %d", text, cut, got, len(text)-1)
			}
		}
	}
}

func TestRawValues(t *testing.T) {
	const root = `{"l": [{"q":1}, {"r":2}, {"q":null}], "m": {"a\/b":4, "7":"x"}}`
	for path, want := range map[tree.Path][]tree.Raw{
		"/l/*/q": {"1", "", "null"}, "/l/1/r": {"2"}, "/m/*": {"4", `"x"`}, "/m/a~1b": {"4"}, "/m/7": {`"x"`},
		"": {root}, "/l/3": {""}, "/l/-1": {""}, "/l/": {""}, "/m/7/*": nil, "/none/*": nil,
	} {
		if got := slices.Collect(path.RawValues(root)); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", path, got, want)
		}
	}
}
