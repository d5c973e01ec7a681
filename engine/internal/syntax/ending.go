package syntax

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
)

// ending is a place where a string could end.
type ending struct {
	// at and size locate the closing quote. size is 0 where it is missing.
	at, size int
	cutOff   bool
	// doubt says why a string that ends here cannot pass, and doubtAt where.
	doubt   string
	doubtAt int
	// unpaired is set where the closing quote also closes a quotation in the string.
	unpaired bool
	rival    bool
}

func (e ending) isLikely() bool { return e.doubt == "" || e.rival }

// endsAtFirstQuote reports whether a string surely ends at its first quote, which is at i.
func (p *Parser) endsAtFirstQuote(i int) bool {
	if p.options.Strict {
		return true
	}
	if p.options.NoLookahead {
		c := p.At(p.SkipSpace(i + 1))
		return c == ',' || c == '}' || c == ']'
	}
	// Most strings are followed by a comma and a plain key or item.
	if text := p.Text; i+1 < len(text) && text[i+1] == ',' && len(p.frames) > 0 {
		next := runs.SpaceEnd(text, i+2)
		if next < len(text) && text[next] == '"' && (!p.inObject() || strings.HasPrefix(text[runs.PlainEnd(text, next+1):], `":`)) {
			return true
		}
	}
	return p.follows(i+1) == surelyStructure
}

// stringEnd returns where the string whose content starts at p.pos ends in this reading.
func (p *Parser) stringEnd(q *quote) ending {
	at, size := p.nextQuote(p.pos, q)
	if end := p.pathEnd(q, at); end >= 0 {
		return ending{at: end, size: 1}
	}
	if at >= 0 && (q.long || p.surelyEndsString(at+size)) {
		for q.rule == rule.PythonLiteral && q.long && p.At(at+size) == q.opener[0] {
			at++
		}
		return ending{at: at, size: size}
	}
	if end, ok := p.curlyCloser(q, at); ok {
		return end
	}
	s := endSearch{Parser: p, quote: q, start: p.pos, scanned: p.pos, endings: p.endingRoom[:0]}
	first := ending{at: at, size: size}
	for at >= 0 && !p.Exhausted() && s.consider(at, size) {
		at, size = p.nextQuote(at+size, q)
	}
	p.endingRoom = s.endings
	if slices.ContainsFunc(s.endings, ending.isLikely) {
		likely := slices.DeleteFunc(s.endings, func(e ending) bool { return !e.isLikely() })
		choice := p.choose(len(likely))
		if choice > 0 {
			p.reading.laterEnds += likely[choice].at
		}
		return likely[choice]
	}
	if end, ok := p.lostCloser(q, first.at); ok {
		return end
	}
	switch {
	case len(s.endings) > 0:
		return s.endings[0]
	case s.strayAt == first.at && first.at > 0:
		return first // what follows it is the fault
	}
	return ending{at: wholeEscapesEnd(p.Text, p.pos), cutOff: true}
}

// pathEnd returns the offset of the quote that ends a path with a last backslash, "C:\Mail\",
// or -1. limit is the first quote that JSON would not take for escaped.
func (p *Parser) pathEnd(q *quote, limit int) int {
	if q != plainQuote || p.options.Strict || p.options.TrustEscapes || !startsWithDrive(p.Text[p.pos:]) {
		return -1
	}
	end := p.Index(p.pos, `"`)
	couldEnd := func(quote int) bool { return quote >= 0 && p.follows(quote+1) == surelyStructure }
	if end == limit || !couldEnd(end) || couldEnd(limit) {
		return -1
	}
	return end
}

// before returns the content of a string up to limit, or all that is left where limit is -1.
func (p *Parser) before(limit int) string {
	if limit < 0 {
		return p.Text[p.pos:]
	}
	return p.Text[p.pos:limit]
}

// curlyCloser looks before limit for a curly quote that stands where the closing quote is missing.
func (p *Parser) curlyCloser(q *quote, limit int) (ending, bool) {
	if q != plainQuote {
		return ending{}, false
	}
	content := p.before(limit)
	i := p.curlyBeforeStructure(content)
	if i < 0 || hasOpenCurly(content[:i]) {
		return ending{}, false
	}
	// A quote that could end the string too leaves the curly one as text.
	return ending{at: p.pos + i, size: len("”")}, limit < 0 || p.follows(limit+1) == notStructure ||
		p.AfterComma(p.pos+i+len("”")) == limit && p.follows(limit+1) != surelyStructure
}

// lostCloser looks before limit for the end of a string that lacks its closing quote: the
// last closing brackets of an answer that is known to be finished.
func (p *Parser) lostCloser(q *quote, limit int) (ending, bool) {
	if q != plainQuote || len(p.frames) == 0 {
		return ending{}, false
	}
	content := p.before(limit)
	line, _, _ := strings.Cut(content, "\n")
	text := strings.TrimRightFunc(line, func(r rune) bool { return r == '}' || r == ']' || IsInvisible(r) })
	end, closers := p.pos+len(text), 0
	for closers < len(p.frames) && p.At(p.Blank(end)) == p.frames[len(p.frames)-1-closers].closer {
		end, closers = p.Blank(end)+1, closers+1
	}
	end = p.SkipSpace(end)
	endsAnswer := closers == len(p.frames) && p.AtEnd(end) && p.finishedAt(end)
	if endsAnswer && text != "" && !mayHoldMore(text) {
		return ending{at: p.pos + len(text)}, true
	}
	return ending{}, false
}

