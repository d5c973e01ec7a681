package syntax

import (
	"sort"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
)

// A backslash before n, r, t, b or f may start an escape, a name in a path or a LaTeX command.
// The rest of its string shows which.

// certainty is how sure it is that the backslash of a valid escape was meant as text.
type certainty uint8

const (
	unlikely certainty = iota
	possible
	certain
)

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
		e.gather()
		if e.unescaped {
			return certain
		}
		return possible
	case isCommand(letter, rest):
		if found := e.asCommand(i); found != unlikely {
			return found
		}
	case letter == 'b' || letter == 'f':
		e.gather()
		if e.unescaped || commandName(rest) != "" && e.inFormula(i) {
			return certain // as in \bword\d: who forgets to escape does not write a backspace
		}
	case hasArgument(rest):
		e.gather()
		if e.inFormula(i) && (letter != 'n' || !e.escaped || e.unescaped) {
			return certain // a command that is not in the list
		}
	case letter != 'n' && len(commandName(rest)) > 2 && runs.IsLower(rest[0]):
		e.gather()
		if e.inFormula(i) && e.latex && !e.escaped {
			return certain // another, beside one that lost its backslash too
		}
	}
	if rest == "" || !runs.IsLower(rest[0]) || i == 0 || runs.IsSpace(e.raw[i-1]) {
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
	if i == 0 && rest != "" && runs.IsLetter(rest[0]) {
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

// startsWithDrive reports whether raw starts as C:\ does, with a single backslash.
func startsWithDrive(raw string) bool {
	return len(raw) >= 3 && runs.IsLetter(raw[0]) && raw[1:3] == `:\` && !strings.HasPrefix(raw[3:], `\`) && !startsUnicodeEscape(raw[2:])
}

func endsWithDriveLetter(text string) bool {
	n := len(text)
	return n >= 2 && text[n-1] == ':' && runs.IsLetter(text[n-2]) && (n == 2 || !runs.IsLetter(text[n-3]))
}

// inPath judges an escape in a string that starts with a drive.
func (e *evidence) inPath(i int) certainty {
	e.gather()
	rest := e.raw[i+2:]
	startsName := rest == "" || runs.IsLower(rest[0]) || spelling.IsDigit(rest[0]) || strings.IndexByte("_-", rest[0]) >= 0
	endsSentence := strings.IndexByte(" .!?,", e.raw[i-1]) >= 0
	// Q:\nwhat is due? and A:\nyes start as a path does.
	const usualDrives = "CDEFcdef"
	unusualDrive := strings.IndexByte(usualDrives, e.raw[0]) < 0 && i == len("A:") && !strings.Contains(rest, `\`)
	hasOneKindOfEscape := !e.unescaped && (e.escapeLetters == "n" || e.escapeLetters == "t")
	mayBeLabel := hasOneKindOfEscape && (e.hasSpace || unusualDrive)
	if startsName && !endsSentence && !e.endsFileName(i) && !mayBeLabel && len(e.raw) > len(`C:\n`) {
		return certain
	}
	return possible
}

const longestPath = 260

// nearDrive reports whether a drive starts the run of text without spaces that holds i.
func (e *evidence) nearDrive(i int) bool { return e.driveBefore(i) >= 0 }

// driveBefore returns the offset of the colon of that drive, or -1.
func (e *evidence) driveBefore(i int) int {
	for j := i; j > max(i-longestPath, 1) && e.raw[j-1] != ' '; j-- {
		if e.raw[j] == '\\' && !strings.HasPrefix(e.raw[j:], `\"`) && endsWithDriveLetter(e.raw[:j]) {
			return j - 1
		}
	}
	return -1
}

// inWord judges an escape that has text on both sides, as each backslash of a path has.
func (e *evidence) inWord(i int) certainty {
	drive := e.driveBefore(i)
	if drive < 0 && !runs.IsLetter(e.raw[i-1]) && !spelling.IsDigit(e.raw[i-1]) && strings.IndexByte(".%)_", e.raw[i-1]) < 0 {
		return unlikely
	}
	e.gather()
	if e.latex {
		return unlikely
	}
	if drive < 0 {
		if e.unescapedWord {
			return possible
		}
		return unlikely
	}
	word, _, _ := strings.Cut(e.raw[drive:min(len(e.raw), i+longestPath)], " ")
	path := evidence{raw: word}
	path.gather()
	switch doubled := strings.HasPrefix(word, `:\\`); {
	case path.unescapedWord && !doubled && e.endsFileName(i):
		return possible
	case path.unescapedWord && !doubled:
		return certain
	case doubled && drive == 1 && !e.hasSpace, !doubled && (len(path.escapeLetters) > 1 || hasExtension(word)):
		return possible
	}
	return unlikely
}

// endsFileName reports whether the \n at i follows a name with an extension, where a line could end.
func (e *evidence) endsFileName(i int) bool {
	const longestExtension = len(".docx")
	return e.raw[i+1] == 'n' && hasExtension(e.raw[max(i-longestExtension, 0):i])
}

func hasExtension(word string) bool {
	word = strings.TrimRight(word, ".,;)")
	dot := strings.LastIndexByte(word, '.')
	extension := word[dot+1:]
	return dot >= 0 && len(extension) >= 2 && len(extension) <= 4 && commandName(extension) == extension
}

