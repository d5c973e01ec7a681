package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/tree"
)

// An object has keys to vouch for it, but any citation or echoed input fits a list of numbers or
// strings. So for such a list, the words around it count.
var (
	// namesOtherList matches the words that lead up to sources, choices, an example or the input.
	namesOtherList = syntax.Pattern(`(?i)(\b(sources?|references?|citations?|footnotes?|see( also)?|e\.g\.|such as|for example|` +
		`one of|(choose|pick|select) from|(allowed|permitted) \w+|(possible|available|valid) (options|choices|values|tags|labels|categories)|` +
		`(expected|required) format|(input|original|given)( list| array)?|\w+ (reviewed|searched|checked|consulted)|` +
		`quellen?|fuentes?|font[ei]s?|bronnen)|(^|[\n.] ?)\W*(the )?(options|choices)|источники?|来源|來源|参考(文献|资料)?|出典|출처)` +
		`( are| is| were| was| include)?[\s:：*=(` + "`" + `]*$`)
	// deniesAnswer matches the usual ways to say that there is nothing to list.
	deniesAnswer = syntax.Pattern(`(?i)\bnone( of \w+( \w+)?)? (\w+ )?(appl|fit|match|found|relevant)|\bnothing (\w+ )?(appl|fit|match|found)|` +
		`\bno (\w+ ){0,3}(found|present|mentioned|identified|detected|appl(y|ies))\b|\bthere (are|were|is|was) no\b|` +
		`\b(answer|output|results?|matches)\W+(none|nothing|n/a)\W*$|` +
		`\b(I|we) (can't|can’t|cannot|couldn't|could not|did not|didn't|(am|are|was|were) (unable|not able) to) |\bI['’]m (sorry|unable)\b|` +
		`\b(aucune?|keine[rs]?|ning[uú]n[oa]?|nessun[oa]?|nenhuma?|no puedo|je ne peux)\b|не могу|не найден|无法|未找到|没有找到|できません|見つかりません`)
	// deniesLess matches a denial of more items, or of certainty.
	deniesLess = syntax.Pattern(`(?i)\b(others?|more|further|else|additional|duplicates?|certain|sure|but here|verify|guarantee|weiteren?|autres?|otr[oa]s?)\b`)
	isNotice   = syntax.Pattern(`(?i)^\[\s*(error|sorry|warning|unable|no|not)\b[^\]]* \w+ \w+`)
	// namesAnswer matches the words that lead up to an answer that replaces an earlier one.
	namesAnswer = syntax.Pattern(`(?i)\b(answer|correction|corrected|actually|final|result|output)\W*[:：]\W*$`)
)

const longestLabel = 40

// isListOfScalars reports whether n is a list that starts with neither a list nor an object, and is not empty.
func isListOfScalars(n *tree.Node) bool {
	return n.Kind == tree.Array && len(n.Children) > 0 && !n.Children[0].IsContainer()
}

// proseBefore returns the last of the text between the latest mark and i.
func (s *Scanner) proseBefore(i, reach int) string {
	start := max(i-reach, 0)
	for _, m := range slices.Backward(s.Marks) {
		if m.End <= i {
			start = max(start, m.End)
			break
		}
	}
	return strings.TrimSpace(s.Text[start:i])
}

// weighLabel makes a list faint if the words that lead up to it call it something else.
func (s *Scanner) weighLabel(c *Candidate, list *tree.Node) {
	if !isListOfScalars(list) {
		return
	}
	if label := s.proseBefore(c.Start, longestLabel); label != "" && namesOtherList(label) {
		c.Weight, c.Offered = Faint, false
	}
}

// CallsAnswer reports whether the words before c call it the answer, or a correction.
func (s *Scanner) CallsAnswer(c *Candidate) bool {
	return namesAnswer(s.proseBefore(c.Start, longestLabel))
}

// Disowns reports whether c is a list of scalars, and the prose says that there is no answer.
func (s *Scanner) Disowns(c *Candidate) bool {
	const reach = 400
	if !isListOfScalars(&c.Readings[0].Root) {
		return false
	}
	end := min(c.End+reach, len(s.Text))
	for _, m := range s.Marks {
		if m.Start >= c.End {
			end = min(end, m.Start)
		}
	}
	prose := s.proseBefore(c.Start, reach) + "\n" + s.Text[c.End:end]
	for sentence := range strings.FieldsFuncSeq(prose, func(r rune) bool { return r == '.' || r == '。' || r == '\n' }) {
		if deniesAnswer(sentence) && !deniesLess(sentence) {
			return true
		}
	}
	return usesBareText(&c.Readings[0]) && isNotice(s.Text[c.Start:c.End])
}
