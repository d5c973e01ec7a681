package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// lookAlikes are the pairs that OCR mistakes for each other, in lower case.
var lookAlikes = [][2]string{
	{"o", "0"}, {"d", "0"}, {"l", "1"}, {"i", "1"}, {"s", "5"}, {"b", "8"}, {"z", "2"}, {"g", "6"}, {"g", "9"},
	{"i", "l"}, {"o", "d"}, {"c", "e"}, {"g", "q"}, {"u", "v"}, {"rn", "m"}, {"vv", "w"},
}

// lettersPerMisreading is how many letters a text needs for each that OCR may have misread.
const lettersPerMisreading = 6

// findMisread finds text in which a few letters differ as OCR confuses them. None may be missing or added.
func (s *Source) findMisread(text string) Match {
	wanted, count := spelling.Bare(text), 0
	for _, r := range wanted {
		if lex.ClassOf(r) != lex.Digit {
			count++
		}
	}
	if count < lettersPerMisreading || isAddress(text) { // with one letter changed, that is someone else's
		return Match{}
	}
	for _, likely := range s.likelyStarts([]rune(wanted)) {
		// An m for an rn moves the letters after it.
		for start := max(likely-1, 0); start <= likely+1 && start < len(s.letters.text); start++ {
			span, mended := s.mend(wanted, start, count/lettersPerMisreading)
			if span.found() && s.respelled(text, span).found() && sameFigures(text, mended) {
				return Match{span, true}
			}
		}
	}
	return Match{}
}

// mend returns the stretch from an offset in the source's letters that is wanted but for so many
// look-alikes, or none, and its text with those put right.
func (s *Source) mend(wanted string, start, allowed int) (Span, string) {
	var mended strings.Builder
	bare, at := s.letters.text, start
	copied := int(s.letters.offsets[start])
	for i := 0; i < len(wanted); {
		if at < len(bare) && wanted[i] == bare[at] {
			i, at = i+1, at+1
			continue
		}
		right, wrong := lookAlike(wanted[i:], bare[at:])
		// A letter among digits is a code's, and it is the model that misread it.
		isInCode := lex.IsDigitAt(wrong, 0) && (lex.IsDigitAt(wanted, i-1) || lex.IsDigitAt(wanted, i+1))
		if right == "" || isInCode || allowed == 0 {
			return Span{}, ""
		}
		misread := s.span(at, at+len(wrong))
		mended.WriteString(s.text[min(copied, misread.Start):misread.Start] + right)
		i, at, copied, allowed = i+len(right), at+len(wrong), misread.End, allowed-1
	}
	span := s.span(start, at)
	return span, mended.String() + s.text[copied:span.End]
}

// lookAlike returns the starts of two texts that OCR confuses, or none.
func lookAlike(a, b string) (startOfA, startOfB string) {
	for _, pair := range lookAlikes {
		for side := range pair {
			if strings.HasPrefix(a, pair[side]) && strings.HasPrefix(b, pair[1-side]) {
				return pair[side], pair[1-side]
			}
		}
	}
	return "", ""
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

// findWrapped finds words that stand in order, with something else where a line ends between two
// of them. That may be the figures beside a table's cell, or the foot of one page and the head of the next.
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
			if span := s.span(from, at); s.respelled(text, span).found() && hasFigures(s.textOf(span), text) {
				return Match{span, true}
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
	const mostFigures, longestHeading = 24, 160
	bare, next := s.letters.text, words[0]
	if isPassage {
		next = strings.Join(words[:min(len(words), 3)], "")
	}
	skipped := strings.Index(bare[at:min(at+longestHeading+len(next), len(bare))], next)
	if skipped < 0 || spelling.IsDigit(next[0]) {
		return -1
	}
	from := s.span(at-1, at).End
	to := int(s.letters.offsets[at+skipped])
	if from > to || edgeAt(s.text, from) == inside || edgeAt(s.text, to) == inside {
		return -1
	}
	between := s.text[from:to]
	areFigures := skipped <= mostFigures && strings.Contains(between, "\n") && !strings.ContainsFunc(between, unicode.IsLetter)
	if areFigures && !isInSentence(between, s.text[to:]) || isPageBreak(between, isPassage) {
		return at + skipped
	}
	return -1
}

// isInSentence tells a figure that belongs to the words around it from the cells of a row. It is alone and no wide
// gap sets it apart. Either prose follows it, or it is a plain count on a line with the words.
func isInSentence(figures, after string) bool {
	line, _, _ := strings.Cut(figures, "\n")
	isCell := strings.ContainsAny(figures, "|\t") || strings.Contains(strings.TrimRight(line, " \r"), "  ")
	if isCell || len(slices.DeleteFunc(strings.Fields(figures), func(word string) bool { return spelling.Bare(word) == "" })) > 1 {
		return false
	}
	next, _, _ := strings.Cut(after[:min(len(after), longestWord)], "\n")
	return isProse(next) || strings.Count(figures, "\n") == 1 && strings.Trim(figures, lex.Digits+" \r\n") == ""
}

// isProse reports whether a line goes on with a sentence. A page's head or foot does not start with a word in small letters.
func isProse(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	word := strings.TrimRight(first, ",;.")
	return strings.EqualFold(word, "not") || word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) && !spelling.IsPageWord(word)
}

// isPageBreak reports whether text runs from the end of a line to the start of a line or a cell, past a form
// feed or the likes of "Page 3". In a passage, which is in no table, a number on a line of its own will do.
func isPageBreak(text string, isPassage bool) bool {
	const lineEnds = "\n\f"
	first, last := strings.IndexAny(text, lineEnds), strings.LastIndexAny(text, lineEnds)
	if first == last || spelling.Bare(text[:first]) != "" ||
		slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(lineEnds, r) }), isProse) {
		return false
	}
	if lead := text[last:]; spelling.Bare(lead) != "" && (isPassage || !strings.HasSuffix(lead, "  ") && !strings.HasSuffix(lead, ",")) {
		return false
	}
	var before lex.Token
	for t := range lex.All(text) {
		if t.Class == lex.Digit && spelling.IsPageWord(before.Text(text)) {
			return true
		}
		before = t
	}
	for line := range strings.Lines(text) {
		if bare := spelling.Bare(line); isPassage && bare != "" && strings.Trim(bare, lex.Digits) == "" {
			return true
		}
	}
	return strings.Contains(text, "\f")
}
