package tree_test

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	n, err := engine.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return &n
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`{"a":1,"b":[true]}`, `{"b":[true],"a":1.0}`, true},
		{`1.5E+3`, `1500`, true},
		{`-0`, `0.0e5`, true},
		{`0.010`, `1e-2`, true},
		{`9007199254740992`, `9007199254740993`, false},
		{`1`, `-1`, false},
		{`"1"`, `1`, false},
		{`[1,2]`, `[2,1]`, false},
		{`{"a":null}`, `{"b":null}`, false},
	} {
		if got := tree.Equal(parse(t, c.a), parse(t, c.b)); got != c.equal {
			t.Errorf("%s and %s: got %v", c.a, c.b, got)
		}
	}
}

func TestSetAndDelete(t *testing.T) {
	const text = `{"a/b":[1.50,"\u0001\n"],"c":{}}`
	for _, c := range []struct{ pointer, value, want string }{
		{"/a~1b/0", "7", `{"a/b":[7,"\u0001\n"],"c":{}}`},
		{"/a~1b/-", "7", `{"a/b":[1.50,"\u0001\n",7],"c":{}}`},
		{"/c/~0", "7", `{"a/b":[1.50,"\u0001\n"],"c":{"~":7}}`},
		{"", "7", `7`},
		{"/a~1b", "", `{"c":{}}`},
		{"/a~1b/5", "7", "/a~1b/5: the list has no item 5"},
		{"/x/y", "7", "/x/y: there is no object or list to hold it"},
		{"/x", "", "/x: there is no such value"},
		{"c", "7", `"c" is not a JSON Pointer: it must start with /`},
	} {
		original := parse(t, text)
		n := original.Clone()
		var err error
		if c.value == "" {
			err = n.Delete(c.pointer)
		} else {
			err = n.Set(c.pointer, *parse(t, c.value))
		}
		got := string(n.JSON())
		if err != nil {
			got = err.Error()
		}
		if got != c.want || string(original.JSON()) != text {
			t.Errorf("%s: got %s, and the original is %s", c.pointer, got, original.JSON())
		}
	}
}

func TestOffsetsAreThoseOfTheText(t *testing.T) {
	const text = ` { "a" : [ 1, "é" ] }`
	n := parse(t, text)
	if a, item := n.At("/a"), n.At("/a/1"); text[a.KeyStart:a.KeyEnd] != `"a"` || text[item.Start:item.End] != `"é"` {
		t.Errorf("got %+v", n)
	}
}
