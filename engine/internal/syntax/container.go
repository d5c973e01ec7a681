package syntax

import (
	"fmt"
	"strings"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

func (p *Parser) top() *frame { return &p.frames[len(p.frames)-1] }

// parentCloser returns the closer of the container around the innermost one, or 0.
func (p *Parser) parentCloser() byte {
	if len(p.frames) < 2 {
		return 0
	}
	return p.frames[len(p.frames)-2].closer
}

func (p *Parser) inObject() bool { return len(p.frames) > 0 && p.top().closer == '}' }

// count returns the number of children that the innermost container has so far.
func (p *Parser) count() int { return len(p.open) - p.top().first }

// container reads what follows an opening bracket, up to and with its closer.
func (p *Parser) container(n *tree.Node, closer byte) { p.children(n, closer, false) }

// parenthesised is container for a list or an object that is written in parentheses.
func (p *Parser) parenthesised(n *tree.Node, closer byte) { p.children(n, closer, true) }

func (p *Parser) children(n *tree.Node, closer byte, inParentheses bool) {
	n.Kind = tree.Array
	if closer == '}' {
		n.Kind = tree.Object
	}
	if len(p.frames)+p.options.Depth >= MaxDepth {
		p.stop(rule.FaultLimit, p.pos, fmt.Sprintf("the value is nested deeper than the limit of %d levels", MaxDepth))
		return
	}
	p.push(closer).inParentheses = inParentheses
	closed, takesShortCuts := false, !inParentheses && !p.noShortCuts
	for !closed && !p.stopped {
		closed = takesShortCuts && p.plainSteps() || !p.stopped && p.step()
	}
	if !closed && p.reading.CutOff {
		p.insert(rule.CutOff, p.closerText())
	}
	p.pop(n)
}

// push opens a container at p.pos.
func (p *Parser) push(closer byte) *frame {
	chain := p.pos
	if len(p.frames) > 0 && p.top().closer == closer {
		chain = p.top().chain
	}
	var pointer []byte
	var shape *schema.Shape
	if p.options.OnValue != nil {
		pointer, shape, _ = p.location()
	}
	f := arena.Extend(&p.frames)
	f.closer, f.first, f.chain, f.shape, f.pointerSize = closer, len(p.open), chain, shape, len(pointer)
	return f
}

// closesWith reports whether c is a bracket that may close the innermost container.
func (p *Parser) closesWith(c byte) bool {
	return c == '}' || c == ']' || c == ')' && len(p.frames) > 0 && p.top().inParentheses
}

func (p *Parser) pop(n *tree.Node) {
	n.Children = p.arena.Keep(p.open[p.top().first:]...)
	p.open = p.open[:p.top().first]
	p.lastClosed = p.top().chain
	p.frames = p.frames[:len(p.frames)-1]
	if n.Kind == tree.Object && !p.reading.RepeatsKey {
		p.reading.RepeatsKey = repeatsKey(n.Children)
	}
}

func (p *Parser) closerText() string {
	if p.inObject() {
		return "}"
	}
	return "]"
}

func repeatsKey(members []tree.Node) bool {
	const fewEnoughToCompare = 16
	if len(members) > fewEnoughToCompare {
		keys := make(map[string]struct{}, len(members))
		for i := range members {
			keys[members[i].Key] = struct{}{}
		}
		return len(keys) < len(members)
	}
	for i := range members {
		for j := range i {
			if members[i].Key == members[j].Key {
				return true
			}
		}
	}
	return false
}

// step reads a container's next separator and child, or its closer, and reports whether it closed.
func (p *Parser) step() (closed bool) {
	after := p.mark()
	comma := p.separators()
	c, size := p.Punctuation(p.pos)
	switch {
	case p.stopped:
		return false
	case p.closesWith(c):
		p.dropComma(rule.TrailingComma, comma)
		return p.closer(after, c, size)
	case p.AtEnd(p.pos):
		return p.endWhileOpen(after, comma)
	case p.skipEllipsis():
		p.discard(after, rule.LeftOutData)
		return false
	case p.count() > 0 && p.belongsToParent(c):
		p.closeAt(after)
		return true
	}
	switch {
	case p.count() == 0:
		p.dropComma(rule.ExtraComma, comma)
	case comma.size == 0 && p.mayBeProse(after):
		if p.startsClosingRemark(after) {
			p.closeAt(after)
			return true
		}
		p.fail("a comma or a closing bracket")
		return false
	case comma.size == 0 && c == '[' && !p.inObject() && !p.open[len(p.open)-1].IsContainer():
		p.fail("a comma") // a citation follows the item
		return false
	case comma.size == 0:
		p.edit(rule.MissingComma, after.pos, after.pos, ",")
		if !p.inObject() && (!p.top().lacksQuotes || !strings.Contains(p.Text[after.pos:p.pos], "\n")) {
			p.looseItem = p.pos
		}
	default:
		p.respellComma(comma)
	}
	return p.child(after)
}

// mayBeProse reports whether words with no comma before them could as well follow a value
// that lacks its closer.
func (p *Parser) mayBeProse(after mark) bool {
	if p.ValueAt(p.pos) && (!p.inObject() || p.StringAt(p.pos)) {
		return false
	}
	return !p.top().lacksQuotes && (!p.inObject() || !p.sawBareKey) || strings.Count(p.Text[after.pos:p.pos], "\n") > 1
}

// startsClosingRemark reports whether the words at p.pos are a paragraph of their own, after a finished
// answer that lacks its closers.
func (p *Parser) startsClosingRemark(after mark) bool {
	isParagraph := strings.Count(p.Text[after.pos:p.pos], "\n") > 1
	return p.options.Finished && isParagraph && !p.top().lacksQuotes && !p.KeyAt(p.pos) && p.UnopenedCloser(p.pos) < 0
}

// child reads one member or item. It reports whether the container turned out to end before it.
func (p *Parser) child(after mark) (closed bool) {
	var n tree.Node
	var found bool
	if p.inObject() {
		found = p.member(&n)
	} else {
		start := p.mark()
		found = p.value(&n)
		if found && p.wasKey(&n, start.pos) {
			p.backtrack(start)
			if p.keyInList(&n, after) {
				return true
			}
			found = !p.reading.Broken
		} else if !found && p.pos == start.pos {
			p.fail("a list item")
		}
	}
	if found {
		p.add(&n)
	} else {
		p.dropChild(after)
	}
	return false
}

// dropChild deletes a child that has no value.
func (p *Parser) dropChild(after mark) {
	if p.reading.CutOff {
		p.discard(after, rule.CutOff)
	} else if !p.stopped {
		p.discard(after, rule.MissingValue)
	}
}

// span is where a comma stands. Its size is 0 where there is none.
type span struct{ start, size int }

// separators consumes what stands between two children, and returns the first comma.
func (p *Parser) separators() (comma span) {
	for !p.stopped {
		p.space()
		c, size := p.Punctuation(p.pos)
		if c != ',' && c != ';' {
			break
		}
		if !p.inObject() && (comma.size > 0 || p.count() == 0) && !p.afterLeftOutData() {
			p.containerProblem(edit.Problem{
				Kind: rule.FaultMissingValue, Reach: rule.ReachRest, Guess: rule.MissingValue, Offset: p.pos,
				Message: "the list has a gap between its commas",
			})
		}
		if comma.size > 0 {
			p.replace(rule.ExtraComma, size, "")
			continue
		}
		comma = span{p.pos, size}
		p.pos += size
	}
	return comma
}

func (p *Parser) afterLeftOutData() bool {
	problems := p.reading.Problems
	return len(problems) > 0 && problems[len(problems)-1].Guess == rule.LeftOutData
}

func (p *Parser) dropComma(r rule.ID, comma span) {
	if comma.size > 0 {
		p.edit(r, comma.start, comma.start+comma.size, "")
	}
}

func (p *Parser) respellComma(comma span) {
	if comma.size > 1 {
		p.edit(rule.FullWidthPunctuation, comma.start, comma.start+comma.size, ",")
	} else if p.Text[comma.start] == ';' {
		if !p.inObject() && p.hasDecimalComma(comma.start) {
			p.containerProblem(edit.Problem{
				Kind: rule.FaultAmbiguousAmount, Reach: rule.ReachValue, Offset: comma.start,
				Message: "beside semicolons, a comma may be a decimal mark",
			})
		}
		p.edit(rule.WrongSeparator, comma.start, comma.start+1, ",")
	}
}

// hasDecimalComma reports whether a digit, a comma and more digits stand directly before i.
func (p *Parser) hasDecimalComma(i int) bool {
	before := strings.TrimRight(p.Text[:i], "0123456789")
	return len(before) < i && len(before) >= 2 && before[len(before)-1] == ',' && spelling.IsDigit(before[len(before)-2])
}

// tuple reads a Python tuple. It backs out of anything else in parentheses, such as a sum.
func (p *Parser) tuple(n *tree.Node) bool {
	if p.options.Strict || len(p.frames) == 0 || !p.tupleAt(p.pos) {
		return false
	}
	p.replace(rule.PythonLiteral, 1, "[")
	p.parenthesised(n, ')')
	return true
}

// tupleAt reports whether the parenthesis at i is empty, or holds a comma of its own.
func (p *Parser) tupleAt(i int) bool {
	start := i
	defer func() { p.Spend(i - start) }()
	if first := p.SkipSpace(i + 1); p.At(first) == ')' {
		return true
	}
	for depth := 0; p.Has(i) && !p.Exhausted(); i++ {
		switch c := p.Text[i]; c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
			if depth == 0 {
				return false
			}
		case ',':
			if depth == 1 {
				return true
			}
		case '"', '\'':
			if end, _ := p.nextQuote(i+1, p.quoteAt(i)); end > 0 {
				i = end
			}
		}
	}
	return false
}

// wasKey reports whether the item just read from start is a string that a colon follows.
func (p *Parser) wasKey(n *tree.Node, start int) bool {
	return n.Kind == tree.String && !p.stopped && p.colonAt(p.SkipSpace(p.pos)) > 0 && p.QuotedKeyAt(start)
}
