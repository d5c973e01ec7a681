package grid

import (
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Cell is one value. Text is a string's content, and the JSON of anything else but null.
type Cell struct {
	Kind tree.Kind
	Text string
}

// CellOf returns a value as a cell.
func CellOf(value tree.Raw) Cell { return Cell{value.Kind(), value.Text()} }

// AppendJSON appends the cell's value.
func (c Cell) AppendJSON(dst []byte) []byte {
	switch c.Kind {
	case tree.String:
		return tree.AppendString(dst, c.Text)
	case tree.Null:
		return append(dst, "null"...)
	default:
		return append(dst, c.Text...)
	}
}

// Row is a value, taken apart.
type Row struct {
	Cells []Cell
	// Lists holds the lists whose items get rows of their own.
	Lists []List
	// Strays holds the parts that have no column.
	Strays []Stray
}

// List is a list at a column that has Items.
type List struct {
	Column *Column
	Value  tree.Raw
}

// Stray is a value, with a path to it like that of a Column.
type Stray struct {
	Path tree.Path
	Cell
}

// Reset empties the row, and gives it a number of cells.
func (r *Row) Reset(cells int) {
	r.Cells, r.Lists, r.Strays = append(r.Cells[:0], make([]Cell, cells)...), r.Lists[:0], r.Strays[:0]
}

// Fill adds the value at c to a row of the layout that c was last given.
func (c *Column) Fill(row *Row, value tree.Raw) {
	switch kind := value.Kind(); {
	case kind == tree.Null:
	case kind == tree.Object && !c.whole && (value != "{}" || c.cell < 0):
		c.fillKept(row, value, schema.Object)
		c.fillMembers(row, value)
	case kind == tree.Array && c.Items != nil:
		c.fillKept(row, value, schema.Array)
		row.Lists = append(row.Lists, List{c, value})
	case kind == tree.Array && c.spreads, !c.hasCell && kind != tree.Object:
		row.Strays = append(row.Strays, Stray{c.Path, CellOf(value)})
	default:
		row.Cells[c.cell] = CellOf(value)
	}
}

// fillKept fills a cell that held such values whole, before they came to be spread.
func (c *Column) fillKept(row *Row, value tree.Raw, spread schema.Types) {
	if c.Holds&spread != 0 {
		row.Cells[c.cell] = CellOf(value)
	}
}

func (c *Column) fillMembers(row *Row, object tree.Raw) {
	next := 0 // keys mostly come in the order of the columns
	for key, value := range object.Children() {
		if next >= len(c.members) || c.members[next].key != key {
			member := c.byKey[key]
			if member == nil {
				row.Strays = append(row.Strays, Stray{c.Path.Child(key), CellOf(value)})
				continue
			}
			next = member.index
		}
		c.members[next].Fill(row, value)
		next++
	}
}

// Table is the rows of one place: the whole values, or the items of one list.
type Table struct {
	Layout
	// Root is the place that a row holds, and Depth counts the lists around it.
	Root  *Column
	Depth int

	// index is its place among the Tables, and below holds the table of each of its Lists.
	index int
	below map[*Column]*Table
	// row and items are those of the last value.
	row   Row
	items []int
}

// Tables lays out a table for the value at c, and then one for each list in it, outer lists first.
func (c *Column) Tables() []*Table {
	tables := []*Table{{Root: c}}
	for i := 0; i < len(tables); i++ {
		table := tables[i]
		table.Layout, table.index, table.below = table.Root.LayOut(false), i, map[*Column]*Table{}
		for _, list := range table.Lists {
			table.below[list] = &Table{Root: list.Items, Depth: table.Depth + 1}
			tables = append(tables, table.below[list])
		}
	}
	return tables
}

// Emit takes a row, with the index of its table. items counts from 1 in each list around the row.
type Emit func(table int, items []int, row *Row) error

// Walk emits a value's row in t, and then the rows of its lists.
func (t *Table) Walk(value tree.Raw, emit Emit) error {
	t.row.Reset(len(t.Cells))
	t.Root.Fill(&t.row, value)
	if err := emit(t.index, t.items, &t.row); err != nil {
		return err
	}
	for _, list := range t.row.Lists {
		below := t.below[list.Column]
		below.items = append(append(below.items[:0], t.items...), 0)
		for _, item := range list.Value.Children() {
			below.items[t.Depth]++
			if err := below.Walk(item, emit); err != nil {
				return err
			}
		}
	}
	return nil
}
