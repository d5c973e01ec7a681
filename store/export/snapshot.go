package export

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Scope says which approved records to export.
type Scope struct {
	Filter filter.Filter
	// New leaves out what was already exported with New and has not changed since.
	// Each SQL table is told by itself, and the other formats share what they have had.
	New bool
	// Repeat, if not 0, is the event number of an earlier export, whose records are given as they then were.
	Repeat int
}

// Snapshot is the approved records at one moment, however long it takes to write them.
type Snapshot struct {
	// Selection holds the records.
	Selection store.Selection
	// Withdrawn holds those that earlier exports with New and this filter wrote, that have since been reopened,
	// discarded, purged or taken out of the filter, and that no finished one has reported. In a repeat, it holds those of the
	// repeated records that are no longer approved. Otherwise it is empty.
	Withdrawn store.Selection
	// Schemas are the distinct schemas of the records, with nil for records that have none.
	// With no records, it holds that which they would most likely have had.
	Schemas []*schema.Schema

	store        *store.Store
	storeID      string
	needsSources bool
	isNew        bool
	// numbers holds every number that was given out.
	numbers              store.Selection
	approved, superseded *roaring.Bitmap
	// profiles are all that the store has, and allowed those whose schema the filter allows.
	profiles, allowed profiles
	// feed is as this export will leave it, and earlier as the last one did. Without New, there was none.
	feed, earlier *feed
	// touched holds the records that have been loaded, changed or purged since earlier.
	touched *roaring.Bitmap
	// unchanged holds the records that New left out only after comparing their data.
	unchanged *roaring.Bitmap
	// script is nil unless there is an SQL table to fill.
	script *script
}

// Begin fixes the records of an export. It writes nothing.
func Begin(ctx context.Context, s *store.Store, options Options) (*Snapshot, error) {
	if options.Repeat != 0 && (options.New || options.Filter.String() != "") {
		return nil, errors.New("an export is repeated as it was, so it cannot take --new or --where")
	}
	e := &Snapshot{store: s, isNew: options.New, earlier: newFeed(options), unchanged: roaring.New()}
	e.needsSources = options.Format == Chat || options.Found || options.ForReview
	err := s.View(ctx, func(t *store.Tx) error {
		e.storeID, e.profiles = t.DB.StoreID(), allProfiles(t)
		e.numbers, e.approved = t.Select(index.Span(1, t.LastRecord()+1)), t.Index.LookUp(index.Of(filter.State, store.StateApproved))
		e.superseded = t.Index.LookUp(index.Of(filter.State, store.StateSuperseded))
		if options.New {
			e.earlier = get(t.DB, e.earlier.key(), e.earlier)
		}
		e.feed, e.touched = e.earlier.advance(t)
		if options.Repeat != 0 {
			return e.repeat(t, options.Repeat)
		}
		return nil
	})
	switch {
	case err != nil:
	case options.ForReview:
		err = e.matchForReview(ctx, options.Filter)
	case options.Repeat == 0:
		err = e.match(ctx, options)
	}
	switch {
	case err != nil:
	case options.Format == SQL:
		err = e.planScript(ctx, options)
	case options.New:
		err = e.keepToNew(ctx, options.Filter)
	}
	if err != nil {
		return nil, err
	}
	e.Schemas, err = e.likelyProfiles().versions().compile()
	return e, err
}

// match selects the approved records that the filter matches. Of those that it has seen, a feed reads none again.
func (e *Snapshot) match(ctx context.Context, options Options) (err error) {
	where := options.Filter
	e.allowed = e.profiles
	if options.New || options.Format == SQL {
		e.allowed, where = e.profiles.named(where)
	}
	var found store.Selection
	if e.earlier.Event == 0 {
		found, err = e.store.Select(ctx, where)
	} else if e.touched.Intersects(e.approved) { // or else a purge may have taken all that the filter names
		found, err = e.store.SelectAgain(ctx, where, e.touched)
	}
	matched := roaring.Or(found.Bitmap(), roaring.AndNot(e.earlier.Matched.Bitmap, e.touched))
	matched.And(e.allowed.records())
	e.feed.Matched, e.Selection = storedBitmap{matched}, e.numbers.Among(roaring.And(matched, e.approved))
	return err
}

func (e *Snapshot) matchForReview(ctx context.Context, where filter.Filter) error {
	if where.String() == "" {
		where = filter.Where(string(filter.State), string(store.StateOpen))
	}
	found, err := e.store.Select(ctx, where)
	e.allowed, e.Selection = e.profiles, e.numbers.Among(found.Bitmap())
	if err == nil && e.Selection.Len() == 0 {
		return fmt.Errorf("no record matches %s, so there is nothing to review", where)
	}
	return err
}

func (e *Snapshot) repeat(t *store.Tx, number int) (err error) {
	event := t.Event(number)
	if event.Action != store.ActionExport || event.Number != number {
		return fmt.Errorf("event %d is not an export: seam history lists them", number)
	}
	e.Selection = t.Select(t.Index.LookUp(index.Event(number))).AsAt(event.Version)
	e.Withdrawn = t.Select(roaring.AndNot(e.Selection.Bitmap(), e.approved))
	e.allowed, err = e.profiles.asAt(t, e.Selection)
	return err
}

// withdraw takes from the feed the records that are no longer approved.
func (e *Snapshot) withdraw() {
	e.Withdrawn = e.numbers.Among(roaring.AndNot(e.feed.Held.Bitmap, e.approved))
	e.feed.Held.And(e.approved)
}

// likelyProfiles returns those of the records or, if there are none, the newest that the filter matches.
func (e *Snapshot) likelyProfiles() profiles {
	if e.Selection.Len() > 0 {
		return e.allowed.judging(e.Selection.Bitmap())
	}
	matched := e.allowed.judging(e.feed.Matched.Bitmap)
	return matched[max(0, len(matched)-1):]
}

// Records reads the records in load order, in constant memory. It may be ranged over more than once.
// Each one's Value is its data, and DecidedBy and DecidedAt say who approved it and when. It lasts until the next is read.
func (e *Snapshot) Records(ctx context.Context) iter.Seq2[*store.Record, error] {
	return e.recordsOf(ctx, e.Selection)
}

func (e *Snapshot) recordsOf(ctx context.Context, part store.Selection) iter.Seq2[*store.Record, error] {
	if e.needsSources {
		return e.store.RecordsWithSources(ctx, part, e.Selection.Seen())
	}
	return e.store.Skim(ctx, part, e.Selection.Seen())
}

// declare gives a table the columns of the records' schema.
func (e *Snapshot) declare(root *grid.Column) error {
	for _, s := range e.Schemas {
		root.Declare(s.Root())
	}
	return e.likelyProfiles().checkOneSchema()
}

func (e *Snapshot) delivery(destination string) *delivery {
	d := &delivery{
		User: e.store.User(), Destination: destination, Version: e.Selection.Seen(), Script: e.script,
		Written: storedBitmap{e.Selection.Bitmap()}, Withdrawn: storedBitmap{e.Withdrawn.Bitmap()}, Unchanged: storedBitmap{e.unchanged},
	}
	if e.isNew {
		d.Feed, d.New = e.feed, e.feed.Table == ""
	}
	return d
}

// Finish enters the export in the history and, with New, marks its records.
// Call it only once the output has closed without error.
func (e *Snapshot) Finish(ctx context.Context, destination string) (event store.Event, _ error) {
	err := e.store.Update(ctx, func(t *store.Tx) error {
		event = e.delivery(destination).enter(t)
		return nil
	})
	return event, err
}
