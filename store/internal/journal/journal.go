// Package journal keeps what happened to each record after it was loaded, as a series of entries
// whose content it does not read. It imports db and codec.
//
// A row holds the entries that one step gave to one block of 64 records, compressed together.
// A step does much the same to each record, so a step over a whole store takes a few bytes for each.
package journal

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/golang/snappy"

	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
)

// A row's key is its block, the version of the store that wrote it, its place among that version's
// rows, and a bit for each record that it has an entry for. So damage to a row spoils only those records.
const (
	blockBits = 6
	maskStart = 3 * db.NumberSize
	keySize   = maskStart + 8
)

func bit(number int) uint64 { return 1 << (number & (1<<blockBits - 1)) }

// Entry is one thing that happened to a record. Data dies with the transaction.
type Entry struct {
	// Version is that of the store when the entry was written, and Event is what wrote it.
	Version, Event int
	Data           []byte
}

// blockStep is the entries of one step in one block.
type blockStep struct {
	block, version int
	mask           uint64
	// key and sealed are as stored, and nil for a row that is not. packed is the entries, compressed.
	key, sealed, packed []byte
	// event and entries are set once the row has been unpacked.
	event   int
	entries [][]byte
}

func (r *blockStep) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := r.mask; rest != 0; rest &= rest - 1 {
			if !yield(r.block<<blockBits + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// Batch is entries that have not been written. The zero Batch is empty.
type Batch struct {
	rows    []blockStep
	open    blockStep
	entries codec.Encoder
}

// Add gives a record an entry. Entries take the least room in the order of their records.
func (b *Batch) Add(number int, entry []byte) {
	if number>>blockBits != b.open.block || bit(number) <= b.open.mask {
		b.close()
	}
	b.open.block, b.open.mask, b.entries = number>>blockBits, b.open.mask|bit(number), b.entries.Bytes(entry)
}

func (b *Batch) close() {
	if b.open.mask != 0 {
		b.open.packed = bytes.Clone(snappy.Encode(nil, b.entries))
		b.rows, b.open, b.entries = append(b.rows, b.open), blockStep{}, b.entries[:0]
	}
}

// Journal is the journal as one transaction sees it.
type Journal struct {
	tx *db.Tx
	// written counts the rows that the transaction has written.
	written int
	// recent holds the rows of the last few blocks that were read: a document's answers lie in several.
	recent map[int][]blockStep
}

const mostRecent = 16

// In returns the journal of a transaction.
func In(tx *db.Tx) *Journal {
	return &Journal{tx: tx, recent: map[int][]blockStep{}}
}

// Write stores a batch under a version of the store and an event.
func (j *Journal) Write(b *Batch, version, event int) {
	b.close()
	for _, r := range b.rows {
		j.written++
		j.put(db.Key(r.block, version, j.written), &r, event)
	}
}

func (j *Journal) put(prefix []byte, r *blockStep, event int) {
	clear(j.recent)
	j.tx.Put(db.Changes, binary.BigEndian.AppendUint64(prefix, r.mask), codec.Encoder(nil).Number(event).Bytes(r.packed))
}

// stored yields the rows whose keys start with prefix, still packed.
func (j *Journal) stored(prefix []byte) iter.Seq[blockStep] {
	return func(yield func(blockStep) bool) {
		for key, sealed := range j.tx.SealedRows(db.Changes, prefix) {
			if len(key) != keySize {
				j.tx.Fail(j.tx.Damaged("the table of changes cannot be read"))
				return
			}
			r := blockStep{block: db.KeyNumber(key), version: db.KeyNumber(key[db.NumberSize:]), key: key, sealed: sealed}
			if r.mask = binary.BigEndian.Uint64(key[maskStart:]); !yield(r) {
				return
			}
		}
	}
}

// unpack reports false for a damaged row.
func (j *Journal) unpack(r *blockStep) bool {
	if r.entries != nil {
		return true
	}
	value, err := j.tx.Unseal(db.Changes, r.key, r.sealed)
	d := codec.Decoder{Rest: value, Err: err}
	r.event, r.packed = d.Number(), d.View()
	if d.Err != nil {
		return false
	}
	d.Rest, d.Err = snappy.Decode(nil, r.packed)
	entries := make([][]byte, bits.OnesCount64(r.mask))
	for i := range entries {
		entries[i] = d.View()
	}
	if d.Err == nil {
		r.entries = entries
	}
	return d.Err == nil
}

func (j *Journal) rowsIn(block int) []blockStep {
	rows, known := j.recent[block]
	if !known {
		if len(j.recent) == mostRecent {
			clear(j.recent)
		}
		rows = slices.Collect(j.stored(db.Key(block)))
		j.recent[block] = rows
	}
	return rows
}

// Entries appends a record's entries up to a version of the store, oldest first.
// Its error leaves the transaction usable.
func (j *Journal) Entries(entries []Entry, number, version int) ([]Entry, error) {
	rows := j.rowsIn(number >> blockBits)
	for i := range rows {
		r := &rows[i]
		if r.mask&bit(number) == 0 || r.version > version {
			continue
		}
		if !j.unpack(r) {
			return nil, j.tx.Damaged("record %d fails its checksum in the table of changes", number)
		}
		entries = append(entries, Entry{r.version, r.event, r.entries[bits.OnesCount64(r.mask&(bit(number)-1))]})
	}
	return entries, nil
}

// rowsOf yields the stored rows of the blocks that hold any of records.
func (j *Journal) rowsOf(records *roaring.Bitmap) iter.Seq[blockStep] {
	return func(yield func(blockStep) bool) {
		for numbers := records.Iterator(); numbers.HasNext(); {
			block := int(numbers.Next()) >> blockBits
			for r := range j.stored(db.Key(block)) {
				if !yield(r) {
					return
				}
			}
			numbers.AdvanceIfNeeded(uint32(block+1) << blockBits)
		}
	}
}

// ChangedAfter returns those of records that have an entry which is later than a version of the store.
func (j *Journal) ChangedAfter(version int, records *roaring.Bitmap) *roaring.Bitmap {
	changed := roaring.New()
	for r := range j.rowsOf(records) {
		if r.version > version {
			for number := range r.members() {
				changed.AddInt(number)
			}
		}
	}
	changed.And(records)
	return changed
}

// Forget removes the entries of records. A damaged row stays for as long as any other of its records
// is stored: without it, that record would silently go back a step.
func (j *Journal) Forget(records, stored *roaring.Bitmap) {
	for _, r := range slices.Collect(j.rowsOf(records)) {
		members := slices.Collect(r.members())
		if !slices.ContainsFunc(members, records.ContainsInt) {
			continue
		}
		var kept Batch
		if slices.ContainsFunc(members, stored.ContainsInt) {
			if !j.unpack(&r) {
				continue
			}
			for i, number := range members {
				if stored.ContainsInt(number) {
					kept.Add(number, r.entries[i])
				}
			}
		}
		clear(j.recent)
		j.tx.Delete(db.Changes, r.key)
		if kept.close(); len(kept.rows) > 0 {
			j.put(bytes.Clone(r.key[:maskStart]), &kept.rows[0], r.event)
		}
	}
}
