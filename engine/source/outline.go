package source

import (
	"iter"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// This file lists all that a source has, for package reader. Its offsets, like those of Cells, are in Cleaned.

// Cleaned returns the text as a person would see it, without the codes that carried it.
func (s *Source) Cleaned() string { return s.text }

// Words yields each word, each figure with its marks, and each letter of a script that has no spaces.
func (s *Source) Words() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for t := lex.After(s.text, 0, len(s.text)); t.Class != lex.Gap; t = lex.After(s.text, t.End, len(s.text)) {
			if lex.IsDigitAt(s.text, t.Start) {
				_, end := figureAround(s.text, t.Start)
				t.End = max(t.End, end)
			}
			if !yield(Span{t.Start, t.End}) {
				return
			}
		}
	}
}

// EachAmount gives each number that a figure may be, as PlainNumber spells it.
func (s *Source) EachAmount(give func(number string, at Match)) {
	readFigures(s.text, func(read amount, at Match) { give(read.String(), at) })
}

// EachDay gives each day that a date may be, if one of its numbers is the word at a span. It leaves out
// those that lack a year or a day of the month.
func (s *Source) EachDay(word Span, give func(day string, at Match)) {
	for at := word.Start; at < word.End && lex.IsDigitAt(s.text, at); at = lex.DigitsAround(s.text, at).End + 1 {
		spelling.ReadDates(s.text, lex.DigitsAround(s.text, at), func(date spelling.WrittenDate) {
			if match := s.matchOf(date); match.found() && date.Day.Day != 0 && date.Year != spelling.NoYear {
				give(date.String(), match)
			}
		})
	}
}

// Places returns, in order, every copy of a value or, failing those, every place where it is spelled otherwise.
func (s *Source) Places(value *tree.Node) []Match {
	copies := search{goal: everyPlace}
	if value.Kind == tree.String {
		s.findCopy(&copies, strings.TrimSpace(clean(value.Text).text))
	}
	if copies.first.found() {
		return inOrder(copies.all)
	}
	return s.places(value, 0)
}

// Shifted returns a number times a power of ten.
func Shifted(number string, power int) string { return amountOf(number).shifted(power).String() }
