package coerce

import (
	"cmp"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

const numeric = schema.Integer | schema.Number

// convert turns a scalar into one of types, where exactly one of them can read it.
func (w *walk) convert(n *tree.Node, types schema.Types) bool {
	truth, isBoolean := "", false
	if types&schema.Boolean != 0 {
		truth, isBoolean = spelling.Boolean(n.Text)
	}
	switch n.Kind {
	case tree.Number:
		if isString := types&schema.String != 0 && types&numeric == 0; isString != isBoolean {
			return isString && w.set(n, rule.NumberForString, tree.String, n.Text) || isBoolean && w.set(n, rule.BooleanSpelling, tree.Bool, truth)
		}
	case tree.String:
		number, r := w.number(n, types)
		switch word := strings.TrimSpace(n.Text); {
		case isBoolean && r == "":
			return w.set(n, rule.BooleanSpelling, tree.Bool, truth)
		case r != "" && !isBoolean:
			return w.set(n, r, tree.Number, number)
		case types&schema.Null != 0 && (strings.EqualFold(word, "null") || word == "None"):
			return w.set(n, rule.QuotedNull, tree.Null, "")
		}
	}
	return false
}

// number returns the one number that a string stands for and the rule that reads it, or no rule.
func (w *walk) number(n *tree.Node, types schema.Types) (string, rule.ID) {
	if types&numeric == 0 {
		return "", ""
	}
	number, ok := w.plainNumber(n.Text, types)
	r := rule.QuotedNumber
	if !ok {
		around := w.around(n)
		amount := spelling.ParseAmount(n.Text, w.Locale)
		if len(amount.Readings) == 0 {
			amount = spelling.ParseAmount(around.withoutUnit(n.Text), w.Locale)
		}
		// A code says more than a symbol, so it goes only where the response says the same elsewhere.
		agrees, contradiction := around.currency(amount)
		if len(amount.Readings) != 1 || contradiction != "" || amount.Code != "" && !agrees {
			return "", ""
		}
		isCode := types&schema.Number == 0 && len(n.Text) == len("(415)") && n.Text[0] == '(' // an integer is seldom an accountant's
		if isCode || !agrees && !w.takesSymbol(amount.Symbol) {
			return "", ""
		}
		number, r = amount.Readings[0].Text, rule.FormattedAmount
	}
	if whole, fraction, _ := strings.Cut(number, "."); types&schema.Number == 0 && strings.Trim(fraction, "0") == "" {
		number = whole
	}
	return number, r
}

// takesSymbol reports whether a currency symbol that nothing else names can be dropped. Where a response
// has two, they are all that tells its amounts apart.
func (w *walk) takesSymbol(symbol string) bool {
	w.symbol = cmp.Or(w.symbol, symbol)
	return strings.HasSuffix(w.symbol, symbol) || strings.HasSuffix(symbol, w.symbol)
}

// plainNumber reads text that is a number and nothing else.
func (c *Coercer) plainNumber(text string, types schema.Types) (string, bool) {
	text = strings.TrimSpace(text)
	number, ok := text, spelling.IsNumber(text)
	if !ok {
		number, ok = spelling.Number(text)
	}
	// 1.000 is one as JSON spells it, but a thousand where that is how people group digits,
	// and nobody writes a whole number so.
	const threePlaces = len(".000")
	mayBeGrouped := len(text) > threePlaces && text[len(text)-threePlaces] == '.' && (c.Locale.MayGroupWithPoints() || types&schema.Number == 0)
	return number, ok && !mayBeGrouped && spelling.WithinLimits(number)
}
