package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// following says how much the text after a quote looks like the rest of the container.
type following uint8

const (
	notStructure following = iota
	maybeStructure
	surelyStructure
)

// follows judges the text at i, which is just after a quote.
func (p *Parser) follows(i int) following {
	next, commented := p.blank(i)
	kind := p.structureAt(next, i)
	switch {
	case commented && strings.Count(p.Text[i:next], `"`)%2 == 1:
		return notStructure // what seems a comment holds a string's closing quote: "see "// x"
	case commented && !runs.IsSpace(p.At(i)):
		return min(kind, maybeStructure)
	}
	return kind
}

// structureAt judges the token at i, which only space parts from the quote that ends at from.
func (p *Parser) structureAt(i, from int) following {
	if p.AtEnd(i) || len(p.frames) == 0 {
		return maybeStructure
	}
	switch c, size := p.Punctuation(i); {
	case c == ',' || c == ';':
		return p.structureAfterComma(i + size)
	case p.closesWith(c):
		return p.structureAtCloser(i)
	case c == '+' && p.joinedStringAt(i) >= 0, i > from && p.EllipsisAt(i):
		return maybeStructure
	case p.inObject():
		if p.QuotedKeyAt(i) || p.top().bareKeys && p.bareKeyEnd(i) > 0 && strings.Contains(p.Text[from:i], "\n") {
			return surelyStructure
		}
	case c == ':', i > from && p.quoteAt(i) != nil:
		return surelyStructure
	case i > from && p.ValueAt(i):
		return maybeStructure
	}
	return notStructure
}

// AfterComma returns the offset of the token at or after i, past a comma if one is there.
func (p *Parser) AfterComma(i int) int {
	i = p.Blank(i)
	if c, size := p.Punctuation(i); c == ',' {
		return p.Blank(i + size)
	}
	return i
}

func (p *Parser) structureAfterComma(i int) following {
	i = p.Blank(i)
	var sure bool
	switch c, _ := p.Punctuation(i); {
	case c == '}' || c == ']':
		return p.structureAtCloser(i)
	case c == ',':
		sure = !p.inObject()
	case p.inObject():
		sure = p.QuotedKeyAt(i) || p.top().bareKeys && p.bareKeyEnd(i) > 0 || p.bareMemberAt(i)
	default:
		sure = p.ValueAt(i)
	}
	if sure {
		return surelyStructure
	}
	return maybeStructure
}

// structureAtCloser judges a run of closing brackets. They are surely structure if they end
// their line, if a comma follows, or if they are the right ones and end the text.
func (p *Parser) structureAtCloser(i int) following {
	areRight := true
	for depth := len(p.frames) - 1; depth >= -MaxDepth; depth-- {
		c, size := p.Punctuation(i)
		if c != '}' && c != ']' && c != ')' {
			break
		}
		areRight = areRight && depth >= 0 && c == p.frames[depth].closer
		end := i + size
		if c := p.At(end); c == '\n' || c == '\r' {
			return surelyStructure
		}
		i = p.Blank(end)
		endsLine := i > end+1 && strings.Contains(p.Text[end:i], "\n")
		if next, _ := p.Punctuation(i); next == ',' || endsLine || areRight && p.AtEnd(i) {
			return surelyStructure
		}
	}
	return maybeStructure
}
