package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
)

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
