package syntax

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
)

// endSearch walks the quotes in and after a string. It pairs them as a reader would, since
// a string whose inner quotes do not pair up has probably been ended in the wrong place.
type endSearch struct {
	*Parser
	quote   *quote
	start   int
	endings []ending
	// openAt is the quote that opens a quotation not yet closed, strayAt the first that can
	// neither open nor close one, and memberAt the first that seems to start another member.
	// Each is 0 where there is none.
	openAt, strayAt, memberAt int
	// looksClosed is set where the quote at openAt has after it what follows a closing quote.
	looksClosed bool
	// inches is set after a quote that stands alone with reason, as in 27" or the Smiths'.
	inches bool
	// braces counts those that the content before scanned leaves open.
	braces, scanned int
	// curlyOpen is set while it leaves a typographic quotation open. Models close those with a plain quote.
	curlyOpen bool
}

// consider takes the next quote, and reports whether the string could go on past it.
func (s *endSearch) consider(at, size int) bool {
	passed := s.Text[s.scanned:at]
	s.braces += strings.Count(passed, "{") - strings.Count(passed, "}")
	s.noteCurlyQuotes(passed)
	s.scanned = at
	holdsJSON := s.braces > 0
	if next := s.follows(at + size); next != notStructure {
		s.add(ending{at: at, size: size})
		mayCloseQuotation := s.openAt > 0 && (holdsJSON || !s.inObject() || s.closesBracketInside(at, size))
		if next == surelyStructure && !mayCloseQuotation {
			return false
		}
	} else if !holdsJSON && s.openAt == 0 && s.memberAt == 0 && s.inObject() {
		s.considerMember(at)
	}
	s.pair(at, size)
	const mostEndings = 64
	return (s.strayAt == 0 || len(s.endings) == 0) && len(s.endings) < mostEndings
}

func (s *endSearch) noteCurlyQuotes(passed string) {
	for _, r := range passed {
		switch r {
		case '„', '«':
			s.curlyOpen = true
		case '”', '»':
			s.curlyOpen = false
		case '“': // it opens a quotation in English, and closes one in German
			s.curlyOpen = !s.curlyOpen
		}
	}
}

// closesBracketInside reports whether the bracket after the quote at i could be the content's own.
func (s *endSearch) closesBracketInside(at, size int) bool {
	return s.At(at+size) == ']' && strings.Contains(s.Text[s.start:at], "[")
}

// considerMember handles a quote that opens a key after a comma or a line break: the
// string's own closing quote is probably missing.
func (s *endSearch) considerMember(at int) {
	before := strings.TrimRightFunc(s.Text[s.start:at], IsInvisible)
	text := strings.TrimSuffix(strings.TrimSuffix(before, ","), "，")
	startsMember := len(text) < len(before) || strings.Contains(s.Text[s.start+len(before):at], "\n") ||
		strings.HasSuffix(before, "{") || strings.HasSuffix(before, "*/")
	if !startsMember || !s.QuotedKeyAt(at) {
		return
	}
	text = strings.TrimRight(text, " \t\r\n")
	end := ending{at: s.start + len(text)}
	switch last := s.runeBefore(end.at); {
	case s.mayEndSooner(text), s.endsOddly(text):
		end.doubt, end.doubtAt = "the string's closing quote is missing, and has several possible places", end.at
	case last == '”' || last == '“':
		end.doubt, end.doubtAt = "the curly quote could end the string or belong to it", end.at
	}
	s.add(end)
	s.memberAt = at
}

// mayEndSooner reports whether a string that lacks its closing quote has run on over a quote, a
// comment, a member or a closing bracket.
func (s *endSearch) mayEndSooner(text string) bool {
	closesMore := s.braces < 0 || strings.HasSuffix(text, "]") && strings.Count(text, "]") > strings.Count(text, "[")
	return s.inches || closesMore || mayEndInComment(text) || s.holdsMember(s.start, s.start+len(text))
}

// endsOddly reports whether text ends as no string is likely to: with nothing, a brace, a backslash or another kind of quote.
func (s *endSearch) endsOddly(text string) bool {
	return text == "" || strings.HasSuffix(text, "{") || strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "'") && s.quote == plainQuote
}

func (s *endSearch) add(end ending) {
	switch {
	case end.doubt != "":
	case s.strayAt > 0:
		end.doubt, end.doubtAt = "a quote could end its string or belong to it", s.strayAt
	case s.openAt > 0:
		end.doubt, end.doubtAt, end.unpaired = "the string never closes, or a quote inside it has no partner", s.openAt, true
		end.rival = !s.inObject() && s.follows(end.at+end.size) == surelyStructure && s.At(end.at+end.size) == ','
	case s.memberAt > 0:
		end.doubt, end.doubtAt, end.rival = "the string could end before this key, or hold it", s.memberAt, true
	}
	s.endings = append(s.endings, end)
}

