package listing

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
)

// Cursor is one screen's place in a list. It moves only once all that the screen shows there has been read.
// The cursors of a list are on the same record, but for one whose rows are sorted.
type Cursor struct {
	*List
	window table.Window
	scroll widget.Cursor
	// run is the list's count of runs when the window was read.
	run int

	otherRows int
	detail    func() Detail
}

// Move is a cursor's next place.
type Move struct {
	Window table.Window
	// NewRows means that the window's rows were read for this move, and NewFilter that a filter was run.
	NewRows, NewFilter bool
}

// Detail reads, off the drawing loop, what else a screen needs for a move. Show runs on the loop, after the move.
type Detail func(ctx context.Context, move Move) (show func(), err error)

// NewCursor returns a cursor for a screen on which otherRows of the terminal's rows are not the list's.
// It calls detail on the drawing loop before each move.
func (l *List) NewCursor(otherRows int, detail func() Detail) *Cursor {
	return &Cursor{List: l, otherRows: otherRows, detail: detail}
}

// Window returns the rows that are shown.
func (c *Cursor) Window() table.Window { return c.window }

// IsBehind reports whether a filter has been run on another screen since the window was read.
func (c *Cursor) IsBehind() bool { return c.run != c.runs }

// reach is how many rows on either side of the cursor can be in view.
func (c *Cursor) reach() int { return max(1, c.shell.Height-c.otherRows) }

// following returns the window as it should be, given what has happened to the list on other screens.
func (c *Cursor) following() table.Window {
	window := c.window
	if c.IsBehind() {
		window = table.Window{}
	}
	if !window.Selection().Is(c.records) {
		window = window.Over(c.records)
	}
	return placed(window, c.current)
}

func placed(window table.Window, current int) table.Window {
	if window.IsSorted() {
		return window.MoveTo(window.Cursor())
	}
	return window.MoveToRecord(current)
}

// reader returns the work of reading a window and the screen's detail. Its show makes the move.
func (c *Cursor) reader(newFilter bool) func(context.Context, table.Window) (show func(), err error) {
	before, reach, readDetail := c.window, c.reach(), c.detail()
	return func(ctx context.Context, window table.Window) (func(), error) {
		window, err := window.Read(ctx, c.shell.Store, reach)
		if err != nil {
			return nil, err
		}
		showDetail, err := readDetail(ctx, Move{Window: window, NewRows: !window.HasRowsOf(before), NewFilter: newFilter})
		if err != nil {
			return nil, err
		}
		return func() {
			c.run = c.runs
			c.place(window)
			showDetail()
		}, nil
	}
}

func (c *Cursor) place(window table.Window) {
	c.window, c.current, c.inView = window, window.Number(), c
	if row := window.Current(); row != nil && row.IsUnchecked() {
		c.lastUnchecked = row.Number
	}
}

// Change shows the window that change makes, off the drawing loop, of the present one.
func (c *Cursor) Change(label string, change func(context.Context, table.Window) (table.Window, error)) {
	window, read := c.following(), c.reader(c.IsBehind())
	c.shell.Do(label, func(work *shell.Task) (func(), error) {
		changed, err := change(work, window)
		if err != nil {
			return nil, err
		}
		return read(work, changed)
	})
}

// MoveTo shows a window.
func (c *Cursor) MoveTo(window table.Window) {
	c.Change("Reading", func(context.Context, table.Window) (table.Window, error) { return window, nil })
}

// GoTo moves to a row.
func (c *Cursor) GoTo(row int) { c.MoveTo(c.following().MoveTo(row)) }

// extend takes the rows that a search has added. The screen hears of it if they are in view, or are the last.
func (c *Cursor) extend() {
	c.window = c.window.Extend(c.records)
	if !c.window.Holds(c.reach()) || !c.Searching() {
		c.MoveTo(c.window)
	}
}

