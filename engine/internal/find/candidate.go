package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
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
			if inString = false; i >= failedAt && s.Starts(s.SkipSpace(i), "```") {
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
