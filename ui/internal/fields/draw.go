package fields

import (
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/widget"
)

// Draw draws the rows in view.
func (v *View) Draw(area paint.Area, focused bool) {
	const shortValue, leastRemark = 12, 16
	v.Cursor.Draw(area, v.Len(), focused, func(index int, area paint.Area) {
		r, field := &v.rows[index+v.hidden], v.field(index+v.hidden)
		remark, ok := v.Remarks[field.Path]
		if !ok && v.source.Lacks(field) {
			if remark = (Remark{Sign: "?", Ink: paint.Muted}); index == v.Row {
				remark.Text = "not in the source"
			}
		}
		area.Text(0, 0, remark.Sign, remark.Ink)
		x := 2
		for range min(int(r.depth)-v.hidden, area.W/4) {
			x, _ = area.Text(x, 0, "│ ", paint.Faint)
		}
		ink := paint.Key
		if r.index >= 0 {
			ink = paint.Muted
		}
		area.Part(x, 0, int(r.keyWidth), 1).Line(0, 0, paint.In(ink, r.step()))
		x += int(r.keyWidth) + 2
		aligned := min(x+shortValue, area.W-paint.Width(remark.Text)-3)
		x = max(aligned, area.Line(x, 0, Summary(field.Node)))
		if area.W-x > min(paint.Width(remark.Text), leastRemark)+2 {
			area.Line(x+3, 0, paint.In(remark.Ink, remark.Text))
		}
	})
}

// Summary returns a scalar, or the size of a list or object.
func Summary(node *tree.Node) paint.Line {
	const longest = 400
	switch {
	case node == nil:
		return paint.In(paint.Bad, "missing")
	case node.Kind == tree.Array:
		return paint.In(paint.Muted, "["+phrase.Plural(len(node.Children), "item")+"]")
	case node.Kind == tree.Object:
		return paint.In(paint.Muted, "{"+phrase.Plural(len(node.Children), "field")+"}")
	case node.Kind == tree.String:
		return paint.In(paint.String, tree.Quote(node.Text[:min(len(node.Text), longest)]))
	}
	return widget.Value(node.JSON())
}

// Wants says in a few words what the schema allows in a field, or nothing if it allows anything.
func (f Field) Wants() string {
	var wants []string
	for _, member := range f.Shape.Enum() {
		wants = append(wants, string(member.JSON()))
	}
	types := f.Shape.Types()
	if len(wants) > 0 || types == schema.AnyType {
		return strings.Join(wants, ", ")
	}
	if types&schema.Number != 0 {
		types &^= schema.Integer
	}
	for _, kind := range []struct {
		schema.Types
		name string
	}{
		{schema.Object, "object"}, {schema.Array, "list"}, {schema.String, strings.TrimSpace(f.Shape.Format() + " string")},
		{schema.Number, "number"}, {schema.Integer, "integer"}, {schema.Boolean, "boolean"}, {schema.Null, "null"},
	} {
		if types&kind.Types != 0 {
			wants = append(wants, kind.name)
		}
	}
	return strings.Join(wants, " or ")
}
