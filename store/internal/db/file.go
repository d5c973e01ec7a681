// Package db is the store's file: its locks, transactions, tables and checksums. It knows nothing
// of what the rows mean. It is the only package that imports bbolt, and imports no other of the store's.
package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/seam/seam/schemas/safefile"
)

const (
	// PageSize is large, as large pages waste little at their ends on records of a kilobyte or two.
	PageSize  = 16 << 10
	growBytes = 64 << 10
	ownerOnly = 0o600
)

// File opens the store for one transaction at a time.
type File struct {
	Name string // as the user gave it
	Path string // with links resolved, so that all processes take the same locks
}

// At returns the store of that name, which need not exist.
func At(name string) File { return File{Name: name, Path: RealPath(name)} }

// IsOwn reports whether path leads to the store or to one of its lock files.
func (f File) IsOwn(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{"", gateSuffix, lockSuffix, exportSuffix}, func(suffix string) bool {
		own, err := os.Stat(f.Path + suffix)
		return err == nil && os.SameFile(own, target)
	})
}

// View runs query with other readers. Slices that it gets from the file die with it.
func (f File) View(ctx context.Context, query func(*Tx) error) error {
	return f.open(ctx, reading, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error { return f.run(tx, query) })
	})
}

// Update runs change alone, and commits unless it fails or has met damage.
func (f File) Update(ctx context.Context, change func(*Tx) error) error {
	return f.open(ctx, writing, func(db *bolt.DB) error {
		return db.Update(func(tx *bolt.Tx) error { return f.run(tx, change) })
	})
}

// Rehearse is Update that commits nothing.
func (f File) Rehearse(ctx context.Context, change func(*Tx) error) error {
	return f.open(ctx, writing, func(db *bolt.DB) error {
		tx, err := db.Begin(true)
		if err != nil {
			return err
		}
		return errors.Join(f.run(tx, change), tx.Rollback())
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

func (f File) open(ctx context.Context, purpose access, use func(*bolt.DB) error) error {
	unlock, err := f.lockExisting(ctx, purpose)
	if err != nil {
		return err
	}
	defer unlock()
	return f.openLocked(purpose, use)
}

func (f File) lockExisting(ctx context.Context, purpose access) (unlock func(), err error) {
	switch info, err := os.Stat(f.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w at %s: load a file first, or name a store with --db", ErrNoStore, f.Name)
	case err != nil:
		return nil, f.explain(err)
	case !info.Mode().IsRegular():
		return nil, f.foreign()
	}
	return f.lock(ctx, purpose == writing)
}

// openLocked turns the panics and memory faults with which bbolt meets a damaged page into errors.
func (f File) openLocked(purpose access, use func(*bolt.DB) error) (err error) {
	if err := f.checkHeader(purpose); err != nil {
		return err
	}
	var db *bolt.DB
	var descriptor *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			// Close would wait for ever on a transaction that panicked while it rolled back.
			abandon(descriptor)
			if !isDamage(cause) {
				panic(cause)
			}
			err = f.damaged("a page cannot be read (%.120s)", fmt.Sprint(cause))
		}
	}()
	db, err = bolt.Open(f.Path, ownerOnly, &bolt.Options{
		ReadOnly:        purpose != writing,
		Timeout:         lockTimeout,
		InitialMmapSize: f.mappingFor(purpose),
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

// mappingFor leaves a writer room to grow, as bbolt copies all of a transaction's rows each time
// that it maps the file again. On Windows the file would grow with the mapping.
func (f File) mappingFor(purpose access) int {
	const room = 16 << 20
	if purpose != writing || runtime.GOOS == "windows" {
		return 0
	}
	info, err := os.Stat(f.Path)
	if err != nil {
		return 0 // the opening reports it
	}
	return int(info.Size()) + room
}

// CreateIfAbsent makes an empty store where there is none, or only an empty file.
func (f File) CreateIfAbsent(ctx context.Context) error {
	absent := func() bool {
		info, err := os.Stat(f.Path)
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
	_ = os.Remove(f.Path) // an empty file must not give the store its mode; if it stays, it is replaced
	draft, err := build(ctx, f.Path, func(b *Builder) error {
		b.stamp("")
		return nil
	})
	if err != nil {
		return f.explain(err)
	}
	return f.explain(draft.Replace())
}

// RealPath gives a file one name, however it was reached. The file need not exist.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return safefile.Resolve(path)
}

// isDamage reports whether the panic that is being recovered came from a damaged page: it is
// a fault in mapped memory, or bbolt raised it. Any other is a bug in seam.
func isDamage(cause any) bool {
	switch cause.(type) {
	case missingTable, interface{ Addr() uintptr }:
		return true
	}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	// The innermost frame below the panic that is not the standard library's says whose it is.
	for below, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		host, _, hasPath := strings.Cut(frame.Function, "/")
		if below && hasPath && strings.Contains(host, ".") {
			return host == "go.etcd.io"
		}
		below = below || frame.Function == "runtime.gopanic"
	}
	return false
}
