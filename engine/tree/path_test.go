package tree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
)

func TestParsePath(t *testing.T) {
	if path, err := tree.ParsePath("/a~1b/*//~01"); err != nil || !slices.Equal(path.Steps(), []string{"a/b", "*", "", "~1"}) {
		t.Errorf("got %q, %v", path.Steps(), err)
	}
	if _, err := tree.ParsePath("total"); err == nil {
		t.Error("a path without a slash was taken")
	}
}

func TestPartsOfAPath(t *testing.T) {
	for _, c := range []struct {
		path, item      tree.Path
		before, lastKey string
	}{
		{"", "", "", ""},
		{"/*", "/*", "", ""},
		{"/a/b~1c", "", "/a/b~1c", "b/c"},
		{"/a*/*b", "", "/a*/*b", "*b"},
		{"/tags/*", "/tags/*", "/tags", "tags"},
		{"/orders/*/lines/*/qty", "/orders/*/lines/*", "/orders", "qty"},
	} {
		p := c.path
		if p.BeforeWildcard() != c.before || p.Item() != c.item || p.LastKey() != c.lastKey || p.HasWildcard() != (c.item != "") {
			t.Errorf("%q: got %q, %q, %q, %v", p, p.BeforeWildcard(), p.Item(), p.LastKey(), p.HasWildcard())
		}
	}
}

func TestPathsAgainstEachOther(t *testing.T) {
	for _, c := range []struct {
		a, b                        tree.Path
		matches, contains, overlaps bool
	}{
		{"", "", true, true, true},
		{"", "/a", false, true, true},
		{"/a", "", false, false, true},
		{"/total", "/totals", false, false, false},
		{"/total", "/lines/0/total", false, false, false},
		{"/l/*/q", "/l/3/q", true, true, true},
		{"/l/*/q", "/l/key/q", true, true, true},
		{"/l/*", "/l/3/q", false, true, true},
		{"/l/3/q", "/l/*/q", false, false, true},
		{"/l/3", "/l/4", false, false, false},
		{"/l/*/q", "/l/*/r", false, false, false},
	} {
		matches, contains, overlaps := c.a.Matches(string(c.b)), c.a.Contains(c.b), c.a.Overlaps(c.b)
		if matches != c.matches || contains != c.contains || overlaps != c.overlaps || c.b.Overlaps(c.a) != overlaps {
			t.Errorf("%q and %q: matches %v, contains %v, overlaps %v", c.a, c.b, matches, contains, overlaps)
		}
	}
}

func TestValuesAtAPath(t *testing.T) {
	const text = `{"l":[{"q":1},{"r":2},{"q":null}],"m":{"a/b":4,"7":5}}`
	root := parse(t, text)
	for path, want := range map[tree.Path]string{
		"/l/*/q": "/l/0/q=1 /l/2/q=null", "/l/1/r": "/l/1/r=2", "/m/*": "/m/a~1b=4 /m/7=5", "/m/a~1b": "/m/a~1b=4",
		"": "=" + text, "/l/3": "", "/l/q": "", "/l/0/q/*": "",
	} {
		var found []string
		var values []*tree.Node
		for pointer, value := range path.Find(root) {
			found, values = append(found, pointer+"="+string(value.JSON())), append(values, value)
		}
		if got := strings.Join(found, " "); got != want || !slices.Equal(values, slices.Collect(path.Values(root))) {
			t.Errorf("%q finds %s, want %s, and Values to agree", path, got, want)
		}
	}
}

func TestUnfoldTakesWhatFoldGives(t *testing.T) {
	root := parse(t, `{"l2":[{"q":1},{"r":2},{"q":3}],"m":{"name":1,"7":2}}`)
	for pointer, want := range map[string][]string{"/l2/10/q": {"/l2/0/q", "/l2/2/q"}, "/m/0": {"/m/7"}} {
		var got []string
		for found := range tree.Path(tree.Fold(pointer)).Unfold(root) {
			got = append(got, found)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s finds %q, want %q", tree.Fold(pointer), got, want)
		}
	}
}

func TestWalkEntersOnlyWhereAsked(t *testing.T) {
	root := parse(t, `{"a":[1],"b":{"c":2}}`)
	var got []string
	root.Walk(nil, func(n *tree.Node, route tree.Route) bool {
		got = append(got, route.Pointer(root))
		return n.Kind != tree.Array
	})
	if want := []string{"", "/a", "/b", "/b/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
