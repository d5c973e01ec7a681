package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// Choices returns the likeliest things that the source has in place of a value that it lacks.
// Each has the value's type.
func (s *Source) Choices(value *tree.Node) []tree.Node {
	var texts []string
	switch text := strings.TrimSpace(clean(value.Text).text); {
	case value.Kind == tree.Number:
		texts = s.amountsLike(amountOf(text))
	case value.Kind != tree.String:
	case daysOf(text) != nil:
		texts = s.daysLike(text)
	case spelling.IsNumber(text) && strings.Contains(text, "."):
		texts = withPlacesOf(text, s.amountsLike(amountOf(text)))
	default:
		texts = s.textLike(text)
	}
	const mostChoices = 3
	return nodesOf(value.Kind, texts[:min(len(texts), mostChoices)])
}

// withPlacesOf gives numbers at least as many decimal places as the one that they replace.
func withPlacesOf(old string, numbers []string) []string {
	_, places, _ := strings.Cut(old, ".")
	for i, number := range numbers {
		whole, fraction, _ := strings.Cut(number, ".")
		numbers[i] = whole + "." + fraction + strings.Repeat("0", max(len(places)-len(fraction), 0))
	}
	return numbers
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
// that gives another, or was not turned into cents.
func (s *Source) Converted(value *tree.Node, unit int) (choices []tree.Node) {
	if unit == 0 || value.Kind != tree.Number || !s.Has(value, 0) {
		return nil
	}
	scales := s.statedScales()
	if len(scales) == 0 {
		scales = []int{0}
	}
	for _, scale := range scales {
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
	for other, places := range s.allAmounts() {
		if slip, at := slipBetween(a.size, other.size), best(places); slip != noSlip && !at.Loose {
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
	wholeA, _, _ := strings.Cut(a, ".")
	if wholeB, _, _ := strings.Cut(b, "."); max(len(wholeA)-len(wholeB), len(wholeB)-len(wholeA)) > 1 {
		return noSlip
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
	for other, places := range s.allDays() {
		if other.Day == 0 || other.Year == spelling.NoYear {
			continue
		}
		if inFull, at := spelling.DayOf(other.Time()), best(places); other == inFull || !at.Loose || distance(inFull) < unlike {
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

// textLike returns the stretch of whole words that is closest to text, if half of it is the same.
func (s *Source) textLike(text string) []string {
	// mostDrift bounds how many more letters one side may have, and so the work for each letter.
	const mostDrift = 24
	wanted := []rune(spelling.Bare(text))
	allowed := len(wanted) / 2
	a := alignment{wanted, min(allowed+1, mostDrift)}
	var closest Span
	for _, start := range s.likelyStarts(wanted) {
		if span, cost := s.align(a, start); cost <= allowed {
			closest, allowed = span, cost-1
		}
	}
	if !closest.found() {
		return nil
	}
	return []string{InFormOf(text, strings.ToValidUTF8(s.textOf(closest), "\ufffd"))}
}

// InFormOf spaces text from the source as the value that it replaces is spaced, where both are codes:
// not at all, or in fours. Other text has single spaces.
func InFormOf(old, text string) string {
	const shortestCode, group = 8, 4
	isCode := func(text string) bool {
		return len(text) >= shortestCode && strings.ContainsAny(text, lex.Digits) && !strings.ContainsFunc(text, isGap)
	}
	inFours := func(code string) string {
		var groups []string
		for chunk := range slices.Chunk([]rune(code), group) {
			groups = append(groups, string(chunk))
		}
		return strings.Join(groups, " ")
	}
	words := strings.Fields(text)
	switch code, oldCode := strings.Join(words, ""), strings.ReplaceAll(old, " ", ""); {
	case !isCode(code) || !isCode(oldCode):
	case old == oldCode:
		return code
	case old == inFours(oldCode) && len(oldCode) > 2*group:
		return inFours(code)
	}
	return strings.Join(words, " ")
}

type alignment struct {
	wanted []rune
	drift  int
}

// unreachable is the cost of an alignment that does not start at a word, or leaves the band.
const unreachable = 1 << 20

func change(from, to rune) int {
	if from == to {
		return 0
	}
	return 1
}

// window returns the letters from drift before an offset to drift past the size of wanted, and
// the offset of each and of the end.
func (s *Source) window(a alignment, start int) (window []rune, offsets []int) {
	bare := s.letters.text
	for back := 0; start > 0 && (back < a.drift || !utf8.RuneStart(bare[start])); {
		start--
		if utf8.RuneStart(bare[start]) {
			back++
		}
	}
	for start < len(bare) && len(window) < len(a.wanted)+2*a.drift {
		r, size := utf8.DecodeRuneInString(bare[start:])
		window, offsets = append(window, r), append(offsets, start)
		start += size
	}
	return window, append(offsets, start)
}

// align finds the cheapest way to turn wanted into whole words near an offset in the source's
// letters. It is an edit distance, kept to a band around the diagonal.
func (s *Source) align(a alignment, start int) (closest Span, least int) {
	type cell struct{ cost, from int }
	window, offsets := s.window(a, start)
	above, row := make([]cell, len(window)+1), make([]cell, len(window)+1)
	for j := range above {
		above[j], row[j] = cell{unreachable, j}, cell{unreachable, j}
		if j < len(window) && j <= 2*a.drift && edgeAt(s.text, int(s.letters.offsets[offsets[j]])) != inside {
			above[j].cost = 0
		}
	}
	first := 0
	for i, r := range a.wanted {
		first = min(max(i+1-a.drift, 0), len(window))
		for j := first; j <= min(i+1+2*a.drift, len(window)); j++ {
			c := cell{above[j].cost + 1, above[j].from}
			if j > 0 {
				if cost := above[j-1].cost + change(r, window[j-1]); cost <= c.cost {
					c = cell{cost, above[j-1].from}
				}
			}
			if j > first && row[j-1].cost+1 < c.cost {
				c = cell{row[j-1].cost + 1, row[j-1].from}
			}
			row[j] = cell{min(c.cost, unreachable), c.from}
		}
		if first > 0 {
			row[first-1].cost = unreachable
		}
		above, row = row, above
	}
	least = unreachable
	for j := first; j <= len(window); j++ {
		if c := above[j]; c.cost <= least && c.cost < unreachable && c.from < j {
			if span := s.span(offsets[c.from], offsets[j]); edgeAt(s.text, span.End) != inside {
				closest, least = span, c.cost
			}
		}
	}
	return closest, least
}
