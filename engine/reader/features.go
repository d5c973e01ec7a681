package reader

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
)

// This file says all that the reader can see of a source. A change here needs a new version in knowledge.go.

// featureList builds the features of one option. Each call of add is a different sort of fact, and
// so the nth call must always be about the same.
type featureList struct {
	all  []linear.Feature
	sort hash
}

// The first sort of fact in each kind of list.
const (
	aroundFacts hash = (iota + 1) << 8
	textFacts
	figureFacts
	itemFacts
	endFacts
	classFacts
	blankFacts
)

func (l *featureList) add(facts ...hash) {
	l.sort++
	for _, fact := range facts {
		l.all = append(l.all, l.sort.With(fact).Feature()%tableSize)
	}
}

// roughly is the same for counts of about the same size: 0, 1, 2, 3, 4 to 7, 8 to 15 and so on. It keeps the sign.
func roughly(count int) hash {
	switch {
	case count < 0:
		return -roughly(-count)
	case count < 4:
		return hash(count)
	}
	return hash(bits.Len(uint(count)) + 1)
}

// kindAt and leadAt give 0 beyond the page.
func (p *page) kindAt(i int) hash {
	if i < 0 || i >= len(p.words) {
		return 0
	}
	return p.words[i].kind()
}

func (p *page) leadAt(i int) hash {
	if i >= len(p.words) {
		return 0
	}
	return p.words[i].lead
}

func (p *page) shapeAt(i int) hash {
	if i >= len(p.words) {
		return 0
	}
	return p.words[i].shape
}

// passed is what a pass over the page has met before a word.
type passed struct {
	// labels are the last words that are not figures, and rare the last of those that do not fill the page.
	labels [4]hash
	rare   [3]hash
	// figures counts the different long ones since the last rare word, and lastFigure is the last of them.
	figures    int
	lastFigure hash
	// years are the last few that stood together, as they do over the columns of a statement.
	years, run []hash
	// line is the index of the first word of the present line, and lineAbove that of the one before.
	line, lineAbove int
	lines, column   int
}

func (s *passed) pass(p *page, w *word) {
	const fewestToFill, oneIn, shortestLong, mostYears = 12, 40, 3, 12
	switch {
	case !w.isFigure:
		s.labels = [...]hash{w.text, s.labels[0], s.labels[1], s.labels[2]}
		if p.counts[w.text] < max(fewestToFill, len(p.words)/oneIn) {
			s.rare, s.figures, s.lastFigure = [...]hash{w.text, s.rare[0], s.rare[1]}, 0, 0
		}
	case w.End-w.Start >= shortestLong && w.text != s.lastFigure:
		s.figures, s.lastFigure = s.figures+1, w.text
		if !spelling.IsYear(lex.Token{Start: w.Start, End: w.End, Class: lex.Digit}.Number(p.text, len("2006"))) {
			s.run = nil
		} else if !slices.Contains(s.run, w.text) && len(s.run) < mostYears {
			s.run = append(s.run, w.text)
		}
		if len(s.run) > 1 {
			s.years = s.run
		}
	}
}

// describe gives each spot its features.
func (p *page) describe() {
	var next [source.Date + 1]int
	ranks := [...][]rank{source.Amount: p.ranks(source.Amount), source.Date: p.ranks(source.Date)}
	s := passed{lineAbove: -1}
	const ofText, ofFigure = 25, 36
	p.features = slices.Grow(p.features, ofText*len(p.spots[source.Text])+ofFigure*(len(p.spots[source.Amount])+len(p.spots[source.Date])))
	var room [mostFeatures]linear.Feature
	for i := range p.words {
		switch w := &p.words[i]; {
		case i > 0 && p.lineOf(w) != p.lineOf(&p.words[i-1]):
			s.line, s.lineAbove, s.lines, s.column = i, s.line, s.lines+1, 0
		case i > 0 && w.cell != p.words[i-1].cell:
			s.column++
		}
		var around []linear.Feature
		for form := range p.spots {
			if next[form] == len(p.spots[form]) || p.spots[form][next[form]].first != i {
				continue
			}
			if around == nil {
				around = p.appendAround(room[:0], i, &s)
			}
			at, start := &p.spots[form][next[form]], len(p.features)
			if source.Form(form) == source.Text {
				p.features = p.appendOfText(append(p.features, around...), i)
			} else {
				p.features = p.appendOfFigure(append(p.features, around...), at, ranks[form][next[form]], &s)
			}
			at.features = p.features[start:len(p.features):len(p.features)]
			next[form]++
		}
		s.pass(p, &p.words[i])
	}
}

// labelFeatures is how many of a spot's first features are about the words that label it.
const labelFeatures = 9

// appendAround appends the features of what leads up to a word, and of where it lies.
func (p *page) appendAround(features []linear.Feature, i int, s *passed) []linear.Feature {
	const parts, mostLines = 8, 12
	l, w := featureList{features, aroundFacts}, &p.words[i]
	c := &p.cells[w.cell]
	inCell := roughly(i - c.first)
	one := p.kindAt(i - 1)
	two := one.With(p.kindAt(i - 2))
	var before, above, top hash
	if c.first > 0 {
		before = p.cells[p.words[c.first-1].cell].kinds
	}
	if c.Above != source.NoCell {
		above, top = p.cells[c.Above].kinds, p.cells[c.Top].text
	}
	l.add(s.labels[0])
	l.add(s.labels[0].With(s.labels[1]).With(w.shape))
	l.add(s.labels[:]...)
	l.add(p.kindAt(s.line).With(hash(s.column)).With(inCell))
	l.add(p.kindAt(s.lineAbove).With(p.kindAt(s.lineAbove + 1)).With(roughly(i - s.line)))
	l.add(top.With(inCell))
	l.add(before.With(inCell))
	l.add(above.With(inCell))
	l.add(w.lead)
	l.add(w.lead.With(w.shape))
	l.add(one.With(w.lead))
	l.add(two)
	l.add(two.With(p.kindAt(i - 3)))
	l.add(hash(i * parts / len(p.words)))
	l.add(hash(min(s.lines, mostLines)).With(roughly(i - s.line)))
	l.add(roughly(p.lineOf(&p.words[len(p.words)-1]) - c.Line).With(roughly(i - s.line)))
	return l.all
}

