// Package coerce gives values the type and spelling that the schema wants, where there is
// one reading, and offers the readings where there are more. Of the other stages, it imports only syntax.
package coerce

import (
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Coercer holds the settings that coercion follows.
type Coercer struct {
	Locale spelling.Locale
	Off    map[rule.ID]bool
}

// Coerce changes value in place, and returns the edits that do the same to its text.
// again is set where a string became a list or an object: the edits inside that take
// another pass over the new text.
func (c *Coercer) Coerce(value *tree.Node, shape *schema.Shape) (edits []edit.Edit, again bool) {
	w, _ := walks.Get().(*walk)
	*w = walk{Coercer: c, edits: w.edits[:0], path: w.path[:0]}
	w.value(value, shape)
	const mostKept = 1 << 10
	if len(w.edits) > mostKept {
		return w.edits, w.again
	}
	defer walks.Put(w)
	return append(edits, w.edits...), w.again
}

// IsUnneeded reports whether value needs no coercion, given that its children have been coerced.
// It is quick, and errs towards false.
func IsUnneeded(value *tree.Node, shape *schema.Shape) bool {
	switch {
	case shape == nil:
		return true
	case shape.Types()&schema.TypeOf(value) == 0, len(shape.Branches()) > 0:
		return false
	case value.Kind == tree.String:
		return len(shape.Enum()) == 0 && shape.Format() == "" || shape.Valid(value)
	}
	return !value.IsContainer() || len(value.Children) > 1 && !slices.ContainsFunc(value.Children, func(child tree.Node) bool { return child.Kind == tree.Null })
}

// walks saves growing a walk's slices anew for each value.
var walks = sync.Pool{New: func() any { return new(walk) }}

// maxTrialNodes bounds the copying that trying each branch of nested unions takes.
const maxTrialNodes = 1 << 20

// walk is one pass over a value.
type walk struct {
	*Coercer
	edits []edit.Edit
	again bool
	// path holds the containers around the value at hand, the outermost first.
	path []ancestor
	// trials counts those under way, and trialNodes what the inner ones have copied.
	trials, trialNodes int
	// gaveUp is set once a trial was skipped, after which no branch is known to be the only one.
	gaveUp bool
	// calledTool is the name in the first tool call that was unwrapped.
	calledTool string
	// symbol is the first currency symbol that was dropped.
	symbol string
}

// ancestor is a container, with the index of the child that leads to the value at hand.
type ancestor struct {
	parent *tree.Node
	index  int
}

func (w *walk) parent() *tree.Node {
	if len(w.path) == 0 {
		return nil
	}
	return w.path[len(w.path)-1].parent
}

func (w *walk) edit(r rule.ID, start, end int, text string) {
	var buffer [64]byte
	pointer := buffer[:0]
	for _, p := range w.path {
		pointer = tree.AppendStep(pointer, p.parent.Step(p.index))
	}
	w.edits = append(w.edits, edit.Edit{Rule: r, Start: start, End: end, Text: text, Path: string(pointer)})
}

// set replaces n by a scalar, unless the rule is off, and reports whether it did.
func (w *walk) set(n *tree.Node, r rule.ID, kind tree.Kind, text string) bool {
	if w.Off[r] {
		return false
	}
	n.Kind, n.Text = kind, text
	switch kind {
	case tree.String:
		text = syntax.QuoteText(text)
	case tree.Null:
		text = "null"
	}
	w.edit(r, n.Start, n.End, text)
	return true
}

// become gives n the content of other, and keeps its key and place.
func become(n, other *tree.Node) {
	n.Kind, n.Text, n.Children = other.Kind, other.Text, other.Children
}

func (w *walk) value(n *tree.Node, shape *schema.Shape) {
	switch {
	case shape == nil, w.unwrapEnvelope(n, shape):
	case len(shape.Branches()) > 0:
		w.union(n, shape)
	case shape.Types()&schema.TypeOf(n) == 0:
		w.retype(n, shape)
	case n.Kind == tree.Object:
		w.object(n, shape)
	case n.Kind == tree.Array && isListInList(n, shape):
		w.unwrapList(n, shape)
	case n.Kind == tree.Array:
		for i := range n.Children {
			w.child(n, i, shape.Item(i))
		}
	case n.Kind == tree.String:
		w.respell(n, shape)
	}
}

func (w *walk) child(parent *tree.Node, i int, shape *schema.Shape) {
	w.path = append(w.path, ancestor{parent, i})
	w.value(&parent.Children[i], shape)
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) object(n *tree.Node, shape *schema.Shape) {
	names := w.respelledKeys(n, shape)
	if names == nil && len(n.Children) == 1 && w.unwrapKey(n, shape) {
		return
	}
	var dropped []int
	for i := range n.Children {
		member, written := &n.Children[i], n.Children[i].Key
		if name, ok := names[i]; ok {
			member.Key = name
		}
		w.path = append(w.path, ancestor{n, i})
		if w.isOptionalNull(member, shape) {
			start, end := edit.Removal(n, i, len(dropped) < i)
			w.edit(rule.OptionalNull, start, end, "")
			dropped = append(dropped, i)
		} else {
			if member.Key != written {
				w.edit(rule.KeySpelling, member.KeyStart, member.KeyEnd, tree.Quote(member.Key))
			}
			w.value(member, shape.Member(member.Key))
		}
		w.path = w.path[:len(w.path)-1]
	}
	deleteChildren(n, dropped)
}

// deleteChildren takes indexes in rising order.
func deleteChildren(n *tree.Node, indexes []int) {
	if len(indexes) == 0 {
		return
	}
	kept := n.Children[:0]
	for i := range n.Children {
		if len(indexes) > 0 && indexes[0] == i {
			indexes = indexes[1:]
		} else {
			kept = append(kept, n.Children[i])
		}
	}
	n.Children = kept
}

func (w *walk) isOptionalNull(member *tree.Node, shape *schema.Shape) bool {
	if member.Kind != tree.Null || w.Off[rule.OptionalNull] {
		return false
	}
	property, known := shape.Property(member.Key)
	return known && !property.Required && property.Shape.Types()&schema.Null == 0
}

// propertyFor returns the property that a key spells, even with its colon inside the quotes.
func propertyFor(shape *schema.Shape, key string) (schema.Property, bool) {
	property, ok := shape.PropertyLike(key)
	if !ok && strings.Contains(key, ":") {
		return shape.PropertyLike(strings.TrimRight(key, ": "))
	}
	return property, ok
}

// MisspeltKey returns the schema's name for member i of an object, if the object spells it otherwise and lacks that name, or "".
func MisspeltKey(object *tree.Node, i int, shape *schema.Shape) string {
	if property, ok := propertyFor(shape, object.Children[i].Key); ok && object.Member(property.Name) == nil {
		return property.Name
	}
	return ""
}

// respelledKeys returns the schema's names for the members whose keys spell them otherwise, by index.
func (w *walk) respelledKeys(n *tree.Node, shape *schema.Shape) map[int]string {
	var names map[int]string
	var claims map[string]int
	for i := range n.Children {
		key := n.Children[i].Key
		if property, ok := propertyFor(shape, key); ok && property.Name != key && !w.Off[rule.KeySpelling] {
			if names == nil {
				names, claims = map[int]string{}, map[string]int{}
			}
			names[i] = property.Name
			claims[property.Name]++
		}
	}
	if names == nil {
		return nil
	}
	for name := range claims {
		if n.Member(name) != nil {
			claims[name]++
		}
	}
	for i, name := range names {
		if claims[name] > 1 {
			delete(names, i)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return names
}

// respell mends a string that is of the right type.
func (w *walk) respell(n *tree.Node, shape *schema.Shape) {
	if len(shape.Enum()) > 0 {
		if member, ok := shape.EnumSpelledBy(n.Text); ok && member != n.Text {
			w.set(n, rule.EnumSpelling, tree.String, member)
		} else if !ok && !shape.Valid(n) && shape.Types()&^schema.String != 0 {
			w.convert(n, shape.Types()&^schema.String)
		}
		return
	}
	if shape.Format() == "" || shape.Valid(n) {
		return
	}
	trimmed := strings.TrimSpace(n.Text)
	if shape.Valid(&tree.Node{Kind: tree.String, Text: trimmed}) {
		w.set(n, rule.PaddedString, tree.String, trimmed)
	} else if text, ok := w.moment(trimmed, shape.Format()); ok {
		w.set(n, rule.DateSpelling, tree.String, text)
	} else {
		w.convert(n, shape.Types()&schema.Null)
	}
}

// moment returns the one reading of a date or time in the given format.
func (c *Coercer) moment(text, format string) (string, bool) {
	switch format {
	case "date":
		if readings := spelling.Date(text, c.Locale); len(readings) == 1 {
			return readings[0].Text, true
		}
	case "date-time":
		return spelling.DateTime(text, c.Locale)
	case "time":
		return spelling.Clock(text)
	}
	return "", false
}
