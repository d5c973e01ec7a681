package expect

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// scaleAt returns the power of ten that a token names, and where the name ends. Two signs may
// make one name, as in 百万.
func scaleAt(text string, t token) (power, end int) {
	if t.class == sign {
		if next := tokenAfter(text, t.end, 0); next.class == sign {
			if power := spelling.ScaleWord(text[t.start:next.end]); power != 0 {
				return power, next.end
			}
		}
	}
	return spelling.ScaleWord(t.word(text)), t.end
}

// readScaled gives an amount as the word or percent sign after it makes it.
func readScaled(text string, a amount, at Match, give func(amount, Match)) {
	rest := strings.TrimPrefix(strings.TrimPrefix(text[at.End:], " "), "\u00a0")
	from := len(text) - len(rest)
	for _, percent := range []string{"%", "percent", "per cent"} {
		if strings.HasPrefix(rest, percent) {
			give(a.shifted(-2), Match{at.Start, from + len(percent), at.Loose})
		}
	}
	if next := classAt(text, from); next != letter && next != sign {
		return
	}
	t := tokenAfter(text, from, 0)
	if power, end := scaleAt(text, t); power != 0 {
		give(a.shifted(power), Match{at.Start, end, at.Loose})
	}
	if power := spelling.ScaleLetter(t.word(text)); power != 0 {
		give(a.shifted(power), Match{at.Start, t.end, true})
	}
}

func (s *Source) statedScales() []int {
	if s.scales == nil {
		s.scales = scalesIn(s.text)
	}
	return s.scales
}

// scalesIn returns the scales that a text gives for figures elsewhere: "in thousands",
// "(€ million)", "$m", "$'000", "单位：万元". It is never nil.
func scalesIn(text string) []int {
	scales := []int{}
	var before token
	for t := range tokens(text) {
		if t.start < before.end {
			continue
		}
		if t.class == letter && before.class == letter && t.start == before.end+1 && text[before.end] == ' ' && !introducesScale(text, before) {
			before = t // most words are not worth looking up
			continue
		}
		between := strings.TrimSpace(text[before.end:t.start])
		last, size := runeBefore(between, len(between))
		afterSymbol := spelling.IsSymbol(between[len(between)-size:])
		power, end := scaleAt(text, t)
		isHeading := afterSymbol || last == '(' || last == '（' || t.class == sign && (last == '：' || last == ':') || introducesScale(text, before)
		switch {
		case text[t.start:t.end] == "000":
			power, isHeading = 3, afterSymbol || last == '(' || (before.class != digit || len(between) > size) && (last == '\'' || last == '’')
		case power == 0 && afterSymbol:
			power = spelling.ScaleLetter(t.word(text))
		}
		if followsFigure := before.class == digit && between == ""; power != 0 && isHeading && !followsFigure && !slices.Contains(scales, power) {
			scales = append(scales, power)
		}
		before = token{t.start, end, t.class}
	}
	return scales
}

// introducesScale is true of "in" in several languages, and of a currency's code.
func introducesScale(text string, t token) bool {
	if t.class != letter || t.size() > len("dalam") {
		return false
	}
	switch word := t.word(text); word {
	case "in", "In", "IN", "en", "En", "EN", "em", "Em", "i", "w", "в", "В", "dalam", "Dalam":
		return true
	default:
		if len(word) != len("USD") || word[1] > 'Z' {
			return false
		}
		_, isCode := spelling.CurrencyCode(word)
		return isCode
	}
}

// UnitOf returns the power of ten in which a field counts, where its key or its description
// gives one, as "in thousands of euros" does. Otherwise it is 0.
func UnitOf(key string, shape *schema.Shape) int {
	description := shape.Description()
	scales := scalesIn(key + ". " + description)
	// A description that has several scale words explains how to convert, and gives no unit.
	for t := range tokens(description) {
		if power, _ := scaleAt(description, t); power != 0 && !slices.Contains(scales, power) {
			return 0
		}
	}
	if len(scales) != 1 {
		return 0
	}
	return scales[0]
}

// converted returns what a number would be in a unit, if it was copied from under a heading
// that gives another.
func (s *Source) converted(value *tree.Node, unit int) (choices []tree.Node) {
	if unit == 0 || value.Kind != tree.Number || !s.findFigure(amountOf(value.Text)).found() {
		return nil
	}
	for _, scale := range s.statedScales() {
		choices = append(choices, tree.Node{Kind: tree.Number, Text: amountOf(value.Text).shifted(scale - unit).String()})
	}
	return choices
}
