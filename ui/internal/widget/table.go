package widget

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/table"

	"github.com/seam/seam/ui/internal/paint"
)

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
