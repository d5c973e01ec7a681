package source

import (
	"iter"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// longestFigure is the size of the longest stretch of digits and marks that is read as a whole.
const longestFigure = 2 * spelling.MaxDigits

// mostGroups is how many spaces an amount may have in it.
const mostGroups = 6

func isFigureMark(r rune) bool {
	switch r {
	case '.', ',', '\'', '’', '\u00a0', '\u202f', '\u2009':
		return true
	}
	return false
}

// figureAround returns the stretch of digits, and of marks between digits, that holds offset i.
func figureAround(text string, i int) (start, end int) {
	run := lex.DigitsAround(text, i)
	start, end = run.Start, run.End
	for r, size := lex.RuneBefore(text, start); isFigureMark(r) && lex.IsDigitAt(text, start-size-1); r, size = lex.RuneBefore(text, start) {
		start = lex.DigitsAround(text, start-size).Start
	}
	for r, size := lex.RuneAt(text, end); isFigureMark(r) && lex.IsDigitAt(text, end+size); r, size = lex.RuneAt(text, end) {
		end = lex.DigitsAround(text, end+size).End
	}
	return start, end
}

func figuresIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if spelling.IsDigit(text[i]) {
				start, end := figureAround(text, i)
				if !yield(start, end) {
					return
				}
				i = end
			}
		}
	}
}

// decimalMarks returns the marks that a text may have for decimals: both, unless its figures
// show one and never the other.
func decimalMarks(text string) string {
	var point, comma bool
	for start, end := range figuresIn(text) {
		mark := decimalMarkOf(text[start:end])
		point, comma = point || mark == '.', comma || mark == ','
	}
	switch {
	case point == comma:
		return ".,"
	case point:
		return "."
	}
	return ","
}

// decimalMarkOf returns the decimal mark that a figure shows, or 0. Both 12.5 and 1,234,567 show
// a point, and 1,234 shows nothing.
func decimalMarkOf(figure string) byte {
	last := strings.LastIndexAny(figure, ".,")
	if last < 0 {
		return 0
	}
	mark, places, isOnly := figure[last], len(figure)-last-1, strings.IndexAny(figure, ".,") == last
	switch {
	case places < 3 && (isOnly || len(amountsOf(figure).Readings) == 1):
		return mark
	case places != 3 || isOnly:
		return 0
	case strings.IndexByte(figure, mark) == last:
		return mark // it follows groups with the other mark
	case mark == '.':
		return ','
	}
	return '.'
}

// amountFunc takes one reading of an amount, and where it stands.
type amountFunc func(amount, Match)

// figureReader gives the amounts that the figures of a text may be.
type figureReader struct {
	text string
	// decimalMarks are those that may be decimal in a figure with two readings, such as 1,250.
	decimalMarks string
	// readsScales gives 1.2 million as 1200000 too.
	readsScales bool
}

// readFigures gives each amount that a figure of a text may be.
func readFigures(text string, give amountFunc) {
	reader := figureReader{text, decimalMarks(text), true}
	for start, end := range figuresIn(text) {
		reader.readFigure(start, end, give)
	}
}

// readFigure gives each amount that the figure from start to end may be, alone or as the last
// part of one that has spaces in it.
func (r figureReader) readFigure(start, end int, give amountFunc) {
	text, figure := r.text, r.text[start:end]
	if start > 0 && text[start-1] == '.' && lex.ClassBefore(text, start-1) == lex.Gap && strings.Trim(figure, lex.Digits) == "" {
		r.readAmount("."+figure, Match{Span: Span{start - 1, end}}, give)
		if endsRowOfDots(text[:start]) {
			r.readAmount(figure, Match{Span{start, end}, true}, give)
		}
		return
	}
	if isInCompound(text, start, end) {
		return
	}
	first, last := r.readSpaced(start, end, give), endOfSpaced(text, start, end)
	if (first < start || last > end) && isLoneAmount(text, first, last) {
		return
	}
	if !r.readAmount(figure, Match{Span{start, end}, first < start}, give) {
		r.readBroken(start, end, give)
	}
}

