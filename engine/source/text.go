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
	// from is where a scan starts. A list's values mostly stand in order, so it is after the last one found.
	from int
}

// places yields up to so many offsets of wanted, which is not empty.
func (x *textIndex) places(wanted string, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		x.scans++
		if x.scans > mostScans {
			slices.Values(x.lookUp(wanted, most))(yield)
			return
		}
		// A scan stops at each byte that starts what it looks for, and a date's dash is far rarer than its 2.
		year, count := "", 0
		if len(wanted) > len("2006") && wanted[len("2006")] == '-' && lex.IsDigitAt(wanted, 0) {
			year = wanted[:len("2006")]
		}
		for at := range occurrencesFrom(x.text, wanted[len(year):], x.from) {
			if !strings.HasSuffix(x.text[:at], year) {
				continue
			}
			count++
			if !yield(at-len(year)) || count == most {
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
func occurrences(text, wanted string) iter.Seq[int] { return occurrencesFrom(text, wanted, 0) }

// occurrencesFrom is occurrences, but starts at an offset and goes round the end.
func occurrencesFrom(text, wanted string, start int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, stretch := range [...]Span{{start, len(text)}, {0, min(start+len(wanted)-1, len(text))}} {
			for from := stretch.Start; ; from++ {
				i := strings.Index(text[from:stretch.End], wanted)
				if i < 0 {
					break
				}
				from += i
				if !yield(from) {
					return
				}
			}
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
		switch { // most characters need no call
		case 'a' <= r && r <= 'z':
			bare = append(bare, byte(r))
		case 'A' <= r && r <= 'Z':
			bare = append(bare, byte(r-'A'+'a'))
		case r != ' ':
			bare = spelling.AppendBare(bare, r)
		}
		for len(offsets) < len(bare) {
			offsets = append(offsets, int32(i))
		}
	}
	// The scans so far count, since a source that was asked much will be asked more.
	*l = letters{textIndex: textIndex{text: string(bare), scans: s.scans}, offsets: offsets, buffer: bare, built: true}
	return l
}

// span returns the stretch of the source that a stretch of its letters came from.
func (s *Source) span(from, to int) Span {
	start, end := int(s.letters.offsets[from]), int(s.letters.offsets[to-1])
	_, size := lex.RuneAt(s.text, end)
	end += size
	// An accent may be a character of its own.
	for r, size := lex.RuneAt(s.text, end); r >= utf8.RuneSelf && unicode.IsMark(r) && spelling.Bare(string(r)) == ""; r, size = lex.RuneAt(s.text, end) {
		end += size
	}
	return Span{start, end}
}

const (
	// mostPlaces bounds the places at which one text is tried.
	mostPlaces  = 1 << 14
	longestWord = 48
)

// mostPlacesOf counts long text as several, since each try reads all of it.
func mostPlacesOf(text string) int { return mostPlaces/(1+len(text)/longestWord) + 1 }

// findVerbatim finds text that was copied exactly.
func (s *Source) findVerbatim(q *search, text string) {
	if text == "" {
		return
	}
	for at := range s.verbatim.places(text, mostPlacesOf(text)) {
		q.add(s.whole(text, Span{at, at + len(text)}))
		if q.isDone() {
			s.verbatim.from = at + len(text)
			return
		}
	}
}

// findCopy finds text as it is written or, as forms and receipts often have it, in capitals.
func (s *Source) findCopy(q *search, text string) {
	s.findVerbatim(q, text)
	if q.isDone() {
		return
	}
	if capitals := strings.ToUpper(text); capitals != text && !swapsMilliForMega(text, capitals) {
		s.findVerbatim(q, capitals)
	}
}

// findText finds text that is written differently in the source, trying the smallest differences first.
func (s *Source) findText(q *search, text string) {
	if spelling.IsCurrencyCode(text) {
		s.findCurrency(q, text)
	}
	if spelling.IsCodeAndWord(text) {
		q.allows = s.mayBeCurrency
	}
	if q.isDone() || q.goal == anyCopy {
		return
	}
	for match := range s.sameLetters(text) {
		match.Loose = match.Loose || q.goal == everyPlace && !differsOnlyInCase(text, s.textOf(match.Span))
		q.add(match)
		if q.isDone() {
			return
		}
	}
	s.findInColumns(q, text)
	for _, find := range []func(string) Match{s.findReworded, s.findMisread, s.findWrapped, s.findCounted} {
		if !q.first.found() {
			q.add(find(text).loosely())
		}
	}
}

// sameLetters yields the places that have text's letters and figures, whatever the case, accents and other marks.
func (s *Source) sameLetters(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		wanted := spelling.Bare(text)
		if wanted == "" {
			return
		}
		for at := range s.bare().places(wanted, mostPlacesOf(wanted)) {
			span := s.span(at, at+len(wanted))
			match := s.respelled(text, span)
			if match.found() && sameFigures(text, s.textOf(span)) && !yield(match) {
				return
			}
		}
	}
}

// differsOnlyInCase also allows other white space, and other marks at the ends.
func differsOnlyInCase(a, b string) bool {
	words := func(text string) []string { return strings.Fields(strings.TrimFunc(text, isGap)) }
	return slices.EqualFunc(words(a), words(b), strings.EqualFold)
}

// findInColumns finds text that goes on in the cell below. Figures alone do not: they are two rows'.
func (s *Source) findInColumns(q *search, text string) {
	if !strings.ContainsFunc(text, unicode.IsLetter) || !s.hasEnding(spelling.Bare(text)) {
		return
	}
	columns := s.inColumns()
	for match := range columns.sameLetters(text) {
		if found := columns.textOf(match.Span); strings.Contains(found, "\n") && !strings.Contains(found, "\f") {
			q.add(Match{columns.edits.oldSpan(match.Span), true})
		}
		if q.isDone() {
			return
		}
	}
}

// hasEnding spares most false values the reading of columns. A line's end may cut one of their last two pieces, but not both.
func (s *Source) hasEnding(wanted string) bool {
	const piece = 3
	last := len(wanted) - piece
	if last < piece {
		return true
	}
	for _, part := range []string{wanted[last:], wanted[last-piece : last]} {
		for range s.bare().places(part, 1) {
			return true
		}
	}
	return false
}

var (
	umlautsInFull = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue")
	umlautsAsOne  = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")
)

// findReworded finds a name that the source writes with its last part first, as in "Smith, John",
// or with an ampersand, or with ue for ü, and the reverse of each.
func (s *Source) findReworded(text string) Match {
	const mostWords = 4
	// Each wording counts only where the source's stretch shows that it is the one in use.
	type wording struct {
		text string
		fits func(found string) bool
	}
	wordings := []wording{
		{strings.ReplaceAll(text, " and ", " "), func(found string) bool { return strings.Contains(found, "&") }},
		{strings.ReplaceAll(text, "&", " and "), func(string) bool { return true }},
		{umlautsInFull.Replace(text), func(string) bool { return true }},
		{umlautsAsOne.Replace(strings.ToLower(text)), func(found string) bool { return spelling.Bare(umlautsInFull.Replace(found)) == spelling.Bare(text) }},
	}
	if words := strings.Fields(text); len(words) <= mostWords && !strings.ContainsAny(text, lex.Digits) {
		for cut := 1; cut < len(words); cut++ {
			turned := strings.Join(slices.Concat(words[cut:], words[:cut]), " ")
			wordings = append(wordings, wording{turned, func(found string) bool { return strings.Contains(text+found, ",") }})
		}
	}
	for _, other := range wordings {
		if strings.EqualFold(other.text, text) {
			continue
		}
		for match := range s.sameLetters(other.text) {
			if other.fits(s.textOf(match.Span)) {
				return match
			}
		}
	}
	return Match{}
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
		span := s.span(at, at+len(unit))
		before := lex.Before(s.text, span.Start, len(") "))
		_, isLastWord := spelling.NumberWord(lex.Before(s.text, before.Start, 1).Text(s.text)) // as in twenty-two
		if countIn(s.text, before) == count && !isLastWord && s.whole(text, Span{before.Start, span.End}).found() {
			return Match{Span{before.Start, span.End}, true}
		}
	}
	return Match{}
}

// mayBeCurrency is false of a word such as try, unless a figure or a label's colon stands beside it.
func (s *Source) mayBeCurrency(word Span) bool {
	return strings.HasSuffix(strings.TrimRight(s.text[:word.Start], " \t"), ":") ||
		lex.Before(s.text, word.Start, 1).Class == lex.Digit || lex.After(s.text, word.End, 1).Class == lex.Digit
}

// findCurrency finds a currency's signs and names, but not where the word before makes them another's.
func (s *Source) findCurrency(q *search, code string) {
	add := func(span Span) {
		before := lex.Before(s.text, span.Start, 1).Text(s.text)
		if other := spelling.CurrencyOf(before); other == "" || other == code {
			q.add(Match{span, true})
		}
	}
	for _, name := range spelling.CurrencySigns(code) {
		if name == code {
			continue // it has no sign of its own
		}
		if spelling.Bare(name) != "" {
			for match := range s.sameLetters(name) {
				if strings.Count(name, "$") == 0 || strings.HasPrefix(s.text[match.End:], "$") {
					add(match.Span)
				}
				if q.isDone() {
					return
				}
			}
			continue
		}
		for at := range occurrences(s.text, name) {
			if other, named := spelling.DollarAtEnd(s.text[:at+len(name)]); !named || other == code {
				add(Span{at, at + len(name)})
			}
			if q.isDone() {
				return
			}
		}
	}
}

// findPhone finds a telephone number that has its country's code on one side only.
func (s *Source) findPhone(q *search, text string) {
	const lastDigits, longest, mostTries = 7, 32, 256
	wanted, isPhone := spelling.ParsePhone(text)
	if !isPhone {
		return
	}
	for at := range s.bare().places(wanted.National[len(wanted.National)-lastDigits:], mostTries) {
		end := s.span(at, at+lastDigits).End
		line := s.text[max(end-longest, 0):end]
		number := line[len(strings.TrimRight(line, lex.Digits+spelling.PhoneMarks)):]
		if gap := strings.LastIndex(number, "  "); gap >= 0 {
			number = number[gap:]
		}
		number = strings.TrimLeft(number, " .-/)")
		if found, ok := spelling.ParsePhone(number); ok && found.MayBe(wanted) && !lex.IsDigitAt(s.text, end) {
			q.add(Match{Span{end - len(number), end}, true})
		}
	}
}
