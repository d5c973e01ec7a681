package tableview

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/records"
	"github.com/seam/seam/ui/internal/shell"
)

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := keys.Moves(s.cursor.Height(), func(rows int) { s.goTo(s.cursor.Row + rows) })
	if row := s.rowAt(s.cursor.Row); row != nil {
		actions = slices.Concat(actions, s.recordKeys(row), s.cellKeys())
	}
	return append(actions,
		keys.Filter.Does(func() {
			dialog.Filter(s.shell, s.Filter(), func(where filter.Filter, refuse func(error)) {
				s.earlier, s.back = nil, nil
				s.show(where, refuse)
			})
		}).Hint(),
		keys.Back.Does(s.goBack).HintIf(s.filter != "" || s.sorting != nil))
}

func (s *Screen) recordKeys(row *table.Row) []keys.Action {
	record := s.rows.selection.Among(roaring.BitmapOf(uint32(row.Number)))
	actions := s.list.KeysFor(records.Subject{Record: record, ID: row.ID, Note: row.Note, Advance: func() { s.goTo(s.cursor.Row + 1) }})
	for i := 0; s.sorting != nil && i < len(actions); i++ { // the row that a key meant may have moved by the time it arrives
		actions[i].Do = func(string) { s.shell.Warn("The rows are still being sorted. Wait for that, or stop it with esc.") }
	}
	return append(actions, keys.ToOpen.Passes(func(pressed string) { s.goToOpen(keys.Direction(pressed)) }))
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
	if s.rowAt(s.cursor.Row).Unread {
		s.readLong()
	}
	s.shell.WhenIdle(func() {
		if row := s.rowAt(s.cursor.Row); row != nil && !row.Unread {
			act(row)
		}
	})
}

// Point follows the mouse. A click on a heading sorts.
func (s *Screen) Point(x, y, wheel int) {
	onHeading := wheel == 0 && s.grid.point(x, y)
	if moved := s.cursor; onHeading {
		s.nextOrder(s.grid.current())
	} else if moved.Point(x, y, wheel, s.rows.len()) {
		s.goTo(moved.Row)
	}
}

// nextOrder goes from ascending to descending, and then back to load order.
func (s *Screen) nextOrder(column table.Column) {
	switch {
	case s.order == nil || s.order.Column.Name != column.Name:
		s.order = &table.Order{Column: column}
	case !s.order.Descending:
		s.order = &table.Order{Column: column, Descending: true}
	default:
		s.Stop()
		s.order, s.unsorted, s.rows, s.cursor.Row = nil, false, rows{}, 0
		s.follow()
		return
	}
	if s.unsorted = true; s.list.Searching() {
		s.shell.Say("The rows will be sorted when the search has ended.")
		return
	}
	s.goTo(0)
	s.sort()
}

func (s *Screen) filterOnCell(row *table.Row, column table.Column, negated bool) {
	narrow := func(value *tree.Node) {
		term := column.Where(value)
		if negated {
			term = term.Not()
		}
		s.earlier = append(s.earlier, s.Filter())
		s.show(s.Filter().And(term), func(err error) {
			s.earlier = s.earlier[:len(s.earlier)-1]
			s.shell.Fail(err)
		})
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
			offered[label], options = true, append(options, dialog.Option{Label: label, Take: func() { narrow(value) }})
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

func (s *Screen) goBack() {
	switch back := s.back; {
	case s.sorting != nil:
		s.Stop()
		s.shell.Warn("The sort was stopped, so only the first %s are in order.", phrase.Plural(len(s.rows.sorted), "row"))
	case s.list.Searching():
		s.list.StopSearch()
		s.shell.Warn("The search was stopped; these are the matches so far.")
		s.follow()
	case s.list.Marks().Len() > 0:
		s.list.Unmark()
	case len(s.earlier) > 0:
		last := s.earlier[len(s.earlier)-1]
		s.earlier = s.earlier[:len(s.earlier)-1]
		s.show(last, s.shell.Fail)
	case s.filter != "":
		s.back = nil
		if s.show(filter.Filter{}, s.shell.Fail); back != nil {
			s.shell.WhenIdle(back)
		}
	}
}

func (s *Screen) goToOpen(direction int) {
	r, from := s.rows, s.cursor.Row
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		open, err := s.shell.Store.Select(work, filter.Where(string(filter.State), string(store.StateOpen)))
		if err != nil {
			return nil, err
		}
		numbers := r.numbers(0, r.len())
		for step := 1; step <= len(numbers); step++ {
			if row := (from + direction*step + len(numbers)) % len(numbers); open.Bitmap().Contains(numbers[row]) {
				return func() { s.goTo(row) }, nil
			}
		}
		return func() { s.shell.Warn("No record in this list is open.") }, nil
	})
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
