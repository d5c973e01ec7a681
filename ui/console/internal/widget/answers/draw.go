package answers

import (
	"strconv"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

// Draw draws as many columns as fit. Each cell has the number that picks its value.
func (v *View) Draw(area paint.Area, focused bool) {
	const edges, gap, leastWidth, numberWidth = 4, 2, 18, 2
	pathWidth := len("FIELD")
	for _, row := range v.rows {
		pathWidth = max(pathWidth, paint.Width(row.Path))
	}
	pathWidth = min(pathWidth, area.W*3/10)
	room := area.W - edges - numberWidth - pathWidth
	count := min(len(v.columns), max(2, room/(leastWidth+gap)))
	v.drawn = count
	width := max(1, room/count-gap)
	table := widget.Table{{Heading: "  FIELD", Width: numberWidth + pathWidth}}
	for _, c := range v.columns[:count] {
		others := ""
		if c.count > 1 {
			others = " +" + phrase.Count(c.count-1)
		}
		table = append(table, widget.Column{Heading: paint.Middle(c.name, width-len(others)) + others, Width: width})
	}
	table.List(table.Head(area), &v.Cursor, len(v.rows), focused, func(index int) []paint.Line {
		row := v.rows[index]
		sign := paint.In(paint.Plain, "  ")
		if row.Doubted {
			sign = paint.In(paint.Warn, "? ")
		}
		cells := []paint.Line{sign.Add(paint.Key, paint.Middle(row.Path, pathWidth))}
		labels := paint.Contrast(row.Labels(), width-numberWidth)
		for _, at := range row.given[:count] {
			if value := row.Options[at].Value; value != nil && value == row.LoneObject() {
				labels[at] = valueview.Digest(value, width-numberWidth)
			}
			number := paint.In(paint.Muted, strconv.Itoa(at+1))
			if row.Options[at].Chosen {
				number = paint.In(paint.Good|paint.Bold, "✓")
			}
			cells = append(cells, number.Join(" ", labels[at]))
		}
		return cells
	})
}

// Hidden says how many columns had no room, if any. Their values are still among the options.
func (v *View) Hidden() paint.Line {
	if v.drawn == len(v.columns) {
		return nil
	}
	return paint.In(paint.Muted, "and "+phrase.Plural(len(v.columns)-v.drawn, "column"))
}

// LoneObject returns the value of the only option that is an object, or nil. That needs no keys to tell it from the others.
func (r Row) LoneObject() (object *tree.Node) {
	for _, option := range r.Options {
		if option.Value != nil && option.Value.Kind == tree.Object {
			if object != nil {
				return nil
			}
			object = option.Value
		}
	}
	return object
}

// Labels returns each option's value, at enough length to show where it differs.
func (r Row) Labels() []paint.Line {
	labels := make([]paint.Line, len(r.Options))
	for i, option := range r.Options {
		switch value := option.Value; {
		case value == nil:
			labels[i] = paint.In(paint.Muted, "left out")
		case value.Kind == tree.Array && len(value.Children) > 0:
			labels[i] = valueview.Summary(value).Join(" ", widget.Value(value.JSON()))
		default:
			labels[i] = widget.Value(value.JSON())
		}
	}
	return labels
}
