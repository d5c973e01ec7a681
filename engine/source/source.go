// Package source finds a record's values in the text that a model was given, however that spells
// them: as amounts, dates or words. It also says what the source has in place of a value that it
// lacks, and reads the stretch of it that a person picks.
//
// The first few values are found soonest by a scan of the text. Later ones use indexes, which keep the
// work linear in the number of values. Both ways find the same values.
package source

import (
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

// or returns the better of two matches, and m if they are as good.
func (m Match) or(other Match) Match {
	if !m.found() || m.Loose && other.found() && !other.Loose {
		return other
	}
	return m
}

func (m Match) loosely() Match {
	m.Loose = true
	return m
}

// goal is what a search is for.
type goal uint8

const (
	// bestMatch goes on past a loose match, in case there is an exact one.
	bestMatch goal = iota
	// anyMatch stops at the first.
	anyMatch
	// anyCopy is anyMatch, but takes text only as it is written or in capitals.
	anyCopy
)

func (g goal) isMetBy(m Match) bool { return m.found() && (g != bestMatch || !m.Loose) }

// mostScans is how often a source is read from end to end before values are looked up in indexes.
const mostScans = 64

// Source is the text that a model was given. It is not safe for concurrent use.
type Source struct {
	text  string
	scans int
	// verbatim finds text as it is written.
	verbatim textIndex

	// The rest is built when a value first needs it.
	letters   letters
	asciiText *asciiText
	amounts   map[amount]Match
	worded    map[amount]Match
	days      map[spelling.Day]Match
	scales    []int
	formFeeds []int
	orders    map[spelling.DateStyle]spelling.Order
	// answers keeps a long list from searching for the same string in each item.
	answers map[question]Match
}

type question struct {
	text string
	goal goal
}

// New returns the source with a text, which may hold any bytes.
func New(text string) *Source { return &Source{text: text, verbatim: textIndex{text: text}} }

// Reset makes s the source with another text, and keeps its largest buffers.
func (s *Source) Reset(text string) {
	buffers := letters{buffer: s.letters.buffer[:0], offsets: s.letters.offsets[:0]}
	*s = Source{text: text, verbatim: textIndex{text: text}, letters: buffers}
}

func (s *Source) textOf(span Span) string { return s.text[span.Start:span.End] }

// Text returns the source's text.
func (s *Source) Text() string { return s.text }

func (s *Source) mayScan() bool {
	s.scans++
	return s.scans <= mostScans
}

// Find returns the first place where a number or a string stands, or failing that the first
// where it stands loosely.
func (s *Source) Find(value *tree.Node) (Match, bool) {
	match := s.find(value, 0, bestMatch)
	return match, match.found()
}

// FindAny returns some place where a number or a string stands, sooner than Find would.
// The unit is that of UnitOf.
func (s *Source) FindAny(value *tree.Node, unit int) (Match, bool) {
	match := s.find(value, unit, anyMatch)
	return match, match.found()
}

// Has reports whether FindAny finds a value.
func (s *Source) Has(value *tree.Node, unit int) bool { return s.find(value, unit, anyMatch).found() }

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
	case s.find(value, 0, anyCopy).found():
		return 1, 0
	}
	return 0, 1
}

func (s *Source) find(value *tree.Node, unit int, g goal) Match {
	switch {
	case value == nil:
	case value.Kind == tree.Number && unit != 0:
		return s.findInUnit(amountOf(value.Text), unit, g)
	case value.Kind == tree.Number:
		return s.findAmount(amountOf(value.Text), g)
	case value.Kind == tree.String:
		return s.findString(strings.TrimSpace(value.Text), g)
	}
	return Match{}
}

// findString finds a string as a copy, as the day or amount that it spells, or as other text. Most are
// copies, which a scan finds soonest. With indexes, the other ways are quicker and seldom miss one.
func (s *Source) findString(text string, g goal) (match Match) {
	isScanning := s.mayScan()
	if isScanning {
		match = s.findCopy(text, g)
	}
	if g.isMetBy(match) {
		return match
	}
	spelled, isFigure := s.findSpelled(text, g)
	match = match.or(spelled)
	if g.isMetBy(match) {
		return match
	}
	if answer, known := s.answers[question{text, g}]; known {
		return answer
	}
	if !isFigure {
		match = match.or(s.findText(text, g))
	}
	if isScanning {
		return match
	}
	if !g.isMetBy(match) {
		match = match.or(s.findCopy(text, g))
	}
	if s.answers == nil {
		s.answers = map[question]Match{}
	}
	s.answers[question{text, g}] = match
	return match
}

// findSpelled finds the day or the amount that a string spells. isFigure means that it must not be
// looked for as text, as which 1/12/2026 would be found in 11/2/2026, and 12.50 in 1250.
func (s *Source) findSpelled(text string, g goal) (match Match, isFigure bool) {
	days := daysOf(text)
	for _, day := range days {
		match = match.or(s.findDay(day, g))
	}
	mayBeCode := strings.Trim(text, lex.Digits) == ""
	if days != nil && (match.found() || !mayBeCode) {
		return match, true
	}
	readings := amountsOf(text).Readings
	for _, reading := range readings {
		match = match.or(s.findAmount(amountOf(reading.Text), g))
	}
	return match, len(readings) > 0 && !mayBeCode
}
