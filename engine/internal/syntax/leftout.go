package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/rule"
)

const longestRemark = 500

// LeavesOut reports whether the words from start to end, where items could stand, stand for data.
func (p *Parser) LeavesOut(start, end int) bool {
	words := p.Text[start:min(end, start+longestRemark)]
	return strings.Contains(words, "...") || strings.Contains(words, "…") || phrase.Has(strings.TrimSpace(words), phrase.Partial|phrase.Omission)
}

// readComment judges the comment from p.pos to end by where it stands, and by its words.
func (p *Parser) readComment(end int) {
	comment := p.Text[p.pos:min(end, p.pos+longestRemark)]
	if p.standsForData(comment, end) {
		p.leftOut("the comment " + edit.Excerpt(comment) + " stands for data that was left out")
	} else if p.disowns(comment) {
		p.containerProblem(edit.Problem{
			Kind: rule.FaultDisowned, Guess: rule.DisownedAnswer, Offset: p.pos,
			Message: "the comment " + edit.Excerpt(comment) + " puts a value in doubt",
		})
	}
	if text := strings.TrimSpace(p.Text[p.pos:end]); strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]") {
		p.hiddenCloser = end
	}
}

func (p *Parser) disowns(comment string) bool {
	meanings := phrase.Retraction | phrase.Invented | phrase.Refusal
	if before := strings.TrimRight(p.Text[:p.pos], ", \t"); strings.HasSuffix(before, "[]") || strings.HasSuffix(before, "{}") {
		meanings |= phrase.Inability
	}
	if strings.ContainsAny(comment, "0123456789") {
		meanings |= phrase.Revision
	}
	return phrase.Has(comment, meanings)
}

func (p *Parser) standsForData(comment string, end int) bool {
	before := strings.TrimRight(p.Text[:p.pos], " \t")
	ownLine := strings.HasSuffix(before, "\n")
	afterComma := strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ",")
	next := p.At(p.SkipSpace(end))
	inList := !p.inObject()
	if inList && !ownLine {
		p.top().remarks++
	}
	// Where every item has a remark, that of the last is one more.
	isLastOfRemarks := !ownLine && p.count() > 1 && p.top().remarks >= p.count()
	followsList := strings.HasSuffix(strings.TrimSuffix(before, ","), "]")
	whereItemWouldBe := inList && (ownLine || afterComma || next == ']')
	whereMemberWouldBe := next == '}' && (ownLine || afterComma && !strings.HasPrefix(comment, "//"))
	switch {
	case inList && next == ']' && !isLastOfRemarks:
		return true // in whatever words
	case followsList, whereItemWouldBe, whereMemberWouldBe:
		return p.LeavesOut(p.pos, end)
	}
	words := strings.TrimLeft(comment, "/*#<!- ")
	return strings.HasPrefix(words, "...") || strings.HasPrefix(words, "…") || phrase.Has(words, phrase.Partial)
}

func (p *Parser) leftOut(message string) {
	p.containerProblem(edit.Problem{Kind: rule.FaultLeftOutData, Reach: rule.ReachRest, Guess: rule.LeftOutData, Offset: p.pos, Message: message})
}

// EllipsisAt reports whether an ellipsis, or etc., stands at i.
func (p *Parser) EllipsisAt(i int) bool {
	switch p.At(i) {
	case '.':
		return p.At(i+1) == '.' && p.At(i+2) != '/' || p.Starts(i, ". . .")
	case LeadOfSymbols:
		return p.Starts(i, "…") || p.Starts(i, "⋮")
	case 'e':
		return p.Starts(i, "etc") && p.nameEnd(i) <= i+len("etc.") && !p.KeyAt(i) && p.At(i+len("etc")) != '/'
	case '<', '(':
		return p.Starts(i+1, "...")
	}
	return false
}

// skipEllipsis consumes an ellipsis and the words that go with it.
func (p *Parser) skipEllipsis() bool {
	if !p.EllipsisAt(p.pos) {
		return false
	}
	p.leftOut("an ellipsis stands for data that was left out")
	for !p.AtEnd(p.pos) && strings.IndexByte(",{}[]\"\n", p.Text[p.pos]) < 0 {
		p.pos++
	}
	return true
}
