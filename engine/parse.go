package engine

import (
	"slices"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Parse reads strict JSON within seam's limits, with no key repeated. Its error is a *Fault.
func Parse(text string) (tree.Node, error) {
	reading, fault := parseStrict(new(syntax.Parser), text)
	if fault != nil {
		return tree.Node{}, fault
	}
	moveTree(&reading.Root, reading.Start)
	return reading.Root, nil
}

func moveTree(n *tree.Node, by int) {
	if by == 0 {
		return
	}
	n.Start, n.End, n.KeyStart, n.KeyEnd = n.Start+by, n.End+by, n.KeyStart+by, n.KeyEnd+by
	for i := range n.Children {
		moveTree(&n.Children[i], by)
	}
}

func parseStrict(p *syntax.Parser, text string) (*syntax.Reading, *Fault) {
	p.Reset(text)
	reading := &p.Read(p.SkipSpace(0), syntax.Options{Strict: true})[0]
	problems := slices.Concat(reading.Problems, encodingProblems(text, reading))
	if rest := p.SkipSpace(reading.End); rest < len(text) {
		problems = append(problems, edit.Problem{Kind: rule.FaultSyntax, Offset: rest, Message: "text follows the value"})
	}
	if len(problems) == 0 && reading.RepeatsKey {
		edits, _ := coerce.DropRepeatedKeys(&reading.Root)
		problems = append(problems, edit.Problem{
			Kind: rule.FaultConflictingKey, Path: edits[0].Path, Offset: reading.Start + edits[0].Start, Message: "a key is given twice",
		})
	}
	if len(problems) > 0 {
		return nil, &new(memory).faultsOf(text, problems[:1], nil)[0]
	}
	return reading, nil
}
