// Package edit holds what the engine's stages produce: edits to a text, and the problems
// that no edit can cure. It imports no stage.
package edit

import (
	"strings"

	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Edit replaces the bytes from Start to End by Text.
type Edit struct {
	Rule       rule.ID
	Start, End int
	Text       string
	Path       string
}

// Growth returns by how many bytes the edit lengthens a text.
func (e *Edit) Growth() int { return len(e.Text) - (e.End - e.Start) }

// Problem is a reason that a reading cannot pass.
type Problem struct {
	Kind    string
	Reach   rule.Reach
	Path    string
	Message string
	// Offset is a byte offset into the text that the stage read.
	Offset int
	// Guess is the suggesting rule that offers the reading as it stands, if any does.
	Guess rule.ID
	// Choices are values for Path, the likeliest first.
	Choices []Choice
	// MovedFrom is where the value that is missing at Path seems to stand, and MovedBy the
	// rule that offers to move it.
	MovedFrom string
	MovedBy   rule.ID
}

// Choice is a change that takes a guess.
type Choice struct {
	Rule rule.ID
	// Value is nil where the member is to be deleted.
	Value  *tree.Node
	Locale string
}

// Apply returns text[start:end] with edits, which are in order and inside that span, applied.
func Apply(text string, start, end int, edits []Edit) string {
	if len(edits) == 0 {
		return text[start:end]
	}
	size := end - start
	for i := range edits {
		size += edits[i].Growth()
	}
	var out strings.Builder
	out.Grow(size)
	for i := range edits {
		out.WriteString(text[start:edits[i].Start])
		out.WriteString(edits[i].Text)
		start = edits[i].End
	}
	out.WriteString(text[start:end])
	return out.String()
}

// Origin returns the offset before edits of the byte that stands at offset after them.
func Origin(edits []Edit, offset int) int {
	shift := 0
	for i := range edits {
		e := &edits[i]
		if offset < e.Start+shift {
			break
		}
		if offset < e.Start+shift+len(e.Text) {
			return e.Start
		}
		shift += e.Growth()
	}
	return offset - shift
}

// Excerpt returns text in quotes for a message, shortened if it is long.
func Excerpt(text string) string {
	const most = 40
	return tree.Quote(tree.Shorten(text, most))
}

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
	text = string(d.After.JSON())
	if d.Parent.Kind == tree.Object {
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
