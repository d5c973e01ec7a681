// Package runs classifies bytes, and finds where a run of plain ones ends. It tests eight at a time: most runs in
// JSON are too short to pay for a call of strings.IndexByte, which also seeks only one byte.
// It imports nothing of seam.
package runs

import (
	"encoding/binary"
	"math/bits"
)

// WordSize is the number of bytes that are tested at once.
const WordSize = 8

// A byte times ones is that byte in each place of a word, and highs has the top bit of each place.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// Word returns the bytes from i on as one number, the first the lowest.
func Word(text string, i int) uint64 {
	b := text[i : i+WordSize]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// Special marks the first quote, backslash or control character in a word, and is 0 if there is none.
// A subtraction sets the top bit of an ASCII byte only if that is too small: under a space, or 0
// after an exclusive or with the byte that is sought.
func Special(word uint64) uint64 {
	return ((word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) &^ word & highs
}

// Marks marks the first c in a word, and is 0 if there is none. c is ASCII.
func Marks(word uint64, c byte) uint64 { return ((word ^ ones*uint64(c)) - ones) &^ word & highs }

// IsASCII reports whether no byte of text is wide.
func IsASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= WordSize; text = text[WordSize:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return Wide(all) == 0
}

// Wide marks the bytes of a word that are not ASCII.
func Wide(word uint64) uint64 { return word & highs }

// First returns the index of the first byte that is marked.
func First(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// IsSpecial reports whether c is a quote, a backslash or a control character.
func IsSpecial(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// PlainEnd returns the offset of the first special byte at or after i, or len(text).
func PlainEnd(text string, i int) int {
	for ; i+WordSize <= len(text); i += WordSize {
		if marks := Special(Word(text, i)); marks != 0 {
			return i + First(marks)
		}
	}
	for i < len(text) && !IsSpecial(text[i]) {
		i++
	}
	return i
}

// IsSpace reports whether c is JSON's white space.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// IsLower reports whether c is a small ASCII letter.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsUpper reports whether c is a capital ASCII letter.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return IsLower(c) || IsUpper(c) }

// SpaceEnd returns the offset of the first byte at or after i that is not white space, or len(text).
func SpaceEnd(text string, i int) int {
	for i < len(text) && IsSpace(text[i]) {
		for i++; i+WordSize <= len(text); i += WordSize {
			if others := Word(text, i) ^ ones*' '; others != 0 {
				i += First(others)
				break
			}
		}
	}
	return i
}

// DecimalPlaces returns the length of a number's fraction, without zeros at its end. plain is
// false for a number with an exponent.
func DecimalPlaces(number string) (places int, plain bool) {
	point := len(number)
	for i := range len(number) {
		switch c := number[i]; {
		case c == '.':
			point = i
		case c == 'e' || c == 'E':
			return 0, false
		case c != '0' && i > point:
			places = i - point
		}
	}
	return places, true
}
