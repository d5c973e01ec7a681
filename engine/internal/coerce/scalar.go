package coerce

import (
	"slices"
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
		number, r := w.number(n.Text, types)
		switch word := strings.TrimSpace(n.Text); {
		case isBoolean && r == nil:
			return w.set(n, rule.BooleanSpelling, tree.Bool, truth)
		case r != nil && !isBoolean:
			return w.set(n, r, tree.Number, number)
		case types&schema.Null != 0 && (strings.EqualFold(word, "null") || word == "None"):
			return w.set(n, rule.QuotedNull, tree.Null, "")
		}
	}
	return false
}

// number returns the one number that text stands for and the rule that reads it, or a nil rule.
func (w *walk) number(text string, types schema.Types) (string, *rule.Rule) {
	if types&numeric == 0 {
		return "", nil
	}
	number, ok := w.plainNumber(text, types)
	r := rule.QuotedNumber
	if !ok {
		amount := spelling.ParseAmount(text, w.Locale)
		// A code says more than a symbol, so it goes only where the object says the same.
		agrees, contradiction := currencyBeside(amount, w.parent())
		if len(amount.Readings) != 1 || contradiction != nil || amount.Code != "" && !agrees {
			return "", nil
		}
		number, r = amount.Readings[0].Text, rule.FormattedAmount
	}
	if whole, fraction, _ := strings.Cut(number, "."); types&schema.Number == 0 && strings.Trim(fraction, "0") == "" {
		number = whole
	}
	return number, r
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
	mayBeGrouped := len(text) > threePlaces && text[len(text)-threePlaces] == '.' && (c.Locale.HasDecimalComma() || types&schema.Number == 0)
	return number, ok && !mayBeGrouped && spelling.WithinLimits(number)
}

// commonCodes are taken for currencies under any key. Many rarer ones are also words or
// product codes: ALL, TOP, PEN.
var commonCodes = strings.Fields("USD EUR GBP JPY CNY CHF CAD AUD NZD INR BRL MXN KRW HKD SGD SEK NOK DKK PLN ZAR")

// currencyOf returns the code or the symbol of the currency that a member names, or "".
func currencyOf(member *tree.Node) string {
	key := strings.ToLower(member.Key)
	if !strings.Contains(key, "cur") && !strings.Contains(key, "ccy") && !slices.Contains(commonCodes, member.Text) {
		return ""
	}
	if code, ok := spelling.CurrencyCode(member.Text); ok {
		return code
	}
	if spelling.IsSymbol(member.Text) {
		return member.Text
	}
	return ""
}

// currencyBeside reports whether a member of parent names the currency of an amount. If none
// does, it returns one that names another.
func currencyBeside(amount spelling.Amount, parent *tree.Node) (agrees bool, contradiction *tree.Node) {
	const widestObject = 1000 // keeps an object of many amounts linear
	if amount.Symbol+amount.Code == "" || parent == nil || parent.Kind != tree.Object {
		return false, nil
	}
	for i := range parent.Children[:min(len(parent.Children), widestObject)] {
		if currency := currencyOf(&parent.Children[i]); currency != "" && amount.IsIn(currency) {
			return true, nil
		} else if currency != "" {
			contradiction = &parent.Children[i]
		}
	}
	return false, contradiction
}
