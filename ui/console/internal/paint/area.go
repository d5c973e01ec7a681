package paint

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Area is a rectangle of a canvas. What is drawn outside it is dropped.
type Area struct {
	canvas *Canvas
	x, y   int
	W, H   int
}

// Colour reports whether colours show.
func (a Area) Colour() bool { return a.canvas.theme.Colour() }

// Locate returns where a cell of the canvas lies in the area, and whether it does.
func (a Area) Locate(x, y int) (column, row int, inside bool) {
	column, row = x-a.x, y-a.y
	return column, row, column >= 0 && column < a.W && row >= 0 && row < a.H
}

// Contains reports whether a cell of the canvas lies in the area.
func (a Area) Contains(x, y int) bool {
	_, _, inside := a.Locate(x, y)
	return inside
}

// Part returns the part of the area at x and y, of at most that size.
func (a Area) Part(x, y, width, height int) Area {
	x, y = min(max(x, 0), a.W), min(max(y, 0), a.H)
	return Area{a.canvas, a.x + x, a.y + y, max(0, min(width, a.W-x)), max(0, min(height, a.H-y))}
}

// Row returns one row of the area.
func (a Area) Row(y int) Area { return a.Part(0, y, a.W, 1) }

// SplitRows returns the rows above y, and the rest.
func (a Area) SplitRows(y int) (top, bottom Area) {
	return a.Part(0, 0, a.W, y), a.Part(0, y, a.W, a.H)
}

// SplitColumns returns the columns before x, and the rest.
func (a Area) SplitColumns(x int) (left, right Area) {
	return a.Part(0, 0, x, a.H), a.Part(x, 0, a.W, a.H)
}

// Pad returns the area without a column on either side.
func (a Area) Pad() Area { return a.Part(1, 0, a.W-2, a.H) }

// Centre returns a part of that size in the middle.
func (a Area) Centre(width, height int) Area {
	return a.Part((a.W-width)/2, (a.H-height)/2, width, height)
}

func (a Area) cells(y int) []cell {
	start := (a.y+y)*a.canvas.width + a.x
	return a.canvas.cells[start : start+a.W]
}

func (a Area) each(change func(*cell)) {
	for y := range a.H {
		row := a.cells(y)
		for x := range row {
			change(&row[x])
		}
	}
}

// Clear blanks the area.
func (a Area) Clear() { a.each(func(c *cell) { *c = blank }) }

// Tint puts a style under what has been drawn.
func (a Area) Tint(style Style) { a.each(func(c *cell) { c.style = c.style.Over(style) }) }

// Dim fades what has been drawn, to put it behind a dialog.
func (a Area) Dim() { a.each(func(c *cell) { c.style = Faint }) }

// Put draws the glyph at a byte offset of text, and reports whether there was room.
func (a Area) Put(x, y int, text string, offset int, style Style) (size, width int, fits bool) {
	shown, size, width := Glyph(text, offset)
	if y < 0 || y >= a.H || x < 0 || x+width > a.W {
		return size, width, false
	}
	row := a.cells(y)[x : x+width]
	clear(row)
	row[0] = cell{shown, style, uint8(width)}
	return size, width, true
}

// Text draws text from x, and returns the column after it and whether all of it fitted.
func (a Area) Text(x, y int, text string, style Style) (next int, whole bool) {
	for offset := 0; offset < len(text); {
		size, width, fits := a.Put(x, y, text, offset, style)
		if !fits {
			return x, false
		}
		x, offset = x+width, offset+size
	}
	return x, true
}

// Line draws a line from x, ending it with an ellipsis if it is too long, and returns the
// column after it.
func (a Area) Line(x, y int, line Line) int {
	from := x
	for _, span := range line {
		var whole bool
		x, whole = a.Text(x, y, span.Text, span.Style)
		if !whole {
			a.Text(max(from, min(x, a.W-1)), y, "…", span.Style)
			return a.W
		}
	}
	return x
}

// Right draws a line against the right edge, and returns the column where it starts.
func (a Area) Right(y int, line Line) int {
	x := max(0, a.W-line.Width())
	a.Line(x, y, line)
	return x
}

// Lines draws lines from the top.
func (a Area) Lines(lines []Line) {
	for y, line := range lines[:min(len(lines), a.H)] {
		a.Line(0, y, line)
	}
}

// Frame is the border around a pane.
type Frame struct {
	// Title is set in the top edge, with Aside at its right.
	Title, Aside Line
	Focused      bool
}

// Box draws a frame at the edges of the area, and returns the inside.
func (a Area) Box(frame Frame) Area {
	border, style := lipgloss.RoundedBorder(), Faint
	if frame.Focused {
		style = Accent
		if !a.Colour() {
			border = lipgloss.ThickBorder()
		}
	}
	edge := strings.Repeat(border.Top, max(0, a.W-2))
	a.Text(0, 0, border.TopLeft+edge+border.TopRight, style)
	a.Text(0, a.H-1, border.BottomLeft+edge+border.BottomRight, style)
	for y := 1; y < a.H-1; y++ {
		a.Text(0, y, border.Left, style)
		a.Text(a.W-1, y, border.Right, style)
	}
	top := a.Part(2, 0, a.W-4, 1)
	if len(frame.Aside) > 0 {
		top, _ = top.SplitColumns(top.Right(0, frame.Aside.spaced()) - 1)
	}
	top.Line(0, 0, frame.Title.spaced())
	return a.Part(1, 1, a.W-2, a.H-2)
}

// Foot sets a line in the bottom edge of a box, at the right.
func (a Area) Foot(line Line) { a.Part(2, a.H-1, a.W-4, 1).Right(0, line.spaced()) }

// Legend sets a line in the bottom edge of a box, at the left.
func (a Area) Legend(line Line) { a.Part(2, a.H-1, a.W-4, 1).Line(0, 0, line.spaced()) }

// Select marks the area, a row, as the one under the cursor.
func (a Area) Select(focused bool) {
	marker, style := "▌", Muted
	if !a.Colour() {
		marker = ">"
	}
	if focused {
		style = Accent
	}
	a.Text(0, 0, marker, style)
	if focused {
		a.Tint(Selected)
	}
	a.Tint(Bold)
}
