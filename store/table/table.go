// Package table lays records out as rows and their fields as columns, and sorts them by one.
// It writes nothing, and imports store and filter.
package table

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/place"
)

// Column is one thing that each record may have.
type Column struct {
	// Name is what a filter calls it: id, model, or a path with * for a list's items.
	Name    string
	Heading string
	// Inside are the columns that a list of objects opens into. Its own cell is the list.
	Inside []Column

	steps []string
}

// The columns that are not data.
var (
	ID    = Column{Name: string(filter.ID), Heading: "id"}
	Model = Column{Name: string(filter.Model), Heading: "model"}
)

// IsData reports whether the column is a part of the records' values.
func (c *Column) IsData() bool { return c.Name != ID.Name && c.Name != Model.Name }

// Row is a record with its value. That is nil if it has none, or if TooLong is set.
type Row struct {
	store.Row
	Tree    *tree.Node
	TooLong bool
}

// Values returns what a row has in the column: several values for the items of a list, and none for null.
func (c *Column) Values(row *Row) (values []*tree.Node) {
	var collect func(n *tree.Node, steps []string)
	collect = func(n *tree.Node, steps []string) {
		switch {
		case n == nil || n.Kind == tree.Null:
		case len(steps) == 0:
			values = append(values, n)
		case steps[0] != place.Any:
			collect(n.Member(steps[0]), steps[1:])
		default:
			for i := range n.Children {
				collect(&n.Children[i], steps[1:])
			}
		}
	}
	if c.IsData() {
		collect(row.Tree, c.steps)
	} else if text := c.label(row.ID, row.Model); text != "" {
		values = append(values, &tree.Node{Kind: tree.String, Text: text})
	}
	return values
}

func (c *Column) label(id, model string) string {
	if c.Name == ID.Name {
		return id
	}
	return model
}

// Where returns the filter for the records that have a value in the column. Nil stands for none.
func (c *Column) Where(value *tree.Node) filter.Filter {
	switch {
	case !c.IsData() && value == nil:
		return filter.WhereAny(c.Name).Not()
	case !c.IsData():
		return filter.Where(c.Name, value.Text)
	case value == nil:
		return filter.WhereAny(c.Name).Not()
	}
	return filter.WhereData(c.Name, value)
}

// Layout is the columns of a selection. Where its schemas leave keys open, it learns them from
// the rows that it reads, so it is not safe for concurrent use. The zero Layout is ready.
type Layout struct {
	root     *place.Place
	profiles []store.ProfileID
	hasModel bool
}

// longestRead is the size of the largest response that a row shows. A screen of larger ones could not be read within a key.
const longestRead = 64 << 10

// Read returns the rows of some of a selection's records, in the order given, and the columns so far.
func (l *Layout) Read(ctx context.Context, s *store.Store, selection store.Selection, numbers []uint32) ([]Row, []Column, error) {
	wanted, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		uses := s.SchemasOf(t, selection.Bitmap())
		profiles := make([]store.ProfileID, len(uses))
		for i := range uses {
			profiles[i] = uses[i].ID
		}
		if l.root == nil || !slices.Equal(profiles, l.profiles) {
			l.root, l.profiles = place.Of(store.Roots(uses)...), profiles
		}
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
		value := read[at].Value(longestRead)
		rows[i] = Row{Row: read[at], Tree: store.Tree(value), TooLong: value == nil && read[at].Err == nil && read[at].Fault == ""}
		if l.hasModel = l.hasModel || read[at].Model != ""; read[at].Fault == "" {
			l.root.Walk(gjson.ParseBytes(value), func(*place.Place, gjson.Result) {})
		}
	}
	columns := append([]Column{ID}, columnsAt(l.root)...)
	if l.hasModel {
		columns = append(columns, Model)
	}
	return rows, columns, nil
}

func columnsAt(p *place.Place) (columns []Column) {
	own := Column{Name: p.Path, Heading: place.Label(p.Path)}
	if own.steps, _ = tree.Split(p.Path); p.IsField() {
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
