package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
)

// Text without quotes may be something other than a string. Each item of a list is asked all of these,
// and one regular expression takes longer than parsing the item, so each is kept behind a test of a byte or two.

// Pattern returns a test that compiles its pattern on first use, which most processes never reach.
func Pattern(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

var phonePattern = Pattern(`^(\(\d{2,5}\) ?\d|0\d{1,4}[ /]\d)[\d -]{4,12}\d$`)

func isPhoneNumber(text string) bool { return (text[0] == '(' || text[0] == '0') && phonePattern(text) }

// isCapitalised reports whether text is one word of letters that starts with a capital, as most bare text is.
func isCapitalised(text string) bool { return runs.IsUpper(text[0]) && commandName(text) == text }

var (
	urlPattern   = Pattern(`^[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"]+$`)
	emailPattern = Pattern(`^[\w.+-]+@[\w.-]+$`)
	// figuresPattern matches a date, a moment and a phone number with its country's code.
	figuresPattern = Pattern(`^(\d{1,4}/\d{1,2}/\d{1,4}|\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?|\+\d[\d ()-]{6,})$`)
)

// isAddress reports whether text is in one of the forms whose slashes, colons and signs are no operators.
func isAddress(text string) bool {
	return strings.Contains(text, "://") && urlPattern(text) || strings.Contains(text, "@") && emailPattern(text) ||
		(spelling.IsDigit(text[0]) || text[0] == '+') && figuresPattern(text)
}

var (
	comprehensionPattern  = Pattern(`^\w+ for \w+ in `)
	prefixedStringPattern = Pattern(`^[a-zA-Z]{1,2}['"].*['"]$`)
	codeNumberPattern     = Pattern(`^(0[xXbBoO][\da-fA-F]+|\d+n)$`)
	// dottedPattern matches Status.OK and data.total, and dottedTextPattern the names of files and hosts, and initials.
	dottedPattern     = Pattern(`^[A-Za-z_$]\w*(\.[A-Za-z_]\w*)+$`)
	dottedTextPattern = Pattern(`^www\.|^[A-Z](\.[A-Z])+$|\.(com|org|net|edu|gov|io|ai|co|dev|app|eu|uk|de|fr|es|nl|ch|ca|au|jp|cn|` +
		`txt|csv|tsv|jsonl?|ya?ml|toml|xml|html?|md|pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|mp[34]|zip|gz|eml|log|exe|bin|ini|cfg|conf|` +
		`py|[jt]sx?|go|rs|rb|java|php|css|vue|c|h|cpp|sql|sh)$|` +
		`^[^A-Z]*\.(PDF|JPE?G|PNG|DOCX?|XLSX?|CSV|TXT)$`)
)

func isCode(text string) bool {
	first, last := text[0], text[len(text)-1]
	switch {
	case first == '!', strings.HasPrefix(text, "new "), holdsCall(text):
		return true
	case len(text) == len("a - b") && runs.IsLower(first) && runs.IsLower(last) && (text[1:4] == " - " || text[1:4] == " / "):
		return true
	}
	return strings.Contains(text, " for ") && comprehensionPattern(text) ||
		(last == '"' || last == '\'') && prefixedStringPattern(text) ||
		spelling.IsDigit(first) && codeNumberPattern(text) ||
		strings.Contains(text, ".") && !strings.Contains(text, " ") && dottedPattern(text) && !dottedTextPattern(text)
}

var (
	callSigns = runs.SetOf("(?")
	nameBytes = runs.SetOf(runs.Alphanumerics + "_")
)

// holdsCall spots total(), rows[0]() and order?.total.
func holdsCall(text string) bool {
	for i := callSigns.Next(text, 0); i < len(text); i = callSigns.Next(text, i+1) {
		if before := lastByte(text[:i]); text[i] == '(' && (nameBytes.Has(before) || before == ']') {
			return true
		}
		if after, isChained := strings.CutPrefix(text[i:], "?."); isChained && nameBytes.Has(firstByte(after)) {
			return true
		}
	}
	return false
}

var operators = runs.SetOf("*=^+-/?<>|&" + "×"[:1]) // ÷ starts as × does

// isExpression reports whether text starts with a parenthesis, or has an operator that prose would not have there.
func isExpression(text string) bool {
	for i := operators.Next(text, 0); i < len(text); i = operators.Next(text, i+1) {
		if isOperator(text, i) {
			return true
		}
	}
	return text[0] == '(' || strings.HasPrefix(text, "-(") || strings.HasPrefix(text, "+(")
}

// isOperator tells 2 - 1 from 2023-2024, and 1/2 from and/or.
func isOperator(text string, i int) bool {
	const spaces = " \t\n\f\r"
	before, after := strings.TrimRight(text[:i], spaces), strings.TrimLeft(text[i+1:], spaces)
	spaceBefore, spaceAfter := len(before) < i, len(after) < len(text[i+1:])
	left, right := lastByte(before), firstByte(after)
	startsAmount := spelling.IsDigit(right) || right == '(' || right == '$'
	switch c := text[i]; c {
	case '*', '=', '^':
		return true
	case '+':
		return (nameBytes.Has(left) || left == ')' || left == '%') && (nameBytes.Has(right) || startsAmount)
	case '-':
		return spaceBefore && startsAmount || spelling.IsDigit(left) && !spaceBefore && spaceAfter
	case '/':
		return startsAmount && (spaceBefore || right != '$' && (spelling.IsDigit(left) || left == ')'))
	case '?', '<', '>':
		return spaceBefore && spaceAfter
	case '|', '&':
		return firstByte(text[i+1:]) == c
	}
	return strings.HasPrefix(text[i:], "×") || strings.HasPrefix(text[i:], "÷")
}

// firstByte and lastByte return 0 for no text.
func firstByte(text string) byte {
	if text == "" {
		return 0
	}
	return text[0]
}

func lastByte(text string) byte { return firstByte(text[max(len(text)-1, 0):]) }

var brokenNumberPattern = Pattern(`^[-+]?([\d.]*[eE][-+]?|[\d.]+(\s+[-+]?[\d.]+)+)$`)

// isBrokenNumber spots 1.5e and 12 34.
func isBrokenNumber(text string) bool {
	return len(text) > 1 && strings.Trim(text, "0123456789.eE+- \t\n\f\r") == "" && brokenNumberPattern(text)
}

var delimiters = runs.SetOf("{}[]\"`")

// isFragment reports whether text more likely belongs to a broken value around it, or is a literal that is
// cut short or has a remark, as in null (not given).
func isFragment(text string) bool {
	hasDelimiter := delimiters.AnyIn(text) || strings.Contains(text, "&quot") || strings.HasSuffix(text, "'") || text[0] == '<'
	hasSeparator := strings.Contains(text, ": ") || text[0] == ':'
	word, _, _ := strings.Cut(strings.TrimSuffix(text, ";"), " ")
	isLiteral := word == "null" || word == "true" || word == "false" || slices.Contains([]string{"tru", "fal", "fals", "nul"}, text)
	return hasDelimiter || hasSeparator || isLiteral || strings.Count(text, "(") != strings.Count(text, ")") ||
		!strings.ContainsFunc(text, spelling.IsWordRune)
}
