package find

import (
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/schema"
)

const scalars = schema.AnyType &^ (schema.Object | schema.Array)

// bracketMayOpen is a quick test that spares the parser most of the brackets in prose.
func (s *Scanner) bracketMayOpen() bool {
	switch c, size := s.Punctuation(s.pos); c {
	case '{':
		if s.opensJSON(s.pos) || s.startsLine(s.pos) {
			return true
		}
		return (!s.continuesWord(s.pos) || s.followsToolName(s.pos)) && s.KeyAt(s.Blank(s.pos+size))
	case '[':
		if s.callAt(s.SkipSpace(s.pos + size)) {
			return true
		}
		if s.opening || s.opensJSON(s.pos) && (s.wants(schema.Array) || s.holdsObject(s.pos)) {
			return !s.continuesWord(s.pos) || s.holdsObject(s.pos)
		}
		return !s.continuesWord(s.pos) && (s.wants(schema.Array) || s.holdsObject(s.pos))
	}
	return false
}

// callAt reports whether a Python call with one of the schema's keys stands at i.
func (s *Scanner) callAt(i int) bool {
	end, keyword := s.CallAt(i)
	return end > 0 && syntax.TakesKeyword(s.Options.Shape, keyword)
}

// callOpens reports whether the text opens with such a call, and moves past a print( around it.
func (s *Scanner) callOpens() bool {
	if s.Starts(s.pos, "print(") && s.callAt(s.pos+len("print(")) {
		s.pos += len("print(")
	}
	return s.callAt(s.pos)
}

// followsToolName reports whether the brace at i opens the arguments of Gemma's call:name{…}.
func (s *Scanner) followsToolName(i int) bool {
	const longestName = 100
	before := strings.TrimRightFunc(s.Text[max(i-longestName, 0):i], func(r rune) bool { return !isNotOfName(r) || r == '-' || r == '.' })
	return strings.HasSuffix(before, "call:")
}

// holdsObject reports whether the list at i has an object in it.
func (s *Scanner) holdsObject(i int) bool {
	const reach = 1 << 10
	start := i
	for i-start < reach && s.Has(i) && s.Text[i] != ']' && s.Text[i] != '{' {
		i++
	}
	s.Spend(i - start)
	return s.At(i) == '{'
}

// opensJSON reports whether the brackets at i lead to a quoted key or a string, or
// to any key or value inside a second bracket.
func (s *Scanner) opensJSON(i int) bool {
	for depth := 0; depth <= syntax.MaxDepth; depth++ {
		c, size := s.Punctuation(i)
		next := s.Blank(i + size)
		inner, _ := s.Punctuation(next)
		switch {
		case inner == '{' || inner == '[' && c == '[':
			i = next
		case c == '{':
			return s.QuotedKeyAt(next) || depth > 0 && s.KeyAt(next) || s.doubleQuoteAt(next)
		default:
			return s.StringAt(next) || depth > 0 && (s.ValueAt(next) || inner == ']')
		}
	}
	return true
}

// continuesWord reports whether the bracket at i belongs to what stands before it, as in
// x[0] and \frac{a}{b}.
func (s *Scanner) continuesWord(i int) bool {
	if s.afterMark(i) {
		return false
	}
	r, _ := utf8.DecodeLastRuneInString(s.Text[:i])
	return r < utf8.RuneSelf && spelling.IsWordRune(r) || strings.ContainsRune(`\_^])}`, r)
}

func (s *Scanner) afterMark(i int) bool {
	return i == 0 || len(s.Marks) > 0 && s.Marks[len(s.Marks)-1].End == i
}

// startsLine reports whether no prose stands before i on its line.
func (s *Scanner) startsLine(i int) bool {
	i = len(strings.TrimRight(s.Text[:i], " \t\uFEFF"))
	return s.afterMark(i) || s.Text[i-1] == '\n'
}

// endsLine reports whether no prose stands after i on its line.
func (s *Scanner) endsLine(i int) bool {
	for s.At(i) == ' ' || s.At(i) == '\t' || s.At(i) == ';' {
		i++
	}
	return !s.Has(i) || strings.IndexByte("\r\n<", s.Text[i]) >= 0 || s.Starts(i, "```")
}

// scalarMayOpen reports whether the text opens with a value that has no brackets, or with
// an object that lacks its first.
func (s *Scanner) scalarMayOpen() bool {
	if s.StringAt(s.pos) {
		return (s.At(s.pos) != '`' || len(s.Options.Shape.Enum()) > 0) && !s.Starts(s.pos, "'''") && !s.Starts(s.pos, `"""`)
	}
	return s.wants(scalars) || len(s.Marks) == 0 && s.ValueAt(s.pos)
}

// doubleQuoteAt reports whether a string opens at i with a quote that prose does not put after a brace.
func (s *Scanner) doubleQuoteAt(i int) bool {
	return s.StringAt(i) && s.At(i) != '\'' && s.At(i) != '`'
}
