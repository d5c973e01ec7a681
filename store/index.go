package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// The index has a row for each term in each block of 65,536 records. The block comes first
// in the key, so a load rewrites only the last few pages of the index, however large it is.
const (
	blockBits = 16
	blockSize = 2
)

func indexKey(block int, t term) []byte {
	key := binary.BigEndian.AppendUint16(make([]byte, 0, 3+len(t.field)+len(t.value)), uint16(block))
	return append(append(append(key, t.field...), ':'), t.value...)
}

// blockKey starts the keys of one block.
func blockKey(block int) []byte { return indexKey(block, term{})[:blockSize] }

func termOf(key []byte) term {
	name, value, _ := bytes.Cut(key[blockSize:], []byte(":"))
	return term{field(name), string(value)}
}

func (t *txn) blocks() int { return t.counter(counterRecords)>>blockBits + 1 }

// posting is a row of the index: a bitmap or, as most values and events have, one bare number.
type posting []byte

func encodePosting(records *roaring.Bitmap) posting {
	if records.GetCardinality() == 1 {
		return key(int(records.Minimum()))
	}
	records.RunOptimize()
	encoded, _ := records.ToBytes() // writing to memory cannot fail
	return encoded
}

func (p posting) lone() (number uint32, isLone bool) {
	if len(p) != numberSize {
		return 0, false
	}
	return binary.BigEndian.Uint32(p), true
}

func (t *txn) decodePosting(p posting) *roaring.Bitmap {
	if number, isLone := p.lone(); isLone {
		return roaring.BitmapOf(number)
	}
	records := roaring.New()
	if p != nil {
		if err := records.UnmarshalBinary(p); err != nil {
			t.fail(t.file.damaged("its index cannot be read (%v)", err))
			return roaring.New()
		}
	}
	return records
}

// overlap counts the records of a posting that are in within.
func (t *txn) overlap(p posting, within *roaring.Bitmap) int {
	number, isLone := p.lone()
	switch {
	case !isLone:
		return overlap(t.decodePosting(p), within)
	case within.Contains(number):
		return 1
	default:
		return 0
	}
}

// lookUp returns the records that have a term.
func (t *txn) lookUp(term term) *roaring.Bitmap {
	records := roaring.New()
	for block := range t.blocks() {
		if p := t.get(tableIndex, indexKey(block, term)); p != nil {
			records.Or(t.decodePosting(p))
		}
	}
	return records
}

func (t *txn) has(term term, number int) bool {
	return t.decodePosting(t.get(tableIndex, indexKey(number>>blockBits, term))).ContainsInt(number)
}

// postings yields the rows of a field whose values start with prefix, block by block.
func (t *txn) postings(f field, prefix string) iter.Seq2[[]byte, posting] {
	return func(yield func(value []byte, p posting) bool) {
		for block := range t.blocks() {
			for key, row := range t.rows(tableIndex, indexKey(block, term{f, prefix})) {
				if !yield(key[blockSize+len(f)+1:], row) {
					return
				}
			}
		}
	}
}

// group is the records that have one value of a field.
type group struct {
	value   string
	records *roaring.Bitmap
}

// groups returns the values of a field, shorter ones first so that numbers are in order.
func (t *txn) groups(f field) (groups []group) {
	places := map[string]int{}
	for value, p := range t.postings(f, "") {
		if i, known := places[string(value)]; known {
			groups[i].records.Or(t.decodePosting(p))
		} else {
			places[string(value)] = len(groups)
			groups = append(groups, group{string(value), t.decodePosting(p)})
		}
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(len(a.value)-len(b.value), cmp.Compare(a.value, b.value))
	})
	return groups
}

// termSets holds records by term.
type termSets map[term]*roaring.Bitmap

func (s termSets) add(t term, number int) { s.of(t).AddInt(number) }

func (s termSets) of(t term) *roaring.Bitmap {
	records := s[t]
	if records == nil {
		records = roaring.New()
		s[t] = records
	}
	return records
}

// addToIndex gives records their terms.
func (t *txn) addToIndex(sets termSets) { t.changeIndex(sets, (*roaring.Bitmap).Or) }

// removeFromIndex takes terms from records.
func (t *txn) removeFromIndex(sets termSets) { t.changeIndex(sets, (*roaring.Bitmap).AndNot) }

func (t *txn) changeIndex(sets termSets, change func(stored, given *roaring.Bitmap)) {
	rows := map[string]*roaring.Bitmap{}
	for term, records := range sets {
		for block, part := range byBlock(records) {
			rows[string(indexKey(block, term))] = part
		}
	}
	// bbolt splits pages only at commit, so rows that arrive out of order cost quadratic time.
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		key := []byte(name)
		stored := t.decodePosting(t.get(tableIndex, key))
		change(stored, rows[name])
		if stored.IsEmpty() {
			t.delete(tableIndex, key)
		} else {
			t.put(tableIndex, key, encodePosting(stored))
		}
	}
}

func byBlock(records *roaring.Bitmap) iter.Seq2[int, *roaring.Bitmap] {
	return func(yield func(int, *roaring.Bitmap) bool) {
		if records.IsEmpty() {
			return
		}
		first, last := int(records.Minimum()>>blockBits), int(records.Maximum()>>blockBits)
		for block := first; block <= last; block++ {
			part := records
			if first != last {
				part = roaring.And(records, span(block<<blockBits, (block+1)<<blockBits))
			}
			if !part.IsEmpty() && !yield(block, part) {
				return
			}
		}
	}
}

// span returns the numbers from first up to but not including end.
func span(first, end int) *roaring.Bitmap {
	numbers := roaring.New()
	numbers.AddRange(uint64(first), uint64(end))
	return numbers
}

func members(records *roaring.Bitmap) iter.Seq[int] {
	return func(yield func(int) bool) {
		records.Iterate(func(number uint32) bool { return yield(int(number)) })
	}
}

func size(records *roaring.Bitmap) int { return int(records.GetCardinality()) }

func overlap(a, b *roaring.Bitmap) int { return int(a.AndCardinality(b)) }
