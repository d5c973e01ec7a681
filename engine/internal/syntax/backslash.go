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

// backslashes is what one string shows of how its backslashes were meant.
type backslashes struct {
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
func (b *backslashes) isText(i int) certainty {
	letter, rest := b.raw[i+1], b.raw[i+2:]
	switch {
	case startsWithDrive(b.raw) && b.driveBefore(len("C:")) >= 0:
		return b.inPath(i)
	case letter == 'b' && b.isBoundedPattern():
		b.gather()
		if b.unescaped {
			return certain
		}
		return possible
	case isCommand(letter, rest):
		if found := b.asCommand(i); found != unlikely {
			return found
		}
	case letter == 'b' || letter == 'f':
		b.gather()
		if b.unescaped || commandName(rest) != "" && b.inFormula(i) {
			return certain // as in \bword\d: who forgets to escape does not write a backspace
		}
	case hasArgument(rest):
		b.gather()
		if b.inFormula(i) && (letter != 'n' || !b.escaped || b.unescaped) {
			return certain // a command that is not in the list
		}
	case letter != 'n' && len(commandName(rest)) > 2 && runs.IsLower(rest[0]):
		b.gather()
		if b.inFormula(i) && b.latex && !b.escaped {
			return certain // another, beside one that lost its backslash too
		}
	}
	if rest == "" || !runs.IsLower(rest[0]) || i == 0 || runs.IsSpace(b.raw[i-1]) {
		return unlikely
	}
	return b.inWord(i)
}

// isBoundedPattern reports whether the string is a regular expression between two word boundaries.
func (b *backslashes) isBoundedPattern() bool {
	return len(b.raw) > len(`\b\b`) && strings.HasPrefix(b.raw, `\b`) && strings.HasSuffix(b.raw, `\b`) && !strings.HasPrefix(b.raw, `\b\b`)
}

// meansTwoBackslashes judges the \\ at i. Where the other backslashes are not escaped, it is
// the start of a network path or the end of a row in LaTeX.
func (b *backslashes) meansTwoBackslashes(i int) bool {
	rest := b.raw[i+2:]
	if i == 0 && rest != "" && runs.IsLetter(rest[0]) {
		b.gather()
		return b.unescapedWord && !b.latex && !strings.Contains(rest, `\\`)
	}
	if rest == "" || !runs.IsSpace(rest[0]) || i > 0 && b.raw[i-1] == '\\' {
		return false
	}
	b.gather()
	return b.environment && (b.unescaped || !b.escaped)
}

var formulaSigns = runs.SetOf(`$\`)

// gather reads the whole string once.
func (b *backslashes) gather() {
	if b.gathered {
		return
	}
	b.gathered, b.hasSpace = true, strings.Contains(b.raw, " ")
	f := formulaFinder{bounds: b.formulas[:0]}
	for i := formulaSigns.Next(b.raw, 0); i < len(b.raw); i = formulaSigns.Next(b.raw, i+1) {
		if b.raw[i] == '$' {
			i += f.dollar(b.raw, i) - 1
		} else {
			i = b.noteBackslash(i, &f)
		}
	}
	b.formulas = f.bounds
}

// noteBackslash notes the backslash at i, and returns the offset of the last byte that it takes.
func (b *backslashes) noteBackslash(i int, f *formulaFinder) int {
	doubled := strings.HasPrefix(b.raw[i:], `\\`)
	next := i + 1
	if doubled {
		next++
	}
	if next >= len(b.raw) || b.raw[next] == '\\' {
		return next - 1
	}
	c, name := b.raw[next], commandName(b.raw[next:])
	isControl := !doubled && strings.IndexByte(controlLetters, c) >= 0
	switch {
	case doubled:
		b.escaped = b.escaped || name != ""
	case isControl:
		if strings.IndexByte(b.escapeLetters, c) < 0 {
			b.escapeLetters += string(c)
		}
	case c != '"' && c != '/' && c != '\'' && !startsUnicodeEscape(b.raw[i:]):
		b.unescaped = true
		startsName := len(name) > 1 || c == '.' && commandName(b.raw[next+1:]) != ""
		followsText := i > 0 && !runs.IsSpace(b.raw[i-1])
		b.unescapedWord = b.unescapedWord || startsName && followsText
	}
	if !isControl || commands()[name] {
		takesArgument := name != "" && strings.HasPrefix(b.raw[next+len(name):], "{")
		inFormula := name != "" && f.closer != ""
		b.environment = b.environment || name == "begin"
		opensFormula := f.delimiter(b.raw[next:], i)
		isCommand := takesArgument || inFormula && !isControl || commonCommand(name)
		b.latex = b.latex || opensFormula || isCommand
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
func (b *backslashes) inPath(i int) certainty {
	b.gather()
	rest := b.raw[i+2:]
	startsName := rest == "" || runs.IsLower(rest[0]) || spelling.IsDigit(rest[0]) || strings.IndexByte("_-", rest[0]) >= 0
	endsSentence := strings.IndexByte(" .!?,", b.raw[i-1]) >= 0
	// Q:\nwhat is due? and A:\nyes start as a path does.
	const usualDrives = "CDEFcdef"
	unusualDrive := strings.IndexByte(usualDrives, b.raw[0]) < 0 && i == len("A:") && !strings.Contains(rest, `\`)
	hasOneKindOfEscape := !b.unescaped && (b.escapeLetters == "n" || b.escapeLetters == "t")
	mayBeLabel := hasOneKindOfEscape && (b.hasSpace || unusualDrive)
	if startsName && !endsSentence && !b.endsFileName(i) && !mayBeLabel && len(b.raw) > len(`C:\n`) {
		return certain
	}
	return possible
}

const longestPath = 260

// nearDrive reports whether a drive starts the run of text without spaces that holds i.
func (b *backslashes) nearDrive(i int) bool { return b.driveBefore(i) >= 0 }

// driveBefore returns the offset of the colon of that drive, or -1.
func (b *backslashes) driveBefore(i int) int {
	for j := i; j > max(i-longestPath, 1) && b.raw[j-1] != ' '; j-- {
		if b.raw[j] == '\\' && !strings.HasPrefix(b.raw[j:], `\"`) && endsWithDriveLetter(b.raw[:j]) {
			return j - 1
		}
	}
	return -1
}

