package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// NoFieldError says that a schema has no place for a path.
type NoFieldError struct {
	Path tree.Path
	// Reason says which step leads nowhere, and what may have been meant.
	Reason string
}

func (e *NoFieldError) Error() string { return string(e.Path) + ": " + e.Reason }

// Lookup returns what the schema says of the values at a path, which is nil if it leaves that open.
// If it has no such place, the error is a *NoFieldError. An object whose schema names no keys may have any.
func (s *Shape) Lookup(path tree.Path) (*Shape, error) {
	for _, step := range path.Steps() {
		inner, whyNot := s.stepInto(step)
		if whyNot != "" {
			return nil, &NoFieldError{Path: path, Reason: whyNot}
		}
		s = inner
	}
	return s, nil
}

func (s *Shape) stepInto(step string) (inner *Shape, whyNot string) {
	types, properties := s.Types(), s.Properties()
	index, err := strconv.Atoi(step)
	isIndex := step == tree.Wildcard || err == nil
	switch {
	case isIndex && types&Array != 0:
		return s.Item(index), ""
	case types&Object == 0 && types&Array != 0:
		return nil, fmt.Sprintf("the schema has a list there, so %q must be a key of its items, as in /*/%s", step, step)
	case types&Object == 0:
		return nil, fmt.Sprintf("the schema has nothing inside the value before %q", step)
	}
	if property, named := s.Property(step); named {
		return property.Shape, ""
	}
	member := s.Member(step)
	if step == tree.Wildcard || member.Types() != AnyType || len(properties) == 0 && !s.Forbids(step) {
		return member, ""
	}
	names := s.load().names.names
	if near := spelling.Nearest(step, names); len(near) > 0 {
		return nil, fmt.Sprintf("the schema has no field %q; did you mean %q?", step, names[near[0]])
	}
	return nil, fmt.Sprintf("the schema has no field %q", step)
}

// FoldKeys puts * for each key of a pointer that none of the schemas names, so that the keys of a map
// are one field. Below a place of which no schema says anything, keys stay.
func FoldKeys(pointer string, roots []*Shape) string {
	path, err := tree.ParsePath(pointer)
	if err != nil {
		return pointer
	}
	var folded tree.Path
	shapes := slices.Clone(roots)
	for _, step := range path.Steps() {
		shapes = slices.DeleteFunc(shapes, func(s *Shape) bool { return s == nil })
		isNamed := func(s *Shape) bool { return s.load().names.index(step) >= 0 }
		if len(shapes) == 0 || slices.ContainsFunc(shapes, isNamed) {
			folded = folded.Child(step)
		} else {
			folded = folded.Child(tree.Wildcard)
		}
		for i, s := range shapes {
			if step == tree.Wildcard && s.Types()&Array != 0 {
				shapes[i] = s.Item(0)
			} else {
				shapes[i] = s.Member(step)
			}
		}
	}
	return string(folded)
}

// mostFields bounds the fields that schemas or values can call for. Past it, a list or an object is
// one field, and further keys are taken for those of a map.
const mostFields = 1000

// Field is a place in the values of some schemas: one that they name or, where they leave that open,
// that a value has. Its tree grows as values are walked, so it is not safe for concurrent use.
type Field struct {
	// Path has * for each item of a list, or value of a map.
	Path tree.Path
	// Index counts the fields of one tree from 0, for callers that keep something for each.
	Index int
	// Shapes are what each schema says of the field. There is at least one, which may be nil.
	Shapes []*Shape
	// Members are the keys of an object here, and Each is the items of a list or the values of a map.
	Members []*Field
	Each    *Field

	key   string
	byKey map[string]*Field
	// whole means that a list or an object here is one value, and hasValue that a value was seen here.
	whole, hasValue bool
	// count is the number of fields in the tree.
	count *int
}

// Fields returns the whole value, with the fields that the schemas name under it, in their order.
// A nil shape stands for no schema. Where a type contains itself, the inner value is one field.
func Fields(roots ...*Shape) *Field {
	root := &Field{Shapes: roots, count: new(1)}
	root.declare(nil)
	return root
}

func (f *Field) declare(enclosing []*Shape) {
	isRecursive := slices.ContainsFunc(f.Shapes, func(s *Shape) bool { return s != nil && slices.Contains(enclosing, s) })
	f.whole = isRecursive || *f.count >= mostFields
	if f.whole {
		return
	}
	for _, shape := range f.Shapes {
		types := shape.Types()
		for _, property := range shape.Properties() {
			if types&Object != 0 && f.byKey[property.Name] == nil {
				f.addMember(property.Name)
			}
		}
		if types != AnyType && types&Array != 0 && f.Each == nil {
			f.Each = f.newChild(tree.Wildcard, firstItem)
		}
	}
	for _, child := range f.Children() {
		child.declare(slices.Concat(enclosing, f.Shapes))
	}
}

func firstItem(s *Shape) *Shape { return s.Item(0) }

