package phrase

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/runs"
)

// Words is the form in which phrases and texts are compared: in lower case, each followed by one space. A number is
// the word #, a comma and a colon are words, and other punctuation only parts words. Each character
// of a script that is written without spaces is a word. A sentence stands between the words ^ and $.
type Words []byte

// FirstSentence returns the words of the first sentence of text, written into room, and its size.
func FirstSentence(room []byte, text string) (Words, int) {
	words, size := appendWords(append(room[:0], "^ "...), text)
	return append(words, "$ "...), size
}

// lower holds the lower case of each ASCII letter and of the space, and 0 for any other byte.
var lower = func() [256]byte {
	table := [256]byte{' ': ' '}
	for c := byte('a'); c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = c, c
	}
	return table
}()

// appendPlain appends the ASCII letters and spaces from offset i on, and returns where they end.
func appendPlain(words []byte, text string, i int) ([]byte, int) {
	last := byte(' ')
	if len(words) > 0 {
		last = words[len(words)-1]
	}
	for ; i < len(text) && lower[text[i]] != 0; i++ {
		c := lower[text[i]]
		// One test for two spaces in a row, since a processor cannot foresee where a word ends.
		if c|last != ' ' {
			words = append(words, c)
		}
		last = c
	}
	return words, i
}

func appendWords(words []byte, text string) ([]byte, int) {
	for i := 0; i < len(text); {
		c := text[i]
		if lower[c] != 0 {
			words, i = appendPlain(words, text, i)
			continue
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
			if isLetter(r) {
				words, i = appendLetter(words, r), i+size
				continue
			}
		}
		words = endWord(words)
		i += size
		switch {
		case unicode.IsDigit(r):
			words, i = append(words, "# "...), numberEnd(text, i)
		case r == ',' || r == '，' || r == '、' || r == '،':
			words = append(words, ", "...)
		case r == ':' || r == '：':
			words = append(words, ": "...)
		case endsSentence(r, text[:i-size], text[i:]):
			return words, i
		}
	}
	return endWord(words), len(text)
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func appendLetter(words []byte, r rune) []byte {
	const firstUnspaced = '\u0E00' // where Thai starts
	switch {
	case '\u064B' <= r && r <= '\u0652': // Arabic is written with or without its vowels
		return words
	case r >= firstUnspaced && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)):
		return append(utf8.AppendRune(endWord(words), r), ' ')
	}
	return utf8.AppendRune(words, unicode.ToLower(r))
}

func endWord(words []byte) []byte {
	if len(words) == 0 || words[len(words)-1] == ' ' {
		return words
	}
	return append(words, ' ')
}

func numberEnd(text string, i int) int {
	isDigit := func(i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }
	for isDigit(i) || isDigit(i+1) && (text[i] == '.' || text[i] == ',') {
		i++
	}
	return i
}

func endsSentence(r rune, before, after string) bool {
	switch r {
	case '.':
		return (after == "" || after[0] == ' ') && !strings.HasSuffix(before, "e.g")
	case '\n', '!', '?', '。', '！', '？', '؟', '।':
		return true
	}
	return false
}

// KeyWords returns a key with spaces between its words, as in not_found and notFound.
func KeyWords(key string) string {
	var words strings.Builder
	var previous rune
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		previous = r
		if r == '_' || r == '-' {
			r = ' '
		}
		words.WriteRune(r)
	}
	return words.String()
}

// hasOtherScript reports whether words have a letter that is not Latin.
func hasOtherScript(words []byte) bool {
	if runs.IsASCII(words) {
		return false
	}
	const firstGreek = '\u0370' // all letters and accents before it go with Latin
	return bytes.ContainsFunc(words, func(r rune) bool { return r >= firstGreek && !unicode.Is(unicode.Latin, r) })
}
