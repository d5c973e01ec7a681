package store

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// Tx is one transaction, as the operations see it: the file's tables, the index, and the methods
// that read and write records, events and profiles. Slices from the tables die with it.
type Tx struct {
	*db.Tx
	Index index.Index

	ctx     context.Context
	journal *journal.Journal
	// event is the last that was logged, under which new standings are written.
	event int
	// unsettled are the records that Settle has yet to look at, or nil.
	unsettled *roaring.Bitmap
	// preview is set where a transaction that only reads works out what a plan would do.
	preview  *preview
	families []*family
	// noAttempts is a range of records that are known to have none.
	noAttempts struct{ first, end int }
	// lastProfile, entries and revisions are those of the record that was read last.
	lastProfile struct {
		number int
		id     ProfileID
	}
	entries   []journal.Entry
	revisions []Revision
}

func newTx(ctx context.Context, tx *db.Tx) *Tx {
	return &Tx{Tx: tx, Index: index.In(tx), ctx: ctx, journal: journal.In(tx)}
}

// Within makes a function on a Tx into one for the methods of db.File.
func Within(ctx context.Context, body func(*Tx) error) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		t := newTx(ctx, tx)
		if err := body(t); err != nil {
			return err
		}
		return t.Settle()
	}
}

// View runs query in a read transaction.
func (s *Store) View(ctx context.Context, query func(*Tx) error) error {
	return s.file.View(ctx, Within(ctx, query))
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
	return s.file.Update(ctx, Within(ctx, func(t *Tx) error {
		t.Next(db.LastVersion, 1)
		return change(t)
	}))
}
