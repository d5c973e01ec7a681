package spelling

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The limits on a number. Past them, exact arithmetic in the validator is slow or panics.
const (
	MaxDigits   = 1000
	MaxExponent = 1000
)

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func digitsEnd(text string, i int) int {
	for i < len(text) && IsDigit(text[i]) {
		i++
	}
	return i
}

func allDigits(text string) bool { return digitsEnd(text, 0) == len(text) }

// IsNumber reports whether text is a number as JSON spells it.
func IsNumber(text string) bool {
	text = strings.TrimPrefix(text, "-")
	i := digitsEnd(text, 0)
	if i == 0 || i > 1 && text[0] == '0' {
		return false
	}
	if i+1 < len(text) && text[i] == '.' && IsDigit(text[i+1]) {
		i = digitsEnd(text, i+1)
	}
	return i == len(text) || isExponent(text[i:])
}

func isExponentMark(c byte) bool { return c == 'e' || c == 'E' }

func isExponent(text string) bool {
	if len(text) < 2 || !isExponentMark(text[0]) {
		return false
	}
	if text[1] == '+' || text[1] == '-' {
		return len(text) > 2 && allDigits(text[2:])
	}
	return allDigits(text[1:])
}

// WithinLimits reports whether a JSON number is within MaxDigits and MaxExponent.
func WithinLimits(number string) bool {
	if len(number) < len("1e1001") {
		return true
	}
	for i := range len(number) {
		if isExponentMark(number[i]) {
			exponent, err := strconv.Atoi(number[i+1:])
			return err == nil && max(exponent, -exponent) <= MaxExponent && len(number)-i <= MaxDigits && WithinLimits(number[:i])
		}
	}
	return len(number) <= MaxDigits || len(number)-strings.Count(number, ".")-strings.Count(number, "-") <= MaxDigits
}

// Number respells what a programming language would take for a number: +1, .5, 5., 007, 1_000.
func Number(text string) (string, bool) {
	if strings.IndexByte(text, ',') >= 0 {
		return "", false
	}
	sign, text := cutSign(text)
	exponent := ""
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		text, exponent = text[:i], text[i:]
		if !isExponent(exponent) {
			return "", false
		}
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if strings.Contains(whole, "_") {
		whole, _ = ungroup(whole, "_")
	}
	if whole+fraction == "" || !allDigits(whole) || !allDigits(fraction) {
		return "", false
	}
	return decimal(sign, whole, fraction) + exponent, true
}

// HasLeadingZero reports whether text starts as 007 does, which an identifier may.
func HasLeadingZero(text string) bool { return len(text) > 1 && text[0] == '0' && IsDigit(text[1]) }

func cutSign(text string) (sign, rest string) {
	switch r, size := utf8.DecodeRuneInString(text); r {
	case '-', '−', '–':
		return "-", text[size:]
	case '+':
		return "", text[size:]
	}
	return "", text
}

func decimal(sign, whole, fraction string) string {
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return sign + whole
	}
	return sign + whole + "." + fraction
}

// ungroup removes mark from digits that it groups in threes, or in the Indian way: 12,34,567.
// It returns its input where they are not so grouped.
func ungroup(text, mark string) (string, bool) {
	first, rest, found := strings.Cut(text, mark)
	size := digitsEnd(rest, 0)
	startsNumber := first != "" && first[0] != '0' && allDigits(first)
	isGroupSize := size == 3 || size == 2 && mark == ","
	if !found || !startsNumber || !isGroupSize || len(first) > size {
		return text, false
	}
	for {
		group, after, more := strings.Cut(rest, mark)
		if !allDigits(group) || more && len(group) != size || !more && len(group) != 3 {
			return text, false
		}
		rest = after
		if !more {
			return strings.ReplaceAll(text, mark, ""), true
		}
	}
}

