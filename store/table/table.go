// Package table lays records out as rows and their fields as columns, and sorts them by one.
// It writes nothing, and imports store and filter.
package table

import (
	"math"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
)

// Column is one thing that each record may have.
type Column struct {
	// Name is what a filter calls it: id, model, or a path with * for a list's items.
	Name    string
	Heading string
	// Inside are the columns that a list of objects opens into. Its own cell is the list.
	Inside []Column
}

// The columns that are not data.
var (
	ID    = Column{Name: string(filter.ID), Heading: "id"}
	Model = Column{Name: string(filter.Model), Heading: "model"}
)

// IsData reports whether the column is a part of the records' values.
func (c *Column) IsData() bool { return c.Name != ID.Name && c.Name != Model.Name }

// Row is a record with its value. That is nil if it has none, or if Unread is set.
type Row struct {
	store.Row
	Tree *tree.Node
	// Unread means that the response is long, and is left for Layout.ReadLong.
	Unread bool
}

// Values returns what a row has in the column: several values for the items of a list, and none for null.
func (c *Column) Values(row *Row) []*tree.Node { return c.FirstValues(row, math.MaxInt) }

// FirstValues is Values up to a count, however long the row's lists are.
func (c *Column) FirstValues(row *Row, most int) (values []*tree.Node) {
	if !c.IsData() {
		if text := c.label(row.ID, row.Model); text != "" {
			values = append(values, &tree.Node{Kind: tree.String, Text: text})
		}
		return values
	}
	for value := range tree.Path(c.Name).Values(row.Tree) {
		if value.Kind != tree.Null {
			values = append(values, value)
		}
		if len(values) >= most {
			break
		}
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
	case value == nil:
		return filter.WhereAny(c.Name).Not()
	case !c.IsData():
		return filter.Where(c.Name, value.Text)
	}
	return filter.WhereData(c.Name, value)
}
