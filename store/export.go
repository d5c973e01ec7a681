package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
)

// ExportOptions say which approved records to export.
type ExportOptions struct {
	Filter Filter
	// New leaves out what was already exported with New and has not changed since.
	New bool
	// Repeat, if not 0, is the event number of an earlier export, whose records are given as they then were.
	Repeat int
}

// Export is the approved records at one moment, however long it takes to write them.
type Export struct {
	// Selection holds the records.
	Selection Selection
	// Withdrawn holds those that an earlier export with New wrote, that have since been reopened or
	// discarded, and that no finished export has reported. In a repeat, it holds those of the
	// repeated records that are no longer approved. Otherwise it is empty.
	Withdrawn Selection
	// Schemas are the distinct schemas of the records, with nil for records that have none.
	Schemas []*schema.Schema

	store *Store
	marks bool
}

// BeginExport fixes the records of an export. It writes nothing.
func (s *Store) BeginExport(ctx context.Context, options ExportOptions) (*Export, error) {
	if options.Repeat != 0 && (options.New || options.Filter.String() != "") {
		return nil, errors.New("an export is repeated as it was, so it cannot take --new or --where")
	}
	matches, err := s.Select(ctx, options.Filter)
	if err != nil {
		return nil, err
	}
	e := &Export{store: s, marks: options.New}
	uses, err := read(ctx, s, func(t *txn) ([]profileUse, error) {
		approved := t.lookUp(stateTerm(StateApproved))
		if options.Repeat != 0 {
			return e.repeat(t, options.Repeat, approved)
		}
		e.Selection = Selection{roaring.And(matches.records, approved), t.version()}
		if options.New {
			e.Selection.records.AndNot(t.lookUp(termSent))
			e.Withdrawn = Selection{roaring.AndNot(t.lookUp(termDelivered), approved), t.version()}
		}
		return t.profilesOf(e.Selection.records), nil
	})
	if err != nil {
		return nil, err
	}
	return e, e.compileSchemas(uses)
}

func (e *Export) repeat(t *txn, number int, approved *roaring.Bitmap) (uses []profileUse, err error) {
	event := t.event(number)
	if event.Action != ActionExport || event.Number != number {
		return nil, fmt.Errorf("event %d is not an export: seam history lists them", number)
	}
	e.Selection = Selection{t.lookUp(eventTerm(number)), event.Version}
	e.Withdrawn = Selection{roaring.AndNot(e.Selection.records, approved), t.version()}

	// The index knows only the present profiles, and a recheck may have replaced those of the export.
	revised := roaring.And(e.Selection.records, t.revisedAfter(event.Version))
	uses = t.profilesOf(roaring.AndNot(e.Selection.records, revised))
	for number := range members(revised) {
		r, err := t.record(number, event.Version)
		if err != nil {
			return nil, err
		}
		if id := r.judgement().profile; !slices.ContainsFunc(uses, func(use profileUse) bool { return use.id == id }) {
			uses = append(uses, profileUse{t.profile(id), id, roaring.BitmapOf(uint32(number))})
		}
	}
	return uses, nil
}

// revisedAfter returns the records that have been changed since a version of the store.
func (t *txn) revisedAfter(version int) *roaring.Bitmap {
	revised := roaring.New()
	for key := range t.sealedRows(tableRevisions, nil) {
		if keyNumber(key[numberSize:]) > version {
			revised.AddInt(keyNumber(key))
		}
	}
	return revised
}

func (e *Export) compileSchemas(uses []profileUse) error {
	slices.SortFunc(uses, func(a, b profileUse) int { return int(a.records.Minimum()) - int(b.records.Minimum()) })
	for i, use := range uses {
		if slices.ContainsFunc(uses[:i], func(earlier profileUse) bool { return earlier.sameSchema(use.Profile) }) {
			continue
		}
		compiled, err := use.compileSchema()
		if err != nil {
			return err
		}
		e.Schemas = append(e.Schemas, compiled)
	}
	return nil
}

// Records reads the records in load order, in constant memory. It may be ranged over more than once.
// Each one's Value is its data, and DecidedBy and DecidedAt say who approved it and when.
func (e *Export) Records(ctx context.Context) iter.Seq2[*Record, error] {
	return e.store.recordsAt(ctx, e.Selection, e.Selection.seen)
}

// Finish enters the export in the history and, with New, marks its records.
// Call it only once the output has closed without error.
func (e *Export) Finish(ctx context.Context, destination string) (Event, error) {
	var event *eventRow
	err := e.store.update(ctx, func(t *txn) error {
		written := roaring.And(e.Selection.bitmap(), t.lookUp(termAll))
		event = t.newEvent(ActionExport, e.store.user, destination)
		event.Version = e.Selection.seen
		t.log(event, written)
		if e.marks {
			// A record that changed while it was being written is still new.
			t.addToIndex(termSets{termDelivered: written, termSent: roaring.AndNot(written, t.revisedAfter(event.Version))})
			t.removeFromIndex(termSets{termDelivered: roaring.AndNot(e.Withdrawn.bitmap(), t.lookUp(termSent))})
		}
		return nil
	})
	if err != nil {
		return Event{}, err
	}
	return event.Event, nil
}
