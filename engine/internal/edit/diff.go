package edit

import (
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Diff returns the edits that turn the text of before into after. before must carry the
// offsets of strict JSON; after is a copy in which values were set, added last or deleted.
// ruleAt names the rule of the change at a path.
func Diff(before, after *tree.Node, ruleAt func(path string) *rule.Rule) []Edit {
	d := differ{ruleAt: ruleAt}
	d.value(before, after, "")
	return d.edits
}

type differ struct {
	ruleAt func(path string) *rule.Rule
	edits  []Edit
}

func (d *differ) add(start, end int, text, path string) {
	d.edits = append(d.edits, Edit{Rule: d.ruleAt(path), Start: start, End: end, Text: text, Path: path})
}

func (d *differ) value(before, after *tree.Node, path string) {
	switch {
	case before.Kind == after.Kind && before.IsContainer():
		d.children(before, after, path)
	case !tree.Equal(before, after):
		d.add(before.Start, before.End, string(after.JSON()), path)
	}
}

func (d *differ) children(before, after *tree.Node, path string) {
	kept := 0
	for i := range before.Children {
		child, at := &before.Children[i], tree.Join(path, before.Step(i))
		if kept < len(after.Children) && after.Children[kept].Key == child.Key {
			d.value(child, &after.Children[kept], at)
			kept++
			continue
		}
		start, end := Removal(before, i, kept > 0)
		d.add(start, end, "", at)
	}
	for i := kept; i < len(after.Children); i++ {
		var text []byte
		if i > 0 {
			text = append(text, ',')
		}
		if after.Kind == tree.Object {
			text = append(tree.AppendString(text, after.Children[i].Key), ':')
		}
		d.add(before.End-1, before.End-1, string(after.Children[i].AppendJSON(text)), tree.Join(path, after.Step(i)))
	}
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
