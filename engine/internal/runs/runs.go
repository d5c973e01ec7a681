// Package runs finds where a run of plain bytes ends. It tests eight at a time: most runs in
// JSON are too short to pay for a call of strings.IndexByte, which also seeks only one byte.
// It imports nothing of seam.
package runs

import "math/bits"

// WordSize is the number of bytes that are tested at once.
const WordSize = 8

const ones, highs = 0x0101010101010101, 0x8080808080808080

// Word returns the bytes from i on as one number, the first the lowest.
func Word(text string, i int) uint64 {
	b := text[i : i+WordSize]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// Special marks the first quote, backslash or control character in a word, and is 0 if there is none.
func Special(word uint64) uint64 {
	return ((word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) &^ word & highs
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
