package reader

import (
	"slices"
	"strconv"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// Raised is the doubts that a value had. The zero Raised has none.
type Raised struct {
	Value  *tree.Node
	Doubts []expect.Doubt
}

// Follow returns those of the reader's doubts that an edit of the value has not answered, at the paths which they
// now have. An edit is not read again, because the reader never doubts what a person gave.
func (r Raised) Follow(edited *tree.Node) (kept []expect.Doubt) {
	// answered counts, for each list, the missing items that new ones stand for.
	answered := map[string]int{}
	for _, doubt := range r.Doubts {
		if !doubt.IsLearned() {
			continue
		}
		list := r.Value.At(tree.Parent(doubt.Path))
		if list == nil || list.Kind != tree.Array || r.Value.At(doubt.Path) != nil {
			before := r.Value.At(doubt.Path)
			doubt.Path = followed(r.Value, edited, doubt.Path)
			if tree.Same(before, edited.At(doubt.Path)) {
				kept = append(kept, doubt)
			}
			continue
		}
		pointer := followed(r.Value, edited, tree.Parent(doubt.Path))
		now := edited.At(pointer)
		if now == nil || slices.ContainsFunc(now.Children, func(item tree.Node) bool { return offers(doubt, &item) }) {
			continue
		}
		// An item that was typed stands for the first that is missing.
		typed := len(now.Children) - len(list.Children)
		for i := range now.Children {
			typed -= count(slices.ContainsFunc(r.Doubts, func(other expect.Doubt) bool { return other.Path == doubt.Path && offers(other, &now.Children[i]) }))
		}
		if answered[pointer]++; answered[pointer] > typed {
			doubt.Path = tree.Join(pointer, strconv.Itoa(len(now.Children)))
			kept = append(kept, doubt)
		}
	}
	return kept
}

func offers(doubt expect.Doubt, value *tree.Node) bool {
	return slices.ContainsFunc(doubt.Choices, func(c expect.Choice) bool { return tree.Equal(new(tree.RawOf(string(c.Value)).Node()), value) })
}

// followed returns a pointer into one value as one into an edit of it, in which items may have been added or deleted.
func followed(before, after *tree.Node, pointer string) (now string) {
	for _, step := range tree.Path(pointer).Steps() {
		next := tree.Join("", step)
		child := before.At(next)
		if child != nil && after != nil && after.Kind == tree.Array && len(after.Children) != len(before.Children) {
			if i := slices.IndexFunc(after.Children, func(item tree.Node) bool { return tree.Equal(&item, child) }); i >= 0 {
				next = tree.Join("", strconv.Itoa(i))
			}
		}
		before, after, now = child, after.At(next), now+next
	}
	return now
}
