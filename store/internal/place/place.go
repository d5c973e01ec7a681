// Package place finds the fields of stored values: the places that their schemas name or, where a
// schema leaves that open, that the values have. It reads JSON where it lies, without a tree,
// as its callers go through every record. It imports only the engine.
package place

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// mostPlaces bounds the places that schemas or values can call for. Past it, a list or an object is
// one field, and further keys are taken for those of a map.
const mostPlaces = 1000

// Place is a place in the values of some schemas. It grows as values are walked, so it is not safe
// for concurrent use.
type Place struct {
	// Path is a JSON Pointer with Any for each item of a list, or value of a map.
	Path string
	// Index counts the places of one tree from 0, for callers that keep something for each.
	Index int
	// Shapes are what each schema says of the place.
	Shapes []*schema.Shape
	// Members are the keys of an object here, and Each is the items of a list or the values of a map.
	Members []*Place
	Each    *Place

	key   string
	byKey map[string]*Place
	// whole means that a list or an object here is one value, and hasValue that a value was seen here.
	whole, hasValue bool
	count           *int
}

// Of returns the whole value, with the places that the schemas name under it. A nil shape stands for no schema.
func Of(roots ...*schema.Shape) *Place {
	root := &Place{Shapes: roots, count: new(1)}
	root.declare(nil)
	return root
}

func (p *Place) declare(enclosing []*schema.Shape) {
	isRecursive := slices.ContainsFunc(p.Shapes, func(s *schema.Shape) bool { return s != nil && slices.Contains(enclosing, s) })
	if p.whole = isRecursive || *p.count >= mostPlaces; p.whole {
		return
	}
	for _, shape := range p.Shapes {
		for _, property := range shape.Properties() {
			if shape.Types()&schema.Object != 0 && p.byKey[property.Name] == nil {
				p.addMember(property.Name)
			}
		}
		if types := shape.Types(); types != schema.AnyType && types&schema.Array != 0 && p.Each == nil {
			p.Each = p.child(Any, func(s *schema.Shape) *schema.Shape { return s.Item(0) })
		}
	}
	for _, child := range p.Children() {
		child.declare(slices.Concat(enclosing, p.Shapes))
	}
}

// child makes the place at a step. It leaves out the schemas that say nothing of it, unless all do.
func (p *Place) child(step string, within func(*schema.Shape) *schema.Shape) *Place {
	child := &Place{Path: tree.Join(p.Path, step), Index: *p.count, count: p.count}
	*p.count++
	for _, shape := range p.Shapes {
		if inner := within(shape); inner != nil && !slices.Contains(child.Shapes, inner) {
			child.Shapes = append(child.Shapes, inner)
		}
	}
	if child.Shapes == nil {
		child.Shapes = []*schema.Shape{nil}
	}
	child.whole = *p.count >= mostPlaces
	return child
}

func (p *Place) addMember(key string) *Place {
	member := p.child(key, func(s *schema.Shape) *schema.Shape { return s.Member(key) })
	if member.key = key; p.byKey == nil {
		p.byKey = map[string]*Place{}
	}
	p.Members, p.byKey[key] = append(p.Members, member), member
	return member
}

// Children returns Members, and then Each if there is one.
func (p *Place) Children() []*Place {
	if p.Each == nil {
		return p.Members
	}
	return append(slices.Clip(p.Members), p.Each)
}

// at returns the place of a list's item or an object's member. It is nil for a key that the
// schemas merely tolerate beside those that they name: that is not part of what was asked for.
func (p *Place) at(key gjson.Result) *Place {
	within := func(s *schema.Shape) *schema.Shape { return s.Item(0) }
	if key.Type == gjson.String {
		if member := p.byKey[key.Str]; member != nil {
			return member
		}
		isMap := slices.ContainsFunc(p.Shapes, func(s *schema.Shape) bool { return s.Member(key.Str).Types() != schema.AnyType })
		isOpen := slices.ContainsFunc(p.Shapes, func(s *schema.Shape) bool { return len(s.Properties()) == 0 })
		switch {
		case !isMap && !isOpen:
			return nil
		case !isMap && *p.count < mostPlaces && key.Str != Any:
			return p.addMember(strings.Clone(key.Str))
		}
		within = func(s *schema.Shape) *schema.Shape { return s.Member(key.Str) }
	}
	if p.Each == nil {
		p.Each = p.child(Any, within)
		p.Each.declare(p.Shapes)
	}
	return p.Each
}

// spreads reports whether a value, given as JSON, is made of fields, as opposed to being one.
func (p *Place) spreads(text string) bool {
	if p.whole || text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	wanted := schema.Object
	if text[0] == '[' {
		wanted = schema.Array
	}
	return slices.ContainsFunc(p.Shapes, func(s *schema.Shape) bool { return s.Types()&wanted != 0 })
}

// Prune returns a value without the keys that Walk passes over.
func (p *Place) Prune(value gjson.Result) tree.Node {
	if !p.spreads(value.Raw) {
		return Node(value)
	}
	pruned := tree.Node{Kind: kindOf(value)}
	value.ForEach(func(key, value gjson.Result) bool {
		if child := p.at(key); child != nil {
			pruned.Children = append(pruned.Children, child.Prune(value))
			pruned.Children[len(pruned.Children)-1].Key = key.Str
		}
		return true
	})
	return pruned
}

// IsField reports whether the place holds values of its own.
func (p *Place) IsField() bool { return p.hasValue || len(p.Members) == 0 && p.Each == nil }

// Fields returns the places that hold values of their own, in the schemas' order.
func (p *Place) Fields() (fields []*Place) {
	if p.IsField() {
		fields = append(fields, p)
	}
	for _, child := range p.Children() {
		fields = append(fields, child.Fields()...)
	}
	return fields
}

// Node returns a value as a tree.
func Node(value gjson.Result) tree.Node {
	node := tree.Node{Kind: kindOf(value)}
	switch node.Kind {
	case tree.Null:
	case tree.String:
		node.Text = value.Str
	case tree.Number, tree.Bool:
		node.Text = value.Raw
	default:
		value.ForEach(func(key, value gjson.Result) bool {
			node.Children = append(node.Children, Node(value))
			node.Children[len(node.Children)-1].Key = key.Str
			return true
		})
	}
	return node
}

func kindOf(value gjson.Result) tree.Kind {
	switch {
	case value.Type == gjson.Null:
		return tree.Null
	case value.Type == gjson.String:
		return tree.String
	case value.Type == gjson.Number:
		return tree.Number
	case value.Type != gjson.JSON:
		return tree.Bool
	case value.Raw[0] == '[':
		return tree.Array
	}
	return tree.Object
}