func (p *page) appendOfText(features []linear.Feature, i int) []linear.Feature {
	l, w := featureList{features, textFacts}, &p.words[i]
	c := &p.cells[w.cell]
	startsCell := hash(count(i == c.first))
	l.add(w.kind())
	l.add(w.shape.With(p.leadAt(i + 1)).With(p.shapeAt(i + 1)))
	l.add(p.kindAt(i + 1))
	l.add(p.kindAt(c.end - 1).With(startsCell))
	l.add(p.kindAt(c.end).With(startsCell))
	l.add(roughly(c.end - i).With(startsCell))
	return l.all
}

func (p *page) appendOfFigure(features []linear.Feature, at *spot, r rank, s *passed) []linear.Feature {
	l, w := featureList{features, figureFacts}, &p.words[at.first]
	after := p.kindAt(at.last + 1)
	// A figure that repeats the last, as a merged cell does, is in the same column.
	ordinal := hash(s.figures - count(w.text == s.lastFigure))
	l.add(w.shape)
	l.add(w.text)
	l.add(p.leadAt(at.last + 1))
	l.add(after)
	l.add(after.With(p.kindAt(at.last + 2)))
	l.add(roughly(r.above))
	l.add(roughly(r.below))
	l.add(roughly(r.earlier).With(roughly(r.later)))
	l.add(ordinal)
	l.add(s.rare[:]...)
	l.add(s.rare[0].With(ordinal))
	l.add(s.rare[0].With(s.rare[1]))
	if ordinal < hash(len(s.years)) {
		l.add(s.years[ordinal], s.years[ordinal].With(s.rare[0]))
	} else {
		l.add()
	}
	if at.first > 0 {
		l.add(p.words[at.first-1].text)
	}
	return l.all
}

// rank counts the different values that are greater than a spot's, and smaller; and the spots before and after it that have its own.
type rank struct{ above, below, earlier, later int }

// ranks orders the spots of a form by their values. It leaves out those that are a piece of something, as of a code.
func (p *page) ranks(form source.Form) []rank {
	ranks := make([]rank, len(p.spots[form]))
	ordered := make([]*reading, 0, len(ranks))
	for i := range p.readings[form] {
		r := &p.readings[form][i]
		if at := &p.spots[form][r.spot]; at.value == r.identity.With(hash(r.size)) && (!r.Loose || form == source.Date) {
			ordered = append(ordered, r)
		}
	}
	for i := range ranks {
		ranks[i] = rank{-1, -1, -1, -1}
	}
	unsigned := func(r *reading) string { return r.text[count(r.text[0] == '-'):] }
	byValue := func(a, b *reading) int { return cmp.Or(a.size-b.size, cmp.Compare(unsigned(a), unsigned(b))) }
	slices.SortStableFunc(ordered, byValue)
	values := 0
	for start := 0; start < len(ordered); values++ {
		end := start + 1
		for end < len(ordered) && byValue(ordered[start], ordered[end]) == 0 {
			end++
		}
		for i := start; i < end; i++ {
			ranks[ordered[i].spot] = rank{below: values, earlier: i - start, later: end - 1 - i}
		}
		start = end
	}
	for _, r := range ordered {
		ranks[r.spot].above = values - 1 - ranks[r.spot].below
	}
	return ranks
}

// appendBeside appends the features of how a spot lies beside the value that marks its item.
func (p *page) appendBeside(features []linear.Feature, at *spot, a anchor) []linear.Feature {
	l, own, other := featureList{features, itemFacts}, &p.words[at.first], &p.words[a.word]
	lines := roughly(p.lineOf(own) - p.lineOf(other))
	side := hash(count(at.first < a.word))
	l.add(lines.With(side))
	l.add(a.field.name.With(side))
	l.add(a.field.name.With(lines))
	l.add(a.field.name.With(roughly(own.cell - other.cell)))
	l.add(a.field.name.With(roughly(at.first - a.word)))
	return l.all
}

// appendOfEnd appends the features of text that runs from one word to another.
func (p *page) appendOfEnd(features []linear.Feature, first, last int) []linear.Feature {
	l, start, end := featureList{features, endFacts}, &p.words[first], &p.words[last]
	after := p.leadAt(last + 1)
	l.add(after)
	l.add(after.With(start.lead))
	l.add(after.With(p.shapeAt(last + 1)))
	l.add(p.kindAt(last + 1))
	l.add(end.kind())
	l.add(end.kind().With(after))
	l.add(end.shape)
	l.add(hash(last - first))
	l.add(roughly(last - first).With(after))
	return l.all
}

// appendOfClass appends the features by which some facts speak for one of a question's classes.
func appendOfClass(features []linear.Feature, class hash, facts []hash) []linear.Feature {
	class = classFacts.With(class)
	for _, fact := range facts {
		features = append(features, class.With(fact).Feature()%tableSize)
	}
	return features
}

// The features of the two options that are no spot. Each has several, as a spot has, so that it learns as fast.
var blank, elsewhere = blankFeatures(0), blankFeatures(1)

func blankFeatures(option hash) []linear.Feature {
	const several = 4
	l := featureList{sort: blankFacts}
	for range several {
		l.add(option)
	}
	return l.all
}
