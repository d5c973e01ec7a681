package source

import (
	"index/suffixarray"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// textIndex finds strings in a text: by scanning it at first, and then in a suffix array.
type textIndex struct {
	text     string
	scans    int
	suffixes *suffixarray.Index
}

// places yields up to so many offsets of wanted, which is not empty, in order.
func (x *textIndex) places(wanted string, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		x.scans++
		if x.scans > mostScans {
			slices.Values(x.lookUp(wanted, most))(yield)
			return
		}
		count := 0
		for at := range occurrences(x.text, wanted) {
			count++
			if !yield(at) || count == most {
				return
			}
		}
	}
}

func (x *textIndex) lookUp(wanted string, most int) []int {
	if x.suffixes == nil {
		x.suffixes = suffixarray.New([]byte(x.text))
	}
	places := x.suffixes.Lookup([]byte(wanted), most)
	slices.Sort(places)
	return places
}

// occurrences yields each offset of wanted, which is not empty, in text.
func occurrences(text, wanted string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from++ {
			i := strings.Index(text[from:], wanted)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i
		}
	}
}

// letters is a source as spelling.Bare returns it.
type letters struct {
	textIndex
	// offsets gives, for each byte of the text, where its character starts in the source.
	offsets []int32
	// buffer is where the text was built.
	buffer []byte
	built  bool
}

func (s *Source) bare() *letters {
	l := &s.letters
	if l.built {
		return l
	}
	bare, offsets := slices.Grow(l.buffer, len(s.text)), slices.Grow(l.offsets, len(s.text))
	for i, r := range s.text {
		bare = spelling.AppendBare(bare, r)
		for len(offsets) < len(bare) {
			offsets = append(offsets, int32(i))
		}
	}
	// The scans so far count, since a source that was asked much will be asked more.
	*l = letters{textIndex: textIndex{text: string(bare), scans: s.scans}, offsets: offsets, buffer: bare, built: true}
	return l
}

