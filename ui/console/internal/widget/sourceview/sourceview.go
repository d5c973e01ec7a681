// Package sourceview shows the document that a model was given, with a record's values marked where
// they stand in it. The matching is package source's. It imports no screen and no store.
package sourceview

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// View is a window on a source.
type View struct {
	*textview.View
	text, file string
	colour     bool
	// model and places are nil until the source has been searched.
	model  *source.Source
	places *source.Locations
	// found are the marks of all the values, in order.
	found []textview.Mark
	// pageEnds are the offsets of the form feeds.
	pageEnds []int
	// spots are what is highlighted, the one that matters most first.
	spots []textview.Spot
	// selected is set while a stretch is being picked.
	selected bool
}

// New returns a view of the text of a file, whose name may be "". It marks nothing until Search.
func New(text, file string, colour bool) *View {
	text = strings.TrimRight(text, "\n\f")
	v := &View{View: textview.New(textview.Doc{Text: text, Paper: true}), text: text, file: file, colour: colour}
	end := -1
	for page := range strings.SplitSeq(text, "\f") {
		end += len(page) + 1
		v.pageEnds = append(v.pageEnds, end)
	}
	return v
}

// mostValues is how many of a record's values are marked at once. The rest are found as the cursor reaches them.
const mostValues = 400

// Search finds the values of a record, which may be nil. That takes time, so it is not for the drawing
// loop, and it changes nothing until show is called there.
func (v *View) Search(ctx context.Context, record *tree.Node) (show func()) {
	model := source.New(v.text)
	places := locate(model, record)
	for left, next := mostValues, []*tree.Node{record}; left > 0 && len(next) > 0 && record != nil && ctx.Err() == nil; left-- {
		places.Of(next[0]) // for those that locate had no time for
		for i := range next[0].Children[:min(len(next[0].Children), left)] {
			next = append(next, &next[0].Children[i])
		}
		next = next[1:]
	}
	var found []textview.Mark
	for _, span := range places.Spans() {
		found = append(found, textview.Mark{Start: span.Start, End: span.End, Style: paint.String | paint.Underline})
	}
	return func() {
		v.model, v.places, v.found = model, places, found
		if !v.selected {
			v.SetMarks(found...)
		}
	}
}

// locate chooses among the places of fewer values in a long source, where each takes longer. The rest get any place.
func locate(model *source.Source, record *tree.Node) *source.Locations {
	const bytesToSearch = 4 << 20
	return model.Locate(record, nil, min(mostValues, bytesToSearch/(len(model.Text())+1)))
}

// IsSearched reports whether Has, Place and Follow may be called.
func (v *View) IsSearched() bool { return v.places != nil }

// Text returns the source.
func (v *View) Text() string { return v.text }

// Has reports whether a value stands in the source.
func (v *View) Has(node *tree.Node) bool {
	_, found := v.places.Of(node)
	return found
}

// Place returns where the value at a path of another version of the record stands, or none.
// A list or an object takes the rest of its first value's line.
func (v *View) Place(record *tree.Node, path string) source.Span {
	node := record.At(path)
	match, found := locate(v.model, record).First(node)
	if found && node.IsContainer() {
		rest, _, _ := strings.Cut(v.text[match.End:min(len(v.text), match.End+textview.WidestLine)], "\n")
		match.End += len(strings.TrimRightFunc(rest, unicode.IsSpace))
	}
	return match.Span
}

// Focus returns the stretch that matters most of those that are highlighted, or else the start of what is in view.
func (v *View) Focus() source.Span {
	if len(v.spots) > 0 {
		return source.Span{Start: v.spots[0].Start, End: v.spots[0].End}
	}
	start, _ := v.InView()
	return source.Span{Start: start, End: start}
}

// Follow highlights a value, and numbers the places of its choices, any of which may be none. Where not
// all fit in view, the first choice does: a doubt's message tells of the value. A list or an object is
// shown by the first value in it.
func (v *View) Follow(node *tree.Node, choices ...source.Span) {
	if v.selected {
		return
	}
	var spots []textview.Spot
	for i, span := range choices {
		if span.End > 0 {
			spots = append(spots, textview.Spot{Label: v.labelOf(span), Start: span.Start, End: span.End, Number: i + 1})
		}
	}
	if match, found := v.places.First(node); found {
		spots = slices.Insert(spots, min(1, len(spots)), textview.Spot{Label: v.labelOf(match.Span), Start: match.Start, End: match.End})
	}
	if !slices.Equal(spots, v.spots) {
		v.highlight(spots, paint.Found)
	}
}

