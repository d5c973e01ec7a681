// Package safe makes untrusted text fit to print on a terminal. Whatever a terminal would
// obey or hide, such as an escape sequence or a change of direction, becomes a visible symbol.
// It imports nothing of seam.
package safe

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line: line feeds and tabs become symbols too.
func Line(text string) string { return rewrite(text, "") }

// Text returns text with its line feeds and tabs kept.
func Text(text string) string { return rewrite(text, "\n\t") }

func rewrite(text, keep string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		symbol, size := Symbol(text, i)
		if symbol != "" && strings.IndexByte(keep, text[i]) < 0 {
			out.WriteString(text[copied:i])
			out.WriteString(symbol)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Symbol returns what must be shown for the character at a byte offset, or "" if it can be
// shown as it is, and the character's size in bytes.
func Symbol(text string, offset int) (symbol string, size int) {
	const controlPictures = '␀'
	r, size := utf8.DecodeRuneInString(text[offset:])
	switch {
	case r < ' ':
		return string(controlPictures + r), size
	case r < unicode.MaxASCII:
		return "", size
	case r == unicode.MaxASCII:
		return "␡", size
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("<%02X>", text[offset]), size
	case joinsLetters(r, text[:offset]):
		return "", size
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
		return fmt.Sprintf("<U+%04X>", r), size
	}
	return "", size
}

// joinsLetters reports whether r is a joiner where one belongs: Persian, Indic scripts and
// emoji are spelled with them, but after ASCII one could only hide a difference.
func joinsLetters(r rune, before string) bool {
	if r != '\u200c' && r != '\u200d' {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return last > unicode.MaxASCII && last != utf8.RuneError && unicode.IsGraphic(last)
}
