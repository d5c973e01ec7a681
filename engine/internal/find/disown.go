package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/syntax"
)

var (
	// namesOtherList matches the words that lead up to a list of sources or of choices.
	namesOtherList = syntax.Pattern(`(?i)\b(sources?|references?|citations?|footnotes?|see( also)?|e\.g\.|such as|for example|options|choices|` +
		`one of|(choose|pick|select) from|(allowed|permitted|possible|available|valid|supported|accepted) \w+)( are| is| include)?\W*$`)
	// deniesAnswer matches the usual ways to say that there is nothing to list.
	deniesAnswer = syntax.Pattern(`(?i)\bnone( of \w+( \w+)?)? (\w+ )?(appl|fit|match|found|relevant)|\bnothing (\w+ )?(appl|fit|match|found)|` +
		`\bno (\w+ ){0,3}(found|present|mentioned|identified|detected|appl(y|ies))\b|\bthere (are|were|is|was) no\b|` +
		`\b(I|we) (can't|can’t|cannot|couldn't|could not|did not|didn't|(am|are|was|were) (unable|not able) to) |\bI['’]m (sorry|unable)\b`)
	deniesOnlyMore = syntax.Pattern(`(?i)\b(other|others|more|further|else|additional|duplicates?)\b`)
	isNotice       = syntax.Pattern(`(?i)^\[\s*(error|sorry|warning|unable|no|not)\b[^\]]* \w+ \w+`)
)

// Disowns reports whether the words around a list of scalars show that it is not the answer: they
// call it sources or choices, or they say that there is none. An object has keys to vouch for it,
// but any citation fits a list of numbers.
func (s *Scanner) Disowns(c *Candidate) bool {
	const reach = 400
	before, after := s.Text[max(c.Start-reach, 0):c.Start], s.Text[c.End:min(c.End+reach, len(s.Text))]
	for _, m := range s.Marks {
		if m.End <= c.Start {
			before = before[max(len(before)-(c.Start-m.End), 0):]
		} else {
			after = after[:min(len(after), max(m.Start-c.End, 0))]
		}
	}
	if usesBareText(&c.Readings[0]) && isNotice(s.Text[c.Start:c.End]) || before != "" && namesOtherList(before) {
		return true
	}
	for sentence := range strings.FieldsFuncSeq(before+"\n"+after, func(r rune) bool { return r == '.' || r == '\n' }) {
		if deniesAnswer(sentence) && !deniesOnlyMore(sentence) {
			return true
		}
	}
	return false
}
