package syntax

import (
	"fmt"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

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
