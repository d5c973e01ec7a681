// Package index finds records by their terms, with a bitmap for each term. It imports db and filter,
// and does not know how a record comes by its terms.
package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
)

// The index has a row for each term in each block of 65,536 records. The block comes first
// in the key, so a load rewrites only the last few pages of the index, however large it is.
const (
	// BlockBits gives the block of a record, as number >> BlockBits.
	BlockBits = 16
	blockSize = 2
)

// Index is the index as one transaction sees it.
type Index struct{ tx *db.Tx }

// In returns the index of a transaction.
func In(tx *db.Tx) Index { return Index{tx} }

func indexKey(block int, t Term) []byte {
	key := binary.BigEndian.AppendUint16(make([]byte, 0, 3+len(t.Field)+len(t.Value)), uint16(block))
	return append(append(append(key, t.Field...), ':'), t.Value...)
}

// blockKey starts the keys of one block.
func blockKey(block int) []byte { return indexKey(block, Term{})[:blockSize] }

func termOf(key []byte) Term {
	name, value, _ := bytes.Cut(key[blockSize:], []byte(":"))
	return Term{filter.Field(name), string(value)}
}

// Blocks returns how many blocks there are.
func (x Index) Blocks() int { return x.tx.Counter(db.LastRecord)>>BlockBits + 1 }

// Posting is a row of the index: a bitmap or, as most values and events have, one bare number.
type Posting []byte

func encodePosting(records *roaring.Bitmap) Posting {
	if records.GetCardinality() == 1 {
		return db.Key(int(records.Minimum()))
	}
	records.RunOptimize()
	encoded, _ := records.ToBytes() // writing to memory cannot fail
	return encoded
}

// Lone returns the record of a posting that has only one.
func (p Posting) Lone() (number uint32, isLone bool) {
	if len(p) != db.NumberSize {
		return 0, false
	}
	return binary.BigEndian.Uint32(p), true
}

// Records returns the records of a posting.
func (x Index) Records(p Posting) *roaring.Bitmap {
	if number, isLone := p.Lone(); isLone {
		return roaring.BitmapOf(number)
	}
	records := roaring.New()
	if p != nil {
		if err := records.UnmarshalBinary(p); err != nil {
			x.tx.Fail(x.tx.Damaged("its index cannot be read (%v)", err))
			return roaring.New()
		}
	}
	return records
}

// Overlap counts the records of a posting that are in within.
func (x Index) Overlap(p Posting, within *roaring.Bitmap) int {
	number, isLone := p.Lone()
	switch {
	case !isLone:
		return Overlap(x.Records(p), within)
	case within.Contains(number):
		return 1
	default:
		return 0
	}
}

// LookUp returns the records that have a term.
func (x Index) LookUp(term Term) *roaring.Bitmap {
	records := roaring.New()
	for block := range x.Blocks() {
		if p := x.tx.Get(db.Index, indexKey(block, term)); p != nil {
			records.Or(x.Records(p))
		}
	}
	return records
}

// Lacking returns those of records that do not have a term. It reads only their blocks.
func (x Index) Lacking(term Term, records *roaring.Bitmap) *roaring.Bitmap {
	lacking := records.Clone()
	if records.IsEmpty() {
		return lacking
	}
	for block := int(records.Minimum() >> BlockBits); block <= min(int(records.Maximum()>>BlockBits), x.Blocks()-1); block++ {
		lacking.AndNot(x.Records(x.tx.Get(db.Index, indexKey(block, term))))
	}
	return lacking
}

// Has reports whether a record has a term.
func (x Index) Has(term Term, number int) bool {
	return x.Records(x.tx.Get(db.Index, indexKey(number>>BlockBits, term))).ContainsInt(number)
}

// Postings yields the rows of a field whose values start with prefix, block by block.
func (x Index) Postings(f filter.Field, prefix string) iter.Seq2[[]byte, Posting] {
	return func(yield func(value []byte, p Posting) bool) {
		for block := range x.Blocks() {
			for key, row := range x.tx.Rows(db.Index, indexKey(block, Term{f, prefix})) {
				if !yield(key[blockSize+len(f)+1:], row) {
					return
				}
			}
		}
	}
}

// Group is the records that have one value of a field.
type Group struct {
	Value   string
	Records *roaring.Bitmap
}

// Groups returns the values of a field, shorter ones first so that numbers are in order.
func (x Index) Groups(f filter.Field) (groups []Group) {
	places := map[string]int{}
	for value, p := range x.Postings(f, "") {
		if i, known := places[string(value)]; known {
			groups[i].Records.Or(x.Records(p))
		} else {
			places[string(value)] = len(groups)
			groups = append(groups, Group{string(value), x.Records(p)})
		}
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(a.Value)-len(b.Value), cmp.Compare(a.Value, b.Value))
	})
	return groups
}

// Sets holds records by term.
type Sets map[Term]*roaring.Bitmap

// Add gives a record a term.
func (s Sets) Add(t Term, number int) { s.Of(t).AddInt(number) }

