package syntax

import (
	"strconv"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// shapeOfChild returns the shape of a container's child. A key is found in any spelling.
func shapeOfChild(shape *schema.Shape, step string, inObject bool) *schema.Shape {
	switch {
	case !inObject && shape.Types()&schema.Array == 0:
		return shape // the list may turn out to be around one value
	case inObject && shape.WantsList():
		shape = shape.Item(0) // the object may turn out to be one item
	case !inObject:
		index, _ := strconv.Atoi(step)
		return shape.Item(index)
	}
	if property, ok := shape.PropertyLike(step); ok {
		return shape.Member(property.Name)
	}
	return shape.Member(step)
}

// shape returns what the schema says of the value being read.
func (p *Parser) shape() *schema.Shape {
	shape := p.options.Shape
	for i, step := range p.steps(len(p.frames)) {
		shape = shapeOfChild(shape, step, p.frames[i].closer == '}')
	}
	return shape
}

// location returns the JSON Pointer and the shape of the value being read, with its key as the
// schema spells it. The pointer lasts until the next call.
func (p *Parser) location() (pointer []byte, shape *schema.Shape, key string) {
	if len(p.frames) == 0 {
		return p.pointer[:0], p.options.Shape, ""
	}
	f := p.top()
	if f.closer != '}' {
		p.pointer = strconv.AppendInt(append(p.pointer[:f.pointerSize], '/'), int64(p.count()), 10)
		return p.pointer, f.shape.Item(p.count()), ""
	}
	property, ok := f.shape.PropertyLike(f.key)
	if !ok {
		property = schema.Property{Name: f.key, Shape: f.shape.Member(f.key)}
	}
	p.pointer = tree.AppendStep(p.pointer[:f.pointerSize], property.Name)
	return p.pointer, property.Shape, property.Name
}

// add makes n the next child of the innermost container.
func (p *Parser) add(n *tree.Node) {
	if p.options.OnValue == nil || p.stopped || len(p.reading.Problems) > 0 {
		*arena.Extend(&p.open) = *n
		return
	}
	pointer, shape, key := p.location()
	n.Key = key
	*arena.Extend(&p.open) = *n
	p.options.OnValue(pointer, shape, &p.open[len(p.open)-1])
}

// InContainer reports whether the parser is inside a list or an object.
func (p *Parser) InContainer() bool { return len(p.frames) > 0 }

// Latest returns the container that is being read, with the children that are complete, or
// else the one that was read last. It reports false if there is neither.
func (p *Parser) Latest() (tree.Node, bool) {
	if len(p.frames) == 0 {
		return p.reading.Root, p.reading.Root.IsContainer()
	}
	var inner tree.Node
	end := len(p.open)
	for depth := len(p.frames) - 1; depth >= 0; depth-- {
		f := &p.frames[depth]
		n := tree.Node{Kind: tree.Array, Children: p.open[f.first:end:end]}
		if f.closer == '}' {
			n.Kind, inner.Key = tree.Object, f.key
		}
		if depth < len(p.frames)-1 {
			n.Children = append(n.Children, inner)
		}
		inner, end = n, f.first
	}
	return inner, true
}
