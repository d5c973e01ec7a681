package tree_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

func TestCompareFindsTheSmallestDifferences(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`{"a":1.0,"b":[]}`, `{"b":[],"a":1}`, ``},
		{`1`, `"1"`, ` 1>"1"`},
		{`{"a":1,"b":{"c":2}}`, `{"b":{"c":3},"d/e":4}`, `/a 1>, /b/c 2>3, /d~1e >4`},
		{`{"a":1}`, `{"b":2,"c":3}`, `/a 1>, /b >2, /c >3`},
		{`[1,0,2,0,3]`, `[1,2,3]`, `/1 0>, /3 0>`},
		{`[2]`, `[1,2,3,4]`, `/0 >1, /2 >3, /3 >4`},
		{`[]`, `[1,2]`, `/0 >1, /1 >2`},
		{`[1,2]`, `[]`, `/0 1>, /1 2>`},
		{`[{"q":1},{"q":2}]`, `[{"q":1},{"q":25},{"q":3}]`, `/1/q 2>25, /2 >{"q":3}`},
		{`[1,2,9]`, `[5,9]`, `/0 1>5, /1 2>`},
	} {
		before, beforeErr := engine.Parse(c.before)
		after, afterErr := engine.Parse(c.after)
		if beforeErr != nil || afterErr != nil {
			t.Fatal(beforeErr, afterErr)
		}
		var found []string
		for _, d := range tree.Compare(&before, &after) {
			found = append(found, d.Path+" "+textOf(d.Before)+">"+textOf(d.After))
		}
		if got := strings.Join(found, ", "); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.before, c.after, got, c.want)
		}
		edited := edit.Apply(c.before, 0, len(c.before), edit.Diff(&before, &after, func(string) rule.ID { return rule.WrongType }))
		if value, err := engine.Parse(edited); err != nil || !tree.Equal(&value, &after) {
			t.Errorf("the edits from %s to %s give %s", c.before, c.after, edited)
		}
	}
}

func textOf(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return string(n.JSON())
}
