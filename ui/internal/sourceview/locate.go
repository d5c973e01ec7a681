package sourceview

import (
	"strings"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Span is a stretch of the source, in bytes. The zero Span is none.
type Span struct{ Start, End int }

// locator says where each of a record's values stands. The matcher gives the first place, but a
// quantity of 2 stands in many, so the values of a list's item are looked for beside each other.
type locator struct {
	text    string
	matcher *source.Source
	// spans also holds the values that were not found.
	spans map[*tree.Node]Span
}

// find returns where a value stands, which is the first such place unless locate knew better.
func (l *locator) find(node *tree.Node) Span {
	span, known := l.spans[node]
	if !known && source.Findable(node) {
		if match, ok := l.matcher.Find(node); ok {
			span = Span{match.Start, match.End}
		}
		l.spans[node] = span
	}
	return span
}

// locate finds the values in node, until most are known.
func (l *locator) locate(node *tree.Node, most int) {
	after := 0
	for i := 0; i < len(node.Children) && len(l.spans) < most; i++ {
		child := &node.Children[i]
		if node.Kind == tree.Array {
			after = l.locateItem(child, after)
		}
		l.locate(child, most)
	}
	l.find(node)
}

// locateItem places an item by its longest value, if it can after the item before, and its other
// values around that. It returns where the next item may start.
func (l *locator) locateItem(item *tree.Node, after int) int {
	const nearby, nextItemWithin = 160, 2000
	anchor := l.anchorOf(item)
	if anchor == nil {
		return after
	}
	if l.spans[anchor].Start < after {
		l.prefer(anchor, Span{after, l.wordEdge(after + nextItemWithin)})
	}
	at := l.spans[anchor]
	from, to := l.wordEdge(at.Start-nearby), l.wordEdge(at.End+nearby)
	from = min(from, at.Start)
	lineStart := from + strings.LastIndexByte(l.text[from:at.Start], '\n') + 1
	restOfLine, _, _ := strings.Cut(l.text[at.End:to], "\n")
	for i := range item.Children[:min(len(item.Children), widestItem)] {
		if member := &item.Children[i]; member != anchor {
			l.prefer(member, Span{at.End, at.End + len(restOfLine)}, Span{lineStart, at.Start}, Span{at.End, to}, Span{from, at.Start})
		}
	}
	return at.End
}

// widestItem is how many of an item's members are placed beside each other.
const widestItem = 32

// anchorOf returns the item itself or the longest of its members, among those in the source.
func (l *locator) anchorOf(item *tree.Node) (anchor *tree.Node) {
	if l.find(item).End > 0 {
		return item
	}
	for i := range item.Children[:min(len(item.Children), widestItem)] {
		if member := &item.Children[i]; l.find(member).End > 0 && (anchor == nil || len(member.Text) > len(anchor.Text)) {
			anchor = member
		}
	}
	return anchor
}

// prefer moves a value that is in the source to the first of some stretches that has it.
func (l *locator) prefer(node *tree.Node, stretches ...Span) {
	if l.find(node).End == 0 {
		return
	}
	var loose Span
	for _, in := range stretches {
		match, ok := source.New(l.text[in.Start:in.End]).Find(node)
		span := Span{in.Start + match.Start, in.Start + match.End}
		if ok && !match.Loose {
			l.spans[node] = span
			return
		}
		if ok && loose.End == 0 {
			loose = span
		}
	}
	if first, _ := l.matcher.Find(node); first.Loose && loose.End > 0 {
		l.spans[node] = loose
	}
}

// wordEdge returns the first blank at or after an offset, so that a stretch cuts no figure in two.
func (l *locator) wordEdge(offset int) int {
	if offset <= 0 || offset >= len(l.text) {
		return max(0, min(offset, len(l.text)))
	}
	if next := strings.IndexAny(l.text[offset:], " \t\n"); next >= 0 {
		return offset + next
	}
	return len(l.text)
}
