package grid

import (
	"math"
	"slices"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Declare adds the keys that a schema names, in its order, so that they are there even if no record has them.
//
// Types that refer to each other have endless keys, so only the first that a path meets is spread.
// Types that share others can have millions, so the levels are taken in turn, while there is room.
func (c *Column) Declare(root *schema.Shape) {
	type pending struct {
		column *Column
		shape  *schema.Shape
		// inCycle means that a shape above this one contains itself.
		inCycle bool
	}
	cycles := cycleFinder{}
	for queue := []pending{{c, root, false}}; len(queue) > 0; queue = queue[1:] {
		column, shape, inCycle := queue[0].column, queue[0].shape, queue[0].inCycle
		column.allow(shape)
		if cycles.containsItself(shape) {
			if inCycle {
				continue
			}
			// A list is not spread without its items, so it leaves the first turn to them.
			inCycle = !shape.WantsList() || itemsOf(shape).WantsList()
		}
		properties := shape.Properties()
		if shape.Types()&schema.Object != 0 && (column == c || c.shared.columns+len(properties) <= maxColumns/2) {
			for _, property := range properties {
				if member := column.member(property.Name); member != nil {
					queue = append(queue, pending{member, property.Shape, inCycle})
				}
			}
		}
		isList := shape.Types()&schema.Array != 0 && (shape.Types() != schema.AnyType || itemsOf(shape) != nil)
		if isList && column.items() != nil {
			queue = append(queue, pending{column.Items, itemsOf(shape), inCycle})
		}
	}
}

func (c *Column) allow(shape *schema.Shape) {
	if c.Types == 0 {
		c.Format = shape.Format()
	} else if c.Format != shape.Format() {
		c.Format = ""
	}
	c.Types |= shape.Types()
}

// itemsOf returns the shape of a list's items, past any that the schema names by position.
func itemsOf(shape *schema.Shape) *schema.Shape { return shape.Item(math.MaxInt) }

type cycleFinder map[*schema.Shape]bool

func (known cycleFinder) containsItself(shape *schema.Shape) bool {
	if _, ok := known[shape]; !ok && shape != nil {
		known[shape] = reaches(shape)
	}
	return known[shape]
}

func reaches(start *schema.Shape) bool {
	const mostShapes = 10_000 // unions can multiply them, and so many are as good as endless
	seen := map[*schema.Shape]bool{nil: true}
	for queue := []*schema.Shape{start}; len(queue) > 0; queue = queue[1:] {
		parts := []*schema.Shape{itemsOf(queue[0])}
		for _, property := range queue[0].Properties() {
			parts = append(parts, property.Shape)
		}
		for _, part := range parts {
			// A schema's root and a reference to it are two shapes, with the same properties.
			isStart := part == start || len(start.Properties()) > 0 && slices.Equal(part.Properties(), start.Properties())
			if isStart || len(seen) > mostShapes {
				return true
			}
			if !seen[part] {
				seen[part], queue = true, append(queue, part)
			}
		}
	}
	return false
}

// Keep gives the place at path the cell that an earlier export gave it. That goes on holding values of
// the same types, even if they are now spread as well. Unless mayGrow, an object there stays in its cell alone.
func (c *Column) Keep(path tree.Path, holds schema.Types, mayGrow bool) {
	for _, step := range path.Steps() {
		if step == tree.Wildcard && c.Items != nil {
			c = c.Items
		} else {
			c = c.member(step)
		}
		if c == nil {
			return
		}
	}
	c.hasCell, c.Types, c.Holds = true, c.Types|holds, holds
	if !mayGrow && holds&schema.Object != 0 {
		c.keepWhole()
	}
}

// Freeze makes the declared columns final, so that they are the same whatever the records hold.
// Only lists of objects keep their Items.
func (c *Column) Freeze() {
	if c.Items == nil || len(c.Items.members) == 0 {
		c.dropItems()
	}
	unspread := c.Types &^ schema.Null
	if len(c.members) == 0 && c.Items == nil {
		c.Holds |= unspread
		c.keepWhole()
		return
	}
	if len(c.members) > 0 {
		unspread &^= schema.Object
	}
	if c.Items != nil {
		unspread &^= schema.Array
		c.Items.Freeze()
	}
	// A schema that names keys and no type is meant for objects.
	c.hasCell = c.hasCell || unspread != 0 && c.Types != schema.AnyType
	c.Holds |= unspread
	for _, member := range c.members {
		member.Freeze()
	}
}

// Infer is Observe for values that have no schema. It also notes their types.
func (c *Column) Infer(value tree.Raw) {
	c.Observe(value)
	c.noteTypes(value)
}

func (c *Column) noteTypes(value tree.Raw) {
	c.Types |= schema.TypeOf(&tree.Node{Kind: value.Kind(), Text: value.Text()})
	if value.Kind() == tree.Number {
		c.Types |= schema.Number // a later export may have a fraction here
	}
	if value.Kind() != tree.Object {
		return
	}
	for key, value := range value.Children() {
		if member := c.byKey[key]; member != nil {
			member.noteTypes(value)
		}
	}
}
