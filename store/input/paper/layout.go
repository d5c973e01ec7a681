package paper

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/text/unicode/norm"
)

// Distances on a page, in sizes of the font.
const (
	// lineSpread is how far a baseline may lie from its line's, as that of a raised or a smaller word does.
	lineSpread = 0.45
	// leastRise is how far a superscript is raised at the least.
	leastRise = 0.15
	// spaceGap is the narrowest gap that is a space.
	spaceGap = 0.1
	// cellGap is the narrowest gap between two cells. A typewriter's space is 0.6.
	cellGap = 0.75
	// blankLineGap is the distance between baselines that leaves room for an empty line.
	blankLineGap = 1.9
)

const (
	// cellSpaces is the fewest spaces between two cells.
	cellSpaces = 2
	// maxColumns bounds the spaces that a line can take, however large the page or the table.
	maxColumns = 1000
	// pieceCost is roughly the bytes that a word or a line takes, beside its text, while it is laid out.
	pieceCost = 100
)

// A word is a run of characters on a page. Its place is measured along its own direction and
// downwards from that, so a turned page needs no other care.
type word struct {
	letters               []rune
	angle, sin, cos       float64
	left, right, baseline float64
	size                  float64
	// lastBox is that of the last character, in the page's own coordinates.
	lastBox structs.FPDF_FS_RECTF
	// spaced says that a space follows, however narrow.
	spaced bool
}

// newWord returns an empty word whose baseline passes through a point of the page.
func newWord(angle, x, y float64) word {
	w := word{angle: angle}
	w.sin, w.cos = math.Sincos(angle)
	w.baseline = w.depthOf(x, y)
	return w
}

func (w *word) depthOf(x, y float64) float64 {
	return x*w.sin - y*w.cos
}

// turn measures the word's place along another direction, close to its own.
func (w *word) turn(angle float64) {
	sin, cos := math.Sincos(angle - w.angle)
	left := w.left*cos - w.baseline*sin
	w.left, w.right, w.baseline = left, left+w.right-w.left, w.left*sin+w.baseline*cos
}

// isRaisedAfter reports whether a word is a superscript of the one before: smaller, higher and close.
func (w *word) isRaisedAfter(before word) bool {
	const largest, widestGap = 0.85, 0.2
	return w.size <= largest*before.size && before.baseline-w.baseline >= leastRise*before.size && w.left-before.right < widestGap*before.size
}

// A cell is words that stand together on a line.
type cell struct {
	text        string
	left, right float64
}

func (c cell) length() int {
	return utf8.RuneCountInString(c.text)
}

type line struct {
	cells          []cell
	baseline, size float64
}

// layOut writes the words of a page as lines. Words in another direction than most, such as a
// watermark or a note up the margin, come after the rest.
func layOut(text *strings.Builder, words []word) error {
	const directions = 24
	byDirection := map[int][]word{}
	for _, w := range words {
		if sum := w.left + w.right + w.baseline + w.size; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			direction := int(math.Round(w.angle/(2*math.Pi)*directions)+directions) % directions
			byDirection[direction] = append(byDirection[direction], w)
		}
	}
	order := slices.SortedFunc(maps.Keys(byDirection), func(a, b int) int {
		return cmp.Or(len(byDirection[b])-len(byDirection[a]), a-b)
	})
	for i, direction := range order {
		if i > 0 {
			text.WriteByte('\n')
		}
		if err := writeLines(text, linesOf(byDirection[direction])); err != nil {
			return err
		}
	}
	return nil
}

// linesOf groups words of about one direction by baseline. The lines of a crooked scan each have their own angle.
func linesOf(words []word) []line {
	angle := median(words, func(w word) float64 { return w.angle })
	for i := range words {
		words[i].turn(angle)
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.baseline, b.baseline) })
	var lines []line
	for len(words) > 0 {
		first, n := words[0], 1
		for n < len(words) && words[n].baseline-first.baseline <= lineSpread*sharedSize(first, words[n]) {
			n++
		}
		lines = append(lines, line{baseline: words[n/2].baseline, size: words[n/2].size})
		lines[len(lines)-1].cells = cellsOf(words[:n])
		words = words[n:]
	}
	return lines
}

