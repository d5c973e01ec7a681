package syntax

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// decoder turns the content of one string into its text.
type decoder struct {
	*Parser
	quote *quote
	isKey bool
	// raw is the content, and start its offset in the input.
	raw         string
	start       int
	out         strings.Builder
	backslashes backslashes
	// doubtful holds the offsets in out of the backslashes that may have been escapes.
	doubtful []int
	doubtAt  int
	// plainText is the answer of isPlainText, once judgedText is set.
	plainText, judgedText bool
}

// content consumes a string's content up to end, and returns its text.
func (p *Parser) content(end int, q *quote, isKey bool) string {
	start := p.pos
	raw := p.Text[start:end]
	p.pos = end
	i := runs.PlainEnd(raw, 0)
	if q.entities && html.UnescapeString(raw) != raw {
		return p.unescapedEntities(start, raw)
	}
	if i == len(raw) {
		return raw
	}
	d := decoder{Parser: p, quote: q, isKey: isKey, raw: raw, start: start, backslashes: backslashes{raw: raw, latex: p.sawLatex, formulas: p.formulas}}
	d.out.Grow(len(raw))
	d.out.WriteString(raw[:i])
	for i < len(raw) {
		switch raw[i] {
		case '\\':
			i = d.backslash(i)
		case '"':
			run := len(raw) - i - len(strings.TrimLeft(raw[i:], `"`))
			i = d.rewrite(d.innerQuoteRule(), i, run, strings.Repeat(`\"`, run), raw[i:i+run])
		default:
			i = d.controls(i)
		}
		next := runs.PlainEnd(raw, i)
		d.out.WriteString(raw[i:next])
		i = next
	}
	p.sawLatex, p.formulas = d.backslashes.latex, d.backslashes.formulas[:0]
	d.reportDoubt()
	return d.out.String()
}

// unescapedEntities returns the text of a string in an answer that was escaped for HTML.
func (p *Parser) unescapedEntities(start int, raw string) string {
	text := html.UnescapeString(raw)
	if runs.PlainEnd(text, 0) < len(text) {
		p.problem(edit.Problem{Kind: rule.FaultAmbiguousEscape, Offset: start, Message: "a string is escaped both for HTML and for JSON"})
	}
	quoted := QuoteText(text)
	p.edit(rule.StrayMarkup, start, start+len(raw), quoted[1:len(quoted)-1])
	return text
}

// rewrite replaces size bytes at i by json, which stands for text.
func (d *decoder) rewrite(r rule.ID, i, size int, json, text string) int {
	d.edit(r, d.start+i, d.start+i+size, json)
	d.out.WriteString(text)
	return i + size
}

func (d *decoder) innerQuoteRule() rule.ID {
	if d.quote == plainQuote {
		return rule.InnerQuotes
	}
	return d.quote.rule
}

