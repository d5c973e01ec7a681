// Package lex cuts a document's text into runs of digits and words. Offsets are in bytes.
// It imports nothing of seam.
package lex

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Digits are the ASCII digits.
const Digits = "0123456789"

// Class is the part that a character plays in a token.
type Class uint8

// The classes of character.
const (
	// Gap is white space or punctuation, which is in no token.
	Gap Class = iota
	Digit
	Letter
	// Unspaced is a letter of a script that puts no space between words. Each is a token.
	Unspaced
)

var asciiClasses = func() (classes [utf8.RuneSelf]Class) {
	for c := 'a'; c <= 'z'; c++ {
		classes[c], classes[unicode.ToUpper(c)] = Letter, Letter
	}
	for _, c := range Digits {
		classes[c] = Digit
	}
	return classes
}()

// ClassOf returns the class of a character.
func ClassOf(r rune) Class {
	if r < utf8.RuneSelf {
		return asciiClasses[r]
	}
	return classOfWide(r)
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func classOfWide(r rune) Class {
	const firstUnspaced = 0xe00
	switch {
	case r >= firstUnspaced && unicode.In(r, unspacedScripts...):
		return Unspaced
	case unicode.IsDigit(r):
		return Digit
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return Letter
	}
	return Gap
}

// RuneAt returns the character that starts at offset i, and its size.
func RuneAt(text string, i int) (rune, int) { return utf8.DecodeRuneInString(text[i:]) }

// RuneBefore returns the character that ends at offset i, and its size.
func RuneBefore(text string, i int) (rune, int) {
	if i > 0 && text[i-1] < utf8.RuneSelf {
		return rune(text[i-1]), 1
	}
	return utf8.DecodeLastRuneInString(text[:i])
}

// ClassAt returns the class of the character that starts at offset i.
func ClassAt(text string, i int) Class {
	r, _ := RuneAt(text, i)
	return ClassOf(r)
}

// ClassBefore returns the class of the character that ends at offset i.
func ClassBefore(text string, i int) Class {
	r, _ := RuneBefore(text, i)
	return ClassOf(r)
}

// IsDigitAt reports whether an ASCII digit is at offset i, which may lie outside the text.
func IsDigitAt(text string, i int) bool {
	return 0 <= i && i < len(text) && '0' <= text[i] && text[i] <= '9'
}

// Token is a run of digits, a word, or one unspaced letter. The zero Token is none.
type Token struct {
	Start, End int
	Class      Class
}

// Size returns the token's length in bytes.
func (t Token) Size() int { return t.End - t.Start }

// Text returns the token as it stands in the text that it came from.
func (t Token) Text(text string) string { return text[t.Start:t.End] }

// Number returns the value of a token of up to so many ASCII digits, or -1.
func (t Token) Number(text string, mostDigits int) int {
	if t.Class != Digit || t.Size() == 0 || t.Size() > mostDigits {
		return -1
	}
	number := 0
	for i := t.Start; i < t.End; i++ {
		if !IsDigitAt(text, i) {
			return -1
		}
		number = 10*number + int(text[i]-'0')
	}
	return number
}

// DigitsAround returns the run of ASCII digits that holds or touches offset i.
func DigitsAround(text string, i int) Token {
	run := Token{i, i, Digit}
	for IsDigitAt(text, run.Start-1) {
		run.Start--
	}
	for IsDigitAt(text, run.End) {
		run.End++
	}
	return run
}

// After returns the first token that starts within reach bytes of offset i.
func After(text string, i, reach int) Token {
	for limit := i + reach; i <= limit && i < len(text); {
		r, size := RuneAt(text, i)
		t := Token{i, i + size, ClassOf(r)}
		if t.Class == Gap {
			i += size
			continue
		}
		for t.Class != Unspaced && t.End < len(text) {
			if c := text[t.End]; c < utf8.RuneSelf && asciiClasses[c] == t.Class {
				t.End++
				continue
			}
			next, size := RuneAt(text, t.End)
			if ClassOf(next) != t.Class {
				break
			}
			t.End += size
		}
		return t
	}
	return Token{}
}

// Before returns the last token that ends within reach bytes of offset i.
func Before(text string, i, reach int) Token {
	for limit := i - reach; i >= limit && i > 0; {
		r, size := RuneBefore(text, i)
		t := Token{i - size, i, ClassOf(r)}
		if t.Class == Gap {
			i -= size
			continue
		}
		for t.Class != Unspaced && t.Start > 0 {
			previous, size := RuneBefore(text, t.Start)
			if ClassOf(previous) != t.Class {
				break
			}
			t.Start -= size
		}
		return t
	}
	return Token{}
}

// All yields the tokens of a text, in order.
func All(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := After(text, 0, len(text)); t.Class != Gap && yield(t); {
			t = After(text, t.End, len(text))
		}
	}
}
