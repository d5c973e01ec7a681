package find

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// strayData objects to prose that looks like data: text that goes on where the answer ends, or a
// member that it lacks or has with another value.
func (s *Scanner) strayData(a *Answer) (edit.Problem, bool) {
	next := s.SkipSpace(a.End)
	switch {
	case a.Reading.Root.Kind == tree.Array && s.EllipsisAt(next):
		return edit.Problem{
			Kind: rule.FaultLeftOutData, Reach: rule.ReachRest, Guess: rule.LeftOutData, Offset: next,
			Message: "an ellipsis after the list stands for data that was left out",
		}, true
	case s.goesOn(a, next):
		problem := edit.Problem{Kind: rule.FaultSyntax, Guess: rule.LeftOutData, Offset: next, Message: "more data follows where the value seems to end"}
		if a.AtLimit {
			problem.Kind, problem.Guess = rule.FaultCutOff, rule.CutOff
		}
		return problem, true
	case a.followsItem():
		return edit.Problem{
			Kind: rule.FaultSyntax, Guess: rule.LeftOutData, Offset: a.Start, Message: "the value goes on from data that could not be read",
		}, true
	}
	for _, prose := range a.after {
		offset := s.strayMember(a, prose)
		if offset < 0 {
			offset = a.restatement(prose)
		}
		if offset >= 0 {
			line := a.text[offset:min(s.LineEnd(offset), prose.end())]
			return disowned(offset, "the text after the value adds to it or changes it: "+edit.Excerpt(line)), true
		}
	}
	return edit.Problem{}, false
}

// goesOn reports whether the text at next, which follows the answer, would go on with it.
func (s *Scanner) goesOn(a *Answer, next int) bool {
	c, size := s.Punctuation(next)
	mayBeOpen := a.Reading.MendsBrackets() || a.AtLimit
	if c != ',' {
		return mayBeOpen && (c == ':' || s.StringAt(next) && c != '`' || c == '[' && s.opensJSON(next))
	}
	if next = s.Blank(next + size); s.AtEnd(next) {
		return !s.finished(next) && (mayBeOpen || a.Reading.Root.Kind == tree.Array)
	}
	return s.ValueAt(next) && s.At(next) != '`' && !unicode.IsLetter(rune(s.At(next))) || mayBeOpen && (s.KeyAt(next) || s.LineEnd(next) == len(s.Text))
}

func (s *Scanner) finished(at int) bool { return s.Options.Finished || s.Starts(at, "```") }

// followsItem reports whether a comma parts the answer from a bracket or a quote that is in no whole value.
func (a *Answer) followsItem() bool {
	if len(a.before) == 0 {
		return false
	}
	last := a.before[len(a.before)-1]
	text, hasComma := strings.CutSuffix(last.text, ",")
	isAdjacent := strings.TrimSpace(a.text[last.end():a.Start]) == ""
	return isAdjacent && hasComma && (strings.HasSuffix(text, "}") || strings.Contains(text, `":`) && strings.TrimRight(text, `"]`) != text)
}

// strayMember returns the offset in the response of a quoted key in prose whose value the answer does not have, or -1.
func (s *Scanner) strayMember(a *Answer, prose stretch) int {
	const longestKey = 64
	for from := 0; !s.Exhausted(); {
		colon := strings.IndexByte(prose.text[from:], ':')
		if colon < 0 {
			break
		}
		colon += from
		from = colon + 1
		if colon == 0 || prose.text[colon-1] != '"' && prose.text[colon-1] != '\'' {
			continue
		}
		near := max(colon-longestKey, 0)
		opener := strings.LastIndexByte(prose.text[near:colon-1], prose.text[colon-1])
		key, value := prose.start+near+opener, s.SkipSpace(prose.start+from)
		if opener >= 0 && s.ValueAt(value) && s.isStray(a, key, prose.text[near+opener+1:colon-1], value) {
			return key
		}
	}
	return -1
}

