package records

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/shell"
)

// window is the rows around the cursor, which are all that the screen holds of its list.
type window struct {
	first int
	rows  []store.Row
	// values holds those of the rows that have been drawn. Only the drawing loop uses it.
	values map[int]*tree.Node
}

func newWindow(first int, rows []store.Row) window { return window{first, rows, map[int]*tree.Node{}} }

// value returns that of the row at an index of rows, or nil.
func (w window) value(index int) *tree.Node {
	const longestRead = 32 << 10 // a screen of longer responses could not be read within a key
	value, read := w.values[index]
	if !read {
		value = store.Tree(w.rows[index].Value(longestRead))
		w.values[index] = value
	}
	return value
}

func (w window) covers(first, end int) bool { return w.first <= first && end <= w.first+len(w.rows) }

// rowsAroundRecord is about how many of the terminal's rows are not the record's to fill.
const rowsAroundRecord = 13

// reader reads what the screen shows at one row. It is a copy, to use off the drawing loop.
type reader struct {
	shell     *shell.Shell
	selection store.Selection
	row       int
	// reach is how many rows on either side of the cursor can be in view.
	reach int
	// room is how many rows a record may have before it starts folded.
	room   int
	window window
	// shown is the record on the screen. If it has not changed, sheet is not laid out again.
	shown *store.Record
	sheet *sheet
	// unreadable is why there is no sheet, where the record is damaged or gone.
	unreadable error
}

func (s *Screen) reader() reader {
	r := reader{shell: s.shell, selection: s.selection, row: s.cursor.Row, reach: s.shell.Height, window: s.window}
	if r.room = r.reach - rowsAroundRecord; s.listless { // nobody can vouch for a value that is folded away
		r.room = math.MaxInt
	}
	if s.sheet != nil {
		r.shown = s.sheet.Record
	}
	return r
}

func (r *reader) read(ctx context.Context) error {
	count := r.selection.Len()
	if r.row = max(0, min(r.row, count-1)); count == 0 {
		r.sheet, r.window = nil, window{}
		return nil
	}
	if !r.window.covers(max(0, r.row-r.reach), min(count, r.row+r.reach)) {
		first := max(0, r.row-r.reach*3/2)
		rows, err := r.shell.Store.Rows(ctx, r.selection, first, 3*r.reach)
		if err != nil {
			return err
		}
		r.window = newWindow(first, rows)
	}
	record, err := r.shell.Store.Record(ctx, r.selection.At(r.row))
	switch {
	case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNoRecord):
		r.sheet, r.unreadable = nil, err
		return nil
	case err != nil:
		return err
	}
	if r.shown != nil && sameRecord(r.shown, record) {
		r.sheet = &sheet{Record: record}
		return nil
	}
	r.sheet, err = newSheet(ctx, r.shell, record, r.room)
	return err
}

// take shows what a reader read.
func (s *Screen) take(r reader) {
	old := s.sheet
	s.selection, s.cursor.Row, s.window, s.sheet, s.unreadable = r.selection, r.row, r.window, r.sheet, r.unreadable
	s.layout.take(s.window)
	switch {
	case s.sheet == nil:
		s.focus = paneList
	case s.sheet.views == nil:
		old.Record, s.sheet = s.sheet.Record, old
		delete(old.texts, viewHistory)
	case old != nil && old.Number == s.sheet.Number:
		s.sheet.carryOn(old, s.edited)
	default:
		s.sheet.show(s.preferred[s.sheet.firstView()])
		s.sheet.startAtRule(s.filter.String())
		if s.listless {
			s.sheet.startAtValue()
		}
	}
	if s.edited = nil; s.listless && s.sheet != nil {
		s.focus = max(s.focus, paneRecord)
	}
	s.readHistory()
}

// goTo moves the cursor to a row, once what it shows there has been read.
func (s *Screen) goTo(row int) {
	r := s.reader()
	r.row = row
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		if err := r.read(work); err != nil {
			return nil, err
		}
		return func() { s.take(r) }, nil
	})
}

// Read keeps the rows where they are, and adds those that have arrived.
func (s *Screen) Read() shell.Job {
	r, readList := s.reader(), s.listReader()
	r.window = window{}
	toOpen := s.toOpen
	s.toOpen = false
	return func(work *shell.Task) (func(), error) {
		listed, takeList, err := readList(work)
		if r.selection = listed; err == nil && toOpen {
			r.row, _, err = r.openRow(work, 1)
		}
		if err == nil {
			err = r.read(work)
		}
		if err != nil {
			return nil, err
		}
		return func() {
			takeList()
			r.selection = s.selection
			s.tellOfOthers(r.sheet)
			s.take(r)
		}, nil
	}
}

// listReader returns the part of Read that finds which records are listed and marked.
func (s *Screen) listReader() func(context.Context) (listed store.Selection, take func(), err error) {
	listed, marks, where := s.selection, s.marks, s.filter
	return func(ctx context.Context) (store.Selection, func(), error) {
		all, err := s.shell.Store.Select(ctx, filter.Filter{})
		matches, complete := all, true
		if err == nil && where.String() != "" {
			matches, complete, err = s.shell.Store.FirstMatches(ctx, where)
		}
		if err != nil {
			return store.Selection{}, nil, err
		}
		// What the user is about to see is what a later decision must be checked against.
		listed, marks = within(all, listed).Refresh(matches), within(all, marks)
		return listed, func() {
			if s.search != nil || !complete { // a search may have found more meanwhile
				listed = listed.Refresh(s.selection)
			}
			if !complete && s.search == nil && all.Len() > s.searched {
				s.startSearch()
			}
			s.selection, s.marks, s.loaded = listed, marks, true
			s.counts.expire()
		}, nil
	}
}

// within returns the records of a that are also in b.
func within(a, b store.Selection) store.Selection { return a.Without(a.Without(b)) }

func (s *Screen) tellOfOthers(now *sheet) {
	if old := s.sheet; old != nil && now != nil && old.Number == now.Number && old.State != now.State &&
		!slices.Contains([]string{s.shell.Store.User(), store.ByEngine, store.ByRetry, ""}, now.DecidedBy) && s.shell.Notice == nil {
		s.shell.Warn("This record is now %s: %s decided it.", now.State, now.DecidedBy)
	}
}

// openRow returns the row of the nearest open record in a direction, going round the ends.
func (r *reader) openRow(ctx context.Context, direction int) (row int, found bool, err error) {
	open, err := r.shell.Store.Select(ctx, filter.Where("state", string(store.StateOpen)))
	if open = within(open, r.selection); err != nil || open.Len() == 0 {
		return r.row, false, err
	}
	place, here := open.Find(r.selection.At(r.row))
	if here || direction < 0 {
		place += direction
	}
	row, _ = r.selection.Find(open.At((place + open.Len()) % open.Len()))
	return row, true, nil
}

func (s *Screen) goToOpen(direction int) {
	r := s.reader()
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		row, found, err := r.openRow(work, direction)
		return func() {
			if found {
				s.goTo(row)
			} else {
				s.shell.Warn("No record in this list is open.")
			}
		}, err
	})
}

// Visit has the next read put the cursor on a record, if it is in the list.
func (s *Screen) Visit(number int) {
	if row, found := s.selection.Find(number); found {
		s.cursor.Row = row
	}
}
