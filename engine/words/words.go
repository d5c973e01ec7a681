// Package words finds text in a source where it stands whole: Acme is not in Acmeco.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Index returns the first offset of wanted in source at both ends of which breaksAt holds, or -1.
func Index(source, wanted string, breaksAt func(offset int) bool) int {
	for from := 0; from < len(source); from++ {
		i := strings.Index(source[from:], wanted)
		if i < 0 {
			break
		}
		if from += i; breaksAt(from) && breaksAt(from+len(wanted)) {
			return from
		}
	}
	return -1
}

// Joins reports whether the end of before and the start of after would be one word.
func Joins(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return inWord(last) && inWord(next)
}

// inWord is false for the scripts that put no spaces between words.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// Shorten returns text with an ellipsis for all past its first few characters.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
