package table_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/table"
)

func read(h st.Harness, numbers ...uint32) ([]table.Row, map[string]table.Column) {
	window := st.Must(table.Sorted(numbers).Over(h.Where("")).Read(h.T.Context(), h.Store, 10))
	byHeading := map[string]table.Column{}
	for _, column := range st.Must(new(table.Layout).Columns(h.T.Context(), h.Store, window)) {
		for _, column := range append(column.Inside, column) {
			byHeading[column.Heading] = column
		}
	}
	return window.Rows(), byHeading
}

func newOrders(t *testing.T) st.Harness {
	t.Helper()
	return st.New(t,
		`{"currency":"USD","total":10,"vendor":"bolt","lines":[{"qty":5},{"qty":1}]}`, st.NoAnswer,
		`{"currency":"USD","total":"lots","vendor":"Cole \"C\", *"}`, `{"currency":"USD","total":9,"vendor":"Acme","lines":[{"qty":3}]}`)
}

func TestReadLong_HoldsTheValuesNearTheCursor(t *testing.T) {
	long := `{"currency":"USD","total":7,"vendor":"` + strings.Repeat("x", 6<<20) + `"}`
	h := st.Unverified(t, long, long, long, st.Accepted)
	unread := func(window table.Window) (flags []bool) {
		for _, row := range window.Rows() {
			st.Equal(t, row.Tree() == nil, row.IsUnread())
			flags = append(flags, row.IsUnread())
		}
		return flags
	}
	window := st.Must(table.Window{}.Over(h.Where("")).Read(t.Context(), h.Store, 10))
	st.Equal(t, unread(window), []bool{true, true, true, false})
	for cursor, want := range [][]bool{{false, false, true, false}, {false, false, true, false}, {true, false, false, false}} {
		window = window.MoveTo(cursor)
		for window.LacksValues() {
			window = window.ReadLong()
		}
		st.Equal(t, unread(window), want)
	}
	h.Decide("record:2", review.Set("/total", st.Raw("8")))
	window = st.Must(window.Over(h.Where("")).Read(t.Context(), h.Store, 10))
	st.Equal(t, unread(window), []bool{true, true, false, false})
}

func TestWindow_ReadsOnlyTheRowsAroundItsCursor(t *testing.T) {
	const reach = 40
	h := st.New(t, slices.Repeat([]string{st.Accepted}, 1000)...)
	window := st.Must(table.Sorted([]uint32{900, 3}).Over(h.Where("")).Read(t.Context(), h.Store, reach))
	st.Equal(t, []int{window.Len(), window.At(0).Number, window.At(1).Number, window.At(2).Number, window.At(4).Number}, []int{1000, 900, 3, 1, 4})

	near := st.Must(window.MoveTo(5).Read(t.Context(), h.Store, reach))
	st.Equal(t, near.HasRowsOf(window), true)

	far := st.Must(window.MoveToRecord(500).Read(t.Context(), h.Store, reach))
	st.Equal(t, []int{far.Current().Number, far.At(far.Cursor() - reach).Number, far.At(far.Cursor() + reach).Number}, []int{500, 460, 540})
	st.Equal(t, len(far.Rows()) < 3*reach && far.At(0) == nil, true)
}

func TestMoveToOpen_GoesRoundTheEndsInTheWindowsOrder(t *testing.T) {
	h := st.New(t, st.NoAnswer, st.Accepted, st.NoAnswer, st.NoAnswer)
	visit := func(window table.Window, direction int) (numbers []int) {
		for range 4 {
			moved, found, err := window.MoveToOpen(t.Context(), h.Store, direction)
			if !st.Must(found, err) {
				break
			}
			window, numbers = moved, append(numbers, moved.Number())
		}
		return numbers
	}
	loaded, sorted := table.Window{}.Over(h.Where("")), table.Sorted([]uint32{4, 2}).Over(h.Where(""))
	st.Equal(t, visit(loaded, 1), []int{3, 4, 1, 3})
	st.Equal(t, visit(loaded.MoveTo(1), -1), []int{1, 4, 3, 1})
	st.Equal(t, visit(sorted, 1), []int{1, 3, 4, 1})
	st.Equal(t, visit(sorted, -1), []int{3, 1, 4, 3})
	st.Equal(t, len(visit(loaded.Over(h.Where("record:2")), 1)), 0)
}

func TestSort(t *testing.T) {
	h := newOrders(t)
	_, columns := read(h)
	for heading, want := range map[string][2][]uint32{
		"total":     {{4, 1, 3, 2}, {1, 4, 3, 2}},
		"vendor":    {{4, 1, 3, 2}, {3, 1, 4, 2}},
		"lines":     {{4, 1, 2, 3}, {1, 4, 2, 3}},
		"lines/qty": {{1, 4, 2, 3}, {1, 4, 2, 3}},
	} {
		for i, descending := range []bool{false, true} {
			st.Equal(t, st.Must(table.Sort(t.Context(), h.Store, h.Where(""), table.Order{Column: columns[heading], Descending: descending}, nil)), want[i])
		}
	}
}

func TestACellsFilterFindsItsRow(t *testing.T) {
	h := newOrders(t)
	rows, columns := read(h, 4, 2, 3, 1)
	st.Equal(t, []int{rows[0].Number, rows[1].Number}, []int{4, 2})
	for _, column := range columns {
		for i := range rows {
			values := column.Values(&rows[i])
			if len(values) == 0 {
				values = []*tree.Node{nil}
			}
			for _, value := range values {
				where := column.Where(value)
				_, with := h.Where(where.String()).Find(rows[i].Number)
				_, without := h.Where(where.Not().String()).Find(rows[i].Number)
				if !with || without {
					t.Errorf("%s, or its opposite, is wrong about record %d", where, rows[i].Number)
				}
			}
		}
	}
}

func TestALongSortShowsItsRunsAndCanBeCancelled(t *testing.T) {
	dice, totals := rand.New(rand.NewPCG(1, 2)), []int{0}
	var responses []string
	for range 5000 {
		totals = append(totals, dice.IntN(700))
		responses = append(responses, fmt.Sprintf(`{"currency":"USD","total":%d}`, totals[len(totals)-1]))
	}
	h := st.New(t, responses...)
	_, columns := read(h)
	order := table.Order{Column: columns["total"]}
	var sizes []int
	check := func(sorted []uint32, _ store.Progress) {
		if sorted != nil && slices.IsSortedFunc(sorted, func(a, b uint32) int { return cmp.Or(totals[a]-totals[b], cmp.Compare(a, b)) }) {
			sizes = append(sizes, len(slices.Compact(sorted)))
		}
	}
	check(st.Must(table.Sort(t.Context(), h.Store, h.Where(""), order, check)), store.Progress{})
	st.Equal(t, sizes, []int{1024, 2048, 4096, 5000})

	ctx, cancel := context.WithCancel(t.Context())
	_, err := table.Sort(ctx, h.Store, h.Where(""), order, func([]uint32, store.Progress) { cancel() })
	st.Equal(t, errors.Is(err, context.Canceled), true)
}
