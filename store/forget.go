package store

import (
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Forget removes what the store's shared tables say of records.
func (t *Tx) Forget(records *roaring.Bitmap) {
	t.unsettle(t.neighbours(records))
	terms := t.Index.TermsOf(records)
	t.Index.Remove(terms)
	t.Index.ForgetHashes(records)
	t.journal.Forget(records, t.Index.LookUp(index.All))
	for found := range terms {
		number, _ := strconv.Atoi(found.Value)
		switch {
		case found.Field == filter.Event:
			// The detail of a decision may quote a value, and that of a load is a file's name.
			if event := t.Event(number); event.Action != ActionLoad || t.Index.LookUp(found).IsEmpty() {
				event.Detail = ""
				t.PutEvent(event)
			}
		case found.Field == filter.Batch && t.Index.LookUp(found).IsEmpty():
			t.Delete(db.Batches, db.Key(number))
		}
	}
}

// Remove takes one record that no step has changed out of the store.
func (t *Tx) Remove(number int) {
	t.Forget(roaring.BitmapOf(uint32(number)))
	t.Delete(db.Records, db.Key(number))
	t.DeleteRows(db.Drafts, db.Key(number))
}
