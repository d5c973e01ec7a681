package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Locations says where each of a record's values stands. Find gives the first place, but a quantity
// of 2 stands in many, so the values of a list's item are looked for beside each other.
type Locations struct {
	source *Source
	// matches also holds the values that were not found.
	matches map[*tree.Node]Match
}

// Locate finds about so many of the values of a record, which may be nil. The rest are found when asked for.
func (s *Source) Locate(record *tree.Node, shape *schema.Shape, most int) *Locations {
	p := &Locations{s, map[*tree.Node]Match{}}
	if record != nil {
		p.locate(record, shape, most)
	}
	return p
}

// Of returns where a value stands, which is the first such place unless Locate knew better.
func (p *Locations) Of(value *tree.Node) (Match, bool) {
	match, known := p.matches[value]
	if !known && Findable(value) {
		match, _ = p.source.Find(value)
		p.matches[value] = match
	}
	return match, match.found()
}

// First is Of, but a list or an object stands where the first value in it does.
func (p *Locations) First(value *tree.Node) (Match, bool) {
	const mostTried = 4
	for i := 0; value != nil && i < min(len(value.Children), mostTried); i++ {
		if match, found := p.First(&value.Children[i]); found {
			return match, true
		}
	}
	return p.Of(value)
}

// Spans returns the stretches in which the values so far stand, in order. Those that overlap are one.
func (p *Locations) Spans() (spans []Span) {
	byStart := func(a, b Match) int { return a.Start - b.Start }
	for _, match := range slices.SortedFunc(maps.Values(p.matches), byStart) {
		switch last := len(spans) - 1; {
		case !match.found():
		case last >= 0 && match.Start < spans[last].End:
			spans[last].End = max(spans[last].End, match.End)
		default:
			spans = append(spans, match.Span)
		}
	}
	return spans
}

func (p *Locations) locate(node *tree.Node, shape *schema.Shape, most int) {
	after := 0
	for i := 0; i < len(node.Children) && len(p.matches) < most; i++ {
		child := &node.Children[i]
		if node.Kind == tree.Array {
			after = p.locateItem(child, after)
			p.locate(child, shape.Item(i), most)
			continue
		}
		member := shape.Choose(node).Member(child.Key)
		if _, known := p.matches[child]; !known && Findable(child) {
			p.matches[child] = p.source.find(child, UnitOf(child.Key, member), bestMatch)
			p.prefer(child, p.source.afterLabel(child.Key)...)
		}
		p.locate(child, member, most)
	}
	p.Of(node)
}

// afterLabel returns the rest of each of the first lines that have a key as a word.
func (s *Source) afterLabel(key string) (stretches []Span) {
	const mostLabels, reach = 16, 160
	wanted := spelling.Bare(key)
	if wanted == "" {
		return nil
	}
	for at := range s.bare().places(wanted, mostLabels) {
		if start, end := s.span(at, at+len(wanted)); s.whole(key, start, end).found() {
			rest, _, _ := strings.Cut(s.text[end:nextBlank(s.text, end+reach)], "\n")
			stretches = append(stretches, Span{end, end + len(rest)})
		}
	}
	return stretches
}

// pageAt returns the page of an offset, from 1, or 0 if the source has no pages.
func (s *Source) pageAt(offset int) int {
	if s.formFeeds == nil {
		s.formFeeds = slices.AppendSeq([]int{}, occurrences(s.text, "\f"))
	}
	if len(s.formFeeds) == 0 {
		return 0
	}
	before, _ := slices.BinarySearch(s.formFeeds, offset)
	return before + 1
}

// locateItem places an item by its longest value, if it can after the item before, and its other
// values around that. It returns where the next item may start.
func (p *Locations) locateItem(item *tree.Node, after int) int {
	const nearby, nextItemWithin = 160, 2000
	text, anchor := p.source.text, p.anchorOf(item)
	if anchor == nil {
		return after
	}
	if p.matches[anchor].Start < after {
		p.prefer(anchor, Span{after, nextBlank(text, after+nextItemWithin)})
	}
	at := p.matches[anchor]
	before := Span{min(nextBlank(text, at.Start-nearby), at.Start), at.Start}
	behind := Span{at.End, nextBlank(text, at.End+nearby)}
	lineStart := before.Start + strings.LastIndexByte(p.source.textOf(before), '\n') + 1
	restOfLine, _, _ := strings.Cut(p.source.textOf(behind), "\n")
	for i := range min(len(item.Children), widestItem) {
		if member := &item.Children[i]; member != anchor {
			p.prefer(member, Span{at.End, at.End + len(restOfLine)}, Span{lineStart, at.Start}, behind, before)
		}
	}
	return at.End
}

// widestItem is how many of an item's members are placed beside each other.
const widestItem = 32

// anchorOf returns the item itself or the longest of its members, among those in the source.
func (p *Locations) anchorOf(item *tree.Node) (anchor *tree.Node) {
	if _, found := p.Of(item); found {
		return item
	}
	for i := range min(len(item.Children), widestItem) {
		member := &item.Children[i]
		if _, found := p.Of(member); found && (anchor == nil || len(member.Text) > len(anchor.Text)) {
			anchor = member
		}
	}
	return anchor
}

// prefer moves a value that is in the source to the best match in some stretches, unless that is
// loose and the value stands exactly elsewhere.
func (p *Locations) prefer(value *tree.Node, stretches ...Span) {
	present, found := p.Of(value)
	if !found {
		return
	}
	var best Match
	for i := 0; i < len(stretches) && !bestMatch.isMetBy(best); i++ {
		best = best.or(p.source.findWithin(value, stretches[i]))
	}
	p.matches[value] = best.or(present)
}

// findWithin is Find in a stretch, which is read as if it were all the source.
func (s *Source) findWithin(value *tree.Node, stretch Span) Match {
	match, found := New(s.textOf(stretch)).Find(value)
	if found {
		match.Span = Span{stretch.Start + match.Start, stretch.Start + match.End}
	}
	return match
}

// nextBlank returns the first blank at or after an offset, so that a stretch cuts no figure in two.
func nextBlank(text string, offset int) int {
	if offset <= 0 || offset >= len(text) {
		return max(0, min(offset, len(text)))
	}
	if next := strings.IndexAny(text[offset:], " \t\n"); next >= 0 {
		return offset + next
	}
	return len(text)
}
