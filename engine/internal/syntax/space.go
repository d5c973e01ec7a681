package syntax

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/seam/seam/engine/internal/edit"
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
		end = len(p.Text)
		if closer := p.Index(i+len("/*"), "*/"); closer >= 0 {
			end = closer + len("*/")
		}
		p.Spend(end - i)
		return end, rule.Comment
	case c == '\\' && strings.IndexByte("nrt", p.At(i+1)) >= 0:
		return i + len(`\n`), rule.EscapedJSON
	case c >= 0xC2 || c == '\f' || c == '\v':
		if r, size := p.Rune(i); IsInvisible(r) {
			return i + size, rule.InvisibleCharacter
		}
	}
	return i, nil
}

// hashStartsComment tells a comment from a value such as #ff8800.
func (p *Parser) hashStartsComment(i int) bool {
	if IsSpace(p.At(i + 1)) {
		return true
	}
	before := strings.TrimRight(p.Text[:i], " \t")
	return p.inObject() && len(before) < i && !strings.HasSuffix(before, ":")
}

var mayStartFiller = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0xC2 || strings.IndexByte("/#\\\f\v", byte(c)) >= 0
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
			p.readComment(p.Text[p.pos:end])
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

var saysLeftOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\.\.\.|…|\b(omitted|truncated|elided|skipped|snip|brevity|etc|and so (on|forth)|` +
		`(the )?rest of|remaining|continue[sd]?|repeat(ed)? for|similar(ly)? for|same for|go(es)? here|\d+ (more|other))\b|` +
		`^\W*((add|insert|include|and|plus) )?(more|other|additional|further)\b`)
})

// LeavesOut reports whether the comments from start to end stand for data.
func (p *Parser) LeavesOut(start, end int) bool {
	const longestRemark = 500
	comment := strings.TrimSpace(p.Text[start:end])
	return comment != "" && saysLeftOut().MatchString(comment[:min(len(comment), longestRemark)])
}

func (p *Parser) readComment(comment string) {
	if p.LeavesOut(p.pos, p.pos+len(comment)) {
		p.leftOut("the comment " + edit.Excerpt(comment) + " stands for data that was left out")
	}
	if text := strings.TrimSpace(comment); strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]") {
		p.hiddenCloser = p.pos + len(comment)
	}
}

func (p *Parser) leftOut(message string) {
	p.containerProblem(edit.Problem{Kind: rule.FaultLeftOutData, Guess: rule.LeftOutData, Offset: p.pos, Message: message})
}

func (p *Parser) ellipsisAt(i int) bool {
	switch p.At(i) {
	case '.':
		return p.At(i+1) == '.' && p.At(i+2) != '/'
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
	if !p.ellipsisAt(p.pos) {
		return false
	}
	p.leftOut("an ellipsis stands for data that was left out")
	for !p.AtEnd(p.pos) && strings.IndexByte(",{}[]\"\n", p.Text[p.pos]) < 0 {
		p.pos++
	}
	return true
}
