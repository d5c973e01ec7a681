package export

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/schema"
)

// maxColumns bounds the columns that a schema or the data can call for, and so the memory of an
// export. An object whose keys would go beyond it is one JSON cell.
const maxColumns = 1000

// column is a place in the records' values. It has a cell of its own, members, or both.
type column struct {
	key     string
	members []*column
	byKey   map[string]*column
	// hasCell means that some value here is not spread over the members, and whole that none is.
	hasCell, whole bool
	// cell is the index of its cell in a row, or -1.
	cell int
	// count is shared by all the columns of one value.
	count *int
}

func newColumns() *column { return &column{count: new(int)} }

// member returns the column for a key, or nil if there is no room for it.
func (c *column) member(key string) *column {
	if c.byKey[key] != nil || c.whole {
		return c.byKey[key]
	}
	if *c.count >= maxColumns {
		c.keepWhole()
		return nil
	}
	if c.byKey == nil {
		c.byKey = map[string]*column{}
	}
	member := &column{key: strings.Clone(key), count: c.count}
	c.members, c.byKey[member.key] = append(c.members, member), member
	*c.count++
	return member
}

func (c *column) keepWhole() {
	for _, member := range c.members {
		member.keepWhole()
	}
	*c.count -= len(c.members)
	c.members, c.byKey, c.hasCell, c.whole = nil, nil, true, true
}

// declare adds the keys that a schema names, in its order, so that they are there even if no record has them.
func (c *column) declare(shape *schema.Shape, enclosing []*schema.Shape) {
	if shape.Types()&schema.Object == 0 || slices.Contains(enclosing, shape) {
		return
	}
	for _, property := range shape.Properties() {
		if member := c.member(property.Name); member != nil {
			member.declare(property.Shape, append(enclosing, shape))
		}
	}
}

// observe adds whatever columns a value needs.
func (c *column) observe(value gjson.Result) {
	if !value.IsObject() {
		c.hasCell = c.hasCell || value.Type != gjson.Null
		return
	}
	value.ForEach(func(key, value gjson.Result) bool {
		member := c.member(key.Str)
		if member != nil {
			member.observe(value)
		}
		return member != nil
	})
}

var escapeKey = strings.NewReplacer(`\`, `\\`, ".", `\.`)

// appendNames numbers the cells, and appends their names. The names of members start with prefix.
func (c *column) appendNames(names []string, name, prefix string) []string {
	c.cell = -1
	if c.hasCell || len(c.members) == 0 {
		c.cell, names = len(names), append(names, name)
	}
	for _, member := range c.members {
		path := prefix + escapeKey.Replace(member.key)
		// A key at the top must not take the name of one of seam's own columns.
		if prefix == "" && (strings.HasPrefix(path, ownPrefix) || path == name && c.cell >= 0) {
			path = `\` + path
		}
		names = member.appendNames(names, path, path+".")
	}
	return names
}

// fill puts a value in its cells.
func (c *column) fill(row []string, value gjson.Result) {
	switch {
	case value.Type == gjson.Null:
	case value.IsObject() && len(c.members) > 0:
		value.ForEach(func(key, value gjson.Result) bool {
			if member := c.byKey[key.Str]; member != nil {
				member.fill(row, value)
			}
			return true
		})
	case c.cell < 0:
	case value.Type == gjson.String:
		row[c.cell] = asText(value.Str)
	default:
		row[c.cell] = value.Raw
	}
}