// Of returns the records of a term, to be changed in place.
func (s Sets) Of(t Term) *roaring.Bitmap {
	records := s[t]
	if records == nil {
		records = roaring.New()
		s[t] = records
	}
	return records
}

// Add gives records their terms.
func (x Index) Add(sets Sets) { x.changeIndex(sets, (*roaring.Bitmap).Or) }

// Remove takes terms from records.
func (x Index) Remove(sets Sets) { x.changeIndex(sets, (*roaring.Bitmap).AndNot) }

func (x Index) changeIndex(sets Sets, change func(stored, given *roaring.Bitmap)) {
	rows := map[string]*roaring.Bitmap{}
	for term, records := range sets {
		for block, part := range byBlock(records) {
			rows[string(indexKey(block, term))] = part
		}
	}
	// bbolt splits pages only at commit, so rows that arrive out of order cost quadratic time.
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		key := []byte(name)
		stored := x.Records(x.tx.Get(db.Index, key))
		change(stored, rows[name])
		if stored.IsEmpty() {
			x.tx.Delete(db.Index, key)
		} else {
			x.tx.Put(db.Index, key, encodePosting(stored))
		}
	}
}

func byBlock(records *roaring.Bitmap) iter.Seq2[int, *roaring.Bitmap] {
	return func(yield func(int, *roaring.Bitmap) bool) {
		if records.IsEmpty() {
			return
		}
		first, last := int(records.Minimum()>>BlockBits), int(records.Maximum()>>BlockBits)
		for block := first; block <= last; block++ {
			part := records
			if first != last {
				part = roaring.And(records, Span(block<<BlockBits, (block+1)<<BlockBits))
			}
			if !part.IsEmpty() && !yield(block, part) {
				return
			}
		}
	}
}

// Span returns the numbers from first up to but not including end.
func Span(first, end int) *roaring.Bitmap {
	numbers := roaring.New()
	numbers.AddRange(uint64(first), uint64(end))
	return numbers
}

// BitmapOf returns some numbers as a bitmap.
func BitmapOf(numbers []int) *roaring.Bitmap {
	records := roaring.New()
	for _, number := range numbers {
		records.AddInt(number)
	}
	return records
}

// Members yields the numbers of records, in order.
func Members(records *roaring.Bitmap) iter.Seq[int] {
	return func(yield func(int) bool) {
		records.Iterate(func(number uint32) bool { return yield(int(number)) })
	}
}

// Size counts records.
func Size(records *roaring.Bitmap) int { return int(records.GetCardinality()) }

// Overlap counts the records that are in both.
func Overlap(a, b *roaring.Bitmap) int { return int(a.AndCardinality(b)) }

// Union returns the records that have any wanted value that starts with prefix.
func (x Index) Union(f filter.Field, prefix string, wanted func(value []byte) bool) *roaring.Bitmap {
	records := roaring.New()
	for value, p := range x.Postings(f, prefix) {
		if wanted(value) {
			records.Or(x.Records(p))
		}
	}
	return records
}

// WithPrefix returns the records that have any value that starts with prefix.
func (x Index) WithPrefix(f filter.Field, prefix string) *roaring.Bitmap {
	return x.Union(f, prefix, func([]byte) bool { return true })
}

// Names returns the values that a field has in the store.
func (x Index) Names(f filter.Field) (names []string) {
	for _, g := range x.Groups(f) {
		names = append(names, g.Value)
	}
	return names
}

// GroupsWithin returns the values of a field that any of records has, each with those of records that have it.
func (x Index) GroupsWithin(f filter.Field, records *roaring.Bitmap) []Group {
	return slices.DeleteFunc(x.Groups(f), func(g Group) bool {
		g.Records.And(records)
		return g.Records.IsEmpty()
	})
}

// TermsOf finds records in the index itself, so it needs none of them to be readable.
func (x Index) TermsOf(records *roaring.Bitmap) Sets {
	terms := Sets{}
	for block, part := range byBlock(records) {
		for key, row := range x.tx.Rows(db.Index, blockKey(block)) {
			if x.Overlap(row, part) > 0 {
				found := termOf(key)
				for number := range Members(roaring.And(x.Records(row), part)) {
					terms.Add(found, number)
				}
			}
		}
	}
	return terms
}

// Values returns the values of a field that one record has.
func (x Index) Values(f filter.Field, number int) (values []string) {
	record := roaring.BitmapOf(uint32(number))
	for key, row := range x.tx.Rows(db.Index, indexKey(number>>BlockBits, Term{f, ""})) {
		if x.Overlap(row, record) > 0 {
			values = append(values, termOf(key).Value)
		}
	}
	return values
}

// Block yields each term of one block, with its records there.
func (x Index) Block(block int) iter.Seq2[Term, *roaring.Bitmap] {
	return func(yield func(Term, *roaring.Bitmap) bool) {
		for key, row := range x.tx.Rows(db.Index, blockKey(block)) {
			if !yield(termOf(key), x.Records(row)) {
				return
			}
		}
	}
}
