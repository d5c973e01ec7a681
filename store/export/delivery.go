package export

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// delivery is what the store is to note of an export.
type delivery struct {
	User, Destination string
	// Version is that of the store which the records were read from.
	Version int
	New     bool
	// Unchanged holds the records that New left out only after comparing their data.
	Written, Withdrawn, Unchanged storedBitmap
	// Path and Sum are those of the file, while the delivery is promised.
	Path []byte
	Sum  uint64
}

type storedBitmap struct{ *roaring.Bitmap }

func (b storedBitmap) MarshalText() ([]byte, error) {
	text, err := b.ToBase64()
	return []byte(text), err
}

func (b *storedBitmap) UnmarshalText(text []byte) error {
	b.Bitmap = roaring.New()
	_, err := b.FromBase64(string(text))
	return err
}

func (d *delivery) enter(t *store.Tx) store.Event {
	stored := t.Index.LookUp(index.All)
	event := t.NewEvent(store.ActionExport, d.User, d.Destination)
	event.Version, event.New = d.Version, &d.New
	t.Log(event, roaring.And(d.Written.Bitmap, stored))
	if d.New {
		// A record that was changed while it was being written is compared by the next export,
		// and one that was purged is named as withdrawn.
		sent := roaring.And(roaring.Or(d.Written.Bitmap, d.Unchanged.Bitmap), stored)
		t.Index.Add(index.Sets{index.Delivered: d.Written.Bitmap, index.Sent: roaring.AndNot(sent, t.ChangedAfter(d.Version, sent))})
		t.Index.Remove(index.Sets{index.Delivered: d.Withdrawn.Bitmap, index.Sent: d.Withdrawn.Bitmap})
		t.DB.Delete(db.Counters, promiseKey)
	}
	return event.Event
}

// A file cannot appear in the same instant as its records are marked. So the delivery is promised
// first, and if the process dies between the two, the next export sees from the file whether it was kept.
var promiseKey = []byte("promised export")

func (d *delivery) promise(ctx context.Context, s *store.Store) error {
	return s.File().Update(ctx, func(t *db.Tx) error {
		t.Put(db.Counters, promiseKey, db.EncodeJSON(d))
		return nil
	})
}

// takeTurn waits until no other export of new records is running, and settles what the last one promised.
func takeTurn(ctx context.Context, s *store.Store) (release func(), err error) {
	release, err = s.File().LockExports(ctx)
	if err != nil {
		return nil, err
	}
	promised, err := store.Read(ctx, s, func(t *store.Tx) (*delivery, error) {
		return db.Decode[*delivery](t.DB, t.DB.Get(db.Counters, promiseKey)), nil
	})
	if err == nil && promised != nil {
		kept := promised.isKept()
		err = s.Update(ctx, func(t *store.Tx) error {
			t.DB.Delete(db.Counters, promiseKey)
			if kept {
				promised.enter(t)
			}
			return nil
		})
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// isKept errs towards giving the records again, which loses nothing.
func (d *delivery) isKept() bool {
	file, err := os.Open(string(d.Path))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	sum := xxhash.New()
	_, err = io.Copy(sum, file)
	return err == nil && sum.Sum64() == d.Sum
}

// unchangedAmong returns those of records, as at a version, whose data is what New last delivered.
// A step such as a discard takes away the mark that says so, and an undo cannot give it back.
func unchangedAmong(ctx context.Context, s *store.Store, records store.Selection) (*roaring.Bitmap, error) {
	unchanged := records.Bitmap().Clone()
	exports, err := store.Read(ctx, s, func(t *store.Tx) ([]store.Selection, error) {
		exports, found := lastDeliveries(t, records.Bitmap())
		unchanged.And(found)
		return exports, nil
	})
	if err != nil {
		return nil, err
	}
	for _, then := range exports {
		const recordsAtOnce = 4096
		for first := 0; first < then.Len(); first += recordsAtOnce {
			part := then.Slice(first, min(first+recordsAtOnce, then.Len()))
			if err := dropChanged(ctx, s, part, records.Seen(), unchanged); err != nil {
				return nil, err
			}
		}
	}
	return unchanged, nil
}

// lastDeliveries returns records as at the export that last delivered each, and all that it found one for.
// Format 1 did not note which exports were of new records, so each of its exports counts as the last.
func lastDeliveries(t *store.Tx, records *roaring.Bitmap) (exports []store.Selection, found *roaring.Bitmap) {
	sought, found := records.Clone(), roaring.New()
	for number := t.DB.Counter(db.LastEvent); number > 0 && !sought.IsEmpty(); number-- {
		event := t.Event(number)
		if event.Action != store.ActionExport || event.New != nil && !*event.New {
			continue
		}
		written := roaring.And(t.Index.LookUp(index.Event(number)), sought)
		exports = append(exports, t.Select(written).AsAt(event.Version))
		found.Or(written)
		if event.New != nil {
			sought.AndNot(written)
		}
	}
	return exports, found
}

func dropChanged(ctx context.Context, s *store.Store, then store.Selection, now int, unchanged *roaring.Bitmap) error {
	delivered := map[int][]byte{}
	for record, err := range s.RecordsAt(ctx, then, then.Seen()) {
		if err != nil {
			return err
		}
		delivered[record.Number] = record.Value()
	}
	for record, err := range s.RecordsAt(ctx, then, now) {
		if err != nil {
			return err
		}
		if !bytes.Equal(delivered[record.Number], record.Value()) {
			unchanged.Remove(uint32(record.Number))
		}
	}
	return nil
}
