package widget

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/table"

	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
)

// Cursor is a place in a list of rows, and the window of them that is in view.
type Cursor struct {
	Row  int
	top  int
	area paint.Area
}

// Move moves by a number of rows, in a list of count.
func (c *Cursor) Move(rows, count int) { c.Row = max(0, min(c.Row+rows, count-1)) }

// Top returns the first row that was last in view.
func (c *Cursor) Top() int { return c.top }

// Height returns how many rows were last in view.
func (c *Cursor) Height() int { return c.area.H }

// Point follows the mouse, and reports whether that was over the list.
func (c *Cursor) Point(x, y, wheel, count int) bool {
	_, row, inside := c.area.Locate(x, y)
	switch {
	case inside && wheel != 0:
		c.Move(wheel, count)
	case inside && c.top+row < count:
		c.Row = c.top + row
	}
	return inside
}

// Draw calls draw for each row in view. The first column is the cursor's own.
func (c *Cursor) Draw(area paint.Area, count int, focused bool, draw func(row int, area paint.Area)) {
	first, end := c.Scroll(area, count)
	for row := first; row < end; row++ {
		draw(row, area.Row(row-first).Pad())
	}
	c.mark(count, focused)
}

// Scroll scrolls to keep the cursor in an area, and returns the rows that are then in view.
func (c *Cursor) Scroll(area paint.Area, count int) (first, end int) {
	c.area = area
	c.Move(0, count)
	margin := min(2, (area.H-1)/2)
	c.top = min(max(c.top, c.Row+margin-area.H+1), c.Row-margin)
	c.top = max(0, min(c.top, count-area.H))
	return c.top, min(count, c.top+area.H)
}

func (c *Cursor) mark(count int, focused bool) {
	if count > 0 {
		c.area.Row(c.Row - c.top).Select(focused)
	}
}

// Position says which row of count the cursor is on.
func (c *Cursor) Position(count int) paint.Line {
	if count == 0 {
		return nil
	}
	return paint.In(paint.Muted, phrase.Count(min(c.Row+1, count))+" of "+phrase.Count(count))
}

// Column is one column of a table. A Width of 0 takes what is left.
type Column struct {
	Heading string
	Width   int
	Right   bool
}

// Table draws rows of cells in columns, which Lip Gloss lays out. It is given only the rows in view.
type Table []Column

const columnGap = 2

// FrameAndHead is how many rows a table in a frame takes beside its own.
const FrameAndHead = 3

// Head draws the headings in the first row of an area, and returns the rest, for List.
func (t Table) Head(area paint.Area) paint.Area {
	cells := make([]paint.Line, len(t))
	for i, column := range t {
		cells[i] = paint.In(paint.Muted, column.Heading)
	}
	head, rest := area.SplitRows(1)
	t.Draw(head.Pad().Pad(), [][]paint.Line{cells})
	return rest
}

// List draws those of count rows that a cursor has in view, and the cursor.
func (t Table) List(area paint.Area, cursor *Cursor, count int, focused bool, cells func(row int) []paint.Line) {
	first, end := cursor.Scroll(area, count)
	var rows [][]paint.Line
	for row := first; row < end; row++ {
		rows = append(rows, cells(row))
	}
	t.Draw(area.Pad().Pad(), rows)
	cursor.mark(count, focused)
}

// Draw draws rows from the top of an area, with one cell in each column that has room.
func (t Table) Draw(area paint.Area, rows [][]paint.Line) {
	var styles []lipgloss.Style
	for left := area.W; len(styles) < len(t) && left > 0; {
		column, width := t[len(styles)], left
		if column.Width > 0 {
			width = min(column.Width, left)
		}
		style := paint.Plain.Stock().Width(width + columnGap).PaddingRight(columnGap)
		if column.Right {
			style = style.Align(lipgloss.Right)
		}
		styles, left = append(styles, style), left-width-columnGap
	}
	if len(styles) == 0 || len(rows) == 0 {
		return
	}
	grid := table.New().Wrap(false).Border(lipgloss.Border{}).
		BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false).
		StyleFunc(func(_, column int) lipgloss.Style { return styles[column] })
	for _, row := range rows {
		cells := make([]string, len(styles))
		for i, style := range styles {
			cells[i] = row[i].Cut(style.GetWidth() - columnGap).Stock()
		}
		grid.Row(cells...)
	}
	for y, line := range paint.Parse(strings.TrimSuffix(grid.String(), "\n")) {
		for x, i := 0, 0; i < len(line); i++ { // not as one line, whose last gap would end in an ellipsis
			x, _ = area.Text(x, y, line[i].Text, line[i].Style)
		}
	}
}
