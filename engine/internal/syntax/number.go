package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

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

// oddNumber reads a number that is not spelled as JSON's, unless the schema wants a string.
func (p *Parser) oddNumber(n *tree.Node, text string) bool {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) {
		return false
	}
	number, ok := spelling.Number(text)
	fired := rule.NumberSpelling
	var readings []spelling.Reading
	if !ok && strings.Contains(text, ",") && text[0] != '(' {
		amount := spelling.ParseAmount(text, p.options.Locale)
		readings = amount.Readings
		if len(readings) > 0 && amount.Symbol+amount.Code == "" {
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
		p.problem(AmbiguousAmount(text, readings, p.pos, p.options.Locale.ContestsAmounts()))
		p.replace(rule.AmbiguousAmount, len(text), tree.Quote(text))
		return true
	case spelling.HasLeadingZero(digits) && p.continuesNumber():
		p.containerProblem(edit.Problem{
			Kind: rule.FaultAmbiguousAmount, Reach: rule.ReachValue, Offset: p.pos,
			Message: "the comma before " + text + " could group digits or end an item",
		})
	case spelling.HasLeadingZero(digits) && allowsString && !strings.Contains(text, "."):
		p.problem(edit.Problem{
			Kind: rule.FaultAmbiguousAmount, Reach: rule.ReachValue, Offset: p.pos,
			Message: text + " could be a number, or a string that keeps its zeros",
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

// TwoReadings words the fault of a text that a locale would decide, unless the response contests it.
func TwoReadings(text string, readings []spelling.Reading, isContested bool) string {
	remedy := "a locale settles it"
	if isContested {
		remedy = "other values in the response are written the other way"
	}
	return edit.Excerpt(text) + " could be " + readings[0].Text + " or " + readings[1].Text + "; " + remedy
}

// AmbiguousAmount returns the problem of an amount without quotes that has two readings.
func AmbiguousAmount(text string, readings []spelling.Reading, offset int, isContested bool) edit.Problem {
	problem := edit.Problem{
		Kind: rule.FaultAmbiguousAmount, Reach: rule.ReachValue, Offset: offset, Message: TwoReadings(text, readings, isContested),
	}
	for _, r := range readings {
		choice := edit.Choice{Rule: rule.AmbiguousAmount, Value: &tree.Node{Kind: tree.Number, Text: r.Text}}
		if !isContested {
			choice.Locale = r.Locale
		}
		problem.Choices = append(problem.Choices, choice)
	}
	return problem
}
