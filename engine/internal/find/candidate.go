package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Candidate is a value in the response that may be the answer.
type Candidate struct {
	Readings []syntax.Reading
	// Start and End take in the whole of a broken value, not only what could be read.
	Start, End int
	Weight     Weight
	// Offered is set for a list that the prose leads up to as it would to an answer.
	Offered bool
	// Inline is set where prose shares its line.
	Inline bool
	// Enclosed is set where it fills a fence or a tag.
	Enclosed bool
	// Abandoned is set where a string in it never closes and a fenced answer starts there.
	// That answer could as well be part of the string.
	Abandoned bool
}

// Read reads the candidate at a Start sign and moves past it. It reports false for what turns
// out to be prose, which is passed over only as far as it read as JSON.
func (s *Scanner) Read() (Candidate, bool) {
	start, options := s.pos, s.Options
	options.Fenced = s.fenced
	opensBlock := s.opening && s.inBlock()
	c := Candidate{Start: start, Readings: s.Parser.Read(start, options)}
	first := &c.Readings[0]
	if s.startsSequence(first) {
		options.Sequence = true
		c.Readings = s.Parser.Read(start, options)
		first = &c.Readings[0]
	}
	for i := range c.Readings {
		c.End = max(c.End, c.Readings[i].End)
	}
	if !s.weigh(&c, first) {
		if len(first.Problems) > 0 || usesBareText(first) || !first.Root.IsContainer() {
			c.End = start + 1
		}
		s.Seek(c.End)
		return c, false
	}
	if first.Broken && first.IsCall {
		c.End = len(s.Text) // its later arguments must not pass for a call of their own
	} else if first.Broken {
		c.End = s.brokenEnd(start, first.End)
	}
	if len(first.Problems) > 0 {
		if closer := s.reasoningCloserIn(start, c.End); closer >= 0 {
			c.End = closer
		} else if first.Problems[0].Kind == rule.FaultAmbiguousQuote {
			if restart := s.restartIn(start, c.End); restart >= 0 {
				c.End, c.Abandoned = restart, true
			}
		}
	}
	c.Enclosed = opensBlock && s.endsBlock(c.End)
	s.Seek(max(c.End, start+1))
	s.closeFalseStart(&c)
	return c, true
}

// inBlock reports whether the last mark opens a fence or a tag.
func (s *Scanner) inBlock() bool {
	last := len(s.Marks) - 1
	return last >= 0 && (s.Marks[last].Rule == rule.CodeFence || s.Marks[last].Rule == rule.MarkupTag)
}

func (s *Scanner) endsBlock(i int) bool {
	if s.Options.NoLookahead {
		return false
	}
	i = s.Blank(i)
	return s.AtEnd(i) || s.Starts(i, "~~~") || s.Starts(i, "]]>")
}

// restartIn returns the offset of the first line between start and end that opens a fence
// around an object, or -1.
func (s *Scanner) restartIn(start, end int) int {
	for {
		i := strings.Index(s.Text[start:end], "\n```")
		if i < 0 {
			return -1
		}
		start += i + 1
		if next := s.SkipSpace(s.LineEnd(start)); s.At(next) == '{' && s.opensJSON(next) {
			return start
		}
	}
}

// startsSequence reports whether another row follows the one just read, where a list is wanted.
func (s *Scanner) startsSequence(first *syntax.Reading) bool {
	mayBeRow := !first.Broken && !first.CutOff && !first.IsCall
	if !mayBeRow || s.Options.NoLookahead || !s.Options.Shape.WantsList() {
		return false
	}
	opener, _ := s.Punctuation(first.Start)
	items := first.Root.Children
	isRowOfCells := opener == '[' && len(items) > 0 && !items[0].IsContainer() && s.Options.Shape.Item(0).WantsList()
	if first.Root.Kind != tree.Object && !isRowOfCells {
		return false
	}
	if !isRowOfCells {
		opener = '{'
	}
	next := s.Blank(first.End)
	if c := s.At(next); c == ',' || c == ';' {
		if c == ',' && s.endsLine(next+1) {
			return true
		}
		next = s.Blank(next + 1)
	}
	return s.At(next) == opener || s.RowMarkupEnd(first.End, opener) > 0 || s.EllipsisAt(next) || s.LeavesOut(first.End, next)
}

// IsLimit reports whether a problem is that of a text past a limit.
func IsLimit(problem edit.Problem) bool { return problem.Kind == rule.FaultLimit }

