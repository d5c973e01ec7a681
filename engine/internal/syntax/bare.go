package syntax

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// bare reads a value without quotes or brackets, and reports whether there was one.
func (p *Parser) bare(n *tree.Node) bool {
	end := p.bareEnd()
	text := p.Text[p.pos:end]
	if text == "" {
		p.fail("a value")
		return false
	}
	if !p.Has(end) && len(p.frames) > 0 && (!isWhole(text) || !spelling.WithinLimits(text)) {
		return p.cutOffBare(n, text)
	}
	switch {
	case p.At(end) == '"' && !p.QuotedKeyAt(end) && p.follows(end+1) != notStructure:
		p.unopenedString(n, text)
	case p.isNoteOnString():
		p.bareText(n, text)
	case spelling.IsNumber(text):
		p.number(n, text)
	case len(p.frames) == 0 && p.decoratedLabel(n, text):
	case !p.literal(n, text) && !p.oddNumber(n, text):
		p.bareText(n, text)
	}
	return true
}

// isNoteOnString reports whether the value at p.pos follows a string with no comma, where only strings are
// wanted. In ["rude" 2, "slow" 5], a number is a count or a score, and no item.
func (p *Parser) isNoteOnString() bool {
	return p.pos == p.looseItem && p.InContainer() && p.count() > 0 && p.open[len(p.open)-1].Kind == tree.String &&
		p.shape().Types()&^schema.Null == schema.String
}

// decoratedLabel reads a whole answer that is one of the enum's members or a boolean, in emphasis or with a full stop.
func (p *Parser) decoratedLabel(n *tree.Node, text string) bool {
	const decoration = "*_.。!"
	label := strings.TrimRight(strings.TrimLeft(text, "*_"), decoration)
	isMember := func(member tree.Node) bool {
		return member.Kind == tree.String && spelling.Name(member.Text) == spelling.Name(label)
	}
	_, isTruth := spelling.Boolean(label)
	isTruth = isTruth && p.options.Shape.Types() == schema.Boolean && !spelling.IsDigit(label[0])
	isLabel := isTruth || slices.ContainsFunc(p.options.Shape.Enum(), isMember)
	if label == text || strings.Contains(text, "..") || !isLabel {
		return false
	}
	start := strings.Index(text, label)
	if start > 0 {
		p.replace(rule.StrayMarkup, start, "")
	}
	n.Kind, n.Text = tree.String, label
	p.replace(rule.BareText, len(label), QuoteText(label))
	if rest := len(text) - start - len(label); rest > 0 {
		p.replace(rule.StrayMarkup, rest, "")
	}
	return true
}

func isWhole(text string) bool {
	_, isLiteral := literals[text]
	return isLiteral || spelling.IsNumber(text)
}

// cutOffBare keeps as much of a number as arrived, unless the model was caught in a loop of digits.
func (p *Parser) cutOffBare(n *tree.Node, text string) bool {
	number := strings.TrimRight(text, ".eE+-")
	found := spelling.IsNumber(number) && spelling.WithinLimits(number)
	if found {
		p.number(n, number)
	}
	rest := p.mark()
	p.pos = len(p.Text)
	p.cutOff("inside a value")
	if found {
		p.discard(rest, rule.CutOff)
	}
	return found
}

// tokenBytes are those of numbers and of words such as true.
var tokenBytes = runs.SetOf(runs.Alphanumerics + ".+-")

