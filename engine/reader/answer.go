package reader

import (
	"slices"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// item is a record, or an item of one of its lists, with the part of the source in which it stands.
type item struct {
	pointer string
	// path has a * for each index in pointer.
	path  tree.Path
	value *tree.Node
	// from and to are indexes of words.
	from, to int
	// anchors are the places of its two most distinctive values, if it is in a list.
	anchors []anchor
	// isAlone means that no other item shares its part of the source.
	isAlone bool
}

type anchor struct {
	field *field
	word  int
}

// answer is a record beside its source.
type answer struct {
	*page
	root   *tree.Node
	fields []*field
	items  map[tree.Path][]item
	places map[placed][]place
	// classes stand for the members of enums that it has outside its lists.
	classes []hash
	// isStrange means that the sample had nothing like its source.
	isStrange bool
}

type placed struct {
	form source.Form
	text string
}

func newAnswer(p *page, root *tree.Node, fields []*field) *answer {
	a := &answer{page: p, root: root, places: map[placed][]place{}}
	a.use(fields)
	return a
}

// use says which fields the reader knows. How a list is divided depends on them.
func (a *answer) use(fields []*field) {
	a.fields, a.items = fields, map[tree.Path][]item{"": {{value: a.root, to: len(a.words), isAlone: true}}}
	for _, f := range fields {
		if f.item == "" && f.question(whichMember) != nil {
			a.classes = append(a.classes, f.name.With(memberOf(a.root.At(f.within))))
		}
	}
}

// memberOf returns the class of a value that is one of a few.
func memberOf(value *tree.Node) hash {
	if value == nil || value.Kind == tree.Null {
		return 0
	}
	return linear.HashOf(value.Text)
}

// whole returns the record as an item.
func (a *answer) whole() *item { return &a.items[""][0] }

// placesIn returns those places of a field's value that lie in an item's part of the source.
func (a *answer) placesIn(it *item, f *field, value *tree.Node) []place {
	if !source.Findable(value) {
		return nil
	}
	key := placed{f.Form, value.Text}
	places, known := a.places[key]
	if !known {
		places = a.placesOf(value, f.Form)
		a.places[key] = places
	}
	byWord := func(p place, word int) int { return p.first - word }
	start, _ := slices.BinarySearchFunc(places, it.from, byWord)
	end, _ := slices.BinarySearchFunc(places, it.to, byWord)
	return places[start:end]
}

// itemsAt returns the items that a path leads to. The empty path leads to the record.
func (a *answer) itemsAt(path tree.Path) []item {
	if items, known := a.items[path]; known {
		return items
	}
	var items []item
	list := tree.Path(tree.Parent(string(path)))
	for _, outer := range a.itemsAt(list.Item()) {
		within := string(list[len(outer.path):])
		if values := outer.value.At(within); values != nil {
			start := len(items)
			for i := range values.Children {
				pointer := tree.Join(outer.pointer+within, values.Step(i))
				items = append(items, item{pointer: pointer, path: path, value: &values.Children[i], from: outer.from, to: outer.to})
			}
			a.divide(items[start:])
		}
	}
	a.items[path] = items
	return items
}

// divide finds where each item of one list stands. Its part of the source reaches from the item before it to the one after.
func (a *answer) divide(items []item) {
	var anchored []*item
	previous := -1
	for i := range items {
		it := &items[i]
		it.anchors, it.isAlone = a.anchorsOf(it, previous), len(items) == 1
		if len(it.anchors) > 0 {
			anchored, previous = append(anchored, it), it.anchors[0].word
		}
	}
	if len(items) == 1 {
		return
	}
	slices.SortStableFunc(anchored, func(a, b *item) int { return a.anchors[0].word - b.anchors[0].word })
	// The first and the last reach little further than the longest of the others.
	const leastReach, mostReach = 40, 400
	reach := leastReach
	for i := 1; i < len(anchored); i++ {
		reach = min(max(reach, 2*(anchored[i].anchors[0].word-anchored[i-1].anchors[0].word)), mostReach)
	}
	for i, it := range anchored {
		own := it.anchors[0].word
		it.from, it.to = max(it.from, own-reach), min(it.to, own+reach)
		if i > 0 {
			it.from = max(it.from, min(anchored[i-1].anchors[0].word+1, own))
		}
		if i+1 < len(anchored) {
			it.to = min(it.to, max(anchored[i+1].anchors[0].word, own+1))
		}
	}
}

// anchorsOf returns the two of an item's values that stand in the fewest places. The first is taken at its first
// place after a word, as items mostly come in order, and the second where it is nearest to that.
func (a *answer) anchorsOf(it *item, after int) (anchors []anchor) {
	type member struct {
		field  *field
		places []place
	}
	var members []member
	for _, f := range a.fields {
		if f.IsCopied && f.item == it.path {
			if places := a.placesIn(it, f, f.valueIn(it)); len(places) > 0 {
				members = append(members, member{f, places})
			}
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return len(a.places) - len(b.places) })
	for i, m := range members[:min(len(members), 2)] {
		next, _ := slices.BinarySearchFunc(m.places, after+1, func(p place, word int) int { return p.first - word })
		if next == len(m.places) || i > 0 && next > 0 && after-m.places[next-1].first < m.places[next].first-after {
			next--
		}
		after = m.places[next].first
		anchors = append(anchors, anchor{m.field, after})
	}
	return anchors
}
