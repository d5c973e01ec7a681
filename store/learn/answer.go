package learn

import (
	"fmt"
	"iter"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// answer is a record of a sample, with the reply that it came in.
type answer struct {
	propose.Record
	reply        int
	hasOwnSource bool
}

// nameOf returns an id that, with the source, tells a document from all others.
func nameOf(document store.Document) string {
	name := document.ID
	if document.Call > 0 {
		name += fmt.Sprintf(", call %d", document.Call)
	}
	if document.Reply > 0 {
		name += fmt.Sprintf(" (record %d)", document.Reply)
	}
	return name
}

// mayShareIDsByChance reports whether some replies are tied together by an id alone, and their values
// do not bear that out. They do if, at some path, most such pairs have one value, and other documents seldom have it.
func mayShareIDsByChance(sample []answer) bool {
	type cell struct{ path, text string }
	first, documentsWith := map[string]answer{}, map[cell]int{}
	var later []answer
	for _, a := range sample {
		earlier, known := first[a.ID]
		switch {
		case a.hasOwnSource:
		case !known:
			first[a.ID] = a
			for path, leaf := range leaves("", a.Value) {
				documentsWith[cell{path, leaf.Text}]++
			}
		case earlier.reply != a.reply:
			later = append(later, a)
		}
	}
	const seldom, most = 0.1, 0.75
	borneOut := map[string]int{}
	for _, a := range later {
		for path, leaf := range leaves("", first[a.ID].Value) {
			isRare := float64(documentsWith[cell{path, leaf.Text}]) <= seldom*float64(len(first))
			if other := a.Value.At(path); isRare && other != nil && tree.Equal(leaf, other) {
				if borneOut[path]++; float64(borneOut[path]) >= most*float64(len(later)) {
					return false
				}
			}
		}
	}
	return len(later) > 0
}

// leaves yields each value within node that holds no other, with its pointer.
func leaves(pointer string, node *tree.Node) iter.Seq2[string, *tree.Node] {
	return func(yield func(string, *tree.Node) bool) {
		if !node.IsContainer() {
			yield(pointer, node)
			return
		}
		for i := range node.Children {
			for path, leaf := range leaves(tree.Join(pointer, node.Step(i)), &node.Children[i]) {
				if !yield(path, leaf) {
					return
				}
			}
		}
	}
}
