package db

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"iter"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	bolt "go.etcd.io/bbolt"
)

// Tx is one transaction. Its methods do not return the errors of the file: the first is kept,
// zero values are returned meanwhile, and the transaction then fails as a whole.
type Tx struct {
	tx      *bolt.Tx
	file    File
	buckets [tableCount]*bolt.Bucket
	// cursors stand at the row that was read last, in the tables that are mostly read in order. A change to a table drops its cursor.
	cursors [tableCount]*bolt.Cursor
	// leftOut is set in a Rewrite. It holds, by table, the numbers whose rows are not to be copied.
	leftOut map[Table]*roaring.Bitmap
	err     error
}

// run gives body the transaction, once the file has proved to be a store in the present format.
func (f File) run(tx *bolt.Tx, body func(*Tx) error) error {
	return f.runAnyFormat(tx, func(t *Tx) error {
		if t.Counter(LastFormat) < Format {
			return fmt.Errorf("%s is %w: run the command again", f.Name, ErrOldFormat)
		}
		return body(t)
	})
}

// runAnyFormat is run for a store in the present format or an earlier one.
func (f File) runAnyFormat(tx *bolt.Tx, body func(*Tx) error) error {
	if tx.Bucket([]byte(tableNames[Counters])) == nil {
		return f.foreign()
	}
	t := &Tx{tx: tx, file: f}
	switch format := t.Counter(LastFormat); {
	case format == 0:
		return f.damaged("its format number cannot be read")
	case format > Format:
		return fmt.Errorf("%s was written by a newer seam, in format %d, and this one reads format %d: upgrade seam", f.Name, format, Format)
	}
	err := body(t)
	return cmp.Or(t.err, err)
}

// File returns the file that the transaction is on.
func (t *Tx) File() File { return t.file }

// Writable reports whether the transaction can change the file.
func (t *Tx) Writable() bool { return t.tx.Writable() }

// Fail makes the transaction fail as a whole, unless err is nil.
func (t *Tx) Fail(err error) { t.err = cmp.Or(t.err, err) }

// bucket returns nil for a table that has yet to be made, in a transaction that cannot make it.
func (t *Tx) bucket(table Table) *bolt.Bucket {
	if t.buckets[table] != nil {
		return t.buckets[table]
	}
	bucket := t.tx.Bucket([]byte(tableNames[table]))
	if bucket == nil && table.mayBeAbsent() {
		if !t.tx.Writable() {
			return nil
		}
		bucket, _ = t.tx.CreateBucket([]byte(tableNames[table])) // it fails only on a damaged page
	}
	if bucket == nil {
		panic(missingTable(tableNames[table]))
	}
	// Rows arrive in order, except in the index, under digests, and when a reviewer jumps about.
	switch table {
	case Index, Places, Contents, Ends:
	case Changes:
		bucket.FillPercent = 0.8
	default:
		bucket.FillPercent = 1
	}
	t.buckets[table] = bucket
	return bucket
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

// Sound takes the checksum off a stored value, and reports whether it matches.
func Sound(key, sealed []byte) (value []byte, sound bool) {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(sealed[end:]) != checksum(key, sealed[:end]) {
		return nil, false
	}
	return sealed[:end:end], true
}

// Checked returns the value of a sealed row, and fails the transaction if it is damaged.
func (t *Tx) Checked(table Table, key, sealed []byte) []byte {
	value, err := t.Unseal(table, key, sealed)
	t.Fail(err)
	return value
}

// Unseal returns the value of a sealed row, or an ErrDamaged that leaves the transaction usable.
func (t *Tx) Unseal(table Table, key, sealed []byte) ([]byte, error) {
	value, sound := Sound(key, sealed)
	if !sound {
		return nil, t.badChecksum(table, key)
	}
	return value, nil
}

func (t *Tx) badChecksum(table Table, key []byte) error {
	if table.isByRecord() && len(key) >= NumberSize {
		return t.file.damaged("record %d fails its checksum in the table of %s", KeyNumber(key), tableNames[table])
	}
	return t.file.damaged("the entry %.40q fails its checksum in the table of %s", key, tableNames[table])
}

// Get returns nil for a key that is absent.
func (t *Tx) Get(table Table, key []byte) []byte {
	sealed := t.Sealed(table, key)
	if sealed == nil {
		return nil
	}
	return t.Checked(table, key, sealed)
}

// Put may append to value, which must stay unchanged until the transaction ends.
func (t *Tx) Put(table Table, key, value []byte) { t.put(table, key, value, checksum(key, value)) }

// PutDamaged stores bytes as a row that fails its checksum.
func (t *Tx) PutDamaged(table Table, key, value []byte) {
	t.put(table, key, slices.Clip(value), ^checksum(key, value))
}

func (t *Tx) put(table Table, key, value []byte, sum uint32) {
	t.cursors[table] = nil
	t.Fail(t.bucket(table).Put(key, binary.BigEndian.AppendUint32(value, sum)))
}

// Delete removes a row, if it is there.
func (t *Tx) Delete(table Table, key []byte) {
	t.cursors[table] = nil
	t.Fail(t.bucket(table).Delete(key))
}

// SealedRows yields the rows whose keys start with prefix, unchecked. The table must not change meanwhile.
func (t *Tx) SealedRows(table Table, prefix []byte) iter.Seq2[[]byte, []byte] {
	return rowsFrom(t.bucket(table), prefix, prefix)
}

// FormerRows is SealedRows for a table that only an earlier format has.
func (t *Tx) FormerRows(name string, prefix []byte) iter.Seq2[[]byte, []byte] {
	bucket := t.tx.Bucket([]byte(name))
	if bucket == nil {
		panic(missingTable(name))
	}
	return rowsFrom(bucket, prefix, prefix)
}

func rowsFrom(bucket *bolt.Bucket, prefix, start []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, sealed []byte) bool) {
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		for key, sealed := cursor.Seek(start); key != nil && bytes.HasPrefix(key, prefix); key, sealed = cursor.Next() {
			if !yield(key, sealed) {
				return
			}
		}
	}
}

