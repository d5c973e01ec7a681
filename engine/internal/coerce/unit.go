package coerce

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// surroundings are the value at hand and the containers around it, the nearest first. Their keys
// and members may name its currency or unit.
type surroundings []*tree.Node

// widestObject is the most members of one object that are looked at, which keeps an object of many amounts linear.
const widestObject = 1000

func (w *walk) around(n *tree.Node) surroundings {
	s := append(make(surroundings, 0, len(w.path)+1), n)
	for _, a := range slices.Backward(w.path) {
		s = append(s, a.parent)
	}
	return s
}

func surroundingsAt(root *tree.Node, path string) (s surroundings) {
	for ; path != ""; path = tree.Parent(path) {
		s = append(s, root.At(path))
	}
	return append(s, root)
}

func keyWords(n *tree.Node) []string { return strings.Fields(strings.ToLower(phrase.KeyWords(n.Key))) }

func members(n *tree.Node) []tree.Node {
	if n.Kind != tree.Object {
		return nil
	}
	return n.Children[:min(len(n.Children), widestObject)]
}

var (
	// commonCodes are taken for currencies under any key. Many rarer ones are also words or
	// product codes: ALL, TOP, PEN.
	commonCodes   = strings.Fields("USD EUR GBP JPY CNY CHF CAD AUD NZD INR BRL MXN KRW HKD SGD SEK NOK DKK PLN ZAR")
	currencyWords = map[string]string{"dollar": "$", "dollars": "$", "euro": "EUR", "euros": "EUR", "yen": "JPY"}
	minorUnits    = []string{"cent", "cents", "pence", "pennies", "minor", "paise", "centavos"}
)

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

// currency reports whether the nearest key or member that names a currency names that of an amount.
// If it names another, or a part such as cents, contradiction says so.
func (s surroundings) currency(amount spelling.Amount) (agrees bool, contradiction string) {
	if amount.Symbol+amount.Code == "" {
		return false, ""
	}
	for _, n := range s {
		for i := range members(n) {
			member := &n.Children[i]
			currency := currencyOf(member)
			switch {
			case isUnitKey(member.Key) && slices.Contains(minorUnits, strings.ToLower(member.Text)):
				return false, edit.Excerpt(member.Key) + " says " + member.Text
			case currency != "" && amount.IsIn(currency):
				agrees = true
			case currency != "":
				contradiction = edit.Excerpt(member.Key) + " says " + member.Text
			}
		}
		if agrees {
			return true, ""
		}
		if contradiction != "" {
			return false, contradiction
		}
		agrees, contradiction = currencyInKey(n, amount)
		if agrees || contradiction != "" {
			return agrees, contradiction
		}
	}
	return false, ""
}

func currencyInKey(n *tree.Node, amount spelling.Amount) (agrees bool, contradiction string) {
	for _, word := range keyWords(n) {
		currency := currencyWords[word]
		if code := strings.ToUpper(word); slices.Contains(commonCodes, code) {
			currency = code
		}
		if slices.Contains(minorUnits, word) || isUnscaled(amount, word) || currency != "" && !amount.IsIn(currency) {
			return false, "the key " + edit.Excerpt(n.Key) + " says " + word
		}
		agrees = agrees || currency != ""
	}
	return agrees, ""
}

// isUnscaled reports whether an amount is in the millions, although a word of its key already says so.
func isUnscaled(amount spelling.Amount, word string) bool {
	if len(amount.Readings) == 0 || !strings.HasSuffix(strings.TrimSuffix(word, "s"), "illion") {
		return false
	}
	whole, _, _ := strings.Cut(amount.Readings[0].Text, ".")
	return len(whole) >= len("1000000")
}

func isUnitKey(key string) bool {
	return strings.EqualFold(key, "unit") || strings.EqualFold(key, "units")
}

// withoutUnit returns text without the unit at its end, if the key or a member beside it names that
// unit, so that nothing is lost.
func (s surroundings) withoutUnit(text string) string {
	text = strings.TrimSpace(text)
	number := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '%' })
	unit := text[len(number):]
	if unit == "" || len(s) < 2 {
		return text
	}
	// Beside "unit": "millions", "5 million" could as well be meant to count twice.
	isNamed := !spelling.IsScale(unit) && slices.ContainsFunc(members(s[1]), func(member tree.Node) bool { return isUnitKey(member.Key) && isSameUnit(unit, member.Text) })
	if words := keyWords(s[0]); len(words) > 1 {
		isNamed = isNamed || isSameUnit(strings.ToLower(unit), words[len(words)-1])
	}
	if !isNamed {
		return text
	}
	return number
}

func isSameUnit(written, named string) bool {
	if written == "%" {
		return named == "%" || named == "pct" || named == "percent" || named == "percentage"
	}
	// A plural is the same unit, but ms is not m.
	return written == named || len(written) > len("day") && len(named) > len("day") && strings.TrimSuffix(written, "s") == strings.TrimSuffix(named, "s")
}
