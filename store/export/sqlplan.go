package export

import (
	"bytes"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// script is the plan of one SQL export. It takes a table from any version of the store between Since and
// Version to the latter, by writing or deleting each record that was touched in between.
// The database notes the last script of each filter, so that a script can tell whether the table is at such a version.
type script struct {
	// Table and Filter are as in a feed. Layout is the digest of one.
	Table, Filter, Layout string
	Bare                  bool
	// Token is random, because a store that was restored from a backup gives out its numbers again.
	// It is "" for the records of an export that was not for this table, which bring it to no version.
	Token string
	// After is the number of the export that the script builds on, at the version Since. Both are 0 if it has every record.
	After, Since int
	Version      int
	// LastExported is the highest record that an earlier release may have written. A row past it is from a history that the store has lost.
	LastExported int
	Removals     []removal

	layout *layout
}

func (s *script) isWhole() bool { return s.After == 0 }

func scriptKey(event int) []byte { return rowKey(scriptRow, "", keyNumber(event)) }

// removal is records that leave a table, unless one of some other filters has put them in the same database.
type removal struct {
	Records storedBitmap
	Unless  []string
}

// reach is what the scripts of one filter have put in a table, with New or without.
type reach struct {
	Filter string
	// Ever holds the records of any script, and Latest those that the last one left, at Version.
	Ever, Latest storedBitmap
	Version      int
}

// planScript decides what an SQL export must say, given that Selection is all that its table should hold.
func (e *Snapshot) planScript(ctx context.Context, options Options) error {
	var tables *layout
	err := e.store.View(ctx, func(t *store.Tx) (err error) {
		if was := get[*script](t.DB, scriptKey(options.Repeat), nil); was != nil && (options.Table == "" || options.Table == was.Table) {
			e.script, was.layout = was, layoutOf(t.DB, was.Layout)
			return nil
		}
		number, err := e.chooseSchema(t)
		if number != 0 {
			tables = e.presentLayout(t.DB, number)
		}
		return err
	})
	if err != nil || tables == nil {
		return err
	}
	wanted := e.Selection
	e.Selection = wanted.Among(e.touched)
	if err := tables.grow(ctx, e); err != nil {
		return err
	}
	s := &script{
		Table: e.feed.Table, Filter: e.feed.Filter, Layout: digest(tables), Bare: options.Bare,
		Version: wanted.Seen(), layout: tables,
	}
	e.script, e.feed.Schema, e.feed.Columns = s, tables.Schema, digest(tables.Tables)
	// Old rows may have values for new columns.
	if e.feed.Columns == e.earlier.Columns && e.Selection.Len() < wanted.Len() {
		s.After, s.Since = e.earlier.Event, e.earlier.Version
	} else {
		e.Selection, e.touched = wanted, e.numbers.Bitmap()
	}
	if options.New {
		e.withdraw()
		e.feed.Held.And(wanted.Bitmap())
	}
	// The store learns of the script first, since it may be run even if this process dies before it finishes.
	return e.store.File().Update(ctx, e.store.Within(ctx, func(t *store.Tx) error {
		put(t.DB, rowKey(digestRow, "", s.Layout), tables)
		put(t.DB, rowKey(layoutRow, s.Table, keyNumber(tables.Schema)), s.Layout)
		s.LastExported = get(t.DB, []byte(db.LastExportedAtUpgrade), e.feed.LastRecord)
		if options.Repeat == 0 {
			const tokenLength = 12
			s.Token = rand.Text()[:tokenLength]
			t.DB.Put(db.Deliveries, rowKey(tokenRow, s.Table, keyNumber(s.Version), s.Token), nil)
			e.planRemovals(t, wanted.Bitmap())
		}
		return nil
	}))
}

func layoutOf(t *db.Tx, digest string) *layout {
	return get[*layout](t, rowKey(digestRow, "", digest), nil)
}

// presentLayout returns the table's. A new one has no tables yet, but has any versions that an earlier release may have laid out.
func (e *Snapshot) presentLayout(t *db.Tx, schema int) *layout {
	if known := get(t, rowKey(layoutRow, e.feed.Table, keyNumber(schema)), ""); known != "" {
		return layoutOf(t, known)
	}
	return &layout{Schema: schema, Versions: get[[]store.ProfileID](t, []byte(db.VersionsAtUpgrade), nil)}
}

// chooseSchema returns the number of the table's schema, or 0 if there is no telling.
func (e *Snapshot) chooseSchema(t *store.Tx) (int, error) {
	needed := e.allowed.judging(e.Selection.Bitmap())
	if !e.earlier.Held.IsEmpty() {
		needed = append(needed, e.profiles.ofSchema(e.earlier.Schema)...)
	}
	if len(needed) > 0 {
		return needed[0].SchemaNumber, needed.checkOneSchema()
	}
	// With no record to write, there may still be some to delete.
	hasHadScript := func(use store.ProfileUse) bool { return t.DB.Get(db.Deliveries, e.reachKey(use.SchemaNumber)) != nil }
	for _, likely := range []profiles{e.allowed.where(hasHadScript), e.allowed.judging(e.feed.Matched.Bitmap), e.allowed} {
		if len(likely) > 0 && likely.checkOneSchema() == nil {
			return likely[0].SchemaNumber, nil
		}
	}
	return 0, nil
}

func (e *Snapshot) reachKey(schema int) []byte {
	return rowKey(reachRow, e.feed.Table, keyNumber(schema), e.feed.Filter)
}

// planRemovals deletes the touched records that no filter could want, and those that have left this one.
func (e *Snapshot) planRemovals(t *store.Tx, wanted *roaring.Bitmap) {
	s := e.script
	own := get(t.DB, e.reachKey(s.layout.Schema), reach{Filter: s.Filter, Ever: noRecords()})
	own.Ever.Or(wanted)
	own.Latest, own.Version = storedBitmap{wanted}, s.Version
	put(t.DB, e.reachKey(s.layout.Schema), own)

	eligible := roaring.And(e.approved, e.profiles.ofSchema(s.layout.Schema).records())
	left := roaring.AndNot(roaring.FastAnd(e.touched, eligible, own.Ever.Bitmap), wanted)
	s.Removals = []removal{{Records: storedBitmap{roaring.Or(roaring.AndNot(e.touched, eligible), left)}}}
	if left.IsEmpty() {
		return
	}
	for _, row := range t.DB.Rows(db.Deliveries, rowKey(reachRow, s.Table, keyNumber(s.layout.Schema))) {
		other := db.Decode[reach](t.DB, row)
		taken := roaring.And(left, other.Latest.Bitmap)
		taken.AndNot(t.ChangedAfter(other.Version, taken)) // its next script writes those again
		for _, r := range s.Removals {
			if spared := roaring.And(r.Records.Bitmap, taken); !spared.IsEmpty() {
				r.Records.AndNot(spared)
				s.Removals = append(s.Removals, removal{storedBitmap{spared}, append(slices.Clip(r.Unless), other.Filter)})
			}
		}
	}
}

// tokens returns those of the store's scripts for the table, from the version Since to the script's own.
func (s *script) tokens(t *db.Tx) (tokens []string) {
	prefix := rowKey(tokenRow, s.Table)
	first := rowKey(tokenRow, s.Table, keyNumber(s.Since))
	for key := range t.RowsBefore(db.Deliveries, rowKey(tokenRow, s.Table, keyNumber(s.Version+1))) {
		if bytes.Compare(key, first) < 0 {
			break
		}
		tokens = append(tokens, string(key[len(prefix)+db.NumberSize:]))
	}
	return tokens
}

// strangers lists some of the approved records that have another schema than the table.
func (e *Snapshot) strangers() string {
	const enough = 100
	others := roaring.AndNot(e.approved, e.profiles.ofSchema(e.script.layout.Schema).records())
	list := []string{"0"} // IN takes no empty list
	for number := range index.Members(e.numbers.Among(others).Slice(0, enough).Bitmap()) {
		list = append(list, strconv.Itoa(number))
	}
	return strings.Join(list, ", ")
}
