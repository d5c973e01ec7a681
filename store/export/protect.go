package export

import (
	"context"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/origin"
)

// Protects reports whether path is a store, one of this store's lock files, or a file that was
// loaded into it or given with a load or a recheck, wherever that lay at the time.
func Protects(ctx context.Context, s *store.Store, path string) (bool, error) {
	if s.File().IsOwn(path) || db.IsStore(path) {
		return true, nil
	}
	return origin.Knows(ctx, s.File(), path)
}