func endsRowOfDots(text string) bool {
	return strings.HasSuffix(text, "..") || strings.HasSuffix(text, ". .")
}

// isInCompound reports whether a figure is one part of the likes of 1億2,340万 or 3만 5천, which
// readNumberWords reads whole. Across a space, each part has a smaller scale than the last.
func isInCompound(text string, start, end int) bool {
	scaleAfter := func(end int) (power, next int) {
		if r, size := lex.RuneAt(text, end); lex.ClassOf(r) == lex.Unspaced {
			return spelling.ScaleWord(string(r)), end + size
		}
		return 0, end
	}
	goesOn := func(end int) bool {
		power, next := scaleAfter(end)
		if power == 0 || !strings.HasPrefix(text[next:], " ") || !lex.IsDigitAt(text, next+1) {
			return power != 0 && lex.IsDigitAt(text, next)
		}
		_, end = figureAround(text, next+1)
		smaller, _ := scaleAfter(end)
		return smaller != 0 && smaller < power
	}
	previousEnd := len(strings.TrimSuffix(text[:start], " ")) - len("万")
	return goesOn(end) || lex.IsDigitAt(text, previousEnd-1) && goesOn(previousEnd)
}

// readSpaced gives the amounts that end in this figure and start before a space: 1 234,50, 12 € 50, or
// 12. 50 as OCR leaves it. It returns where the longest that is grouped by spaces starts.
func (r figureReader) readSpaced(start, end int, give amountFunc) int {
	text, first := r.text, start
	for range mostGroups {
		if !lex.IsDigitAt(text, first-2) || text[first-1] != ' ' || lex.DigitsAround(text, first).Size() != 3 {
			break
		}
		group, _ := figureAround(text, first-2)
		if !r.readAmount(text[group:end], Match{Span: Span{group, end}}, give) && text[group] != '0' {
			break
		}
		first = group
	}
	if size := lex.DigitsAround(text, start).Size(); lex.IsDigitAt(text, start-3) && (size == 2 || size == 3) {
		switch between := text[start-2 : start]; between {
		case ", ", ". ", " ,", " .":
			before, _ := figureAround(text, start-3)
			r.readAmount(text[before:start-2]+strings.TrimSpace(between)+text[start:end], Match{Span{before, end}, true}, give)
		}
	}
	if euros := start - len(" € "); lex.IsDigitAt(text, euros-1) && text[euros:start] == " € " && end-start == 2 {
		before, _ := figureAround(text, euros-1)
		r.readAmount(text[before:euros]+","+text[start:end], Match{Span{before, end}, true}, give)
	}
	return first
}

// endOfSpaced returns where the amount that is grouped by spaces ends, if a figure is one of its earlier groups.
func endOfSpaced(text string, start, end int) int {
	for range mostGroups {
		if end-start > 3 || !lex.IsDigitAt(text, end+1) || text[end] != ' ' || lex.DigitsAround(text, end+1).Size() != 3 {
			break
		}
		start, end = figureAround(text, end+1)
	}
	return end
}

// isLoneAmount tells 1 234,50 from a quantity and a price, which have more figures on their line
// or, unless they follow the likes of "Total", a decimal point.
func isLoneAmount(text string, start, end int) bool {
	mark := text[end-len(",50")]
	if mark != ',' && mark != '.' {
		return false
	}
	label, figures := restOfLine(text, Span{start, end})
	return figures == nil && (mark == ',' || slices.ContainsFunc(wordsOf(label), spelling.IsTotalWord))
}

// restOfLine returns what leads up to a figure on its line, and the other figures there that are not percentages.
func restOfLine(text string, figure Span) (before string, figures []string) {
	const reach = 60
	before = text[max(figure.Start-reach, 0):figure.Start]
	before = before[strings.LastIndexAny(before, "\n\f")+1:]
	after, _, _ := strings.Cut(text[figure.End:min(figure.End+reach, len(text))], "\n")
	for _, side := range [...]string{before, after} {
		for start, end := range figuresIn(side) {
			if !strings.HasPrefix(strings.TrimPrefix(side[end:], " "), "%") {
				figures = append(figures, side[start:end])
			}
		}
	}
	return before, figures
}

