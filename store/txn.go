package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// formatVersion is raised by any change that an earlier release could misread.
const formatVersion = 1

// table is a bucket of the file. Each value in it ends with a checksum of its key and itself.
type table int

const (
	tableCounters  table = iota // name: number
	tableRecords                // record: its text and first judgement, written once
	tableRevisions              // record, version: its state from then on
	tableAttempts               // record, version: an attempt
	tableDrafts                 // record, user: an unfinished edit
	tableIndex                  // block of records, term: the records that have the term
	tableEvents                 // event: what was done
	tableStacks                 // user: the next steps to undo and to redo
	tableBatches                // batch: its name
	tableProfiles               // profile: a schema and settings
	tableOrigins                // digest of a path: the batch that it was last loaded into
	tableMarks                  // digest of a path, file in it: how far that was loaded
	tableCount
)

var tableNames = [tableCount]string{
	"seam", "records", "revisions", "attempts", "drafts", "index",
	"events", "stacks", "batches", "profiles", "origins", "marks",
}

// isByRecord reports whether the table's keys start with a record's number.
func (t table) isByRecord() bool { return t >= tableRecords && t <= tableDrafts }

// counter is a key of tableCounters. Numbers are never given out twice, even after a purge.
type counter string

const (
	counterFormat  counter = "format"
	counterVersion counter = "version"
	counterRecords counter = "records"
	counterEvents  counter = "events"
	counterBatches counter = "batches"
)

// txn is one transaction. Its methods do not return the errors of the file: the first is kept,
// zero values are returned meanwhile, and the transaction then fails as a whole.
type txn struct {
	tx      *bolt.Tx
	file    file
	buckets [tableCount]*bolt.Bucket
	err     error
}

func initialise(tx *bolt.Tx) error {
	for _, name := range tableNames {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	t := &txn{tx: tx}
	t.next(counterFormat, formatVersion)
	return t.err
}

// run gives body the transaction, once the file has proved to be a store in a known format.
func (f file) run(tx *bolt.Tx, body func(*txn) error) error {
	if tx.Bucket([]byte(tableNames[tableCounters])) == nil {
		return f.foreign()
	}
	t := &txn{tx: tx, file: f}
	switch format := t.counter(counterFormat); {
	case format == 0:
		return f.damaged("its format number cannot be read")
	case format > formatVersion:
		return fmt.Errorf("%s was written by a newer seam, in format %d, and this one reads format %d: upgrade seam", f.name, format, formatVersion)
	}
	err := body(t)
	return cmp.Or(t.err, err)
}

func (t *txn) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *txn) bucket(table table) *bolt.Bucket {
	if t.buckets[table] == nil {
		bucket := t.tx.Bucket([]byte(tableNames[table]))
		if bucket == nil {
			panic("no table of " + tableNames[table]) // reported as any other broken page
		}
		// Rows arrive in order, except in the index and when a reviewer jumps about.
		if table != tableIndex && table != tableRevisions {
			bucket.FillPercent = 1
		}
		t.buckets[table] = bucket
	}
	return t.buckets[table]
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

// unseal takes the checksum off a stored value, and reports whether it matches.
func unseal(key, sealed []byte) (value []byte, sound bool) {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(sealed[end:]) != checksum(key, sealed[:end]) {
		return nil, false
	}
	return sealed[:end:end], true
}

func (t *txn) unseal(table table, key, sealed []byte) []byte {
	value, sound := unseal(key, sealed)
	if !sound {
		t.fail(t.badChecksum(table, key))
	}
	return value
}

func (t *txn) badChecksum(table table, key []byte) error {
	if table.isByRecord() && len(key) >= numberSize {
		return t.file.damaged("record %d fails its checksum in the table of %s", keyNumber(key), tableNames[table])
	}
	return t.file.damaged("the entry %.40q fails its checksum in the table of %s", key, tableNames[table])
}

// get returns nil for a key that is absent.
func (t *txn) get(table table, key []byte) []byte {
	sealed := t.bucket(table).Get(key)
	if sealed == nil {
		return nil
	}
	return t.unseal(table, key, sealed)
}

// put may append to value, which must stay unchanged until the transaction ends.
func (t *txn) put(table table, key, value []byte) {
	t.fail(t.bucket(table).Put(key, binary.BigEndian.AppendUint32(value, checksum(key, value))))
}

func (t *txn) delete(table table, key []byte) { t.fail(t.bucket(table).Delete(key)) }

// sealedRows yields the rows whose keys start with prefix, unchecked. The table must not change meanwhile.
func (t *txn) sealedRows(table table, prefix []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, sealed []byte) bool) {
		cursor := t.bucket(table).Cursor()
		for key, sealed := cursor.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, sealed = cursor.Next() {
			if !yield(key, sealed) {
				return
			}
		}
	}
}

// rows is sealedRows, checked. It ends at the first damage.
func (t *txn) rows(table table, prefix []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for key, sealed := range t.sealedRows(table, prefix) {
			value := t.unseal(table, key, sealed)
			if value == nil || !yield(key, value) {
				return
			}
		}
	}
}

// rowsBefore yields the rows whose keys are below limit, the last first, unchecked.
func (t *txn) rowsBefore(table table, limit []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, sealed []byte) bool) {
		cursor := t.bucket(table).Cursor()
		step := cursor.Prev
		if key, _ := cursor.Seek(limit); key == nil {
			step = cursor.Last
		}
		for key, sealed := step(); key != nil; key, sealed = cursor.Prev() {
			if !yield(key, sealed) {
				return
			}
		}
	}
}

func (t *txn) deleteRows(table table, prefix []byte) {
	var keys [][]byte
	for key := range t.sealedRows(table, prefix) {
		keys = append(keys, key)
	}
	for _, key := range keys {
		t.delete(table, key)
	}
}

// decodeRow reads a row that was written as JSON. A nil row gives the zero value.
func decodeRow[T any](t *txn, row []byte) (value T) {
	if row != nil {
		if err := json.Unmarshal(row, &value); err != nil {
			t.fail(t.file.damaged("an entry cannot be read (%v)", err))
		}
	}
	return value
}

func (t *txn) counter(name counter) int { return decodeRow[int](t, t.get(tableCounters, []byte(name))) }

// next takes count numbers from a counter, and returns the first.
func (t *txn) next(name counter, count int) int {
	last := t.counter(name)
	t.put(tableCounters, []byte(name), encodeJSON(last+count))
	return last + 1
}

// version is that of the store or, in an update, the one that is being written.
func (t *txn) version() int { return t.counter(counterVersion) }

// numberSize is the size of a number in a key, and matches that of a bitmap's members.
const numberSize = 4

// key joins numbers so that keys sort as the numbers do.
func key(numbers ...int) []byte {
	joined := make([]byte, 0, numberSize*len(numbers))
	for _, number := range numbers {
		joined = binary.BigEndian.AppendUint32(joined, uint32(number))
	}
	return joined
}

// keyNumber returns the first number of a key.
func keyNumber(key []byte) int { return int(binary.BigEndian.Uint32(key)) }