func (s *Scanner) isStray(a *Answer, offset int, key string, value int) bool {
	const longestValue = 200
	text := s.Text[value:min(len(s.Text), value+longestValue)]
	isKnown, isSame := false, false
	s.Spend(a.End - a.Start)
	for member := range membersNamed(&a.Reading.Root, key) {
		isKnown, isSame = true, isSame || member.IsContainer() || startsWithValue(text, member)
	}
	_, isWanted := s.Options.Shape.PropertyLike(key)
	before := strings.TrimRight(s.Text[:offset], " \t")
	standsAsMember := strings.IndexByte("\n,{}]", before[len(before)-1]) >= 0
	// Inside a sentence, a key counts only near the answer. Further on, models recite their instructions.
	return !isSame && (standsAsMember || (isKnown || isWanted) && offset-a.End < reach)
}

// membersNamed yields the values that have a key, at any depth.
func membersNamed(root *tree.Node, key string) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		for pending := []*tree.Node{root}; len(pending) > 0; {
			n := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if n.Key == key && n != root && !yield(n) {
				return
			}
			for i := range n.Children {
				pending = append(pending, &n.Children[i])
			}
		}
	}
}

// startsWithValue reports whether text starts with a scalar, in quotes or not.
func startsWithValue(text string, value *tree.Node) bool {
	text = strings.TrimLeft(text, `"'`)
	if value.Kind == tree.Number {
		return figureOf(numberAt(strings.TrimLeft(text, "-$€£"))) == figureOf(strings.TrimPrefix(value.Text, "-"))
	}
	spelled, _, _ := strings.Cut(cmp.Or(value.Text, value.Kind.String()), "\n")
	spelled = spelled[:min(len(spelled), len(text))]
	return strings.EqualFold(text[:len(spelled)], spelled) || value.Text == "" && value.Kind == tree.String
}

func numberAt(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789.,"))]
}

// restatement returns the offset of prose that gives one of the answer's keys another value without
// quoting it, or -1: "the total is 210", or total: 210 in another format.
func (a *Answer) restatement(prose stretch) int {
	isBlock := slices.ContainsFunc(a.Marks, func(m Mark) bool {
		return m.Rule == rule.CodeFence && m.End-m.Start > len("```") && m.End+1 == prose.start
	})
	for _, member := range a.members() {
		if member.IsContainer() || len(member.Key) < 2 || member.Kind != tree.Number && !isBlock {
			continue
		}
		// Without its first letter, a key is found at the start of a sentence too.
		for from := 1; from < len(prose.text); {
			i := strings.Index(prose.text[from:], member.Key[1:])
			if i < 0 {
				break
			}
			start := from + i - 1
			from += i + len(member.Key) - 1
			isKey := strings.EqualFold(prose.text[start:from], member.Key) && (start == 0 || !spelling.IsWordRune(rune(prose.text[start-1])))
			if isKey && givesOtherValue(prose.text[from:], &member) {
				return prose.start + start
			}
		}
	}
	return -1
}

// givesOtherValue reports whether the text after a member's key states a value that is not the member's.
func givesOtherValue(text string, member *tree.Node) bool {
	if member.Kind != tree.Number {
		value, isPair := strings.CutPrefix(text, ": ")
		return isPair && !startsWithValue(value, member)
	}
	start := strings.IndexAny(text[:min(len(text), longestLabel)], "0123456789\n")
	if start <= 0 || text[start] == '\n' {
		return false
	}
	link := text[:start]
	if !strings.ContainsAny(link, ":=") && !strings.ContainsFunc(link, unicode.IsLetter) || !phrase.Has(link, phrase.Statement) {
		return false
	}
	number := numberAt(text[start:])
	stated, own := figureOf(number), figureOf(strings.TrimPrefix(member.Text, "-"))
	// A word after the figure may scale it, and a sum may lead up to the answer's own.
	rest, _, _ := strings.Cut(text[start+len(number):min(len(text), start+len(number)+reach)], "\n")
	isScaled := strings.HasPrefix(strings.TrimRight(own, "0")+"0000", strings.TrimRight(stated, "0")) && strings.ContainsFunc(rest, unicode.IsLetter)
	isWorking := strings.ContainsRune(rest, '=') && slices.Contains(slices.Collect(figuresIn(rest)), own)
	return stated != own && !isScaled && !isWorking
}
