package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/handout"
)

// edit makes a record's new value from its rows. Until the end, every item stays at the index that the workbook gave it.
type edit struct {
	judge *engine.Engine
	// seen is the value that was handed out, or null.
	seen, value tree.Node
	// replaced are the pointers that the reviewer has given a value, and blank those that were absent and left empty.
	replaced, blank []string
	removed         map[string]bool
	// added has, by its pointer at the end of its list, the index before which each new item goes.
	added map[string]int
}

func newEdit(judge *engine.Engine, record *store.Record) *edit {
	e := &edit{judge: judge, removed: map[string]bool{}, added: map[string]int{}}
	if seen := store.Tree(record.Value()); seen != nil {
		e.seen, e.value = *seen, seen.Clone()
	}
	return e
}

func (e *edit) shapeAt(pointer string) *schema.Shape {
	return e.judge.Schema().Root().At(&e.value, pointer)
}

// open returns the list or object at a pointer, and makes it if the value lacks it.
func (e *edit) open(pointer string, kind tree.Kind) *tree.Node {
	if node := e.value.At(pointer); node == nil || node.Kind != kind {
		e.set(pointer, tree.Node{Kind: kind})
		delete(e.removed, pointer)
	}
	return e.value.At(pointer)
}

func (e *edit) set(pointer string, value tree.Node) {
	if holder := e.value.At(tree.Parent(pointer)); pointer != "" && (holder == nil || holder.Kind != tree.Array) {
		e.open(tree.Parent(pointer), tree.Object)
	}
	_ = e.value.Set(pointer, value) // if it finds no place, the value stays as it was
}

// insert adds an item to go before the one at a pointer, and returns where it stands for now.
func (e *edit) insert(pointer string, item tree.Node) string {
	list := e.open(tree.Parent(pointer), tree.Array)
	now := tree.Join(tree.Parent(pointer), strconv.Itoa(len(list.Children)))
	list.Children = append(list.Children, item)
	e.added[now], _ = strconv.Atoi(path.Base(pointer))
	e.replaced = append(e.replaced, now)
	return now
}

// readRow takes the cells that were changed.
func (e *edit) readRow(r *row) error {
	pointer, decision := r.pointer, r.word(handout.DecisionColumn)
	isRemoved := r.sheet.Depth > 0 && (decision == handout.Remove || decision == handout.Discard)
	switch {
	case r.isNew && isRemoved:
		return nil
	case r.isNew && r.sheet.Depth > 1 && e.seen.At(outerItem(r)) == nil:
		return fmt.Errorf("%s: the record has no such item to add to", r)
	case r.isNew:
		pointer = e.insert(pointer, tree.Node{})
	case isRemoved:
		e.removed[pointer], e.replaced = true, append(e.replaced, pointer)
		return nil
	case r.sheet.Depth > 0 && decision != "":
		return fmt.Errorf("%s: an item's %s can only be %s; approve its record instead", r, handout.DecisionColumn, handout.Remove)
	}
	for _, column := range r.sheet.Columns {
		if err := e.readCell(pointer+column.Pointer, r.cell(column.Title)); err != nil {
			return fmt.Errorf("%s, %s: %w", r, column.Title, err)
		}
	}
	return nil
}

// outerItem returns the pointer of the item that holds the list of a row.
func outerItem(r *row) string {
	pointer := tree.Parent(r.pointer)
	for list := tree.Parent(string(r.sheet.Path)); path.Base(list) != tree.Wildcard && list != ""; list = tree.Parent(list) {
		pointer = tree.Parent(pointer)
	}
	return pointer
}

func (e *edit) readCell(pointer string, c cell) error {
	old := e.seen.At(pointer)
	if old == nil && c.text == "" {
		e.blank = append(e.blank, pointer)
	}
	if c.shows(old) && (!c.isFailed || c.text != "") {
		return nil
	}
	if c.isFailed {
		return store.Refused("its formula gives no value")
	}
	// Where the old value is at fault, another form of it is the cure.
	if shape := e.judge.Schema().Root().At(&e.seen, pointer); old != nil && shape.Valid(old) && c.respells(old, shape) {
		return nil
	}
	if old != nil && handout.Shown(textOf(old)) != textOf(old) {
		return store.Refused("the cell showed only the start of a long value, so change that in the console")
	}
	e.set(pointer, tree.Node{})
	e.replaced = append(e.replaced, pointer)
	shape := e.shapeAt(pointer)
	if handout.Visible(c.text) == "" {
		e.removed[pointer] = !shape.Valid(&tree.Node{})
		return nil
	}
	value, err := c.value(old, shape)
	e.set(pointer, value)
	return err
}

