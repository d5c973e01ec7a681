package expect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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

// amountsOf reads a string that is one amount. One that starts as 007 does is a code.
func amountsOf(text string) spelling.Amount {
	const longest = 48
	if len(text) > longest || spelling.HasLeadingZero(text) || !strings.ContainsAny(text, digits) {
		return spelling.Amount{}
	}
	return spelling.ParseAmount(text, spelling.Locale{})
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

func (s *Source) findAmount(a amount) Match {
	match := s.findFigure(a)
	if match.found() || !a.isWhole() {
		return match
	}
	// Under a heading such as "in millions", the value may be in ones or in thousands.
	for _, scale := range s.statedScales() {
		for power := scale; power > 0; power -= 3 {
			match = match.or(s.findFigure(a.shifted(-power)).loosely())
		}
	}
	return match
}

// findInUnit finds an amount that counts thousands, say. A figure under a heading that gives
// another scale has to be converted: copied as it stands, it is false.
func (s *Source) findInUnit(a amount, unit int) Match {
	match, scales := s.findFigure(a.shifted(unit)), s.statedScales()
	if len(scales) == 0 {
		return match.or(s.findFigure(a))
	}
	for _, scale := range scales {
		match = match.or(s.findFigure(a.shifted(unit - scale)))
	}
	return match
}

// findFigure finds an amount as it is. The other sign is a loose match, since documents so
// often leave it to a label: a discount, a loss, a debit.
func (s *Source) findFigure(a amount) Match {
	if s.amounts == nil && s.mayScan() {
		if match := s.scanForAmount(a); match.found() {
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
		readNumberWords(s.ascii().text, amountIndex{s.ascii(), s.worded}.take)
	}
	return s.worded
}

// scanForAmount reads only the figures that hold the last digits of a's whole part.
func (s *Source) scanForAmount(a amount) Match {
	whole, _, _ := strings.Cut(a.size, ".")
	anchor := whole[max(len(whole)-3, 0):]
	s.search = search{wanted: a}
	reader := figureReader{text: s.text, amountTaker: &s.search}
	for from := 0; anchor != "" && !s.settles(s.search.best); {
		i := strings.Index(s.text[from:], anchor)
		if i < 0 {
			break
		}
		start, end := figureAround(s.text, from+i)
		if from = end; !endsInDigitsOf(a.size, s.text[start:end]) {
			continue
		}
		reader.readFigure(start, end)
	}
	return s.search.best
}

// search keeps the best match for one amount.
type search struct {
	wanted amount
	best   Match
}

func (s *search) take(read amount, at Match) {
	if at.Loose = at.Loose || read.negative != s.wanted.negative; read.size == s.wanted.size {
		s.best = s.best.or(at)
	}
}

// amountIndex keeps the best match for every amount.
type amountIndex struct {
	*figures
	amounts map[amount]Match
}

func (x amountIndex) take(read amount, at Match) {
	x.amounts[read] = x.amounts[read].or(x.inSource(at))
}

// endsInDigitsOf is a quick test of whether a figure could be size, or its last groups.
func endsInDigitsOf(size, figure string) bool {
	i := len(size)
	for j := len(figure) - 1; j >= 0; j-- {
		if c := figure[j]; '1' <= c && c <= '9' {
			for i--; i >= 0 && size[i] < '1'; {
				i--
			}
			if i < 0 || size[i] != c {
				return false
			}
		}
	}
	return i < len(size) || size == "0" || len(figure) >= len("000")
}

func (s *Source) allAmounts() map[amount]Match {
	if s.amounts != nil {
		return s.amounts
	}
	const usualCount = 64
	s.amounts = make(map[amount]Match, usualCount)
	f := s.ascii()
	reader := figureReader{f.text, decimalMarks(f.text), amountIndex{f, s.amounts}}
	for start, end := range figuresIn(f.text) {
		reader.readFigure(start, end)
	}
	return s.amounts
}

// amountsLike returns the amounts of the source that a slip would turn into a, the likeliest first.
func (s *Source) amountsLike(a amount) []string {
	type candidate struct {
		amount
		slip, start int
	}
	var near []candidate
	for other, at := range s.allAmounts() {
		if slip := slipBetween(a.size, other.size); slip > 0 && !at.Loose {
			near = append(near, candidate{amount{other.size, a.negative}, slip, at.Start})
		}
	}
	slices.SortFunc(near, func(x, y candidate) int {
		return cmp.Or(x.slip-y.slip, x.start-y.start, len(x.size)-len(y.size), strings.Compare(x.size, y.size))
	})
	var texts []string
	for i, c := range near {
		if i == 0 || c.start != near[i-1].start && c.size != near[i-1].size {
			texts = append(texts, c.String())
		}
	}
	return texts
}

// slipBetween ranks the ways to get one amount from another: 1 for digits that changed places,
// 2 for a moved decimal mark, 3 for one digit that differs. It is 0 for amounts that are unlike.
func slipBetween(a, b string) int {
	const longest, fewestDigits = 40, 3
	if len(a) > longest || len(b) > longest || a == b {
		return 0
	}
	significant := func(size string) string { return strings.Trim(strings.Replace(size, ".", "", 1), "0") }
	if significant(a) == significant(b) {
		return 2 * min(len(significant(a))/2, 1) // every source has a 1 or a 100
	}
	a, b = samePlaces(a, b)
	switch distance := levenshtein.ComputeDistance(a, b); {
	case distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))):
		return 1
	case distance == 1 && min(len(a), len(b)) >= fewestDigits:
		return 3
	}
	return 0
}

// samePlaces returns the digits of two amounts, with as many decimal places in each.
func samePlaces(a, b string) (string, string) {
	wholeA, fractionA, _ := strings.Cut(a, ".")
	wholeB, fractionB, _ := strings.Cut(b, ".")
	places := max(len(fractionA), len(fractionB))
	pad := func(fraction string) string { return fraction + strings.Repeat("0", places-len(fraction)) }
	return wholeA + pad(fractionA), wholeB + pad(fractionB)
}
