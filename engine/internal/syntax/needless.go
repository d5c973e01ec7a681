package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
)

// A model that writes Markdown escapes punctuation inside JSON as it would outside. In a pattern, a
// path or a formula the same backslash is text, so it goes only where nothing points to those.

// needlessEscape decodes the invalid escape at i if it stands for its character, and returns its end, or 0.
func (d *decoder) needlessEscape(i int) int {
	rest := d.raw[i+1:]
	before, after := d.runeBefore(d.start+i), rune(0)
	char, size := utf8.DecodeRuneInString(rest)
	if size < len(rest) {
		after, _ = utf8.DecodeRuneInString(rest[size:])
	}
	switch {
	case strings.ContainsRune("“”„‘’«»", char):
		return d.rewrite(rule.NeedlessEscape, i, 1, "", "")
	case char == '_' && spelling.IsWordRune(before) && spelling.IsWordRune(after), char == '*' && isStarOfText(d.raw, i, before, after):
		if d.isPlainText() {
			return d.rewrite(rule.NeedlessEscape, i, 1, "", "")
		}
	case char == 'x' && isHex(rest[1:], 2):
		code, _ := strconv.ParseUint(rest[1:3], 16, 8)
		// Two in a row are more likely the bytes of one character.
		isLone := !strings.HasPrefix(rest[3:], `\x`) && !strings.HasSuffix(d.raw[:max(i-2, 0)], `\x`)
		if letter := rune(code); letter >= 'À' && unicode.IsLetter(letter) && isLone && d.touchesLetter(i, len(`\xe9`)) && d.isPlainText() {
			return d.rewrite(rule.NeedlessEscape, i, len(`\xe9`), string(letter), string(letter))
		}
	}
	return 0
}

// isStarOfText tells a product or emphasis from the star of a pattern such as logs\*.txt.
func isStarOfText(raw string, i int, before, after rune) bool {
	return before == ' ' && after == ' ' || unicode.IsDigit(before) && unicode.IsDigit(after) || before == '*' || strings.HasPrefix(raw[i:], `\*\*`)
}

func (d *decoder) touchesLetter(i, size int) bool {
	return i > 0 && isLetter(d.raw[i-1]) || i+size < len(d.raw) && isLetter(d.raw[i+size])
}

var (
	looksLikeCode = Pattern(`^\^|\$$|\.[*+]|\]\\?[*+{]|\\[^_*xnt"“”„‘’«»]|[A-Za-z]:\\|%[^\s\dA-F]|%$|\$[^$]*\\_[^$]*\$`)
	namesCode     = Pattern(`(?i)regex|pattern|glob|path|folder|dir$|directory|command|query|latex|code|script`)
)

// isPlainText reports whether neither the string nor its key points to a pattern, a path or a formula.
func (d *decoder) isPlainText() bool {
	if !d.judgedText {
		d.evidence.gather()
		d.judgedText = true
		d.plainText = !d.evidence.latex && !looksLikeCode(d.raw) && (d.inKey || !d.inObject() || !namesCode(d.top().key))
	}
	return d.plainText
}
