package source

import (
	"strings"

	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/internal/spelling"
)

// amount is a number in one spelling, so that equal amounts are equal values.
type amount struct {
	// size has no sign or exponent, and no zeros that it can do without.
	size     string
	negative bool
}

// amountOf takes a JSON number.
func amountOf(number string) amount {
	size, negative := strings.CutPrefix(number, "-")
	if strings.IndexByte(size, 'e') >= 0 || strings.IndexByte(size, 'E') >= 0 {
		if exact, err := decimal.NewFromString(size); err == nil && spelling.WithinLimits(size) {
			size = exact.String()
		}
	} else if strings.IndexByte(size, '.') >= 0 {
		size = strings.TrimSuffix(strings.TrimRight(size, "0"), ".")
	}
	return amount{size, negative && size != "0"}
}

func (a amount) String() string {
	if a.negative {
		return "-" + a.size
	}
	return a.size
}

func (a amount) isWhole() bool { return strings.IndexByte(a.size, '.') < 0 }

func (a amount) negated() amount { return amount{a.size, !a.negative && a.size != "0"} }

// shifted returns a times a power of ten.
func (a amount) shifted(power int) amount {
	if exact, err := decimal.NewFromString(a.size); err == nil && power != 0 && spelling.WithinLimits(a.size) {
		a.size = exact.Shift(int32(power)).String()
	}
	return a
}

func (s *Source) findAmount(a amount, g goal) Match {
	match := s.findFigure(a, g)
	if match.found() || !a.isWhole() {
		return match
	}
	// Under a heading such as "in millions", the value may be in ones or in thousands.
	for _, scale := range s.statedScales() {
		for power := scale; power > 0; power -= 3 {
			match = match.or(s.findFigure(a.shifted(-power), g).loosely())
		}
	}
	return match
}

// findInUnit finds an amount that counts thousands, say. A figure under a heading that gives
// another scale has to be converted: copied as it stands, it is false.
func (s *Source) findInUnit(a amount, unit int, g goal) Match {
	match, scales := s.findFigure(a.shifted(unit), g), s.statedScales()
	if len(scales) == 0 {
		return match.or(s.findFigure(a, g))
	}
	for _, scale := range scales {
		match = match.or(s.findFigure(a.shifted(unit-scale), g))
	}
	return match
}

// findFigure finds an amount as it is. The other sign is a loose match, since documents so
// often leave it to a label: a discount, a loss, a debit.
func (s *Source) findFigure(a amount, g goal) Match {
	if s.amounts == nil && s.mayScan() {
		if match := s.scanForAmount(a, g); match.found() {
			return match
		}
	}
	amounts := s.allAmounts()
	match := amounts[a].or(amounts[a.negated()].loosely())
	// Words give whole numbers, and percentages.
	if !match.found() && (a.isWhole() || strings.HasPrefix(a.size, "0.")) {
		match = s.amountsInWords()[amount{size: a.size}]
	}
	return match
}

func (s *Source) amountsInWords() map[amount]Match {
	if s.worded == nil {
		s.worded = map[amount]Match{}
		readNumberWords(s.ascii().text, s.ascii().indexInto(s.worded))
	}
	return s.worded
}

// scanForAmount reads only the figures that hold the last digits of a's whole part.
func (s *Source) scanForAmount(a amount, g goal) Match {
	whole, _, _ := strings.Cut(a.size, ".")
	anchor := whole[max(len(whole)-3, 0):]
	var best Match
	keepBest := func(read amount, at Match) {
		if read.size == a.size {
			at.Loose = at.Loose || read.negative != a.negative
			best = best.or(at)
		}
	}
	for from := 0; anchor != "" && !g.isMetBy(best); {
		i := strings.Index(s.text[from:], anchor)
		if i < 0 {
			break
		}
		start, end := figureAround(s.text, from+i)
		if endsInDigitsOf(a.size, s.text[start:end]) {
			figureReader{text: s.text}.readFigure(start, end, keepBest)
		}
		from = end
	}
	return best
}

// indexInto returns the function that keeps the best match for each amount of a.text.
func (a *asciiText) indexInto(amounts map[amount]Match) amountFunc {
	return func(read amount, at Match) { amounts[read] = amounts[read].or(a.inSource(at)) }
}

// endsInDigitsOf is a quick test of whether a figure could be size, or its last groups. It compares
// only the digits 1 to 9, since marks and zeros come and go with the spelling.
func endsInDigitsOf(size, figure string) bool {
	isCompared := func(c byte) bool { return '1' <= c && c <= '9' }
	i := len(size)
	for j := len(figure) - 1; j >= 0; j-- {
		if !isCompared(figure[j]) {
			continue
		}
		i--
		for i >= 0 && !isCompared(size[i]) {
			i--
		}
		if i < 0 || size[i] != figure[j] {
			return false
		}
	}
	// A figure that is all zeros may be 0 itself, or a last group.
	return i < len(size) || size == "0" || len(figure) >= len("000")
}

func (s *Source) allAmounts() map[amount]Match {
	if s.amounts != nil {
		return s.amounts
	}
	const usualCount = 64
	s.amounts = make(map[amount]Match, usualCount)
	readFigures(s.ascii().text, s.ascii().indexInto(s.amounts))
	return s.amounts
}
