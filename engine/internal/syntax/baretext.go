package syntax

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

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
		p.top().lacksQuotes = true
	}
	p.replace(rule.BareText, len(text), QuoteText(text))
}

// isRemark reports whether the bare text at p.pos reads as a sentence, in a list whose other items are JSON.
func (p *Parser) isRemark(text string) bool {
	const fewestWords, fewestUnspaced = 3, 6
	followsJSON := p.count() > 0 && !p.top().lacksQuotes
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
	case p.pos == p.looseItem:
		return "perhaps a note on the item before it"
	case !spelling.IsDigit(text[0]) && p.bareKeyEnd(p.pos) > 0:
		return "a key in a list"
	case strings.Contains(text, ";") || strings.Contains(text, "；"):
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
	case isCapitalised(text), isAddress(text):
		return ""
	case isCode(text):
		return "code"
	case isExpression(text):
		return "an expression"
	case isBrokenNumber(text):
		return "several numbers or part of one"
	case isFragment(text):
		return "a fragment"
	}
	return ""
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
