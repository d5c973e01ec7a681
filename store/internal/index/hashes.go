package index

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store/internal/db"
)

// Some keys, such as ids, are nearly all different. A row for each would scatter a load's writes over
// the whole table, so they are kept as sorted runs of hashes instead. Each transaction adds a run, and
// small runs are merged. A hash is short and is never taken back, so whoever finds a record by one
// must look at the record.

// Hash is what records are filed under: the upper half of a digest, or a record's number.
type Hash uint32

// HashOf returns the hash of text.
func HashOf(text string) Hash { return Hash(xxhash.Sum64String(text) >> 32) }

// Entry is a record's number under a hash. Those of one hash sort together.
type Entry uint64

// Entry files a record under the hash.
func (h Hash) Entry(number int) Entry { return Entry(h)<<32 | Entry(uint32(number)) }

// Hash returns what the record is filed under.
func (e Entry) Hash() Hash { return Hash(e >> 32) }

// Number returns the record.
func (e Entry) Number() int { return int(uint32(e)) }

// HashesOf returns what each of entries is filed under.
func HashesOf(entries []Entry) []Hash {
	hashes := make([]Hash, len(entries))
	for i, entry := range entries {
		hashes[i] = entry.Hash()
	}
	return hashes
}

// Key is a kind of key that is kept as hashes.
type Key byte

// The kinds of key. The letters are stored.
const (
	IDs     Key = 'i'
	Sources Key = 's'
	Uniques Key = 'u'
	// Documents files the answers for a document under its number.
	Documents Key = 'd'
	// Sharers files records under the number of a source that an earlier record brought.
	Sharers Key = 't'
	// Texts files the records that have no id of their own under their response and source.
	Texts Key = 'x'
	// Originals files records under the earlier ones that they may duplicate.
	Originals Key = 'o'
)

const (
	entrySize = 8
	// rowEntries makes four rows fill a page.
	rowEntries = 500
	// longestRun is the size past which runs are not merged, so that no transaction rewrites more.
	longestRun = 1 << 20
	// runsMerged is how many runs of about one size become one. More would cost a search more, and fewer a load.
	runsMerged = 4
)

// runKey starts the keys of a run's rows, each of which ends with the last entry in it.
func (k Key) runKey(run int) []byte { return append([]byte{byte(k)}, db.Key(run)...) }

// runs returns the size of each run.
func (x Index) runs(k Key) []int { return db.Decode[[]int](x.tx, x.tx.Get(db.Hashes, []byte{byte(k)})) }

// entryRow is entries in order, as they are stored.
type entryRow []byte

func (r entryRow) len() int { return len(r) / entrySize }

func (r entryRow) at(i int) Entry { return Entry(binary.BigEndian.Uint64(r[i*entrySize:])) }

// from returns the rest of the row from its first entry that is at least least.
func (r entryRow) from(least Entry) entryRow {
	// A load asks for many hashes in order, so the next is mostly near the start, in memory that has just been read.
	end := 1
	for end < r.len() && r.at(end) < least {
		end *= 2
	}
	first := end / 2
	return r[entrySize*(first+sort.Search(min(end, r.len())-first, func(i int) bool { return r.at(first+i) >= least })):]
}

// rowFrom returns a run's entries from least to the end of their row, or none past the end of the run.
func (x Index) rowFrom(prefix []byte, least Entry) entryRow {
	return entryRow(x.tx.First(db.Hashes, prefix, binary.BigEndian.AppendUint64(nil, uint64(least)))).from(least)
}

func (x Index) readRun(k Key, run, size int) []Entry {
	entries := make([]Entry, 0, size)
	for _, stored := range x.tx.Rows(db.Hashes, k.runKey(run)) {
		for i := range entryRow(stored).len() {
			entries = append(entries, entryRow(stored).at(i))
		}
	}
	return entries
}

func (x Index) writeRun(k Key, run int, entries []Entry) {
	for part := range slices.Chunk(entries, rowEntries) {
		stored := make([]byte, 0, (len(part)+1)*entrySize)
		for _, entry := range part {
			stored = binary.BigEndian.AppendUint64(stored, uint64(entry))
		}
		x.tx.Put(db.Hashes, binary.BigEndian.AppendUint64(k.runKey(run), uint64(part[len(part)-1])), stored)
	}
}

// AddHashes files records under hashes. It sorts entries.
func (x Index) AddHashes(k Key, entries []Entry) {
	if len(entries) == 0 {
		return
	}
	slices.Sort(entries)
	runs := x.runs(k)
	for kept := runsKept(runs, len(entries)); len(runs) > kept; runs = runs[:len(runs)-1] {
		last := len(runs) - 1
		entries = merged(x.readRun(k, last, runs[last]), entries)
		x.tx.DeleteRows(db.Hashes, k.runKey(last))
	}
	x.writeRun(k, len(runs), entries)
	x.tx.Put(db.Hashes, []byte{byte(k)}, db.EncodeJSON(append(runs, len(entries))))
}

// File is AddHashes for entries that may be there already. It returns the records under each of their hashes that now has several.
func (x Index) File(k Key, entries []Entry) (shared map[Hash][]int) {
	slices.Sort(entries)
	entries = slices.Compact(entries)
	shared = x.Find(k, HashesOf(entries), Unlimited)
	var missing []Entry
	for i, entry := range entries {
		numbers := shared[entry.Hash()]
		at, isFiled := slices.BinarySearch(numbers, entry.Number())
		if isFiled {
			continue
		}
		missing = append(missing, entry)
		if numbers != nil || i+1 < len(entries) && entries[i+1].Hash() == entry.Hash() {
			shared[entry.Hash()] = slices.Insert(numbers, at, entry.Number())
		}
	}
	x.AddHashes(k, missing)
	maps.DeleteFunc(shared, func(_ Hash, numbers []int) bool { return len(numbers) < 2 })
	return shared
}

