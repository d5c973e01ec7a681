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
	case c == '>':
		if end := p.quoteMarksEnd(i); end > 0 {
			return end, rule.BlockQuote
		}
	case c >= 0xC2 || c == '\f' || c == '\v':
		if r, size := p.Rune(i); IsInvisible(r) {
			return i + size, rule.InvisibleCharacter
		}
	}
	return i, ""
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
		table[c] = c >= 0xC2 || strings.IndexByte("/#<>\\\f\v", byte(c)) >= 0
	}
	return table
}()

// space consumes white space, and deletes comments and invisible characters.
func (p *Parser) space() {
	for {
		if p.pos = p.SkipSpace(p.pos); !mayStartFiller[p.At(p.pos)] || p.stopped {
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

// blank returns where space would stop if it began at i, and whether it would pass a comment.
func (p *Parser) blank(i int) (end int, commented bool) {
	start := i
	for {
		if i = p.SkipSpace(i); !mayStartFiller[p.At(i)] || p.Exhausted() {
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