// bareEnd returns where the value without quotes at p.pos ends.
func (p *Parser) bareEnd() int {
	i := p.pos
	for tokenBytes.Has(p.At(i)) {
		i++
	}
	if c := p.At(i); c == '}' || c == ']' || c == '\n' || c == ',' && !p.commaGroupsDigits(i) {
		return i
	}
	if isWhole(p.Text[p.pos:i]) && p.tokenEndsValue(i) {
		return i
	}
	for depth := 0; !p.endsBare(i, depth); i++ {
		switch p.Text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return p.pos + len(strings.TrimRightFunc(p.Text[p.pos:i], IsInvisible))
}

// tokenEndsValue reports whether the number or literal that ends at i is the whole value.
func (p *Parser) tokenEndsValue(i int) bool {
	if _, r := p.filler(i); r != "" && r != rule.InvisibleCharacter || p.At(i) == ';' {
		return true
	}
	next := p.SkipSpace(i)
	if next == i || len(p.frames) == 0 {
		return false
	}
	if p.inObject() {
		return p.top().lacksQuotes && !spelling.IsDigit(p.At(next)) && p.bareKeyEnd(next) > 0 &&
			!strings.Contains(p.Text[next:p.bareKeyEnd(next)], " ")
	}
	// In a list, 1 234 may be one number and 1 -2 a sum.
	digits := next
	for spelling.IsDigit(p.At(digits)) {
		digits++
	}
	return p.ValueAt(next) && p.At(next) != '-' && digits-next != 3 && p.At(digits) != '/'
}

// commaGroupsDigits reports whether the comma at i is inside a number. In a list it never is.
func (p *Parser) commaGroupsDigits(i int) bool {
	followsDigit := i > p.pos && spelling.IsDigit(p.Text[i-1])
	isOneValue := p.inObject() || len(p.frames) == 0 && !p.options.NoLookahead
	if !followsDigit || !isOneValue || p.options.Strict {
		return false
	}
	return spelling.IsDigit(p.At(i+1)) && !p.KeyAt(i+1)
}

// endsBare reports whether bare text ends at i, inside depth brackets of its own.
func (p *Parser) endsBare(i, depth int) bool {
	c, _ := p.Punctuation(i)
	switch {
	case p.AtEnd(i), c == '\n', c == '\r':
		return true
	case depth > 0:
		return false
	case c == ',':
		return !p.commaGroupsDigits(i)
	case c == ')':
		return p.closesWith(c)
	case c == '"':
		return i > p.pos && p.Text[i-1] != '\\' && p.quoteEndsBare(i)
	case c == '/' || c == '#':
		_, r := p.filler(i)
		followsSpace := i > p.pos && runs.IsSpace(p.Text[i-1])
		return r != "" && followsSpace && (c == '/' || !p.isNumberSign(i))
	case c == '[' || c == '<' || c == "【"[0]:
		return i > p.pos && p.markupEnd(i) > 0
	case c == ';':
		next := p.SkipSpace(i + 1)
		return len(p.frames) > 0 && (p.At(next) == p.top().closer || p.inObject() && p.KeyAt(next))
	}
	return c == '}' || c == ']'
}

// unopenedString reads text that has only its closing quote.
func (p *Parser) unopenedString(n *tree.Node, text string) {
	n.Kind = tree.String
	// The quote of 27" may be inches, and in a list any earlier comma may be inside the string.
	if !p.inObject() || spelling.IsDigit(text[len(text)-1]) && spelling.IsDigit(text[0]) || isWhole(text) {
		p.problem(edit.Problem{
			Kind: rule.FaultAmbiguousQuote, Guess: rule.AmbiguousQuote, Offset: p.pos + len(text),
			Message: "the quote after " + edit.Excerpt(text) + " closes no string",
		})
	}
	p.insert(rule.MissingQuote, `"`)
	n.Text = p.content(p.pos+len(text), plainQuote, false)
	p.pos++
}

// quoteEndsBare reports whether the quote at i opens the next key, or closes a string that lacks its opener.
func (p *Parser) quoteEndsBare(i int) bool {
	return p.QuotedKeyAt(i) || p.follows(i+1) != notStructure && strings.IndexByte(p.Text[p.pos:i], '"') < 0
}

// isNumberSign reports whether the # at i belongs to text, as in #7 and PO # 55.
func (p *Parser) isNumberSign(i int) bool {
	return !runs.IsSpace(p.At(i+1)) || spelling.IsDigit(p.At(i+2)) && !isWhole(strings.TrimSpace(p.Text[p.pos:i]))
}

type literal struct {
	json string
	rule rule.ID
}

var literals = map[string]literal{
	"true": {json: "true"}, "false": {json: "false"}, "null": {json: "null"},
	"True": {"true", rule.PythonLiteral}, "False": {"false", rule.PythonLiteral}, "None": {"null", rule.PythonLiteral},
	"TRUE": {"true", rule.PythonLiteral}, "FALSE": {"false", rule.PythonLiteral},
	"NULL": {"null", rule.PythonLiteral}, "Null": {"null", rule.PythonLiteral},
	"nil": {"null", rule.PythonLiteral}, "nan": {"null", rule.PythonLiteral}, "inf": {"null", rule.PythonLiteral}, "-inf": {"null", rule.PythonLiteral},
	"undefined": {"null", rule.JSLiteral}, "NaN": {"null", rule.JSLiteral}, "-NaN": {"null", rule.JSLiteral},
	"Infinity": {"null", rule.JSLiteral}, "-Infinity": {"null", rule.JSLiteral}, "+Infinity": {"null", rule.JSLiteral},
}

func (p *Parser) literal(n *tree.Node, text string) bool {
	word, ok := literals[text]
	if !ok || word.rule != "" && p.isTextHere(text, word) {
		return false
	}
	if word.json != "null" {
		n.Kind, n.Text = tree.Bool, word.json
	}
	if word.rule != "" {
		p.edit(word.rule, p.pos, p.pos+len(text), word.json)
	}
	p.pos += len(text)
	return true
}

// isTextHere reports whether a word such as True or None is bare text, because the schema
// wants a string and no boolean, or has an enum member of that name and allows no null.
func (p *Parser) isTextHere(text string, word literal) bool {
	shape := p.shape()
	if word.json != "null" {
		return shape.Types()&(schema.String|schema.Boolean) == schema.String
	}
	for _, member := range shape.Enum() {
		if strings.EqualFold(member.Text, text) {
			return shape.Types()&schema.Null == 0
		}
	}
	return false
}
