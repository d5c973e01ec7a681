package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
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
	// Withdrawn holds those that an earlier export with New wrote, that have since been reopened,
	// discarded or purged, and that no finished export has reported. In a repeat, it holds those of the
	// repeated records that are no longer approved. Otherwise it is empty.
	Withdrawn store.Selection
	// Schemas are the distinct schemas of the records, with nil for records that have none.
	// With no records, it holds that which they would most likely have had.
	Schemas []*schema.Schema

	store   *store.Store
	storeID string
	marks   bool
	// unchanged holds the records that New left out only after comparing their data.
	unchanged *roaring.Bitmap
	// unapproved holds every number that was given out and is not that of an approved record.
	unapproved *roaring.Bitmap
	// rivals holds the names of the schemas, if they are more than versions of one.
	rivals []string
	// versions are the profiles of all the stored records whose schema has the name of one of Schemas, the oldest first.
	versions []store.ProfileUse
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
	e := &Snapshot{store: s, marks: options.New, unchanged: roaring.New()}
	var uses []store.ProfileUse
	var touched store.Selection
	err = s.View(ctx, func(t *store.Tx) (err error) {
		approved := t.Index.LookUp(index.Of(filter.State, store.StateApproved))
		e.storeID, e.unapproved = t.DB.StoreID(), roaring.AndNot(index.Span(1, t.LastRecord()+1), approved)
		e.versions = t.ProfilesOf(t.Index.LookUp(index.All))
		if options.Repeat != 0 {
			uses, err = e.repeat(t, options.Repeat, approved)
			return err
		}
		e.Selection, uses = t.Select(roaring.And(matches.Bitmap(), approved)), t.ProfilesOf(matches.Bitmap())
		if options.New {
			delivered := t.Index.LookUp(index.Delivered)
			e.Selection = e.Selection.Without(t.Select(t.Index.LookUp(index.Sent)))
			e.Withdrawn = t.Select(roaring.AndNot(delivered, roaring.Or(approved, underOtherSchemas(e.versions, uses))))
			touched = e.Selection.Among(delivered)
		}
		if len(uses) == 0 {
			uses = soleSchema(t)
		}
		return nil
	})
	if err == nil && touched.Len() > 0 {
		e.unchanged, err = unchangedAmong(ctx, s, touched)
	}
	if err != nil {
		return nil, err
	}
	e.Selection = e.Selection.Among(roaring.AndNot(e.Selection.Bitmap(), e.unchanged))
	return e, e.compileSchemas(uses)
}

// underOtherSchemas returns the records of those of all whose schema no profile in matched has. Each schema
// may have an export of its own, which must be the one to withdraw its records. The filter itself cannot
// say whose a withdrawal is: the step that withdrew a record may be why it no longer matches.
func underOtherSchemas(all, matched []store.ProfileUse) *roaring.Bitmap {
	others := roaring.New()
	for _, use := range all {
		isMatched := func(m store.ProfileUse) bool { return m.SchemaNumber == use.SchemaNumber }
		if len(matched) > 0 && !slices.ContainsFunc(matched, isMatched) {
			others.Or(use.Records)
		}
	}
	return others
}

// soleSchema returns a profile that judges no record, if all that were ever stored have one schema.
// SQL needs it to name the tables from which the last records were purged.
func soleSchema(t *store.Tx) (uses []store.ProfileUse) {
	for _, row := range t.DB.Rows(db.Profiles, nil) {
		profile := db.Decode[store.Profile](t.DB, row)
		if len(uses) > 0 && !profile.SameSchema(uses[0].Profile) {
			return nil
		}
		uses = []store.ProfileUse{{Profile: profile, Records: roaring.BitmapOf(0)}}
	}
	return uses
}

