package table

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
)

// Window is a cursor in a selection of any size, and the few rows around it that have been read.
// It is an immutable value, so one goroutine can read the next while another draws this one.
// The zero Window is empty.
type Window struct {
	selection store.Selection
	// The rows are those of sorted, and then the rest of the selection in its own order.
	sorted    []uint32
	sortedSet *roaring.Bitmap
	rest      store.Selection

	cursor int
	// held are the rows that have been read, from the one at first.
	held  []Row
	first int
	// outdated means that held may no longer be what the store has.
	outdated bool
}

// Sorted returns a window whose first rows are some records, in the order given.
func Sorted(numbers []uint32) Window {
	return Window{sorted: numbers, sortedSet: roaring.BitmapOf(numbers...)}
}

// Over returns the window on another selection, whose rows have yet to be read.
func (w Window) Over(selection store.Selection) Window {
	w.outdated = true
	return w.Extend(selection)
}

// Extend is Over for a selection that only adds records at the end, so the rows that were read stay.
func (w Window) Extend(selection store.Selection) Window {
	w.selection, w.rest = selection, selection
	if w.IsSorted() {
		w.rest = selection.Without(selection.Among(w.sortedSet))
	}
	return w
}

// Selection returns the records, in their own order.
func (w Window) Selection() store.Selection { return w.selection }

// Len returns the number of rows.
func (w Window) Len() int { return len(w.sorted) + w.rest.Len() }

// IsSorted reports whether the rows are in another order than the selection's.
func (w Window) IsSorted() bool { return len(w.sorted) > 0 }

// Unsorted returns how many rows at the end are in the selection's order.
func (w Window) Unsorted() int { return w.rest.Len() }

// Cursor returns the row that the cursor is on.
func (w Window) Cursor() int { return w.cursor }

// Number returns the number of the record under the cursor, or 0 if there are no rows.
func (w Window) Number() int {
	if w.cursor < len(w.sorted) {
		return int(w.sorted[w.cursor])
	}
	return w.rest.At(w.cursor - len(w.sorted))
}

// MoveTo returns the window with its cursor on a row, or on the nearest that there is.
func (w Window) MoveTo(row int) Window {
	w.cursor = max(0, min(row, w.Len()-1))
	return w
}

// MoveToRecord returns the window with its cursor on a record or, if it lacks that, on the next.
func (w Window) MoveToRecord(number int) Window {
	if row := slices.Index(w.sorted, uint32(number)); row >= 0 {
		return w.MoveTo(row)
	}
	row, _ := w.rest.Find(number)
	return w.MoveTo(len(w.sorted) + row)
}

// MoveAmong returns the window with its cursor on the nearest of some records, from a row on in a direction,
// 1 or -1. It reports whether there is one.
func (w Window) MoveAmong(records *roaring.Bitmap, from, direction int) (_ Window, found bool) {
	if w.IsSorted() {
		numbers := w.numbers(0, w.Len())
		for row := from; 0 <= row && row < len(numbers); row += direction {
			if records.Contains(numbers[row]) {
				return w.MoveTo(row), true
			}
		}
		return w, false
	}
	among := w.selection.Among(records)
	nearest := sort.Search(among.Len(), func(i int) bool {
		row, _ := w.selection.Find(among.At(i))
		return row > from || row == from && direction > 0
	})
	number := among.At(nearest + min(direction, 0))
	if number == 0 {
		return w, false
	}
	return w.MoveToRecord(number), true
}

// MoveToOpen is MoveAmong for the open records, from beside the cursor and round the ends.
func (w Window) MoveToOpen(ctx context.Context, s *store.Store, direction int) (_ Window, found bool, _ error) {
	open, err := s.Select(ctx, filter.Where(string(filter.State), string(store.StateOpen)))
	moved, found := w.MoveAmong(open.Bitmap(), w.cursor+direction, direction)
	if !found {
		moved, found = w.MoveAmong(open.Bitmap(), max(0, -direction*(w.Len()-1)), direction)
	}
	return moved, found, err
}

// numbers returns the records in the rows from first up to end.
func (w Window) numbers(first, end int) []uint32 {
	count := len(w.sorted)
	numbers := slices.Clone(w.sorted[min(first, count):min(end, count)])
	for number := range w.rest.Slice(first-count, end-count).Numbers() {
		numbers = append(numbers, uint32(number))
	}
	return numbers
}

// At returns a row, or nil if it has not been read.
func (w Window) At(row int) *Row {
	if row < w.first || row >= w.first+len(w.held) {
		return nil
	}
	return &w.held[row-w.first]
}

// Current returns the row under the cursor, or nil if it has not been read.
func (w Window) Current() *Row { return w.At(w.cursor) }

