package valueview

import (
	"sort"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// Draw draws the rows in view. Once they have scrolled, a nested field's path covers the first.
func (v *View) Draw(area paint.Area, focused bool) {
	v.Cursor.Draw(area, v.Len(), focused, func(index int, area paint.Area) { v.drawRow(area, int(v.shown[index])) })
	if v.Top() > 0 && v.Row > v.Top() && v.rows[v.at()].depth > 1 {
		area.Row(0).Clear()
		area.Line(1, 0, paint.In(paint.Muted, paint.Middle(v.Current().Path, area.W-2)))
	}
}

func (v *View) drawRow(area paint.Area, at int) {
	const shortValue, leastAnnotation = 12, 16
	r, field := &v.rows[at], v.field(at)
	annotation, ok := v.annotations[field.Path]
	if r.folded && !ok {
		annotation = Annotation{Sign: v.inner[field.Path].Sign, Ink: v.inner[field.Path].Ink}
	}
	area.Text(0, 0, annotation.Sign, annotation.Ink)
	x := 2
	for range min(int(r.depth)-v.first, area.W/4) {
		x, _ = area.Text(x, 0, "│ ", paint.Faint)
	}
	if r.folded {
		area.Text(x-1, 0, "▸", paint.Accent)
	}
	ink := paint.Key
	if r.index >= 0 {
		ink = paint.Muted
	}
	area.Part(x, 0, int(r.keyWidth), 1).Line(0, 0, paint.In(ink, r.step()))
	x += int(r.keyWidth) + 2
	value := Summary(field.Node)
	if r.folded {
		value = Digest(field.Node, area.W-x)
	}
	aligned := min(x+shortValue, area.W-paint.Width(annotation.Text)-3)
	x = max(aligned, area.Line(x, 0, value))
	if area.W-x > min(paint.Width(annotation.Text), leastAnnotation)+2 {
		area.Line(x+3, 0, paint.In(annotation.Ink, annotation.Text))
	}
}

// Digest returns the first values in a list or object, on one line. To fit a width it shortens the longest texts,
// since a number that is cut reads as another.
func Digest(node *tree.Node, width int) (line paint.Line) {
	const mostVisited, leastText = 16, 8
	var values []*tree.Node
	if node.Kind == tree.Array {
		values = append(values, node)
	}
	visited := 0
	var visit func(*tree.Node)
	visit = func(node *tree.Node) {
		visited++
		if !node.IsContainer() {
			values = append(values, node)
		}
		for i := 0; i < len(node.Children) && visited < mostVisited; i++ {
			visit(&node.Children[i])
		}
	}
	visit(node)
	if len(values) == 0 {
		return Summary(node)
	}
	whole := make([]paint.Line, len(values))
	for i, value := range values {
		whole[i] = Summary(value).Cut(width)
	}
	withTextsOf := func(widest int) (line paint.Line) {
		for i, shown := range whole {
			if values[i].Kind == tree.String {
				shown = shown.Cut(widest)
			}
			line = line.Join(" ", shown)
		}
		return line
	}
	if withTextsOf(leastText).Width() > width { // the numbers cannot all be saved
		return withTextsOf(width)
	}
	spare := sort.Search(max(0, width-leastText), func(more int) bool { return withTextsOf(leastText+more+1).Width() > width })
	return withTextsOf(leastText + spare)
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
