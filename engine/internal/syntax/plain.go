package syntax

import (
	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// plainSteps is a short cut through step, for as long as it would have nothing to decide: the
// right closer, or one comma, a key without escapes and the plain start of a value. Nearly all
// of a response is so. It reports whether the container closed.
func (p *Parser) plainSteps() (closed bool) {
	closer := p.top().closer
	parent := p.parentCloser()
	for !p.stopped {
		after, next := p.mark(), p.SkipSpace(p.pos)
		c := p.At(next)
		if c == closer && parent != 0 && next != p.forced {
			p.passFork(next)
			p.pos = next + 1
			return true
		}
		isFirst := p.count() == 0
		if !isFirst {
			if c != ',' {
				return false
			}
			next = p.SkipSpace(next + 1)
		}
		var n tree.Node
		start := next
		if closer == '}' {
			start = p.plainKey(&n, next)
		}
		if start < 0 || next == p.forced || !p.startsPlainly(start) {
			return false
		}
		if !isFirst && parent == closer {
			p.passFork(next)
		}
		p.pos = start
		switch {
		case p.plainString(&n, closer):
		case closer != '}':
			if p.child(after) {
				return true
			}
		case p.value(&n):
			p.add(&n)
		default:
			p.dropChild(after)
		}
	}
	return false
}

// plainString adds the string at p.pos under key, if it has no escapes and surely ends at its first quote.
func (p *Parser) plainString(key *tree.Node, closer byte) bool {
	end := p.plainStringEnd(p.pos)
	if end <= p.pos+1 || p.options.OnValue != nil {
		return false
	}
	mayBeKeyInList := closer != '}' && p.At(end+1) != ',' && p.At(end+1) != ']'
	if mayBeKeyInList || !p.endsAtFirstQuote(end) {
		return false
	}
	n := arena.Extend(&p.open)
	n.Key, n.KeyStart, n.KeyEnd = key.Key, key.KeyStart, key.KeyEnd
	n.Kind, n.Text, n.Start, n.End = tree.String, p.Text[p.pos+1:end], p.pos+p.shift, end+1+p.shift
	p.pos = end + 1
	return true
}

// plainKey reads a key without escapes at i, its colon and at most one space. It returns the
// offset after those, or -1.
func (p *Parser) plainKey(n *tree.Node, i int) int {
	end := p.plainStringEnd(i)
	if end == 0 || p.At(end+1) != ':' {
		return -1
	}
	n.Key, n.KeyStart, n.KeyEnd = p.Text[i+1:end], i+p.shift, end+1+p.shift
	p.top().key = n.Key
	if p.At(end+len(`":`)) == ' ' {
		return end + len(`": `)
	}
	return end + len(`":`)
}

// startsPlainly reports whether a value starts at i, and nothing else that may follow a comma.
func (p *Parser) startsPlainly(i int) bool {
	switch c := p.At(i); c {
	case '"', '{', 't', 'f', 'n':
		return true
	case '-':
		return spelling.IsDigit(p.At(i + 1))
	case '[':
		return !p.Starts(i, citationMarker)
	default:
		return spelling.IsDigit(c)
	}
}
