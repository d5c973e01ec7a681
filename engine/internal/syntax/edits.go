package syntax

import (
	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/rule"
)

// take consumes punctuation that Punctuation returned.
func (p *Parser) take(c byte, size int) {
	if size == 1 {
		p.pos++
		return
	}
	p.replace(rule.FullWidthPunctuation, size, string(c))
}

// replace consumes size bytes, and puts text in their place.
func (p *Parser) replace(r rule.ID, size int, text string) {
	p.edit(r, p.pos, p.pos+size, text)
	p.pos += size
}

func (p *Parser) insert(r rule.ID, text string) { p.edit(r, p.pos, p.pos, text) }

// edit records an edit. It may lie before others, since a comma is judged by what follows it.
func (p *Parser) edit(r rule.ID, start, end int, text string) {
	if p.options.Strict && !p.stopped {
		p.stop(rule.FaultSyntax, start, "this is not strict JSON ("+string(r)+")")
	}
	p.shift += len(text) - (end - start)
	e := arena.Extend(&p.reading.Edits)
	for edits, i := p.reading.Edits, len(p.reading.Edits)-2; i >= 0 && edits[i].End > start; i-- {
		*e, e = edits[i], &edits[i]
	}
	e.Rule, e.Start, e.End, e.Text = r, start, end, text
}

// mark is a place that the parser can go back to.
type mark struct{ pos, shift, edits, problems int }

func (p *Parser) mark() mark {
	return mark{p.pos, p.shift, len(p.reading.Edits), len(p.reading.Problems)}
}

// rewind forgets the edits since m, but not the problems.
func (p *Parser) rewind(m mark) {
	p.Spend(p.pos - m.pos)
	p.pos, p.shift = m.pos, m.shift
	p.reading.Edits = p.reading.Edits[:m.edits]
}

// backtrack forgets all since m.
func (p *Parser) backtrack(m mark) {
	p.rewind(m)
	p.reading.Problems = p.reading.Problems[:m.problems]
}

// discard deletes the text since m.
func (p *Parser) discard(m mark, r rule.ID) {
	end := p.pos
	p.rewind(m)
	if end > m.pos {
		p.replace(r, end-m.pos, "")
	}
}
