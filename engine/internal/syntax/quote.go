package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// quote is one way to delimit a string.
type quote struct {
	opener  string
	closers []string
	// rule turns it into JSON's quote.
	rule rule.ID
	// apostrophe is set where the closer also occurs inside words.
	apostrophe bool
	// long is set where the first closer always ends the string.
	long bool
	// raw is set where a backslash is only itself.
	raw bool
	// entities is set where the whole answer was escaped for HTML.
	entities bool
}

var (
	plainQuote   = &quote{opener: `"`, closers: []string{`"`}}
	escapedQuote = &quote{opener: `\"`, closers: []string{`\"`}, rule: rule.EscapedJSON}
	singleQuote  = &quote{opener: `'`, closers: []string{`'`}, rule: rule.SingleQuotes, apostrophe: true}
	backtick     = &quote{opener: "`", closers: []string{"`"}, rule: rule.JSLiteral}
	// tokenQuote is Gemma's, between which nothing is escaped.
	tokenQuote   = &quote{opener: `<|"|>`, closers: []string{`<|"|>`}, rule: rule.CallSyntax, long: true, raw: true}
	curlyClosers = []string{"”", "“", `"`}
	otherQuotes  = []*quote{
		{opener: `"""`, closers: []string{`"""`}, rule: rule.PythonLiteral, long: true},
		{opener: `'''`, closers: []string{`'''`}, rule: rule.PythonLiteral, long: true},
		plainQuote, singleQuote, escapedQuote, tokenQuote,
		entityQuote("&quot;"), entityQuote("&#34;"), entityQuote("&#x22;"), entityQuote("&#39;"), entityQuote("&#x27;"),
		{opener: `\'`, closers: []string{`\'`}, rule: rule.SingleQuotes, apostrophe: true},
		{opener: "<escape>", closers: []string{"<escape>"}, rule: rule.CallSyntax, long: true, raw: true},
		{opener: `u'`, closers: []string{`'`}, rule: rule.PythonLiteral, apostrophe: true},
		{opener: `u"`, closers: []string{`"`}, rule: rule.PythonLiteral},
		{opener: `r'`, closers: []string{`'`}, rule: rule.PythonLiteral, apostrophe: true, raw: true},
		{opener: `r"`, closers: []string{`"`}, rule: rule.PythonLiteral, raw: true},
		{opener: "«", closers: []string{"»"}, rule: rule.CurlyQuotes},
		{opener: "「", closers: []string{"」"}, rule: rule.CurlyQuotes},
		{opener: "“", closers: curlyClosers, rule: rule.CurlyQuotes},
		{opener: "”", closers: curlyClosers, rule: rule.CurlyQuotes},
		{opener: "„", closers: curlyClosers, rule: rule.CurlyQuotes},
		{opener: "＂", closers: []string{"＂"}, rule: rule.FullWidthPunctuation},
		{opener: "‘", closers: []string{"’", `'`}, rule: rule.CurlyQuotes, apostrophe: true},
		{opener: "’", closers: []string{"’", `'`}, rule: rule.CurlyQuotes, apostrophe: true},
	}
)

func entityQuote(entity string) *quote {
	return &quote{opener: entity, closers: []string{entity}, rule: rule.StrayMarkup, entities: true}
}

// quoteAt returns the quote that opens a string at i, or nil.
func (p *Parser) quoteAt(i int) *quote {
	switch p.At(i) {
	case '"':
		if p.At(i+1) != '"' {
			return plainQuote
		}
	case '`':
		if p.Starts(i, "```") {
			return nil
		}
		return backtick
	case '\'', '\\', 'u', 'r', '<', '&', leadOfLatin1, LeadOfSymbols, leadOfCJK, LeadOfFullWidth:
	default:
		return nil
	}
	for _, q := range otherQuotes {
		if p.Starts(i, q.opener) {
			return q
		}
	}
	return nil
}

// StringAt reports whether a string opens at i.
func (p *Parser) StringAt(i int) bool { return p.quoteAt(i) != nil }

