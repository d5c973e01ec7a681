// Package origin remembers which files were loaded into a store, and how far, so that each is known
// again wherever it lies. It keeps only digests, so no name outlives a purge. It imports codec, db and input.
//
// A mark is stored twice. Places has it under the file's path, and Contents under its text.
// Ends has a short form of the mark after each line, by which the first part of a file is known too.
package origin

import (
	"bytes"
	"encoding/binary"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
)

// Mark is how far one file was loaded.
type Mark struct {
	Size  int64
	Sum   uint64
	Items int64
	Whole bool
	// Last is the number of the last record from the file, and Batch is that record's.
	Last  int
	Batch int
	// Version is that of the store when the mark was written, and Event is the load that wrote it.
	Version int
	Event   int
	// Again means that the load was forced, so that older marks of the text say nothing of what it has left to do.
	Again bool
	// Stamp is that of the file's input.Sample, and Root is the place of the input that it was part of.
	Stamp uint64
	Root  place
}

// encode is not JSON, as a folder may have a file, and so two marks, for each record.
func (m Mark) encode() []byte {
	e := make(codec.Encoder, 0, 64).Number(int(m.Size)).Number(int(m.Items)).Flag(m.Whole).Flag(m.Again)
	return e.Number(m.Last).Number(m.Batch).Number(m.Version).Number(m.Event).Bytes(join(m.Sum, m.Stamp, uint64(m.Root)))
}

// decode gives the zero Mark for no row.
func decode(t *db.Tx, row []byte) Mark {
	d := codec.Decoder{Rest: row}
	m := Mark{
		Size: int64(d.Number()), Items: int64(d.Number()), Whole: d.Flag(), Again: d.Flag(),
		Last: d.Number(), Batch: d.Number(), Version: d.Number(), Event: d.Number(),
	}
	if digests := d.View(); len(digests) == 3*numberSize {
		order := binary.BigEndian
		m.Sum, m.Stamp, m.Root = order.Uint64(digests), order.Uint64(digests[numberSize:]), place(order.Uint64(digests[2*numberSize:]))
	}
	if d.Err != nil {
		t.Fail(t.Damaged("the mark of a loaded file cannot be read"))
	}
	return m
}

// place is a digest of a path.
type place uint64

// The places from which paths start.
const (
	storeFolder place = 1
	systemRoot  place = 2
)

// placeOf takes a path inside the store's folder from there, so that a project can be moved.
func placeOf(store db.File, path string) place {
	if inside, err := filepath.Rel(filepath.Dir(store.Path), path); err == nil && filepath.IsLocal(inside) {
		return storeFolder.down(filepath.ToSlash(inside))
	}
	return systemRoot.down(filepath.ToSlash(path))
}

// down returns the place of a slash-separated path below p. It hashes step by step, so that
// a file has one place whichever of its folders was loaded.
func (p place) down(path string) place {
	for step := range strings.SplitSeq(path, "/") {
		if step != "" && step != "." {
			p = place(xxhash.Sum64(append(p.key(), step...)))
		}
	}
	return p
}

func (p place) key() []byte { return join(uint64(p)) }

// A key of Contents is one of these, in numbers of eight bytes. Only texts with one head share
// a first number, so a file is compared with few marks however many there are.

// headKey holds only who last wrote a batchKey with that head.
func headKey(head uint64) []byte { return join(head) }

// wholeKey is for a file of one response, which is matched only together with its name.
func wholeKey(start uint64, name string) []byte { return join(start, xxhash.Sum64String(name)) }

// batchKey is for a file of several, which is matched by its text alone.
func batchKey(head uint64, size int64, sum uint64) []byte { return join(head, uint64(size), sum) }

const numberSize = 8

func join(numbers ...uint64) []byte {
	key := make([]byte, 0, numberSize*len(numbers))
	for _, number := range numbers {
		key = binary.BigEndian.AppendUint64(key, number)
	}
	return key
}

func get(t *db.Tx, table db.Table, key []byte) (_ Mark, found bool) {
	row := t.Get(table, key)
	return decode(t, row), row != nil
}

// rows are marks by their keys, waiting to be stored.
type rows map[string]Mark

// put stores them in order, since bbolt takes quadratic time over keys in any other.
func (r rows) put(t *db.Tx, table db.Table) {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		t.Put(table, []byte(key), r[key].encode())
	}
}

// batchSizes returns the sizes, up to most, at which there are marks with a head. The largest is first.
func batchSizes(t *db.Tx, head uint64, most int64) (sizes []int64) {
	for limit := most + 1; ; limit = sizes[len(sizes)-1] {
		var key []byte
		for key = range t.RowsBefore(db.Contents, join(head, uint64(limit))) {
			break
		}
		if len(key) != 3*numberSize || !bytes.HasPrefix(key, headKey(head)) {
			return sizes
		}
		sizes = append(sizes, int64(binary.BigEndian.Uint64(key[numberSize:])))
	}
}

// Protect notes files that were read, though not loaded, so that no export replaces them.
func Protect(t *db.Tx, paths []string) {
	for _, path := range paths {
		if key := placeOf(t.File(), db.RealPath(path)).key(); t.Get(db.Places, key) == nil {
			t.Put(db.Places, key, Mark{}.encode())
		}
		if sample := sampleOf(path); sample != nil && t.Get(db.Contents, wholeKey(sample.Start, "")) == nil {
			t.Put(db.Contents, wholeKey(sample.Start, ""), Mark{}.encode())
		}
	}
}

// ProtectPiped notes the start of what a pipe gave, so that no export replaces the file that fed it.
// The mark has no items, so no load skips anything for it.
func ProtectPiped(t *db.Tx, start input.Mark) {
	if start.Whole {
		return // the data alone of one response may be just the same text
	}
	for key, mark := range (rows{string(headKey(start.Head)): {}, string(batchKey(start.Head, start.Size, start.Sum)): {Size: start.Size, Sum: start.Sum}}) {
		if t.Get(db.Contents, []byte(key)) == nil {
			t.Put(db.Contents, []byte(key), mark.encode())
		}
	}
}

// sampleOf returns nil for anything but a file with some text.
func sampleOf(path string) *input.Sample {
	in, err := input.Open(path, input.Options{})
	if err != nil || in.Path == "" || in.Files()[0] != "" {
		return nil
	}
	sample, err := in.Sample("")
	if err != nil || sample.Len() == 0 {
		return nil
	}
	return sample
}
