package store

import (
	"context"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

func (s *Store) draftKey(number int) []byte { return append(db.Key(number), s.user...) }

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does Edit.
// Only Record reads it back.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error {
	// Nobody else sees a draft, so the store keeps its version.
	return s.file.Update(ctx, Within(ctx, func(t *Tx) error {
		switch {
		case !t.Index.Has(index.All, number):
			return noRecord(number)
		case text == "":
			t.Delete(db.Drafts, s.draftKey(number))
		default:
			t.Put(db.Drafts, s.draftKey(number), []byte(text))
		}
		return nil
	}))
}
