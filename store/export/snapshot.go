package export

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Scope says which approved records to export.
type Scope struct {
	Filter filter.Filter
	// New leaves out what was already exported with New and has not changed since.
	New bool
	// Repeat, if not 0, is the event number of an earlier export, whose records are given as they then were.
	Repeat int
}

// Snapshot is the approved records at one moment, however long it takes to write them.
type Snapshot struct {
	// Selection holds the records.
	Selection store.Selection
	// Withdrawn holds those that an earlier export with New wrote, that have since been reopened or
	// discarded, and that no finished export has reported. In a repeat, it holds those of the
	// repeated records that are no longer approved. Otherwise it is empty.
	Withdrawn store.Selection
	// Schemas are the distinct schemas of the records, with nil for records that have none.
	Schemas []*schema.Schema

	store *store.Store
	marks bool
}

// Begin fixes the records of an export. It writes nothing.
func Begin(ctx context.Context, s *store.Store, options Scope) (*Snapshot, error) {
	if options.Repeat != 0 && (options.New || options.Filter.String() != "") {
		return nil, errors.New("an export is repeated as it was, so it cannot take --new or --where")
	}
	matches, err := s.Select(ctx, options.Filter)
	if err != nil {
		return nil, err
	}
	e := &Snapshot{store: s, marks: options.New}
	uses, err := store.Read(ctx, s, func(t *store.Tx) ([]store.ProfileUse, error) {
		approved := t.Index.LookUp(index.Of(filter.State, store.StateApproved))
		if options.Repeat != 0 {
			return e.repeat(t, options.Repeat, approved)
		}
		e.Selection = t.Select(roaring.And(matches.Bitmap(), approved))
		if options.New {
			e.Selection = e.Selection.Without(t.Select(t.Index.LookUp(index.Sent)))
			e.Withdrawn = t.Select(roaring.AndNot(t.Index.LookUp(index.Delivered), approved))
		}
		return t.ProfilesOf(e.Selection.Bitmap()), nil
	})
	if err != nil {
		return nil, err
	}
	return e, e.compileSchemas(uses)
}

func (e *Snapshot) repeat(t *store.Tx, number int, approved *roaring.Bitmap) (uses []store.ProfileUse, err error) {
	event := t.Event(number)
	if event.Action != store.ActionExport || event.Number != number {
		return nil, fmt.Errorf("event %d is not an export: seam history lists them", number)
	}
	e.Selection = t.Select(t.Index.LookUp(index.Event(number))).AsAt(event.Version)
	e.Withdrawn = t.Select(roaring.AndNot(e.Selection.Bitmap(), approved))

	// The index knows only the present profiles, and a recheck may have replaced those of the export.
	revised := t.ChangedAfter(event.Version, e.Selection.Bitmap())
	uses = t.ProfilesOf(roaring.AndNot(e.Selection.Bitmap(), revised))
	for number := range index.Members(revised) {
		r, err := t.Record(number, event.Version)
		if err != nil {
			return nil, err
		}
		if id := r.Judgement().Profile; !slices.ContainsFunc(uses, func(use store.ProfileUse) bool { return use.ID == id }) {
			uses = append(uses, store.ProfileUse{Profile: t.Profile(id), ID: id, Records: roaring.BitmapOf(uint32(number))})
		}
	}
	return uses, nil
}

func (e *Snapshot) compileSchemas(uses []store.ProfileUse) error {
	slices.SortFunc(uses, func(a, b store.ProfileUse) int { return int(a.Records.Minimum()) - int(b.Records.Minimum()) })
	for i, use := range uses {
		if slices.ContainsFunc(uses[:i], func(earlier store.ProfileUse) bool { return earlier.SameSchema(use.Profile) }) {
			continue
		}
		compiled, err := use.CompileSchema()
		if err != nil {
			return err
		}
		e.Schemas = append(e.Schemas, compiled)
	}
	return nil
}

// Records reads the records in load order, in constant memory. It may be ranged over more than once.
// Each one's Value is its data, and DecidedBy and DecidedAt say who approved it and when.
func (e *Snapshot) Records(ctx context.Context) iter.Seq2[*store.Record, error] {
	return e.store.RecordsAt(ctx, e.Selection, e.Selection.Seen())
}

// Finish enters the export in the history and, with New, marks its records.
// Call it only once the output has closed without error.
func (e *Snapshot) Finish(ctx context.Context, destination string) (store.Event, error) {
	var event *store.EventRow
	err := e.store.Update(ctx, func(t *store.Tx) error {
		written := roaring.And(e.Selection.Bitmap(), t.Index.LookUp(index.All))
		event = t.NewEvent(store.ActionExport, e.store.User(), destination)
		event.Version = e.Selection.Seen()
		t.Log(event, written)
		if e.marks {
			// A record that changed while it was being written is still new.
			t.Index.Add(index.Sets{index.Delivered: written, index.Sent: roaring.AndNot(written, t.ChangedAfter(event.Version, written))})
			t.Index.Remove(index.Sets{index.Delivered: roaring.AndNot(e.Withdrawn.Bitmap(), t.Index.LookUp(index.Sent))})
		}
		return nil
	})
	if err != nil {
		return store.Event{}, err
	}
	return event.Event, nil
}