// Rows returns the rows that have been read. They must not be changed.
func (w Window) Rows() []Row { return w.held }

// HasRowsOf reports whether nothing was read between an earlier window and this one.
func (w Window) HasRowsOf(earlier Window) bool {
	return len(w.held) > 0 && len(earlier.held) > 0 && &w.held[0] == &earlier.held[0]
}

// Holds reports whether the rows within reach of the cursor, on either side, have been read.
func (w Window) Holds(reach int) bool {
	return !w.outdated && w.At(max(0, w.cursor-reach)) != nil && w.At(min(w.Len()-1, w.cursor+reach)) != nil
}

// Read returns a window that holds the rows within reach of the cursor, and a few more to scroll into.
func (w Window) Read(ctx context.Context, s *store.Store, reach int) (Window, error) {
	const leastRows = 64 // enough to choose columns by
	if w.Holds(reach) {
		return w, nil
	}
	reach += reach / 4
	first := max(0, w.cursor-reach)
	numbers := w.numbers(first, max(first+leastRows, w.cursor+reach+1))
	wanted := w.selection.Among(roaring.BitmapOf(numbers...))
	read, err := s.Rows(ctx, wanted, 0, wanted.Len())
	if err != nil {
		return w, err
	}
	earlier := make(map[int]*Row, len(w.held))
	for i := range w.held {
		earlier[w.held[i].Number] = &w.held[i]
	}
	w.held, w.first, w.outdated = make([]Row, len(numbers)), first, false
	for i, number := range numbers {
		if at, found := wanted.Find(int(number)); found {
			w.held[i] = newRow(&read[at], earlier[int(number)])
		} else { // purged since it was sorted
			w.held[i] = newRow(&store.Row{Number: int(number), Err: store.ErrNoRecord}, nil)
		}
	}
	return w, nil
}

// Row is a record with its value, which is parsed when it is first asked for.
type Row struct {
	store.Row
	// value is nil for a long response that Window.ReadLong has not come to.
	value func() *tree.Node
}

const (
	// longestAtOnce is the size of the largest response that is parsed on demand. A screen of larger ones would take longer than a key may.
	longestAtOnce = 64 << 10
	// mostLongBytes bounds the long responses whose values are held together. As trees they take several times that.
	mostLongBytes = 16 << 20
)

// newRow keeps the value of an earlier reading, which may be nil, if the record has not changed since.
func newRow(read *store.Row, earlier *Row) Row {
	row := Row{Row: *read}
	switch {
	case earlier != nil && !read.ChangedSince(&earlier.Row):
		row.value = earlier.value
	case !row.IsLong():
		row.value = parser(*read)
	}
	return row
}

func parser(row store.Row) func() *tree.Node {
	return sync.OnceValue(func() *tree.Node { return store.Tree(row.Value(math.MaxInt)) })
}

// IsLong reports whether the row's value is left for Window.ReadLong.
func (r *Row) IsLong() bool { return r.Length() > longestAtOnce }

// IsUnread reports whether the row is long, and its value is not held.
func (r *Row) IsUnread() bool { return r.value == nil }

// Tree returns the row's value, or nil if it has none or is unread.
func (r *Row) Tree() *tree.Node {
	if r.IsUnread() {
		return nil
	}
	return r.value()
}

// longNearCursor returns the indexes in held of as many long rows as may have values, the nearest to the cursor first.
func (w Window) longNearCursor() (indexes []int) {
	for i := range w.held {
		if w.held[i].IsLong() {
			indexes = append(indexes, i)
		}
	}
	cursor := w.cursor - w.first
	distance := func(i int) int { return max(i-cursor, cursor-i) }
	slices.SortStableFunc(indexes, func(a, b int) int { return distance(a) - distance(b) })
	size := 0
	for count, i := range indexes {
		size += w.held[i].Length()
		if size > mostLongBytes && count > 0 {
			return indexes[:count]
		}
	}
	return indexes
}

// LacksValues reports whether ReadLong has anything left to do.
func (w Window) LacksValues() bool {
	return slices.ContainsFunc(w.longNearCursor(), func(i int) bool { return w.held[i].IsUnread() })
}

// ReadLong returns the window with the value of one more long row, the nearest to the cursor,
// and without those that are too far from it.
func (w Window) ReadLong() Window {
	near := w.longNearCursor()
	w.held = slices.Clone(w.held)
	for i := range w.held {
		if w.held[i].IsLong() && !slices.Contains(near, i) {
			w.held[i].value = nil
		}
	}
	for _, i := range near {
		if row := &w.held[i]; row.IsUnread() {
			row.value = parser(row.Row)
			row.value() // here, and not when it is drawn
			break
		}
	}
	return w
}
