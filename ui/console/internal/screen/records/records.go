// Package records is the Records screen: the list, beside the record under its cursor.
package records

import (
	"context"
	"slices"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/listing"
	"github.com/seam/seam/ui/console/internal/widget/recordview"
)

// Screen is the Records screen.
type Screen struct {
	*listing.Cursor
	// Opener, if set, leads back to the table that the record was opened from, and keeps the filter.
	Opener func()

	shell  *shell.Shell
	record *recordview.View
	layout rowLayout
	// listArea is empty while the list gives way to the record.
	listArea paint.Area
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell, list *listing.List) *Screen {
	const otherRows = 5 // the header, the frame and the footer
	s := &Screen{shell: sh, layout: rowLayout{pointers: map[int][]string{}}}
	s.Cursor = list.NewCursor(otherRows, s.readRecord)
	s.record = recordview.New(sh, s.Cursor)
	return s
}

func (s *Screen) readRecord() listing.Detail {
	read := s.record.Reader()
	return func(ctx context.Context, move listing.Move) (func(), error) {
		show, err := read(ctx, move.Window.Number(), move.NewFilter)
		return func() {
			if move.NewRows {
				s.layout.learn(move.Window.Rows())
			}
			show()
		}, err
	}
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := slices.Concat(s.record.Keys(), s.Moves())
	record := s.record.Record()
	if record != nil {
		actions = append(actions,
			keys.Mark.Does(func() { s.Mark(store.Only(record)) }).HintIf(s.HasMarks()),
			keys.MarkAll.Does(s.MarkAll),
			keys.Retry.Does(func() { s.shell.Retry(s.MarkedOr(shell.OneRecord(store.Only(record), record.ID))) }),
			keys.Column.Does(func() { s.toggleColumn(record.Batch) }),
		)
	}
	return append(actions,
		s.OpenKey().HintIf(record != nil && record.State != store.StateOpen && s.shell.Counts.Open > 0),
		s.OrderKey(),
		keys.Filter.Does(s.AskFilter).Hint(),
		keys.Back.Does(s.back).HintIf(s.Opener != nil || s.record.HasFocus() || s.IsFiltered()),
	)
}

func (s *Screen) back() {
	switch {
	case s.record.HasFocus() && !s.Searching():
		s.record.Blur()
	case s.Opener != nil && !s.Searching():
		s.Opener()
	default:
		s.Back()
	}
}

func (s *Screen) toggleColumn(batch int) {
	pointer, inView := s.record.Field()
	switch {
	case !inView:
		s.shell.Warn("Choose a field in the fields view first.")
	case s.layout.toggle(batch, pointer):
		s.shell.Say("The list shows %s.", pointer)
	default:
		s.shell.Say("The list leaves out %s.", pointer)
	}
}

// Point gives the wheel to the pane under the mouse, and a click the focus too.
func (s *Screen) Point(x, y, wheel int) {
	if !s.listArea.Contains(x, y) {
		s.record.Point(x, y, wheel)
		return
	}
	if wheel == 0 {
		s.record.Blur()
	}
	s.Cursor.Point(x, y, wheel)
}

// Draw gives the list a part of the record's room. Where that is small, the list gives way while the record has the focus.
func (s *Screen) Draw(area paint.Area) {
	const wide, narrowest, besideID = 110, 64, 44
	s.listArea = paint.Area{}
	if s.Window().Len() == 0 {
		s.DrawEmpty(area.Box(paint.Frame{Title: widget.Filtered("Records", s.Filter())}))
		return
	}
	panes := s.record.Split(area)
	switch room := panes.Record; {
	case room.W >= wide:
		s.listArea, panes.Record = room.SplitColumns(min(room.W/3, s.layout.idWidth+besideID))
	case room.W < area.W: // the source stands beside it
		s.listArea, panes.Record = room.SplitRows(room.H / 3)
	case s.record.HasFocus():
	case room.W >= narrowest:
		s.listArea, panes.Record = room.SplitColumns(room.W * 45 / 100)
	default:
		s.listArea, panes.Record = room.SplitRows(min(5, room.H/2))
	}
	if s.listArea.W > 0 {
		s.drawList(s.listArea)
	}
	s.record.Draw(panes)
}
