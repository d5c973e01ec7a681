// Package table is the Table screen: the records of the list as rows, and their fields as columns.
package table

import (
	"context"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/listing"
)

// Screen is the Table screen.
type Screen struct {
	*listing.Cursor
	shell *shell.Shell
	// open goes to the Records screen, on the record under the cursor.
	open func()

	layout table.Layout
	grid   grid

	// order is nil for load order. sortDue means that the rows have yet to be put in it.
	order   *table.Order
	sortDue bool
	sorting *shell.Task
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell, list *listing.List, open func()) *Screen {
	const otherRows = 10 // the header, the frame, the headings, the pane below and the footer
	s := &Screen{shell: sh, open: open, grid: newGrid()}
	s.Cursor = list.NewCursor(otherRows, func() listing.Detail { return s.readColumns })
	return s
}

// readColumns finds the columns of new rows. The rows of a new filter are sorted again, once it has them all.
func (s *Screen) readColumns(ctx context.Context, move listing.Move) (show func(), err error) {
	var columns []table.Column
	if move.NewRows {
		columns, err = s.layout.Columns(ctx, s.shell.Store, move.Window)
	}
	return func() {
		if move.NewRows {
			s.grid.take(columns, move.Window.Rows())
		}
		if move.NewFilter {
			s.Stop()
			s.sortDue = s.order != nil
		}
		s.sortIfDue()
	}, err
}

// Enter catches up with the list, whose search may have ended meanwhile.
func (s *Screen) Enter() {
	s.Cursor.Enter()
	s.shell.WhenIdle(s.sortIfDue)
}

func (s *Screen) sortIfDue() {
	if s.sortDue && !s.Searching() {
		s.sort()
	}
}

// ShowColumn lists the records that match a filter, with the cursor in the column of a path. From there, esc calls back.
func (s *Screen) ShowColumn(where filter.Filter, path string, back func()) {
	s.Show(where, 0, back, s.shell.Fail)
	s.shell.WhenIdle(func() { s.grid.reveal(path) })
}

// readLong reads the value of the nearest long row that lacks it.
func (s *Screen) readLong() {
	s.Change("Reading", func(_ context.Context, window table.Window) (table.Window, error) { return window.ReadLong(), nil })
}

// nextOrder goes from ascending to descending, and then back to load order.
func (s *Screen) nextOrder(column table.Column) {
	s.Stop()
	switch {
	case s.order == nil || s.order.Column.Name != column.Name:
		s.order = &table.Order{Column: column}
	case !s.order.Descending:
		s.order = &table.Order{Column: column, Descending: true}
	default:
		s.order, s.sortDue = nil, false
		s.MoveTo(table.Window{}.Over(s.Records()))
		return
	}
	s.sortDue = s.Searching()
	if s.sortDue {
		s.shell.Say("The rows will be sorted when the search has ended.")
		return
	}
	s.sort()
}

// sort puts a short list in order before the next key, and a long one beside the keys.
func (s *Screen) sort() {
	const short = 2000
	s.sortDue = false
	records, order := s.Records(), *s.order
	if records.Len() <= short {
		s.Change("Sorting", func(ctx context.Context, _ table.Window) (table.Window, error) {
			numbers, err := table.Sort(ctx, s.shell.Store, records, order, nil)
			return table.Sorted(numbers).Over(records), err
		})
		return
	}
	s.GoTo(0)
	s.sorting = s.shell.Start("Sorting", func(work *shell.Task) (func(), error) {
		numbers, err := table.Sort(work, s.shell.Store, records, order, func(soFar []uint32, progress store.Progress) {
			work.Report(progress)
			if soFar != nil {
				work.Meanwhile(s.showSorted(work, soFar))
			}
		})
		show := s.showSorted(work, numbers)
		return func() {
			if err == nil {
				show()
			}
			s.shell.WhenIdle(func() {
				if s.sorting == work {
					s.sorting = nil
				}
			})
		}, err
	})
}

// showSorted returns what the drawing loop does with the order that a sort has reached. The cursor stays on its row.
func (s *Screen) showSorted(sorting *shell.Task, numbers []uint32) func() {
	sorted := table.Sorted(numbers)
	return func() {
		s.shell.WhenIdle(func() {
			if s.sorting == sorting && !s.IsBehind() {
				s.MoveTo(sorted.Over(s.Records()).MoveTo(s.Window().Cursor()))
			}
		})
	}
}

// Stop stops a sort, and leaves the order so far.
func (s *Screen) Stop() {
	if s.sorting != nil {
		s.sorting.Cancel()
		s.sorting = nil
	}
}
