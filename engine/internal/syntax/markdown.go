package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/runs"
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
	case isMarkdownEscape(char, before, after) || strings.HasPrefix(rest, `*\*`):
		if d.isPlainText() {
			return d.rewrite(rule.NeedlessEscape, i, 1, "", "")
		}
	case char == 'x' && isHex(rest[1:], 2):
		code, _ := strconv.ParseUint(rest[1:3], 16, 8)
		// Two in a row are more likely the bytes of one character.
		isLone := !strings.HasPrefix(rest[3:], `\x`) && !strings.HasSuffix(d.raw[:max(i-2, 0)], `\x`)
		letter := rune(code)
		isLetterOfWord := letter >= 'À' && unicode.IsLetter(letter) && d.touchesLetter(i, len(`\xe9`))
		if isLetterOfWord && isLone && d.isPlainText() {
			return d.rewrite(rule.NeedlessEscape, i, len(`\xe9`), string(letter), string(letter))
		}
	}
	return 0
}

// isMarkdownEscape reports whether a character between two others is one that Markdown would have escaped,
// and not the start of a name in a path, such as logs\*.txt.
func isMarkdownEscape(char, before, after rune) bool {
	switch char {
	case '_':
		return spelling.IsWordRune(before) && spelling.IsWordRune(after)
	case '*':
		isProduct := before == ' ' && after == ' ' || unicode.IsDigit(before) && unicode.IsDigit(after)
		return isProduct || before == '*'
	case '$':
		return unicode.IsDigit(after)
	}
	return strings.ContainsRune("&#![]`", char)
}

func (d *decoder) touchesLetter(i, size int) bool {
	return i > 0 && runs.IsLetter(d.raw[i-1]) || i+size < len(d.raw) && runs.IsLetter(d.raw[i+size])
}

var (
	looksLikeCode  = Pattern(`^\^|\$$|\.[*+]|\]\\?[*+{]|\\[^_*$&#!\x60xnt"“”„‘’«»]|[A-Za-z]:\\|%[^\s\dA-F]|%$|(^|[^\\])\$[^$]*\\[^$]*\$`)
	bracketedWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\[\pL{3}[\pL\d ]*\\\]`) })
	namesCode      = Pattern(`(?i)regex|pattern|glob|path|folder|dir$|directory|command|query|latex|code|script`)
)

// hasCommand reports whether a backslash in raw starts a word, as in LaTeX, a pattern or a path.
func hasCommand(raw string) bool {
	for {
		_, after, found := strings.Cut(raw, `\`)
		if !found || after == "" {
			return false
		}
		if runs.IsLetter(after[0]) && strings.IndexByte("xnt", after[0]) < 0 {
			return true
		}
		raw = after[1:]
	}
}

// isPlainText reports whether neither the string nor its key points to a pattern, a path or a formula.
func (d *decoder) isPlainText() bool {
	if !d.judgedText {
		d.judgedText = true
		if d.sawLatex || hasCommand(d.raw) {
			return false
		}
		// Words in escaped brackets are Markdown's, where a formula would have signs.
		rest := backslashes{raw: bracketedWords().ReplaceAllString(d.raw, "")}
		rest.gather()
		isNamedCode := !d.isKey && d.inObject() && namesCode(d.top().key)
		d.plainText = !rest.latex && !isNamedCode && !looksLikeCode(rest.raw)
	}
	return d.plainText
}
