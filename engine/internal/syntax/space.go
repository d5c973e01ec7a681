package syntax

import (
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
)

// IsInvisible reports whether r is a space or has no width.
func IsInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// filler returns the end and the rule of what stands at i and is to be read as space.
// The rule is nil where there is no such thing.
func (p *Parser) filler(i int) (end int, r *rule.Rule) {
	switch c := p.At(i); {
	case c == '/' && p.At(i+1) == '/', c == '#' && p.hashStartsComment(i):
		return p.LineEnd(i), rule.Comment
	case c == '/' && p.At(i+1) == '*':
		return p.commentEnd(i+len("/*"), "*/"), rule.Comment
	case c == '<' && p.Starts(i, "<!--"):
		return p.commentEnd(i+len("<!--"), "-->"), rule.Comment
	case c == '\\' && strings.IndexByte("nrt", p.At(i+1)) >= 0:
		return i + len(`\n`), rule.EscapedJSON
	case c >= 0xC2 || c == '\f' || c == '\v':
		if r, size := p.Rune(i); IsInvisible(r) {
			return i + size, rule.InvisibleCharacter
		}
	}
	return i, nil
}

func (p *Parser) commentEnd(start int, closer string) int {
	if end := p.After(start, closer); end >= 0 {
		return end
	}
	return len(p.Text)
}

// hashStartsComment tells a comment from a value such as #ff8800.
func (p *Parser) hashStartsComment(i int) bool {
	if runs.IsSpace(p.At(i + 1)) {
		return true
	}
	before := strings.TrimRight(p.Text[:i], " \t")
	return p.inObject() && len(before) < i && !strings.HasSuffix(before, ":")
}

var mayStartFiller = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0xC2 || strings.IndexByte("/#<\\\f\v", byte(c)) >= 0
	}
	return table
}()

// space consumes white space, and deletes comments and invisible characters.
func (p *Parser) space() {
	for {
		if p.pos = p.SkipSpace(p.pos); !mayStartFiller[p.At(p.pos)] || p.stopped {
			return
		}
		end, r := p.filler(p.pos)
		if r == nil {
			return
		}
		if r == rule.Comment {
			p.readComment(end)
		}
		p.replace(r, end-p.pos, "")
	}
}

// Blank returns the offset of the first byte at or after i that is neither space nor comment.
func (p *Parser) Blank(i int) int {
	end, _ := p.blank(i)
	return end
}

// blank returns where space would stop if it began at i, and whether it would pass a comment.
func (p *Parser) blank(i int) (end int, commented bool) {
	start := i
	for {
		if i = p.SkipSpace(i); !mayStartFiller[p.At(i)] || p.Exhausted() {
			break
		}
		next, r := p.filler(i)
		if r == nil {
			break
		}
		i, commented = next, commented || r == rule.Comment
	}
	p.work += i - start
	return i, commented
}

var (
	// saysLeftOut holds the words that cannot be a remark on one value, and hintsLeftOut those that can.
	saysLeftOut  = lazily(`(?i)^\W*(\.\.\.|…)|\b(brevity|elided|snip|and so (on|forth)|\d+ (more|other) )`)
	hintsLeftOut = lazily(`(?i)\.\.\.|…|\b(omitted|truncated|skipped|not shown|etc|(the )?rest of|remaining|continue[sd]?|` +
		`repeat(ed)? for|similar(ly)? for|same for|go(es)? here|others|\d+ more)\b|` +
		`^\W*((add|insert|include|and|plus) )?(more|other|additional|further)\b`)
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
	p.containerProblem(edit.Problem{Kind: rule.FaultLeftOutData, Guess: rule.LeftOutData, Offset: p.pos, Message: message})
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