// runsKept returns how many runs stay as they are when more entries come. The rest are merged with those:
// a run is, once the entries after it are several times its size.
func runsKept(runs []int, added int) int {
	kept, after := len(runs), added
	for i, size := range slices.Backward(runs) {
		if size+after > longestRun {
			break
		}
		if after >= (runsMerged-1)*size || size+after <= rowEntries {
			kept = i
		}
		after += size
	}
	return kept
}

func merged(a, b []Entry) []Entry {
	both := make([]Entry, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if a[0] > b[0] {
			a, b = b, a
		}
		both, a = append(both, a[0]), a[1:]
	}
	return append(append(both, a...), b...)
}

// Unlimited is for Find.
const Unlimited = math.MaxInt

// Find returns the first so many records that are filed under each of some hashes, in order. It may reorder hashes.
func (x Index) Find(k Key, hashes []Hash, most int) map[Hash][]int {
	found, runs := map[Hash][]int{}, x.runs(k)
	if len(runs) == 0 {
		return found
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	for run := range runs {
		x.findInRun(found, k.runKey(run), hashes, most)
	}
	for hash, numbers := range found {
		slices.Sort(numbers)
		numbers = slices.Compact(numbers)
		found[hash] = numbers[:min(len(numbers), most)]
	}
	return found
}

func (x Index) findInRun(found map[Hash][]int, prefix []byte, hashes []Hash, most int) {
	var rest entryRow
	for _, hash := range hashes {
		var numbers []int
		for least := hash.Entry(0); len(numbers) < most; {
			if rest = rest.from(least); len(rest) == 0 {
				rest = x.rowFrom(prefix, least)
			}
			if len(rest) == 0 || rest.at(0).Hash() != hash {
				break
			}
			numbers, least, rest = append(numbers, rest.at(0).Number()), rest.at(0)+1, rest[entrySize:]
		}
		if numbers != nil {
			found[hash] = append(found[hash], numbers...)
		}
	}
}

// FiledUnder returns the records that are filed under the numbers of others.
func (x Index) FiledUnder(k Key, others *roaring.Bitmap) *roaring.Bitmap {
	records := roaring.New()
	if len(x.runs(k)) == 0 {
		return records
	}
	hashes := make([]Hash, 0, Size(others))
	for number := range Members(others) {
		hashes = append(hashes, Hash(number))
	}
	for _, numbers := range x.Find(k, hashes, Unlimited) {
		for _, number := range numbers {
			records.AddInt(number)
		}
	}
	return records
}

// ShareOf divides all hashes into equal shares, counted from 0, and returns the records that are filed under one.
func (x Index) ShareOf(k Key, share, shares int) *roaring.Bitmap {
	const wordBits = 64
	// The entries are in no order of number, so plain words take them much faster than a bitmap would.
	words := make([]uint64, x.Blocks()<<BlockBits/wordBits)
	first, end := uint64(share)<<32/uint64(shares), uint64(share+1)<<32/uint64(shares)
	for run := range x.runs(k) {
		rest := x.rowFrom(k.runKey(run), Hash(first).Entry(0))
		for len(rest) > 0 && uint64(rest.at(0).Hash()) < end {
			entry := rest.at(0)
			if word := entry.Number() / wordBits; word < len(words) {
				words[word] |= 1 << (entry.Number() % wordBits)
			}
			if rest = rest[entrySize:]; len(rest) == 0 {
				rest = x.rowFrom(k.runKey(run), entry+1)
			}
		}
	}
	return roaring.FromDense(words, false)
}

// ForgetHashes removes every entry of records, and returns what they were filed under, by the kind of key.
func (x Index) ForgetHashes(records *roaring.Bitmap) map[Key][]Hash {
	forgotten := map[Key][]Hash{}
	for _, k := range []Key{IDs, Sources, Uniques, Documents, Sharers, Texts, Originals} {
		for run, size := range x.runs(k) {
			before := len(forgotten[k])
			kept := slices.DeleteFunc(x.readRun(k, run, size), func(e Entry) bool {
				gone := records.ContainsInt(e.Number())
				if gone {
					forgotten[k] = append(forgotten[k], e.Hash())
				}
				return gone
			})
			if len(forgotten[k]) > before {
				x.tx.DeleteRows(db.Hashes, k.runKey(run))
				x.writeRun(k, run, kept)
			}
		}
	}
	return forgotten
}

// SharedHashes returns the groups of several records that are filed under one hash.
func (x Index) SharedHashes(k Key) (groups [][]int) {
	var all []Entry
	for run, size := range x.runs(k) {
		all = append(all, x.readRun(k, run, size)...)
	}
	slices.Sort(all)
	for all = slices.Compact(all); len(all) > 0; {
		size := 1
		for size < len(all) && all[size].Hash() == all[0].Hash() {
			size++
		}
		if size > 1 {
			group := make([]int, size)
			for i := range group {
				group[i] = all[i].Number()
			}
			groups = append(groups, group)
		}
		all = all[size:]
	}
	return groups
}

// DropHashes removes every entry of one kind.
func (x Index) DropHashes(k Key) { x.tx.DeleteRows(db.Hashes, []byte{byte(k)}) }
