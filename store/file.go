package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"

	bolt "go.etcd.io/bbolt"
)

const (
	// Large pages waste little at their ends on records of a kilobyte or two.
	pageSize  = 16 << 10
	growBytes = 64 << 10
	ownerOnly = 0o600
	// newSuffix names the file in which a store is built before it takes the store's name.
	newSuffix = ".new"
)

// file opens the store for one transaction at a time.
type file struct {
	name string // as the user gave it
	path string // with links resolved, so that all processes take the same locks
}

func newFile(name string) file { return file{name: name, path: realPath(name)} }

// isOwn reports whether path leads to the store or to one of its lock files.
func (f file) isOwn(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{"", gateSuffix, lockSuffix}, func(suffix string) bool {
		own, err := os.Stat(f.path + suffix)
		return err == nil && os.SameFile(own, target)
	})
}

// view runs query with other readers. Slices that it gets from the file die with it.
func (f file) view(ctx context.Context, query func(*txn) error) error {
	return f.open(ctx, reading, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error { return f.run(tx, query) })
	})
}

// update runs change alone, and commits unless it fails or has met damage.
func (f file) update(ctx context.Context, change func(*txn) error) error {
	return f.open(ctx, writing, func(db *bolt.DB) error {
		return db.Update(func(tx *bolt.Tx) error { return f.run(tx, change) })
	})
}

// access is what the file is opened for.
type access int

const (
	reading access = iota
	writing
	// salvaging is reading that makes do with one sound header page.
	salvaging
)

func (f file) open(ctx context.Context, purpose access, use func(*bolt.DB) error) error {
	unlock, err := f.lockExisting(ctx, purpose)
	if err != nil {
		return err
	}
	defer unlock()
	return f.openLocked(purpose, use)
}

func (f file) lockExisting(ctx context.Context, purpose access) (unlock func(), err error) {
	switch info, err := os.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w at %s: load a file first, or name a store with --db", ErrNoStore, f.name)
	case err != nil:
		return nil, f.explain(err)
	case !info.Mode().IsRegular():
		return nil, f.foreign()
	}
	return f.lock(ctx, purpose == writing)
}

// openLocked turns the panics and memory faults with which bbolt meets a damaged page into errors.
func (f file) openLocked(purpose access, use func(*bolt.DB) error) (err error) {
	if err := f.checkHeader(purpose); err != nil {
		return err
	}
	var db *bolt.DB
	var descriptor *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = f.damaged("a page cannot be read (%.120s)", fmt.Sprint(cause))
			// Close would wait for ever on a transaction that panicked while it rolled back.
			abandon(descriptor)
		}
	}()
	db, err = bolt.Open(f.path, ownerOnly, &bolt.Options{
		ReadOnly: purpose != writing,
		Timeout:  lockTimeout,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			descriptor, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
			return descriptor, err
		},
	})
	if err != nil {
		return f.explain(err)
	}
	db.AllocSize = growBytes
	return f.explain(errors.Join(use(db), db.Close()))
}

func (f file) createIfAbsent(ctx context.Context) error {
	absent := func() bool {
		info, err := os.Stat(f.path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
	}
	if !absent() {
		return nil
	}
	unlock, err := f.lock(ctx, true)
	if err != nil {
		return err
	}
	defer unlock()
	if !absent() {
		return nil
	}
	if err := f.build(func(db *bolt.DB) error { return db.Update(initialise) }); err != nil {
		return err
	}
	return f.install()
}

// build makes a store beside this one, so that a full disk or a kill never leaves half of
// one under the real name. The caller holds the lock.
func (f file) build(fill func(*bolt.DB) error) error {
	path := f.path + newSuffix
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f.explain(err)
	}
	db, err := bolt.Open(path, ownerOnly, &bolt.Options{PageSize: pageSize, Timeout: lockTimeout})
	if err == nil {
		db.AllocSize = growBytes
		err = errors.Join(fill(db), db.Close())
	}
	if err != nil {
		_ = os.Remove(path) // the next build removes it otherwise
	}
	return f.explain(err)
}

// install gives the file that build made the store's name.
func (f file) install() error {
	return f.explain(renameDurably(f.path+newSuffix, f.path))
}
