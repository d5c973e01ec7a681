package syntax

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// sequence reads objects, or lists, in a row as one list.
func (p *Parser) sequence(n *tree.Node) {
	n.Kind, p.reading.IsRows = tree.Array, true
	p.insert(rule.ObjectSequence, "[")
	p.frames = append(p.frames, frame{closer: ']', chain: p.pos})
	opener := byte('{')
	if c, _ := p.Punctuation(p.pos); c == '[' && !p.QuotedKeyAt(p.SkipSpace(p.pos+1)) {
		opener = c
	}
	lastNumber := 0
	for marked := false; !p.stopped; {
		var item tree.Node
		if p.value(&item) {
			p.add(&item)
		}
		if end := p.RowMarkupEnd(p.pos, opener); end > 0 && !p.stopped {
			marked = true
			number, _ := strconv.Atoi(strings.TrimFunc(p.Text[p.pos:end], func(r rune) bool { return !unicode.IsDigit(r) }))
			if lastNumber > 0 && number > lastNumber+1 {
				p.leftOut("the numbers of the rows skip some")
			}
			lastNumber = number
			p.replace(rule.ObjectSequence, end-p.pos, ",")
			continue
		}
		after := p.mark()
		comma := p.separators()
		if !p.stopped && p.skipEllipsis() {
			p.discard(after, rule.LeftOutData)
			after = p.mark()
			comma = p.separators()
		}
		if c, _ := p.Punctuation(p.pos); c != opener && !p.stopped {
			p.endSequence(after, c, comma, marked)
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

// RowMarkupEnd returns the offset of the opener that follows i on another line, if only a bullet,
// a number or a change of fence stands before it. Otherwise it returns 0.
func (p *Parser) RowMarkupEnd(i int, opener byte) int {
	const longestMarkup = 40
	gap, _, found := strings.Cut(p.Text[i:min(i+longestMarkup, len(p.Text))], string(opener))
	if !found || !strings.ContainsAny(gap, "-*•.)、:`") || !isRowMarkup(gap) {
		return 0
	}
	return i + len(gap)
}

var isRowMarkup = Pattern("^`?,?[ \t\r]*\n\\s*(([-*•]|\\d+[.)]|(Row|Item|Line) \\d+:)\\s+`?|\\d+、|```\\s+```(json)?\\s+)$")

// endSequence closes the list. marked means that its rows stand in Markdown, where a fence ends only one of them.
func (p *Parser) endSequence(after mark, next byte, comma span, marked bool) {
	switch {
	case next == ']':
		p.dropComma(rule.TrailingComma, comma)
		p.replace(rule.ObjectSequence, 1, "]")
	case p.finishedAt(p.pos) && (!marked || p.options.Finished):
		p.rewind(after)
		p.insert(rule.ObjectSequence, "]")
	default:
		p.rewind(after)
		p.cutOff("after items in a row, with no sign that the model had finished the list")
	}
}
