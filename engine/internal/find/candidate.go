package find

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Candidate is a value in the response that may be the answer.
type Candidate struct {
	Readings []syntax.Reading
	// Start and End take in the whole of a broken value, not only what could be read.
	Start, End int
	// Sure is set where it can only be meant as JSON, and not as prose with brackets.
	Sure bool
	// Weak is set where it counts only if there is no other candidate.
	Weak bool
	// Faint is set for a list in a line of prose that may be a citation, and so is never the answer.
	// Offered is set where the prose leads up to it as it would to an answer.
	Faint, Offered bool
	// Inline is set where prose shares its line.
	Inline bool
	// Abandoned is set where a string in it never closes and a fenced answer starts there.
	// That answer could as well be part of the string.
	Abandoned bool
}

const scalars = schema.AnyType &^ (schema.Object | schema.Array)

// bracketMayOpen is a quick test that spares the parser most of the brackets in prose.
func (s *Scanner) bracketMayOpen() bool {
	switch c, size := s.Punctuation(s.pos); c {
	case '{':
		if s.opensJSON(s.pos) || s.startsLine(s.pos) {
			return true
		}
		return !s.continuesWord(s.pos) && s.KeyAt(s.Blank(s.pos+size))
	case '[':
		if s.opening || s.opensJSON(s.pos) && (s.wants(schema.Array) || s.holdsObject(s.pos)) {
			return !s.continuesWord(s.pos) || s.holdsObject(s.pos)
		}
		return !s.continuesWord(s.pos) && (s.wants(schema.Array) || s.holdsObject(s.pos))
	}
	return false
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
			return s.QuotedKeyAt(next) || depth > 0 && s.KeyAt(next) || s.StringAt(next) && s.At(next) != '\'' && s.At(next) != '`'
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
		return s.At(s.pos) != '`' && !s.Starts(s.pos, "'''") && !s.Starts(s.pos, `"""`)
	}
	return s.wants(scalars) || len(s.Marks) == 0 && s.ValueAt(s.pos)
}

// Read reads the candidate at a Start sign and moves past it. It reports false for what turns
// out to be prose, which is passed over only as far as it read as JSON.
func (s *Scanner) Read() (Candidate, bool) {
	start, options := s.pos, s.Options
	options.Fenced = s.fenced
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
	if first.Broken {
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
	s.Seek(max(c.End, start+1))
	return c, true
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

// startsSequence reports whether another object follows the one just read, where a list is wanted.
func (s *Scanner) startsSequence(first *syntax.Reading) bool {
	if first.Root.Kind != tree.Object || first.Broken || first.CutOff || s.Options.Hasty || !s.WantsList() {
		return false
	}
	next := s.Blank(first.End)
	if c := s.At(next); c == ',' || c == ';' {
		if c == ',' && s.endsLine(next+1) {
			return true
		}
		next = s.Blank(next + 1)
	}
	return s.At(next) == '{' || s.EllipsisAt(next) || s.LeavesOut(first.End, next)
}

// WantsList reports whether the schema wants a list and no object.
func (s *Scanner) WantsList() bool { return s.Options.Shape.WantsList() }

// weigh sets how much a candidate counts, and reports whether it counts at all.
func (s *Scanner) weigh(c *Candidate, first *syntax.Reading) bool {
	bracket, _ := s.Punctuation(c.Start)
	if bracket != '{' && bracket != '[' {
		return s.weighUnbracketed(c, first)
	}
	root := &first.Root
	alone := s.startsLine(c.Start) && (first.Broken || s.endsLine(c.End))
	c.Sure, c.Inline = s.opensJSON(c.Start), !alone
	switch {
	case c.Sure:
		return true
	case root.Kind == tree.Object && len(root.Children) > 0:
		c.Sure = alone || slices.ContainsFunc(root.Children, func(member tree.Node) bool {
			_, known := s.Options.Shape.PropertyLike(member.Key)
			return known || member.IsContainer()
		})
		c.Weak = !c.Sure
		return c.Sure || len(first.Problems) == 0 && !allBareText(first)
	case bracket == '{':
		return alone && (len(first.Problems) == 0 || first.CutOff || s.opening)
	case usesBareText(first):
		c.Weak, c.Faint, c.Offered = true, len(root.Children) < 2, s.introduced(c.Start) && s.endsLine(c.End)
		return !first.Broken && (c.Offered || alone && !c.Faint)
	case alone, slices.ContainsFunc(root.Children, func(item tree.Node) bool { return item.Kind == tree.Object }) && !first.Broken:
		c.Sure = true
		return !first.Broken || len(root.Children) > 0 || s.opening
	}
	c.Weak, c.Offered = !first.CutOff, s.introduced(c.Start)
	c.Faint = !first.CutOff && (len(root.Children) < 2 || !c.Offered)
	return !first.Broken && (len(root.Children) > 1 || c.Offered)
}

// introduced reports whether a colon, an equals sign, "is" or "are" stands before i.
func (s *Scanner) introduced(i int) bool {
	before := strings.TrimRight(s.Text[:i], " \t*`")
	return slices.ContainsFunc([]string{":", "：", "=", " is", " are"}, func(word string) bool { return strings.HasSuffix(before, word) })
}

func isBareText(e edit.Edit) bool { return e.Rule == rule.BareText || e.Rule == rule.Arithmetic }

func usesBareText(r *syntax.Reading) bool { return slices.ContainsFunc(r.Edits, isBareText) }

func allBareText(r *syntax.Reading) bool {
	count := 0
	for _, e := range r.Edits {
		if isBareText(e) {
			count++
		}
	}
	return count >= len(r.Root.Children)
}

// weighUnbracketed counts a scalar only where it stands alone in the response, a fence or a tag.
func (s *Scanner) weighUnbracketed(c *Candidate, first *syntax.Reading) bool {
	if first.Root.Kind == tree.Object {
		c.Sure = true
		return first.CutOff || first.Broken || len(first.Root.Children) > 1 || s.Text[first.End-1] == '}'
	}
	next := s.SkipSpace(c.End)
	if first.Broken && !slices.ContainsFunc(first.Problems, IsLimit) || s.Has(next) && s.At(next) != '<' && !s.Starts(next, "```") {
		return false
	}
	c.Weak = len(s.Marks) > 0 && s.wants(schema.Object|schema.Array)
	if !usesBareText(first) {
		return true
	}
	// Any refusal would pass for a string, so bare words count only where few can be valid.
	shape := s.Options.Shape
	return !s.wants(schema.Object|schema.Array) && (len(shape.Enum()) > 0 || shape.Format() != "" || !s.wants(schema.String)) &&
		len(first.Root.Text) <= longestBareAnswer && strings.Count(first.Root.Text, " ") <= mostSpacesInBareAnswer
}

const longestBareAnswer, mostSpacesInBareAnswer = 60, 3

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
