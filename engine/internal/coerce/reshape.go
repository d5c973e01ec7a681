package coerce

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

const containers = schema.Array | schema.Object

// retype mends a value that is not of a type that shape allows.
func (w *walk) retype(n *tree.Node, shape *schema.Shape) {
	types := shape.Types()
	switch {
	case n.Kind == tree.Null:
	case n.Kind == tree.Array:
		if !w.wrapInKey(n, shape) {
			w.unwrapList(n, shape)
		}
	case n.Kind == tree.Number && shape.Format() == "date":
		if date, ok := w.moment(n.Text, "date"); ok && (date[:2] == "19" || date[:2] == "20") {
			w.set(n, rule.DateSpelling, tree.String, date)
		}
	case n.Kind == tree.Object:
		if !w.unwrapKey(n, shape) {
			w.wrapInList(n, shape)
		}
	case n.Kind == tree.String && types&containers != 0 && LooksStringified(n.Text):
		w.parseString(n, shape)
	case !w.convert(n, types):
		w.wrapInList(n, shape)
	}
}

// LooksStringified reports whether text starts as a list or an object does, in a fence or not.
func LooksStringified(text string) bool {
	text = unfenced(text)
	return strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
}

func unfenced(text string) string {
	text = strings.TrimSpace(text)
	if inner, opens := strings.CutPrefix(text, "```"); opens && strings.HasSuffix(inner, "```") {
		return strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json"))
	}
	return text
}

// parseString replaces a string by the list or object that it holds.
func (w *walk) parseString(n *tree.Node, shape *schema.Shape) {
	if w.Off[rule.StringifiedJSON] || len(w.path) == 0 && w.Off[rule.DoubleEncoded] {
		return
	}
	var p syntax.Parser
	p.Reset(unfenced(n.Text))
	readings := p.Read(0, syntax.Options{Locale: w.Locale, Shape: shape, Depth: len(w.path)})
	r := &readings[0]
	isGuess := func(e edit.Edit) bool { return e.Rule == rule.BareText && len(r.Root.Children) == 1 || w.Off[e.Rule] } // as in [none]
	isSound := len(readings) == 1 && len(r.Problems) == 0 && !r.RepeatsKey
	if !isSound || r.End < len(p.Text) || slices.ContainsFunc(r.Edits, isGuess) {
		return
	}
	w.edit(rule.StringifiedJSON, n.Start, n.End, edit.Apply(p.Text, 0, r.End, r.Edits))
	w.again = true
	become(n, &r.Root)
	edits := len(w.edits)
	w.value(n, shape)
	w.edits = w.edits[:edits]
}

// isListInList reports whether n holds only a list of several items, where shape wants no list.
func isListInList(n *tree.Node, shape *schema.Shape) bool {
	return len(n.Children) == 1 && n.Children[0].Kind == tree.Array && len(n.Children[0].Children) > 1 && shape.Item(0).Types()&schema.Array == 0
}

// unwrapList takes the one item of a list.
func (w *walk) unwrapList(n *tree.Node, shape *schema.Shape) {
	if len(n.Children) != 1 || w.Off[rule.SingleItemList] || n.Children[0].Kind == tree.Null {
		return
	}
	item := &n.Children[0]
	if len(item.Children) > 0 && item.Kind == tree.Object && len(shape.Properties()) > 0 && !leadsTo(shape, item) {
		return
	}
	w.keepIf(n, func(n *tree.Node) bool {
		w.unwrap(n, 0, shape, rule.SingleItemList)
		return shape.Types()&schema.TypeOf(n) != 0
	})
}

// unwrap replaces n by its child i, and coerces that.
func (w *walk) unwrap(n *tree.Node, i int, shape *schema.Shape, r rule.ID) {
	inner := &n.Children[i]
	w.edit(r, n.Start, inner.Start, "")
	end := inner.End
	w.value(inner, shape)
	w.edit(r, end, n.End, "")
	become(n, inner)
}

// unwrapKey takes the value from under a lone key that says nothing, and reports whether it did.
func (w *walk) unwrapKey(n *tree.Node, shape *schema.Shape) bool {
	if len(n.Children) != 1 || w.Off[rule.WrapperKey] || Knows(shape, n) || Knows(shape.Item(0), n) {
		return false
	}
	inner := &n.Children[0]
	name := spelling.Name(inner.Key)
	switch {
	case inner.Kind == tree.Null:
		return false
	case shape.Types()&containers == 0:
		// Over a scalar, a key such as min or EUR is part of the meaning.
		if name != "value" && !w.repeatsKey(name, n) {
			return false
		}
	case shape.Types()&schema.Object != 0 && (len(shape.Properties()) == 0 || shape.Valid(n)):
		return false
	case !inner.IsContainer() && !LooksStringified(inner.Text):
		return false
	case !w.repeatsKey(name, n) && name != spelling.Name(shape.Description()) && phrase.Has(phrase.KeyWords(inner.Key), phrase.Exclusion):
		return false
	}
	return w.keepIf(n, func(n *tree.Node) bool {
		w.unwrap(n, 0, shape, rule.WrapperKey)
		return shape.Types()&schema.TypeOf(n) != 0 && (n.Kind != tree.Object || Knows(shape, n))
	})
}

