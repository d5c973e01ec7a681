package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// object reads an object, whose braces may be doubled.
func (p *Parser) object(n *tree.Node, size int) {
	inner := p.SkipSpace(p.pos + size)
	if p.startsSet(inner) {
		p.mendBracket(rule.WrongBracket, size, "[")
		p.container(n, ']')
		return
	}
	if p.At(inner) != '{' || p.At(p.SkipSpace(inner+1)) == '{' {
		p.take('{', size)
		p.container(n, '}')
		return
	}
	if p.shape().WantsList() {
		p.mendBracket(rule.WrongBracket, size, "[")
		p.container(n, ']')
		return
	}
	p.replace(rule.DoubledBraces, inner-p.pos, "")
	p.pos++
	p.container(n, '}')
	switch next := p.SkipSpace(p.pos); {
	case p.stopped:
	case p.At(next) == '}':
		p.replace(rule.DoubledBraces, next+1-p.pos, "")
	case !p.AtEnd(next):
		p.pos = next
		p.fail("the second of two closing braces")
	case !p.finishedAt(next):
		p.cutOff("before the second of two closing braces")
	}
}

// startsSet reports whether a string or a number and a comma stand at i, after a brace where the schema wants a list.
func (p *Parser) startsSet(i int) bool {
	q := p.quoteAt(i)
	if q == nil && !spelling.IsDigit(p.At(i)) || p.options.Strict || p.options.NoLookahead {
		return false
	}
	end, size := p.plainStringEnd(i), 1
	if q == nil {
		for end = i; tokenBytes.Has(p.At(end + 1)); {
			end++
		}
	} else if end == 0 {
		end, size = p.nextQuote(i+len(q.opener), q)
	}
	return end > 0 && p.At(end+size) == ',' && p.shape().WantsList()
}

// list reads a list, or an object that was opened as one.
func (p *Parser) list(n *tree.Node, size int) {
	first := p.SkipSpace(p.pos + size)
	if !p.options.NoLookahead && !p.options.Strict && p.At(first) == '"' && p.QuotedKeyAt(first) {
		p.mendBracket(rule.WrongBracket, size, "{")
		p.container(n, '}')
		return
	}
	p.take('[', size)
	p.container(n, ']')
}

// closer handles a closing bracket at p.pos, and reports whether the container closed.
func (p *Parser) closer(after mark, c byte, size int) (closed bool) {
	switch {
	case c == ')' && p.inObject():
		p.replace(rule.CallSyntax, 1, "}")
		return true
	case c == ')':
		p.replace(rule.PythonLiteral, 1, "]")
		return true
	case c != p.top().closer:
		return p.wrongCloser(after, c, size)
	case p.forksAt(p.pos), len(p.frames) == 1 && p.goesOnAfter(p.pos+size):
		p.mendBracket(rule.ExtraBracket, size, "")
		return false
	}
	p.take(c, size)
	return true
}

// wrongCloser handles a bracket that is not the container's. It may stand for the right
// one, belong to a container further out, or close nothing.
func (p *Parser) wrongCloser(after mark, c byte, size int) (closed bool) {
	const standsIn, closesNothing, belongsOutside = 0, 1, 2
	options := 2
	for _, f := range p.frames {
		if f.closer == c {
			options = 3
		}
	}
	// The likeliest goes first, since a stream takes no other.
	order := [3]int{standsIn, closesNothing, belongsOutside}
	next, _ := p.Punctuation(p.SkipSpace(p.pos + size))
	if options == 3 && next != ',' && next != p.top().closer {
		order = [3]int{belongsOutside, standsIn, closesNothing}
	}
	choice := order[p.choose(options)]
	if choice == standsIn && len(p.frames) == 1 && p.goesOnAfter(p.pos+size) {
		choice = closesNothing
	}
	switch choice {
	case standsIn:
		p.mendBracket(rule.WrongBracket, size, p.closerText())
	case belongsOutside:
		p.closeAt(after)
	default:
		p.mendBracket(rule.ExtraBracket, size, "")
	}
	return choice != closesNothing
}

// closeAt supplies the container's closer after its last child, and leaves what follows
// to the container around it.
func (p *Parser) closeAt(after mark) {
	p.backtrack(after)
	p.mendBracket(rule.MissingBracket, 0, p.closerText())
}

// belongsToParent reports whether the child that starts with c is taken to follow a missing closer.
func (p *Parser) belongsToParent(c byte) bool {
	parent := p.parentCloser()
	if p.inObject() && parent == ']' {
		return c == '{'
	}
	return parent == p.top().closer && p.forksAt(p.pos)
}

