package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
)

var (
	// saysLeftOut holds the words that cannot be a remark on one value, and hintsLeftOut those that can.
	saysLeftOut  = Pattern(`(?i)^\W*(\.\.\.|…)|\b(brevity|elided|snip|and so (on|forth)|\d+ (more|other) )`)
	hintsLeftOut = Pattern(`(?i)\.\.\.|…|\b(omitted|truncated|skipped|not shown|etc|(the )?rest of|remaining|continue[sd]?|` +
		`repeat(ed)? for|similar(ly)? for|same for|go(es)? here|others|\d+ more)\b|` +
		`^\W*((add|insert|include|and|plus) )?(more|other|additional|further)\b|` +
		`省略|等等|其余|其餘|更多|以下略|以下同|생략|и т\. ?д|\b(usw|weitere|ausgelassen|gekürzt|autres|omis|otros|omitid[oa]s?|altri|outros|enz)\b`)
)

const longestRemark = 500

// LeavesOut reports whether the words from start to end, where items could stand, stand for data.
func (p *Parser) LeavesOut(start, end int) bool {
	words := strings.TrimSpace(p.Text[start:min(end, start+longestRemark)])
	return words != "" && (saysLeftOut(words) || hintsLeftOut(words))
}

// readComment judges the comment from p.pos to end by its words and by where it stands.
func (p *Parser) readComment(end int) {
	comment := p.Text[p.pos:end]
	before := strings.TrimRight(p.Text[:p.pos], " \t")
	ownLine := strings.HasSuffix(before, "\n")
	afterComma := strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ",")
	next := p.At(p.SkipSpace(end))
	var leavesOut bool
	switch {
	case !p.inObject() && ownLine && afterComma && next == ']':
		leavesOut = true // it stands where the next item would, in whatever language
	case !p.inObject() && (ownLine || afterComma || next == ']'), strings.HasSuffix(strings.TrimSuffix(before, ","), "]"),
		next == '}' && (ownLine || afterComma && !strings.HasPrefix(comment, "//")):
		leavesOut = p.LeavesOut(p.pos, end)
	default:
		leavesOut = saysLeftOut(comment[:min(len(comment), longestRemark)])
	}
	if leavesOut {
		p.leftOut("the comment " + edit.Excerpt(comment) + " stands for data that was left out")
	}
	if text := strings.TrimSpace(comment); strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]") {
		p.hiddenCloser = end
	}
}

func (p *Parser) leftOut(message string) {
	p.containerProblem(edit.Problem{Kind: rule.FaultLeftOutData, Reach: rule.ReachRest, Guess: rule.LeftOutData, Offset: p.pos, Message: message})
}

// EllipsisAt reports whether an ellipsis, or etc., stands at i.
func (p *Parser) EllipsisAt(i int) bool {
	switch p.At(i) {
	case '.':
		return p.At(i+1) == '.' && p.At(i+2) != '/' || p.Starts(i, ". . .")
	case 0xE2:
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
