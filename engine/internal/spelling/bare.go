package spelling

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plainLetters are the letters that Unicode does not decompose, as they are typed without them.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}

// Bare returns the letters and digits of text, without case or accents.
func Bare(text string) string {
	bare := make([]byte, 0, len(text))
	for _, r := range text {
		bare = AppendBare(bare, r)
	}
	return string(bare)
}

// AppendBare appends what Bare keeps of r.
func AppendBare(dst []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		return appendPlain(dst, r)
	}
	if !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) {
		return dst
	}
	parts := norm.NFKD.Properties(utf8.AppendRune(make([]byte, 0, utf8.UTFMax), r)).Decomposition()
	if parts == nil {
		return appendPlain(dst, r)
	}
	for _, part := range string(parts) {
		dst = appendPlain(dst, part)
	}
	return dst
}

// appendPlain is AppendBare for a character that has no parts.
func appendPlain(dst []byte, r rune) []byte {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		return append(dst, byte(r))
	case 'A' <= r && r <= 'Z':
		return append(dst, byte(r-'A'+'a'))
	case r < utf8.RuneSelf:
		return dst
	}
	if digit, ok := Digit(r); ok {
		return append(dst, digit)
	}
	if isAccent(r) || !unicode.IsLetter(r) && !unicode.IsMark(r) {
		return dst
	}
	r = unicode.ToLower(r)
	if plain, ok := plainLetters[r]; ok {
		return append(dst, plain...)
	}
	return utf8.AppendRune(dst, r)
}

// isAccent is true of the marks that writers may leave out: Latin, Greek and Cyrillic accents,
// Hebrew and Arabic vowel points, and the Arabic stretching stroke. Indic vowels are letters.
func isAccent(r rune) bool {
	return 0x300 <= r && r <= 0x36f || 0x591 <= r && r <= 0x5c7 || 0x64b <= r && r <= 0x65f || r == 0x640
}

// Digit returns the ASCII digit for a decimal digit of any script.
func Digit(r rune) (byte, bool) {
	if !unicode.IsDigit(r) {
		return 0, false
	}
	// Unicode keeps each script's digits together, from zero up.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10), true
}
