package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/python"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Answer is a value that fits, in the text that would be dropped for it to pass.
type Answer struct {
	Reading *syntax.Reading
	// Start and End are those of its last copy, which has the model's last word on it.
	Start, End int
	// Marks are the scanner's, with its other copies as RepeatedAnswer and other whole values as RivalAnswers.
	Marks []Mark
	// Enclosed is set where a copy fills a fence or a tag.
	Enclosed bool
	// AtLimit is set where a token limit ended the response.
	AtLimit bool

	text          string
	before, after []stretch
	// figures are those in the answer, once addsToAnswer has asked.
	figures map[string]bool
}

// stretch is a run of prose, between the marks.
type stretch struct {
	start int
	text  string
	// isBlock is set where it fills a fence that names a language.
	isBlock bool
}

func (p stretch) end() int { return p.start + len(p.text) }

func (p stretch) hasWords() bool {
	return p.text != "json" && strings.ContainsFunc(p.text, spelling.IsWordRune)
}

func (a *Answer) hasProse() bool { return len(a.before)+len(a.after) > 0 }

// Objection returns the first reason that the text around an answer keeps it from passing.
// Structure is asked first. Words can only add to what it finds.
func (s *Scanner) Objection(answer Answer) (edit.Problem, bool) {
	if answer.Start == 0 && answer.End == len(s.Text) && answer.Reading.Root.Kind == tree.Object {
		return edit.Problem{}, false
	}
	s.answer = answer
	a := &s.answer
	s.surround(a)
	if turn := a.otherTurn(); turn >= 0 {
		return disowned(turn, "the value belongs to an echoed prompt, or answers a question that the model made up"), true
	}
	if !a.hasProse() {
		return a.notice()
	}
	if problem, found := s.strayData(a); found {
		return problem, true
	}
	for _, test := range proseTests {
		if problem, found := test(a); found {
			return problem, true
		}
	}
	return s.PastLimit()
}

var proseTests = []func(*Answer) (edit.Problem, bool){
	(*Answer).printed, (*Answer).computedOn, (*Answer).unmarkedValue, (*Answer).wordsBefore, (*Answer).wordsAfter, (*Answer).denied,
}

// surround finds the prose on either side of the answer.
func (s *Scanner) surround(a *Answer) {
	s.prose = appendProse(s.prose[:0], s.Text, 0, a.Start, a.Marks)
	count := len(s.prose)
	s.prose = appendProse(s.prose, s.Text, a.End, len(s.Text), a.Marks)
	for _, m := range a.Marks {
		// Second thoughts count as well inside a comment or reasoning, once the answer has been given.
		if m.Start >= a.End && (m.Rule == rule.Comment || m.Rule == rule.ReasoningBlock) {
			start := m.Start + strings.IndexAny(s.Text[m.Start:m.End], ">] ") + 1
			s.prose = append(s.prose, stretch{start: start, text: s.Text[start:m.End]})
		}
	}
	a.text, a.before, a.after = s.Text, s.prose[:count], s.prose[count:]
}

func appendProse(prose []stretch, text string, start, end int, marks []Mark) []stretch {
	var room [8]edit.Edit
	isBlock := false
	for _, e := range Strip(room[:0], text, start, end, marks) {
		if e.Rule == rule.Prose {
			prose = append(prose, stretch{e.Start, text[e.Start:e.End], isBlock})
		}
		isBlock = e.Rule == rule.CodeFence && e.End-e.Start > len("```")
	}
	return prose
}

func disowned(offset int, message string) edit.Problem {
	return edit.Problem{Kind: rule.FaultDisowned, Guess: rule.DisownedAnswer, Offset: offset, Message: message}
}

func draft(offset int) edit.Problem {
	return edit.Problem{
		Kind: rule.FaultCutOff, Guess: rule.UnclosedReasoning, Offset: offset,
		Message: "a token limit ended the response, and the value in its prose may be a draft",
	}
}

func listInProse(offset int, message string) edit.Problem {
	return edit.Problem{Kind: rule.FaultNoJSON, Guess: rule.ListInProse, Offset: offset, Message: message}
}

// isKeyless reports whether the answer is a list of numbers or strings. An object has keys to vouch
// for it, but any citation or echoed input fits such a list.
func (a *Answer) isKeyless() bool {
	root := &a.Reading.Root
	return root.Kind == tree.Array && len(root.Children) > 0 && !root.Children[0].IsContainer()
}

// unmarkedValue objects to a value that only a fence or a tag could set apart from the prose.
func (a *Answer) unmarkedValue() (edit.Problem, bool) {
	wordsBefore, wordsAfter := slices.ContainsFunc(a.before, stretch.hasWords), slices.ContainsFunc(a.after, stretch.hasWords)
	switch {
	case a.Enclosed:
	case a.AtLimit && wordsBefore:
		return draft(len(a.text)), true
	case a.isKeyless() && (wordsBefore || wordsAfter):
		return listInProse(a.Start, "a list of numbers or strings stands in prose, with no fence or tag to show that it is the answer"), true
	}
	return edit.Problem{}, false
}