// Amount is a number as it is printed for people.
type Amount struct {
	// Readings are JSON numbers. There are two where a mark could be grouping or decimal.
	Readings []Reading
	// Symbol and Code are the currency's symbol and ISO code, where they stood beside it.
	Symbol, Code string
}

// IsIn reports whether the amount can be in the currency with that ISO code or symbol.
func (a Amount) IsIn(currency string) bool {
	if IsSymbol(currency) {
		return (a.Symbol == "" || strings.HasSuffix(a.Symbol, currency)) && (a.Code == "" || symbolFits(currency, a.Code))
	}
	return (a.Symbol == "" || symbolFits(a.Symbol, currency)) && (a.Code == "" || a.Code == currency)
}

// ParseAmount reads a number with grouping, a decimal comma or a currency symbol.
func ParseAmount(text string, locale Locale) Amount {
	if len(text) > 2*MaxDigits {
		return Amount{}
	}
	if whole, rest, found := strings.Cut(text, ",-"); found && !strings.ContainsAny(rest, "0123456789") {
		text = whole + ",00" + rest // as prices are written in Germany and the Nordic countries
	}
	code, signed := cutCode(strings.TrimSpace(text))
	if rest, negative := cutAccountantsSign(signed); negative {
		signed = "-" + rest
	}
	const firstByteOfFullWidth = 0xef
	if strings.IndexByte(signed, firstByteOfFullWidth) >= 0 {
		signed = width.Fold.String(signed)
	}
	sign, text := cutSign(signed)
	hadSign := len(text) < len(signed)
	symbol, text := cutSymbol(text)
	if !hadSign {
		if rest, negative := cutAccountantsSign(text); negative {
			text = "-" + rest
		}
		sign, text = cutSign(text)
	}
	amount := Amount{Symbol: symbol, Code: code}
	for _, mark := range []byte{'.', ','} {
		if number, ok := readAmount(sign, text, mark); ok {
			amount.Readings = append(amount.Readings, Reading{Text: number})
		}
	}
	if len(amount.Readings) < 2 {
		return amount
	}
	switch both := amount.Readings; {
	case both[0].Text == both[1].Text, locale.decimalMark == '.':
		amount.Readings = both[:1]
	case locale.decimalMark == ',':
		amount.Readings = both[1:]
	default:
		both[0].Locale, both[1].Locale = "en-US", "de-DE"
		if strings.Contains(both[0].Text, ".") { // three digits after a mark are more often a group
			both[0], both[1] = both[1], both[0]
		}
	}
	return amount
}

// cutAccountantsSign takes off the parentheses or the last minus that make an amount negative.
// Around plain digits, as in (1) and (2023), they more often mean something else.
func cutAccountantsSign(text string) (rest string, negative bool) {
	rest, negative = strings.CutSuffix(text, "-")
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		rest, negative = strings.TrimSpace(text[1:len(text)-1]), true
	}
	if _, unsigned := cutSign(rest); !negative || unsigned != rest {
		return text, false
	}
	isHundreds := len(rest) == len("500") && text[0] == '(' && rest[0] != '0'
	if allDigits(rest) && !isHundreds {
		return text, false
	}
	return rest, true
}

func readAmount(sign, text string, decimalMark byte) (string, bool) {
	whole, fraction, hasMark := strings.Cut(text, string(decimalMark))
	lacksFraction, lacksWhole := hasMark && fraction == "", whole == "" && (fraction == "" || decimalMark == ',')
	if !allDigits(fraction) || lacksFraction || lacksWhole {
		return "", false
	}
	if i := digitsEnd(whole, 0); i < len(whole) {
		mark, size := utf8.DecodeRuneInString(whole[i:])
		var grouped bool
		whole, grouped = ungroup(whole, whole[i:i+size])
		if !grouped || !strings.ContainsRune(",.'’ \u00a0\u202f\u2009", mark) {
			return "", false
		}
	}
	number := decimal(sign, whole, fraction)
	return number, WithinLimits(number)
}
