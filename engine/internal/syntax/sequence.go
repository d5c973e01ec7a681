package syntax

import (
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// sequence reads objects in a row as a list.
func (p *Parser) sequence(n *tree.Node) {
	n.Kind = tree.Array
	p.insert(rule.ObjectSequence, "[")
	p.frames = append(p.frames, frame{closer: ']', chain: p.pos})
	for !p.stopped {
		var item tree.Node
		if p.value(&item) {
			p.add(&item)
		}
		after := p.mark()
		comma := p.separators()
		if !p.stopped && p.skipEllipsis() {
			p.discard(after, rule.LeftOutData)
			after = p.mark()
			comma = p.separators()
		}
		if c, _ := p.Punctuation(p.pos); c != '{' && !p.stopped {
			p.endSequence(after, c, comma)
			break
		}
		if comma.size == 0 && !p.stopped {
			p.edit(rule.ObjectSequence, after.pos, after.pos, ",")
		} else if !p.stopped {
			p.respellComma(comma)
		}
	}
	if p.reading.CutOff {
		p.insert(rule.CutOff, "]")
	}
	p.pop(n)
}

func (p *Parser) endSequence(after mark, next byte, comma span) {
	switch {
	case next == ']':
		p.dropComma(rule.TrailingComma, comma)
		p.replace(rule.ObjectSequence, 1, "]")
	case p.finishedAt(p.pos):
		p.rewind(after)
		p.insert(rule.ObjectSequence, "]")
	default:
		p.rewind(after)
		p.cutOff("after objects in a row, with no sign that the model had finished the list")
	}
}