// span returns the stretch of the source that a stretch of its letters came from.
func (s *Source) span(from, to int) (start, end int) {
	start, end = int(s.letters.offsets[from]), int(s.letters.offsets[to-1])
	_, size := lex.RuneAt(s.text, end)
	end += size
	// An accent may be a character of its own.
	for r, size := lex.RuneAt(s.text, end); r >= utf8.RuneSelf && unicode.IsMark(r) && spelling.Bare(string(r)) == ""; r, size = lex.RuneAt(s.text, end) {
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
	last, lastSize := lex.RuneBefore(text, offset)
	next, nextSize := lex.RuneAt(text, offset)
	before, after := lex.ClassOf(last), lex.ClassOf(next)
	var mark rune
	switch {
	case before == lex.Unspaced || after == lex.Unspaced || before == lex.Gap && after == lex.Gap:
		return clean
	case before == after && (unicode.IsUpper(last) || !unicode.IsUpper(next)):
		return inside
	case before == lex.Gap:
		mark, before = last, lex.ClassBefore(text, offset-lastSize)
	case after == lex.Gap:
		mark, after = next, lex.ClassAt(text, offset+nextSize)
	default:
		return joined
	}
	switch {
	case before == lex.Gap || after == lex.Gap:
		return clean
	case before == lex.Digit && after == lex.Digit && mark == '.':
		return inside
	case before == lex.Digit && after == lex.Digit && mark == ',', strings.ContainsRune("-_./@", mark):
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
	if lex.IsDigitAt(s.text, start) && lex.IsDigitAt(text, 0) && !strings.ContainsFunc(text, unicode.IsLetter) {
		base := max(start-longestWord, 0)
		around := s.text[base:min(end+longestWord, len(s.text))]
		from, to := figureAround(around, start-base)
		if figure := around[from:to]; base+to >= end && figure != text && strings.ContainsAny(figure, ".,") && len(amountsOf(figure).Readings) > 0 {
			return Match{}
		}
	}
	return Match{Span{start, end}, worst == joined}
}

const (
	// mostPlaces bounds the places at which one text is tried.
	mostPlaces  = 1 << 14
	longestWord = 48
)

// mostPlacesOf counts long text as several, since each try reads all of it.
func mostPlacesOf(text string) int { return mostPlaces/(1+len(text)/longestWord) + 1 }

// findVerbatim finds text that was copied exactly.
func (s *Source) findVerbatim(text string, g goal) (best Match) {
	if text == "" {
		return best
	}
	for at := range s.verbatim.places(text, mostPlacesOf(text)) {
		best = best.or(s.whole(text, at, at+len(text)))
		if g.isMetBy(best) {
			break
		}
	}
	return best
}

// findCopy finds text as it is written or, as forms and receipts often have it, in capitals.
func (s *Source) findCopy(text string, g goal) Match {
	match := s.findVerbatim(text, g)
	if g.isMetBy(match) {
		return match
	}
	if capitals := strings.ToUpper(text); capitals != text {
		return match.or(s.findVerbatim(capitals, g))
	}
	return match
}

// findText finds text that is written differently in the source, trying the smallest differences first.
func (s *Source) findText(text string, g goal) (match Match) {
	if mayBeCurrency := len(text) == len("USD"); g == anyCopy && !mayBeCurrency {
		return match
	}
	wanted := spelling.Bare(text)
	if wanted == "" {
		return match
	}
	if code, ok := spelling.CurrencyCode(text); ok && code == text {
		match = s.findCurrency(code, g).loosely()
	}
	if !g.isMetBy(match) {
		match = s.findLetters(text, wanted, g).or(match)
	}
	if !match.found() {
		match = s.findReworded(text, g).or(s.findMisspelt(wanted)).loosely()
	}
	if !match.found() {
		match = s.findWrapped(text).or(s.findCounted(text))
	}
	return match
}

func (s *Source) findLetters(text, wanted string, g goal) (best Match) {
	for at := range s.bare().places(wanted, mostPlacesOf(wanted)) {
		start, end := s.span(at, at+len(wanted))
		match := s.whole(text, start, end)
		match.Loose = match.Loose || match.found() && g == bestMatch && !differsOnlyInCase(text, s.text[start:end])
		best = best.or(match)
		if g.isMetBy(best) {
			break
		}
	}
	return best
}

// differsOnlyInCase also allows other white space, and other marks at the ends.
func differsOnlyInCase(a, b string) bool {
	words := func(text string) []string {
		return strings.Fields(strings.TrimFunc(text, func(r rune) bool { return lex.ClassOf(r) == lex.Gap }))
	}
	return slices.EqualFunc(words(a), words(b), strings.EqualFold)
}

// findReworded finds a name that the source writes with its last part first, as in "Smith, John",
// or with an ampersand.
func (s *Source) findReworded(text string, g goal) (best Match) {
	const mostWords = 4
	var others []string
	if words := strings.Fields(text); len(words) <= mostWords && !strings.ContainsAny(text, lex.Digits) {
		for cut := 1; cut < len(words); cut++ {
			others = append(others, strings.Join(slices.Concat(words[cut:], words[:cut]), " "))
		}
	}
	for _, other := range others {
		match := s.findLetters(other, spelling.Bare(other), g)
		if strings.Contains(text, ",") || strings.Contains(s.textOf(match.Span), ",") {
			best = best.or(match)
		}
	}
	if other := strings.ReplaceAll(text, " and ", " "); other != text {
		if match := s.findLetters(other, spelling.Bare(other), g); strings.Contains(s.textOf(match.Span), "&") {
			best = best.or(match)
		}
	}
	if other := strings.ReplaceAll(text, "&", " and "); other != text {
		best = best.or(s.findLetters(other, spelling.Bare(other), g))
	}
	return best
}

// findCounted finds the likes of "2 years" where the source has "two years", and the reverse.
func (s *Source) findCounted(text string) Match {
	const mostDigits, mostTries = 3, 256
	countIn := func(text string, t lex.Token) int {
		if count, ok := spelling.NumberWord(t.Text(text)); ok {
			return count
		}
		return t.Number(text, mostDigits)
	}
	first := lex.After(text, 0, 0)
	count, unit := countIn(text, first), spelling.Bare(text[first.End:])
	if count < 0 || unit == "" || strings.ContainsAny(unit, lex.Digits) {
		return Match{}
	}
	for at := range s.bare().places(unit, mostTries) {
		start, end := s.span(at, at+len(unit))
		before := lex.Before(s.text, start, len(") "))
		_, isLastWord := spelling.NumberWord(lex.Before(s.text, before.Start, 1).Text(s.text)) // as in twenty-two
		if countIn(s.text, before) == count && !isLastWord && s.whole(text, before.Start, end).found() {
			return Match{Span{before.Start, end}, true}
		}
	}
	return Match{}
}

func (s *Source) findCurrency(code string, g goal) Match {
	for _, name := range spelling.CurrencySigns(code) {
		if wanted := spelling.Bare(name); wanted != "" {
			if match := s.findLetters(name, wanted, g); match.found() {
				return match
			}
			continue
		}
		for at := range occurrences(s.text, name) {
			if other, named := spelling.DollarAtEnd(s.text[:at+len(name)]); !named || other == code {
				return Match{Span: Span{at, at + len(name)}}
			}
		}
	}
	return Match{}
}
