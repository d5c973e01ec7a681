package syntax

import (
	"strconv"

	"github.com/seam/seam/engine/schema"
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
