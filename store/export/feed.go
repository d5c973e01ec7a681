package export

import (
	"fmt"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// feed is the exports of new records that have one filter, and go to one SQL table or to files.
// It says how the store stood at the last of them, so that the next need look only at what has happened since.
type feed struct {
	// Table is "" for files. Filter is a digest, since a filter may quote what is later purged.
	Table, Filter string
	// Event is the number of the last export, or 0. Version and LastRecord are those of the store that it read.
	Event, Version, LastRecord int
	// Matched are the records that the filter matched, in any state. Held are those that the feed is to withdraw, if need be.
	Purged, Matched, Held storedBitmap
	// Schema is the number of the table's schema, and Columns a digest of its columns.
	Schema  int
	Columns string
}

// newFeed returns the feed of an export as it is before its first.
func newFeed(options Options) *feed {
	f := &feed{Table: options.sqlTable(), Purged: noRecords(), Matched: noRecords(), Held: noRecords()}
	// Bare rows do not bring a table with all its columns up to date.
	f.Filter = digest([]string{options.Filter.String(), strconv.FormatBool(options.Bare && f.Table != "")})
	return f
}

func (f *feed) key() []byte { return rowKey(feedRow, f.Table, f.Filter) }

// advance returns the feed as the store now stands, and the records that have been loaded, changed or purged since.
func (f *feed) advance(t *store.Tx) (next *feed, touched *roaring.Bitmap) {
	next = new(*f)
	next.Version, next.LastRecord = t.Version(), t.LastRecord()
	next.Purged.Bitmap = roaring.AndNot(index.Span(1, next.LastRecord+1), t.Index.LookUp(index.All))
	touched = t.ChangedAfter(f.Version, index.Span(1, f.LastRecord+1))
	touched.Or(index.Span(f.LastRecord+1, next.LastRecord+1))
	touched.Or(roaring.AndNot(next.Purged.Bitmap, f.Purged.Bitmap))
	return next, touched
}

// rowKind starts each key of the store's table of deliveries.
type rowKind byte

const (
	feedRow   rowKind = 'f' // table, filter: a feed
	reachRow  rowKind = 'r' // table, schema, filter: a reach
	layoutRow rowKind = 'l' // table, schema: the digest of its present layout
	digestRow rowKind = 'd' // digest: a layout
	tokenRow  rowKind = 't' // table, version, token: nothing
	scriptRow rowKind = 's' // event: a script
)

func rowKey(kind rowKind, table string, rest ...string) []byte {
	key := append([]byte{byte(kind)}, digest(table)...)
	for _, part := range rest {
		key = append(key, part...)
	}
	return key
}

// keyNumber spells a number so that keys sort by it.
func keyNumber(number int) string { return string(db.Key(number)) }

// get returns otherwise for a row that is absent.
func get[T any](t *db.Tx, key []byte, otherwise T) T {
	row := t.Get(db.Deliveries, key)
	if row == nil {
		return otherwise
	}
	return db.Decode[T](t, row)
}

func put[T any](t *db.Tx, key []byte, value T) { t.Put(db.Deliveries, key, db.EncodeJSON(value)) }

func digest[T any](value T) string { return fmt.Sprintf("%016x", xxhash.Sum64(db.EncodeJSON(value))) }

type storedBitmap struct{ *roaring.Bitmap }

func noRecords() storedBitmap { return storedBitmap{roaring.New()} }

func (b storedBitmap) MarshalText() ([]byte, error) {
	packed := b.Clone()
	packed.RunOptimize()
	text, err := packed.ToBase64()
	return []byte(text), err
}

func (b *storedBitmap) UnmarshalText(text []byte) error {
	b.Bitmap = roaring.New()
	_, err := b.FromBase64(string(text))
	return err
}