// labelOf returns the start of the nearest cell before a stretch, on its line, that has a letter.
func (v *View) labelOf(span source.Span) int {
	start := max(0, span.Start-textview.WidestLine)
	start += strings.LastIndexAny(v.text[start:span.Start], "\n\f") + 1
	letter := strings.LastIndexFunc(v.text[start:span.Start], unicode.IsLetter)
	if letter < 0 {
		return span.Start
	}
	before := v.text[start : start+letter]
	cell := before[max(0, strings.LastIndex(before, "  "), strings.LastIndexAny(before, "\t|")):]
	return start + letter - len(strings.TrimLeft(cell, " \t|"))
}

// Select highlights a stretch that is being picked, until Deselect.
func (v *View) Select(span source.Span) {
	v.selected = true
	v.highlight([]textview.Spot{{Label: span.Start, Start: span.Start, End: span.End}}, paint.Chip|paint.Bold)
}

// Deselect goes back to following values.
func (v *View) Deselect() {
	v.selected = false
	v.highlight(nil, paint.Plain)
}

// highlight gives a style to the spot that has no number.
func (v *View) highlight(spots []textview.Spot, style paint.Style) {
	if !v.colour {
		style = paint.Reverse
	}
	marks := slices.Clone(v.found)
	for _, spot := range slices.SortedFunc(slices.Values(spots), func(a, b textview.Spot) int { return b.Number - a.Number }) {
		mark := textview.Mark{Start: spot.Start, End: spot.End, Style: style}
		if spot.Number > 0 {
			mark.Style = paint.Good | paint.Added | paint.Bold | paint.Underline
		}
		marks = append(slices.DeleteFunc(marks, func(m textview.Mark) bool { return m.Start < mark.End && mark.Start < m.End }), mark)
	}
	slices.SortFunc(marks, func(a, b textview.Mark) int { return a.Start - b.Start })
	v.SetMarks(marks...)
	v.Show(spots...)
	v.spots = spots
}

// Look returns the key that scrolls the source from any pane or form.
func (v *View) Look() keys.Action {
	return keys.Look.Passes(func(pressed string) {
		if pressed == "shift+left" || pressed == "shift+right" {
			v.Sideways(pressed)
		} else {
			v.Scroll(keys.Direction(pressed) * max(1, v.Height()/2))
		}
	})
}

// Sideways scrolls a step to the left or the right.
func (v *View) Sideways(pressed string) {
	const columns = 12
	v.Shift(keys.Direction(pressed) * columns)
}

// Beside divides an area between a record and its source, if the source then has room for a page's columns.
func Beside(area paint.Area) (record, pane paint.Area) {
	const leastWidth, widestPane = 130, 120
	if area.W < leastWidth {
		return area, paint.Area{}
	}
	return area.SplitColumns(area.W - min(area.W*5/9, widestPane))
}

// Below gives the source all of an area's width, under some rows for the record. It gets no room in a small area.
func Below(area paint.Area, rows int) (record, pane paint.Area) {
	const leastHeight = 12
	if area.H < leastHeight {
		return area, paint.Area{}
	}
	return area.SplitRows(min(area.H*3/5, rows))
}

// DrawPane draws the source in a frame, which names the file and the page.
func (v *View) DrawPane(area paint.Area, focused bool) {
	const besideName = 32
	v.DrawPaper(area.Part(1, 1, area.W-2, area.H-2))
	start, end := v.InView()
	var hidden paint.Line
	at := start
	for _, spot := range slices.Backward(v.spots) {
		name := "the value"
		if spot.Number > 0 {
			name = strconv.Itoa(spot.Number)
		}
		switch {
		case spot.Start < start:
			hidden = paint.In(paint.Accent, name+" is above").Join(", ", hidden)
		case spot.Start >= end:
			hidden = paint.In(paint.Accent, name+" is below").Join(", ", hidden)
		default:
			at = spot.Start
		}
	}
	var about paint.Line
	if v.file != "" {
		about = paint.In(paint.Muted, paint.Middle(v.file, area.W-besideName))
	}
	switch page, _ := slices.BinarySearch(v.pageEnds, at); {
	case len(v.pageEnds) > 1:
		about = about.Join(", ", paint.In(paint.Muted, fmt.Sprintf("page %d of %d", page+1, len(v.pageEnds))))
	case v.file != "":
		about = about.Join(", ", paint.In(paint.Muted, "page 1"))
	}
	area.Box(paint.Frame{Title: widget.Title("Source").Join("  ", about), Focused: focused})
	area.Foot(hidden.Join("  ", v.Position()))
}
