package store

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
)

// Selection is a fixed set of records in load order, as they were seen at one moment. A decision
// on it fails with a *ConflictError if someone else has changed one of them since.
// It is an immutable value, and the zero Selection is empty.
type Selection struct {
	records *roaring.Bitmap
	// seen is the version of the store at that moment.
	seen int
}

// Select makes a selection of records as the transaction sees them.
func (t *Tx) Select(records *roaring.Bitmap) Selection { return Selection{records, t.Version()} }

// Seen returns the version of the store at which the records were selected.
func (s Selection) Seen() int { return s.seen }

// AsAt returns the same records, as they were at another version of the store.
func (s Selection) AsAt(version int) Selection { return Selection{s.records, version} }

// Among returns the records that are also in others.
func (s Selection) Among(others *roaring.Bitmap) Selection {
	return Selection{roaring.And(s.Bitmap(), others), s.seen}
}

// Bitmap returns the records' numbers. It must not be changed.
func (s Selection) Bitmap() *roaring.Bitmap {
	if s.records == nil {
		return roaring.New()
	}
	return s.records
}

// Len returns how many records are selected.
func (s Selection) Len() int { return index.Size(s.Bitmap()) }

// At returns the record number in a row, or 0 if there is no such row.
func (s Selection) At(row int) int {
	if row < 0 || row >= s.Len() {
		return 0
	}
	number, _ := s.records.Select(uint32(row))
	return int(number)
}

// Find returns the row of a record or, if it is not selected, of the first record after it.
func (s Selection) Find(number int) (row int, found bool) {
	if number < 1 {
		return 0, false
	}
	return int(s.Bitmap().Rank(uint32(number - 1))), s.Bitmap().ContainsInt(number)
}

// Union returns the records of both selections. Marks are kept with Union and Without.
func (s Selection) Union(other Selection) Selection {
	switch {
	case s.Len() == 0:
		return other
	case other.Len() == 0:
		return s
	default:
		return Selection{roaring.Or(s.records, other.records), min(s.seen, other.seen)}
	}
}

// Refresh adds the records of newer that come after the last of s, so that rows stay put while records arrive.
func (s Selection) Refresh(newer Selection) Selection {
	first, _ := newer.Find(s.At(s.Len()-1) + 1)
	return s.Union(newer.Slice(first, newer.Len()))
}

// Without returns the records that are not in other.
func (s Selection) Without(other Selection) Selection {
	return Selection{roaring.AndNot(s.Bitmap(), other.Bitmap()), s.seen}
}

// Slice returns the rows from first up to but not including end.
func (s Selection) Slice(first, end int) Selection {
	first, end = max(first, 0), min(end, s.Len())
	if first >= end {
		return Selection{}
	}
	return Selection{roaring.And(s.records, index.Span(s.At(first), s.At(end-1)+1)), s.seen}
}

// Only selects one record, as it was read.
func Only(record *Record) Selection {
	return Selection{roaring.BitmapOf(uint32(record.Number)), record.seen}
}

// SelectNumbers selects records by number, or returns ErrNoRecord.
func (s *Store) SelectNumbers(ctx context.Context, numbers ...int) (Selection, error) {
	return Read(ctx, s, func(t *Tx) (Selection, error) {
		selected := roaring.New()
		for _, number := range numbers {
			if number != int(uint32(number)) {
				return Selection{}, noRecord(number)
			}
			selected.AddInt(number)
		}
		if err := t.requireStored(selected); err != nil {
			return Selection{}, err
		}
		return t.Select(selected), nil
	})
}

// requireStored fails if one of records has been purged.
func (t *Tx) requireStored(records *roaring.Bitmap) error {
	if gone := t.Index.Lacking(index.All, records); !gone.IsEmpty() {
		return noRecord(int(gone.Minimum()))
	}
	return nil
}
