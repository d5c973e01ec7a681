package listing

import (
	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// Box draws the list's frame, with its filter and its counts, and returns the inside.
func (c *Cursor) Box(area paint.Area, aside paint.Line, focused bool) paint.Area {
	const edges, aroundAside = 6, 3
	title, room := widget.Title("Riskiest first"), area.W-edges
	if c.inLoadOrder || c.window.IsSorted() {
		title = widget.Title("All records")
	}
	if aside != nil {
		room -= aside.Width() + aroundAside
	}
	if c.IsFiltered() {
		title = paint.In(paint.Accent|paint.Bold, paint.Middle(c.filter.String(), room))
	}
	inside := area.Box(paint.Frame{Title: title, Aside: aside, Focused: focused})
	c.scroll.Row = c.window.Cursor()
	area.Foot(c.scroll.Position(c.window.Len()))
	if c.HasMarks() {
		area.Legend(paint.In(paint.Accent|paint.Bold, "● "+phrase.Count(c.marks.Len())))
	}
	return inside
}

// InView returns the rows that DrawRows would draw in an area.
func (c *Cursor) InView(area paint.Area) (rows []*table.Row) {
	c.scroll.Row = c.window.Cursor()
	first, end := c.scroll.Scroll(area, c.window.Len())
	for index := first; index < end; index++ {
		if row := c.window.At(index); row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// DrawRows calls draw for each row in view, and draws the cursor.
func (c *Cursor) DrawRows(area paint.Area, focused bool, draw func(*table.Row, paint.Area)) {
	c.scroll.Row = c.window.Cursor()
	c.scroll.Draw(area, c.window.Len(), focused, func(index int, area paint.Area) {
		c.lastInView = index + 1
		if index <= c.seen+c.reach() { // a jump to the end leaves the rows between unseen
			c.seen = max(c.seen, index+1)
		}
		if row := c.window.At(index); row != nil {
			draw(row, area)
		}
	})
}

// DrawSigns draws a row's mark and sign in the first two cells of an area, and returns what else Describe gives.
func (l *List) DrawSigns(area paint.Area, row *table.Row) (remark paint.Line, idInk paint.Style) {
	if l.marks.Bitmap().ContainsInt(row.Number) {
		area.Text(0, 0, "●", paint.Accent)
	}
	sign, remark, idInk := Describe(&row.Row)
	area.Line(1, 0, sign)
	return remark, idInk
}

// HintSign is weaker than the ? of a doubt, with no colour too.
const HintSign = "¿"

// Describe returns the sign before a row, the remark after it and the ink of its id.
func Describe(row *store.Row) (sign, remark paint.Line, idInk paint.Style) {
	switch {
	case row.Err != nil:
		return paint.In(paint.Bad, "!"), paint.In(paint.Bad, "damaged or purged"), paint.Muted
	case row.State == store.StateDiscarded:
		return paint.In(paint.Muted, "–"), paint.In(paint.Muted, "discarded"), paint.Muted | paint.Strike
	case row.State == store.StateOpen && row.Fault != "":
		return paint.In(paint.Bad, "✗"), paint.In(paint.Bad, row.Fault), paint.Plain
	case len(row.Doubts) > 0:
		return paint.In(paint.Warn|paint.Bold, "?"), paint.In(paint.Warn, row.Doubts[0].Kind), paint.Plain
	case row.State == store.StateSuperseded:
		return paint.In(paint.Muted, "="), paint.In(paint.Muted, "superseded"), paint.Muted
	case row.State == store.StateOpen:
		return paint.In(paint.Accent, "○"), paint.In(paint.Accent, "open"), paint.Plain
	case row.IsUnchecked() && len(row.Reasons()) > 0:
		return paint.In(paint.Muted, HintSign), paint.In(paint.Muted, row.Reasons()[0].Kind), paint.Plain
	case row.Edited || row.Verdict == engine.Reject:
		return paint.In(paint.Good, "✓"), paint.In(paint.Good, "fixed"), paint.Plain
	case row.IsUnchecked() && row.Verdict == engine.Repair:
		return paint.In(paint.Warn, "~"), paint.In(paint.Muted, phrase.Plural(row.Corrections, "correction")), paint.Plain
	case row.IsUnchecked():
		return paint.In(paint.Muted, "·"), nil, paint.Plain
	}
	return paint.In(paint.Good, "✓"), nil, paint.Plain
}
