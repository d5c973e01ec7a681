package coerce

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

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