// controls escapes a run of raw control characters.
func (d *decoder) controls(i int) int {
	end := i + 1
	for end < len(d.raw) && d.raw[end] < ' ' {
		end++
	}
	last, rest := d.raw[end-1], d.raw[end:]
	endsLine := last == '\n' || last == '\r'
	startsLongCommand := !endsLine && isCommand(escapeLetter(last), rest) && len(commandName(rest)) > 2
	if startsLongCommand && !d.options.TrustEscapes {
		d.problem(edit.Problem{
			Kind: rule.FaultAmbiguousEscape, Reach: rule.ReachValue, Guess: rule.AmbiguousEscape, Offset: d.start + end - 1,
			Message: `a control character stands where \` + string(escapeLetter(last)) + commandName(rest) + " was probably meant",
		})
	}
	var escaped string
	switch run := d.raw[i:end]; {
	case d.mayLookLost(i, end):
		escaped = longEscapes(run)
	case len(run) == 1:
		escaped = tree.Escape(last)
	case run == "\n\n":
		escaped = `\n\n`
	default:
		escaped = tree.Quote(run)
		escaped = escaped[1 : len(escaped)-1]
	}
	return d.rewrite(rule.RawControl, i, end-i, escaped, d.raw[i:end])
}

// mayLookLost reports whether the short escapes of the raw controls from i to end could be
// taken for a path or a LaTeX command when the repaired text is judged again.
func (d *decoder) mayLookLost(i, end int) bool {
	last, rest := d.raw[end-1], d.raw[end:]
	return last == '\b' || last == '\f' || isCommand(escapeLetter(last), rest) || hasArgument(rest) || endsWithDriveLetter(d.raw[:i]) ||
		end < len(d.raw) && runs.IsLower(d.raw[end]) && d.backslashes.nearDrive(i)
}

func longEscapes(controls string) string {
	const hex = "0123456789abcdef"
	var out []byte
	for _, c := range []byte(controls) {
		out = append(out, '\\', 'u', '0', '0', hex[c/16], hex[c%16])
	}
	return string(out)
}

const controlLetters, controls = "nrtbf", "\n\r\t\b\f"

func escapeLetter(control byte) byte {
	if i := strings.IndexByte(controls, control); i >= 0 {
		return controlLetters[i]
	}
	return 0
}

// backslash decodes the escape at i, and returns its end.
func (d *decoder) backslash(i int) int {
	var next byte
	if i+1 < len(d.raw) {
		next = d.raw[i+1]
	}
	suspicious := !d.options.Strict && !d.options.TrustEscapes
	switch control := strings.IndexByte(controlLetters, next); {
	case d.quote.raw:
		return d.rewrite(d.quote.rule, i, 1, `\\`, `\`)
	case next == '\\' && d.quote == escapedQuote && i+2 < len(d.raw):
		return d.escapedTwice(i)
	case control >= 0:
		if suspicious && d.keepsBackslash(i) {
			return i + 1
		}
		d.out.WriteByte(controls[control])
	case next == '\\' && suspicious && d.backslashes.meansTwoBackslashes(i):
		return d.rewrite(rule.LostBackslash, i, 2, `\\\\`, `\\`)
	case next == '\\' || next == '"' || next == '/':
		d.out.WriteByte(next)
	case next == 'u':
		return d.unicodeEscape(i)
	case next == '\'' || next == '`' && d.quote == backtick:
		if d.quote.apostrophe || d.quote == backtick {
			return d.rewrite(d.quote.rule, i, 1, "", "")
		}
		return d.rewrite(rule.InvalidEscape, i, 1, "", "")
	case next == 'x' && d.quote.apostrophe && isHex(d.raw[i+2:], 2):
		code, _ := strconv.ParseUint(d.raw[i+2:i+4], 16, 8)
		return d.rewrite(rule.PythonLiteral, i, 4, `\u00`+d.raw[i+2:i+4], string(rune(code)))
	case next == 'U' && isHex(d.raw[i+2:], 8) && strings.HasPrefix(d.raw[i+2:], "0001"):
		code, _ := strconv.ParseUint(d.raw[i+2:i+10], 16, 21)
		return d.rewrite(rule.PythonLiteral, i, len(`\U0001F4E6`), string(rune(code)), string(rune(code)))
	default:
		if end := d.needlessEscape(i); end > 0 {
			return end
		}
		return d.rewrite(rule.InvalidEscape, i, 1, `\\`, `\`)
	}
	return i + 2
}

// keepsBackslash doubles the backslash of the valid escape at i, if it is or may be text.
func (d *decoder) keepsBackslash(i int) bool {
	switch d.backslashes.isText(i) {
	case certain:
		d.rewrite(rule.LostBackslash, i, 1, `\\`, `\`)
	case possible:
		if len(d.doubtful) == 0 {
			d.doubtAt = i
		}
		d.doubtful = append(d.doubtful, d.out.Len())
		d.rewrite(rule.AmbiguousEscape, i, 1, `\\`, `\`)
	default:
		return false
	}
	return true
}

func (d *decoder) reportDoubt() {
	if len(d.doubtful) == 0 {
		return
	}
	text, from := d.out.String(), 0
	var asJSON strings.Builder
	for _, at := range d.doubtful {
		asJSON.WriteString(text[from:at])
		asJSON.WriteByte(controls[strings.IndexByte(controlLetters, text[at+1])])
		from = at + 2
	}
	asJSON.WriteString(text[from:])
	word := d.raw[d.doubtAt:d.doubtAt+2] + commandName(d.raw[d.doubtAt+2:])
	d.problem(edit.Problem{
		Kind: rule.FaultAmbiguousEscape, Reach: rule.ReachValue, Guess: rule.AmbiguousEscape, Offset: d.start + d.doubtAt,
		Message: word + " could be text, or start with the control character " + word[:2],
		Choices: stringChoices(rule.AmbiguousEscape, text, asJSON.String()),
	})
}

// escapedTwice takes one level of escaping from the escape at i.
func (d *decoder) escapedTwice(i int) int {
	switch rest := d.raw[i+2:]; {
	case strings.HasPrefix(rest, `\\`), strings.HasPrefix(rest, `\"`):
		return d.rewrite(rule.EscapedJSON, i, 4, rest[:2], rest[1:2])
	case strings.IndexByte(controlLetters+"u/", rest[0]) >= 0:
		return d.backslash(d.rewrite(rule.EscapedJSON, i, 1, "", ""))
	}
	d.out.WriteByte('\\')
	return i + 2
}

func isHex(text string, digits int) bool {
	return len(text) >= digits && strings.Trim(text[:digits], "0123456789abcdefABCDEF") == ""
}

// startsUnicodeEscape reports whether text starts with \uXXXX.
func startsUnicodeEscape(text string) bool {
	return strings.HasPrefix(text, `\u`) && isHex(text[2:], 4)
}

// codePointEscape returns the character of JavaScript's \u{1F600} at the start of text, and the escape's size or 0.
func codePointEscape(text string) (rune, int) {
	digits, _, closed := strings.Cut(text[:min(len(text), len(`\u{10FFFF}`))], "}")
	digits, opened := strings.CutPrefix(digits, `\u{`)
	code, err := strconv.ParseUint(digits, 16, 21)
	// LaTeX puts a breve on a letter with \u{a}.
	isCharacter := err == nil && code >= utf8.RuneSelf && utf8.ValidRune(rune(code))
	if !opened || !closed || !isCharacter {
		return 0, 0
	}
	return rune(code), len(`\u{}`) + len(digits)
}

func (d *decoder) unicodeEscape(i int) int {
	if char, size := codePointEscape(d.raw[i:]); size > 0 {
		return d.rewrite(rule.JSLiteral, i, size, string(char), string(char))
	}
	switch r, size := tree.Unescape(d.raw[i:]); {
	case size > 0 && !utf16.IsSurrogate(r):
		d.out.WriteRune(r)
		return i + size
	case size > 0:
	case startsWithDrive(d.raw), i+2 < len(d.raw) && d.raw[i+2] != '{' && !spelling.IsDigit(d.raw[i+2]) && !isHex(d.raw[i+2:], 2):
		return d.rewrite(rule.InvalidEscape, i, 1, `\\`, `\`)
	}
	d.problem(edit.Problem{
		Kind: rule.FaultEncoding, Reach: rule.ReachValue, Offset: d.start + i,
		Message: "the escape at " + edit.Excerpt(d.raw[i:min(i+len(`\u0000`), len(d.raw))]) + " is only part of a character",
	})
	return d.rewrite(rule.AmbiguousEscape, i, 1, `\\`, `\`)
}

// wholeEscapesEnd returns the end of text without the escape or character that it is cut
// off in. The string's content begins at start.
func wholeEscapesEnd(text string, start int) int {
	const firstHighSurrogate, lastHighSurrogate = 0xD800, 0xDBFF
	end := len(text)
	for i := start; i < end; i++ {
		plain := strings.IndexByte(text[i:], '\\')
		if plain < 0 {
			break
		}
		i += plain
		size := len(`\n`)
		if r, _ := tree.Unescape(text[i:]); firstHighSurrogate <= r && r <= lastHighSurrogate {
			size = len(`\ud83d\udce6`)
		} else if strings.HasPrefix(text[i:], `\u`) {
			size = len(`\u0000`)
		}
		if i+size > end {
			return i
		}
		i++
	}
	for last := end - 1; last >= max(start, end-utf8.UTFMax); last-- {
		if utf8.RuneStart(text[last]) && !utf8.FullRuneInString(text[last:]) {
			return last
		}
	}
	return end
}
