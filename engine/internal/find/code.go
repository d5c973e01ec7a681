package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
)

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