func (e *Snapshot) repeat(t *store.Tx, number int, approved *roaring.Bitmap) (uses []store.ProfileUse, err error) {
	event := t.Event(number)
	if event.Action != store.ActionExport || event.Number != number {
		return nil, fmt.Errorf("event %d is not an export: seam history lists them", number)
	}
	e.Selection = t.Select(t.Index.LookUp(index.Event(number))).AsAt(event.Version)
	e.Withdrawn = t.Select(roaring.AndNot(e.Selection.Bitmap(), approved))
	e.unapproved.AndNot(e.Selection.Bitmap())

	// The index knows only the present profiles, and a recheck may have replaced those of the export.
	revised := t.ChangedAfter(event.Version, e.Selection.Bitmap())
	uses = t.ProfilesOf(roaring.AndNot(e.Selection.Bitmap(), revised))
	for number := range index.Members(revised) {
		r, err := t.Record(number, event.Version)
		if err != nil {
			return nil, err
		}
		if id := r.Judgement().Profile; !slices.ContainsFunc(uses, func(use store.ProfileUse) bool { return use.ID == id }) {
			uses = append(uses, t.Use(id, roaring.BitmapOf(uint32(number))))
		}
	}
	return uses, nil
}

func (e *Snapshot) compileSchemas(uses []store.ProfileUse) error {
	oldestFirst := func(a, b store.ProfileUse) int { return int(a.Records.Minimum()) - int(b.Records.Minimum()) }
	slices.SortFunc(uses, oldestFirst)
	if e.Selection.Len() == 0 {
		uses = uses[max(0, len(uses)-1):]
	} else {
		uses = slices.DeleteFunc(uses, func(use store.ProfileUse) bool { return !use.Records.Intersects(e.Selection.Bitmap()) })
	}
	slices.SortFunc(e.versions, oldestFirst)
	e.versions = slices.DeleteFunc(e.versions, func(version store.ProfileUse) bool {
		return !slices.ContainsFunc(uses, func(use store.ProfileUse) bool { return use.SchemaNumber == version.SchemaNumber })
	})
	for i, use := range uses {
		isRival := func(other store.ProfileUse) bool {
			return other.SchemaNumber != use.SchemaNumber
		}
		if slices.ContainsFunc(uses, isRival) && !slices.Contains(e.rivals, use.SchemaName) {
			e.rivals = append(e.rivals, use.SchemaName)
		}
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
	return e.recordsOf(ctx, e.Selection)
}

func (e *Snapshot) recordsOf(ctx context.Context, part store.Selection) iter.Seq2[*store.Record, error] {
	return e.store.RecordsAt(ctx, part, e.Selection.Seen())
}

// declare gives a table the columns of the records' schema. Versions of one schema share a table, and no others.
func (e *Snapshot) declare(root *grid.Column) error {
	if len(e.rivals) > 0 {
		var terms []string
		for _, name := range e.rivals {
			isNamesake := func(other string) bool { return other != name && filepath.Base(other) == filepath.Base(name) }
			if name != "" && !slices.ContainsFunc(e.rivals, isNamesake) {
				name = filepath.Base(name)
			}
			terms = append(terms, "--where '"+filter.Where(string(filter.Schema), cmp.Or(name, "none")).String()+"'")
		}
		return fmt.Errorf("these records have %d schemas, and a table holds one: export each by itself, with %s", len(terms), strings.Join(terms, " or "))
	}
	for _, s := range e.Schemas {
		root.Declare(s.Root())
	}
	return nil
}

// declareEveryVersion is declare for tables that outlast an export. Whichever records this one has, a key
// keeps its column, and the table of a list that the schema has lost still loses its withdrawn rows.
func (e *Snapshot) declareEveryVersion(root *grid.Column) error {
	for _, version := range e.versions {
		compiled, err := version.CompileSchema()
		if err != nil {
			return err
		}
		root.Declare(compiled.Root())
	}
	return e.declare(root)
}

func (e *Snapshot) delivery(destination string) *delivery {
	return &delivery{
		User: e.store.User(), Destination: destination, Version: e.Selection.Seen(), New: e.marks,
		Written: storedBitmap{e.Selection.Bitmap()}, Withdrawn: storedBitmap{e.Withdrawn.Bitmap()}, Unchanged: storedBitmap{e.unchanged},
	}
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
