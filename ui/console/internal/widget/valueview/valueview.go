// Package valueview shows a value one field to a row, as its schema sees it.
package valueview

import (
	"slices"
	"strconv"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
)

// Field is one place in a value.
type Field struct {
	Path string
	// Node is nil for a field that is missing.
	Node  *tree.Node
	Shape *schema.Shape
}

// Annotation is a sign before a field and a few words after it.
type Annotation struct {
	Sign, Text string
	Ink        paint.Style
}

// entry is one row. It is kept small, and without its path: a large value has hundreds of thousands.
type entry struct {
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

	rows []entry
	// first is 1 if the row of the whole value is left out, as it is for an object with fields.
	first int
	// shown are the rows that no fold hides. The cursor counts in these.
	shown  []int32
	nested bool
	// annotations are keyed by path. inner has, for a list or object, the last annotation on anything in it.
	annotations, inner map[string]Annotation
	// lacking has the members or items that get a row though their list or object lacks them.
	lacking map[*tree.Node][]string
}

// New lays out a value. The required fields that it lacks get rows too, ready to fill in, and so do some
// wanted paths. One that needs more rows than room starts folded.
func New(value *tree.Node, shape *schema.Shape, wanted []string, room int) *View {
	v := &View{annotations: map[string]Annotation{}, inner: map[string]Annotation{}, lacking: map[*tree.Node][]string{}}
	for _, path := range wanted {
		if steps, _ := tree.Split(path); len(steps) > 0 && value.At(path) == nil {
			holder := value.At(tree.Parent(path))
			v.lacking[holder] = append(v.lacking[holder], steps[len(steps)-1])
		}
	}
	v.add(entry{node: value, shape: shape, key: "value", parent: -1, index: -1, keyWidth: uint8(len("value"))})
	if value.Kind == tree.Object && len(v.rows) > 1 {
		v.first = 1
	}
	v.foldToFit(room)
	v.layOut(0)
	return v
}

// Annotate puts an annotation on a path, in place of any other. Give the weightiest last.
func (v *View) Annotate(path string, annotation Annotation) {
	v.annotations[path] = annotation
	for path != "" {
		path = tree.Parent(path)
		v.inner[path] = annotation
	}
}

func (v *View) add(r entry) {
	if r.node == nil || !r.node.IsContainer() {
		v.rows = append(v.rows, r)
		return
	}
	r.shape = r.shape.Choose(r.node)
	child := entry{parent: int32(len(v.rows)), depth: r.depth + 1}
	v.rows, v.nested = append(v.rows, r), v.nested || r.depth > 0
	if r.node.Kind == tree.Array {
		v.addItems(r, child)
	} else {
		v.addMembers(r, child)
	}
	v.rows[child.parent].end = int32(len(v.rows))
}

// addItems adds the rows in a list. Each starts as a copy of child.
func (v *View) addItems(r, child entry) {
	count := len(r.node.Children) + min(1, len(v.lacking[r.node]))
	child.keyWidth = uint8(len(strconv.Itoa(count - 1)))
	for i := range count {
		child.node, child.shape, child.index = nil, r.shape.Item(i), int32(i)
		if i < len(r.node.Children) {
			child.node = &r.node.Children[i]
		}
		v.add(child)
	}
}

// addMembers adds the rows in an object, and those of the required or wanted fields that it lacks.
func (v *View) addMembers(r, child entry) {
	const widestKey = 24
	missing := slices.DeleteFunc(absent(r.node, r.shape), func(p schema.Property) bool { return !p.Required })
	for _, key := range v.lacking[r.node] {
		if !slices.ContainsFunc(missing, func(p schema.Property) bool { return p.Name == key }) {
			missing = append(missing, schema.Property{Name: key, Shape: r.shape.Member(key)})
		}
	}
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

func (r *entry) step() string {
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

// layOut lists the rows that no fold hides, and puts the cursor on a row, or on the fold that hides it.
func (v *View) layOut(current int) {
	v.shown = v.shown[:0]
	for at := v.first; at < len(v.rows); at++ {
		v.shown = append(v.shown, int32(at))
		if v.rows[at].folded {
			at = int(v.rows[at].end) - 1
		}
	}
	row, found := slices.BinarySearch(v.shown, int32(current))
	if !found {
		row = max(0, row-1)
	}
	v.Row = row
}

func (v *View) foldable(at int) bool { return at >= v.first && int(v.rows[at].end) > at+1 }

// foldToFit folds the deepest lists and objects until the value fits some rows. It leaves the
// top level open, and whatever is all that its holder has, or there would be nothing to read.
func (v *View) foldToFit(room int) {
	var rowsAtDepth [256]int
	for at := v.first; at < len(v.rows); at++ {
		rowsAtDepth[v.rows[at].depth]++
	}
	depth := 2
	for used := rowsAtDepth[0] + rowsAtDepth[1] + rowsAtDepth[2]; depth+1 < len(rowsAtDepth); depth++ {
		used += rowsAtDepth[depth+1]
		if used > room {
			break
		}
	}
	for at := range v.rows {
		r := &v.rows[at]
		r.folded = int(r.depth) >= depth && v.foldable(at) && len(v.rows[r.parent].node.Children) > 1
	}
}

// Fold folds the list or object under the cursor, or else moves to the one that holds it.
func (v *View) Fold() {
	at := v.at()
	if r := &v.rows[at]; v.foldable(at) && !r.folded {
		r.folded = true
	} else if int(r.parent) >= v.first {
		at = int(r.parent)
	}
	v.layOut(at)
}

// Unfold unfolds the list or object under the cursor, or else moves into it.
func (v *View) Unfold() {
	at := v.at()
	if v.rows[at].folded {
		v.rows[at].folded = false
	} else if v.foldable(at) {
		at++
	}
	v.layOut(at)
}

// Toggle folds or unfolds the list or object under the cursor.
func (v *View) Toggle() {
	at := v.at()
	v.rows[at].folded = !v.rows[at].folded && v.foldable(at)
	v.layOut(at)
}

// ToggleAll unfolds everything or, if nothing is folded, folds everything.
func (v *View) ToggleAll() {
	fold := v.Len() == len(v.rows)-v.first
	for at := range v.rows {
		v.rows[at].folded = fold && v.rows[at].depth > 0 && v.foldable(at)
	}
	v.layOut(v.at())
}

// Nested reports whether there is anything to fold.
func (v *View) Nested() bool { return v.nested }

// FoldLike folds what is folded in a view of an earlier value, and unfolds what is not.
func (v *View) FoldLike(old *View) {
	folded := map[string]bool{}
	for _, at := range old.shown {
		if old.foldable(int(at)) {
			folded[old.field(int(at)).Path] = old.rows[at].folded
		}
	}
	for at := v.first; at < len(v.rows); at++ {
		if !v.foldable(at) {
			continue
		}
		if was, known := folded[v.field(at).Path]; known {
			v.rows[at].folded = was
		}
		if v.rows[at].folded {
			at = int(v.rows[at].end) - 1
		}
	}
	v.layOut(v.at())
}
