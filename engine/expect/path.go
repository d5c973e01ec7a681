package expect

import (
	"fmt"
	"strconv"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

const anyItem = "*"

// path is a JSON Pointer in which * stands for every item of a list, or member of an object.
// Unlike tree.Matches, it spells out no pointer until one is asked for.
type path struct {
	steps []string
	// isList means that a step is *.
	isList bool
	unit   int
	shape  *schema.Shape
}

func parsePath(pointer string, root *schema.Shape) (path, error) {
	steps, err := tree.Split(pointer)
	if err != nil {
		return path{}, err
	}
	p, shape, key := path{steps: steps}, root, ""
	for _, step := range steps {
		if shape, err = stepInto(shape, step); err != nil {
			return path{}, fmt.Errorf("%s: %w", pointer, err)
		}
		if step == anyItem {
			p.isList = true
		} else {
			key = step
		}
	}
	p.unit, p.shape = UnitOf(key, shape), shape
	return p, nil
}

// ShapeAt returns what a schema says of the values at a path, or an error if it has no such place.
func ShapeAt(root *schema.Shape, pointer string) (*schema.Shape, error) {
	p, err := parsePath(pointer, root)
	return p.shape, err
}

// stepInto returns the shape at a key or an index, or an error if the schema has no such place.
// An object whose schema names no keys may have any.
func stepInto(shape *schema.Shape, step string) (*schema.Shape, error) {
	types, properties := shape.Types(), shape.Properties()
	index, err := strconv.Atoi(step)
	switch isIndex := step == anyItem || err == nil; {
	case isIndex && types&schema.Array != 0:
		return shape.Item(index), nil
	case types&schema.Object == 0 && types&schema.Array != 0:
		return nil, fmt.Errorf("the schema has a list there, so %q must be a key of its items, as in /*/%s", step, step)
	case types&schema.Object == 0:
		return nil, fmt.Errorf("the schema has nothing inside the value before %q", step)
	}
	if property, named := shape.Property(step); named {
		return property.Shape, nil
	}
	member := shape.Member(step)
	if step == anyItem || member.Types() != schema.AnyType || len(properties) == 0 && !shape.Forbids(step) {
		return member, nil
	}
	names := make([]string, len(properties))
	for i := range properties {
		names[i] = properties[i].Name
	}
	if near := spelling.Nearest(step, names); len(near) > 0 {
		return nil, fmt.Errorf("the schema has no field %q; did you mean %q?", step, names[near[0]])
	}
	return nil, fmt.Errorf("the schema has no field %q", step)
}

// walk visits the values at some steps from n. A route has the index of the child that each step
// took, and lasts only for the call.
func walk(n *tree.Node, steps []string, route []int, visit func(*tree.Node, []int)) {
	if len(steps) == 0 {
		visit(n, route)
		return
	}
	for i := range n.Children {
		if steps[0] == anyItem || n.Step(i) == steps[0] {
			walk(&n.Children[i], steps[1:], append(route, i), visit)
		}
	}
}

func pointerOf(root *tree.Node, route []int) string {
	var pointer []byte
	for _, i := range route {
		pointer = tree.AppendStep(pointer, root.Step(i))
		root = &root.Children[i]
	}
	return string(pointer)
}
