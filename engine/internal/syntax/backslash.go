package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// certainty is how sure it is that the backslash of a valid escape was meant as text.
type certainty uint8

const (
	unlikely certainty = iota
	possible
	certain
)

func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }

// evidence is what one string shows of how its backslashes were meant.
type evidence struct {
	raw      string
	gathered bool
	// formulas are the offsets at which formulas begin and end, in turn.
	formulas []int
	// unescaped is set where the string has a backslash that starts no JSON escape, and
	// unescapedWord where one stands between letters, as in a path.
	unescaped, unescapedWord bool
	// escaped is set where a doubled backslash starts a word.
	escaped bool
	// latex is set where this string or an earlier one surely holds LaTeX.
	latex bool
	// environment is set where it has a \begin, inside which \\ ends a row.
	environment bool
	// escapeLetters is the set of letters that follow the backslashes of valid escapes.
	escapeLetters string
	hasSpace      bool
}

// isText judges the valid escape at i, which is one of \n, \r, \t, \b and \f.
func (e *evidence) isText(i int) certainty {
	letter, rest := e.raw[i+1], e.raw[i+2:]
	switch {
	case startsWithDrive(e.raw) && e.driveBefore(len("C:")) >= 0:
		return e.inPath(i)
	case letter == 'b' && e.isBoundedPattern():
		if e.gather(); e.unescaped {
			return certain
		}
		return possible
	case isCommand(letter, rest):
		if found := e.asCommand(i); found != unlikely {
			return found
		}
	case letter == 'b' || letter == 'f':
		if e.gather(); e.unescaped || commandName(rest) != "" && e.inFormula(i) {
			return certain // as in \bword\d: who forgets to escape does not write a backspace
		}
	case hasArgument(rest):
		if e.gather(); e.inFormula(i) && (letter != 'n' || !e.escaped || e.unescaped) {
			return certain // a command that is not in the list
		}
	case letter != 'n' && len(commandName(rest)) > 2 && isLower(rest[0]):
		if e.gather(); e.inFormula(i) && e.latex && !e.escaped {
			return certain // another, beside one that lost its backslash too
		}
	}
	if rest == "" || !isLower(rest[0]) || i == 0 || runs.IsSpace(e.raw[i-1]) {
		return unlikely
	}
	return e.inWord(i)
}

// isBoundedPattern reports whether the string is a regular expression between two word boundaries.
func (e *evidence) isBoundedPattern() bool {
	return len(e.raw) > len(`\b\b`) && strings.HasPrefix(e.raw, `\b`) && strings.HasSuffix(e.raw, `\b`) && !strings.HasPrefix(e.raw, `\b\b`)
}

// meansTwoBackslashes judges the \\ at i. Where the other backslashes are not escaped, it is
// the start of a network path or the end of a row in LaTeX.
func (e *evidence) meansTwoBackslashes(i int) bool {
	rest := e.raw[i+2:]
	if i == 0 && rest != "" && isLetter(rest[0]) {
		e.gather()
		return e.unescapedWord && !e.latex && !strings.Contains(rest, `\\`)
	}
	if rest == "" || !runs.IsSpace(rest[0]) || i > 0 && e.raw[i-1] == '\\' {
		return false
	}
	e.gather()
	return e.environment && (e.unescaped || !e.escaped)
}

// gather reads the whole string once.
func (e *evidence) gather() {
	if e.gathered {
		return
	}
	e.gathered, e.hasSpace = true, strings.Contains(e.raw, " ")
	f := formulaFinder{bounds: e.formulas[:0]}
	for i := 0; i < len(e.raw); i++ {
		switch e.raw[i] {
		case '$':
			i += f.dollar(e.raw, i) - 1
		case '\\':
			i = e.noteBackslash(i, &f)
		}
	}
	e.formulas = f.bounds
}

// noteBackslash notes the backslash at i, and returns the offset of the last byte that it takes.
func (e *evidence) noteBackslash(i int, f *formulaFinder) int {
	doubled := strings.HasPrefix(e.raw[i:], `\\`)
	next := i + 1
	if doubled {
		next++
	}
	if next >= len(e.raw) || e.raw[next] == '\\' {
		return next - 1
	}
	c, name := e.raw[next], commandName(e.raw[next:])
	isControl := !doubled && strings.IndexByte(controlLetters, c) >= 0
	switch {
	case doubled:
		e.escaped = e.escaped || name != ""
	case isControl:
		if strings.IndexByte(e.escapeLetters, c) < 0 {
			e.escapeLetters += string(c)
		}
	case c != '"' && c != '/' && c != '\'' && !startsUnicodeEscape(e.raw[i:]):
		e.unescaped = true
		startsName := len(name) > 1 || c == '.' && commandName(e.raw[next+1:]) != ""
		followsText := i > 0 && !runs.IsSpace(e.raw[i-1])
		e.unescapedWord = e.unescapedWord || startsName && followsText
	}
	if !isControl || commands()[name] {
		takesArgument := name != "" && strings.HasPrefix(e.raw[next+len(name):], "{")
		inFormula := name != "" && f.closer != ""
		e.environment = e.environment || name == "begin"
		opensFormula := f.delimiter(e.raw[next:], i)
		isCommand := takesArgument || inFormula && !isControl || commonCommand(name)
		e.latex = e.latex || opensFormula || isCommand
	}
	return next
}