// mayHoldMore reports whether a string without a closing quote could end sooner than text does.
func mayHoldMore(text string) bool {
	return strings.ContainsAny(text, `{[,，:：\”`) || mayEndInComment(text)
}

// curlyBeforeStructure returns the offset in content, which starts at p.pos, of the first
// curly quote that the rest of the container surely follows, or -1.
func (p *Parser) curlyBeforeStructure(content string) int {
	for i := 0; !p.Exhausted(); i++ {
		next := strings.IndexByte(content[i:], LeadOfSymbols)
		if next < 0 {
			break
		}
		i += next
		isCurly := strings.HasPrefix(content[i:], "”") || strings.HasPrefix(content[i:], "“")
		if isCurly && p.follows(p.pos+i+len("”")) == surelyStructure {
			return i
		}
	}
	return -1
}

// holdsMember reports whether, between start and end, a comma is followed by a key with other
// quotes or none, and a value.
func (p *Parser) holdsMember(start, end int) bool {
	for i := start; i < end; i++ {
		c, size := p.Punctuation(i)
		if c != ',' && c != '\n' {
			continue
		}
		next := p.SkipSpace(i + size)
		if next < end && p.At(next) == '\'' && p.QuotedKeyAt(next) {
			return true
		}
		i = next - 1
		if c != ',' {
			continue
		}
		if key := p.bareKeyEnd(next); key > 0 && key < end && strings.Count(p.Text[next:key], " ") < 2 && p.bareMemberAt(next) {
			return true
		}
	}
	return false
}

func mayEndInComment(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Contains(" "+line, " //") || strings.HasSuffix(line, "*/") || strings.Contains(line, " # ")
}

func hasOpenCurly(text string) bool {
	return strings.Count(text, "“")+strings.Count(text, "„") > strings.Count(text, "”")
}

// surelyEndsString reports whether a string ends with its first quote, which ends at i.
func (p *Parser) surelyEndsString(i int) bool {
	return len(p.frames) == 0 || p.openCalls > 0 && p.closesArgument(i) || p.endsAtFirstQuote(i-1)
}

// following says how much the text after a quote looks like the rest of the container.
type following uint8

const (
	notStructure following = iota
	maybeStructure
	surelyStructure
)

// follows judges the text at i, which is just after a quote.
func (p *Parser) follows(i int) following {
	next, commented := p.blank(i)
	kind := p.structureAt(next, i)
	switch {
	case commented && strings.Count(p.Text[i:next], `"`)%2 == 1:
		return notStructure // what seems a comment holds a string's closing quote: "see "// x"
	case commented && !runs.IsSpace(p.At(i)):
		return min(kind, maybeStructure)
	}
	return kind
}

// structureAt judges the token at i, which only space parts from the quote that ends at from.
func (p *Parser) structureAt(i, from int) following {
	if p.AtEnd(i) || len(p.frames) == 0 {
		return maybeStructure
	}
	switch c, size := p.Punctuation(i); {
	case c == ',' || c == ';':
		return p.structureAfterComma(i + size)
	case p.closesWith(c):
		return p.structureAtCloser(i)
	case c == '+' && p.joinedStringAt(i) >= 0, i > from && p.EllipsisAt(i):
		return maybeStructure
	case p.inObject():
		if p.QuotedKeyAt(i) || p.top().lacksQuotes && p.bareKeyEnd(i) > 0 && strings.Contains(p.Text[from:i], "\n") {
			return surelyStructure
		}
	case c == ':', i > from && p.quoteAt(i) != nil:
		return surelyStructure
	case i > from && p.ValueAt(i):
		return maybeStructure
	}
	return notStructure
}

// AfterComma returns the offset of the token at or after i, past a comma if one is there.
func (p *Parser) AfterComma(i int) int {
	i = p.Blank(i)
	if c, size := p.Punctuation(i); c == ',' {
		return p.Blank(i + size)
	}
	return i
}

func (p *Parser) structureAfterComma(i int) following {
	i = p.Blank(i)
	var sure bool
	switch c, _ := p.Punctuation(i); {
	case c == '}' || c == ']':
		return p.structureAtCloser(i)
	case c == ',':
		sure = !p.inObject()
	case p.inObject():
		sure = p.QuotedKeyAt(i) || p.top().lacksQuotes && p.bareKeyEnd(i) > 0 || p.bareMemberAt(i)
	default:
		sure = p.ValueAt(i)
	}
	if sure {
		return surelyStructure
	}
	return maybeStructure
}

// structureAtCloser judges a run of closing brackets. They are surely structure if they end
// their line, if a comma follows, or if they are the right ones and end the text.
func (p *Parser) structureAtCloser(i int) following {
	areRight := true
	for depth := len(p.frames) - 1; depth >= -MaxDepth; depth-- {
		c, size := p.Punctuation(i)
		if c != '}' && c != ']' && c != ')' {
			break
		}
		areRight = areRight && depth >= 0 && c == p.frames[depth].closer
		end := i + size
		if c := p.At(end); c == '\n' || c == '\r' {
			return surelyStructure
		}
		i = p.Blank(end)
		endsLine := i > end+1 && strings.Contains(p.Text[end:i], "\n")
		if next, _ := p.Punctuation(i); next == ',' || endsLine || areRight && p.AtEnd(i) {
			return surelyStructure
		}
	}
	return maybeStructure
}