// sharedSize is the size by which to judge the distance between two words: the larger, unless that is a heading's.
func sharedSize(a, b word) float64 {
	const headingRatio = 1.5
	return min(max(a.size, b.size), headingRatio*min(a.size, b.size))
}

// cellsOf cuts the words of a line at wide gaps.
func cellsOf(words []word) []cell {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	words = slices.CompactFunc(words, func(a, b word) bool { // a word is drawn twice to look bold
		return math.Abs(a.left-b.left) < spaceGap*a.size && slices.Equal(a.letters, b.letters)
	})
	var cells []cell
	for len(words) > 0 {
		right, n := words[0].right, 1
		for n < len(words) && words[n].left-right < cellGap*sharedSize(words[n-1], words[n]) {
			right = max(right, words[n].right)
			n++
		}
		cells = append(cells, cell{text: joinWords(words[:n]), left: words[0].left, right: right})
		words = words[n:]
	}
	return cells
}

// joinWords returns the text of words that are given from left to right.
func joinWords(words []word) string {
	twoWays := slices.ContainsFunc(words, func(w word) bool { return isRightToLeft(w.letters[0]) })
	pieces := make([]string, 0, 2*len(words))
	for i, w := range words {
		if i > 0 {
			before := words[i-1]
			gap := (w.left - before.right) / sharedSize(before, w)
			spaced := before.spaced && !twoWays             // there, the space may be on either side
			if spaced || gap > spaceGap || gap < -cellGap { // text that runs over its neighbour is no part of it
				pieces = append(pieces, " ")
			}
		}
		letters := plainLetters(w.letters)
		if i > 0 && w.isRaisedAfter(words[i-1]) {
			letters = raised(letters)
		}
		pieces = append(pieces, letters)
	}
	if !twoWays {
		return strings.Join(pieces, "")
	}
	toReadingOrder(pieces)
	return pairBrackets(strings.Join(pieces, ""))
}

// plainLetters spells out ligatures and the joined forms of Arabic letters, and joins accents to their letters.
func plainLetters(letters []rune) string {
	if slices.ContainsFunc(letters, func(r rune) bool { return 0xfb00 <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc }) {
		return norm.NFKC.String(string(letters))
	}
	return norm.NFC.String(string(letters))
}

// writeLines puts each cell at the column that stands for its place. A cell that shares its right
// edge with more cells than its left, as an amount does, is placed by that edge.
func writeLines(text *strings.Builder, lines []line) error {
	margin, unit := scaleOf(lines)
	lefts, rights := map[float64]int{}, map[float64]int{}
	for _, l := range lines {
		for _, c := range l.cells {
			lefts[math.Round(c.left)]++
			rights[math.Round(c.right)]++
		}
	}
	for i, l := range lines {
		if i > 0 && l.baseline-lines[i-1].baseline > blankLineGap*max(l.size, lines[i-1].size) {
			text.WriteByte('\n')
		}
		end := 0
		for j, c := range l.cells {
			column := int(math.Round((c.left - margin) / unit))
			if rights[math.Round(c.right)] > lefts[math.Round(c.left)] {
				column = int(math.Round((c.right-margin)/unit)) - c.length()
			}
			spaces := max(column-end, min(j, 1)*cellSpaces)
			text.WriteString(strings.Repeat(" ", spaces))
			text.WriteString(c.text)
			end += spaces + c.length()
		}
		text.WriteByte('\n')
		if text.Len() > maxTextSize {
			return errTextSize
		}
	}
	return nil
}

// scaleOf returns where the first column lies, and the width of a column: that of a usual letter, or
// somewhat less if a cell would otherwise push the next out of its place.
func scaleOf(lines []line) (margin, unit float64) {
	const narrowest, least = 0.6, 0.001
	var cells []cell
	margin, edge, fitting := math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, l := range lines {
		cells = append(cells, l.cells...)
		for i, c := range l.cells {
			margin, edge = min(margin, c.left), max(edge, c.right)
			if i+1 < len(l.cells) {
				fitting = min(fitting, (l.cells[i+1].left-c.left)/float64(c.length()+cellSpaces))
			}
		}
	}
	usual := median(cells, func(c cell) float64 { return (c.right - c.left) / float64(c.length()) })
	return margin, max(min(usual, fitting), usual*narrowest, (edge-margin)/maxColumns, least)
}

func median[T any](items []T, measure func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