// keyInList handles a key that stands in a list. Either the list lacks its closer, or an
// object in it lacks its opener. It reports whether the list closed.
func (p *Parser) keyInList(n *tree.Node, after mark) (closed bool) {
	canClose := p.count() > 0 && p.parentCloser() == '}'
	canOpen := p.count() > 0 && p.open[len(p.open)-1].Kind == tree.Object
	switch {
	case canClose && (!canOpen || p.choose(2) == 0):
		p.closeAt(after)
		return true
	case canOpen:
		*n = tree.Node{Start: p.pos + p.shift}
		p.mendBracket(rule.MissingBracket, 0, "{")
		p.container(n, '}')
		n.End = p.pos + p.shift
	default:
		p.stop(rule.FaultSyntax, p.pos, "a key stands in a list")
	}
	return false
}

// endWhileOpen handles the end of the text inside a container.
func (p *Parser) endWhileOpen(after mark, comma span) (closed bool) {
	switch {
	case comma.size > 0:
		p.cutOff("after a comma")
	case p.count() == 0:
		p.cutOff("after an opening bracket")
	case !p.finishedAt(p.pos) || p.hiddenCloser > after.pos:
		p.cutOff("before its closing brackets")
	default:
		p.closeAt(after)
		return true
	}
	p.discard(after, rule.CutOff)
	return false
}

// goesOnAfter reports whether more of the outermost container follows its closer, which ends at i.
func (p *Parser) goesOnAfter(i int) bool {
	if p.options.NoLookahead || p.options.Strict {
		return false
	}
	next := p.Blank(i)
	for range MaxDepth {
		if c := p.At(next); c != '}' && c != ']' {
			break
		}
		next = p.Blank(next + 1)
	}
	afterClosers := next
	next = p.AfterComma(next)
	hasComma := next > afterClosers
	if !p.inObject() {
		return hasComma && p.ValueAt(next) && p.closedLater(next)
	}
	if p.QuotedKeyAt(next) {
		return hasComma || p.braceAfter(next)
	}
	if q := p.quoteAt(next); q != nil && hasComma {
		end, size := p.nextQuote(next+len(q.opener), q)
		return end < 0 || !p.Has(p.SkipSpace(end+size)) // a key that is cut off
	}
	return hasComma && p.closedBareMemberAt(next)
}

// braceAfter reports whether any closing brace stands after i.
func (p *Parser) braceAfter(i int) bool { return p.After(i, "}") >= 0 && !p.Exhausted() }

// closedLater reports whether the container's closer stands once more after i.
func (p *Parser) closedLater(i int) bool {
	closer := p.UnopenedCloser(i)
	return closer >= 0 && p.Text[closer] == p.top().closer
}

// closerSearch is a search for an unopened closer, which went from start to end.
type closerSearch struct{ start, end, found int }

// UnopenedCloser returns the offset of the first closing bracket after i that nothing after i
// opens, or -1 if there is none before a fence that follows i or starts a line.
func (in *Input) UnopenedCloser(i int) int {
	start := i
	for in.At(i) == ' ' {
		i++
	}
	in.Spend(i - start)
	if in.Starts(i, "```") {
		return -1
	}
	// Each of many values in a text asks about all that follows it. Past whole ones, the answer stays the same.
	if last := &in.lastSearch; last.start <= i && i < last.end && in.isBalanced(last.start, i) {
		last.start = i
	} else {
		*last = in.searchForCloser(i)
	}
	return in.lastSearch.found
}

func (in *Input) isBalanced(start, end int) bool {
	text := in.Text[start:end]
	in.Spend(len(text))
	return strings.Count(text, "{")+strings.Count(text, "[") == strings.Count(text, "}")+strings.Count(text, "]")
}

var bracketsAndFences = runs.SetOf("{}[]`")

func (in *Input) searchForCloser(start int) closerSearch {
	search := closerSearch{start: start, found: -1}
	i := start
	for depth := 0; in.Has(i) && !in.Exhausted(); i = bracketsAndFences.Next(in.Text, i+1) {
		switch in.Text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth < 0 {
			search.found = i
			break
		}
		if in.Starts(i, "```") && strings.HasSuffix(strings.TrimRight(in.Text[start:i], " "), "\n") {
			break
		}
	}
	in.Spend(i - start)
	search.end = i
	return search
}

// extraClosers deletes the closing brackets that directly follow the outermost container.
func (p *Parser) extraClosers() {
	if p.options.NoLookahead {
		return
	}
	start, end, count := p.SkipSpace(p.pos), 0, 0
	for next := p.Blank(start); (p.At(next) == '}' || p.At(next) == ']') && !p.Starts(next, "]]>"); next = p.Blank(end) {
		end, count = next+1, count+1
	}
	if count > 0 {
		p.pos = start
		p.mendBracket(rule.ExtraBracket, end-start, "")
		p.reading.bracketEdits += count - 1
	}
}

// closedBareMemberAt reports whether a key without quotes stands at i, in an object that closes later.
func (p *Parser) closedBareMemberAt(i int) bool {
	return p.bareKeyEnd(i) > 0 && p.closedLater(i) || p.bareMemberAt(i) && p.braceAfter(i)
}
