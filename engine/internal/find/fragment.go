package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
)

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
	if before = strings.TrimRight(before[:key], " \t"); before != "" && strings.IndexByte("\n,{", before[len(before)-1]) < 0 {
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
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
