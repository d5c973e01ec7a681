// Package table lays records out as rows and their fields as columns, and sorts them by one.
// It reads only the rows around a cursor, and writes nothing.
package table

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/seam/seam/engine/schema"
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

// Path returns the name of a column that is data.
func (c *Column) Path() tree.Path { return tree.Path(c.Name) }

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
	for value := range c.Path().Values(row.Tree()) {
		if value.Kind != tree.Null {
			values = append(values, value)
		}
		if len(values) == most {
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

// Layout works out the columns of a selection. Where its schemas leave keys open, it learns them
// from each window that it is shown. The zero Layout is ready, and is safe for concurrent use.
type Layout struct {
	mu sync.Mutex
	// fields are those of the profiles that the selection has.
	fields    *schema.Field
	profiles  []store.ProfileID
	selection store.Selection
	hasModel  bool
	// walked has the values of the last window, so that a long one is not walked at each key.
	walked map[*tree.Node]bool
}

// Columns returns the columns so far, with those of a window's rows.
func (l *Layout) Columns(ctx context.Context, s *store.Store, w Window) ([]Column, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.followSchemas(ctx, s, w.selection); err != nil {
		return nil, err
	}
	before := l.walked
	l.walked = map[*tree.Node]bool{}
	for i := range w.held {
		row := &w.held[i]
		value := row.Tree()
		if value != nil && row.Fault == "" && !before[value] {
			l.fields.Walk(value, func(*schema.Field, *tree.Node) {})
		}
		l.walked[value] = true
		l.hasModel = l.hasModel || row.Model != ""
	}
	columns := append([]Column{ID}, columnsAt(l.fields)...)
	if l.hasModel {
		columns = append(columns, Model)
	}
	return columns, nil
}

// followSchemas starts the columns afresh when the schemas are no longer the same.
func (l *Layout) followSchemas(ctx context.Context, s *store.Store, selection store.Selection) error {
	if l.fields != nil && selection.Is(l.selection) {
		return nil
	}
	uses, err := store.Read(ctx, s, func(t *store.Tx) ([]store.SchemaUse, error) { return t.SchemasOf(selection.Bitmap()), nil })
	if err != nil {
		return err
	}
	profiles := make([]store.ProfileID, len(uses))
	for i := range uses {
		profiles[i] = uses[i].ID
	}
	if l.fields == nil || !slices.Equal(profiles, l.profiles) {
		l.fields, l.profiles, l.walked = schema.Fields(store.Roots(uses)...), profiles, nil
	}
	l.selection = selection
	return nil
}

func columnsAt(field *schema.Field) (columns []Column) {
	own := Column{Name: string(field.Path), Heading: field.Path.Label()}
	if field.HoldsValues() {
		columns = append(columns, own)
	}
	for _, member := range field.Members {
		columns = append(columns, columnsAt(member)...)
	}
	switch {
	case field.Each == nil:
	case len(field.Each.Children()) == 0: // a list of plain values fits in a cell
		columns = append(columns, columnsAt(field.Each)...)
	default:
		own.Inside = columnsAt(field.Each)
		columns = append(columns, own)
	}
	return columns
}
