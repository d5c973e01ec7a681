package table

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := s.Moves()
	if row := s.Window().Current(); row != nil {
		actions = slices.Concat(actions, s.recordKeys(row), s.cellKeys())
	}
	return append(actions, keys.Filter.Does(s.AskFilter).Hint(), keys.Back.Does(s.back).HintIf(s.IsFiltered() || s.sorting != nil))
}

func (s *Screen) recordKeys(row *table.Row) []keys.Action {
	record := s.Window().Selection().Among(roaring.BitmapOf(uint32(row.Number)))
	subject, marked := s.MarkedOr(shell.OneRecord(record, row.ID)), s.HasMarks()
	actions := []keys.Action{
		keys.Reopen.Does(func() { s.Decide(dialog.Reopen, subject, s.ThenNext) }).HintIf(marked),
		keys.Discard.Does(func() { s.Decide(dialog.Discard, subject, s.ThenNext) }).HintIf(marked),
		keys.Approve.Does(func() { s.Decide(dialog.Approve, subject, s.ThenNext) }).HintIf(marked),
		keys.Mark.Does(func() { s.Mark(record) }),
		keys.MarkAll.Does(s.MarkAll).HintIf(!marked && s.IsFiltered()),
		keys.Note.Does(func() { dialog.Note(s.shell, subject, row.Note) }),
		keys.Retry.Does(func() { s.shell.Retry(subject) }),
	}
	if s.sorting != nil { // the row that a key meant may have moved by the time it arrives
		for i := range actions {
			actions[i].Do = func(string) { s.shell.Warn("The rows are still being sorted. Wait for that, or stop it with esc.") }
		}
	}
	return append(actions, s.OpenKey(), s.OrderKey())
}

func (s *Screen) cellKeys() []keys.Action {
	column := s.grid.current()
	enter := keys.Enter.Does(s.open).As("record")
	if column.Inside != nil {
		enter = keys.Enter.Does(s.toggleList).As("open the list")
	}
	return []keys.Action{
		keys.Across.Passes(func(pressed string) { s.grid.move(keys.Direction(pressed)) }).Hint(),
		keys.Sort.Does(func() { s.nextOrder(column) }).Hint(),
		keys.Alike.Passes(func(pressed string) {
			s.withValue(func(row *table.Row) { s.filterOnCell(row, column, pressed == "F") })
		}).Hint(),
		enter,
		keys.Hide.Does(s.hide).Hint(),
		keys.Unhide.Does(s.unhide).HintIf(len(s.grid.hidden) > 0),
		keys.OpenList.Does(s.toggleList),
		keys.Copy.Does(func() { s.withValue(func(row *table.Row) { s.copy(row, column) }) }),
	}
}

// withValue acts on the row under the cursor, once its value has been read.
func (s *Screen) withValue(act func(*table.Row)) {
	if s.Window().Current().IsUnread() {
		s.readLong()
	}
	s.shell.WhenIdle(func() {
		if row := s.Window().Current(); row != nil && !row.IsUnread() {
			act(row)
		}
	})
}

// Point follows the mouse. A click on a heading sorts.
func (s *Screen) Point(x, y, wheel int) {
	if wheel == 0 && s.grid.point(x, y) {
		s.nextOrder(s.grid.current())
	} else {
		s.Cursor.Point(x, y, wheel)
	}
}

func (s *Screen) filterOnCell(row *table.Row, column table.Column, negated bool) {
	narrow := func(value *tree.Node) {
		term := column.Where(value)
		if negated {
			term = term.Not()
		}
		s.Narrow(term)
	}
	values := column.Values(row)
	if len(values) > 0 && column.Inside != nil {
		s.shell.Warn("Open the list with enter, and choose a value in it.")
		return
	}
	var options []dialog.Option
	offered := map[string]bool{}
	for _, value := range values {
		if label := string(value.JSON()); !offered[label] {
			offered[label] = true
			options = append(options, dialog.Option{Label: label, Take: func() { narrow(value) }})
		}
	}
	switch len(options) {
	case 0:
		narrow(nil)
	case 1:
		options[0].Take()
	default:
		dialog.Pick(s.shell, "Filter on "+column.Name, "This cell has several values.", options, 0)
	}
}

func (s *Screen) back() {
	if s.sorting == nil {
		s.Back()
		return
	}
	s.Stop()
	s.shell.Warn("The sort was stopped, so only the first %s are in order.", phrase.Plural(s.Window().Len()-s.Window().Unsorted(), "row"))
}

func (s *Screen) toggleList() {
	if !s.grid.toggle() {
		s.shell.Warn("This column is not a list of objects, or in one.")
	}
}

func (s *Screen) hide() {
	if !s.grid.hide() {
		s.shell.Warn("The id stays, to tell the rows apart.")
	}
}

func (s *Screen) unhide() {
	if len(s.grid.hidden) == 0 {
		s.shell.Warn("No column is hidden.")
	}
	s.grid.unhide()
}

func (s *Screen) copy(row *table.Row, column table.Column) {
	values := column.Values(row)
	switch {
	case len(values) == 0:
		s.shell.Warn("This cell is empty.")
	case len(values) == 1 && values[0].Kind == tree.String:
		s.shell.Copy("the cell", values[0].Text)
	default:
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = string(value.JSON())
		}
		s.shell.Copy("the cell", strings.Join(texts, "\n"))
	}
}
