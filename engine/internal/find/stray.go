package find

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// strayData objects to prose that looks like data: text that goes on where the answer ends, or a
// member that it lacks or has with another value.
func (s *Scanner) strayData(a *Answer) (edit.Problem, bool) {
	// What looks like a comment may be prose, so the text is tried from it and from past it.
	next := s.SkipSpace(a.End)
	pastComments := s.Blank(next)
	switch {
	case a.Reading.Root.Kind == tree.Array && s.EllipsisAt(next):
		return edit.Problem{
			Kind: rule.FaultLeftOutData, Reach: rule.ReachRest, Guess: rule.LeftOutData, Offset: next,
			Message: "an ellipsis after the list stands for data that was left out",
		}, true
	case s.goesOn(a, next), pastComments > next && s.goesOn(a, pastComments):
		problem := edit.Problem{Kind: rule.FaultSyntax, Guess: rule.LeftOutData, Offset: next, Message: "more data follows where the value seems to end"}
		if a.AtLimit {
			problem.Kind, problem.Guess = rule.FaultCutOff, rule.CutOff
		}
		return problem, true
	case s.followsData(a):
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
	if len(a.after) == 0 || a.after[0].start > next {
		return false
	}
	c, size := s.Punctuation(next)
	paragraph, _, _ := strings.Cut(a.text[a.End:a.after[0].end()], "\n\n")
	token := s.Blank(next + size)
	first, _ := s.Rune(token)
	// Where the value's end is less sure, less shows that it was not the end.
	mayBeOpen := a.Reading.MendsBrackets() || a.AtLimit
	switch {
	case !nests(paragraph), (a.Reading.MendsBrackets() || s.StringAt(next)) && strings.TrimRight(a.after[0].text, "]}") != a.after[0].text:
		return true
	case a.Reading.IsRows && startsRow(a.text[a.End:a.after[0].end()]), s.startsBareMember(a, next):
		return true
	case c == '[' || c == '{':
		isCitation := spelling.IsDigit(s.At(token)) || first == '^'
		return mayBeOpen || !isCitation && (s.ValueAt(token) || !spelling.IsWordRune(first))
	case c == ':':
		return mayBeOpen || s.ValueAt(token)
	case c != ',':
		return mayBeOpen && s.StringAt(next) && c != '`'
	case s.AtEnd(token):
		return !s.finished(token) && (mayBeOpen || a.Reading.Root.Kind == tree.Array)
	}
	startsClause := first == '`' || spelling.IsWordRune(first) && !s.ValueAt(token) && !s.KeyAt(token)
	return mayBeOpen || !startsClause
}

// startsRow matches a next row's number or bullet, whatever follows that.
var startsRow = syntax.Pattern("^`?[ \\t\\r]*\\n[ \\t]*(\\d+[.)、]|[-*•] )")

// startsBareMember reports whether the words at i are more likely a key without quotes than a label
// such as "Sources:". A token limit may have left only the start of one.
func (s *Scanner) startsBareMember(a *Answer, i int) bool {
	const mostWords = 2
	line := s.Text[i:min(s.LineEnd(i), i+3*longestLabel)]
	if !a.AtLimit && strings.IndexByte(line, ':') < 0 && !strings.Contains(line, "：") {
		return false
	}
	key, value, hasColon := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	key, value = strings.Trim(key, "[]{}"), strings.TrimSpace(value)
	first, _ := utf8.DecodeRuneInString(key)
	if !unicode.IsLetter(first) || len(strings.Fields(key)) > mostWords {
		return false
	}
	isCutShort := a.AtLimit && i+len(line) == len(s.Text) && !strings.Contains(value, " ")
	_, isWanted := s.Options.Shape.PropertyLike(key)
	isLacking := isWanted && !slices.ContainsFunc(a.members(), func(m tree.Node) bool { return spelling.Name(m.Key) == spelling.Name(key) })
	isValue := hasColon && value != "" && s.ValueAt(i+strings.LastIndex(line, value))
	isKey := isLacking || !isWanted && unicode.IsLower(first)
	return isCutShort || isKey && isValue
}

func (s *Scanner) finished(at int) bool { return s.Options.Finished || s.Starts(at, "```") }

// followsData reports whether the answer may go on from a broken value: prose opens an object, has
// brackets that do not nest, or ends as an item does.
func (s *Scanner) followsData(a *Answer) bool {
	if len(a.before) == 0 || a.Enclosed {
		return false
	}
	last := a.before[len(a.before)-1]
	if slices.ContainsFunc(a.before, s.opensObject) {
		return true
	}
	adjoining := a.text[last.start:a.Start]
	if !a.leadsUp(last) {
		return false
	}
	if paragraph := strings.LastIndex(adjoining, "\n\n"); paragraph >= 0 && !a.Reading.MendsBrackets() {
		adjoining = adjoining[paragraph:]
	}
	text, hasComma := strings.CutSuffix(strings.TrimSpace(adjoining), ",")
	endsValue := strings.HasSuffix(text, "}") || strings.Contains(text, `":`) && strings.TrimRight(text, `"]`) != text
	return hasComma && endsValue || !nests(strings.TrimSuffix(adjoining, `\boxed{`))
}

// opensObject reports whether prose has a brace before a key, which is no formula's and no field of a template.
func (s *Scanner) opensObject(prose stretch) bool {
	for i := prose.start; ; i++ {
		brace := strings.IndexByte(s.Text[i:prose.end()], '{')
		if brace < 0 || s.Exhausted() {
			return false
		}
		i += brace
		key := s.Blank(i + 1)
		if !s.continuesWord(i) && (s.StringAt(key) || s.KeyAt(key) || closesBeforeColon(s.Text[key:min(key+longestLabel*2, len(s.Text))])) {
			return true
		}
	}
}

var closesBeforeColon = syntax.Pattern(`^[\pL\d_ ]+[][{}]+[:：] ?[^\r\n]`)

// nests reports whether the brackets and braces in prose pair up, as those of a piece of data would not.
// A parenthesis may pair with a square bracket, as in (0, 5].
func nests(prose string) bool {
	if !strings.ContainsAny(prose, "[]{}") {
		return true
	}
	open := make([]byte, 0, 16)
	for _, c := range []byte(prose) {
		last := len(open) - 1
		switch c {
		case '(', '[', '{':
			open = append(open, c)
		case ')':
			if last >= 0 && open[last] != '{' {
				open = open[:last]
			}
		case ']', '}':
			if last < 0 || (open[last] == '{') != (c == '}') {
				return false
			}
			open = open[:last]
		}
	}
	return !bytes.ContainsAny(open, "[{")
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
		if opener >= 0 && s.isStray(a, key, prose.text[near+opener+1:colon-1], value) {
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
	standsAsMember := strings.IndexByte("\n,{}]", before[len(before)-1]) >= 0 || strings.HasSuffix(before, "*/")
	switch {
	case isSame:
		return false
	case standsAsMember:
		return !isKnown || s.ValueAt(value)
	}
	// Inside a sentence, a key counts only near the answer. Further on, models recite their instructions.
	return (isKnown || isWanted) && s.ValueAt(value) && offset-a.End < nearby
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
	for _, member := range a.members() {
		if member.IsContainer() || len(member.Key) < 2 || member.Kind != tree.Number && !prose.isBlock {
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
	rest, _, _ := strings.Cut(text[start+len(number):min(len(text), start+len(number)+nearby)], "\n")
	isScaled := strings.HasPrefix(strings.TrimRight(own, "0")+"0000", strings.TrimRight(stated, "0")) && strings.ContainsFunc(rest, unicode.IsLetter)
	isWorking := strings.ContainsRune(rest, '=') && slices.Contains(slices.Collect(figuresIn(rest)), own)
	return stated != own && !isScaled && !isWorking
}
