package store_test

import (
	"crypto/sha512"
	"fmt"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

// used is the bytes of the rows, which unlike the file's size does not move in steps of whole pages.
func used(h st.Harness) (size int) {
	st.Check(h.T, h.View(h.T.Context(), func(t *store.Tx) error {
		for _, table := range []db.Table{db.Records, db.Changes, db.Index} {
			for key, sealed := range t.DB.SealedRows(table, nil) {
				size += len(key) + len(sealed)
			}
		}
		return nil
	}))
	return size
}

func TestAStepTakesAFewBytesForEachRecord(t *testing.T) {
	const count = 640
	var responses []string
	for i := range count {
		responses = append(responses, fmt.Sprintf(`{"vendor":"%x","currency":"USD","total":%d}`, sha512.Sum512([]byte{byte(i), byte(i >> 8)}), i))
	}
	h := st.New(t, responses...)
	for _, step := range []struct {
		name string
		most int
		take func()
	}{
		{"set", 16, func() { h.Decide("", review.Set("/currency", st.Raw(`"EUR"`))) }},
		{"undo", 2, func() { h.MustUndo() }},
		{"redo", 2, func() { h.MustRedo() }},
		{"note", 4, func() { h.Decide("", review.Note("looked at by the accounts department")) }},
		{"recheck", 4, func() { h.Recheck("", st.WithLocale("en-US")) }},
		{"discard", 4, func() { h.Decide("", review.Discard()) }},
	} {
		before := used(h)
		step.take()
		if grown := used(h) - before; grown <= 0 || grown > step.most*count {
			t.Errorf("%s took %d bytes for %d records", step.name, grown, count)
		}
	}
}