// readSpellings lets the engine read text in fields that want something else, as it would in a response: 264,78 or 3 May 2026.
func (e *edit) readSpellings() {
	spelled := slices.DeleteFunc(slices.Clone(e.replaced), func(pointer string) bool {
		value := e.value.At(pointer)
		return value == nil || value.Kind != tree.String || e.shapeAt(pointer).Valid(value)
	})
	if len(spelled) == 0 {
		return
	}
	read := store.Tree(store.Reading(e.judge.Judge(engine.Response{Text: string(e.value.JSON())})))
	if read == nil {
		return
	}
	for _, pointer := range spelled {
		if value := read.At(pointer); value != nil {
			e.set(pointer, *value)
		}
	}
}

// take makes the choices whose letters are in a record's row. It comes after the cells, as it may not undo what they say.
func (e *edit) take(r *row) error {
	isTaken := map[int]bool{}
	for _, letter := range strings.ToUpper(r.word(handout.ChoiceColumn)) {
		index := strings.IndexRune(handout.Letters[:min(len(r.key.Choices), len(handout.Letters))], letter)
		if index >= 0 {
			isTaken[index] = true
		} else if !strings.ContainsRune(" ,;+", letter) {
			return fmt.Errorf("%s: it has no choice %q", r, r.cell(handout.ChoiceColumn).text)
		}
	}
	vouches := false
	for _, index := range slices.Sorted(maps.Keys(isTaken)) {
		choice := r.key.Choices[index]
		if choice.Pointer == "" && choice.Value == nil {
			vouches = true
		} else if !e.choose(choice) {
			return fmt.Errorf("%s: choice %c and another choice or edit change the same value; keep one of them", r, handout.Letters[index])
		}
	}
	if vouches {
		e.replaced = append(e.replaced, "")
	}
	return nil
}

// choose reports false if the reviewer has also given the place another value.
func (e *edit) choose(choice handout.Choice) bool {
	value, now := store.Tree(choice.Value), e.value.At(choice.Pointer)
	if value != nil && choice.Inserts {
		e.insert(choice.Pointer, *value)
		return true
	}
	clashes := slices.ContainsFunc(e.replaced, func(pointer string) bool { return tree.Path(pointer).Overlaps(tree.Path(choice.Pointer)) })
	if clashes {
		return value != nil && now != nil && tree.Equal(value, now) || value == nil && e.removed[choice.Pointer]
	}
	if value == nil {
		e.removed[choice.Pointer] = true
	} else {
		e.set(choice.Pointer, *value)
	}
	e.replaced = append(e.replaced, choice.Pointer)
	return true
}

// finish returns the new value. An empty cell is the only way to say null, so it does where the schema wants the key.
func (e *edit) finish() *tree.Node {
	for _, pointer := range e.blank {
		steps, holder := tree.Path(pointer).Steps(), e.value.At(tree.Parent(pointer))
		property, _ := e.shapeAt(tree.Parent(pointer)).Property(steps[len(steps)-1])
		if holder != nil && holder.Kind == tree.Object && e.value.At(pointer) == nil && property.Required && property.Shape.Valid(&tree.Node{}) {
			e.set(pointer, tree.Node{})
		}
	}
	e.arrange(&e.value, "")
	return &e.value
}

// arrange drops what was removed, and puts new items in their places.
func (e *edit) arrange(node *tree.Node, pointer string) {
	type ranked struct {
		rank  int
		child tree.Node
	}
	var kept []ranked
	for i := range node.Children {
		place := tree.Join(pointer, node.Step(i))
		e.arrange(&node.Children[i], place)
		rank := 2*i + 1
		if before, isAdded := e.added[place]; isAdded {
			rank = 2 * before
		}
		if !e.removed[place] {
			kept = append(kept, ranked{rank, node.Children[i]})
		}
	}
	slices.SortStableFunc(kept, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	node.Children = node.Children[:0]
	for _, k := range kept {
		node.Children = append(node.Children, k.child)
	}
}
