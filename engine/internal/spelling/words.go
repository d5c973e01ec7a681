package spelling

import (
	"strings"
	"unicode"
)

// CountWords counts the words of text, and those that start with a small letter. In a script without
// spaces, three characters count as a word.
func CountWords(text string) (all, small int) {
	const signsInWord = 3
	for word := range strings.FieldsSeq(text) {
		signs := 0
		for _, r := range word {
			if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				signs++
			}
		}
		count := max(1, signs/signsInWord)
		all += count
		if strings.IndexFunc(word, IsSmallLetter) == 0 {
			small += count
		}
	}
	return all, small
}

// IsSmallLetter counts the letters of scripts that have no capitals.
func IsSmallLetter(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) }
