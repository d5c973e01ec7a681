package tree

import (
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/runs"
)

// Quote returns text as a JSON string.
func Quote(text string) string {
	var room [64]byte
	return string(AppendString(room[:0], text))
}

// AppendString appends text to dst as a JSON string. A byte that is not UTF-8 becomes U+FFFD.
func AppendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	from := 0
	for i := asciiEnd(text, 0); i < len(text); i = asciiEnd(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < utf8.RuneSelf {
			dst, from = append(append(dst, text[from:i]...), Escape(text[i])...), i+1
		} else if size == 1 {
			dst, from = append(append(dst, text[from:i]...), "\uFFFD"...), i+1
		}
		i += size
	}
	return append(append(dst, text[from:]...), '"')
}

// asciiEnd returns the offset of the first byte at or after i that is special or not ASCII, or len(text).
func asciiEnd(text string, i int) int {
	for ; i+runs.WordSize <= len(text); i += runs.WordSize {
		word := runs.Word(text, i)
		if marks := runs.Special(word) | runs.Wide(word); marks != 0 {
			return i + runs.First(marks)
		}
	}
	if last := len(text) - runs.WordSize; last >= 0 && i < len(text) {
		if word := runs.Word(text, last); runs.Special(word)|runs.Wide(word) == 0 {
			return len(text)
		}
	}
	for i < len(text) && isPlainASCII[text[i]] {
		i++
	}
	return i
}

var isPlainASCII = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = !runs.IsSpecial(c)
	}
	return table
}()

// Escape returns how a quote, a backslash or a control character is written in a JSON string.
func Escape(c byte) string {
	switch c {
	case '"':
		return `\"`
	case '\\':
		return `\\`
	case '\n':
		return `\n`
	case '\r':
		return `\r`
	case '\t':
		return `\t`
	}
	const hex = "0123456789abcdef"
	return `\u00` + string([]byte{hex[c/16], hex[c%16]})
}

// shortEscapes gives the byte that each letter stands for after a backslash.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f'}

const unitSize = len(`\u0000`)

// Unescape returns the character that the escape at the start of text stands for, and the size of
// the escape, which is 0 if there is none. A surrogate without its partner is returned as it is.
func Unescape(text string) (r rune, size int) {
	if len(text) >= len(`\n`) && text[0] == '\\' && shortEscapes[text[1]] != 0 {
		return rune(shortEscapes[text[1]]), len(`\n`)
	}
	first, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if second, ok := codeUnit(text[unitSize:]); ok && utf16.DecodeRune(first, second) != utf8.RuneError {
		return utf16.DecodeRune(first, second), 2 * unitSize
	}
	return first, unitSize
}

func codeUnit(text string) (rune, bool) {
	if len(text) < unitSize || text[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:unitSize], 16, 16)
	return rune(unit), err == nil
}

// AppendUnquoted appends the content of the JSON string that src starts with, and returns the
// size of that string, or 0 if there is none. Where it holds a surrogate without its partner, which
// no text can stand for, whole is false.
//
// It finds the end and decodes in one pass. A response is dense with escapes, and encoding/json's
// two passes over one take half as long as judging it.
func AppendUnquoted(dst, src []byte) (_ []byte, size int, whole bool) {
	if len(src) == 0 || src[0] != '"' {
		return dst, 0, false
	}
	whole = true
	out := slices.Grow(dst, len(src))
	out = out[:cap(out)]
	for in, at := 1, len(dst); ; {
		in, at = copyPlain(out, src, in, at)
		switch {
		case in == len(src) || src[in] < ' ':
			return dst, 0, false
		case src[in] == '"':
			return out[:at], in + 1, whole
		case src[in] != '\\':
			out[at] = src[in]
			in, at = in+1, at+1
			continue
		}
		r, size := Unescape(string(src[in:min(in+2*unitSize, len(src))]))
		if size == 0 {
			return dst, 0, false
		}
		in, at, whole = in+size, at+utf8.EncodeRune(out[at:], r), whole && !utf16.IsSurrogate(r)
	}
}

// copyPlain copies from src at in to out at at, for as long as that takes only short escapes and
// there is a word to spare. It returns how far it came in each.
func copyPlain(out, src []byte, in, at int) (int, int) {
	for in+runs.WordSize < len(src) {
		word := binary.LittleEndian.Uint64(src[in:])
		binary.LittleEndian.PutUint64(out[at:], word)
		marks := runs.Special(word)
		if marks == 0 {
			in, at = in+runs.WordSize, at+runs.WordSize
			continue
		}
		in, at = in+runs.First(marks), at+runs.First(marks)
		c := shortEscapes[src[in+1]]
		if src[in] != '\\' || c == 0 {
			break
		}
		out[at] = c
		in, at = in+len(`\n`), at+1
	}
	return in, at
}

// Shorten returns text for a message, with an ellipsis for all past its first few characters.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for i := range text {
		most--
		if most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
