package find

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/python"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// nearby is how much prose is read at the start of a response and just before the answer. What lies
// between is working, in which "for example" and "cannot" are about other things.
const nearby = 240

// longestLabel is the most text that may part a sentence from the answer that it leads up to: "JSON:".
const longestLabel = 20

// meanings returns those that count against the answer on either side of it.
func (a *Answer) meanings() phrase.Meaning {
	meanings := phrase.Invented | phrase.Refusal
	switch root := &a.Reading.Root; {
	case a.isKeyless():
		meanings |= phrase.Partial | phrase.Denial
	case isEmpty(root):
		meanings |= phrase.Inability
	case holdsItems(root):
		meanings |= phrase.Partial
	}
	if a.AtLimit {
		meanings |= phrase.Deliberation
	}
	return meanings
}

func isEmpty(n *tree.Node) bool {
	for i := range n.Children {
		if !isEmpty(&n.Children[i]) {
			return false
		}
	}
	return n.Text == ""
}

func holdsItems(n *tree.Node) bool {
	for i := range n.Children {
		if n.Kind == tree.Array || holdsItems(&n.Children[i]) {
			return true
		}
	}
	return false
}

func (a *Answer) wordsBefore() (edit.Problem, bool) {
	if len(a.before) == 0 {
		return edit.Problem{}, false
	}
	meanings, first, last := a.meanings(), a.before[0], a.before[len(a.before)-1]
	if len(last.text) > nearby {
		cut := len(last.text) - nearby
		last = stretch{start: last.start + cut, text: last.text[cut:]}
	}
	if first.start < last.start {
		opening, _, _ := strings.Cut(first.text[:min(len(first.text), nearby, last.start-first.start+longestLabel)], "\n\n")
		for match := range phrase.All(opening, meanings&^phrase.Partial) {
			return objectionTo(first, match), true
		}
	}
	leadIn := phrase.Example
	if a.isKeyless() {
		leadIn |= phrase.OtherList
	}
	if a.leadsUp(last) {
		meanings |= leadIn
	}
	for match := range phrase.All(last.text, meanings) {
		rest := strings.TrimSpace(last.text[match.Offset+len(match.Sentence):])
		if rest == "" || match.Meaning&leadIn == 0 || match.Meaning == phrase.Example && len(rest) < longestLabel {
			return objectionTo(last, match), true
		}
	}
	return edit.Problem{}, false
}

// leadsUp reports whether prose is about the answer, and not about something that stands between them.
func (a *Answer) leadsUp(prose stretch) bool {
	return !slices.ContainsFunc(a.Marks, func(m Mark) bool {
		return m.Start >= prose.end() && m.End <= a.Start && (m.Rule == rule.RivalAnswers || m.Rule == rule.ReasoningBlock)
	})
}

func (a *Answer) wordsAfter() (edit.Problem, bool) {
	if len(a.after) == 0 {
		return a.notice()
	}
	meanings := a.meanings() | phrase.Retraction | phrase.Revision
	for _, prose := range a.after {
		for match := range phrase.All(prose.text, meanings) {
			if match.Meaning != phrase.Revision || a.addsToAnswer(match.Sentence) {
				return objectionTo(prose, match), true
			}
		}
	}
	return a.notice()
}

// isInClause reports whether a clause goes on past a character.
func isInClause(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) || strings.ContainsRune(" '’-`*", r)
}

// denied objects to a value that is part of a clause with a negation, as in: I won't give you {…} since it is not there.
func (a *Answer) denied() (edit.Problem, bool) {
	if a.Enclosed {
		return edit.Problem{}, false
	}
	before, after := a.text[max(0, a.Start-nearby):a.Start], a.text[a.End:min(len(a.text), a.End+nearby)]
	before = before[len(strings.TrimRightFunc(before, isInClause)):]
	after = after[:len(after)-len(strings.TrimLeftFunc(after, isInClause))]
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " `*")); unicode.IsUpper(first) {
		after = "" // a new sentence
	}
	if !phrase.Has(before, phrase.Negation) && !phrase.Has(after, phrase.Negation) {
		return edit.Problem{}, false
	}
	return disowned(a.Start, "the sentence that holds the value denies it: "+edit.Excerpt(strings.TrimSpace(before+"…"+after))), true
}

