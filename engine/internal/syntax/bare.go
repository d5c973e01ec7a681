package syntax

import (
	"fmt"
	"strings"
	"unicode"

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
	if !p.Has(end) && len(p.frames) > 0 && !isWhole(text) {
		return p.cutOffBare(n, text)
	}
	switch {
	case p.At(end) == '"' && !p.QuotedKeyAt(end) && p.follows(end+1) != notStructure:
		p.unopenedString(n, text)
	case spelling.IsNumber(text):
		p.number(n, text)
	case !p.literal(n, text) && !p.oddNumber(n, text):
		p.bareText(n, text)
	}
	return true
}

func isWhole(text string) bool {
	_, isLiteral := literals[text]
	return isLiteral || spelling.IsNumber(text)
}

// cutOffBare keeps as much of a number as arrived.
func (p *Parser) cutOffBare(n *tree.Node, text string) bool {
	number := strings.TrimRight(text, ".eE+-")
	found := spelling.IsNumber(number)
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

var isTokenByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c < 0x80 && (spelling.IsWordRune(rune(c)) || c == '.' || c == '+' || c == '-')
	}
	return table
}()

// bareEnd returns where the value without quotes at p.pos ends.
func (p *Parser) bareEnd() int {
	i := p.pos
	for isTokenByte[p.At(i)] {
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
	if _, r := p.filler(i); r != nil && r != rule.InvisibleCharacter || p.At(i) == ';' {
		return true
	}
	next := p.SkipSpace(i)
	if next == i || len(p.frames) == 0 {
		return false
	}
	if p.inObject() {
		return p.top().bareKeys && !spelling.IsDigit(p.At(next)) && p.bareKeyEnd(next) > 0 &&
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
	return i > p.pos && spelling.IsDigit(p.Text[i-1]) && (len(p.frames) == 0 && !p.options.Hasty || p.inObject()) &&
		!p.options.Strict && spelling.IsDigit(p.At(i+1)) && !p.KeyAt(i+1)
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
		return len(p.frames) > 0 && p.top().closer == ')'
	case c == '"':
		return i > p.pos && p.Text[i-1] != '\\' && (p.QuotedKeyAt(i) || p.follows(i+1) != notStructure && strings.IndexByte(p.Text[p.pos:i], '"') < 0)
	case c == '/' || c == '#':
		_, r := p.filler(i)
		return r != nil && i > p.pos && runs.IsSpace(p.Text[i-1]) && (c == '/' || runs.IsSpace(p.At(i+1)) && !spelling.IsDigit(p.At(i+2)))
	case c == ';':
		next := p.SkipSpace(i + 1)
		return len(p.frames) > 0 && (p.At(next) == p.top().closer || p.inObject() && p.KeyAt(next))
	}
	return c == '}' || c == ']'
}

func (p *Parser) number(n *tree.Node, text string) {
	n.Kind, n.Text = tree.Number, text
	if !spelling.WithinLimits(text) {
		p.numberPastLimits(n)
	}
	p.pos += len(text)
}

func (p *Parser) numberPastLimits(n *tree.Node) {
	n.Kind, n.Text = tree.Null, ""
	p.stop(rule.FaultLimit, p.pos, fmt.Sprintf(
		"a number is past the limit of %d digits and an exponent of ±%d", spelling.MaxDigits, spelling.MaxExponent))
}

type literal struct {
	json string
	rule *rule.Rule
}

var literals = map[string]literal{
	"true": {json: "true"}, "false": {json: "false"}, "null": {json: "null"},
	"True": {"true", rule.PythonLiteral}, "False": {"false", rule.PythonLiteral}, "None": {"null", rule.PythonLiteral},
	"TRUE": {"true", rule.PythonLiteral}, "FALSE": {"false", rule.PythonLiteral},
	"NULL": {"null", rule.PythonLiteral}, "Null": {"null", rule.PythonLiteral},
	"nil": {"null", rule.PythonLiteral}, "nan": {"null", rule.PythonLiteral}, "inf": {"null", rule.PythonLiteral}, "-inf": {"null", rule.PythonLiteral},
	"undefined": {"null", rule.JSLiteral}, "NaN": {"null", rule.JSLiteral},
	"Infinity": {"null", rule.JSLiteral}, "-Infinity": {"null", rule.JSLiteral}, "+Infinity": {"null", rule.JSLiteral},
}

func (p *Parser) literal(n *tree.Node, text string) bool {
	word, ok := literals[text]
	if !ok || word.rule != nil && p.isTextHere(text, word) {
		return false
	}
	if word.json != "null" {
		n.Kind, n.Text = tree.Bool, word.json
	}
	if word.rule != nil {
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

// oddNumber reads a number that is not spelled as JSON's, unless the schema wants a string.
func (p *Parser) oddNumber(n *tree.Node, text string) bool {
	if first := []rune(text[:min(len(text), 4)])[0]; unicode.IsLetter(first) {
		return false
	}
	number, ok := spelling.Number(text)
	fired := rule.NumberSpelling
	var readings []spelling.Reading
	if !ok && strings.Contains(text, ",") {
		amount := spelling.ParseAmount(text, p.options.Locale)
		if readings = amount.Readings; len(readings) > 0 && amount.Symbol+amount.Code == "" {
			number, ok, fired = readings[0].Text, true, rule.FormattedAmount
		}
	}
	if !ok {
		return false
	}
	types := p.shape().Types()
	allowsString, allowsNumber := types&schema.String != 0, types&(schema.Integer|schema.Number) != 0
	if allowsString && !allowsNumber {
		return false
	}
	n.Kind, n.Text = tree.Number, number
	switch digits := strings.TrimLeft(text, "+-"); {
	case !spelling.WithinLimits(number):
		p.numberPastLimits(n)
	case len(readings) > 1:
		n.Kind, n.Text = tree.String, text
		p.problem(ambiguousAmount(text, readings, p.pos))
		p.replace(rule.AmbiguousAmount, len(text), tree.Quote(text))
		return true
	case spelling.HasLeadingZero(digits) && p.continuesNumber():
		p.problem(edit.Problem{Kind: rule.FaultAmbiguousAmount, Offset: p.pos, Message: "the comma before " + text + " could group digits or end an item"})
	case spelling.HasLeadingZero(digits) && allowsString && !strings.Contains(text, "."):
		p.problem(edit.Problem{
			Kind: rule.FaultAmbiguousAmount, Offset: p.pos, Message: text + " could be a number, or a string that keeps its zeros",
			Choices: []edit.Choice{
				{Rule: rule.AmbiguousAmount, Value: &tree.Node{Kind: tree.String, Text: text}},
				{Rule: rule.AmbiguousAmount, Value: &tree.Node{Kind: tree.Number, Text: number}},
			},
		})
	}
	p.replace(fired, len(text), number)
	return true
}

// continuesNumber reports whether a digit and a comma stand directly before p.pos.
func (p *Parser) continuesNumber() bool {
	return p.pos >= 2 && p.Text[p.pos-1] == ',' && spelling.IsDigit(p.Text[p.pos-2])
}

// TwoReadings words the fault of a text that a locale would settle.
func TwoReadings(text string, readings []spelling.Reading) string {
	return edit.Excerpt(text) + " could be " + readings[0].Text + " or " + readings[1].Text + "; a locale settles it"
}

// ambiguousAmount returns the problem of an amount with two readings.
func ambiguousAmount(text string, readings []spelling.Reading, offset int) edit.Problem {
	problem := edit.Problem{
		Kind: rule.FaultAmbiguousAmount, Offset: offset,
		Message: TwoReadings(text, readings),
	}
	for _, r := range readings {
		problem.Choices = append(problem.Choices,
			edit.Choice{Rule: rule.AmbiguousAmount, Value: &tree.Node{Kind: tree.Number, Text: r.Text}, Locale: r.Locale})
	}
	return problem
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
	n.Text = p.content(p.pos+len(text), plainQuote)
	p.pos++
}

func (p *Parser) bareText(n *tree.Node, text string) {
	n.Kind, n.Text = tree.String, text
	what := notText(text)
	if end := p.pos + len(text); what == "" && !p.inObject() && spelling.IsDigit(text[len(text)-1]) && p.At(end) == ',' && spelling.IsDigit(p.At(end+1)) {
		what = "perhaps the start of a number with a comma"
	}
	if what == "" && len(p.frames) > 0 && !p.inObject() && !spelling.IsDigit(text[0]) && p.bareKeyEnd(p.pos) > 0 {
		what = "a key in a list"
	}
	if what != "" {
		p.problem(edit.Problem{Kind: rule.FaultExpression, Offset: p.pos, Message: edit.Excerpt(text) + " is " + what + ", not a value"})
		p.replace(rule.Arithmetic, len(text), tree.Quote(text))
		return
	}
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") || len(p.frames) > 0 && !p.inObject() && p.LeavesOut(p.pos, p.pos+len(text)) {
		p.leftOut(edit.Excerpt(text) + " stands for data that was left out")
	}
	if len(p.frames) > 0 && !p.inObject() {
		p.top().bareKeys = true
	}
	p.replace(rule.BareText, len(text), QuoteText(text))
}
