// Package sourceview shows the document that a model was given, with a record's values marked where
// they stand in it. The matching is package source's. It imports no screen and no store.
package sourceview

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// View is a window on a source.
type View struct {
	*textview.View
	text   string
	places *source.Locations
	colour bool
	// found are the marks of all the values, in order.
	found []textview.Mark
	// follows is the value that the view was last asked to show, and focus is where it looked.
	follows *tree.Node
	focus   source.Span
	// selected is set while a stretch is being picked.
	selected bool
}

// New finds a value, which may be nil, in a text. That takes time, so it is not for the drawing loop.
func New(text string, value *tree.Node, colour bool) *View {
	// In a long source, each value takes longer to find. The rest are found as the cursor reaches them.
	const mostValues, bytesToSearch = 400, 4 << 20
	text = strings.TrimRight(text, "\n")
	places := source.New(text).Locate(value, nil, min(mostValues, bytesToSearch/(len(text)+1)))
	v := &View{View: textview.New(textview.Doc{Text: text, Columns: columnsWidth(text), Paged: true}), text: text, places: places, colour: colour}
	for _, span := range places.Spans() {
		v.found = append(v.found, textview.Mark{Start: span.Start, End: span.End, Style: paint.String | paint.Underline})
	}
	v.SetMarks(v.found...)
	return v
}

// columnsWidth returns the width of the widest line that has a gap between columns.
func columnsWidth(text string) (width int) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > width && strings.Contains(strings.TrimSpace(line), "   ") {
			width = max(width, paint.Width(line))
		}
	}
	return width
}

// Text returns the source.
func (v *View) Text() string { return v.text }

// Has reports whether a value stands in the source.
func (v *View) Has(node *tree.Node) bool {
	_, found := v.places.Of(node)
	return found
}

// Focus returns the stretch that was last highlighted, or none.
func (v *View) Focus() source.Span { return v.focus }

// Follow scrolls to a value and highlights it. If the source lacks the value, it shows the first
// of the alternatives that it has. A list or an object is shown by the first value in it.
func (v *View) Follow(node *tree.Node, alternatives ...*tree.Node) {
	if v.selected || node == v.follows && node != nil {
		return
	}
	v.follows = node
	match, found := v.places.First(node)
	style := paint.Found
	for i := 0; !found && i < len(alternatives); i++ {
		match, found = v.places.First(alternatives[i])
		style = paint.Good | paint.Added | paint.Bold | paint.Underline
	}
	v.highlight(match.Span, style)
}

// Select highlights a stretch that is being picked, until Deselect.
func (v *View) Select(span source.Span) {
	v.selected = true
	v.highlight(span, paint.Chip|paint.Bold)
}

// Deselect goes back to following values.
func (v *View) Deselect() { v.selected, v.follows = false, nil }

func (v *View) highlight(span source.Span, style paint.Style) {
	if span.End == 0 {
		v.SetMarks(v.found...)
		return
	}
	if !v.colour {
		style = paint.Reverse
	}
	marks := slices.DeleteFunc(slices.Clone(v.found), func(m textview.Mark) bool { return m.Start < span.End && span.Start < m.End })
	at, _ := slices.BinarySearchFunc(marks, span.Start, func(m textview.Mark, start int) int { return m.Start - start })
	v.SetMarks(slices.Insert(marks, at, textview.Mark{Start: span.Start, End: span.End, Style: style})...)
	if span != v.focus || !v.selected {
		v.Reveal(span.Start)
	}
	v.focus = span
}

// Beside divides a pane between a record and its source. The source gets no room in a small pane.
func Beside(area paint.Area) (record, pane paint.Area) {
	const roomBeside = 76
	if area.W < roomBeside {
		return Below(area, area.H)
	}
	return area.SplitColumns(area.W * 52 / 100)
}

// Below is Beside for what needs the pane's whole width, and no more than some rows.
func Below(area paint.Area, rows int) (record, pane paint.Area) {
	const roomBelow = 12
	if area.H < roomBelow {
		return area, paint.Area{}
	}
	return area.SplitRows(min(area.H*3/5, rows))
}

// DrawPane draws the source in a frame, under the name of its file, if it has one.
func (v *View) DrawPane(area paint.Area, file string, focused bool) {
	const besideName = 16
	title := widget.Title("Source")
	if file != "" {
		title = title.Add(paint.Muted, "  "+paint.Middle(file, area.W-besideName))
	}
	v.Draw(area.Box(paint.Frame{Title: title, Focused: focused}).Pad())
	area.Foot(v.Position())
}