// notice objects to the words that need no prose: a tag named example, or [Sorry, try again].
func (a *Answer) notice() (edit.Problem, bool) {
	for _, m := range a.Marks {
		opensAround := m.Rule == rule.MarkupTag && m.End <= a.Start && a.text[m.Start+1] != '/' && strings.TrimSpace(a.text[m.End:a.Start]) == ""
		tag := a.text[m.Start:m.End]
		if opensAround && phrase.Has(phrase.KeyWords(tag), phrase.Example|phrase.Invented) {
			return disowned(m.Start, "the tag "+edit.Excerpt(tag)+" makes the value an example"), true
		}
	}
	if strings.HasSuffix(a.text[:a.Start], "~~") && strings.HasPrefix(a.text[a.End:], "~~") && !a.Enclosed {
		return disowned(a.Start, "the value is struck out"), true
	}
	if a.isKeyless() && usesBareText(a.Reading) && phrase.Has(a.text[a.Start:min(a.End, a.Start+nearby)], phrase.Inability|phrase.Refusal) {
		return listInProse(a.Start, "the words in brackets are a notice, and no list"), true
	}
	return edit.Problem{}, false
}

func objectionTo(prose stretch, match phrase.Match) edit.Problem {
	offset, sentence := prose.start+match.Offset, edit.Excerpt(strings.TrimSpace(match.Sentence))
	switch match.Meaning {
	case phrase.Example, phrase.Invented:
		return disowned(offset, "the prose gives the value as an example: "+sentence)
	case phrase.Retraction, phrase.Revision:
		return disowned(offset, "the prose takes the value back, or gives another: "+sentence)
	case phrase.Partial:
		return edit.Problem{
			Kind: rule.FaultLeftOutData, Reach: rule.ReachRest, Guess: rule.LeftOutData, Offset: offset,
			Message: "the prose says that items were left out: " + sentence,
		}
	case phrase.Deliberation:
		return draft(offset)
	case phrase.OtherList, phrase.Denial:
		return listInProse(offset, "the prose says that the list is not the answer: "+sentence)
	}
	return disowned(offset, "the prose says that the model could not answer: "+sentence)
}

// addsToAnswer reports whether a sentence has a figure that the answer lacks, or names one of its keys without that key's value.
func (a *Answer) addsToAnswer(sentence string) bool {
	if a.figures == nil {
		a.figures = map[string]bool{}
		for figure := range figuresIn(a.text[a.Start:a.End]) {
			a.figures[figure] = true
		}
	}
	for figure := range figuresIn(sentence) {
		if !a.figures[figure] {
			return true
		}
	}
	words := " " + strings.ToLower(phrase.KeyWords(sentence)) + " "
	return slices.ContainsFunc(a.members(), func(member tree.Node) bool {
		return member.Kind != tree.Number && !member.IsContainer() && strings.Contains(words, " "+strings.ToLower(phrase.KeyWords(member.Key))+" ") &&
			!strings.Contains(words, strings.ToLower(phrase.KeyWords(member.Text)))
	})
}

// members returns the answer's own members, or the first of very many.
func (a *Answer) members() []tree.Node {
	const mostMembers = 50
	if root := &a.Reading.Root; root.Kind == tree.Object {
		return root.Children[:min(len(root.Children), mostMembers)]
	}
	return nil
}

// figuresIn yields the digits of each number in text, without its marks or the zeros that end a fraction.
func figuresIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		isOther := func(r rune) bool { return (r < '0' || r > '9') && r != '.' && r != ',' }
		for number := range strings.FieldsFuncSeq(text, isOther) {
			if figure := figureOf(number); figure != "" && !yield(figure) {
				return
			}
		}
	}
}

func figureOf(number string) string {
	number = strings.Trim(number, ".,")
	if mark := strings.LastIndexAny(number, ".,"); mark >= 0 && len(number)-mark != len(",000") {
		number = strings.TrimRight(number, "0")
	}
	return strings.ReplaceAll(strings.ReplaceAll(number, ",", ""), ".", "")
}

// Preface returns the objection that the prose before the scanner's position raises to a list that
// starts there, for a caller that cannot wait for its end.
func (s *Scanner) Preface() (edit.Problem, bool) {
	a := s.unreadList(s.pos, s.pos)
	a.before = appendProse(nil, s.Text, 0, s.pos, s.Marks)
	if turn := a.otherTurn(); turn >= 0 {
		return disowned(turn, "the items answer a question that the model made up"), true
	}
	if python.EndsInString(s.Text[:s.pos]) {
		return insidePrinted(s.pos), true
	}
	return a.wordsBefore()
}

// Afterword returns the objection that the prose from start to end raises to a list that is no longer at hand.
func (s *Scanner) Afterword(start, end int) (edit.Problem, bool) {
	if s.SkipSpace(start) >= end {
		return edit.Problem{}, false
	}
	a := s.unreadList(start, end)
	a.after = appendProse(nil, s.Text, start, end, s.Marks)
	return a.wordsAfter()
}

var someList = syntax.Reading{Root: tree.Node{Kind: tree.Array, Children: []tree.Node{
	{Kind: tree.Object, Children: []tree.Node{{Kind: tree.Bool, Text: "true"}}},
}}}

func (s *Scanner) unreadList(at, end int) Answer {
	return Answer{Reading: &someList, Start: at, End: at, Marks: s.Marks, text: s.Text[:end]}
}
