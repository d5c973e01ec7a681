package syntax

import (
	"regexp"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
)

var (
	isAddress = lazily(`^[a-zA-Z][a-zA-Z0-9+.-]*://\S+$|^[\w.+-]+@[\w.-]+$|^\d{1,4}/\d{1,2}/\d{1,4}$|` +
		`^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?$|^\+\d[\d ()-]{6,}$`)
	isSum    = lazily(`[*=^×÷]|[\w)%]\s*\+\s*[\w($]|\s[-/]\s*[\d($]|[\d)]\s*/\s*[\d(]|\d-\s|^[-+]?\(|\|\||&&|\s\?\s|\s[<>]\s`)
	isCall   = lazily(`[\w\]]\(|^new |^\w+ for \w+ in |^!|^[a-zA-Z]{1,2}['"].*['"]$|^0[xXbBoO][\da-fA-F]+$`)
	isNumber = lazily(`^[-+]?[\d.]*[eE][-+]?$|^[-+]?[\d.]+(\s+[-+]?[\d.]+)+$`)
)

// lazily compiles a pattern on its first use, which most processes never reach.
func lazily(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// notText says what bare text is, if it cannot be taken for a string.
func notText(text string) string {
	const longestText = 4096
	switch {
	case len(text) > longestText:
		return "too long for text without quotes"
	case spelling.IsPlaceholder(text):
		return "a placeholder"
	case isCapitalised(text), isAddress(text) && !strings.Contains(text, `"`):
		return ""
	case isCall(text):
		return "code"
	case isSum(text):
		return "an expression"
	case isNumber(text) && len(text) > 1:
		return "several numbers or part of one"
	case !strings.ContainsFunc(text, spelling.IsWordRune),
		strings.ContainsAny(text, "{}[]\"`") || strings.Contains(text, ": ") || strings.Contains(text, "&quot") || text[0] == ':' || text[0] == '<',
		strings.Count(text, "(") != strings.Count(text, ")"), strings.HasSuffix(text, "'"),
		text == "tru", text == "fal", text == "fals", text == "nul",
		startsWithLiteral(text):
		return "a fragment"
	}
	return ""
}

// isCapitalised reports whether text is one word of letters that starts with a capital, as most bare text is.
func isCapitalised(text string) bool { return text[0]-'A' < 26 && commandName(text) == text }

// startsWithLiteral spots a value with a remark, as in null (not given).
func startsWithLiteral(text string) bool {
	word, _, _ := strings.Cut(strings.TrimSuffix(text, ";"), " ")
	return word == "null" || word == "true" || word == "false"
}
