package syntax

import (
	"strconv"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// place returns the JSON Pointer and the shape of the value being read, with its key as the
// schema spells it. The pointer lasts until the next call.
func (p *Parser) place() (pointer []byte, shape *schema.Shape, key string) {
	if len(p.frames) == 0 {
		return p.pointer[:0], p.options.Shape, ""
	}
	f := p.top()
	if f.closer != '}' {
		p.pointer = strconv.AppendInt(append(p.pointer[:f.pointerSize], '/'), int64(p.count()), 10)
		return p.pointer, f.shape.Item(p.count()), ""
	}
	key = f.key
	if property, ok := PropertyLike(f.shape, key); ok {
		key = property.Name
	}
	p.pointer = tree.AppendStep(p.pointer[:f.pointerSize], key)
	return p.pointer, f.shape.Member(key), key
}

// add makes n the next child of the innermost container.
func (p *Parser) add(n *tree.Node) {
	if p.options.OnValue == nil || p.stopped || len(p.reading.Problems) > 0 {
		p.open = append(p.open, *n)
		return
	}
	pointer, shape, key := p.place()
	n.Key = key
	p.open = append(p.open, *n)
	p.options.OnValue(pointer, shape, &p.open[len(p.open)-1])
}

// Open returns the value that is being read, with the children that are complete. It reports
// false between values.
func (p *Parser) Open() (tree.Node, bool) {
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
	return inner, len(p.frames) > 0
}