// Read keeps the rows where they are, and adds those that have arrived.
func (c *Cursor) Read() shell.Job {
	window, current, refresh, read := c.following(), c.current, c.refresher(), c.reader(c.IsBehind())
	return func(work *shell.Task) (func(), error) {
		records, takeList, err := refresh(work)
		if err != nil {
			return nil, err
		}
		show, err := read(work, placed(window.Over(records), current))
		if err != nil {
			return nil, err
		}
		return func() {
			takeList()
			show()
			if !c.window.Selection().Is(c.records) {
				c.extend()
			}
		}, nil
	}
}

// Enter catches up with what happened to the list while the screen was out of view.
func (c *Cursor) Enter() {
	window := c.following()
	if c.IsBehind() || window.Cursor() != c.window.Cursor() || !window.Holds(c.reach()) {
		c.MoveTo(window)
	} else {
		c.place(window)
	}
}

// Visit has the next read put the cursor on a record, if it is in the list.
func (c *Cursor) Visit(number int) {
	if _, found := c.records.Find(number); found {
		c.window, c.current = c.window.MoveToRecord(number), number
	}
}

// Show lists the records that match a filter, from the one numbered first. Matches of free text appear as
// they are found. If the store refuses the filter, the list stays as it was. Esc calls back, if that is set.
func (c *Cursor) Show(where filter.Filter, first int, back func(), refuse func(error)) {
	c.runFilter(where, first, []earlierFilter{{back: back}}, refuse)
}

// Narrow adds a term to the filter, which esc takes off again.
func (c *Cursor) Narrow(term filter.Filter) {
	c.runFilter(c.filter.And(term), 0, append(slices.Clip(c.trail), earlierFilter{filter: c.filter}), c.shell.Fail)
}

// Rerank runs the filter again, from the first row.
func (c *Cursor) Rerank() { c.runFilter(c.filter, 0, c.trail, c.shell.Fail) }

// OrderKey returns the key that changes between the order of risk and load order.
func (c *Cursor) OrderKey() keys.Action {
	return keys.Order.Does(func() {
		c.inLoadOrder = !c.inLoadOrder
		c.Rerank()
	})
}

// AskFilter opens the filter prompt.
func (c *Cursor) AskFilter() {
	dialog.Filter(c.shell, c.filter, func(where filter.Filter, refuse func(error)) { c.Show(where, 0, nil, refuse) })
}

func (c *Cursor) runFilter(where filter.Filter, first int, trail []earlierFilter, refuse func(error)) {
	c.StopSearch()
	read, arrange := c.reader(true), c.arranger(where)
	c.shell.Do("Filtering", func(work *shell.Task) (func(), error) {
		matches, complete, err := c.shell.Store.FirstMatches(work, where)
		if err != nil {
			return func() { refuse(err) }, nil //nolint:nilerr // refuse shows it
		}
		matches, err = arrange(work, matches, store.Selection{}, 0)
		if err != nil {
			return nil, err
		}
		show, err := read(work, table.Window{}.Over(matches).MoveToRecord(first))
		if err != nil {
			return nil, err
		}
		return func() {
			c.filter, c.trail, c.records, c.marks, c.loaded = where, trail, matches, store.Selection{}, true
			c.runs, c.seen, c.lastInView, c.lastUnchecked = c.runs+1, 0, 0, 0
			if !complete {
				c.startSearch()
			}
			show()
		}, nil
	})
}

// Back stops a search, or else drops the marks, or else goes back to the filter before.
func (c *Cursor) Back() {
	switch {
	case c.Searching():
		c.StopSearch()
		c.shell.Warn("The search was stopped; these are the matches so far.")
		c.extend()
	case c.HasMarks():
		c.marks = store.Selection{}
	case c.IsFiltered():
		last := len(c.trail) - 1
		earlier := c.trail[last]
		c.runFilter(earlier.filter, c.current, c.trail[:last], c.shell.Fail)
		if earlier.back != nil {
			c.shell.WhenIdle(earlier.back)
		}
	}
}

