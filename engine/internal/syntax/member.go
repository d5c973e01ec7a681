package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// member reads a key and its value, and reports whether both were there.
func (p *Parser) member(n *tree.Node) bool {
	start := p.pos
	n.KeyStart = p.pos + p.shift
	if !p.key(n) {
		return false
	}
	n.KeyEnd = p.pos + p.shift
	p.top().key = n.Key
	keyEnd := p.pos
	p.space()
	hasColon := p.colon()
	if hasColon {
		p.space()
	}
	switch c, _ := p.Punctuation(p.pos); {
	case p.stopped:
	case p.AtEnd(p.pos):
		p.cutOff("before the value of " + edit.Excerpt(n.Key))
	case p.skipEllipsis():
	case c == ',' || c == '}' || c == ']' || p.valueIsNextKey(keyEnd, hasColon):
		p.problem(edit.Problem{
			Kind: rule.FaultMissingValue, Reach: rule.ReachValue, Guess: rule.MissingValue, Offset: start,
			Message: "the key " + edit.Excerpt(n.Key) + " has no value",
		})
	case !hasColon && !p.standsApartAsValue(keyEnd, c):
		p.fail("a colon")
	default:
		if !hasColon {
			p.edit(rule.MissingColon, keyEnd, keyEnd, ":")
		}
		return p.value(n)
	}
	return false
}

// valueIsNextKey reports whether another key stands where this one's value should.
func (p *Parser) valueIsNextKey(keyEnd int, hasColon bool) bool {
	if hasColon && !strings.Contains(p.Text[keyEnd:p.pos], "\n") {
		return false
	}
	return p.QuotedKeyAt(p.pos)
}

// colonAt returns the size of the colon at i, or 0.
func (p *Parser) colonAt(i int) int {
	if c, size := p.Punctuation(i); c == ':' {
		return size
	}
	return 0
}

func (p *Parser) colon() bool {
	switch size := p.colonAt(p.pos); {
	case p.Starts(p.pos, ":: "):
		p.replace(rule.WrongSeparator, len("::"), ":")
	case size > 0:
		p.take(':', size)
	case p.Starts(p.pos, "=>"):
		p.replace(rule.WrongSeparator, len("=>"), ":")
	case p.At(p.pos) == '=':
		p.replace(rule.WrongSeparator, 1, ":")
	default:
		return false
	}
	return true
}

func (p *Parser) key(n *tree.Node) bool {
	q := p.quoteAt(p.pos)
	if q == nil {
		return p.bareKey(n)
	}
	start := p.pos + len(q.opener)
	end, size := p.keyEnd(start, q)
	if end < 0 || p.colonAt(p.SkipSpace(end+size)) == 0 {
		// In "total: 12, the quote that was found opens the next string.
		if name := p.bareKeyEnd(start); name > 0 && (name < end || end < 0 && p.isWholeLine(start)) {
			end, size = name, 0
		} else if name := p.nameEnd(start); p.Starts(name, "”") && p.colonAt(name+len("”")) > 0 {
			end, size = name, len("”")
		}
	}
	if end < 0 {
		p.pos = len(p.Text)
		p.cutOff("inside a key")
		return false
	}
	p.escapedJSON = p.escapedJSON || q == escapedQuote
	p.openString(q)
	n.Key = p.content(end, q, true)
	p.closeString(q, size)
	return true
}

// keyEnd returns the offset and size of the quote that closes a key, or -1.
func (p *Parser) keyEnd(start int, q *quote) (end, size int) {
	end, size = p.nextQuote(start, q)
	for end >= 0 && q.apostrophe {
		if next, _ := p.Rune(end + size); !spelling.IsWordRune(next) || !spelling.IsWordRune(p.runeBefore(end)) {
			break
		}
		end, size = p.nextQuote(end+size, q)
	}
	return end, size
}

// QuotedKeyAt reports whether a quoted key and its colon stand at i.
func (p *Parser) QuotedKeyAt(i int) bool {
	q := p.quoteAt(i)
	if q == nil {
		return false
	}
	start := i + len(q.opener)
	if end := runs.PlainEnd(p.Text, start); q == plainQuote && strings.HasPrefix(p.Text[end:], `":`) {
		return true
	}
	end, size := p.keyEnd(start, q)
	return end >= 0 && p.colonAt(p.SkipSpace(end+size)) > 0 && !strings.Contains(p.Text[start:end], "\n")
}

// nameEnd returns the end of the words at i that could be a key without quotes.
func (p *Parser) nameEnd(i int) int {
	const longestName = 80
	end := i
	for at := i; at-i < longestName; {
		r, size := p.Rune(at)
		at += size
		switch {
		case spelling.IsWordRune(r), strings.ContainsRune("_$@", r), end > i && strings.ContainsRune("-.", r):
			end = at
		case r != ' ' || end == i:
			return end
		}
	}
	return i
}

// bareKeyEnd returns the end of the key without quotes that stands before a colon at i, or 0.
func (p *Parser) bareKeyEnd(i int) int {
	end := p.nameEnd(i)
	colon := p.SkipSpace(end)
	if end == i || p.colonAt(colon) == 0 || p.Starts(colon, "://") {
		return 0
	}
	return end
}

// bareMemberAt reports whether a key without quotes stands at i, before what can only be a value.
func (p *Parser) bareMemberAt(i int) bool {
	end := p.bareKeyEnd(i)
	if end == 0 {
		return false
	}
	colon := p.SkipSpace(end)
	return p.ValueAt(p.Blank(colon + p.colonAt(colon)))
}

// KeyAt reports whether a key of any kind and its separator stand at i.
func (p *Parser) KeyAt(i int) bool {
	end := p.nameEnd(i)
	return p.QuotedKeyAt(i) || p.bareKeyEnd(i) > 0 || end > i && p.Starts(end, `":`)
}

func (p *Parser) bareKey(n *tree.Node) bool {
	end := p.nameEnd(p.pos)
	switch next := p.SkipSpace(end); {
	case end > p.pos && p.Starts(end, `":`):
		n.Key = p.Text[p.pos:end]
		p.insert(rule.MissingQuote, `"`)
		p.pos = end + 1
	case end > p.pos && (p.bareKeyEnd(p.pos) > 0 || p.At(next) == '='):
		n.Key = p.Text[p.pos:end]
		p.top().lacksQuotes, p.sawBareKey = true, true
		p.replace(rule.BareKey, end-p.pos, `"`+n.Key+`"`)
	case !p.Has(next):
		p.pos = next
		p.cutOff("inside a key")
		return false
	default:
		p.fail("a key")
		return false
	}
	return true
}

// ValueAt reports whether something that can only be a value starts at i.
func (p *Parser) ValueAt(i int) bool {
	c, _ := p.Punctuation(i)
	if c == '{' || c == '[' || c == '-' || spelling.IsDigit(c) || p.quoteAt(i) != nil {
		return true
	}
	for _, word := range []string{"true", "false", "null", "True", "False", "None"} {
		if p.Starts(i, word) {
			return true
		}
	}
	return false
}

// standsApartAsValue reports whether a value that starts with c is plainly one, although no colon follows its key.
func (p *Parser) standsApartAsValue(keyEnd int, c byte) bool {
	return p.ValueAt(p.pos) && (p.pos > keyEnd || c == '{' || c == '[')
}

// isWholeLine reports whether the line at i is known not to be cut short.
func (p *Parser) isWholeLine(i int) bool { return p.options.Finished || p.Has(p.LineEnd(i)) }
