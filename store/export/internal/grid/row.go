package grid

import (
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/tree"
)

// Cell is one value. Text is a string's content, and the JSON of anything else but null.
type Cell struct {
	Kind tree.Kind
	Text string
}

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

func cellOf(value *gjson.Result) Cell {
	switch value.Type {
	case gjson.Null:
		return Cell{}
	case gjson.String:
		return Cell{tree.String, value.Str}
	case gjson.Number:
		return Cell{tree.Number, value.Raw}
	case gjson.True, gjson.False:
		return Cell{tree.Bool, value.Raw}
	}
	if value.Raw[0] == '[' {
		return Cell{tree.Array, value.Raw}
	}
	return Cell{tree.Object, value.Raw}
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
	Value  gjson.Result
}

// Stray is a value, with a pointer to it like that of a Column.
type Stray struct {
	Pointer string
	Cell
}

// Reset empties the row, and gives it a number of cells.
func (r *Row) Reset(cells int) {
	r.Cells, r.Lists, r.Strays = append(r.Cells[:0], make([]Cell, cells)...), r.Lists[:0], r.Strays[:0]
}

// Fill adds the value at c to a row of the layout that c was last given.
func (c *Column) Fill(row *Row, value *gjson.Result) {
	cell := cellOf(value)
	switch {
	case cell.Kind == tree.Null:
	case cell.Kind == tree.Object && !c.whole && (cell.Text != "{}" || c.cell < 0):
		c.fillMembers(row, value)
	case cell.Kind == tree.Array && c.Items != nil:
		row.Lists = append(row.Lists, List{c, *value})
	case cell.Kind == tree.Array && c.spreads, !c.hasCell && cell.Kind != tree.Object:
		row.Strays = append(row.Strays, Stray{c.Pointer, cell})
	default:
		row.Cells[c.cell] = cell
	}
}

func (c *Column) fillMembers(row *Row, object *gjson.Result) {
	next := 0 // keys mostly come in the order of the columns
	object.ForEach(func(key, value gjson.Result) bool {
		if next < len(c.members) && c.members[next].key == key.Str {
			c.members[next].Fill(row, &value)
			next++
		} else if member := c.byKey[key.Str]; member != nil {
			member.Fill(row, &value)
		} else {
			row.Strays = append(row.Strays, Stray{tree.Join(c.Pointer, key.Str), cellOf(&value)})
		}
		return true
	})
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
	row   Row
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
func (t *Table) Walk(value gjson.Result, emit Emit) error {
	return t.walk(&value, make([]int, 0, 4), emit)
}

func (t *Table) walk(value *gjson.Result, items []int, emit Emit) error {
	t.row.Reset(len(t.Cells))
	t.Root.Fill(&t.row, value)
	err := emit(t.index, items, &t.row)
	for i := 0; err == nil && i < len(t.row.Lists); i++ {
		below, items := t.below[t.row.Lists[i].Column], append(items, 0)
		t.row.Lists[i].Value.ForEach(func(_, item gjson.Result) bool {
			items[t.Depth]++
			err = below.walk(&item, items, emit)
			return err == nil
		})
	}
	return err
}