// newChild makes the field at a step. It leaves out the schemas that say nothing of it, unless all do.
func (f *Field) newChild(step string, within func(*Shape) *Shape) *Field {
	child := &Field{Path: f.Path.Child(step), Index: *f.count, count: f.count}
	*f.count++
	for _, shape := range f.Shapes {
		if inner := within(shape); inner != nil && !slices.Contains(child.Shapes, inner) {
			child.Shapes = append(child.Shapes, inner)
		}
	}
	if child.Shapes == nil {
		child.Shapes = []*Shape{nil}
	}
	child.whole = *f.count >= mostFields
	return child
}

func (f *Field) addMember(key string) *Field {
	member := f.newChild(key, func(s *Shape) *Shape { return s.Member(key) })
	member.key = key
	if f.byKey == nil {
		f.byKey = map[string]*Field{}
	}
	f.Members, f.byKey[key] = append(f.Members, member), member
	return member
}

// each returns Each, which it makes if this is the first value there.
func (f *Field) each(within func(*Shape) *Shape) *Field {
	if f.Each == nil {
		f.Each = f.newChild(tree.Wildcard, within)
		f.Each.declare(f.Shapes)
	}
	return f.Each
}

// child returns the field of a list's item or an object's member. It is nil for a key that the
// schemas merely tolerate beside those that they name: that is not part of what was asked for.
func (f *Field) child(holder tree.Kind, key string) *Field {
	if holder == tree.Array {
		return f.each(firstItem)
	}
	if member := f.byKey[key]; member != nil {
		return member
	}
	isMap := slices.ContainsFunc(f.Shapes, func(s *Shape) bool { return s.Member(key).Types() != AnyType })
	isOpen := slices.ContainsFunc(f.Shapes, func(s *Shape) bool { return len(s.Properties()) == 0 })
	switch {
	case !isMap && !isOpen:
		return nil
	case !isMap && *f.count < mostFields && key != tree.Wildcard:
		return f.addMember(strings.Clone(key))
	}
	return f.each(func(s *Shape) *Shape { return s.Member(key) })
}

// spreads reports whether a value of some kind is made of fields here, as opposed to being one.
func (f *Field) spreads(kind tree.Kind) bool {
	if f.whole || !kind.IsContainer() {
		return false
	}
	wanted := Object
	if kind == tree.Array {
		wanted = Array
	}
	return slices.ContainsFunc(f.Shapes, func(s *Shape) bool { return s.Types()&wanted != 0 })
}

// Children returns Members, and then Each if there is one.
func (f *Field) Children() []*Field {
	if f.Each == nil {
		return f.Members
	}
	return append(slices.Clip(f.Members), f.Each)
}

// HoldsValues reports whether the field has values of its own, and not only other fields.
func (f *Field) HoldsValues() bool { return f.hasValue || len(f.Members) == 0 && f.Each == nil }

// List returns the fields at and under f that hold values, in the schemas' order.
func (f *Field) List() (fields []*Field) {
	if f.HoldsValues() {
		fields = append(fields, f)
	}
	for _, child := range f.Children() {
		fields = append(fields, child.List()...)
	}
	return fields
}

// Walk calls visit with each value of each field, in the value's order. It leaves out nulls.
func (f *Field) Walk(value *tree.Node, visit func(*Field, *tree.Node)) {
	switch {
	case f.spreads(value.Kind):
		for i := range value.Children {
			if child := f.child(value.Kind, value.Children[i].Key); child != nil {
				child.Walk(&value.Children[i], visit)
			}
		}
	case value.Kind != tree.Null:
		f.hasValue = true
		visit(f, value)
	}
}

// WalkRaw is Walk for text.
func (f *Field) WalkRaw(value tree.Raw, visit func(*Field, tree.Raw)) {
	cursor := value.Cursor()
	f.walkNext(&cursor, visit)
}

func (f *Field) walkNext(cursor *tree.Cursor, visit func(*Field, tree.Raw)) {
	kind := cursor.Kind()
	if !f.spreads(kind) {
		value := cursor.Value()
		if kind != tree.Null {
			f.hasValue = true
			visit(f, value)
		}
		return
	}
	expected := f.Members // models mostly keep to the schema's order, which saves a look-up
	cursor.Enter()
	for cursor.More() {
		key := cursor.Key(kind)
		if kind == tree.Object && len(expected) > 0 && expected[0].key == key {
			expected[0].walkNext(cursor, visit)
			expected = expected[1:]
		} else if child := f.child(kind, key); child != nil {
			child.walkNext(cursor, visit)
		} else {
			cursor.Value()
		}
	}
}

// Prune returns a value without the keys that Walk passes over.
func (f *Field) Prune(value tree.Node) tree.Node {
	if !f.spreads(value.Kind) {
		return value
	}
	var kept []tree.Node
	for _, inner := range value.Children {
		if child := f.child(value.Kind, inner.Key); child != nil {
			kept = append(kept, child.Prune(inner))
		}
	}
	value.Children = kept
	return value
}
