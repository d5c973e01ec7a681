package expect

import (
	"bytes"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
)

// letters is a source as spelling.Bare returns it.
type letters struct {
	bare []byte
	// offsets gives, for each byte of bare, where its character starts in the source.
	offsets []int32
	built   bool
	index   *suffixarray.Index
}

func (s *Source) bare() *letters {
	l := &s.letters
	if l.built {
		return l
	}
	bare, offsets := slices.Grow(l.bare, len(s.text)), slices.Grow(l.offsets, len(s.text))
	for i, r := range s.text {
		for bare = spelling.AppendBare(bare, r); len(offsets) < len(bare); {
			offsets = append(offsets, int32(i))
		}
	}
	l.bare, l.offsets, l.built = bare, offsets, true
	return l
}

// places returns up to so many offsets of wanted in the source's letters, in order.
func (s *Source) places(wanted string, most int) (places []int) {
	l, needle := s.bare(), []byte(wanted)
	if !s.mayScan() {
		if l.index == nil {
			l.index = suffixarray.New(l.bare)
		}
		places = l.index.Lookup(needle, most)
		slices.Sort(places)
		return places
	}
	for from := 0; len(places) < most; from++ {
		i := bytes.Index(l.bare[from:], needle)
		if from += i; i < 0 {
			break
		}
		places = append(places, from)
	}
	return places
}

// span returns the stretch of the source that a stretch of its letters came from.
func (s *Source) span(from, to int) (start, end int) {
	start, end = int(s.letters.offsets[from]), int(s.letters.offsets[to-1])
	_, size := runeAt(s.text, end)
	end += size
	// An accent may be a character of its own.
	for r, size := runeAt(s.text, end); r >= utf8.RuneSelf && unicode.IsMark(r) && spelling.Bare(string(r)) == ""; r, size = runeAt(s.text, end) {
		end += size
	}
	return start, end
}

// edge is how cleanly a text can be cut at an offset.
type edge uint8

const (
	clean edge = iota
	// joined is within a code or an address, as in INV-10, x3 or a@b.
	joined
	// inside is within a word or a number.
	inside
)

func edgeAt(text string, offset int) edge {
	last, lastSize := runeBefore(text, offset)
	next, nextSize := runeAt(text, offset)
	before, after := classOf(last), classOf(next)
	var mark rune
	switch {
	case before == sign || after == sign || before == gap && after == gap:
		return clean
	case before == after && (unicode.IsUpper(last) || !unicode.IsUpper(next)):
		return inside
	case before == gap:
		mark, before = last, classBefore(text, offset-lastSize)
	case after == gap:
		mark, after = next, classAt(text, offset+nextSize)
	default:
		return joined
	}
	switch {
	case before == gap || after == gap:
		return clean
	case before == digit && after == digit && mark == '.':
		return inside
	case before == digit && after == digit && mark == ',', strings.ContainsRune("-_./@", mark):
		return joined
	}
	return clean
}

// whole returns the match for a value's text at a stretch of the source, unless it stands inside
// something longer there.
func (s *Source) whole(text string, start, end int) Match {
	worst := max(edgeAt(s.text, start), edgeAt(s.text, end))
	if worst == inside {
		return Match{}
	}
	// Digits alone are not found in an amount that is another: 250 in 1,250, or 1250 in 12.50.
	if isDigitAt(s.text, start) && isDigitAt(text, 0) && !strings.ContainsFunc(text, unicode.IsLetter) {
		base := max(start-longestWord, 0)
		around := s.text[base:min(end+longestWord, len(s.text))]
		from, to := figureAround(around, start-base)
		if figure := around[from:to]; base+to >= end && figure != text && strings.ContainsAny(figure, ".,") && len(amountsOf(figure).Readings) > 0 {
			return Match{}
		}
	}
	return Match{start, end, worst == joined}
}

const (
	// mostPlaces bounds the places at which one text is tried. Long text counts as several.
	mostPlaces  = 1 << 14
	longestWord = 48
)

// findVerbatim is the short cut for text that was copied exactly.
func (s *Source) findVerbatim(text string) (best Match) {
	if text == "" || !s.mayScan() {
		return best
	}
	return s.scanVerbatim(text)
}

func (s *Source) scanVerbatim(text string) (best Match) {
	tries := 0
	for at := range occurrences(s.text, text) {
		best = best.or(s.whole(text, at, at+len(text)))
		if tries += 1 + len(text)/longestWord; s.settles(best) || tries > mostPlaces {
			break
		}
	}
	return best
}

