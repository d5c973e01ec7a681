package source

import (
	"maps"
	"slices"
	"sort"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Locations says where each of a record's values stands. A quantity of 2 stands in many places, and
// so may a total, so Locate chooses by what is around each.
type Locations struct {
	source *Source
	// matches are in the given text. They include the values that were not found.
	matches map[*tree.Node]Match
}

// Locate finds about so many of the values of a record. The rest are found when asked for.
// The record and its shape may be nil.
func (s *Source) Locate(record *tree.Node, shape *schema.Shape, most int) *Locations {
	return s.locate(record, shape, most, nil)
}

func (s *Source) locate(record *tree.Node, shape *schema.Shape, most int, preferred map[*tree.Node]int) *Locations {
	l := &locator{Locations{s, map[*tree.Node]Match{}}, most, preferred, map[int]bool{}, map[fieldName]*field{}}
	if record != nil {
		l.locateChildren(record, l.fieldOf("", shape), neighbours{})
	}
	return &l.Locations
}

// Of returns where a value stands: the place that Locate chose, or else any.
func (l *Locations) Of(value *tree.Node) (Match, bool) {
	match, known := l.matches[value]
	if !known && Findable(value) {
		match, _ = l.source.FindAny(value, 0)
		l.matches[value] = match
	}
	return match, match.found()
}

// First is Of, but a list or an object stands where the first value in it does.
func (l *Locations) First(value *tree.Node) (Match, bool) {
	const mostTried = 4
	for i := 0; value != nil && i < min(len(value.Children), mostTried); i++ {
		if match, found := l.First(&value.Children[i]); found {
			return match, true
		}
	}
	return l.Of(value)
}

// Spans returns the stretches in which the values so far stand, in order. Those that overlap are one.
func (l *Locations) Spans() (spans []Span) {
	byStart := func(a, b Match) int { return a.Start - b.Start }
	for _, match := range slices.SortedFunc(maps.Values(l.matches), byStart) {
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

// locator walks a record, and chooses a place for each value.
type locator struct {
	Locations
	most      int
	preferred map[*tree.Node]int
	// taken has the start of each place that was chosen.
	taken  map[int]bool
	fields map[fieldName]*field
}

type fieldName struct {
	key   string
	shape *schema.Shape
}

// field is what a value's key and schema say about it.
type field struct {
	fieldName
	words []string
	unit  int
}

func (l *locator) fieldOf(key string, shape *schema.Shape) *field {
	name := fieldName{key, shape}
	if l.fields[name] == nil {
		l.fields[name] = &field{name, labelWords(key), UnitOf(key, shape)}
	}
	return l.fields[name]
}

// childField returns the field of a value's child. A list's items go by the list's key.
func (l *locator) childField(parent *tree.Node, f *field, i int) *field {
	if parent.Kind == tree.Array {
		return l.fieldOf(f.key, f.shape.Item(i))
	}
	return l.fieldOf(parent.Children[i].Key, f.shape.Member(parent.Children[i].Key))
}

// neighbours are the places of the values that one should stand with. Either may be none.
type neighbours struct {
	// beside is that of the anchor of its object, and after that of the item before its own.
	beside, after Span
}

// locate places a value and all in it, and returns the place that stands for them.
func (l *locator) locate(value *tree.Node, f *field, near neighbours) Span {
	if _, known := l.matches[value]; known || len(l.matches) >= l.most {
		return Span{}
	}
	if Findable(value) {
		places := l.source.places(value, f.unit)
		if start, isKnown := l.preferred[value]; isKnown {
			if i := slices.IndexFunc(places, func(m Match) bool { return m.Start <= start && start < m.End }); i >= 0 {
				places = places[i : i+1]
			}
		}
		match := l.choose(places, f, near)
		l.matches[value], _ = l.source.report(value, match)
		return match.Span
	}
	f = l.fieldOf(f.key, f.shape.Choose(value))
	var anchor Span
	if i := l.anchorOf(value, f); i >= 0 {
		anchor = l.locate(&value.Children[i], l.childField(value, f, i), near)
		near = neighbours{beside: anchor}
	}
	l.locateChildren(value, f, near)
	return anchor
}

// locateChildren takes lists and objects first, so that a total does not take the place of an item's amount.
func (l *locator) locateChildren(parent *tree.Node, f *field, near neighbours) {
	for _, containers := range []bool{true, false} {
		for i := 0; i < len(parent.Children) && len(l.matches) < l.most; i++ {
			if child := &parent.Children[i]; child.IsContainer() == containers {
				if at := l.locate(child, l.childField(parent, f, i), near); at.found() && parent.Kind == tree.Array {
					near.after = at
				}
			}
		}
	}
}

// anchorOf returns the index of the member of an object that stands in the fewest places, or -1.
func (l *locator) anchorOf(object *tree.Node, f *field) int {
	const mostTried = 32
	anchor, fewest := -1, 0
	for i := 0; object.Kind == tree.Object && i < min(len(object.Children), mostTried); i++ {
		member := &object.Children[i]
		if !Findable(member) {
			continue
		}
		count := len(l.source.places(member, l.childField(object, f, i).unit))
		if count > 0 && (anchor < 0 || count < fewest) {
			anchor, fewest = i, count
		}
	}
	return anchor
}

// choose returns the likeliest of a value's places, or none. Of many, it weighs only those around the
// value's neighbours or, with none, the first and the last.
func (l *locator) choose(places []Match, f *field, near neighbours) (chosen Match) {
	const reach = 12
	if from := max(near.beside.Start, near.after.End); len(places) > 2*reach && from > 0 {
		next := sort.Search(len(places), func(i int) bool { return places[i].Start >= from })
		places = places[max(next-reach, 0):min(next+reach, len(places))]
	} else if len(places) > 2*reach {
		places = slices.Concat(places[:reach], places[len(places)-reach:])
	}
	if len(places) == 1 {
		chosen = places[0]
	}
	comesLast := slices.Equal(f.words, []string{total})
	for i, most := 0, 0.0; len(places) > 1 && i < len(places); i++ {
		if score := l.score(places[i], f, near); i == 0 || score > most || score == most && comesLast {
			chosen, most = places[i], score
		}
	}
	l.taken[chosen.Start] = l.taken[chosen.Start] || chosen.found()
	return chosen
}

// What a place gains for each sign that it is a value's own.
const (
	forBeside   = 10.0
	forLabel    = 8.0
	forAfter    = 6.0
	forFree     = 5.0
	forHeading  = 4.0
	forExact    = 4.0
	forOwnCell  = 1.0
	forNotAbove = 0.5
)

// score is all that decides between the places of one value.
func (l *locator) score(place Match, f *field, near neighbours) (score float64) {
	around := l.source.surroundingsOf(place.Span)
	gain := func(points float64, earned bool) {
		if earned {
			score += points
		}
	}
	gain(forExact, !place.Loose)
	gain(forFree, !l.taken[place.Start])
	gain(forOwnCell, around.fillsCell)
	gain(forAfter, place.Start >= near.after.End)
	if near.beside.found() {
		lines := l.source.lineAt(place.Start) - l.source.lineAt(near.beside.Start)
		score += forBeside / float64(1+max(lines, -lines))
		gain(forNotAbove, lines >= 0)
	}
	return score + max(forLabel*f.likeness(around.label), forHeading*f.likeness(around.above), forHeading*f.likeness(around.heading))
}

// likeness is 1 for a label that is the field's key, less for one that has other words or lacks some, and 0 if they share none.
func (f *field) likeness(label string) float64 {
	const mostWords = 4
	words, shared := labelWords(label), 0
	words = words[max(len(words)-mostWords, 0):]
	for _, word := range f.words {
		if slices.ContainsFunc(words, func(other string) bool { return sameStem(word, other) }) {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	return (float64(shared)/float64(len(f.words)) + float64(shared)/float64(max(len(words), shared))) / 2
}

// labelWords spells each word for a total alike, and a subtotal as one word, which is none of them.
func labelWords(label string) (words []string) {
	for _, word := range wordsOf(label) {
		switch last := len(words) - 1; {
		case last >= 0 && words[last] == "sub":
			words[last] += word
		case spelling.IsTotalWord(word):
			words = append(words, total)
		default:
			words = append(words, word)
		}
	}
	return words
}

const total = "total"

// sameStem takes issue for issued, and tax for taxes.
func sameStem(a, b string) bool {
	const shortest, longestEnding = 3, 2
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= shortest && len(b)-len(a) <= longestEnding && b[:len(a)] == a
}
