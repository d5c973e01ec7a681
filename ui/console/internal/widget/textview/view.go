// Package textview shows a window on a text of any size: wrapped, numbered, in the colours
// of JSON, with marked spans and notes in the margin.
package textview

import (
	"sort"
	"strconv"
	"strings"

	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
)

// Doc is a text and how to show it.
type Doc struct {
	Text string
	// Code is what the colours of syntax are read from: Text, with anything that would
	// mislead blanked out. Prose has none.
	Code     string
	Numbered bool
	// Paper is a document, which has pages and may have columns. DrawPaper draws it.
	Paper bool
	// Marks are in order and do not overlap.
	Marks []Mark
}

// Code returns the doc of a text that may be JSON.
func Code(text string) Doc { return Doc{Text: text, Code: text, Numbered: true} }

// Mark is a span that stands out.
type Mark struct {
	Start, End int
	Style      paint.Style
	// Note goes in the margin beside the start of the span.
	Note string
	// Group joins the marks that Select picks out together. It counts from 1.
	Group int
}

// caret points at a byte offset, from a row of its own below it, if it has a label.
type caret struct {
	offset int
	label  string
}

// View is a window on a Doc.
type View struct {
	// Cursor is the byte offset of the editing cursor, or negative.
	Cursor int

	doc         Doc
	caret       caret
	layout      layout
	digits      int
	noteWidth   int
	top, height int
	group       int
	// body is where the text was last drawn.
	body paint.Area
	// wanted is a byte offset to bring into view once the size is known, or negative.
	wanted int
	centre bool

	// The rest is for paper. left is how far it has scrolled sideways.
	left   int
	strips []strip
	spots  []Spot
	// The spots are kept in view in each direction until the user scrolls that way.
	keepsRow, keepsColumn bool
}

// New returns a view of the start of a doc.
func New(doc Doc) *View {
	const usualWidth, usualHeight, widestNote = 80, 20, 24
	v := &View{doc: doc, layout: newLayout(doc.Text, usualWidth), height: usualHeight, Cursor: -1, wanted: -1}
	v.layout.paper = doc.Paper
	if doc.Numbered {
		v.digits = max(2, len(strconv.Itoa(strings.Count(doc.Text, "\n")+1)))
	}
	for _, mark := range doc.Marks {
		v.noteWidth = max(v.noteWidth, min(len(mark.Note), widestNote))
	}
	return v
}

// Edit changes to a text that is the same as the last one before offset.
func (v *View) Edit(text string, offset int) {
	if v.doc.Numbered {
		v.doc.Code = text
	}
	v.doc.Text = text
	v.layout.edit(text, offset)
}

// SetMarks replaces the marks.
func (v *View) SetMarks(marks ...Mark) { v.doc.Marks = marks }

// Select picks out one group of marks.
func (v *View) Select(group int) { v.group = group }

// Reveal scrolls, if it must, to show a byte offset with what surrounds it.
func (v *View) Reveal(offset int) { v.wanted, v.centre = offset, true }

// PointAt reveals a byte offset, and puts a labelled caret under it.
func (v *View) PointAt(offset int, label string) {
	v.caret = caret{min(offset, len(v.doc.Text)), label}
	v.Reveal(v.caret.offset)
}

// Follow scrolls as little as it can to show a byte offset.
func (v *View) Follow(offset int) { v.wanted, v.centre = offset, false }

// Scroll moves the window by a number of rows.
func (v *View) Scroll(rows int) {
	v.wanted, v.keepsRow = -1, false
	v.setTop(v.top + rows)
}

// Height returns the number of rows last drawn.
func (v *View) Height() int { return v.height }

// Step returns the byte offset that lies a number of rows below another, in the same column.
func (v *View) Step(offset, rows int) int {
	index := v.layout.rowOf(offset) + rows
	if index < 0 {
		return 0
	}
	if !v.layout.has(index) {
		return len(v.doc.Text)
	}
	return v.layout.offsetAt(index, v.layout.column(offset))
}

// OffsetAt returns the byte offset that was drawn at a cell, and whether any was. It is for a view with no caret.
func (v *View) OffsetAt(x, y int) (offset int, inside bool) {
	column, row, inside := v.body.Locate(x, y)
	if !inside || !v.layout.has(v.top+row) {
		return 0, false
	}
	return v.layout.offsetAt(v.top+row, v.columnAt(column)), true
}

// Position says how far down the window is, or nothing if it shows the whole text.
func (v *View) Position() paint.Line {
	if !v.layout.has(v.top + v.height) {
		if v.top == 0 {
			return nil
		}
		return paint.In(paint.Muted, "end")
	}
	return paint.In(paint.Muted, phrase.Percent(v.layout.rows[v.top+v.height].start, len(v.doc.Text))+" ↓")
}

func (v *View) setTop(top int) {
	if !v.layout.has(top + v.height) {
		rows := len(v.layout.rows)
		if v.caret.label != "" {
			rows++
		}
		top = min(top, rows-v.height, len(v.layout.rows)-1)
	}
	v.top = max(0, top)
}

func (v *View) fit(width, height int) {
	v.height = height
	width = max(width, 1)
	if width != v.layout.width {
		offset := v.layout.rows[min(v.top, len(v.layout.rows)-1)].start
		v.layout = newLayout(v.doc.Text, width)
		v.layout.paper = v.doc.Paper
		v.top = v.layout.rowOf(offset)
	}
	if v.wanted >= 0 {
		index := v.layout.rowOf(v.wanted)
		if !v.centre {
			v.top = min(max(v.top, index-height+1), index)
		} else if index < v.top || index >= v.top+height-height/4-1 {
			v.top = index - height/3
		}
		v.wanted = -1
	}
	if v.keepsRow {
		v.scrollToSpots()
	}
	v.setTop(v.top)
}