// commands are the LaTeX commands that begin as a JSON escape does.
var commands = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(`
		backslash bar barwedge because begin beta beth between bf big bigcap bigcirc bigcup bigg biggl biggr bigl bigodot
		bigoplus bigotimes bigr bigsqcup bigstar bigtriangledown bigtriangleup bigvee bigwedge binom blacksquare
		blacktriangle bm bmod bold boldsymbol bot bowtie box boxed boxplus boxtimes bra braket breve bullet
		fbox flat footnote footnotesize forall frac frak framebox frown
		nabla natural ncong ne nearrow neg neq newcommand newline nexists ngeq ngtr ni nicefrac nleftarrow nleq nless nmid noindent nolimits
		nonumber norm normalsize not notag notin nparallel
		nrightarrow nsim nsubset nsubseteq nsupseteq nu nwarrow
		rangle rbrace rbrack rceil ref renewcommand rfloor rho right rightarrow rightharpoonup rightleftharpoons rm root
		rtimes rule rvert rVert
		tag tan tanh tau tbinom text textbf textcolor textdegree textit textnormal textrm textsf textstyle textsubscript
		textsuperscript texttt tfrac therefore theta thickapprox tilde times tiny to top triangle triangledown
		triangleleft triangleq triangleright twoheadrightarrow`) {
		names[name] = true
	}
	return names
})

// commandName returns the letters at the start of text.
func commandName(text string) string {
	const longerThanAnyCommand = 24
	i := 0
	for i < min(len(text), longerThanAnyCommand) && runs.IsLetter(text[i]) {
		i++
	}
	return text[:i]
}

// isCommand reports whether letter and the letters that start rest are a whole command name.
func isCommand(letter byte, rest string) bool {
	return rest != "" && runs.IsLetter(rest[0]) && commands()[string(letter)+commandName(rest)]
}

func (e *evidence) inFormula(i int) bool { return sort.SearchInts(e.formulas, i+1)%2 == 1 }

// hasArgument reports whether text starts with a word and a brace.
func hasArgument(text string) bool {
	name := commandName(text)
	return len(name) >= len("ext") && strings.HasPrefix(text[len(name):], "{")
}

func (e *evidence) asCommand(i int) certainty {
	e.gather()
	name := commandName(e.raw[i+1:])
	before, after := e.raw[:i], e.raw[i+1+len(name):]
	inFormula := e.inFormula(i)
	if name[0] == 'n' && len(name) == 2 {
		return e.asShortCommand(before, after, inFormula)
	}
	if inFormula || strings.HasPrefix(after, "{") || e.latex || e.unescaped && len(name) > len("not") {
		e.latex = true
		return certain
	}
	return possible
}

// asShortCommand judges \ne, \ni and \nu, which are as often a line that starts with a variable.
func (e *evidence) asShortCommand(before, after string, inFormula bool) certainty {
	startsLine := strings.HasSuffix(before, "$$") || strings.HasSuffix(before, `\[`) || strings.HasSuffix(strings.TrimRight(before, " "), `\\`)
	spaced := strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " =")
	switch {
	case inFormula && startsLine && e.escaped && !e.unescaped:
		return unlikely
	case inFormula && startsLine:
		return possible
	case inFormula, spaced && e.latex:
		return certain
	case spaced:
		return possible
	}
	return unlikely
}

func commonCommand(name string) bool {
	switch name {
	case "cdot", "sqrt", "pi", "le", "leq", "ge", "geq", "div", "approx", "circ", "pm", "infty", "alpha", "equiv", "ldots":
		return true
	}
	return false
}

// formulaFinder pairs the delimiters of LaTeX's formulas.
type formulaFinder struct {
	bounds []int
	// closer ends the formula that begins at start, and is empty outside one.
	closer string
	start  int
	spaced bool
}

func (f *formulaFinder) close(at int) {
	f.bounds, f.closer = append(f.bounds, f.start, at), ""
}

// dollar takes the $ or $$ at i, and returns its size. As in Pandoc, a closing $ hugs its
// formula and has no digit after it, which tells formulas from prices.
func (f *formulaFinder) dollar(raw string, i int) int {
	sign := "$"
	if strings.HasPrefix(raw[i:], "$$") && f.closer != "$" {
		sign = "$$"
	}
	after := raw[i+len(sign):]
	startsPrice := after != "" && spelling.IsDigit(after[0])
	startsVariable := len(after) >= 2 && runs.IsUpper(after[0]) && runs.IsUpper(after[1]) // as in $HOME
	endsPrice := sign == "$" && i > 0 && spelling.IsDigit(raw[i-1])
	switch {
	case f.closer == sign && (sign == "$$" || !startsPrice && !startsVariable && (raw[i-1] != ' ' || f.spaced)):
		f.close(i)
	case !endsPrice && (f.closer == "" || f.closer == "$"):
		f.closer, f.start, f.spaced = sign, i, strings.HasPrefix(after, " ")
	}
	return len(sign)
}

// delimiter takes what follows a backslash at i, and reports whether it closes a formula.
func (f *formulaFinder) delimiter(text string, i int) bool {
	if f.closer != "" && f.closer[0] != '$' && strings.HasPrefix(text, f.closer) {
		f.close(i)
		return true
	}
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"begin{", "end{"}} {
		if strings.HasPrefix(text, pair[0]) && (f.closer == "" || f.closer == "$" && pair[0] != "begin{") {
			f.closer, f.start = pair[1], i
		}
	}
	return false
}
