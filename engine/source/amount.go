package source

import (
	"strings"

	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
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

func (s *Source) findAmount(q *search, a amount) {
	s.findFigure(q, a, false)
	if q.first.found() || !a.isWhole() {
		return
	}
	// Under a heading such as "in millions", the value may be in ones or in thousands.
	for _, scale := range s.statedScales() {
		for power := scale; power > 0; power -= 3 {
			s.findFigure(q, a.shifted(-power), true)
		}
	}
}

// findInUnit finds an amount that counts thousands, say, or cents. A figure under a heading that gives
// another scale has to be converted: copied as it stands, it is false. So is 23.00 as 23 cents.
func (s *Source) findInUnit(q *search, a amount, unit int) {
	s.findFigure(q, a.shifted(unit), false)
	scales := s.statedScales()
	for _, scale := range scales {
		s.findFigure(q, a.shifted(unit-scale), false)
	}
	switch {
	case len(scales) > 0 || q.isDone():
	case unit > 0:
		s.findFigure(q, a, false)
	default:
		for _, at := range s.places(&tree.Node{Kind: tree.Number, Text: a.String()}, 0) {
			if figure := s.textOf(at.Span); !strings.ContainsAny(figure[max(len(figure)-len(".00"), 0):], ".,") {
				q.add(at)
			}
			if q.isDone() {
				return
			}
		}
	}
}

// findFigure finds an amount as it is. The other sign is a loose match, since documents so
// often leave it to a label: a discount, a loss, a debit.
func (s *Source) findFigure(q *search, a amount, loose bool) {
	if q.goal != everyPlace && !q.isDone() && s.amounts == nil && s.mayScan() {
		match := s.scanForAmount(a)
		q.add(Match{match.Span, match.Loose || loose})
	}
	if q.isDone() {
		return
	}
	q.addAll(s.allAmounts()[a], loose)
	q.addAll(s.allAmounts()[a.negated()], true)
	// Words give whole numbers, percentages, and the cents of a cheque.
	if !q.first.found() && (a.isWhole() || strings.HasPrefix(a.size, "0.") || s.worded != nil || !s.mayScan() || strings.Contains(s.text, "/100")) {
		q.addAll(s.amountsInWords()[amount{size: a.size}], true)
	}
}

func (s *Source) amountsInWords() map[amount][]Match {
	if s.worded == nil {
		s.worded = map[amount][]Match{}
		readNumberWords(s.text, indexInto(s.worded))
	}
	return s.worded
}

// scanForAmount reads only the figures that hold the last digits of a's whole part, or a longer fraction, until one is a.
func (s *Source) scanForAmount(a amount) (match Match) {
	whole, fraction, _ := strings.Cut(a.size, ".")
	anchor := whole[max(len(whole)-3, 0):]
	if len(fraction) > len(anchor) {
		anchor = fraction
	}
	if anchor == "" {
		return match
	}
	keep := func(read amount, at Match) {
		if read.size == a.size && !match.found() {
			match = Match{at.Span, at.Loose || read.negative != a.negative}
		}
	}
	var figure Span
	for at := range occurrencesFrom(s.text, anchor, s.verbatim.from) {
		if figure.Start <= at && at < figure.End {
			continue
		}
		figure.Start, figure.End = figureAround(s.text, at)
		if endsInDigitsOf(a.size, s.textOf(figure)) {
			figureReader{text: s.text}.readFigure(figure.Start, figure.End, keep)
		}
		if match.found() {
			s.verbatim.from = figure.End
			break
		}
	}
	return match
}

func indexInto(amounts map[amount][]Match) amountFunc {
	return func(read amount, at Match) { amounts[read] = append(amounts[read], at) }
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

// allAmounts has every place of each amount that a figure of the source may be.
func (s *Source) allAmounts() map[amount][]Match {
	if s.amounts != nil {
		return s.amounts
	}
	const usualCount = 64
	s.amounts = make(map[amount][]Match, usualCount)
	readFigures(s.text, indexInto(s.amounts))
	return s.amounts
}
