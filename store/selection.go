package store

import (
	"context"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
)

// Selection is a fixed set of records, in load order unless ByRisk gave it another, as they were seen at one moment. A decision
// on it fails with a *ConflictError if someone else has changed one of them since.
// It is an immutable value, and the zero Selection is empty.
type Selection struct {
	records *roaring.Bitmap
	// seen is the version of the store at that moment.
	seen int
	// tiers, if there are any, give the order of the rows. Each record is in one, and each is in load order.
	tiers []*roaring.Bitmap
	// rankedAt is the last event that the order takes account of, or 0.
	rankedAt int
}

// with returns other records, as seen at a version, in the selection's order. Those that it lacks come last.
func (s Selection) with(records *roaring.Bitmap, seen int) Selection {
	other := Selection{records: records, seen: seen}
	if s.tiers == nil {
		return other
	}
	left := index.Size(records)
	for i := 0; i < len(s.tiers) && left > 0; i++ { // the open records are all in the first few
		if kept := roaring.And(s.tiers[i], records); !kept.IsEmpty() {
			other.tiers, left = append(other.tiers, kept), left-index.Size(kept)
		}
	}
	if left > 0 {
		other.tiers = append(other.tiers, roaring.AndNot(records, s.Bitmap()))
	}
	return other
}

// inTiers returns one tier for a selection in load order.
func (s Selection) inTiers() []*roaring.Bitmap {
	if s.tiers == nil {
		return []*roaring.Bitmap{s.Bitmap()}
	}
	return s.tiers
}

// IsByRisk reports whether the rows are in the order that ByRisk gave.
func (s Selection) IsByRisk() bool { return s.tiers != nil }

// Numbers yields the records' numbers in the order of their rows.
func (s Selection) Numbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, tier := range s.inTiers() {
			for number := range index.Members(tier) {
				if !yield(number) {
					return
				}
			}
		}
	}
}

// Select makes a selection of records as the transaction sees them.
func (t *Tx) Select(records *roaring.Bitmap) Selection {
	return Selection{records: records, seen: t.Version()}
}

// Is reports whether two selections are copies of one.
func (s Selection) Is(other Selection) bool {
	return s.records == other.records && s.seen == other.seen && slices.Equal(s.tiers, other.tiers)
}

// Seen returns the version of the store at which the records were selected.
func (s Selection) Seen() int { return s.seen }

// AsAt returns the same records, as they were at another version of the store.
func (s Selection) AsAt(version int) Selection {
	s.seen = version
	return s
}

// Among returns the records that are also in others.
func (s Selection) Among(others *roaring.Bitmap) Selection {
	return s.with(roaring.And(s.Bitmap(), others), s.seen)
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
	for _, tier := range s.inTiers() {
		if 0 <= row && row < index.Size(tier) {
			number, _ := tier.Select(uint32(row))
			return int(number)
		}
		row -= index.Size(tier)
	}
	return 0
}

// Find returns the row of a record or, if it is not selected, of the first record after it.
// In the order of risk, that is the first row.
func (s Selection) Find(number int) (row int, found bool) {
	if number < 1 {
		return 0, false
	}
	for _, tier := range s.inTiers() {
		if s.tiers == nil || tier.ContainsInt(number) {
			return row + int(tier.Rank(uint32(number-1))), tier.ContainsInt(number)
		}
		row += index.Size(tier)
	}
	return 0, false
}

// Union returns the records of both selections. Marks are kept with Union and Without.
func (s Selection) Union(other Selection) Selection {
	switch {
	case s.Len() == 0:
		return other
	case other.Len() == 0:
		return s
	default:
		return s.with(roaring.Or(s.records, other.records), min(s.seen, other.seen))
	}
}

// Refresh adds the records of newer that come after the last of s, so that rows stay put while records arrive.
func (s Selection) Refresh(newer Selection) Selection {
	if s.Len() == 0 {
		return newer
	}
	if newer.Len() == 0 || newer.records.Maximum() <= s.records.Maximum() {
		return s
	}
	return s.Union(newer.Among(index.Span(int(s.records.Maximum())+1, int(newer.records.Maximum())+1)))
}

// Without returns the records that are not in other.
func (s Selection) Without(other Selection) Selection {
	return s.with(roaring.AndNot(s.Bitmap(), other.Bitmap()), s.seen)
}

// Slice returns the rows from first up to but not including end.
func (s Selection) Slice(first, end int) Selection {
	var parts []*roaring.Bitmap
	for _, tier := range s.inTiers() {
		rows := Selection{records: tier}
		if from, to := max(first, 0), min(end, rows.Len()); from < to {
			parts = append(parts, roaring.And(tier, index.Span(rows.At(from), rows.At(to-1)+1)))
		}
		first, end = first-rows.Len(), end-rows.Len()
	}
	if parts == nil {
		return Selection{}
	}
	slice := Selection{records: roaring.FastOr(parts...), seen: s.seen}
	if s.IsByRisk() {
		slice.tiers = parts
	}
	return slice
}

// Only selects one record, as it was read.
func Only(record *Record) Selection {
	return Selection{records: roaring.BitmapOf(uint32(record.Number)), seen: record.seen}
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
