package diff_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/ui/internal/diff"
)

func TestValues(t *testing.T) {
	for _, c := range []struct{ before, after, want, paths string }{
		{`{"a":1.0,"b":"x"}`, `{"a":1.0,"b":"y"}`, `{"a":1.0,"b":[-"x"-]{+"y"+}}`, "/b"},
		{`{"a":1,"b":2}`, `{"b":2,"c":[]}`, `{[-"a":1-],"b":2,{+"c":[]+}}`, "/a /c"},
		{`[1,2,3]`, `[1,3]`, `[1,[-2-],3]`, "/1"},
		{`[]`, `[{"a":1}]`, `[{+{"a":1}+}]`, "/0"},
		{`[1]`, `{}`, `[-[1]-]{+{}+}`, ""},
	} {
		before, _ := engine.Parse(c.before)
		after, _ := engine.Parse(c.after)
		d := diff.Values(&before, &after).Marked()
		var text, paths []string
		for _, span := range d.Spans {
			text = append(text, strings.Fields(span.Text)...)
		}
		for _, change := range d.Changes {
			paths = append(paths, change.Path)
		}
		if got := strings.Join(text, ""); got != c.want || strings.Join(paths, " ") != c.paths {
			t.Errorf("%s to %s: got %s at %q, want %s at %q", c.before, c.after, got, paths, c.want, c.paths)
		}
	}
}
