// Package source is the model of the text that a model was given. It finds a record's values there,
// however the text spells them: as amounts, dates or words. It also says what the source has in place
// of a value that it lacks, and reads the stretch of it that a person picks.
//
// A Source cleans its text once. Its letters, amounts, dates, lines and cells are each read from the
// cleaned text when first needed. Offsets are in the cleaned text within the package, and in the
// given text wherever they leave it.
//
// The first few values are found soonest by a scan, which finds nothing that the model lacks.
// Later ones are looked up in the model, which keeps the work linear in the number of values.
package source

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// Span is a stretch of a source, in bytes. The zero Span is none.
type Span struct{ Start, End int }

func (s Span) found() bool { return s.End > 0 }

// Match is where a value stands in a source.
type Match struct {
	Span
	// Loose marks a match that takes some goodwill: a piece of a date or a code, another sign,
	// a scale that a heading gives, one of two readings, a date with no year, a currency's sign, or
	// text that differs in more than case and spacing. It raises no doubt, but is too little to
	// approve a new value on.
	Loose bool
}

func (m Match) loosely() Match {
	m.Loose = true
	return m
}

// best returns the first exact match, or else the first, or none.
func best(matches []Match) Match {
	if len(matches) == 0 {
		return Match{}
	}
	return matches[max(slices.IndexFunc(matches, func(m Match) bool { return !m.Loose }), 0)]
}

// goal is what a search is for.
type goal uint8

const (
	everyPlace goal = iota
	anyPlace
	// anyCopy is anyPlace, but takes text only as it is written or in capitals.
	anyCopy
)

// search collects the matches of one value.
type search struct {
	goal goal
	// allows, if it is set, says which places count.
	allows func(Span) bool
	first  Match
	// all is kept only for everyPlace.
	all []Match
}

func (q *search) add(m Match) {
	if q.allows != nil && !q.allows(m.Span) {
		return
	}
	if !q.first.found() {
		q.first = m
	}
	if q.goal == everyPlace && m.found() {
		q.all = append(q.all, m)
	}
}

// addAll adds matches from a table, as loose ones if it took goodwill to look there.
func (q *search) addAll(matches []Match, loose bool) {
	for i := 0; i < len(matches) && !q.isDone(); i++ {
		q.add(Match{matches[i].Span, matches[i].Loose || loose})
	}
}

func (q *search) isDone() bool { return q.goal != everyPlace && q.first.found() }

// inOrder sorts matches, and keeps the best of those that overlap.
func inOrder(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	kept := matches[:0]
	for _, m := range matches {
		switch last := len(kept) - 1; {
		case last < 0 || m.Start >= kept[last].End:
			kept = append(kept, m)
		case kept[last].Loose && !m.Loose:
			kept[last] = m
		}
	}
	return kept
}

// mostScans is how often a source is read from end to end before values are looked up in indexes.
const mostScans = 64

// Source is the text that a model was given. It is not safe for concurrent use.
type Source struct {
	cleaned
	// given finds text in the source as it was given, and verbatim as it is once cleaned.
	given, verbatim textIndex
	scans           int

	// The rest is built when a value first needs it.
	letters letters
	layout  []Cell
	columns *columns
	amounts map[amount][]Match
	worded  map[amount][]Match
	days    map[spelling.Day][]Match
	scales  []int
	orders  map[spelling.DateStyle]shownOrder
	// answers keeps a long list from searching for the same value in each item.
	answers map[question]search
}

type question struct {
	kind tree.Kind
	text string
	unit int
	goal goal
}

// New returns the source with a text, which may hold any bytes.
func New(text string) *Source {
	s := new(Source)
	s.Reset(text)
	return s
}

// Reset makes s the source with another text, and keeps its largest buffers.
func (s *Source) Reset(text string) {
	buffers := letters{buffer: s.letters.buffer[:0], offsets: s.letters.offsets[:0]}
	plain := clean(text)
	*s = Source{cleaned: plain, given: textIndex{text: text}, verbatim: textIndex{text: plain.text}, letters: buffers}
}

func (s *Source) textOf(span Span) string { return s.text[span.Start:span.End] }

// Text returns the source's text, as it was given.
func (s *Source) Text() string { return s.given.text }

func (s *Source) mayScan() bool {
	s.scans++
	return s.scans <= mostScans
}

// Find returns the first place where a number or a string stands, or failing that the first
// where it stands loosely.
func (s *Source) Find(value *tree.Node) (Match, bool) { return s.FindIn(value, 0) }

