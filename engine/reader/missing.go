package reader

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// explainElse names what a list lacks. If the spot that none of its items has lies in one, it is that item's value that is doubted.
func (e *explainer) explainElse(o *objection) []expect.Doubt {
	if !o.isSpot(o.rivalOption) {
		return nil
	}
	at := &o.spots[o.rivalOption]
	for i := range e.objections {
		other := &e.objections[i]
		if other.field == o.field && other.Topic == whichPlace && other.chance < 0.5 && other.isSpot(other.rivalOption) && other.spots[other.rivalOption].first == at.first {
			return e.explain(other)
		}
	}
	list, items := e.listAround(o.field.item, at.first)
	if e.root.At(list) == nil || e.isShort[list] {
		return nil
	}
	// A new member of an object would need a key.
	if doubts := e.missingItems(o, list, items); doubts != nil && e.root.At(list).Kind == tree.Array {
		e.isShort[list] = true
		return doubts
	}
	value := e.valuesOf(o.ask, o.rivalOption)[0]
	read, _ := e.itemAround(o.field, at, value, items)
	if twin := e.twinOf(&read, items); twin != nil && !saysNothing(o.field.valueIn(twin)) {
		return nil // that item has a value of its own, which whichPlace has weighed
	}
	message := fmt.Sprintf("no item has %s, which %s on line %d, as %s usually does", expect.Shown(&value), e.settings(at, false)[0], e.cellOf(at.first).Line+1, o.field.Path)
	return []expect.Doubt{{Kind: expect.Omitted, Path: list, Message: message}}
}

// missingItems offers an item for each spot that is likelier than that there is nothing else. Each would go at the list's end.
func (e *explainer) missingItems(o *objection, list string, items []item) (doubts []expect.Doubt) {
	const mostTried = 50
	chances, tried, lastLine := slices.Clone(o.chances(e.fold)), map[hash]bool{}, -1
	for option := range o.spots {
		at := &o.spots[option]
		line := e.cellOf(at.first).Line
		if option != o.rivalOption && (chances[option] <= chances[o.blank()] || len(tried) >= mostTried) || line == lastLine {
			continue
		}
		value := e.valuesOf(o.ask, option)[0]
		if pointer, _ := e.listAround(o.field.item, at.first); pointer != list || tried[memberOf(&value)] {
			continue
		}
		tried[memberOf(&value)] = true
		if item, isNew := e.itemAround(o.field, at, value, items); isNew && e.twinOf(&item, items) == nil {
			doubt := expect.Doubt{Kind: expect.Omitted, Name: fmt.Sprint("line ", line+1), Path: tree.Join(list, strconv.Itoa(len(items)))}
			doubt.Message = fmt.Sprintf("no item has line %d of the source: %q", line+1, e.quote(e.lineAround(at.first)))
			doubt.Offer(&item, e.shape.At(e.root, doubt.Path))
			doubts, lastLine = append(doubts, doubt), line
		}
	}
	return doubts
}

// twinOf returns the item that has most of the distinctive values of one which was read, or nil.
func (e *explainer) twinOf(read *tree.Node, items []item) *item {
	for i := range items {
		var same, other int
		for _, f := range e.fields {
			if value := read.At(f.within); f.item == items[i].path && f.question(whatElse) != nil && !saysNothing(value) {
				own := f.valueIn(&items[i])
				isSame := own != nil && (spelling.Bare(own.Text) == spelling.Bare(value.Text) || f.Form == source.Amount && numberOf(own) == numberOf(value))
				same, other = same+count(isSame), other+count(!isSame)
			}
		}
		if same > other {
			return &items[i]
		}
	}
	return nil
}

func (p *page) lineAround(word int) source.Span {
	first, last := p.words[word].cell, p.words[word].cell
	for first > 0 && p.cells[first-1].Line == p.cells[last].Line {
		first--
	}
	for last+1 < len(p.cells) && p.cells[last+1].Line == p.cells[first].Line {
		last++
	}
	return source.Span{Start: p.cells[first].Start, End: p.cells[last].End}
}

// listAround returns the pointer and the items of the list that a word most likely belongs to, of those whose items a path leads to.
func (e *explainer) listAround(path tree.Path, word int) (pointer string, items []item) {
	list := tree.Path(tree.Parent(string(path)))
	for i, outer := range e.itemsAt(list.Item()) {
		if i == 0 || len(outer.anchors) > 0 && outer.anchors[0].word <= word {
			pointer = outer.pointer + string(list[len(outer.path):])
		}
	}
	return pointer, slices.DeleteFunc(slices.Clone(e.itemsAt(path)), func(it item) bool { return tree.Parent(it.pointer) != pointer })
}

// itemAround reads the item in which a field has some value at a spot. isNew is false if too little stands
// there that the list's items do not have already.
func (e *explainer) itemAround(known *field, at *spot, value tree.Node, others []item) (read tree.Node, isNew bool) {
	if known.within == "" {
		return value, true
	}
	const reach = 200
	it := &item{path: known.item, value: &tree.Node{}, from: max(at.first-reach, 0), to: min(at.first+reach, len(e.words)), anchors: []anchor{{known, at.first}}}
	for _, other := range others {
		switch {
		case len(other.anchors) == 0:
		case other.anchors[0].word < at.first:
			it.from = max(it.from, other.anchors[0].word+1)
		default:
			it.to = min(it.to, other.anchors[0].word+1)
		}
	}
	isTaken, said := make([]bool, len(e.words)), 0
	for _, o := range e.objections {
		if o.Topic == whichPlace && o.field.item == known.item && o.isSpot(o.ownOption) && !saysNothing(o.value) {
			isTaken[o.spots[o.ownOption].first], said = true, said+1
		}
	}
	read = tree.Node{Kind: tree.Object}
	filled := 1
	for _, f := range e.fields {
		if f == known {
			put(&read, f.within, value)
		}
		if f == known || f.item != known.item || !f.IsCopied {
			continue
		}
		k := e.askWhichPlace(f, it)
		k.isTaken = isTaken
		if option := k.likeliest(e.fold); k.isSpot(option) {
			member := e.valuesOf(k, option)[0]
			put(&read, f.within, member)
			filled += count(!saysNothing(&member))
		}
	}
	// It must have most of what an item has.
	return read, 3*filled*len(e.itemsAt(known.item)) >= 2*said
}

// put sets a value in an object, and makes the objects on the way.
func put(object *tree.Node, pointer string, value tree.Node) {
	if parent := tree.Parent(pointer); object.At(parent) == nil {
		put(object, parent, tree.Node{Kind: tree.Object})
	}
	_ = object.Set(pointer, value) // it fails only where the sample has both a value and members at one field
}