// repeatsKey reports whether name only says again what n's own key does, or that of the list that n is in.
func (w *walk) repeatsKey(name string, n *tree.Node) bool {
	if list := w.parent(); list != nil && list.Kind == tree.Array {
		plural := spelling.Name(list.Key)
		return plural == name+"s" || plural == name+"es" || plural == strings.TrimSuffix(name, "y")+"ies"
	}
	return name == spelling.Name(n.Key)
}

// wrapInKey puts a whole answer that is a list under the schema's only key, and reports whether it did.
func (w *walk) wrapInKey(n *tree.Node, shape *schema.Shape) bool {
	properties := shape.Properties()
	if len(w.path) > 0 || len(properties) != 1 || !properties[0].Shape.WantsList() || w.Off[rule.MissingWrapper] {
		return false
	}
	only := properties[0]
	if len(n.Children) > 0 && (!isOfKind(&n.Children[0], only.Shape.Item(0)) || leadsTo(shape, &n.Children[0])) {
		return false
	}
	w.edit(rule.MissingWrapper, n.Start, n.Start, "{"+tree.Quote(only.Name)+":")
	object := tree.Node{Kind: tree.Object, Children: []tree.Node{*n}}
	object.Children[0].Key = only.Name
	w.child(&object, 0, only.Shape)
	w.edit(rule.MissingWrapper, n.End, n.End, "}")
	become(n, &object)
	return true
}

// leadsTo reports whether n is an object that shape knows, or a wrapper or an envelope around one.
func leadsTo(shape *schema.Shape, n *tree.Node) bool {
	return Knows(shape, n) || holdsKnown(shape, n) || payloadIndex(n, shape) >= 0
}

// holdsKnown reports whether n is a lone key around an object that shape knows.
func holdsKnown(shape *schema.Shape, n *tree.Node) bool {
	return len(n.Children) == 1 && Knows(shape, &n.Children[0])
}

// Knows reports whether n is an object with a key that shape names, in any spelling.
func Knows(shape *schema.Shape, n *tree.Node) bool {
	if n.Kind != tree.Object {
		return false
	}
	for i := range n.Children {
		if _, ok := propertyFor(shape, n.Children[i].Key); ok {
			return true
		}
	}
	return false
}

// wrapInList puts a list around one value.
func (w *walk) wrapInList(n *tree.Node, shape *schema.Shape) {
	item, parent := shape.Item(0), w.parent()
	switch {
	case shape.Types()&schema.Array == 0, w.Off[rule.MissingList], len(w.path) >= syntax.MaxDepth/2:
		return
	case parent != nil && parent.Kind == tree.Array: // [1, 2] could be [[1], [2]] or [[1, 2]]
		return
	case n.Kind == tree.Object && len(n.Children) == 0:
		return
	case len(n.Children) > 1 && len(item.Properties()) > 0 && !Knows(item, n): // a lone key may be a wrapper
		return
	case n.Kind == tree.String && mayBeSeveral(n.Text):
		return
	}
	w.keepIf(n, func(n *tree.Node) bool {
		w.edit(rule.MissingList, n.Start, n.Start, "[")
		list := tree.Node{Kind: tree.Array, Children: []tree.Node{*n}}
		list.Children[0].Key = ""
		w.child(&list, 0, item)
		w.edit(rule.MissingList, n.End, n.End, "]")
		become(n, &list)
		return isOfKind(&list.Children[0], item)
	})
}

// listSeparators may part the items of a list that is written as one string.
const listSeparators = ",;|\n，、"

// isOfKind reports whether n has a type that shape allows and, if that names keys, one of them.
func isOfKind(n *tree.Node, shape *schema.Shape) bool {
	return shape.Types()&schema.TypeOf(n) != 0 && (n.Kind != tree.Object || len(shape.Properties()) == 0 || Knows(shape, n))
}

// mayBeSeveral reports whether a string may hold several items, or none, so that it is no list of one.
func mayBeSeveral(text string) bool {
	return spelling.MeansNothing(text) || strings.ContainsAny(text, listSeparators) || strings.IndexByte("\"'(`", text[0]) >= 0
}