// NextNumber returns the least number from number on that starts a key of the table, or math.MaxInt.
func (t *Tx) NextNumber(table Table, number int) int {
	for key := range rowsFrom(t.bucket(table), nil, Key(number)) {
		if len(key) >= NumberSize {
			return KeyNumber(key)
		}
	}
	return math.MaxInt
}

// First returns the first row whose key is prefix and then from, or anything greater. It is nil if there is none.
func (t *Tx) First(table Table, prefix, from []byte) []byte {
	for key, sealed := range rowsFrom(t.bucket(table), prefix, slices.Concat(prefix, from)) {
		return t.Checked(table, key, sealed)
	}
	return nil
}

// Rows is SealedRows, checked. It ends at the first damage.
func (t *Tx) Rows(table Table, prefix []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for key, sealed := range t.SealedRows(table, prefix) {
			value := t.Checked(table, key, sealed)
			if value == nil || !yield(key, value) {
				return
			}
		}
	}
}

// RowsBefore yields the rows whose keys are below limit, the last first, unchecked.
func (t *Tx) RowsBefore(table Table, limit []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, sealed []byte) bool) {
		if t.bucket(table) == nil {
			return
		}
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

// DeleteRows removes the rows whose keys start with prefix.
func (t *Tx) DeleteRows(table Table, prefix []byte) {
	var keys [][]byte
	for key := range t.SealedRows(table, prefix) {
		keys = append(keys, key)
	}
	for _, key := range keys {
		t.Delete(table, key)
	}
}

// DeleteNumbered removes the rows whose keys start with any of some numbers. In a Rewrite it does so without reading them.
func (t *Tx) DeleteNumbered(table Table, numbers *roaring.Bitmap) {
	if t.leftOut != nil {
		t.leftOut[table] = roaring.Or(numbers, cmp.Or(t.leftOut[table], numbers))
		return
	}
	for number := range roaring.Values(numbers) {
		t.DeleteRows(table, Key(int(number)))
	}
}

func (t *Tx) isLeftOut(table Table, key []byte) bool {
	return t.leftOut[table] != nil && t.leftOut[table].ContainsInt(KeyNumber(key))
}

// Decode reads a row that was written as JSON. A nil row gives the zero value.
func Decode[T any](t *Tx, row []byte) (value T) {
	if row != nil {
		if err := json.Unmarshal(row, &value); err != nil {
			t.Fail(t.file.damaged("an entry cannot be read (%v)", err))
		}
	}
	return value
}

// EncodeJSON is for the store's own rows, which always encode.
func EncodeJSON[T any](value T) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false) // raw values must come back byte for byte
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// Damaged returns an ErrDamaged that says what was found. It does not fail the transaction.
func (t *Tx) Damaged(format string, args ...any) error { return t.file.damaged(format, args...) }

// Err returns the failure that the transaction has met, if any.
func (t *Tx) Err() error { return t.err }

// Sealed returns a row unchecked, for a caller that can go on past damage. It is nil for a key that is absent.
func (t *Tx) Sealed(table Table, key []byte) []byte {
	bucket := t.bucket(table)
	switch {
	case bucket == nil || t.leftOut != nil && t.isLeftOut(table, key):
		return nil
	case table != Records && table != Sources:
		return bucket.Get(key)
	}
	// A step costs less than a search.
	var found, sealed []byte
	if t.cursors[table] == nil {
		t.cursors[table] = bucket.Cursor()
	} else {
		found, sealed = t.cursors[table].Next()
	}
	if !bytes.Equal(found, key) {
		found, sealed = t.cursors[table].Seek(key)
	}
	if !bytes.Equal(found, key) {
		return nil
	}
	return sealed
}

// Check reports each row that fails its checksum, and each break in the file's structure.
func (t *Tx) Check(report func(error)) {
	for table := range tableCount {
		for key, sealed := range t.SealedRows(table, nil) {
			if _, sound := Sound(key, sealed); !sound {
				report(t.badChecksum(table, key))
			}
		}
	}
	// bbolt checks in a goroutine of its own, where a memory fault would be fatal.
	// The walk above has touched the same pages first, under guard.
	for err := range t.tx.Check() {
		report(fmt.Errorf("the file's structure is broken: %.200w", err))
	}
}

// missingTable is the panic of a transaction whose file has lost a table, and cannot go on.
type missingTable string

func (m missingTable) String() string { return "there is no table of " + string(m) }
