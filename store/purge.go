package store

import (
	"cmp"
	"context"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"
	bolt "go.etcd.io/bbolt"
)

// Purge removes records for good, and rewrites the file so that none of their bytes remain.
//
// Deleted rows linger in bbolt's free pages. So the purge is made in a transaction that is never
// committed, what is left is copied from there to a new file, and that takes the store's name.
// It happens whole or not at all, and damaged records can be purged without being read.
func (s *Store) Purge(ctx context.Context, selection Selection) error {
	if selection.Len() == 0 {
		return nil
	}
	unlock, err := s.file.lockExisting(ctx, writing)
	if err != nil {
		return err
	}
	defer unlock()
	err = s.file.openLocked(writing, func(db *bolt.DB) error {
		tx, err := db.Begin(true)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // nothing was written
		return s.file.run(tx, func(t *txn) error {
			purged := roaring.And(selection.records, t.lookUp(termAll))
			t.next(counterVersion, 1)
			t.forget(purged)
			t.forgetFileNames(t.lookUp(termAll))
			event := t.newEvent(ActionPurge, s.user, "")
			event.Count = size(purged)
			t.putEvent(event)
			return s.file.build(func(fresh *bolt.DB) error { return t.copyWithout(ctx, fresh, purged) })
		})
	})
	if err != nil {
		return err
	}
	return s.file.install()
}

// forget removes what the store's shared tables say of records.
func (t *txn) forget(records *roaring.Bitmap) {
	terms := t.termsOf(records)
	t.removeFromIndex(terms)
	for found := range terms {
		number, _ := strconv.Atoi(found.value)
		switch {
		case found.field == fieldEvent:
			// The detail of a decision may quote a value, and that of a load is a file's name.
			if event := t.event(number); event.Action != ActionLoad || t.lookUp(found).IsEmpty() {
				event.Detail = ""
				t.putEvent(event)
			}
		case found.field == fieldBatch && t.lookUp(found).IsEmpty():
			t.delete(tableBatches, key(number))
		}
	}
}

// termsOf finds records in the index itself, so it needs none of them to be readable.
func (t *txn) termsOf(records *roaring.Bitmap) termSets {
	terms := termSets{}
	for block, part := range byBlock(records) {
		for key, row := range t.rows(tableIndex, blockKey(block)) {
			if t.overlap(row, part) > 0 {
				found := termOf(key)
				for number := range members(roaring.And(t.decodePosting(row), part)) {
					terms.add(found, number)
				}
			}
		}
	}
	return terms
}

// copyWithout copies every table to an empty store, apart from the rows of the purged records.
func (t *txn) copyWithout(ctx context.Context, fresh *bolt.DB, purged *roaring.Bitmap) error {
	for table := range tableCount {
		cursor := t.bucket(table).Cursor()
		key, sealed := cursor.First()
		for more := true; more; more = key != nil {
			err := fresh.Update(func(tx *bolt.Tx) error {
				bucket, err := tx.CreateBucketIfNotExists([]byte(tableNames[table]))
				for size := 0; err == nil && key != nil && size < 4*chunkBytes; key, sealed = cursor.Next() {
					if !table.isByRecord() || !purged.ContainsInt(keyNumber(key)) {
						bucket.FillPercent, size = 1, size+len(key)+len(sealed)
						err = bucket.Put(key, sealed)
					}
				}
				return cmp.Or(err, ctx.Err())
			})
			if err != nil {
				return err
			}
		}
	}
	return t.err
}
