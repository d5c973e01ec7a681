package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Findable reports whether a value is one that a source could have: a number, or text that
// says something. Null, a boolean, an empty string and the likes of "N/A" claim nothing.
func Findable(value *tree.Node) bool {
	const longestNothing = 40
	if value == nil || value.Kind != tree.String {
		return value != nil && value.Kind == tree.Number
	}
	return strings.TrimSpace(value.Text) != "" && (len(value.Text) > longestNothing || !spelling.MeansNothing(value.Text))
}

// Form is what a value spells.
type Form uint8

// The forms of a findable value.
const (
	Text Form = iota
	// Amount is a number, or a string that is one amount and is more than digits.
	Amount
	Date
)

// FormOf returns what a findable value spells.
func FormOf(value *tree.Node) Form {
	switch text := strings.TrimSpace(value.Text); {
	case value.Kind == tree.Number:
		return Amount
	case strings.Trim(text, lex.Digits) == "":
		return Text
	case daysOf(text) != nil:
		return Date
	case len(amountsOf(text).Readings) > 0:
		return Amount
	}
	return Text
}

// Days returns the days that text could name, if it is one date in any usual spelling, as 2026-08-14.
// A month alone is 2026-08.
func Days(text string) (days []string) {
	for _, d := range daysOf(strings.TrimSpace(text)) {
		days = append(days, d.String())
	}
	return days
}

// Amounts returns the numbers that text could spell, if it is one amount, as JSON spells them.
func Amounts(text string) (amounts []string) {
	for _, reading := range amountsOf(strings.TrimSpace(text)).Readings {
		amounts = append(amounts, reading.Text)
	}
	return amounts
}

// PlainNumber returns a JSON number in the one spelling that equal numbers share.
func PlainNumber(number string) string { return amountOf(number).String() }

// daysOf returns the readings of a string that is one date.
func daysOf(text string) []spelling.Day { return spelling.Days(text, spelling.Locale{}) }

// amountsOf reads a string that is one amount. One that starts as 007 does is a code.
func amountsOf(text string) spelling.Amount {
	const longest = 48
	if len(text) > longest || spelling.HasLeadingZero(text) || !strings.ContainsAny(text, lex.Digits) {
		return spelling.Amount{}
	}
	return spelling.ParseAmount(text, spelling.Locale{})
}

// UnitOf returns the power of ten in which a field counts, where its key or its description
// gives one, as "in thousands of euros" and total_cents do. Otherwise it is 0.
func UnitOf(key string, shape *schema.Shape) int {
	const cents = -2
	description := shape.Description()
	if isInCents(key, description) {
		return cents
	}
	scales := scalesIn(key + ". " + description)
	// A description that has several scale words explains how to convert, and gives no unit.
	for t := range lex.All(description) {
		if power, _ := scaleAt(description, t); power != 0 && !slices.Contains(scales, power) {
			return 0
		}
	}
	if len(scales) != 1 {
		return 0
	}
	return scales[0]
}

// isInCents needs an "in" before the word in a description, which may speak of dollars and cents.
func isInCents(key, description string) bool {
	description, words := strings.ToLower(description), wordsOf(key)
	return slices.ContainsFunc([]string{"cents", "pence", "centimes", "centavos", "paise"}, func(name string) bool {
		return slices.Contains(words, name) || strings.Contains(description, "in "+name)
	}) || strings.Contains(description, "minor unit")
}

// wordsOf returns the words of a key or a label, as spelling.Bare returns each. A capital after a small letter starts one.
func wordsOf(text string) (words []string) {
	for t := range lex.All(text) {
		if t.Class == lex.Digit {
			continue
		}
		word, start, last := t.Text(text), 0, rune(0)
		for i, r := range word {
			if unicode.IsUpper(r) && unicode.IsLower(last) {
				words, start = append(words, spelling.Bare(word[start:i])), i
			}
			last = r
		}
		words = append(words, spelling.Bare(word[start:]))
	}
	return words
}
