// Package store keeps records, decisions and history in one file, and holds every
// operation that a console key and a command share.
//
// A record's text and first judgement are written once. Each later step appends a revision
// beside it, so history, undo and repeated exports are all read from one log. An index of
// bitmaps, kept in the same transactions, answers filters and figures.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"sync"
)

// Errors to match with errors.Is. Every error's text is a whole message for the user.
var (
	// ErrNoStore comes from opening a path at which there is no file.
	ErrNoStore = errors.New("there is no store")
	// ErrDamaged comes from any call that meets a damaged part of the file.
	ErrDamaged = errors.New("the store is damaged")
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
	file file
	user string

	// engines holds an *engine.Engine by profileID.
	engines sync.Map
	// written holds the versions that this handle wrote, which its user has therefore seen.
	written sync.Map
}

// Open returns a handle on an existing store, or ErrNoStore.
func Open(ctx context.Context, path, user string) (*Store, error) {
	s := &Store{file: newFile(path), user: user}
	if _, err := s.Version(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// OpenOrCreate is Open, but makes an empty store where there is none.
func OpenOrCreate(ctx context.Context, path, user string) (*Store, error) {
	if err := newFile(path).createIfAbsent(ctx); err != nil {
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
func (s *Store) Path() string { return s.file.name }

// User returns the name under which this handle decides.
func (s *Store) User() string { return s.user }

// Version returns a number that grows whenever anyone changes the store. It is cheap enough to poll.
func (s *Store) Version(ctx context.Context) (int, error) {
	return read(ctx, s, func(t *txn) (int, error) { return t.version(), nil })
}

// Protects reports whether path is a store, one of this store's lock files, or a file that was
// loaded into it or given with a load or a recheck.
func (s *Store) Protects(ctx context.Context, path string) (bool, error) {
	if s.file.isOwn(path) || isStore(path) {
		return true, nil
	}
	return read(ctx, s, func(t *txn) (bool, error) {
		resolved := realPath(path)
		return t.hasOrigin(resolved) || t.wasLoaded(resolved), nil
	})
}

// realPath gives a file one name, however it was reached. The file need not exist.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Progress is how far long work has come: in bytes for a load, else in records.
// Total is 0 when it is not known.
type Progress struct {
	Done, Total int64
	Records     int
}

// read runs a query in a read transaction.
func read[T any](ctx context.Context, s *Store, query func(*txn) (T, error)) (T, error) {
	var result T
	err := s.file.view(ctx, func(t *txn) (err error) {
		result, err = query(t)
		return err
	})
	return result, err
}

// update runs change in a write transaction that gives the store its next version.
func (s *Store) update(ctx context.Context, change func(*txn) error) error {
	version := 0
	err := s.file.update(ctx, func(t *txn) error {
		version = t.next(counterVersion, 1)
		return change(t)
	})
	if err == nil {
		s.written.Store(version, struct{}{})
	}
	return err
}
