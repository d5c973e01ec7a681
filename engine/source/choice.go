package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// Choices returns the likeliest things that the source has in place of a value that it lacks.
// Each has the value's type.
func (s *Source) Choices(value *tree.Node) []tree.Node {
	var texts []string
	switch text := strings.TrimSpace(value.Text); {
	case value.Kind == tree.Number:
		texts = s.amountsLike(amountOf(text))
	case value.Kind != tree.String:
	case daysOf(text) != nil:
		texts = s.daysLike(text)
	default:
		texts = s.textLike(text)
	}
	const mostChoices = 3
	return nodesOf(value.Kind, texts[:min(len(texts), mostChoices)])
}

func nodesOf(kind tree.Kind, texts []string) []tree.Node {
	nodes := make([]tree.Node, len(texts))
	for i, text := range texts {
		nodes[i] = tree.Node{Kind: kind, Text: text}
	}
	return nodes
}

// IsSlip reports whether a value that the source lacks is there with its digits, or its day and
// month, in another order. A model makes such slips, and OCR does not.
func (s *Source) IsSlip(value *tree.Node) bool {
	sortedDigits := func(text string) []rune {
		return slices.Sorted(slices.Values([]rune(strings.ReplaceAll(spelling.Bare(text), "0", ""))))
	}
	choices := s.Choices(value)
	return len(choices) > 0 && slices.Equal(sortedDigits(choices[0].Text), sortedDigits(value.Text))
}

// Converted returns what a number would be in a unit, if it was copied from under a heading
// that gives another.
func (s *Source) Converted(value *tree.Node, unit int) (choices []tree.Node) {
	if unit == 0 || value.Kind != tree.Number || !s.findFigure(amountOf(value.Text), bestMatch).found() {
		return nil
	}
	for _, scale := range s.statedScales() {
		choices = append(choices, tree.Node{Kind: tree.Number, Text: amountOf(value.Text).shifted(scale - unit).String()})
	}
	return choices
}

// amountsLike returns the amounts of the source that a slip would turn into a, the likeliest first.
func (s *Source) amountsLike(a amount) []string {
	type candidate struct {
		amount
		slip  slip
		start int
	}
	var near []candidate
	for other, at := range s.allAmounts() {
		if slip := slipBetween(a.size, other.size); slip != noSlip && !at.Loose {
			near = append(near, candidate{amount{other.size, a.negative}, slip, at.Start})
		}
	}
	slices.SortFunc(near, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(x.slip, y.slip), x.start-y.start, len(x.size)-len(y.size), strings.Compare(x.size, y.size))
	})
	var texts []string
	for i, c := range near {
		if i == 0 || c.start != near[i-1].start && c.size != near[i-1].size {
			texts = append(texts, c.String())
		}
	}
	return texts
}

// slip is a way to get one amount from another. The likeliest comes first.
type slip uint8

const (
	noSlip slip = iota
	swappedDigits
	movedMark
	oneOtherDigit
)

func slipBetween(a, b string) slip {
	const longest, fewestDigits = 40, 3
	if len(a) > longest || len(b) > longest || a == b {
		return noSlip
	}
	significant := func(size string) string { return strings.Trim(strings.Replace(size, ".", "", 1), "0") }
	if significant(a) == significant(b) {
		if len(significant(a)) < 2 {
			return noSlip // every source has a 1 or a 100
		}
		return movedMark
	}
	a, b = samePlaces(a, b)
	switch distance := levenshtein.ComputeDistance(a, b); {
	case distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))):
		return swappedDigits
	case distance == 1 && min(len(a), len(b)) >= fewestDigits:
		return oneOtherDigit
	}
	return noSlip
}

// samePlaces returns the digits of two amounts, with as many decimal places in each.
func samePlaces(a, b string) (string, string) {
	wholeA, fractionA, _ := strings.Cut(a, ".")
	wholeB, fractionB, _ := strings.Cut(b, ".")
	places := max(len(fractionA), len(fractionB))
	pad := func(fraction string) string { return fraction + strings.Repeat("0", places-len(fraction)) }
	return wholeA + pad(fractionA), wholeB + pad(fractionB)
}

// daysLike returns the source's dates, with that in which the day and the month change places
// first, and then those that differ least. A time of day is kept.
func (s *Source) daysLike(text string) []string {
	const unlike = 2
	day := spelling.DayOf(daysOf(text)[0].Time())
	swapped, _ := day.Swapped()
	distance := func(other spelling.Day) int {
		switch other {
		case day, swapped:
			return 0
		case spelling.Day{Year: other.Year, Month: day.Month, Day: day.Day},
			spelling.Day{Year: day.Year, Month: other.Month, Day: day.Day},
			spelling.Day{Year: day.Year, Month: day.Month, Day: other.Day}:
			return 1
		}
		return unlike
	}
	var found []spelling.WrittenDate
	for other, at := range s.allDays() {
		if other.Day == 0 || other.Year == spelling.NoYear {
			continue
		}
		if inFull := spelling.DayOf(other.Time()); other == inFull || !at.Loose || distance(inFull) < unlike {
			found = append(found, spelling.WrittenDate{Day: inFull, Start: at.Start})
		}
	}
	slices.SortFunc(found, func(a, b spelling.WrittenDate) int {
		return cmp.Or(distance(a.Day)-distance(b.Day), a.Start-b.Start, a.Time().Compare(b.Time()))
	})
	clock, isISO := strings.CutPrefix(text, day.String())
	if !isISO {
		clock = ""
	}
	texts := make([]string, len(found))
	for i := range found {
		texts[i] = found[i].String() + clock
	}
	return slices.Compact(texts)
}

// textLike returns the stretch of the source that is closest to text, if half of it is the same.
func (s *Source) textLike(text string) []string {
	wanted := spelling.Bare(text)
	match := s.nearest(wanted, utf8.RuneCountInString(wanted)*editCost/2, editCost)
	if !match.found() {
		return nil
	}
	return []string{strings.ToValidUTF8(strings.Join(strings.Fields(s.textOf(match.Span)), " "), "\ufffd")}
}