// hasDecimalPoint reports whether a figure such as 1.459 cannot be thousands, as all beside it have decimal points.
// A round one such as 45.000 still can, since OCR mistakes one mark for the other.
func (r figureReader) hasDecimalPoint(figure string, at Span) bool {
	if !strings.Contains(figure, ".") || strings.HasSuffix(figure, "00") || strings.Contains(r.decimalMarks, ",") {
		return false
	}
	_, others := restOfLine(r.text, at)
	return others != nil && !slices.ContainsFunc(others, func(other string) bool { return decimalMarkOf(other) != '.' })
}

// readBroken reads a figure that is no amount as it stands: 1.234.50, in which OCR mistook a
// mark, or cells with only commas between them.
func (r figureReader) readBroken(start, end int, give amountFunc) {
	figure := r.text[start:end]
	if last := strings.LastIndexAny(figure, ".,"); last > 0 {
		grouped := strings.ReplaceAll(figure, ".", ",")
		if !r.readAmount(grouped, Match{Span{start, end}, true}, give) {
			r.readAmount(grouped[:last]+"."+grouped[last+1:], Match{Span{start, end}, true}, give)
		}
	}
	for cell := range strings.SplitSeq(figure, ",") {
		if len(cell) < len(figure) {
			r.readAmount(cell, Match{Span{start, start + len(cell)}, true}, give)
		}
		start += len(cell) + 1
	}
}

// readAmount gives each reading of a figure that stands at a place in text, with the sign and
// the scale that it has there. It reports whether there is any.
func (r figureReader) readAmount(figure string, at Match, give amountFunc) bool {
	if len(figure) > longestFigure {
		return false
	}
	withPoint, hasPoint := "", false
	if cents := len(figure) - len(",00"); cents < 0 || figure[cents] != ',' {
		withPoint, hasPoint = spelling.Figure(figure, '.')
	}
	withComma, hasComma := "", false
	if last := len(figure) - len(",000"); !hasPoint || last > 0 && (figure[last] == ',' || figure[last] == '.') {
		withComma, hasComma = spelling.Figure(figure, ',')
	}
	isAmbiguous := hasPoint && hasComma
	negative, isPiece := signAround(r.text, at.Start, at.End)
	offer := func(number string, loose bool) {
		if isAmbiguous && strings.Contains(number, ".") && !strings.ContainsAny(figure, r.decimalMarks) {
			return
		}
		a, place := amountOf(number), Match{at.Span, at.Loose || isPiece || loose}
		if negative {
			a = a.negated()
		}
		give(a, place)
		if r.readsScales {
			readScaled(r.text, a, place, give)
		}
	}
	if hasPoint {
		offer(withPoint, false)
	}
	if hasComma && (!isAmbiguous || !r.hasDecimalPoint(figure, at.Span)) {
		offer(withComma, isAmbiguous) // of the two readings of 1,250, only that which JSON would agree with is sure
	}
	return hasPoint || hasComma
}

// signAround reports whether a figure is written as negative, and whether it is only a piece of
// a date, a time or a code.
func signAround(text string, start, end int) (negative, isPiece bool) {
	isJoiner := func(r rune) bool { return r == '-' || r == '/' || r == ':' }
	after, _ := lex.RuneAt(text, end)
	isPiece = isJoiner(after) && lex.IsDigitAt(text, end+1)
	before, size := lex.RuneBefore(text, start)
	if spelling.IsSymbol(text[start-size : start]) {
		start -= size
		before, size = lex.RuneBefore(text, start)
	}
	if joined := lex.ClassBefore(text, start-size); isJoiner(before) && (joined == lex.Digit || joined == lex.Letter && before == '-') {
		return false, true
	}
	return before == '-' || before == '−' || before == '–' || before == '(' && after == ')', isPiece
}

// isBesideCurrency reports whether a currency's symbol or code stands just before or after a stretch.
func isBesideCurrency(text string, span Span) bool {
	return slices.ContainsFunc(unitsBeside(text, span), func(unit string) bool { return unit != "%" })
}
