// Package fields shows a value one field to a row, as its schema sees it. It imports no screen.
package fields

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/widget"
)

// Field is one place in a value.
type Field struct {
	Path string
	// Node is nil for a field that is missing.
	Node  *tree.Node
	Shape *schema.Shape
}

// Remark is a sign before a field and a few words after it.
type Remark struct {
	Sign, Text string
	Ink        paint.Style
}

// row is kept small, and without its path: a large value has hundreds of thousands.
type row struct {
	node   *tree.Node
	shape  *schema.Shape
	key    string
	parent int32
	// index is the place in a list, or -1 in an object.
	index int32
	// end is the row after the last of those that this one holds.
	end             int32
	depth, keyWidth uint8
	folded          bool
}

// View is the rows of a value, with a cursor.
type View struct {
	widget.Cursor

	rows []row
	// first is 1 if the row of the whole value is left out, as it is for an object with fields.
	first int
	// shown are the rows that no fold hides. The cursor counts in these.
	shown  []int32
	nested bool
	// remarks are keyed by path. inner has, for a list or object, the last remark on anything in it.
	remarks, inner map[string]Remark
}

// New lays out a value. Required fields that it lacks get rows too, ready to fill in.
// One that needs more rows than room starts folded.
func New(value *tree.Node, shape *schema.Shape, room int) *View {
	v := &View{remarks: map[string]Remark{}, inner: map[string]Remark{}}
	v.add(row{node: value, shape: shape, key: "value", parent: -1, index: -1, keyWidth: uint8(len("value"))})
	if value.Kind == tree.Object && len(v.rows) > 1 {
		v.first = 1
	}
	v.foldToFit(room)
	v.layOut(0)
	return v
}

// Remark puts a remark on a path, in place of any other. Give the weightiest last.
func (v *View) Remark(path string, remark Remark) {
	v.remarks[path] = remark
	for end := len(path); end > 0; {
		end = max(0, strings.LastIndexByte(path[:end], '/'))
		v.inner[path[:end]] = remark
	}
}

func (v *View) add(r row) {
	const widestKey = 24
	if r.node == nil || !r.node.IsContainer() {
		v.rows = append(v.rows, r)
		return
	}
	r.shape = r.shape.Choose(r.node)
	child := row{parent: int32(len(v.rows)), depth: r.depth + 1}
	v.rows, v.nested = append(v.rows, r), v.nested || r.depth > 0
	defer func() { v.rows[child.parent].end = int32(len(v.rows)) }()
	if r.node.Kind == tree.Array {
		child.keyWidth = uint8(len(strconv.Itoa(len(r.node.Children) - 1)))
		for i := range r.node.Children {
			child.node, child.shape, child.index = &r.node.Children[i], r.shape.Item(i), int32(i)
			v.add(child)
		}
		return
	}
	missing := slices.DeleteFunc(absent(r.node, r.shape), func(p schema.Property) bool { return !p.Required })
	width := 0
	for i := range r.node.Children {
		width = max(width, paint.Width(r.node.Children[i].Key))
	}
	for _, property := range missing {
		width = max(width, paint.Width(property.Name))
	}
	child.index, child.keyWidth = -1, uint8(min(width, widestKey))
	for i := range r.node.Children {
		member := &r.node.Children[i]
		child.node, child.shape, child.key = member, r.shape.Member(member.Key), member.Key
		v.add(child)
	}
	for _, property := range missing {
		child.node, child.shape, child.key = nil, property.Shape, property.Name
		v.add(child)
	}
}

// absent returns the properties that the schema names and an object lacks.
func absent(object *tree.Node, shape *schema.Shape) []schema.Property {
	var lacking []schema.Property
	for _, property := range shape.Properties() {
		if object.Member(property.Name) == nil {
			lacking = append(lacking, property)
		}
	}
	return lacking
}

func (r *row) step() string {
	if r.index >= 0 {
		return strconv.Itoa(int(r.index))
	}
	return r.key
}

func (v *View) field(index int) Field {
	r := &v.rows[index]
	if r.parent < 0 {
		return Field{"", r.node, r.shape}
	}
	return Field{tree.Join(v.field(int(r.parent)).Path, r.step()), r.node, r.shape}
}

// Len returns the number of rows that no fold hides.
func (v *View) Len() int { return len(v.shown) }

// at returns the row under the cursor.
func (v *View) at() int { return int(v.shown[v.Row]) }

// Current returns the field under the cursor.
func (v *View) Current() Field { return v.field(v.at()) }

// GoTo puts the cursor on a path, or on as much of it as exists, and unfolds what holds it.
func (v *View) GoTo(path string) {
	steps, _ := tree.Split(path) // a bad pointer has no steps, and leads to the top
	at := 0
	for i := 1; len(steps) > 0 && i < len(v.rows) && v.rows[i].depth > v.rows[at].depth; i++ {
		if int(v.rows[i].parent) == at && v.rows[i].step() == steps[0] {
			v.rows[at].folded = false
			at, steps = i, steps[1:]
		}
	}
	v.layOut(at)
}

// Additions returns what could be added to each list and object around the cursor, the
// nearest first: one more item, also in a list beside the cursor, or a field that the schema names.
func (v *View) Additions() []Field {
	var additions []Field
	addItem := func(list Field) {
		next := len(list.Node.Children)
		item := Field{Path: tree.Join(list.Path, strconv.Itoa(next)), Shape: list.Shape.Item(next)}
		if !slices.ContainsFunc(additions, func(other Field) bool { return other.Path == item.Path }) {
			additions = append(additions, item)
		}
	}
	for at := v.at(); at >= 0; at = int(v.rows[at].parent) {
		switch holder := v.field(at); {
		case holder.Node == nil:
		case holder.Node.Kind == tree.Array:
			addItem(holder)
		case holder.Node.Kind == tree.Object:
			const mostMembers = 200
			for member, tried := at+1, 0; member < int(v.rows[at].end) && tried < mostMembers; tried++ {
				if node := v.rows[member].node; node != nil && node.Kind == tree.Array {
					addItem(v.field(member))
				}
				member = max(member+1, int(v.rows[member].end))
			}
			for _, property := range absent(holder.Node, holder.Shape) {
				additions = append(additions, Field{Path: tree.Join(holder.Path, property.Name), Shape: property.Shape})
			}
		}
	}
	return additions
}
