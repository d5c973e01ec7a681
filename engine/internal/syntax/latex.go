package syntax

import (
	"sort"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
)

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
	for i < min(len(text), longerThanAnyCommand) && isLetter(text[i]) {
		i++
	}
	return text[:i]
}

// isCommand reports whether letter and the letters that start rest are a whole command name.
func isCommand(letter byte, rest string) bool {
	return rest != "" && isLetter(rest[0]) && commands()[string(letter)+commandName(rest)]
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
	startsVariable := len(after) >= 2 && after[0]-'A' < 26 && after[1]-'A' < 26 // as in $HOME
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
