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
	cursor := value.Cursor()
	c.fillNext(row, &cursor)
}

func (c *Column) fillNext(row *Row, cursor *tree.Cursor) {
	kind := cursor.Kind()
	if kind == tree.Object && !c.whole {
		c.fillObject(row, cursor)
		return
	}
	switch value := cursor.Value(); {
	case kind == tree.Null:
	case kind == tree.Array && c.Items != nil:
		if c.Holds&schema.Array != 0 { // the cell held lists before they came to be spread
			row.Cells[c.cell] = CellOf(value)
		}
		row.Lists = append(row.Lists, List{c, value})
	case kind == tree.Array && c.spreads, !c.hasCell:
		row.Strays = append(row.Strays, Stray{c.Path, CellOf(value)})
	default:
		row.Cells[c.cell] = CellOf(value)
	}
}

// fillObject spreads an object over its members. Its own cell has it too if that held objects before, or if it is empty.
func (c *Column) fillObject(row *Row, cursor *tree.Cursor) {
	if c.cell >= 0 {
		if object := new(*cursor).Value(); object == "{}" || c.Holds&schema.Object != 0 {
			row.Cells[c.cell] = CellOf(object)
		}
	}
	next := 0 // keys mostly come in the order of the columns
	for cursor.Enter(); cursor.More(); {
		key := cursor.Key(tree.Object)
		if next >= len(c.members) || c.members[next].key != key {
			member := c.byKey[key]
			if member == nil {
				row.Strays = append(row.Strays, Stray{c.Path.Child(key), CellOf(cursor.Value())})
				continue
			}
			next = member.index
		}
		c.members[next].fillNext(row, cursor)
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
	// cursor is before the next value. row and items are those of the last.
	cursor tree.Cursor
	row    Row
	items  []int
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
	t.cursor = value.Cursor()
	return t.walkNext(emit)
}

func (t *Table) walkNext(emit Emit) error {
	t.row.Reset(len(t.Cells))
	t.Root.fillNext(&t.row, &t.cursor)
	if err := emit(t.index, t.items, &t.row); err != nil {
		return err
	}
	for _, list := range t.row.Lists {
		below := t.below[list.Column]
		below.items = append(append(below.items[:0], t.items...), 0)
		below.cursor = list.Value.Cursor()
		for below.cursor.Enter(); below.cursor.More(); {
			below.items[t.Depth]++
			if err := below.walkNext(emit); err != nil {
				return err
			}
		}
	}
	return nil
}
