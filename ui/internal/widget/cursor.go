// Package widget draws the pieces that several screens have. It imports no screen.
package widget

import (
	"github.com/seam/seam/ui/internal/paint"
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
