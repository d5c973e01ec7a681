package export

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// delivery is what the store is to note of an export.
type delivery struct {
	User, Destination string
	// Version is that of the store which the records were read from.
	Version int
	// New means that the records are to be marked as had by a file.
	New bool
	// Unchanged holds the records that New left out only after comparing their data.
	Written, Withdrawn, Unchanged storedBitmap
	// Feed is nil unless the export is of new records, and Script unless it is SQL.
	Feed   *feed
	Script *script
	// Path and Sum are those of the file, while the delivery is promised.
	Path []byte
	Sum  uint64
}

func (d *delivery) enter(t *store.Tx) store.Event {
	stored := t.Index.LookUp(index.All)
	event := t.NewEvent(store.ActionExport, d.User, d.Destination)
	event.Version, event.New = d.Version, &d.New
	t.Log(event, roaring.And(d.Written.Bitmap, stored))
	if d.Script != nil {
		put(t.DB, scriptKey(event.Number), d.Script)
	}
	if d.Feed != nil {
		d.Feed.Event = event.Number
		d.Feed.Held.Or(d.Written.Bitmap)
		put(t.DB, d.Feed.key(), d.Feed)
		t.DB.Delete(db.Counters, promiseKey)
	}
	if d.New {
		// A record that was changed while it was being written is compared by the next export,
		// and one that was purged is named as withdrawn.
		sent := roaring.And(roaring.Or(d.Written.Bitmap, d.Unchanged.Bitmap), stored)
		t.Index.Add(index.Sets{index.Delivered: d.Written.Bitmap, index.Sent: roaring.AndNot(sent, t.ChangedAfter(d.Version, sent))})
		t.Index.Remove(index.Sets{index.Delivered: d.Withdrawn.Bitmap, index.Sent: d.Withdrawn.Bitmap})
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

// takeTurn waits until no other export of new records or of SQL is running, and settles what the last one promised.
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

// keepToNew leaves out what any file has had. Those share their marks, so that no two have one version of a
// record. A withdrawal goes to each feed that holds the record, and a feed takes on those that it matches.
func (e *Snapshot) keepToNew(ctx context.Context, where filter.Filter) error {
	var compared store.Selection
	err := e.store.View(ctx, func(t *store.Tx) error {
		delivered := t.Index.LookUp(index.Delivered)
		// A record that changed after the snapshot has lost its mark, and is compared as it was.
		e.Selection = e.Selection.Without(t.Select(t.Index.LookUp(index.Sent)))
		compared = e.Selection.Among(delivered)
		if where.String() != "" {
			delivered.And(roaring.Or(e.feed.Matched.Bitmap, e.unclaimed(t)))
		}
		e.feed.Held.Or(delivered)
		return nil
	})
	e.withdraw()
	// A correction may take a record out of the filter, and the file must not be left with its old value.
	e.Withdrawn = e.Withdrawn.Union(e.numbers.Among(roaring.AndNot(e.feed.Held.Bitmap, e.feed.Matched.Bitmap)))
	e.feed.Held.And(e.feed.Matched.Bitmap)
	if err == nil && compared.Len() > 0 {
		e.unchanged, err = unchangedAmong(ctx, e.store, compared)
	}
	if err != nil {
		return err
	}
	e.Selection = e.Selection.Among(roaring.AndNot(e.Selection.Bitmap(), e.unchanged))
	return nil
}

// unclaimed returns the unapproved records that no feed holds, as an earlier release kept no feeds.
// It leaves those of other schemas to their own exports.
func (e *Snapshot) unclaimed(t *store.Tx) *roaring.Bitmap {
	records := roaring.AndNot(e.numbers.Bitmap(), e.approved)
	for _, row := range t.DB.Rows(db.Deliveries, rowKey(feedRow, "")) {
		records.AndNot(db.Decode[feed](t.DB, row).Held.Bitmap)
	}
	matched := e.profiles.judging(e.feed.Matched.Bitmap)
	for _, use := range e.profiles {
		if len(matched) > 0 && len(matched.ofSchema(use.SchemaNumber)) == 0 {
			records.AndNot(use.Records)
		}
	}
	return records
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
	for record, err := range s.Skim(ctx, then, then.Seen()) {
		if err != nil {
			return err
		}
		delivered[record.Number] = record.Value()
	}
	for record, err := range s.Skim(ctx, then, now) {
		if err != nil {
			return err
		}
		if !bytes.Equal(delivered[record.Number], record.Value()) {
			unchanged.Remove(uint32(record.Number))
		}
	}
	return nil
}