// inWord judges an escape that has text on both sides, as each backslash of a path has.
func (b *backslashes) inWord(i int) certainty {
	drive := b.driveBefore(i)
	if drive < 0 && !runs.IsLetter(b.raw[i-1]) && !spelling.IsDigit(b.raw[i-1]) && strings.IndexByte(".%)_", b.raw[i-1]) < 0 {
		return unlikely
	}
	b.gather()
	if b.latex {
		return unlikely
	}
	if drive < 0 {
		if b.unescapedWord {
			return possible
		}
		return unlikely
	}
	word, _, _ := strings.Cut(b.raw[drive:min(len(b.raw), i+longestPath)], " ")
	path := backslashes{raw: word}
	path.gather()
	switch doubled := strings.HasPrefix(word, `:\\`); {
	case path.unescapedWord && !doubled && b.endsFileName(i):
		return possible
	case path.unescapedWord && !doubled:
		return certain
	case doubled && drive == 1 && !b.hasSpace, !doubled && (len(path.escapeLetters) > 1 || hasExtension(word)):
		return possible
	}
	return unlikely
}

// endsFileName reports whether the \n at i follows a name with an extension, where a line could end.
func (b *backslashes) endsFileName(i int) bool {
	const longestExtension = len(".docx")
	return b.raw[i+1] == 'n' && hasExtension(b.raw[max(i-longestExtension, 0):i])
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

func (b *backslashes) inFormula(i int) bool { return sort.SearchInts(b.formulas, i+1)%2 == 1 }

// hasArgument reports whether text starts with a word and a brace.
func hasArgument(text string) bool {
	name := commandName(text)
	return len(name) >= len("ext") && strings.HasPrefix(text[len(name):], "{")
}

func (b *backslashes) asCommand(i int) certainty {
	b.gather()
	name := commandName(b.raw[i+1:])
	before, after := b.raw[:i], b.raw[i+1+len(name):]
	inFormula := b.inFormula(i)
	if name[0] == 'n' && len(name) == 2 {
		return b.asShortCommand(before, after, inFormula)
	}
	if inFormula || strings.HasPrefix(after, "{") || b.latex || b.unescaped && len(name) > len("not") {
		b.latex = true
		return certain
	}
	return possible
}

// asShortCommand judges \ne, \ni and \nu, which are as often a line that starts with a variable.
func (b *backslashes) asShortCommand(before, after string, inFormula bool) certainty {
	startsLine := strings.HasSuffix(before, "$$") || strings.HasSuffix(before, `\[`) || strings.HasSuffix(strings.TrimRight(before, " "), `\\`)
	spaced := strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " =")
	switch {
	case inFormula && startsLine && b.escaped && !b.unescaped:
		return unlikely
	case inFormula && startsLine:
		return possible
	case inFormula, spaced && b.latex:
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
