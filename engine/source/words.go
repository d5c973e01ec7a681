package source

import (
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// wordNumber adds up a number that is written in words, or in Chinese numerals.
type wordNumber struct {
	at Match
	// done holds the groups that a scale word has closed, and group the one being read.
	done, group int64
	// room is more than any value that the next word can add.
	room int64
}

// add takes the next word for a number, and reports whether it goes on with this one.
func (n *wordNumber) add(value int64, class lex.Class) bool {
	units := n.group % 10
	multiplies := value == 100 || value == 10 && class == lex.Unspaced
	switch {
	case multiplies && units > 0 && class == lex.Unspaced:
		n.group += units*value - units
	case multiplies && n.group > 0 && n.group < 100 && class != lex.Unspaced:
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
	case value%10 == 0 && class != lex.Digit:
		n.room = 10
	default:
		n.room = 0
	}
	return true
}

func (n *wordNumber) scale(power int, class lex.Class) bool {
	const mostDone = 1e5
	factor := int64(1)
	for range power {
		factor *= 10
	}
	switch {
	case n.group > mostDone || n.done > 1e17:
		return false
	case class == lex.Unspaced && power == 3:
		n.group = max(n.group, 1) * factor
	case n.done > 0 && n.done < min(factor, mostDone):
		n.done, n.group = (n.done+n.group)*factor, 0
	case n.done > 0 && n.done <= factor:
		return false
	default:
		n.done, n.group = n.done+max(n.group, 1)*factor, 0
	}
	n.room = factor
	return true
}

// take reports whether a token is a number's word that goes on with n.
func (n *wordNumber) take(text string, t lex.Token) bool {
	word, taken := t.Text(text), false
	if value, ok := spelling.NumberWord(word); ok {
		taken = n.add(int64(value), t.Class)
	} else if power := spelling.ScaleWord(word); power != 0 && (n.at.found() || lex.Before(text, t.Start, 1).Class != lex.Digit) {
		taken = n.scale(power, t.Class)
	} else if t.Class == lex.Digit && t.Size() <= len("5,000") && (lex.ClassAt(text, t.End) == lex.Unspaced || n.at.End == t.Start && n.at.found()) {
		digits, _ := spelling.Figure(word, '.') // as in 3億5,000万
		value, err := strconv.Atoi(digits)
		taken = err == nil && n.add(int64(value), lex.Digit)
	}
	if taken && !n.at.found() {
		n.at.Start = t.Start
	}
	if taken {
		n.at.End = t.End
	}
	return taken
}

// readNumberWords gives the numbers that a text writes in words. They are loose matches, as
// "one" and "due" are words of other kinds too.
func readNumberWords(text string, give amountFunc) {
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
	for t := range lex.All(text) {
		if t.Start < end {
			continue
		}
		if t.Class == lex.Digit {
			_, t.End = figureAround(text, t.Start)
		}
		if n.at.found() && strings.Trim(text[end:t.Start], " -\n") != "" {
			finish()
		}
		end = t.End
		if word := text[t.Start:t.End]; n.at.found() && (word == "and" || word == "y" || word == "e" || word == "et") {
			continue
		}
		if n.at.found() && t.Number(text, 2) >= 0 && t.Size() == 2 && strings.HasPrefix(text[t.End:], "/100") {
			cheque := amountOf(strconv.FormatInt(n.done+n.group, 10) + "." + t.Text(text))
			give(cheque, Match{Span{n.at.Start, t.End + len("/100")}, true})
		}
		if started := n.at.found(); !n.take(text, t) && started {
			finish()
			n.take(text, t)
		}
	}
	finish()
}
