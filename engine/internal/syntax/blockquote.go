package syntax

import "strings"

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
