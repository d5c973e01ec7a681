// Package grid lays JSON values out in columns and rows, for the formats that are tables.
// It imports only the engine's packages.
package grid

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// These bound what a schema or the data can call for, and so the memory of an export.
// An object or a list that would go beyond them is one JSON cell.
const (
	maxColumns = 1000
	maxLists   = 50
)

// Column is a place in the values. It may have a cell of its own, members, and items.
type Column struct {
	// Path leads here from the whole value, with * for each list. Keys are its other steps.
	Path tree.Path
	Keys []string
	// Types are those that the schemas allow here. Format is the one that they agree on.
	Types  schema.Types
	Format string
	// Holds are the types whose values go in its own cell, once it is frozen.
	Holds schema.Types
	// Items is the place of a list's items, if each gets a row.
	Items *Column

	// key and index place it among its object's members.
	key     string
	index   int
	members []*Column
	byKey   map[string]*Column
	// hasCell means that some value here is not spread over members or items, and whole that none is.
	hasCell, whole bool
	// spreads means that a list here is to have Items.
	spreads bool
	// cell is the index of its cell in a row, or -1.
	cell   int
	shared *shared
}

// shared is what all the columns of one value have in common.
type shared struct {
	columns, lists int
	spreads        func(list tree.Path) bool
}

// New returns the place of a whole value. spreads says of which lists each item gets a row.
func New(spreads func(list tree.Path) bool) *Column {
	return &Column{spreads: spreads(""), shared: &shared{spreads: spreads}}
}

// AllLists gives the items of every list rows.
func AllLists(tree.Path) bool { return true }

// NoLists keeps each list in one cell.
func NoLists(tree.Path) bool { return false }

func (c *Column) below(path tree.Path, keys []string) *Column {
	return &Column{Path: path, Keys: keys, spreads: c.shared.spreads(path), shared: c.shared}
}

// member returns the column for a key, or nil if there is no room for it.
func (c *Column) member(key string) *Column {
	if c.byKey[key] != nil || c.whole {
		return c.byKey[key]
	}
	if c.shared.columns >= maxColumns {
		c.keepWhole()
		return nil
	}
	if c.byKey == nil {
		c.byKey = map[string]*Column{}
	}
	key = strings.Clone(key)
	member := c.below(c.Path.Child(key), append(slices.Clip(c.Keys), key))
	member.key, member.index = key, len(c.members)
	c.members, c.byKey[key] = append(c.members, member), member
	c.shared.columns++
	return member
}

// items returns Items, or nil if a list here stays in its cell.
func (c *Column) items() *Column {
	if c.Items == nil && c.spreads {
		c.spreads = c.shared.lists < maxLists
		if c.spreads {
			c.Items = c.below(c.Path.Child(tree.Wildcard), c.Keys)
			c.shared.lists++
		}
	}
	return c.Items
}

func (c *Column) keepWhole() {
	for _, member := range c.members {
		member.keepWhole()
	}
	c.shared.columns -= len(c.members)
	c.dropItems()
	c.members, c.byKey, c.hasCell, c.whole = nil, nil, true, true
}

func (c *Column) dropItems() {
	if c.Items != nil {
		c.Items.keepWhole()
		c.shared.lists--
	}
	c.Items, c.spreads = nil, false
}

// Observe adds whatever columns a value needs.
func (c *Column) Observe(value tree.Raw) {
	switch kind := value.Kind(); {
	case kind == tree.Null:
	case kind == tree.Object && !c.whole:
		for key, value := range value.Children() {
			if member := c.member(key); member != nil {
				member.Observe(value)
			}
		}
	case kind == tree.Array && c.items() != nil:
		for _, item := range value.Children() {
			c.Items.Observe(item)
		}
	default:
		c.hasCell = true
	}
}

// IsEmpty reports whether nothing is known of what the place holds.
func (c *Column) IsEmpty() bool { return !c.hasCell && len(c.members) == 0 && c.Items == nil }

// Layout is the cells and the lists of one kind of row.
type Layout struct {
	Cells, Lists []*Column
}

// LayOut numbers the cells of a row that holds the value at c. If flat, that
// row also holds an item of each list, and otherwise Items has a layout of its own.
func (c *Column) LayOut(flat bool) (layout Layout) {
	c.addTo(&layout, flat)
	return layout
}

func (c *Column) addTo(layout *Layout, flat bool) {
	c.cell = -1
	if c.hasCell || c.IsEmpty() {
		c.cell, layout.Cells = len(layout.Cells), append(layout.Cells, c)
	}
	for _, member := range c.members {
		member.addTo(layout, flat)
	}
	if c.Items == nil {
		return
	}
	layout.Lists = append(layout.Lists, c)
	if flat {
		c.Items.addTo(layout, flat)
	}
}
