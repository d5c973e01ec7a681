package expect

import (
	"slices"
	"strconv"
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
		between := strings.TrimSpace(text[before.end:t.start])
		last, size := runeBefore(between, len(between))
		afterSymbol := spelling.IsSymbol(between[len(between)-size:])
		power, end := scaleAt(text, t)
		isHeading := afterSymbol || last == '(' || last == '（' || t.class == sign && (last == '：' || last == ':') || introducesScale(text, before)
		switch {
		case text[t.start:t.end] == "000":
			power, isHeading = 3, isHeading || before.class != digit && (last == '\'' || last == '’')
		case power == 0 && afterSymbol:
			power = spelling.ScaleLetter(t.word(text))
		}
		if power != 0 && isHeading && before.class != digit || power != 0 && last == '(' {
			if !slices.Contains(scales, power) {
				scales = append(scales, power)
			}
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
	switch word := text[t.start:t.end]; strings.ToLower(word) {
	case "in", "en", "em", "i", "w", "в", "dalam":
		return true
	default:
		code, isCode := spelling.CurrencyCode(word)
		return isCode && code == word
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

// wordNumber adds up a number that is written in words, or in Chinese numerals.
type wordNumber struct {
	at Match
	// done holds the groups that a scale word has closed, and group the one being read.
	done, group int64
	// room is more than any value that the next word can add.
	room int64
}

// add takes the next word for a number, and reports whether it goes on with this one.
func (n *wordNumber) add(value int64, class class) bool {
	units := n.group % 10
	multiplies := value == 100 || value == 10 && class == sign
	switch {
	case multiplies && units > 0 && class == sign:
		n.group += units*value - units
	case multiplies && n.group > 0 && n.group < 100 && class != sign:
		n.group *= value
	case n.at.found() && value >= n.room:
		return false
	default:
		n.group += value
	}
	switch {
	case value == 0: // 零 marks a gap
	case value >= 100:
		n.room = 100
	case value%10 == 0:
		n.room = 10
	default:
		n.room = 0
	}
	return true
}

func (n *wordNumber) scale(power int, class class) bool {
	const mostDone = 1e5
	factor := int64(1)
	for range power {
		factor *= 10
	}
	switch {
	case n.group > mostDone:
		return false
	case class == sign && power == 3:
		n.group = max(n.group, 1) * factor
	case n.done > 0 && n.done < min(factor, mostDone):
		n.done, n.group = (n.done+n.group)*factor, 0
	case n.done > 0 && (n.done <= factor || n.done%factor != 0):
		return false
	default:
		n.done, n.group = n.done+max(n.group, 1)*factor, 0
	}
	n.room = factor
	return true
}

// take reports whether a token is a number's word that goes on with n.
func (n *wordNumber) take(text string, t token) bool {
	word, taken := t.word(text), false
	if value, ok := spelling.NumberWord(word); ok {
		taken = n.add(int64(value), t.class)
	} else if power := spelling.ScaleWord(word); power != 0 && (n.at.found() || tokenBefore(text, t.start, 1).class != digit) {
		taken = n.scale(power, t.class)
	} else if t.class == digit && t.size() <= len("5000") && (classAt(text, t.end) == sign || n.at.End == t.start && n.at.found()) {
		value, err := strconv.Atoi(text[t.start:t.end]) // as in 3億5000万
		start, end := figureAround(text, t.start)
		taken = err == nil && start == t.start && end == t.end && n.add(int64(value), digit)
	}
	if taken && !n.at.found() {
		n.at.Start = t.start
	}
	if taken {
		n.at.End = t.end
	}
	return taken
}

// readNumberWords gives the numbers that a text writes in words. They are loose matches, as
// "one" and "due" are words of other kinds too.
func readNumberWords(text string, give func(amount, Match)) {
	var n wordNumber
	finish := func() {
		if n.at.found() {
			a := amount{size: strconv.FormatInt(n.done+n.group, 10)}
			give(a, n.at.loosely())
			readScaled(text, a, n.at.loosely(), give)
		}
		n = wordNumber{}
	}
	end := 0
	for t := range tokens(text) {
		if n.at.found() && strings.Trim(text[end:t.start], " -\n") != "" {
			finish()
		}
		end = t.end
		if word := text[t.start:t.end]; n.at.found() && (word == "and" || word == "y" || word == "e" || word == "et") {
			continue
		}
		if started := n.at.found(); !n.take(text, t) && started {
			finish()
			n.take(text, t)
		}
	}
	finish()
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
