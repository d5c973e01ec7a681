package store

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// Tx is one transaction, as the operations see it. Its methods read and write records, events and
// profiles, and keep them consistent with each other.
type Tx struct {
	// DB is the file's tables, for an operation that keeps rows of its own. Slices from it die with the transaction.
	DB    *db.Tx
	Index index.Index

	ctx     context.Context
	store   *Store
	journal *journal.Journal
	catalog catalog
	reader  recordReader
	// event is the last that was logged, under which new relations are written.
	event   int
	pending pending
	// written are the records that have had an entry, and dataChanged those of them that stayed approved with other data.
	written, dataChanged *roaring.Bitmap
}

func (s *Store) newTx(ctx context.Context, tx *db.Tx) *Tx {
	t := &Tx{
		DB: tx, Index: index.In(tx), ctx: ctx, store: s, journal: journal.In(tx),
		pending: nothingPending(), written: roaring.New(), dataChanged: roaring.New(),
	}
	t.catalog.tx = t
	return t
}

// Within makes a function on a Tx into one for the methods of db.File.
func (s *Store) Within(ctx context.Context, body func(*Tx) error) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		t := s.newTx(ctx, tx)
		if err := body(t); err != nil {
			return err
		}
		return t.CrossCheck()
	}
}

// Version is that of the store or, in an update, the one that is being written.
func (t *Tx) Version() int { return t.DB.Version() }

// LastRecord returns the number of the last record that was loaded.
func (t *Tx) LastRecord() int { return t.DB.Counter(db.LastRecord) }

// View runs query in a read transaction.
func (s *Store) View(ctx context.Context, query func(*Tx) error) error {
	return s.file.View(ctx, s.Within(ctx, query))
}

// Read is View for a query with a result.
func Read[T any](ctx context.Context, s *Store, query func(*Tx) (T, error)) (T, error) {
	var result T
	err := s.View(ctx, func(t *Tx) (err error) {
		result, err = query(t)
		return err
	})
	return result, err
}

// Update runs change in a write transaction that gives the store its next version.
// It commits unless change fails or has met damage.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	version := 0
	err := s.UpdateUnseen(ctx, func(t *Tx) error {
		version = t.Version()
		return change(t)
	})
	if err == nil {
		s.written.Store(version, struct{}{})
	}
	return err
}

// UpdateUnseen is Update for work in the background, such as a load. The user has not seen what it
// changes, so a decision from an earlier view of those records is a conflict.
func (s *Store) UpdateUnseen(ctx context.Context, change func(*Tx) error) error {
	return s.file.Update(ctx, s.nextVersion(ctx, change))
}

func (s *Store) nextVersion(ctx context.Context, change func(*Tx) error) func(*db.Tx) error {
	return s.Within(ctx, func(t *Tx) error {
		t.DB.Next(db.LastVersion, 1)
		return change(t)
	})
}
