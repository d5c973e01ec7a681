package edit

import (
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Diff returns the edits that turn the text of before, which must carry the offsets of strict JSON,
// into after. ruleAt names the rule of the change at a path.
func Diff(before, after *tree.Node, ruleAt func(path string) rule.ID) []Edit {
	var edits []Edit
	removed, added := map[*tree.Node]int{}, map[*tree.Node]int{} // by parent, so far
	for _, d := range tree.Compare(before, after) {
		e := Edit{Rule: ruleAt(d.Path), Path: d.Path}
		followsChild := d.Index > removed[d.Parent]
		switch {
		case d.After == nil:
			e.Start, e.End = Removal(d.Parent, d.Index, followsChild)
			removed[d.Parent]++
		case d.Before == nil:
			e.Start, e.Text = addition(d, followsChild || added[d.Parent] > 0)
			e.End = e.Start
			added[d.Parent]++
		default:
			e.Start, e.End, e.Text = d.Before.Start, d.Before.End, string(d.After.JSON())
		}
		edits = append(edits, e)
	}
	return edits
}

// addition returns where an added child goes, and its text with its comma.
func addition(d tree.Pair, followsChild bool) (offset int, text string) {
	if text = string(d.After.JSON()); d.Parent.Kind == tree.Object {
		text = tree.Quote(d.After.Key) + ":" + text
	}
	switch {
	case d.Index < len(d.Parent.Children):
		return d.Parent.Children[d.Index].Start, text + ","
	case followsChild:
		return d.Parent.End - 1, "," + text
	}
	return d.Parent.End - 1, text
}

// Removal returns the span whose deletion takes child i, and one comma, out of parent.
// afterKept says whether an earlier child stays.
func Removal(parent *tree.Node, i int, afterKept bool) (start, end int) {
	begin := func(i int) int {
		if parent.Kind == tree.Object {
			return parent.Children[i].KeyStart
		}
		return parent.Children[i].Start
	}
	switch {
	case afterKept:
		return parent.Children[i-1].End, parent.Children[i].End
	case i+1 < len(parent.Children):
		return begin(i), begin(i + 1)
	default:
		return begin(i), parent.Children[i].End
	}
}