// longestOddQuotation bounds one that starts with a space, a comma or a closer, such as ", ".
const longestOddQuotation = 24

// joiningWords stand between two strings in the scripts that have no spaces to show it: "是"或"否".
var joiningWords = strings.Fields("或 或者 或是 还是 還是 和 与 與 及 以及 、 と や か または")

// pair takes a quote as part of the content: it closes a quotation, opens one, or is stray.
func (s *endSearch) pair(at, size int) {
	side := s.sidesOf(at, size)
	switch {
	case s.quote.apostrophe && spelling.IsWordRune(side.before) && spelling.IsWordRune(side.after):
	case s.openAt > 0 && s.isNoQuotation(at, size, side):
		s.strayAt = cmp.Or(s.strayAt, s.openAt)
	case s.openAt > 0 && side.mayClose() && (s.openAt+size != at || !spelling.IsWordRune(side.after)):
		s.openAt = 0
	case s.openAt > 0:
		s.strayAt = cmp.Or(s.strayAt, at)
	case side.before == '\'' && side.after == '\'' && s.quote == plainQuote: // the character itself: '"'
	case s.curlyOpen && !side.leads && s.follows(at+size) != surelyStructure && !s.closesWith(s.At(at+size)):
		s.curlyOpen = false
	case s.standsAlone(side.before, side.after):
		s.inches = true
	case side.mayOpen() && !s.onlyCloses(at, size, side.after):
		s.openAt, s.looksClosed = at, unicode.IsSpace(side.after) || strings.ContainsRune(",，]}", side.after)
	default:
		s.strayAt = cmp.Or(s.strayAt, at)
	}
}

// isNoQuotation reports whether what lies between the open quote and the one at at more likely
// lies between two strings.
func (s *endSearch) isNoQuotation(at, size int, side sides) bool {
	return s.looksClosed && (!side.trails || at-s.openAt > longestOddQuotation || strings.Contains(s.Text[s.openAt:at], "\n")) ||
		slices.Contains(joiningWords, s.Text[min(s.openAt+size, at):at])
}

// sides are the characters on either side of a quote.
type sides struct {
	before, after rune
	// leads is set where before is what precedes an opening quote, and trails where after is what follows a closing one.
	leads, trails bool
}

func (s *endSearch) sidesOf(at, size int) sides {
	before := ' '
	afterEscapedSpace := at-s.start >= len(`\n`) && s.Text[at-2] == '\\' && strings.IndexByte("nrt", s.Text[at-1]) >= 0
	if at > s.start && !afterEscapedSpace {
		before = s.runeBefore(at)
	}
	after, _ := s.Rune(at + size)
	leads := unicode.IsSpace(before) || strings.ContainsRune("([{", before)
	endsWord := spelling.IsWordRune(before) && (unicode.IsPunct(after) || unicode.Is(unicode.Sm, after)) && !strings.ContainsRune("([{", after)
	trails := unicode.IsSpace(after) || strings.ContainsRune(`)]},.;:!?"'`+"`", after) || after == '\\' && !leads || endsWord
	return sides{before, after, leads, trails}
}

func (s sides) mayClose() bool { return !s.leads || s.trails }

func (s sides) mayOpen() bool {
	return s.leads || !s.trails || strings.ContainsRune("=+`*>/", s.before)
}

// onlyCloses reports whether what follows a quote keeps it from opening a quotation: the end of
// the line, structure after an empty string, or code, as in "Hi " + name + "!".
func (s *endSearch) onlyCloses(at, size int, after rune) bool {
	plus := s.SkipSpace(at + size)
	joinsCode := s.At(plus) == '+' && plus > at+size && runs.IsSpace(s.At(plus+1))
	return after == '\n' || after == '\r' || at == s.start && strings.ContainsRune(",，]}", after) || joinsCode
}

// standsAlone reports whether a quote is an inch mark or a possessive. In a list it could
// as well end the item.
func (s *endSearch) standsAlone(before, after rune) bool {
	if !s.inObject() {
		return false
	}
	if s.quote.apostrophe {
		isDecade := before == ' ' && unicode.IsDigit(after) && s.At(s.scanned+len("'90")) == 's'
		return isDecade || unicode.IsLetter(before) && after == ' '
	}
	if after == '"' { // "Monitor 27"", but not "INV-42"" with a closing quote too many
		number := s.Text[max(s.start, s.scanned-len(" 27.5")):s.scanned]
		words := strings.TrimRight(number, "0123456789.")
		return unicode.IsDigit(before) && strings.HasSuffix(words, " ") && (len(number)-len(words) <= 2 || strings.Contains(number, "."))
	}
	return unicode.IsDigit(before) && strings.ContainsRune(" x)-.", after)
}