type question struct {
	text     string
	anyMatch bool
}

func (s *Source) findText(text string) Match {
	asked := question{text, s.anyMatch}
	match, known := s.texts[asked]
	if known {
		return match
	}
	wanted := spelling.Bare(text)
	if wanted == "" && text != "" {
		match = s.scanVerbatim(text)
	}
	if code, ok := spelling.CurrencyCode(text); ok && code == text {
		match = s.findCurrency(code).loosely()
	}
	if wanted != "" && !s.settles(match) {
		match = s.findLetters(text, wanted).or(match)
	}
	if wanted != "" && !match.found() {
		match = s.findReworded(text).or(s.findMisspelt(wanted)).loosely()
	}
	if wanted != "" && !match.found() {
		match = s.findWrapped(text).or(s.findCounted(text))
	}
	if s.scans > mostScans {
		if s.texts == nil {
			s.texts = map[question]Match{}
		}
		s.texts[asked] = match
	}
	return match
}

func (s *Source) findLetters(text, wanted string) (best Match) {
	for _, at := range s.places(wanted, mostPlaces/(1+len(wanted)/longestWord)+1) {
		start, end := s.span(at, at+len(wanted))
		match := s.whole(text, start, end)
		match.Loose = match.Loose || match.found() && !s.anyMatch && !differsOnlyInCase(text, s.text[start:end])
		if best = best.or(match); s.settles(best) {
			break
		}
	}
	return best
}

// differsOnlyInCase also allows other white space, and other marks at the ends.
func differsOnlyInCase(a, b string) bool {
	words := func(text string) []string {
		return strings.Fields(strings.TrimFunc(text, func(r rune) bool { return classOf(r) == gap }))
	}
	return slices.EqualFunc(words(a), words(b), strings.EqualFold)
}

// findReworded finds a name that the source writes with its last part first, as in "Smith, John",
// or with an ampersand.
func (s *Source) findReworded(text string) (best Match) {
	const mostWords = 4
	var others []string
	if words := strings.Fields(text); len(words) <= mostWords && !strings.ContainsAny(text, digits) {
		for cut := 1; cut < len(words); cut++ {
			others = append(others, strings.Join(slices.Concat(words[cut:], words[:cut]), " "))
		}
	}
	for _, other := range others {
		match := s.findLetters(other, spelling.Bare(other))
		if strings.Contains(text, ",") || strings.Contains(s.text[match.Start:match.End], ",") {
			best = best.or(match)
		}
	}
	if other := strings.ReplaceAll(text, " and ", " "); other != text {
		if match := s.findLetters(other, spelling.Bare(other)); strings.Contains(s.text[match.Start:match.End], "&") {
			best = best.or(match)
		}
	}
	if other := strings.ReplaceAll(text, "&", " and "); other != text {
		best = best.or(s.findLetters(other, spelling.Bare(other)))
	}
	return best
}

// findCounted finds the likes of "2 years" where the source has "two years", and the reverse.
func (s *Source) findCounted(text string) Match {
	const mostDigits, mostTries = 3, 256
	countIn := func(text string, t token) int {
		if count, ok := spelling.NumberWord(t.word(text)); ok {
			return count
		}
		return numberIn(text, t, mostDigits)
	}
	first := tokenAfter(text, 0, 0)
	count, unit := countIn(text, first), spelling.Bare(text[first.end:])
	if count < 0 || unit == "" || strings.ContainsAny(unit, digits) {
		return Match{}
	}
	for _, at := range s.places(unit, mostTries) {
		start, end := s.span(at, at+len(unit))
		before := tokenBefore(s.text, start, len(") "))
		_, isLastWord := spelling.NumberWord(tokenBefore(s.text, before.start, 1).word(s.text)) // as in twenty-two
		if countIn(s.text, before) == count && !isLastWord && s.whole(text, before.start, end).found() {
			return Match{before.start, end, true}
		}
	}
	return Match{}
}

func (s *Source) findCurrency(code string) Match {
	for _, name := range spelling.CurrencySigns(code) {
		if wanted := spelling.Bare(name); wanted != "" {
			if match := s.findLetters(name, wanted); match.found() {
				return match
			}
			continue
		}
		for at := range occurrences(s.text, name) {
			if other, named := spelling.DollarAtEnd(s.text[:at+len(name)]); !named || other == code {
				return Match{Start: at, End: at + len(name)}
			}
		}
	}
	return Match{}
}
