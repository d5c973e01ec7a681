package spelling

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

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
	text = strings.TrimSpace(text)
	if len(text) != len("USD") {
		return "", false
	}
	unit, err := currency.ParseISO(text)
	return unit.String(), err == nil
}

// IsCurrencyCode reports whether a word is an ISO 4217 code in capitals.
func IsCurrencyCode(word string) bool {
	if len(word) != len("USD") || word != strings.ToUpper(word) || IsDigit(word[0]) {
		return false
	}
	code, ok := CurrencyCode(word)
	return ok && code == word
}

// SameUnit reports whether two symbols or ISO codes can stand for one thing.
func SameUnit(a, b string) bool {
	return norm.NFKC.String(a) == norm.NFKC.String(b) || symbolFits(a, b) || symbolFits(b, a)
}

// symbolFits reports whether symbol can stand for the currency with that ISO code.
func symbolFits(symbol, code string) bool {
	if named, ok := dollars[symbol]; ok {
		return named == code
	}
	unit, err := currency.ParseISO(code)
	return err == nil && strings.Contains(fmt.Sprint(currency.NarrowSymbol(unit)), norm.NFKC.String(symbol))
}

// A cent sign is a unit, and no currency.
func isSymbol(r rune) bool {
	return r == '$' || r > '¢' && unicode.Is(unicode.Sc, r)
}

// IsSymbol reports whether text is one currency symbol.
func IsSymbol(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && isSymbol(r)
}

// cutSymbol takes a currency symbol from either end of text.
func cutSymbol(text string) (symbol, rest string) {
	if i := strings.IndexByte(text, '$'); i > 0 && i <= len("US") && dollars[text[:i+1]] != "" {
		return text[:i+1], strings.TrimSpace(text[i+1:])
	}
	if r, size := utf8.DecodeRuneInString(text); isSymbol(r) {
		return text[:size], strings.TrimSpace(text[size:])
	}
	if r, size := utf8.DecodeLastRuneInString(text); isSymbol(r) {
		return text[len(text)-size:], strings.TrimSpace(text[:len(text)-size])
	}
	return "", text
}

// cutCode takes an ISO code in capitals from either end of text.
func cutCode(text string) (code, rest string) {
	const size = len("USD")
	switch last := len(text) - size; {
	case last <= 0:
	case IsCurrencyCode(text[:size]):
		return text[:size], strings.TrimSpace(text[size:])
	case IsCurrencyCode(text[last:]):
		return text[last:], strings.TrimSpace(text[:last])
	}
	return "", text
}
