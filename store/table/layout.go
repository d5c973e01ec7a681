package table

import (
	"context"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// Layout is the columns of a selection. Where its schemas leave keys open, it learns them from
// the rows that it reads, so it is not safe for concurrent use. The zero Layout is ready.
type Layout struct {
	root     *schema.Field
	profiles []store.ProfileID
	hasModel bool
	// long has the long rows whose values have been read, by number, so that scrolling does not read them again.
	long map[int]Row
}

const (
	// longestAtOnce is the size of the largest response that Read parses. A screen of larger ones would not be read within a key.
	longestAtOnce = 64 << 10
	// mostLongBytes bounds the long responses whose values are held together. As trees they take several times that.
	mostLongBytes = 16 << 20
)

// IsLong reports whether the row's value is one that Read leaves for ReadLong.
func (r *Row) IsLong() bool { return r.Length() > longestAtOnce }

// Read returns the rows of some of a selection's records, in the order given, and the columns so far.
func (l *Layout) Read(ctx context.Context, s *store.Store, selection store.Selection, numbers []uint32) ([]Row, []Column, error) {
	wanted, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		l.follow(s.SchemasOf(t, selection.Bitmap()))
		return t.Select(roaring.BitmapOf(numbers...)), nil
	})
	if err != nil {
		return nil, nil, err
	}
	read, err := s.Rows(ctx, wanted, 0, wanted.Len())
	if err != nil {
		return nil, nil, err
	}
	rows := make([]Row, len(numbers))
	for i, number := range numbers {
		at, _ := wanted.Find(int(number))
		row := &rows[i]
		row.Row, l.hasModel = read[at], l.hasModel || read[at].Model != ""
		switch earlier, known := l.long[row.Number]; {
		case !row.IsLong():
			l.parse(row)
		case known && !row.ChangedSince(&earlier.Row):
			row.Tree = earlier.Tree
		default:
			row.Unread = true
		}
	}
	return rows, l.columns(), nil
}

// follow starts the columns afresh when the schemas are no longer the same.
func (l *Layout) follow(uses []store.SchemaUse) {
	profiles := make([]store.ProfileID, len(uses))
	for i := range uses {
		profiles[i] = uses[i].ID
	}
	if l.root == nil || !slices.Equal(profiles, l.profiles) {
		l.root, l.profiles, l.long = schema.Fields(store.Roots(uses)...), profiles, nil
	}
}

// parse gives a row its value, and learns from it the keys that the schemas leave open.
func (l *Layout) parse(row *Row) {
	row.Tree, row.Unread = store.Tree(row.Value(math.MaxInt)), false
	if row.Fault == "" && row.Tree != nil {
		l.root.Walk(row.Tree, func(*schema.Field, *tree.Node) {})
	}
}

// longNear returns the indexes of as many long rows as can be held, the nearest to the one at the cursor first.
func longNear(rows []Row, cursor int) (indexes []int) {
	for i := range rows {
		if rows[i].IsLong() {
			indexes = append(indexes, i)
		}
	}
	distance := func(i int) int { return max(i-cursor, cursor-i) }
	slices.SortStableFunc(indexes, func(a, b int) int { return distance(a) - distance(b) })
	size := 0
	for count, i := range indexes {
		if size += rows[i].Length(); size > mostLongBytes && count > 0 {
			return indexes[:count]
		}
	}
	return indexes
}

// LacksValues reports whether ReadLong has anything left to do.
func LacksValues(rows []Row, cursor int) bool {
	return slices.ContainsFunc(longNear(rows, cursor), func(i int) bool { return rows[i].Unread })
}

// ReadLong reads one more value of the rows that Read gave, the nearest to the one at the cursor, and
// lets go of those that are too far from it. It returns a changed copy of the rows, and the columns so far.
func (l *Layout) ReadLong(rows []Row, cursor int) ([]Row, []Column) {
	rows, near := slices.Clone(rows), longNear(rows, cursor)
	if next := slices.IndexFunc(near, func(i int) bool { return rows[i].Unread }); next >= 0 {
		l.parse(&rows[near[next]])
	}
	l.long = map[int]Row{}
	for i := range rows {
		switch row := &rows[i]; {
		case !row.IsLong() || row.Unread:
		case slices.Contains(near, i):
			l.long[row.Number] = *row
		default:
			row.Tree, row.Unread = nil, true
		}
	}
	return rows, l.columns()
}

func (l *Layout) columns() []Column {
	columns := append([]Column{ID}, columnsAt(l.root)...)
	if l.hasModel {
		columns = append(columns, Model)
	}
	return columns
}

func columnsAt(p *schema.Field) (columns []Column) {
	own := Column{Name: string(p.Path), Heading: p.Path.Label()}
	if p.HoldsValues() {
		columns = append(columns, own)
	}
	for _, member := range p.Members {
		columns = append(columns, columnsAt(member)...)
	}
	switch {
	case p.Each == nil:
	case len(p.Each.Children()) == 0: // a list of plain values fits in a cell
		columns = append(columns, columnsAt(p.Each)...)
	default:
		own.Inside = columnsAt(p.Each)
		columns = append(columns, own)
	}
	return columns
}