// FindIn is Find for a field that counts in a unit, as UnitOf gives it.
func (s *Source) FindIn(value *tree.Node, unit int) (Match, bool) {
	return s.report(value, best(s.places(value, unit)))
}

// FindAny returns some place where a number or a string stands, sooner than FindIn would.
func (s *Source) FindAny(value *tree.Node, unit int) (Match, bool) {
	return s.report(value, s.find(value, unit, anyPlace).first)
}

// report returns a value's match in the given text, where a tag may hold what the cleaned text lacks.
func (s *Source) report(value *tree.Node, match Match) (Match, bool) {
	if match.found() {
		return s.asGiven(match), true
	}
	match = s.findInTag(value)
	return match, match.found()
}

// Has reports whether FindAny finds a value.
func (s *Source) Has(value *tree.Node, unit int) bool {
	_, found := s.FindAny(value, unit)
	return found
}

// places returns every place where a value stands, in order. None overlap.
func (s *Source) places(value *tree.Node, unit int) []Match {
	return s.find(value, unit, everyPlace).all
}

// Count returns how many of the findable values in a value are in the source, and how many are not.
// It is for ranking readings that may differ in a single mark, so text counts only if it was copied exactly.
func (s *Source) Count(value *tree.Node) (found, lacking int) {
	if value == nil {
		return 0, 0
	}
	for i := range value.Children {
		f, l := s.Count(&value.Children[i])
		found, lacking = found+f, lacking+l
	}
	switch {
	case !Findable(value):
		return found, lacking
	case s.find(value, 0, anyCopy).first.found():
		return 1, 0
	}
	return 0, 1
}

func (s *Source) find(value *tree.Node, unit int, g goal) search {
	if value == nil {
		return search{}
	}
	asked := question{value.Kind, value.Text, unit, g}
	isKept := g == everyPlace || unit < 0 || s.scans > mostScans && value.Kind == tree.String
	if isKept {
		if answer, known := s.answers[asked]; known {
			return answer
		}
	}
	q := search{goal: g}
	switch {
	case value.Kind == tree.Number && unit != 0:
		s.findInUnit(&q, amountOf(value.Text), unit)
	case value.Kind == tree.Number:
		s.findAmount(&q, amountOf(value.Text))
	case value.Kind == tree.String:
		s.findString(&q, strings.TrimSpace(clean(value.Text).text))
	}
	if isKept {
		if s.answers == nil {
			s.answers = map[question]search{}
		}
		q.all = inOrder(q.all)
		s.answers[asked] = q
	}
	return q
}

// largestSearchedInFull is the size of the largest source in which a value that has copies is looked for
// in other spellings too. The indexes for those take many times the source's size.
const largestSearchedInFull = 1 << 20

// findString finds a string as a copy, as the day or amount that it spells, or as other text. Most are
// copies, which a scan finds soonest. With indexes, the other ways are quicker and seldom miss one.
func (s *Source) findString(q *search, text string) {
	copiesFirst := s.mayScan() || q.goal == everyPlace
	if copiesFirst {
		s.findCopy(q, text)
	}
	if q.isDone() || q.first.found() && len(s.text) > largestSearchedInFull {
		return
	}
	if isFigure := s.findSpelled(q, text); !isFigure && !q.isDone() {
		s.findText(q, text)
	}
	q.allows = nil
	if !copiesFirst && !q.isDone() {
		s.findCopy(q, text)
	}
	if !q.isDone() && q.goal != anyCopy {
		s.findPhone(q, text)
	}
}

// findSpelled finds the day or the amount that a string spells. isFigure means that it must not be
// looked for as text, as which 1/12/2026 would be found in 11/2/2026, and 12.50 in 1250.
func (s *Source) findSpelled(q *search, text string) (isFigure bool) {
	days := daysOf(text)
	for _, day := range days {
		s.findDay(q, day)
	}
	mayBeCode := strings.Trim(text, lex.Digits) == ""
	if days != nil && !mayBeCode {
		return true
	}
	readings := amountsOf(text).Readings
	if len(readings) == 0 {
		return false
	}
	figure := Span{strings.IndexAny(text, lex.Digits), strings.LastIndexAny(text, lex.Digits) + 1}
	if units := unitsBeside(text, figure); units != nil {
		q.allows = func(place Span) bool { return s.allowsUnits(units, place) }
	}
	for _, reading := range readings {
		s.findAmount(q, amountOf(reading.Text))
	}
	return !mayBeCode
}
