package tableview

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
)

// rows is a selection in the table's order: first the records that have been sorted, then the rest in load order.
type rows struct {
	selection store.Selection
	sorted    []uint32
	// isSorted has the records of sorted.
	isSorted *roaring.Bitmap
	rest     store.Selection
}

func (r rows) over(selection store.Selection) rows {
	if r.selection, r.rest = selection, selection; r.isSorted != nil {
		r.rest = selection.Without(selection.Among(r.isSorted))
	}
	return r
}

func sortedRows(sorted []uint32) rows {
	isSorted := roaring.New()
	for _, number := range sorted {
		isSorted.Add(number)
	}
	return rows{sorted: sorted, isSorted: isSorted}
}

func (r *rows) len() int { return len(r.sorted) + r.rest.Len() }

func (r *rows) numbers(first, end int) []uint32 {
	sorted := r.sorted[min(first, len(r.sorted)):min(end, len(r.sorted))]
	return slices.Concat(sorted, r.rest.Slice(first-len(r.sorted), end-len(r.sorted)).Bitmap().ToArray())
}

// find returns the row of a record, or a row near where it would be.
func (r *rows) find(number int) int {
	if row := slices.Index(r.sorted, uint32(number)); row >= 0 {
		return row
	}
	row, _ := r.rest.Find(number)
	return len(r.sorted) + row
}
