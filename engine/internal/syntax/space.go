package syntax

import (
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
)

// IsInvisible reports whether r is a space or has no width.
func IsInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// filler returns the end and the rule of what stands at i and is to be read as space.
// The rule is empty where there is no such thing.
func (p *Parser) filler(i int) (end int, r rule.ID) {
	switch c := p.At(i); {
	case c == '/' && p.At(i+1) == '/', c == '#' && p.hashStartsComment(i):
		return p.LineEnd(i), rule.Comment
	case c == '/' && p.At(i+1) == '*':
		return p.commentEnd(i+len("/*"), "*/"), rule.Comment
	case c == '<' && p.Starts(i, "<!--"):
		return p.commentEnd(i+len("<!--"), "-->"), rule.Comment
	case c == '\\' && strings.IndexByte("nrt", p.At(i+1)) >= 0:
		return i + len(`\n`), rule.EscapedJSON
	case c == '\\' && p.escapesBracket(i):
		return i + 1, rule.NeedlessEscape
	case strings.IndexByte("<[&-*", c) >= 0, p.Starts(i, "•"), p.Starts(i, "【"):
		if end := p.markupEnd(i); end > 0 {
			return end, rule.StrayMarkup
		}
	case c == '>':
		if end := p.quoteMarksEnd(i); end > 0 {
			return end, rule.BlockQuote
		}
	case c >= leadOfLatin1 || c == '\f' || c == '\v':
		if r, size := p.Rune(i); IsInvisible(r) {
			return i + size, rule.InvisibleCharacter
		}
	}
	return i, ""
}

// escapesBracket reports whether the backslash at i stands before one of the answer's own brackets,
// as Markdown would have it, and opens no formula.
func (p *Parser) escapesBracket(i int) bool {
	c := p.At(i + 1)
	if len(p.frames) == 0 || c != '[' && c != '{' {
		return len(p.frames) > 0 && (c == ']' || c == '}')
	}
	before := strings.TrimRight(p.Text[:i], " \t\r\n")
	return strings.HasSuffix(before, `":`) || strings.HasSuffix(before, "[") || strings.HasSuffix(before, "],") || strings.HasSuffix(before, "},")
}

// citationMarker starts Gemini's [cite_start] and [cite: 1].
const citationMarker = "[cite"

// markupEnd returns the end of the markup that stands at i between the values of a container, or 0.
func (p *Parser) markupEnd(i int) int {
	if len(p.frames) == 0 {
		return 0
	}
	for _, markup := range []string{"<br>", "<br/>", "<br />", "<p>", "</p>", "&nbsp;", "[cite_start]", "[cite_end]"} {
		if p.Starts(i, markup) {
			return i + len(markup)
		}
	}
	end := i + len("[cite:")
	if p.Starts(i, "[cite:") {
		for strings.IndexByte("0123456789,- ", p.At(end)) >= 0 {
			end++
		}
		p.Spend(end - i)
		if p.At(end) == ']' {
			return end + 1
		}
	}
	if p.Starts(i, "【") { // OpenAI's 【4:0†source】
		const longestMarker = 100
		marker, _, closed := strings.Cut(p.Text[i:min(i+longestMarker, len(p.Text))], "】")
		if closed && strings.Contains(marker, "†") {
			return i + len(marker) + len("】")
		}
	}
	if p.Starts(i, "**") && p.inObject() && (p.At(i+2) == '"' || p.Text[i-1] == '"') {
		return i + len("**")
	}
	return p.bulletEnd(i)
}

// bulletEnd returns the end of the bullet that starts a line at i, or 0. Before a number it could be a minus.
func (p *Parser) bulletEnd(i int) int {
	for _, bullet := range []string{"- ", "* ", "• "} {
		if !p.Starts(i, bullet) || p.inObject() || !strings.HasSuffix(strings.TrimRight(p.Text[:i], " \t"), "\n") {
			continue
		}
		if next, _ := p.Rune(i + len(bullet)); unicode.IsLetter(next) || next == '{' || p.StringAt(i+len(bullet)) {
			return i + len(bullet)
		}
	}
	return 0
}

func (p *Parser) commentEnd(start int, closer string) int {
	if end := p.After(start, closer); end >= 0 {
		return end
	}
	return len(p.Text)
}

// hashStartsComment tells a comment from a value such as #ff8800.
func (p *Parser) hashStartsComment(i int) bool {
	if runs.IsSpace(p.At(i + 1)) {
		return true
	}
	before := strings.TrimRight(p.Text[:i], " \t")
	return p.inObject() && len(before) < i && !strings.HasSuffix(before, ":")
}

var mayStartFiller = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= leadOfLatin1 || strings.IndexByte("/#<>[&-*\\\f\v", byte(c)) >= 0
	}
	return table
}()

// space consumes white space, and deletes comments and invisible characters.
func (p *Parser) space() {
	for {
		p.pos = p.SkipSpace(p.pos)
		if !mayStartFiller[p.At(p.pos)] || p.stopped {
			return
		}
		end, r := p.filler(p.pos)
		if r == "" {
			return
		}
		if r == rule.Comment {
			p.readComment(end)
		}
		p.replace(r, end-p.pos, "")
	}
}

// Blank returns the offset of the first byte at or after i that is neither space nor comment.
func (p *Parser) Blank(i int) int {
	end, _ := p.blank(i)
	return end
}

// IsCommented reports whether a comment stands between i and the next token.
func (p *Parser) IsCommented(i int) bool {
	_, commented := p.blank(i)
	return commented
}

// blank returns where space would stop if it began at i, and whether it would pass a comment.
func (p *Parser) blank(i int) (end int, commented bool) {
	start := i
	for {
		i = p.SkipSpace(i)
		if !mayStartFiller[p.At(i)] || p.Exhausted() {
			break
		}
		next, r := p.filler(i)
		if r == "" {
			break
		}
		i, commented = next, commented || r == rule.Comment
	}
	p.work += i - start
	return i, commented
}

// quoteContext is what is known of a block quote around the value at hand.
type quoteContext struct {
	start int
	// depth is the number of marks that start the value's first line, once known is set.
	depth int
	known bool
}

// Approach readies the parser to look at a value that may start at i.
func (p *Parser) Approach(i int) { p.blockQuote = quoteContext{start: i} }

// QuoteDepth returns the number of block quotes that the value at hand starts in.
func (p *Parser) QuoteDepth() int {
	if q := &p.blockQuote; !q.known {
		line := p.LineBefore(q.start)
		q.depth, q.known = strings.Count(line[:len(line)-len(strings.TrimLeft(line, "> \t"))], ">"), true
	}
	return p.blockQuote.depth
}

// quoteMarksEnd returns the end of the block quote's marks, if they start a line at i, or else 0.
// Any more than the value's first line has are text, as in >100.
func (p *Parser) quoteMarksEnd(i int) int {
	if p.QuoteDepth() == 0 || !strings.HasSuffix(strings.TrimRight(p.Text[:i], " \t"), "\n") {
		return 0
	}
	for range p.QuoteDepth() {
		if p.At(i) == ' ' {
			i++
		}
		if p.At(i) != '>' {
			return 0
		}
		i++
	}
	return i
}
