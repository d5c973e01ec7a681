package store

import (
	"context"
)

func (s *Store) draftKey(number int) []byte { return append(key(number), s.user...) }

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does Edit.
// Only Record reads it back.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error {
	// Nobody else sees a draft, so the store keeps its version.
	return s.file.update(ctx, func(t *txn) error {
		switch {
		case !t.has(termAll, number):
			return noRecord(number)
		case text == "":
			t.delete(tableDrafts, s.draftKey(number))
		default:
			t.put(tableDrafts, s.draftKey(number), []byte(text))
		}
		return nil
	})
}
