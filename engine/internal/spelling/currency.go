package spelling

import (
	"fmt"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

// dollars are the dollar signs that name their country.
var dollars = map[string]string{
	"US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD",
	"HK$": "HKD", "S$": "SGD", "R$": "BRL", "MX$": "MXN", "NT$": "TWD",
}

// CurrencyCode returns text as an ISO 4217 code, if it is one in any letter case.
func CurrencyCode(text string) (string, bool) {
	if text = strings.TrimSpace(text); len(text) != len("USD") {
		return "", false
	}
	unit, err := currency.ParseISO(text)
	return unit.String(), err == nil
}

// SymbolFits reports whether symbol can stand for the currency with that ISO code.
func SymbolFits(symbol, code string) bool {
	if named, ok := dollars[symbol]; ok {
		return named == code
	}
	unit, err := currency.ParseISO(code)
	return err == nil && strings.Contains(fmt.Sprint(currency.NarrowSymbol(unit)), norm.NFKC.String(symbol))
}
