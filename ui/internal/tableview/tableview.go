// Package tableview is the Table screen: the records of the list as rows, and their fields as columns.
// Of the other screens, it imports only records.
package tableview

import (
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/internal/records"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/widget"
)

// Screen is the Table screen. The list owns the filter, the selection and the marks.
type Screen struct {
	shell *shell.Shell
	list  *records.Screen
	// open goes to the list, on the record under the cursor.
	open func()

	// layout is for jobs given to Do, which never overlap.
	layout *table.Layout
	rows   rows
	cursor widget.Cursor
	window window
	grid   grid

	// order is nil for load order. unsorted means that the rows have yet to be put in it.
	order    *table.Order
	unsorted bool
	sorting  *shell.Task
	// filter is the list's, when the rows were last read. earlier are those that a filter on a cell has replaced.
	filter  string
	earlier []filter.Filter
	// back, if set, leads to the screen that chose the filter.
	back func()
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell, list *records.Screen, open func()) *Screen {
	return &Screen{shell: sh, list: list, open: open, layout: &table.Layout{}, grid: newGrid()}
}

// Filter returns the list's filter.
func (s *Screen) Filter() filter.Filter { return s.list.Filter() }

// window is the rows around the cursor, which are all that the screen holds.
type window struct {
	first int
	rows  []table.Row
}

func (s *Screen) rowAt(index int) *table.Row {
	if index -= s.window.first; index >= 0 && index < len(s.window.rows) {
		return &s.window.rows[index]
	}
	return nil
}

// Read reads the list again, and then the rows in view.
func (s *Screen) Read() shell.Job {
	readList := s.list.ReadList()
	return func(work *shell.Task) (func(), error) {
		then, err := readList(work)
		if err != nil {
			return nil, err
		}
		return func() {
			then()
			s.follow()
		}, nil
	}
}

// Enter puts the cursor on the list's record.
func (s *Screen) Enter() {
	if s.rows.selection != s.list.Listed() || s.filter != s.Filter().String() {
		s.follow()
	}
	if row := s.rowAt(s.cursor.Row); s.order == nil && (row == nil || row.Number != s.list.Current()) {
		s.shell.WhenIdle(func() { s.goTo(s.rows.find(s.list.Current())) })
	}
}

// Leave puts the list's cursor on the table's record.
func (s *Screen) Leave() {
	if row := s.rowAt(s.cursor.Row); row != nil && s.filter == s.Filter().String() {
		s.list.GoTo(row.Number)
	}
}

// Stop stops a sort, and leaves the order so far.
func (s *Screen) Stop() {
	if s.sorting != nil {
		s.sorting.Cancel()
		s.sorting = nil
	}
}

// follow shows the list as it now is. A new filter starts from the top, and is sorted again.
func (s *Screen) follow() {
	if where := s.Filter().String(); where != s.filter {
		s.Stop()
		s.filter, s.rows, s.unsorted, s.cursor.Row = where, rows{}, s.order != nil, 0
	}
	s.rows = s.rows.over(s.list.Listed())
	if !s.unsorted || s.list.Searching() {
		s.read(s.rows, s.cursor.Row)
		return
	}
	s.read(s.rows, 0) // for as long as there is no first run, which a cancelled sort may never give
	s.sort()
}

// reach is how many rows on either side of the cursor can be in view.
func (s *Screen) reach() int {
	const aroundRows = 10 // the header, the frame, the headings, the pane below and the footer
	return max(1, s.shell.Height-aroundRows)
}

// read shows rows with the cursor on one, once those around it have been read.
func (s *Screen) read(r rows, row int) {
	row = max(0, min(row, r.len()-1))
	const spare = 8 // rows that can be scrolled before the next read
	layout, first, end := s.layout, max(0, row-s.reach()-spare), row+s.reach()+spare+1
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		read, columns, err := layout.Read(work, s.shell.Store, r.selection, r.numbers(first, end))
		if err != nil {
			return nil, err
		}
		return func() {
			s.rows, s.cursor.Row, s.window = r, row, window{first, read}
			s.grid.take(columns, read)
		}, nil
	})
}

// catchUp begins what the screen is behind with. It is called for each frame, when the keys so far
// have had their turn, so long values are read one at a time between keys.
func (s *Screen) catchUp() {
	switch {
	case s.shell.Blocking() != nil || s.shell.Dialog != nil:
	case s.rows.selection != s.list.Listed() || s.unsorted && !s.list.Searching(): // a search adds to the list by itself
		s.follow()
	case table.LacksValues(s.window.rows, s.cursor.Row-s.window.first):
		s.readLong()
	}
}

// readLong reads the value of the nearest long row that lacks it.
func (s *Screen) readLong() {
	layout, rows, cursor := s.layout, s.window.rows, s.cursor.Row-s.window.first
	s.shell.Do("Reading", func(*shell.Task) (func(), error) {
		read, columns := layout.ReadLong(rows, cursor)
		return func() {
			s.window.rows = read
			s.grid.take(columns, read)
		}, nil
	})
}

func (s *Screen) goTo(row int) {
	row = max(0, min(row, s.rows.len()-1))
	if s.rowAt(max(0, row-s.reach())) != nil && s.rowAt(min(s.rows.len()-1, row+s.reach())) != nil {
		s.cursor.Row = row
	} else {
		s.read(s.rows, row)
	}
}

// sort puts a short list in order before the next key, and a long one beside the keys.
func (s *Screen) sort() {
	const short = 2000
	s.Stop()
	s.unsorted, s.cursor.Row = false, 0
	selection, order := s.list.Listed(), *s.order
	show := func(sorted rows) { s.read(sorted.over(s.list.Listed()), s.cursor.Row) }
	if selection.Len() <= short {
		s.shell.Do("Sorting", func(work *shell.Task) (func(), error) {
			numbers, err := table.Sort(work, s.shell.Store, selection, order, nil)
			return func() { show(sortedRows(numbers)) }, err
		})
		return
	}
	s.sorting = s.shell.Start("Sorting", func(work *shell.Task) (func(), error) {
		end := func() {
			if s.sorting == work {
				s.sorting = nil
			}
		}
		showWhenIdle := func(numbers []uint32, done bool) func() {
			sorted := sortedRows(numbers)
			return func() {
				s.shell.WhenIdle(func() {
					if s.sorting == work && s.filter == s.Filter().String() {
						show(sorted)
					}
					if done {
						end()
					}
				})
			}
		}
		numbers, err := table.Sort(work, s.shell.Store, selection, order, func(numbers []uint32, progress store.Progress) {
			if work.Report(progress); numbers != nil {
				work.Meanwhile(showWhenIdle(numbers, false))
			}
		})
		if err != nil {
			return end, err
		}
		return showWhenIdle(numbers, true), nil
	})
}

// Show narrows the list to a filter, with the cursor in the column of a path. From there, esc calls back.
func (s *Screen) Show(where filter.Filter, path string, back func()) {
	s.earlier, s.back, s.grid.wanted = nil, back, path
	s.show(where, s.shell.Fail)
}

func (s *Screen) show(where filter.Filter, refuse func(error)) {
	s.list.Return = nil
	s.list.Show(where, 0, refuse)
	s.shell.WhenIdle(s.follow)
}

// Visit has the next read put the cursor on a record, if it is in the table.
func (s *Screen) Visit(number int) {
	if _, found := s.rows.selection.Find(number); found {
		s.cursor.Row = s.rows.find(number)
	}
}