// printed objects to a value inside something that Python printed, and that could not be read as a reply.
// In a string its backslashes are doubled, and a stop reason beside it may be against it.
func (a *Answer) printed() (edit.Problem, bool) {
	before := a.text[:a.Start]
	inString := python.EndsInString(before)
	isEscaped := inString && strings.Contains(a.text[a.Start:a.End], `\`)
	if isEscaped || (inString || strings.HasSuffix(before, "=")) && namesReason(a.text) {
		return insidePrinted(a.Start), true
	}
	return edit.Problem{}, false
}

var namesReason = syntax.Pattern(`(?i)(finish|stop|done)_?reason('?:|=)`)

func insidePrinted(offset int) edit.Problem {
	return disowned(offset, "the value stands inside something that Python printed, which cannot be read as a whole reply; save replies as JSON")
}

// computedOn objects to a value in a program, unless that only hands a literal on.
func (a *Answer) computedOn() (edit.Problem, bool) {
	indented := a.text[strings.LastIndexByte(a.text[:a.Start], '\n')+1 : a.Start]
	line := strings.TrimSpace(indented)
	isReturned := strings.TrimRight(line, " (") == "return"
	if !isReturned && !strings.HasSuffix(line, "=") && !strings.HasSuffix(line, "(") {
		return edit.Problem{}, false
	}
	code, _, _ := strings.Cut(a.text[a.End:], "```")
	restOfLine, later, _ := strings.Cut(code, "\n")
	switch {
	case isReturned, strings.HasSuffix(line, "=="), followsBranch(a.text[:a.Start-len(indented)], indented):
		return disowned(a.Start, "the value is one that a program may return or compare, and no answer"), true
	case usesBareText(a.Reading):
		return disowned(a.Start, "the value stands in a program, where a word without quotes is a variable"), true
	case continuesExpression(restOfLine), changes(later, assignedName(line)):
		return disowned(a.End, "the program goes on to work with the value"), true
	}
	return edit.Problem{}, false
}

// followsBranch reports whether a line is indented under the head of a block, such as "except ValueError:".
func followsBranch(before, line string) bool {
	head := strings.TrimRight(before, " \r\n")
	return strings.TrimLeft(line, " \t") != line && opensBranch(head[strings.LastIndexByte(head, '\n')+1:])
}

var (
	opensBranch         = syntax.Pattern(`^[\s}]*(if|else|elif|except|catch|case|for|while)\b.*[:{]$`)
	continuesExpression = syntax.Pattern(`^[)\s]*([[+|*]|\.\w|(if|for|or|and) .*\b(else|in)\b|;\s*\w+\s*[[.=])`)
	handsOn             = syntax.Pattern(`(?i)\b(print|pprint|dumps?|stringify|log|marshal\w*|write|return|exports?)\b`)
)

// assignedName returns the variable that a line such as const data: Invoice = assigns to, or "".
func assignedName(line string) string {
	left, _, isAssignment := strings.Cut(line, "=")
	left, _, _ = strings.Cut(left, ":")
	names := strings.FieldsFunc(left, isNotOfName)
	if !isAssignment || len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

func isNotOfName(r rune) bool { return !spelling.IsWordRune(r) && r != '_' }

// changes reports whether code does anything with a variable but print it whole.
func changes(code, name string) bool {
	for line := range strings.Lines(code) {
		isCode := strings.ContainsAny(line, "=([")
		if name == "" || !isCode || !slices.Contains(strings.FieldsFunc(line, isNotOfName), name) {
			continue
		}
		rest := strings.TrimSpace(line[strings.LastIndex(line, name)+len(name):])
		isWhole := rest == "" || strings.IndexByte("),;", rest[0]) >= 0
		if !isWhole || !handsOn(line) {
			return true
		}
	}
	return false
}

// Strip appends the edits that delete all but white space from text[start:end].
// Each of the marks there, which are in order, is deleted under its own rule.
func Strip(edits []edit.Edit, text string, start, end int, marks []Mark) []edit.Edit {
	for _, m := range marks {
		if m.Start >= start && m.End <= end {
			edits = stripProse(edits, text, start, m.Start)
			edits = append(edits, edit.Edit{Rule: m.Rule, Start: m.Start, End: m.End})
			start = m.End
		}
	}
	return stripProse(edits, text, start, end)
}

func stripProse(edits []edit.Edit, text string, start, end int) []edit.Edit {
	for start < end && runs.IsSpace(text[start]) {
		start++
	}
	for start < end && runs.IsSpace(text[end-1]) {
		end--
	}
	r := rule.Prose
	switch prose := text[start:end]; {
	case prose == "":
		return edits
	case strings.TrimLeftFunc(prose, syntax.IsInvisible) == "":
		r = rule.InvisibleCharacter
	case prose == "]]>":
		r = rule.MarkupTag
	}
	return append(edits, edit.Edit{Rule: r, Start: start, End: end})
}