// Draw draws the window.
func (v *View) Draw(area paint.Area) {
	const leastText = 56
	gutter, body := area.SplitColumns(v.digits + 2*min(v.digits, 1))
	// In a narrow pane, notes get no margin of their own, and show where a row leaves room.
	whole := body
	if v.noteWidth > 0 && body.W-v.noteWidth > leastText {
		body, _ = body.SplitColumns(body.W - v.noteWidth - 1)
	}
	v.body = body
	v.fit(body.W-1, area.H) // the last column is for a cursor at the end of a full row
	shown := v.styles()
	for y, index := 0, v.top; y < area.H && v.layout.has(index); y, index = y+1, index+1 {
		start, end := v.layout.span(index)
		if line := v.layout.rows[index].line; index == 0 || v.layout.rows[index-1].line != line {
			gutter.Part(0, y, v.digits, 1).Right(0, paint.In(paint.Faint, strconv.Itoa(line)))
		}
		_, last := v.drawRow(body.Row(y), index, shown)
		_, margin := whole.Row(y).SplitColumns(last + 2)
		v.drawNotes(gutter.Row(y), margin, start, end)
		if v.caret.label != "" && v.layout.rowOf(v.caret.offset) == index {
			y++
			v.drawCaret(body.Row(y))
		}
	}
}

// window holds the style of each byte in view.
type window struct {
	from   int
	styles []paint.Style
}

func (v *View) styles() window {
	v.layout.has(v.top + v.height)
	from := v.layout.rows[v.top].start
	_, to := v.layout.span(min(v.top+v.height, len(v.layout.rows)-1))
	styles := make([]paint.Style, to-from)
	if v.doc.Code != "" {
		styles = syntaxStyles(v.doc.Code, from, to)
	}
	for _, mark := range v.marksFrom(from) {
		if mark.Start >= to {
			break
		}
		if v.group > 0 && mark.Group == v.group && mark.End-mark.Start < v.layout.width {
			mark.Style |= paint.Bold | paint.Underline
		}
		for i := max(mark.Start, from); i < min(mark.End, to); i++ {
			styles[i-from] = mark.Style.Over(styles[i-from])
		}
	}
	return window{from, styles}
}

func (v *View) marksFrom(offset int) []Mark {
	marks := v.doc.Marks
	return marks[sort.Search(len(marks), func(i int) bool { return marks[i].End >= offset }):]
}

// drawRow returns the cells at which the row's glyphs begin and end, which may lie outside the area.
func (v *View) drawRow(area paint.Area, index int, shown window) (first, last int) {
	text, column := v.doc.Text, 0
	at, end := v.layout.span(index)
	for at < end {
		style, x := shown.styles[at-shown.from], v.cellOf(column)
		size, width := v.layout.measure(at, column)
		if at <= v.Cursor && v.Cursor < at+size {
			style |= paint.Reverse
		}
		switch {
		case text[at] == '\f' && v.doc.Paper:
			area.Text(max(0, x), 0, strings.Repeat("┄", area.W), paint.Muted)
		case text[at] == '\t':
			area.Text(x, 0, strings.Repeat(" ", width), style)
		case text[at] == '\n' && style&paint.Strike != 0:
			area.Text(x, 0, "↵", style&^paint.Strike)
		case text[at] == '\n':
			area.Text(x, 0, " ", style&paint.Reverse)
		default:
			area.Put(x, 0, text, at, style)
			if text[at] != ' ' {
				first, last = min(first, x), x+width
			}
		}
		at, column = at+size, column+width
	}
	if v.Cursor == len(text) && !v.layout.has(index+1) {
		area.Text(column, 0, " ", paint.Reverse)
	}
	return first, last
}

// drawNotes names the first mark that starts in a row, or the selected one, and counts the others.
func (v *View) drawNotes(gutter, margin paint.Area, start, end int) {
	note, style, distinct := "", paint.Muted, map[string]bool{}
	for _, mark := range v.marksFrom(start) {
		if mark.Start > end || mark.Start == end && end < len(v.doc.Text) {
			break
		}
		selected := v.group > 0 && mark.Group == v.group
		if selected && mark.End > start && (mark.Start >= start || mark.End <= end) {
			gutter.Text(v.digits, 0, "▸", paint.Accent)
		}
		if mark.Start < start || mark.Note == "" {
			continue
		}
		distinct[mark.Note] = true
		if selected {
			note, style = mark.Note, paint.Accent|paint.Bold
		} else if note == "" {
			note = mark.Note
		}
	}
	if len(distinct) > 1 {
		note += "+"
	}
	const leastNote = 6
	if margin.W >= min(len(note), leastNote) {
		margin.Right(0, paint.In(style, note))
	}
}

func (v *View) drawCaret(area paint.Area) {
	x := v.layout.column(v.caret.offset)
	label := paint.In(paint.Bad, v.caret.label)
	area.Text(x, 0, "^", paint.Bad|paint.Bold)
	if x+2+label.Width() <= area.W || x < area.W/2 {
		area.Line(x+2, 0, label)
	} else {
		area.Part(0, 0, x-1, 1).Right(0, label)
	}
}