// brokenEnd returns where the value at start ends, going by its brackets alone. The parser
// gave up at failedAt.
func (s *Scanner) brokenEnd(start, failedAt int) int {
	depth, inString := 0, false
	if s.StringAt(start) {
		depth = 1
	}
	i := start
	for ; s.Has(i) && (i < failedAt || i == start || depth > 0); i++ {
		switch c := s.Text[i]; {
		case c == '\n':
			inString = false
			if i >= failedAt && s.Starts(s.SkipSpace(i), "```") {
				return i
			}
			i = max(i, s.SkipSpace(i)-1)
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return min(i, len(s.Text))
}

// Fragment returns the offset of text that shows a reading to be only a piece of a larger
// value, or -1: a key before it, the rest of a container after it, or brackets on both sides.
func (s *Scanner) Fragment(r *syntax.Reading) int {
	if key := s.keyBefore(r.Start); key >= 0 {
		return key
	}
	if last := len(s.Marks) - 1; last >= 0 && s.Marks[last].Rule == rule.FalseStart && s.Marks[last].Start == r.End {
		return -1
	}
	closer := s.UnopenedCloser(r.End)
	if closer < 0 && !r.MendsBrackets() {
		return -1
	}
	if closer >= 0 && !s.Starts(closer, "]]>") {
		rest := strings.TrimSpace(s.Text[r.End:closer])
		holdsData := strings.HasSuffix(rest, `"`) || strings.Contains(rest, `":`)
		if r.MendsBrackets() || holdsData || s.endsValue(rest, closer) {
			return s.SkipSpace(r.End)
		}
	}
	return s.unclosedOpener(r.Start)
}

// RunsOn reports whether a colon or a comma follows a value that has problems, so that it more
// likely closed too early than ended.
func (s *Scanner) RunsOn(r *syntax.Reading) bool {
	c, _ := s.Punctuation(s.SkipSpace(r.End))
	return len(r.Problems) > 0 && (c == ':' || c == ',' && r.MendsBrackets())
}

// endsValue reports whether a closer, after the text rest, stands as JSON's do. Prose has square
// brackets that close nothing: (0, 5] and :].
func (s *Scanner) endsValue(rest string, closer int) bool {
	followsValue := s.Text[closer] == '}' || strings.Trim(rest, ",，[]{}") != rest || s.startsLine(closer)
	return followsValue && (s.endsLine(closer+1) || s.At(closer+1) == ',')
}

// keyBefore returns the offset of a quoted key that starts the line or follows a comma, and
// whose colon stands directly before i, or -1.
func (s *Scanner) keyBefore(i int) int {
	before, found := strings.CutSuffix(strings.TrimRight(s.Text[:i], " \t"), `":`)
	if !found {
		return -1
	}
	key := strings.LastIndexAny(before, "\"\n")
	if key < 0 || before[key] != '"' {
		return -1
	}
	before = strings.TrimRight(before[:key], " \t")
	if before != "" && strings.IndexByte("\n,{", before[len(before)-1]) < 0 {
		return -1
	}
	return key
}

// unclosedOpener returns the offset of the last bracket that opens between the last mark and
// end, and does not close there, or -1.
func (s *Scanner) unclosedOpener(end int) int {
	start := 0
	// Reasoning from the very start may rest on a lone closing tag that stood inside the value.
	if len(s.Marks) > 0 && (s.Marks[len(s.Marks)-1].Start > 0 || s.Marks[0].Rule != rule.ReasoningBlock) {
		start = s.Marks[len(s.Marks)-1].End
	}
	s.Spend(max(end-start, 0))
	for i, depth := end-1, 0; i >= start; i-- {
		switch s.Text[i] {
		case '}', ']':
			depth++
		case '{', '[':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return -1
}

// MayBeAnswer judges the candidate at a Start sign by its first bytes, for a caller that
// cannot wait for the rest.
func (s *Scanner) MayBeAnswer() bool {
	bracket, size := s.Punctuation(s.pos)
	if bracket != '{' && bracket != '[' {
		return false
	}
	if s.opensJSON(s.pos) {
		return true
	}
	next := s.Blank(s.pos + size)
	if bracket == '{' {
		return s.KeyAt(next) || s.startsLine(s.pos) && (s.At(next) == '}' || !s.Has(next))
	}
	end := next
	for spelling.IsDigit(s.At(end)) {
		end++
	}
	// A line that starts with [1] or [ ] is a footnote or a checkbox if more follows on it.
	if !s.startsLine(s.pos) {
		return false
	}
	startsList := s.ValueAt(next) || s.At(next) == ']' || !s.Has(next)
	return startsList && (s.At(end) != ']' || s.endsLine(end+1))
}

// ItemEnd returns the end of the list item at the scanner's position, and whether the text
// goes on far enough to show that it is whole.
func (s *Scanner) ItemEnd() (end int, isWhole bool) {
	s.Recycle()
	r := &s.Parser.Read(s.pos, s.Options)[0]
	switch {
	case r.CutOff:
		return max(r.End, s.pos+1), false
	case r.Broken:
		end = max(s.brokenEnd(s.pos, r.End), s.pos+1)
		return end, s.Has(end)
	case r.Root.IsContainer():
		return r.End, true
	}
	// What follows a scalar before the next comma or comment is part of it.
	for end = r.End; s.Has(end) && strings.IndexByte(",]\n", s.Text[end]) < 0 && s.Blank(end) == s.SkipSpace(end); {
		end = max(end+1, min(s.SkipSpace(end), s.LineEnd(end)))
	}
	return end, s.Has(end)
}

// Forget goes on with rest, which is the text from offset on.
func (s *Scanner) Forget(offset int, rest string) {
	s.Replace(rest)
	s.pos, s.Marks = s.pos-offset, s.Marks[:0]
}
