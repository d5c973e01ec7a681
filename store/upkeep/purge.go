// Package upkeep looks after a store as a whole: it verifies it, copies it, and purges records from it.
// Of the other operations, it imports only audit.
package upkeep

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Purge removes records for good, and rewrites the file so that none of their bytes remain.
// It happens whole or not at all, and damaged records can be purged without being read.
func Purge(ctx context.Context, s *store.Store, selection store.Selection) error {
	if selection.Len() == 0 {
		return nil
	}
	return s.File().Rewrite(ctx, s.Within(ctx, func(t *store.Tx) error {
		purged := roaring.And(selection.Bitmap(), t.All())
		t.DB.Next(db.LastVersion, 1)
		delivered := roaring.And(purged, t.Index.LookUp(index.Delivered))
		event := t.NewEvent(store.ActionPurge, s.User(), "")
		event.Count = index.Size(purged)
		t.PutEvent(event)
		audit.KeepVerdicts(t, purged)
		t.ForgetReaders(purged)
		t.Forget(purged)
		t.Index.Add(index.Sets{index.Delivered: delivered}) // so that the next export names them as withdrawn
		forgetIdleFixes(t)
		return nil
	}))
}

// OtherAnswers returns the records that a purge would leave of the selection's documents. Those hold
// the same source, and one of them may take a purged record's place in exports.
func OtherAnswers(ctx context.Context, s *store.Store, selection store.Selection) (store.Selection, error) {
	return store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		return t.Select(t.WithOtherAnswers(selection.Bitmap())).Without(selection), nil
	})
}

// Backup copies the store at path, which may be in use, to a new file, and returns its size.
// It takes a path, as it also saves a store that store.Open refuses for a damaged header.
func Backup(ctx context.Context, path, destination string) (size int64, err error) {
	return db.At(path).Backup(ctx, destination)
}
