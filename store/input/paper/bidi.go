package paper

import (
	"slices"
	"strings"
	"unicode"
)

func isRightToLeft(r rune) bool {
	const firstHebrew = 0x590
	return r >= firstHebrew && unicode.IsLetter(r) && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// toReadingOrder reorders words and spaces that are given from left to right. Numbers and Latin
// words within Arabic or Hebrew keep their own order.
func toReadingOrder(pieces []string) {
	backward := func(piece string) bool { return strings.ContainsFunc(piece, isRightToLeft) }
	forward := func(piece string) bool {
		return !backward(piece) && strings.ContainsFunc(piece, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	lead := 0
	for _, r := range strings.Join(pieces, "") {
		if isRightToLeft(r) {
			lead++
		} else if unicode.IsLetter(r) {
			lead--
		}
	}
	if lead < 0 {
		reverseRuns(pieces, backward, forward)
		return
	}
	slices.Reverse(pieces)
	reverseRuns(pieces, forward, backward)
}

// reverseRuns reverses each longest run that starts and ends with a member and has no stranger.
func reverseRuns(pieces []string, member, stranger func(string) bool) {
	for start := 0; start < len(pieces); start++ {
		if !member(pieces[start]) {
			continue
		}
		last := start
		for i := start; i < len(pieces) && !stranger(pieces[i]); i++ {
			if member(pieces[i]) {
				last = i
			}
		}
		slices.Reverse(pieces[start : last+1])
		start = last
	}
}

// pairBrackets makes brackets open and close in turn. Writers of PDFs disagree on whether a
// mirrored bracket stands for its shape or for its meaning.
func pairBrackets(text string) string {
	if (strings.Count(text, "(")+strings.Count(text, ")"))%2 != 0 {
		return text
	}
	seen := 0
	return strings.Map(func(r rune) rune {
		if r != '(' && r != ')' {
			return r
		}
		seen++
		if seen%2 == 1 {
			return '('
		}
		return ')'
	}, text)
}