// nextQuote returns the offset and size of the first closer of q at or after from that is
// not escaped, or -1.
func (p *Parser) nextQuote(from int, q *quote) (at, size int) {
	for at = from; ; at++ {
		at, size = p.nextCloser(at, q)
		if at < 0 {
			p.work += len(p.Text) - from
			return -1, 0
		}
		// Inside escaped JSON every backslash is doubled, so the count is halved.
		backslashes := at - from - len(strings.TrimRight(p.Text[from:at], `\`))
		if q == escapedQuote {
			backslashes /= 2
		}
		if backslashes%2 == 0 || q.raw && q.long {
			p.work += at - from
			return at, size
		}
	}
}

func (p *Parser) nextCloser(from int, q *quote) (at, size int) {
	if len(q.closers) == 1 {
		return p.Index(from, q.closers[0]), len(q.closers[0])
	}
	for at = from; p.Has(at); at++ {
		for _, closer := range q.closers {
			if p.Starts(at, closer) {
				return at, len(closer)
			}
		}
	}
	return -1, 0
}

func (p *Parser) runeBefore(i int) rune {
	r, _ := utf8.DecodeLastRuneInString(p.Text[:i])
	return r
}

func (p *Parser) openString(q *quote) {
	if q == plainQuote {
		p.pos++
		return
	}
	p.replace(q.rule, len(q.opener), `"`)
}

// closeString consumes a closer of size bytes, or supplies one if size is 0.
func (p *Parser) closeString(q *quote, size int) {
	switch {
	case size == 0:
		p.insert(rule.MissingQuote, `"`)
	case size == 1 && p.Text[p.pos] == '"':
		p.pos++
	case q == plainQuote:
		p.replace(rule.CurlyQuotes, size, `"`)
	default:
		p.replace(q.rule, size, `"`)
	}
}

// stringValue reads a string, or several joined by +.
func (p *Parser) stringValue(n *tree.Node, q *quote) {
	n.Kind = tree.String
	if end := p.plainStringEnd(p.pos); q == plainQuote && end > 0 && p.endsAtFirstQuote(end) {
		n.Text, p.pos = p.Text[p.pos+1:end], end+1
		return
	}
	start := p.pos
	p.openString(q)
	var joined strings.Builder
	for {
		end := p.stringEnd(q)
		n.Text = p.content(end.at, q, false)
		next := p.joinedStringAt(end.at + end.size)
		if next < 0 || end.size == 0 || end.doubt != "" {
			if joined.Len() > 0 {
				n.Text = joined.String() + n.Text
			}
			p.endString(n, q, end)
			break
		}
		joined.WriteString(n.Text)
		q = p.quoteAt(next)
		p.replace(rule.JoinedStrings, next+len(q.opener)-p.pos, "")
	}
	p.doubtDelimiters(n, q, start)
}

func (p *Parser) endString(n *tree.Node, q *quote, end ending) {
	if end.cutOff {
		rest := p.mark()
		p.pos = len(p.Text)
		p.cutOff("inside a string")
		p.discard(rest, rule.CutOff)
		p.insert(rule.CutOff, `"`)
		return
	}
	if end.doubt != "" {
		p.reading.Rival = p.reading.Rival || end.rival
		problem := edit.Problem{Kind: rule.FaultAmbiguousQuote, Guess: rule.AmbiguousQuote, Offset: end.doubtAt, Message: end.doubt}
		if end.unpaired {
			problem.Choices = stringChoices(rule.AmbiguousQuote, n.Text+p.Text[end.at:end.at+end.size], n.Text)
		}
		p.problem(problem)
	}
	p.closeString(q, end.size)
}

// doubtDelimiters notes the strings whose delimiters may mean something else.
func (p *Parser) doubtDelimiters(n *tree.Node, q *quote, start int) {
	switch {
	case p.stopped:
	case q == backtick && strings.Contains(n.Text, "${"):
		p.problem(edit.Problem{
			Kind: rule.FaultExpression, Reach: rule.ReachValue, Offset: start, Message: edit.Excerpt(n.Text) + " is a template, not a value",
		})
	case strings.Contains(p.Text[start:p.pos], "\n>") && p.QuoteDepth() > 0:
		p.problem(edit.Problem{Kind: rule.FaultSyntax, Offset: start, Message: "a string runs over the lines of a block quote, whose marks may belong to it"})
	case q == escapedQuote && !p.escapedJSON && p.inObject():
		p.problem(edit.Problem{
			Kind: rule.FaultAmbiguousQuote, Reach: rule.ReachValue, Offset: start,
			Choices: stringChoices(rule.AmbiguousQuote, n.Text, `"`+n.Text+`"`),
			Message: "the escaped quotes around " + edit.Excerpt(n.Text) + " could delimit it or belong to it",
		})
	}
}

func stringChoices(r rule.ID, texts ...string) []edit.Choice {
	choices := make([]edit.Choice, len(texts))
	for i, text := range texts {
		choices[i] = edit.Choice{Rule: r, Value: &tree.Node{Kind: tree.String, Text: text}}
	}
	return choices
}

// joinedStringAt returns the offset of the string that a + at or after i joins on, or -1.
func (p *Parser) joinedStringAt(i int) int {
	i = p.SkipSpace(i)
	if p.At(i) != '+' || p.options.Strict {
		return -1
	}
	i = p.SkipSpace(i + 1)
	if p.quoteAt(i) == nil {
		return -1
	}
	return i
}

// QuoteText returns text as a JSON string that is read back as the same text, whatever
// follows its control characters.
func QuoteText(text string) string {
	var out strings.Builder
	for text != "" {
		i := strings.IndexAny(text, "\n\r\t")
		if i < 0 {
			i = len(text)
		}
		plain := tree.Quote(text[:i])
		out.WriteString(plain[1 : len(plain)-1])
		end := min(i+1, len(text))
		out.WriteString(longEscapes(text[i:end]))
		text = text[end:]
	}
	return `"` + out.String() + `"`
}

// Unquote returns the edits that replace the strict JSON string text[start:end] by its content.
func Unquote(text string, start, end int) []edit.Edit {
	edits := []edit.Edit{{Rule: rule.DoubleEncoded, Start: start, End: start + 1}}
	for i := start + 1; i < end-1; i++ {
		if text[i] != '\\' {
			continue
		}
		r, size := tree.Unescape(text[i:])
		e := edit.Edit{Rule: rule.DoubleEncoded, Start: i, End: i + size, Text: string(r)}
		if r == rune(text[i+1]) && size == len(`\"`) {
			e.End, e.Text = i+1, "" // only the backslash goes
		}
		edits, i = append(edits, e), i+size-1
	}
	return append(edits, edit.Edit{Rule: rule.DoubleEncoded, Start: end - 1, End: end})
}
