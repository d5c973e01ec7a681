package widget

import (
	"cmp"

	"github.com/seam/seam/ui/internal/paint"
)

// Column is one column of a table. A Width of 0 takes what is left.
type Column struct {
	Heading string
	Width   int
	Right   bool
}

// Table draws rows of cells in columns.
type Table []Column

// Head draws the headings in the first row of an area, and returns the rest.
func (t Table) Head(area paint.Area) paint.Area {
	cells := make([]paint.Line, len(t))
	for i, column := range t {
		cells[i] = paint.In(paint.Muted, column.Heading)
	}
	head, rest := area.SplitRows(1)
	t.Row(head.Pad().Pad(), cells...)
	return rest
}

// Row draws one cell in each column.
func (t Table) Row(area paint.Area, cells ...paint.Line) {
	x := 0
	for i, column := range t {
		cell := area.Part(x, 0, cmp.Or(column.Width, area.W), 1)
		if column.Right {
			cell.Right(0, cells[i])
		} else {
			cell.Line(0, 0, cells[i])
		}
		x += column.Width + 2
	}
}
