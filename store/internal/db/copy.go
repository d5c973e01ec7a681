package db

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	bolt "go.etcd.io/bbolt"

	"github.com/seam/seam/schemas/safefile"
)

// buildBytes is how much of a new file is written in one transaction.
const buildBytes = 8 << 20

// Builder fills a new store, in flat memory and with full pages. Each table's rows should come in
// the order of their keys. Like a Tx, it keeps its first error, and the build then fails as a whole.
type Builder struct {
	ctx     context.Context
	file    File
	db      *bolt.DB
	tx      *bolt.Tx
	pending int
	err     error
}

// Put adds a row, and takes over value.
func (b *Builder) Put(table Table, key, value []byte) {
	b.PutSealed(table, key, binary.BigEndian.AppendUint32(value, checksum(key, value)))
}

// PutSealed adds a row with the checksum that it had, so that a copy hides no damage.
func (b *Builder) PutSealed(table Table, key, sealed []byte) { b.put(tableNames[table], key, sealed) }

func (b *Builder) put(table string, key, sealed []byte) {
	if b.pending >= buildBytes {
		b.commit()
	}
	if b.err != nil {
		return
	}
	bucket, err := b.tx.CreateBucketIfNotExists([]byte(table))
	if err == nil {
		bucket.FillPercent, err = 1, bucket.Put(key, sealed)
	}
	b.pending, b.err = b.pending+len(key)+len(sealed), err
}

// Update runs change in a transaction of the new store.
func (b *Builder) Update(change func(*Tx) error) error {
	if b.err == nil {
		t := &Tx{tx: b.tx, file: b.file}
		err := change(t)
		b.err = cmp.Or(t.err, err)
	}
	b.commit()
	return b.err
}

func (b *Builder) commit() {
	if b.err != nil {
		return
	}
	if b.err = cmp.Or(b.ctx.Err(), b.tx.Commit()); b.err == nil {
		b.pending = 0
		b.begin()
	}
}

func (b *Builder) begin() {
	var tx *bolt.Tx
	if tx, b.err = b.db.Begin(true); b.err == nil {
		b.tx = tx
	}
}

// Copy adds the rows of a table as they are.
func (b *Builder) Copy(from *Tx, table Table) {
	for key, sealed := range from.SealedRows(table, nil) {
		b.PutSealed(table, key, sealed)
	}
}

// CopyTables adds the rows of every table that the present format has, but for its counters.
func (b *Builder) CopyTables(from *Tx) {
	for table := Counters + 1; table < tableCount; table++ {
		b.Copy(from, table)
	}
}

// copyAll adds every table that the file has, whatever its format, but for the rows that are left out.
func (b *Builder) copyAll(from *Tx) error {
	return from.tx.ForEach(func(name []byte, bucket *bolt.Bucket) error {
		if _, err := b.tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
		table := Table(slices.Index(tableNames[:], string(name)))
		return bucket.ForEach(func(key, sealed []byte) error {
			if !from.isLeftOut(table, key) {
				b.put(string(name), key, sealed)
			}
			return b.err
		})
	})
}

// build makes the next content of the store at path, so that a full disk or a kill never leaves
// half of one under that name. The caller puts the draft in place.
func build(ctx context.Context, path string, fill func(*Builder) error) (_ *safefile.Draft, err error) {
	draft, err := safefile.Begin(path, safefile.Private)
	if err != nil {
		return nil, err
	}
	whole := false
	defer func() {
		if !whole {
			draft.Discard()
		}
	}()
	// The draft is synced once, when it is put in place.
	db, err := bolt.Open(path, ownerOnly, &bolt.Options{PageSize: PageSize, NoSync: true, Timeout: lockTimeout, OpenFile: draft.OpenFile})
	if err != nil {
		return nil, err
	}
	db.AllocSize = growBytes
	err = (&Builder{ctx: ctx, file: At(path), db: db}).run(fill)
	whole = err == nil
	return draft, err
}

func (b *Builder) run(fill func(*Builder) error) (err error) {
	defer func() { err = errors.Join(err, b.db.Close()) }()
	if b.begin(); b.err != nil {
		return b.err
	}
	defer func() { _ = b.tx.Rollback() }() // it has been committed, unless the build failed
	for _, name := range tableNames[:Profiles+1] {
		if _, err := b.tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	if err := cmp.Or(fill(b), b.err); err != nil {
		return err
	}
	return b.tx.Commit()
}

// Backup makes a compact copy of the store, which may be in use, in a new file, and returns its size.
// It also saves a store that View refuses for a damaged header.
func (f File) Backup(ctx context.Context, destination string) (size int64, err error) {
	if _, err := os.Lstat(destination); err == nil {
		return 0, fmt.Errorf("%s exists, and a backup replaces nothing: name a new file", destination)
	}
	var draft *safefile.Draft
	var copyErr error // kept apart, so that it is not taken for a failure of the store's own file
	err = f.open(ctx, salvaging, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			return f.runAnyFormat(tx, func(t *Tx) error {
				draft, copyErr = build(ctx, destination, func(b *Builder) error { return b.copyAll(t) })
				return nil
			})
		})
	})
	if copyErr != nil && isFull(copyErr) {
		return 0, fmt.Errorf("there is no room to write %s: free some disk space, or name a file on another disk", destination)
	}
	if err = cmp.Or(err, copyErr); err == nil {
		err = draft.Add()
	}
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(destination)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Rewrite runs change in a transaction that is never committed, copies what is then left to a new
// file, and gives that the store's name. So nothing that was deleted lingers in free pages, and it
// happens whole or not at all.
func (f File) Rewrite(ctx context.Context, change func(*Tx) error) error {
	return f.replace(ctx, func(tx *bolt.Tx, b *Builder) error {
		return f.run(tx, func(t *Tx) error {
			t.leftOut = map[Table]*roaring.Bitmap{}
			if err := change(t); err != nil {
				return err
			}
			return b.copyAll(t)
		})
	})
}

// Migrate replaces a store of an earlier format with the one that convert makes of it, whole or not at all.
// It does nothing if another process has done so meanwhile.
func (f File) Migrate(ctx context.Context, convert func(old *Tx, b *Builder) error) error {
	errDone := errors.New("it has been migrated")
	err := f.replace(ctx, func(tx *bolt.Tx, b *Builder) error {
		return f.runAnyFormat(tx, func(old *Tx) error {
			if old.Counter(LastFormat) == Format {
				return errDone
			}
			b.Copy(old, Counters)
			b.stamp(old.StoreID())
			return convert(old, b)
		})
	})
	if errors.Is(err, errDone) {
		return nil
	}
	return err
}

// replace gives the store's name to a new file, which fill makes from the old one.
func (f File) replace(ctx context.Context, fill func(old *bolt.Tx, b *Builder) error) error {
	unlock, err := f.lockExisting(ctx, writing)
	if err != nil {
		return err
	}
	defer unlock()
	var draft *safefile.Draft
	err = f.openLocked(writing, func(db *bolt.DB) error {
		tx, err := db.Begin(true)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // the old file is never written
		draft, err = build(ctx, f.Path, func(b *Builder) error { return fill(tx, b) })
		return err
	})
	if err != nil {
		return err
	}
	return f.explain(draft.Replace())
}
