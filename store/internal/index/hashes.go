package index

import (
	"encoding/binary"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store/internal/db"
)

// Some keys, such as ids, are nearly all different. A row for each would scatter a load's writes over
// the whole table, so they are kept as sorted runs of hashes instead. Each transaction adds a run, and
// small runs are merged. A hash is short and is never taken back, so whoever finds a record by one
// must look at the record.

// Hashed is a record's number under the upper half of a hash, so that those of one hash sort together.
type Hashed uint64

// Hash files a record under a hash.
func Hash(hash uint64, number int) Hashed { return Hashed(hash>>32<<32 | uint64(uint32(number))) }

// Number returns the record.
func (h Hashed) Number() int { return int(uint32(h)) }

// SameHash reports whether two records are filed under one hash.
func (h Hashed) SameHash(other Hashed) bool { return h>>32 == other>>32 }

// Key is a kind of key that is kept as hashes.
type Key byte

// The kinds of key. The letters are stored.
const (
	IDs       Key = 'i'
	Documents Key = 'd'
	Uniques   Key = 'u'
)

// longestRun is the size past which runs are not merged. Merging costs a load time, and pays only
// where each load also looks keys up.
func (k Key) longestRun() int {
	if k == IDs {
		return 1 << 12
	}
	return 1 << 17
}

const (
	hashedSize = 8
	// rowHashes makes four rows fill a page.
	rowHashes = 500
)

// runKey starts the keys of a run's rows, each of which ends with the last entry in it.
func (k Key) runKey(run int) []byte { return append([]byte{byte(k)}, db.Key(run)...) }

// runs returns the size of each run.
func (x Index) runs(k Key) []int { return db.Decode[[]int](x.tx, x.tx.Get(db.Hashes, []byte{byte(k)})) }

func appendHashes(entries []Hashed, row []byte) []Hashed {
	for ; len(row) >= hashedSize; row = row[hashedSize:] {
		entries = append(entries, Hashed(binary.BigEndian.Uint64(row)))
	}
	return entries
}

func (x Index) readRun(k Key, run int) (entries []Hashed) {
	for _, row := range x.tx.Rows(db.Hashes, k.runKey(run)) {
		entries = appendHashes(entries, row)
	}
	return entries
}

func (x Index) writeRun(k Key, run int, entries []Hashed) {
	for part := range slices.Chunk(entries, rowHashes) {
		row := make([]byte, 0, (len(part)+1)*hashedSize)
		for _, entry := range part {
			row = binary.BigEndian.AppendUint64(row, uint64(entry))
		}
		x.tx.Put(db.Hashes, binary.BigEndian.AppendUint64(k.runKey(run), uint64(part[len(part)-1])), row)
	}
}

// AddHashes files records under hashes. It sorts entries.
func (x Index) AddHashes(k Key, entries []Hashed) {
	if len(entries) == 0 {
		return
	}
	runs := x.runs(k)
	for last := len(runs) - 1; last >= 0 && runs[last] < 2*len(entries) && runs[last]+len(entries) <= k.longestRun(); last-- {
		entries, runs = append(x.readRun(k, last), entries...), runs[:last]
		x.tx.DeleteRows(db.Hashes, k.runKey(last))
	}
	slices.Sort(entries)
	x.writeRun(k, len(runs), entries)
	x.tx.Put(db.Hashes, []byte{byte(k)}, db.EncodeJSON(append(runs, len(entries))))
}

// FindHashes returns, in order, every entry that has the hash of one of wanted, which must be in order.
func (x Index) FindHashes(k Key, wanted []Hashed) (found []Hashed) {
	if len(wanted) == 0 {
		return nil
	}
	for run := range x.runs(k) {
		found = x.findInRun(found, k.runKey(run), wanted)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (x Index) findInRun(found []Hashed, prefix []byte, wanted []Hashed) []Hashed {
	var room [rowHashes]Hashed
	for from := Hashed(0); len(wanted) > 0; {
		from = max(from, Hash(uint64(wanted[0]), 0))
		row := x.tx.First(db.Hashes, prefix, binary.BigEndian.AppendUint64(nil, uint64(from)))
		if len(row) == 0 {
			break
		}
		for _, entry := range appendHashes(room[:0], row) {
			for len(wanted) > 0 && wanted[0]>>32 < entry>>32 {
				wanted = wanted[1:]
			}
			if from = entry + 1; len(wanted) > 0 && wanted[0].SameHash(entry) {
				found = append(found, entry)
			}
		}
	}
	return found
}

// ShareOf divides all hashes into equal shares, counted from 0, and returns the records that are filed under one.
func (x Index) ShareOf(k Key, share, shares int) *roaring.Bitmap {
	const wordBits = 64
	// The entries are in no order of number, so plain words take them much faster than a bitmap would.
	words := make([]uint64, x.Blocks()<<BlockBits/wordBits)
	first, end := uint64(share)<<32/uint64(shares), uint64(share+1)<<32/uint64(shares)
	var room [rowHashes]Hashed
	for run := range x.runs(k) {
		for from := Hashed(first << 32); ; {
			entries := appendHashes(room[:0], x.tx.First(db.Hashes, k.runKey(run), binary.BigEndian.AppendUint64(nil, uint64(from))))
			for _, entry := range entries {
				if hash, number := uint64(entry>>32), entry.Number(); first <= hash && hash < end && number/wordBits < len(words) {
					words[number/wordBits] |= 1 << (number % wordBits)
				}
			}
			if len(entries) == 0 || uint64(entries[len(entries)-1]>>32) >= end {
				break
			}
			from = entries[len(entries)-1] + 1
		}
	}
	return roaring.FromDense(words, false)
}

// ForgetHashes removes every entry of records.
func (x Index) ForgetHashes(records *roaring.Bitmap) {
	for _, k := range []Key{IDs, Documents, Uniques} {
		for run := range x.runs(k) {
			entries := x.readRun(k, run)
			if kept := slices.DeleteFunc(entries, func(h Hashed) bool { return records.ContainsInt(h.Number()) }); len(kept) < len(entries) {
				x.tx.DeleteRows(db.Hashes, k.runKey(run))
				x.writeRun(k, run, kept)
			}
		}
	}
}

// ID files a record under its id.
func ID(id string, number int) Hashed { return Hash(xxhash.Sum64String(id), number) }
