package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

var (
	isAddress = Pattern(`^[a-zA-Z][a-zA-Z0-9+.-]*://\S+$|^[\w.+-]+@[\w.-]+$|^\d{1,4}/\d{1,2}/\d{1,4}$|` +
		`^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?$|^\+\d[\d ()-]{6,}$`)
	isSum  = Pattern(`[*=^×÷]|[\w)%]\s*\+\s*[\w($]|\s[-/]\s*[\d($]|[\d)]\s*/\s*[\d(]|\d-\s|^[-+]?\(|\|\||&&|\s\?\s|\s[<>]\s`)
	isCall = Pattern(`[\w\]]\(|^new |^\w+ for \w+ in |^!|^[a-zA-Z]{1,2}['"].*['"]$|^0[xXbBoO][\da-fA-F]+$|^\d+n$|\?\.\w|^[a-z] [-/] [a-z]$`)
	// isDotted matches Status.OK and data.total, and isDottedText the names of files and hosts, and initials.
	isDotted     = Pattern(`^[A-Za-z_$]\w*(\.[A-Za-z_]\w*)+$`)
	isDottedText = Pattern(`^www\.|^[A-Z](\.[A-Z])+$|\.(com|org|net|edu|gov|io|ai|co|dev|app|eu|uk|de|fr|es|nl|ch|ca|au|jp|cn|` +
		`txt|csv|tsv|jsonl?|ya?ml|toml|xml|html?|md|pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|mp[34]|zip|gz|eml|log|exe|bin|ini|cfg|conf|` +
		`py|[jt]sx?|go|rs|rb|java|php|css|vue|c|h|cpp|sql|sh)$|` +
		`^[^A-Z]*\.(PDF|JPE?G|PNG|DOCX?|XLSX?|CSV|TXT)$`)
	isPhoneNumber = Pattern(`^(\(\d{2,5}\) ?\d|0\d{1,4}[ /]\d)[\d -]{4,12}\d$`)
	isNumber      = Pattern(`^[-+]?[\d.]*[eE][-+]?$|^[-+]?[\d.]+(\s+[-+]?[\d.]+)+$`)
)

// Pattern returns a test that compiles its pattern on first use, which most processes never reach.
func Pattern(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// bareText takes text without quotes for a string, unless it looks like something else.
func (p *Parser) bareText(n *tree.Node, text string) {
	n.Kind, n.Text = tree.String, text
	reach, runsOn := rule.ReachValue, cmp.Or(p.notItem(text), p.notWhole(text))
	if runsOn != "" {
		reach = rule.ReachReading // its neighbours may be pieces of it
	}
	if what := cmp.Or(p.notText(text), runsOn); what != "" {
		p.problem(edit.Problem{Kind: rule.FaultExpression, Reach: reach, Offset: p.pos, Message: edit.Excerpt(text) + " is " + what + ", not a value"})
		p.replace(rule.Arithmetic, len(text), tree.Quote(text))
		return
	}
	isItem, trailsOff := len(p.frames) > 0 && !p.inObject(), strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
	if trailsOff || isItem && (p.LeavesOut(p.pos, p.pos+len(text)) || p.isRemark(text)) {
		p.leftOut(edit.Excerpt(text) + " stands for data that was left out")
	}
	if isItem {
		p.top().bareKeys = true
	}
	p.replace(rule.BareText, len(text), QuoteText(text))
}

// isRemark reports whether the bare text at p.pos reads as a sentence, in a list whose other items are JSON.
func (p *Parser) isRemark(text string) bool {
	const fewestWords, fewestUnspaced = 3, 6
	followsJSON := p.count() > 0 && !p.top().bareKeys
	if !followsJSON && p.At(p.AfterComma(p.pos+len(text))) != '"' {
		return false
	}
	words := strings.Fields(text)
	hasSmallWord := slices.ContainsFunc(words[min(1, len(words)):], func(word string) bool { return !startsWithCapital(word) }) // so it is no name
	isUnspaced := utf8.RuneCountInString(text) >= fewestUnspaced && strings.ContainsFunc(text, isOfUnspacedScript)
	return len(words) >= fewestWords && hasSmallWord || isUnspaced || phrase.Has(text, phrase.Inability|phrase.Refusal)
}

func startsWithCapital(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func isOfUnspacedScript(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai)
}

// notItem says what the bare text at p.pos is, if it stands in a list and cannot be taken for one item.
func (p *Parser) notItem(text string) string {
	switch end := p.pos + len(text); {
	case p.inObject():
	case spelling.IsDigit(text[len(text)-1]) && p.At(end) == ',' && spelling.IsDigit(p.At(end+1)):
		return "perhaps the start of a number with a comma"
	case len(p.frames) == 0:
	case !spelling.IsDigit(text[0]) && p.bareKeyEnd(p.pos) > 0:
		return "a key in a list"
	case strings.ContainsAny(text, ";；"):
		return "perhaps several items"
	}
	return ""
}

// notText says what bare text is, if it cannot be taken for a string.
func (p *Parser) notText(text string) string {
	const longestText = 4096
	switch {
	case len(text) > longestText:
		return "too long for text without quotes"
	case spelling.IsPlaceholder(text):
		return "a placeholder"
	case p.openCalls > 0, p.inObject() && text == p.top().key:
		return "a variable"
	case len(p.frames) > 0 && isPhoneNumber(text) && p.shape().Types()&^schema.Null == schema.String:
		return ""
	case isCapitalised(text), isAddress(text) && !strings.Contains(text, `"`):
		return ""
	case isCall(text), strings.Contains(text, ".") && isDotted(text) && !isDottedText(text):
		return "code"
	case isSum(text):
		return "an expression"
	case isNumber(text) && len(text) > 1:
		return "several numbers or part of one"
	case !strings.ContainsFunc(text, spelling.IsWordRune), holdsSyntax(text), isStartOfLiteral(text), startsWithLiteral(text):
		return "a fragment"
	}
	return ""
}

// holdsSyntax reports whether text has punctuation that more likely belongs to a broken value around it.
func holdsSyntax(text string) bool {
	hasDelimiter := strings.ContainsAny(text, "{}[]\"`") || strings.Contains(text, "&quot") || strings.HasSuffix(text, "'")
	hasSeparator := strings.Contains(text, ": ") || text[0] == ':'
	return hasDelimiter || hasSeparator || text[0] == '<' || strings.Count(text, "(") != strings.Count(text, ")")
}

func isStartOfLiteral(text string) bool {
	return slices.Contains([]string{"tru", "fal", "fals", "nul"}, text)
}

// isCapitalised reports whether text is one word of letters that starts with a capital, as most bare text is.
func isCapitalised(text string) bool { return runs.IsUpper(text[0]) && commandName(text) == text }

// startsWithLiteral spots a value with a remark, as in null (not given).
func startsWithLiteral(text string) bool {
	word, _, _ := strings.Cut(strings.TrimSuffix(text, ";"), " ")
	return word == "null" || word == "true" || word == "false"
}

// notWhole says what the bare text at p.pos is, if a quote follows on its line: in ok ? "a" : "b",
// what seems to be the next member is more of it.
func (p *Parser) notWhole(text string) string {
	end := p.pos + len(text)
	for p.At(end) == ' ' {
		end++
	}
	if p.At(end) == '"' {
		return "only the start of a longer text"
	}
	return ""
}
