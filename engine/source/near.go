package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// The costs of turning a value's letters into the source's. Text may cost 1 for every
// lettersPerCost of its letters, so a name of under twelve letters must have every one right.
const (
	lookAlikeCost  = 1
	editCost       = 2
	forbidden      = 1 << 20
	lettersPerCost = 6
	// mostDrift bounds how many more letters one side may have, and so the work for each letter.
	mostDrift = 24
)

// findMisspelt finds long text in which a few letters differ, and no digit.
func (s *Source) findMisspelt(wanted string) Match {
	count := 0
	for _, r := range wanted {
		if lex.ClassOf(r) != lex.Digit {
			count++
		}
	}
	allowed := count / lettersPerCost
	if allowed == 0 {
		return Match{}
	}
	return s.nearest(wanted, allowed, forbidden)
}

// nearest returns the stretch of whole words that costs least, if that is within what is allowed.
func (s *Source) nearest(wanted string, allowed, digitCost int) (best Match) {
	a := alignment{wanted: []rune(wanted), drift: min(allowed/editCost+1, mostDrift), digitCost: digitCost}
	for _, start := range s.likelyStarts(a.wanted) {
		if match, cost := s.align(a, start); cost <= allowed {
			best, allowed = match, cost-1
		}
	}
	return best
}

// likelyStarts returns the offsets in the source's letters at which most pieces of wanted line up.
func (s *Source) likelyStarts(wanted []rune) []int {
	const mostPieces, mostPlacesOfPiece, mostStarts = 12, 256, 6
	size := min(max(len(wanted)/3, 2), 6)
	if len(wanted) < size {
		return nil
	}
	var votes []int
	pieces := min(len(wanted)-size+1, mostPieces)
	for i := range pieces {
		from := i * (len(wanted) - size) / max(pieces-1, 1)
		lead := len(string(wanted[:from]))
		for at := range s.bare().places(string(wanted[from:from+size]), mostPlacesOfPiece) {
			votes = append(votes, max(at-lead, 0))
		}
	}
	return commonest(votes, mostStarts)
}

// commonest returns up to so many of the numbers, by how often they occur and then by size. It sorts them.
func commonest(numbers []int, most int) []int {
	slices.Sort(numbers)
	var runs [][]int
	for start, end := 0, 0; start < len(numbers); start = end {
		for end < len(numbers) && numbers[end] == numbers[start] {
			end++
		}
		place := len(runs)
		for place > 0 && len(runs[place-1]) < end-start {
			place--
		}
		runs = slices.Insert(runs, place, numbers[start:end])
		runs = runs[:min(len(runs), most)]
	}
	chosen := make([]int, len(runs))
	for i, run := range runs {
		chosen[i] = run[0]
	}
	return chosen
}

type alignment struct {
	wanted           []rune
	drift, digitCost int
}

// lookAlikes are the pairs that OCR mistakes for each other, in lower case.
const lookAlikes = "o0 d0 l1 i1 s5 b8 z2 g6 g9 il od ce uv "

func (a alignment) change(from, to rune) int {
	if from == to {
		return 0
	}
	for pairs := lookAlikes; pairs != ""; pairs = pairs[3:] {
		if x, y := rune(pairs[0]), rune(pairs[1]); from == x && to == y || from == y && to == x {
			return lookAlikeCost
		}
	}
	return max(a.drop(from), a.drop(to))
}

func (a alignment) drop(r rune) int {
	if '0' <= r && r <= '9' {
		return a.digitCost
	}
	return editCost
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
func (s *Source) align(a alignment, start int) (best Match, least int) {
	type cell struct{ cost, from int }
	window, offsets := s.window(a, start)
	above, row := make([]cell, len(window)+1), make([]cell, len(window)+1)
	for j := range above {
		above[j], row[j] = cell{forbidden, j}, cell{forbidden, j}
		if j < len(window) && j <= 2*a.drift && edgeAt(s.text, int(s.letters.offsets[offsets[j]])) != inside {
			above[j].cost = 0
		}
	}
	first := 0
	for i, r := range a.wanted {
		first = min(max(i+1-a.drift, 0), len(window))
		for j := first; j <= min(i+1+2*a.drift, len(window)); j++ {
			c := cell{above[j].cost + a.drop(r), above[j].from}
			if j > 0 {
				if cost := above[j-1].cost + a.change(r, window[j-1]); cost <= c.cost {
					c = cell{cost, above[j-1].from}
				}
			}
			if j > first && row[j-1].cost+a.drop(window[j-1]) < c.cost {
				c = cell{row[j-1].cost + a.drop(window[j-1]), row[j-1].from}
			}
			row[j] = cell{min(c.cost, forbidden), c.from}
		}
		if first > 0 {
			row[first-1].cost = forbidden
		}
		above, row = row, above
	}
	least = forbidden
	for j := first; j <= len(window); j++ {
		if c := above[j]; c.cost <= least && c.cost < forbidden && c.from < j {
			if from, to := s.span(offsets[c.from], offsets[j]); edgeAt(s.text, to) != inside {
				best, least = Match{Span{from, to}, true}, c.cost
			}
		}
	}
	return best, least
}

// findWrapped finds words that stand in order, with something else where a line ends between two
// of them. That may be the figures beside a table's cell, or in a passage, a page's heading too.
func (s *Source) findWrapped(text string) Match {
	const mostStarts, passage = 64, 12
	var words []string
	for word := range strings.FieldsSeq(text) {
		if bare := spelling.Bare(word); bare != "" {
			words = append(words, bare)
		}
	}
	if len(words) < 2 {
		return Match{}
	}
	lead, isPassage := words[0], len(words) >= passage
	if isPassage {
		lead = strings.Join(words[:3], "")
	}
	for from := range s.bare().places(lead, mostStarts) {
		if at := s.endOfWrapped(from, words, isPassage); at > from {
			if start, end := s.span(from, at); s.whole(text, start, end).found() {
				return Match{Span{start, end}, true}
			}
		}
	}
	return Match{}
}

// endOfWrapped returns the offset in the source's letters at which words end, if they start at
// an offset and have few breaks, or -1.
func (s *Source) endOfWrapped(at int, words []string, isPassage bool) int {
	const wordsPerBreak = 40
	breaksLeft := 2 + len(words)/wordsPerBreak
	for i, word := range words {
		if !strings.HasPrefix(s.letters.text[at:], word) {
			at = s.resumesAt(at, words[i:], isPassage)
			if at < 0 || breaksLeft == 0 {
				return -1
			}
			breaksLeft--
		}
		at += len(word)
	}
	return at
}

// resumesAt returns the offset in the source's letters at which words go on after a break at
// an offset, or -1.
func (s *Source) resumesAt(at int, words []string, isPassage bool) int {
	const longestFigures, longestHeading = 24, 120
	bare, next, reach := s.letters.text, words[0], longestFigures
	if isPassage {
		next, reach = strings.Join(words[:min(len(words), 3)], ""), longestHeading
	}
	skipped := strings.Index(bare[at:min(at+reach+len(next), len(bare))], next)
	if skipped < 0 || spelling.IsDigit(next[0]) {
		return -1
	}
	_, from := s.span(at-1, at)
	to := int(s.letters.offsets[at+skipped])
	if from > to || edgeAt(s.text, from) == inside || edgeAt(s.text, to) == inside {
		return -1
	}
	between := s.text[from:to]
	if isPassage && strings.Count(between, "\n") >= 2 || strings.Contains(between, "\n") && !strings.ContainsFunc(between, unicode.IsLetter) {
		return at + skipped
	}
	return -1
}
