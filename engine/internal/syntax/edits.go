package syntax

import (
	"fmt"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// take consumes punctuation that Punctuation returned.
func (p *Parser) take(c byte, size int) {
	if size == 1 {
		p.pos++
		return
	}
	p.replace(rule.FullWidthPunctuation, size, string(c))
}

// replace consumes size bytes, and puts text in their place.
func (p *Parser) replace(r rule.ID, size int, text string) {
	p.edit(r, p.pos, p.pos+size, text)
	p.pos += size
}

func (p *Parser) insert(r rule.ID, text string) { p.edit(r, p.pos, p.pos, text) }

// edit records an edit. It may lie before others, since a comma is judged by what follows it.
func (p *Parser) edit(r rule.ID, start, end int, text string) {
	if p.options.Strict && !p.stopped {
		p.stop(rule.FaultSyntax, start, "this is not strict JSON ("+string(r)+")")
	}
	p.shift += len(text) - (end - start)
	arena.Extend(&p.reading.Edits)
	edits := p.reading.Edits
	at := len(edits) - 1
	for ; at > 0 && edits[at-1].End > start; at-- {
		edits[at] = edits[at-1]
	}
	e := &edits[at]
	e.Rule, e.Start, e.End, e.Text = r, start, end, text
}

// mark is a place that the parser can go back to.
type mark struct{ pos, shift, edits, problems int }

func (p *Parser) mark() mark {
	return mark{p.pos, p.shift, len(p.reading.Edits), len(p.reading.Problems)}
}

// rewind forgets the edits since m, but not the problems.
func (p *Parser) rewind(m mark) {
	p.Spend(p.pos - m.pos)
	p.pos, p.shift = m.pos, m.shift
	p.reading.Edits = p.reading.Edits[:m.edits]
}

// backtrack forgets all since m.
func (p *Parser) backtrack(m mark) {
	p.rewind(m)
	p.reading.Problems = p.reading.Problems[:m.problems]
}

// discard deletes the text since m.
func (p *Parser) discard(m mark, r rule.ID) {
	end := p.pos
	p.rewind(m)
	if end > m.pos {
		p.replace(r, end-m.pos, "")
	}
}

// problem records a problem with the value being read.
func (p *Parser) problem(problem edit.Problem) { p.problemAt(len(p.frames), problem) }

// containerProblem records a problem with the container being read.
func (p *Parser) containerProblem(problem edit.Problem) {
	p.problemAt(max(len(p.frames)-1, 0), problem)
}

func (p *Parser) problemAt(depth int, problem edit.Problem) {
	if len(p.reading.Problems) >= maxProblems && !p.stopped {
		return
	}
	for _, step := range p.steps(depth) {
		problem.Path = tree.Join(problem.Path, step)
	}
	p.reading.Problems = append(p.reading.Problems, problem)
}

// stop gives up on the value.
func (p *Parser) stop(kind string, offset int, message string) {
	if !p.stopped {
		p.stopped, p.reading.Broken = true, true
		p.containerProblem(edit.Problem{Kind: kind, Offset: offset, Message: message})
	}
}

// fail gives up because what stands at p.pos is not what was wanted.
func (p *Parser) fail(wanted string) {
	found := "the end of the text"
	if p.Has(p.pos) {
		found = edit.Excerpt(p.Text[p.pos:p.LineEnd(p.pos)])
	}
	p.stop(rule.FaultSyntax, p.pos, fmt.Sprintf("expected %s, found %s", wanted, found))
}

// cutOff records that the text ends at p.pos, inside the value. Each open container then
// closes itself.
func (p *Parser) cutOff(where string) {
	if p.stopped {
		return
	}
	p.stopped, p.reading.CutOff = true, true
	p.containerProblem(edit.Problem{
		Kind: rule.FaultCutOff, Reach: rule.ReachRest, Guess: rule.CutOff, Offset: p.pos, Message: "the response ends " + where,
	})
}
