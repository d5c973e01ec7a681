package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// This file compares the marks that change what a word or a figure means. Others are only punctuation.

// gradeSigns may end a word, as in A+, BBB- and C#.
const gradeSigns = "+-#"

// cutsGrade reports whether a short value in capitals ends in other signs in the source.
func (s *Source) cutsGrade(text string, end int) bool {
	if len(text) > len("HER2") || lex.ClassAt(text, 0) != lex.Letter || text != strings.ToUpper(text) {
		return false
	}
	rest := strings.TrimLeft(s.text[end:], gradeSigns)
	signs := s.text[len(strings.TrimRight(s.text[:end], gradeSigns)) : len(s.text)-len(rest)]
	return !strings.HasSuffix(text, signs) && !strings.Contains(signs, "--") && lex.ClassAt(rest, 0) == lex.Gap && !spelling.IsCurrencyCode(text)
}

// hasSigns reports whether a stretch that has a value's letters has its signs too.
func (s *Source) hasSigns(text string, span Span) bool {
	found, words := s.textOf(span), strings.TrimRight(text, gradeSigns)
	if !strings.HasPrefix(s.text[span.End:], text[len(words):]) || countPluses(strings.TrimRightFunc(text, isGap)) != countPluses(found) {
		return false
	}
	if !strings.ContainsAny(text, lex.Digits) {
		return true
	}
	others := digitRuns(found)
	for _, run := range digitRuns(text) {
		digits := spelling.Bare(text[run.Start:run.End])
		i := slices.IndexFunc(others, func(other Span) bool { return spelling.Bare(found[other.Start:other.End]) == digits })
		if i < 0 {
			continue // it is misread, or beside a row's other figures
		}
		other := Span{span.Start + others[i].Start, span.Start + others[i].End}
		own, theirs := marksBefore(" "+text[max(run.Start-longestWord, 0):run.Start]), marksBefore(s.text[:other.Start])
		// What stands before the whole stretch may be an arrow or a bullet.
		if !keepsSign(own, theirs) || other.Start > span.Start && !keepsSign(theirs, own) || !s.allowsUnits(unitsBeside(text, run), other) {
			return false
		}
		others = others[i+1:]
	}
	return true
}

// swapsMilliForMega reports whether two spellings of a text differ as mW and MW do. Otherwise case says nothing.
func swapsMilliForMega(text, found string) bool {
	for i := 0; len(text) == len(found) && i+1 < len(text); i++ {
		isSwapped := text[i] != found[i] && (text[i] == 'm' || text[i] == 'M')
		if isSwapped && text[i+1] == found[i+1] && unicode.IsUpper(rune(text[i+1])) && lex.ClassBefore(text, i) != lex.Letter {
			return true
		}
	}
	return false
}

// countPluses counts those that end a word, as in HER2+.
func countPluses(text string) (count int) {
	for at := range occurrences(text, "+") {
		if lex.ClassBefore(text, at) != lex.Gap && lex.ClassAt(text, at+1) == lex.Gap {
			count++
		}
	}
	return count
}

var plainSigns = strings.NewReplacer("->", "", "=>", "", "<=", "≤", ">=", "≥", "−", "-", "–", "-", "—", "-", "\n> >", "\n", "\n>>", "\n", "\n> ", "\n")

// marksBefore returns the marks that end the text before a figure, but for an arrow and the > that quotes a line.
func marksBefore(text string) string {
	near := text[max(len(text)-longestWord, 0):]
	return plainSigns.Replace(near[len(strings.TrimRightFunc(near, isGap)):])
}

// keepsSign reports whether other has the comparison and the minus that some marks put before a figure.
func keepsSign(marks, other string) bool {
	lacks := func(r rune) bool { return strings.ContainsRune("<>≤≥", r) && !strings.ContainsRune(other, r) }
	return !strings.ContainsFunc(marks, lacks) && (!strings.HasSuffix(marks, " -") || strings.Contains(other, "-"))
}

// unitsBeside returns the currency symbols and codes, and the percent sign, on either side of a figure.
func unitsBeside(text string, figure Span) (units []string) {
	before := strings.TrimSuffix(text[max(figure.Start-longestWord, 0):figure.Start], " ")
	after := strings.TrimPrefix(text[figure.End:min(figure.End+longestWord, len(text))], " ")
	last, _ := lex.RuneBefore(before, len(before))
	next, size := lex.RuneAt(after, 0)
	if code, named := spelling.DollarAtEnd(before); named {
		units = append(units, code)
	} else if spelling.IsSymbol(string(last)) {
		units = append(units, string(last))
	}
	if next == '%' || spelling.IsSymbol(string(next)) && !lex.IsDigitAt(after, size) {
		units = append(units, string(next))
	}
	for _, word := range [...]string{lex.Before(before, len(before), 0).Text(before), lex.After(after, 0, 0).Text(after)} {
		if spelling.IsCurrencyCode(word) && !spelling.IsCodeAndWord(word) {
			units = append(units, word)
		}
	}
	return units
}

// allowsUnits is false if a figure of the source has only other units than a value's. Either may have none.
func (s *Source) allowsUnits(units []string, figure Span) bool {
	if units == nil {
		return true
	}
	others := unitsBeside(s.text, figure)
	return others == nil || slices.ContainsFunc(others, func(other string) bool {
		return slices.ContainsFunc(units, func(unit string) bool { return spelling.SameUnit(unit, other) })
	})
}
