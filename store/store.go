// Package store keeps records, steps and history in one file. It is the core under the operations,
// which are the packages in its folder, such as load, review and export, and imports none of them.
//
// A record's text and first judgement are written once. Each later step adds what it changed
// to a journal, from which history, undo and repeated exports are all read. An index of
// bitmaps, kept in the same transactions, answers filters and figures.
//
// The files are named for their subjects:
//
//   - record: one record, and how it is stored and indexed. intake and sources add new ones, and purge removes them.
//   - step: a change to records, with its outcome and its undo. history has the events.
//   - crosscheck: what records mean for each other, as answers or duplicates. answers reads a document's.
//   - schema: a schema's versions and settings, what is expected of it, and what has been learned.
//   - select, selection, read and counts: running a filter, its result, and reading or counting that.
//   - migrate: stores of earlier formats.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"sync"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// Errors to match with errors.Is. Every error's text is a whole message for the user.
var (
	// ErrNoStore comes from opening a path at which there is no file.
	ErrNoStore = db.ErrNoStore
	// ErrDamaged comes from any call that meets a damaged part of the file.
	ErrDamaged = db.ErrDamaged
	// ErrNoRecord comes from naming a record that was never loaded, or was purged.
	ErrNoRecord = errors.New("there is no record")
	// ErrNothingToUndo comes from Undo.
	ErrNothingToUndo = errors.New("there is nothing to undo")
	// ErrNothingToRedo comes from Redo.
	ErrNothingToRedo = errors.New("there is nothing to redo")
)

// Store is a handle on a store file, for one user. It holds nothing open between calls,
// so it has no Close. It is safe for concurrent use. Any call may wait for another
// process's transaction, so a console makes its calls off the drawing loop.
type Store struct {
	file db.File
	user string

	// engines holds an *engine.Engine by ProfileID.
	engines sync.Map
	// readers holds the latest decodedReader by the number of its schema.
	readers   sync.Map
	documents knownDocuments
	// lists has the reference lists that those engines have read.
	lists input.Lists
	// written holds the versions that this handle wrote, which its user has therefore seen.
	written sync.Map
}

// Open returns a handle on an existing store, or ErrNoStore. It brings a store of an earlier format up to date.
func Open(ctx context.Context, path, user string) (*Store, error) {
	s := &Store{file: db.At(path), user: user}
	_, err := s.Version(ctx)
	if errors.Is(err, db.ErrOldFormat) {
		err = s.migrate(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// OpenOrCreate is Open, but makes an empty store where there is none.
func OpenOrCreate(ctx context.Context, path, user string) (*Store, error) {
	if err := db.At(path).CreateIfAbsent(ctx); err != nil {
		return nil, err
	}
	return Open(ctx, path, user)
}

// CurrentUser returns SEAM_USER, else the login name.
func CurrentUser() string {
	if name := os.Getenv("SEAM_USER"); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return fmt.Sprintf("uid-%d", os.Getuid())
}

// Path returns the path that the store was opened with.
func (s *Store) Path() string { return s.file.Name }

// File returns the store's file, for operations that work on it as a whole.
func (s *Store) File() db.File { return s.file }

// User returns the name under which this handle decides.
func (s *Store) User() string { return s.user }

// Version returns a number that grows whenever anyone changes the store. It is cheap enough to poll.
func (s *Store) Version(ctx context.Context) (int, error) {
	return Read(ctx, s, func(t *Tx) (int, error) { return t.Version(), nil })
}

// Progress is how far long work has come: in bytes for a load, else in records.
// Total is 0 when it is not known.
type Progress struct {
	Done, Total int64
	Records     int
}

// WithWaitNotice returns a context under which a call that has waited a second for another process
// calls notify, in another goroutine, with the store's name. A nil notify turns that off.
func WithWaitNotice(ctx context.Context, notify func(name string)) context.Context {
	return db.WithWaitNotice(ctx, notify)
}
