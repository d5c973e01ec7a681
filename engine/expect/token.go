package expect

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
)

const digits = "0123456789"

// class is the part that a character plays in a token.
type class uint8

const (
	gap class = iota
	digit
	letter
	// sign is a letter of a script that puts no space between words. Each is a token.
	sign
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for c := range byte(26) {
		classes['a'+c], classes['A'+c], classes['0'+c%10] = letter, letter, digit
	}
	return classes
}()

func classOf(r rune) class {
	if r < utf8.RuneSelf {
		return asciiClasses[r]
	}
	return classOfWide(r)
}

func classOfWide(r rune) class {
	const firstUnspaced = 0xe00
	switch {
	case r >= firstUnspaced && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return sign
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	}
	return gap
}

func runeAt(text string, i int) (rune, int)     { return utf8.DecodeRuneInString(text[i:]) }
func runeBefore(text string, i int) (rune, int) { return utf8.DecodeLastRuneInString(text[:i]) }

func classAt(text string, i int) class {
	r, _ := runeAt(text, i)
	return classOf(r)
}

func classBefore(text string, i int) class {
	r, _ := runeBefore(text, i)
	return classOf(r)
}

func isDigitAt(text string, i int) bool { return 0 <= i && i < len(text) && spelling.IsDigit(text[i]) }

// digitsAround returns the run of digits that holds or touches offset i.
func digitsAround(text string, i int) token {
	run := token{i, i, digit}
	for isDigitAt(text, run.start-1) {
		run.start--
	}
	for isDigitAt(text, run.end) {
		run.end++
	}
	return run
}

// token is a run of digits, a word, or one sign. The zero token is none.
type token struct {
	start, end int
	class      class
}

func (t token) size() int { return t.end - t.start }

func (t token) word(text string) string { return text[t.start:t.end] }

// tokenAfter returns the first token that starts within reach bytes of offset i.
func tokenAfter(text string, i, reach int) token {
	for limit := i + reach; i <= limit && i < len(text); {
		r, size := runeAt(text, i)
		t := token{i, i + size, classOf(r)}
		if i += size; t.class == gap {
			continue
		}
		for t.class != sign && t.end < len(text) {
			if c := text[t.end]; c < utf8.RuneSelf && asciiClasses[c] == t.class {
				t.end++
				continue
			}
			if r, size = runeAt(text, t.end); classOf(r) != t.class {
				break
			}
			t.end += size
		}
		return t
	}
	return token{}
}

// tokenBefore returns the last token that ends within reach bytes of offset i.
func tokenBefore(text string, i, reach int) token {
	for limit := i - reach; i >= limit && i > 0; {
		r, size := runeBefore(text, i)
		t := token{i - size, i, classOf(r)}
		if i -= size; t.class == gap {
			continue
		}
		for t.class != sign && t.start > 0 {
			if r, size = runeBefore(text, t.start); classOf(r) != t.class {
				break
			}
			t.start -= size
		}
		return t
	}
	return token{}
}

func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for t := tokenAfter(text, 0, len(text)); t.class != gap && yield(t); {
			t = tokenAfter(text, t.end, len(text))
		}
	}
}

// occurrences yields each offset of wanted, which is not empty, in text.
func occurrences(text, wanted string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from++ {
			i := strings.Index(text[from:], wanted)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}
