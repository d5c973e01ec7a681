package load

import (
	"context"
	"errors"
	"fmt"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input"
)

// tie makes an item that has a record's ticket another answer for that record's document. It takes the user's
// columns too, which would else be lost if it stands for the document.
func tie(ctx context.Context, s *store.Store, item *input.Item, number int) error {
	// A load that is stopped still stores what it has read.
	r, err := s.Record(context.WithoutCancel(ctx), number)
	switch {
	case errors.Is(err, store.ErrNoRecord) || err == nil && input.RecordTicket(number, r.ID, r.Source) != item.ID:
		return fmt.Errorf("it answers record %d of another store, or one that was purged", number)
	case err != nil:
		return err
	}
	item.ID, item.Source, item.SourceName, item.Turns, item.Columns = r.ID, r.Source, r.SourceName, r.Turns, r.Columns
	item.Asked = true
	return nil
}
