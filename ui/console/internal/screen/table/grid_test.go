package table

import (
	"strings"
	"testing"

	"github.com/seam/seam/store/table"
)

func TestGrid_OpensHidesAndRevealsColumns(t *testing.T) {
	g := newGrid()
	g.take([]table.Column{
		{Name: "id"}, {Name: "/total"},
		{Name: "/lines", Inside: []table.Column{{Name: "/lines/*/sku"}, {Name: "/lines/*/qty"}}},
	}, nil)
	for _, step := range []struct {
		act  func()
		want string
	}{
		{func() { g.hide() }, "id [/lines]"},
		{func() { g.toggle() }, "id [/lines/*/sku] /lines/*/qty"},
		{func() { g.reveal("/total") }, "id [/total] /lines/*/sku /lines/*/qty"},
		{func() { g.move(5); g.toggle() }, "id /total [/lines]"},
		{func() { g.reveal("/lines/*/qty") }, "id /total /lines/*/sku [/lines/*/qty]"},
		{func() { g.move(-5); g.hide() }, "[id] /total /lines/*/sku /lines/*/qty"},
	} {
		step.act()
		var names []string
		for _, column := range g.shown {
			names = append(names, column.Name)
		}
		names[g.at] = "[" + names[g.at] + "]"
		if got := strings.Join(names, " "); got != step.want {
			t.Fatalf("the columns are %s, want %s", got, step.want)
		}
	}
}
