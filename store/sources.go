package store

import (
	"context"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// A source is stored once, under the number of the first record that had it. The later ones are filed
// under that number, so that a purge knows when the last has gone, even if it cannot read them.

// sourceWriter stores the sources of one transaction's new records.
type sourceWriter struct {
	*Tx
	// earlier has the stored records that are filed under each new source's hash.
	earlier map[index.Hash][]int
	// kept has the number of the source that was last met under each hash.
	kept           map[index.Hash]int
	filed, sharers []index.Entry
}

func (t *Tx) newSourceWriter(intakes []*Intake) *sourceWriter {
	var hashes []index.Hash
	for _, intake := range intakes {
		for _, row := range intake.rows {
			if row.source.size() > 0 {
				hashes = append(hashes, row.sourceHash)
			}
		}
	}
	return &sourceWriter{Tx: t, earlier: t.Index.Find(index.Sources, hashes, document.MostAnswers+1), kept: map[index.Hash]int{}}
}

// keep stores a new record's source unless the store has it, and returns its number. It takes over text.
func (k *sourceWriter) keep(record int, hash index.Hash, text []byte) int {
	k.filed = append(k.filed, hash.Entry(record))
	if earlier := k.earlier[hash]; k.kept[hash] == 0 && len(earlier) > 0 {
		if r := k.read(earlier[len(earlier)-1]); r != nil {
			k.kept[hash] = r.sourceNumber
		}
	}
	if number := k.kept[hash]; number != 0 && string(k.DB.Get(db.Sources, db.Key(number))) == string(text) {
		k.sharers = append(k.sharers, index.Hash(number).Entry(record))
		return number
	}
	k.DB.Put(db.Sources, db.Key(record), text)
	k.kept[hash] = record
	return record
}

// finish files the records, and notes the answers whose source has come again: with a new id, it may no longer be their own.
func (k *sourceWriter) finish() {
	k.Index.AddHashes(index.Sources, k.filed)
	k.Index.AddHashes(index.Sharers, k.sharers)
	for _, sharers := range k.earlier {
		if !isPrompt(sharers) {
			k.pending.ungrouped.Or(index.BitmapOf(sharers))
		}
	}
}

// readSource returns a stored source. Its error leaves the transaction usable.
func (t *Tx) readSource(number, record int) (string, error) {
	if number != t.reader.sourceNumber {
		key := db.Key(number)
		text, sound := db.Sound(key, t.DB.Sealed(db.Sources, key))
		if !sound {
			return "", t.DB.Damaged("record %d fails its checksum in the table of sources", record)
		}
		t.reader.sourceNumber, t.reader.source = number, string(text)
	}
	return t.reader.source, nil
}

// SourceFolder returns the folder in which a record's SourceName was, or "" if the store does not know.
func (s *Store) SourceFolder(ctx context.Context, r *Record) (string, error) {
	return Read(ctx, s, func(t *Tx) (string, error) {
		row := t.DB.Get(db.Batches, db.Key(r.Batch))
		if row == nil { // a purge has taken it meanwhile
			return "", ErrNoRecord
		}
		return db.Decode[BatchRow](t.DB, row).Sources, nil
	})
}

// RecordsWithSources is RecordsAt, but a record that has no source gets that of its document.
func (s *Store) RecordsWithSources(ctx context.Context, selection Selection, version int) iter.Seq2[*Record, error] {
	return replayed(ctx, readAhead(ctx, s, selection, version, func(t *Tx, numbers roaring.IntIterable, version int) ([]*Record, error) {
		chunk, err := t.chunk(numbers, version, wholeRecord, nil)
		for _, r := range chunk {
			t.LendSource(r)
		}
		return chunk, err
	}))
}

// LendSource gives a record that has no source that of the first of its document's answers to have one.
func (t *Tx) LendSource(r *Record) {
	if r.Source != "" || !r.HasOtherAnswers() {
		return
	}
	if lender := firstWithSource(t.documentOf(r)); lender != nil {
		r.Source, r.SourceName = lender.Source, lender.SourceName
		r.Response.Source, r.Response.NoSource = r.Source, ""
	}
}

// findRerunSources sets RerunSource of those of records that have no source. It goes by id, since the recheck
// that declares a rerun reads its records before they have joined their documents.
func (t *Tx) findRerunSources(records []*Record) {
	records = slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r.Source != "" })
	withID := t.filedUnderIDs(records, document.MostAnswers)
	for _, r := range records {
		var earlier []*Record
		for _, number := range withID[index.HashOf(r.ID)] {
			if number >= r.reply() {
				break
			}
			if other := t.read(number); other != nil && t.schemaAndIDOf(other) == t.schemaAndIDOf(r) {
				earlier = append(earlier, other)
			}
		}
		lender := firstWithSource(earlier)
		isOfAnother := func(other *Record) bool { return other.Source != "" && other.Source != lender.Source }
		if lender != nil && !slices.ContainsFunc(earlier, isOfAnother) {
			r.RerunSource = lender.Source
		}
	}
}

// firstWithSource returns nil if none of a document's answers has a source.
func firstWithSource(answers []*Record) *Record {
	for _, r := range answers {
		if r.Source != "" {
			return r
		}
	}
	return nil
}

// LacksSources reports whether some records came without their documents: the first has none, or any is held for that.
func (t *Tx) LacksSources(records *roaring.Bitmap) bool {
	if records.IsEmpty() {
		return false
	}
	first := t.read(int(records.Minimum()))
	return first != nil && first.SourceName == "" || records.Intersects(t.Index.LookUp(index.Of(filter.Doubt, expect.NoSource)))
}

// forgetSources removes those of some sources that no record has any more.
func (t *Tx) forgetSources(numbers *roaring.Bitmap) {
	numbers.AndNot(t.All())
	hashes := make([]index.Hash, 0, index.Size(numbers))
	for number := range index.Members(numbers) {
		hashes = append(hashes, index.Hash(number))
	}
	for number := range t.Index.Find(index.Sharers, hashes, 1) {
		numbers.Remove(uint32(number))
	}
	t.DB.DeleteNumbered(db.Sources, numbers)
}

// HasSources reports whether any of a few records, from all through some, or its document has a source.
func (t *Tx) HasSources(records *roaring.Bitmap) bool {
	const mostRead = 32
	all := Selection{records: records}
	for row := 0; row < all.Len(); row += 1 + all.Len()/mostRead {
		r := t.read(all.At(row))
		if r == nil {
			continue
		}
		t.LendSource(r)
		if r.Source != "" {
			return true
		}
	}
	return false
}
