package records

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/widget"
)

// listLayout is how wide the parts of a row are. They never shrink, so that the panes stay put.
type listLayout struct {
	columns              columns
	idWidth, numberWidth int
	// idStart is what every id so far begins with, up to a separator. A short column leaves it out.
	idStart string
	seen    bool
}

func (l *listLayout) take(w window) {
	l.columns.learn(w)
	for i := range w.rows {
		row := &w.rows[i]
		if row.Err != nil {
			continue
		}
		if !l.seen {
			l.idStart, l.seen = row.ID, true
		}
		for len(l.idStart) >= len(row.ID) && l.idStart != "" || !strings.HasPrefix(row.ID, l.idStart) {
			l.idStart = l.idStart[:strings.LastIndexAny(l.idStart[:len(l.idStart)-1], "-_/:. ")+1]
		}
		l.idWidth = max(l.idWidth, paint.Width(row.ID))
	}
}

// fitNumbers makes room for the numbers of the rows from first up to end.
func (l *listLayout) fitNumbers(w window, first, end int) {
	const widest = 14
	for i := max(0, first-w.first); i < min(len(w.rows), end-w.first); i++ {
		for _, c := range l.columns.cells(w.rows[i].Batch, w.value(i)) {
			if c.numeric {
				l.numberWidth = min(max(l.numberWidth, c.line.Width()), widest)
			}
		}
	}
}

func (s *Screen) drawList(area paint.Area) {
	frame := paint.Frame{Title: widget.Title("All records"), Focused: s.focus == paneList}
	if s.filter.String() != "" {
		frame.Title = paint.In(paint.Accent|paint.Bold, paint.Middle(s.filter.String(), area.W-6))
	}
	inside := area.Box(frame)
	first, end := s.cursor.Window(inside, s.selection.Len())
	s.layout.fitNumbers(s.window, first, end)
	s.cursor.Draw(inside, s.selection.Len(), frame.Focused, func(index int, area paint.Area) {
		if s.window.covers(index, index+1) {
			s.drawRow(area, &s.window.rows[index-s.window.first], s.window.value(index-s.window.first))
		}
	})
	area.Foot(s.cursor.Position(s.selection.Len()))
	if s.marks.Len() > 0 {
		area.Legend(paint.In(paint.Accent|paint.Bold, "● "+phrase.Count(s.marks.Len())))
	}
}

func (s *Screen) drawRow(area paint.Area, row *store.Row, value *tree.Node) {
	const leastRemark, leastID = 9, 10
	if _, marked := s.marks.Find(row.Number); marked {
		area.Text(0, 0, "●", paint.Accent)
	}
	sign, remark, idInk := Describe(row)
	if area.Line(1, 0, sign); row.Note != "" {
		area.Text(2, 0, "¶", paint.Accent)
	}
	_, area = area.SplitColumns(3)
	cells, idRoom := s.layout.columns.cells(row.Batch, value), area.W-max(leastRemark, area.W*2/5)
	if len(cells) > 0 && s.layout.idWidth > area.W*2/5 { // the record's title has the whole id
		idRoom = min(idRoom, max(leastID, area.W/3))
	}
	id, rest := area.SplitColumns(min(s.layout.idWidth, idRoom))
	name := row.ID
	if s.layout.idWidth > id.W {
		name = strings.TrimPrefix(name, s.layout.idStart)
	}
	id.Line(0, 0, paint.In(idInk, paint.Middle(name, id.W)))
	_, rest = rest.SplitColumns(1)
	s.layout.drawCells(rest, cells, remark, row.State != store.StateApproved)
}

// drawCells shares a row out. Numbers are never cut; a remark that matters takes the room of the texts.
func (l *listLayout) drawCells(area paint.Area, cells []cell, remark paint.Line, matters bool) {
	const leastText = 8
	var texts []paint.Line
	for _, c := range slices.Backward(cells) {
		switch width := max(l.numberWidth, c.line.Width()) + 1; {
		case !c.numeric && c.line != nil:
			texts = slices.Insert(texts, 0, c.line)
		case c.numeric && area.W-width >= leastText:
			area.Right(0, c.line)
			area, _ = area.SplitColumns(area.W - width)
		}
	}
	if remark != nil && (matters || len(texts) == 0 && remark.Width() <= area.W) {
		if area.W-remark.Width()-1 < leastText || len(texts) == 0 {
			area.Line(0, 0, remark)
			return
		}
		area, _ = area.SplitColumns(area.Right(0, remark) - 1)
	}
	texts = texts[:min(len(texts), max(1, area.W/leastText))]
	for i, text := range texts {
		var part paint.Area
		part, area = area.SplitColumns(area.W / (len(texts) - i))
		part.Line(0, 0, text)
		_, area = area.SplitColumns(1)
	}
}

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
	case row.Edited || row.Verdict == engine.Reject:
		return paint.In(paint.Good, "✓"), paint.In(paint.Good, "fixed"), paint.Plain
	case row.Verdict == engine.Repair:
		return paint.In(paint.Warn, "~"), paint.In(paint.Muted, phrase.Plural(row.Corrections, "correction")), paint.Plain
	}
	return paint.In(paint.Good, "✓"), nil, paint.Plain
}
