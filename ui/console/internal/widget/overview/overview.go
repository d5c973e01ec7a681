// Package overview is what Fields, Faults, Rules and History have in common: a list that is held whole,
// the filter that chose what it counts, and the parts of the detail under it.
package overview

import (
	"slices"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// List is some items, and a cursor that stays on its item when they are read again.
type List[T any] struct {
	// Name tells an item from the others.
	Name func(T) string
	// Moved is called when a key or the mouse may have moved the cursor.
	Moved func()

	Items []T
	// Total is how many items there are in all, if only the first have been read.
	Total int
	widget.Cursor
}

// Set replaces the items. If the cursor's item has gone, the cursor stays on its row.
func (l *List[T]) Set(items []T) {
	row := -1
	if l.Row < len(l.Items) {
		name := l.Name(l.Current())
		row = slices.IndexFunc(items, func(item T) bool { return l.Name(item) == name })
	}
	if row < 0 {
		row = max(0, min(l.Row, len(items)-1))
	}
	l.Items, l.Row = items, row
}

// IsEmpty reports whether there are no items.
func (l *List[T]) IsEmpty() bool { return len(l.Items) == 0 }

// Current returns the item under the cursor. The list must not be empty.
func (l *List[T]) Current() T { return l.Items[l.Row] }

// Moves returns the keys that move the cursor.
func (l *List[T]) Moves() []keys.Action {
	return keys.Moves(l.Height(), func(rows int) {
		l.Move(rows, len(l.Items))
		l.Moved()
	})
}

// Point follows the mouse, and reports whether that was over the list.
func (l *List[T]) Point(x, y, wheel int) bool {
	inside := l.Cursor.Point(x, y, wheel, len(l.Items))
	if inside {
		l.Moved()
	}
	return inside
}

// Widest returns the width of a column that has a text for each item.
func (l *List[T]) Widest(heading string, text func(T) string) int {
	width := len(heading)
	for _, item := range l.Items {
		width = max(width, paint.Width(text(item)))
	}
	return width
}

// Draw draws the items in view as a table in a frame.
func (l *List[T]) Draw(area paint.Area, frame paint.Frame, table widget.Table, cells func(T) []paint.Line) {
	table.List(table.Head(area.Box(frame)), &l.Cursor, len(l.Items), true, func(row int) []paint.Line { return cells(l.Items[row]) })
	area.Foot(l.Position(max(len(l.Items), l.Total)))
}

// Scope is the filter that chooses the records that a screen counts. It changes once they have been counted.
type Scope struct {
	shell  *shell.Shell
	filter filter.Filter
	count  func(filter.Filter) shell.Job
}

// NewScope returns a scope of all records. count returns the job of working out a screen's figures.
func NewScope(sh *shell.Shell, count func(filter.Filter) shell.Job) Scope {
	return Scope{shell: sh, count: count}
}

// Filter returns the filter.
func (s *Scope) Filter() filter.Filter { return s.filter }

// IsFiltered reports whether there is a filter.
func (s *Scope) IsFiltered() bool { return s.filter.String() != "" }

// Read counts again.
func (s *Scope) Read() shell.Job { return s.read(s.filter) }

func (s *Scope) read(where filter.Filter) shell.Job {
	count := s.count(where)
	return func(work *shell.Task) (func(), error) {
		show, err := count(work)
		if err != nil {
			return nil, err
		}
		return func() {
			s.filter = where
			show()
		}, nil
	}
}

// FilterKey returns the key that opens the filter prompt.
func (s *Scope) FilterKey() keys.Action {
	return keys.Filter.Does(func() { dialog.Filter(s.shell, s.filter, s.narrow) }).Hint()
}

func (s *Scope) narrow(where filter.Filter, refuse func(error)) {
	read := s.read(where)
	s.shell.Do("Counting", func(work *shell.Task) (func(), error) {
		show, err := read(work)
		if err != nil {
			show = func() { refuse(err) }
		}
		return show, nil
	})
}

// FilterKeys returns the keys that change the filter, and that clear it.
func (s *Scope) FilterKeys() []keys.Action {
	return []keys.Action{s.FilterKey(), keys.Back.Does(s.CountAll).As("all records").HintIf(s.IsFiltered())}
}

// CountAll clears the filter.
func (s *Scope) CountAll() { s.shell.Do("Counting", s.read(filter.Filter{})) }

// Example is a real response that shows what an item means. The zero Example has none.
type Example struct {
	// Record is nil if there is no example.
	Record *store.Record
	item   string
	text   *textview.View
}

// Read makes a record the example of an item, unless it is already. Number is 0 for none. layOut runs off the drawing loop.
func (e *Example) Read(sh *shell.Shell, item string, number int, layOut func(*store.Record) *textview.View) {
	if number == 0 {
		*e = Example{}
		return
	}
	if e.Record != nil && e.Record.Number == number && e.item == item {
		return
	}
	sh.Do("Reading", func(work *shell.Task) (func(), error) {
		record, err := sh.Store.Record(work, number)
		if err != nil {
			return func() { *e = Example{} }, err
		}
		text := layOut(record)
		return func() { *e = Example{Record: record, item: item, text: text} }, nil
	})
}

// Scroll scrolls the response.
func (e *Example) Scroll(rows int) {
	if e.Record != nil {
		e.text.Scroll(rows)
	}
}

// Draw draws the example in a frame, and returns the inside.
func (e *Example) Draw(area paint.Area) paint.Area {
	title := widget.Title("Example")
	if e.Record == nil {
		return area.Box(paint.Frame{Title: title}).Pad()
	}
	inside := area.Box(paint.Frame{Title: title.Add(paint.Muted, "  "+e.Record.ID)}).Pad()
	e.text.Draw(inside)
	return inside
}