// Moves returns the keys that move through the rows.
func (c *Cursor) Moves() []keys.Action { return keys.Moves(c.scroll.Height(), c.step) }

func (c *Cursor) step(rows int) {
	if moved := c.window.MoveTo(c.window.Cursor() + rows); moved.Cursor() != c.window.Cursor() {
		c.GoTo(moved.Cursor())
	}
}

// Point follows the mouse.
func (c *Cursor) Point(x, y, wheel int) {
	pointed := c.scroll
	pointed.Row = c.window.Cursor()
	if pointed.Point(x, y, wheel, c.window.Len()) {
		c.GoTo(pointed.Row)
	}
}

// OpenKey returns the key that goes to the next or previous open record.
func (c *Cursor) OpenKey() keys.Action {
	return keys.ToOpen.Passes(func(pressed string) {
		c.seek(func(ctx context.Context, window table.Window) (table.Window, bool, error) {
			return window.MoveToOpen(ctx, c.shell.Store, keys.Direction(pressed))
		}, func() { c.shell.Warn("No record in this list is open.") })
	})
}

// ThenOnward goes to the next record that needs a decision, or else to the next row, once a step has been saved and shown.
func (c *Cursor) ThenOnward() { c.shell.WhenIdle(c.onward) }

// onward prefers an open record below. In the order of risk it then goes on with the unchecked ones, from where
// the reviewer left those, so that an open one which they have passed over does not keep pulling them back.
func (c *Cursor) onward() {
	resumeAt, inLoadOrder := c.lastUnchecked, c.inLoadOrder
	c.seek(func(ctx context.Context, window table.Window) (table.Window, bool, error) {
		moved, found, err := window.MoveToOpen(ctx, c.shell.Store, 1)
		if !found {
			moved = window.MoveTo(window.Cursor() + 1)
		}
		if err != nil || inLoadOrder || found && moved.Cursor() > window.Cursor() {
			return moved, true, err
		}
		unchecked, err := store.Read(ctx, c.shell.Store, func(t *store.Tx) (*roaring.Bitmap, error) { return t.Unchecked(), nil })
		if err != nil {
			return moved, false, err
		}
		if next, isLeft := window.MoveAmong(unchecked, window.MoveToRecord(resumeAt).Cursor(), 1); isLeft {
			moved = next
		}
		return moved, true, nil
	}, nil)
}

// seek shows the window that find gives, or else calls none, which may be nil.
func (c *Cursor) seek(find func(context.Context, table.Window) (table.Window, bool, error), none func()) {
	window, read := c.following(), c.reader(c.IsBehind())
	c.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		moved, found, err := find(work, window)
		if err != nil {
			return nil, err
		}
		if !found {
			return none, nil
		}
		return read(work, moved)
	})
}

// Mark marks the record under the cursor, or takes its mark off, and moves down.
func (c *Cursor) Mark(record store.Selection) {
	if _, marked := c.marks.Find(record.At(0)); marked {
		c.marks = c.marks.Without(record)
	} else {
		c.marks = c.marks.Union(record)
	}
	c.step(1)
}

// Decide decides what MarkedOr gave. Afterwards it drops the marks or, if there were none, calls moveOn.
func (c *Cursor) Decide(verb dialog.Verb, subject shell.Subject, moveOn func()) {
	if isWholeList := c.marks.Len() > 1 && c.marks.Len() == c.records.Len(); isWholeList && verb.Do == dialog.Discard.Do {
		verb.Decision = review.DiscardMatching(c.filter)
	}
	dialog.Decide(c.shell, subject, verb, func() {
		if !c.HasMarks() {
			moveOn()
		}
		c.marks = store.Selection{}
	})
}

// ThenNext has the read that follows a step put the cursor on the next row.
func (c *Cursor) ThenNext() { c.place(c.window.MoveTo(c.window.Cursor() + 1)) }
