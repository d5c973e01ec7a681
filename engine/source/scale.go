package source

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// scaleAt returns the power of ten that a token names, and where the name ends. Two signs may
// make one name, as in 百万.
func scaleAt(text string, t lex.Token) (power, end int) {
	if t.Class == lex.Unspaced {
		if next := lex.After(text, t.End, 0); next.Class == lex.Unspaced {
			if power := spelling.ScaleWord(text[t.Start:next.End]); power != 0 {
				return power, next.End
			}
		}
	}
	return spelling.ScaleWord(t.Text(text)), t.End
}

// readScaled gives an amount as the word or percent sign after it makes it.
func readScaled(text string, a amount, at Match, give amountFunc) {
	rest := strings.TrimPrefix(text[at.End:], " ")
	from := len(text) - len(rest)
	if rest == "" || rest[0] != '%' && lex.ClassAt(rest, 0) == lex.Gap {
		return
	}
	for _, percent := range []string{"%", "percent", "per cent"} {
		if strings.HasPrefix(rest, percent) {
			give(a.shifted(-2), Match{Span{at.Start, from + len(percent)}, at.Loose})
		}
	}
	t := lex.After(text, from, 0)
	if power, end := scaleAt(text, t); power != 0 {
		give(a.shifted(power), Match{Span{at.Start, end}, at.Loose})
	}
	if power := spelling.ScaleLetter(t.Text(text)); power != 0 && !isUnitOfLength(text, at.Span, t) {
		give(a.shifted(power), Match{Span{at.Start, t.End}, true})
	}
}

// isUnitOfLength tells 5 m of cable from $5 m.
func isUnitOfLength(text string, figure Span, letters lex.Token) bool {
	return slices.Contains([]string{"m", "mm", "mi"}, letters.Text(text)) && !isBesideCurrency(text, Span{figure.Start, letters.End})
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
	var before lex.Token
	for t := range lex.All(text) {
		if t.Start < before.End {
			continue
		}
		if t.Class == lex.Letter && before.Class == lex.Letter && t.Start == before.End+1 && text[before.End] == ' ' && !introducesScale(text, before) {
			before = t // most words are not worth looking up
			continue
		}
		between := strings.TrimSpace(text[before.End:t.Start])
		last, size := lex.RuneBefore(between, len(between))
		afterSymbol := spelling.IsSymbol(between[len(between)-size:])
		power, end := scaleAt(text, t)
		isHeading := afterSymbol || last == '(' || last == '（' || t.Class == lex.Unspaced && (last == '：' || last == ':') || introducesScale(text, before)
		switch {
		case text[t.Start:t.End] == "000":
			power, isHeading = 3, afterSymbol || last == '(' || (before.Class != lex.Digit || len(between) > size) && (last == '\'' || last == '’')
		case power == 0 && afterSymbol:
			power = spelling.ScaleLetter(t.Text(text))
		}
		if followsFigure := before.Class == lex.Digit && between == ""; power != 0 && isHeading && !followsFigure && !slices.Contains(scales, power) {
			scales = append(scales, power)
		}
		before = lex.Token{Start: t.Start, End: end, Class: t.Class}
	}
	return scales
}

// introducesScale is true of "in" in several languages, and of a currency's code.
func introducesScale(text string, t lex.Token) bool {
	if t.Class != lex.Letter || t.Size() > len("dalam") {
		return false
	}
	switch word := t.Text(text); word {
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
