package overview_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/ui/console/internal/widget/overview"
)

func TestList_KeepsTheCursorOnItsItemOrElseItsRow(t *testing.T) {
	for items, want := range map[string]string{"c a b": "b", "a x c": "x", "a": "a"} {
		list := overview.List[string]{Name: func(item string) string { return item }}
		list.Set([]string{"a", "b", "c"})
		list.Row = 1
		list.Set(strings.Fields(items))
		if got := list.Current(); got != want {
			t.Errorf("among %s the cursor is on %s, want %s", items, got, want)
		}
	}
}
