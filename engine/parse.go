package engine

import (
	"slices"
	"sync"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Parse reads strict JSON within seam's limits, with no key repeated. Its error is a *Fault.
func Parse(text string) (tree.Node, error) {
	parser := strictParsers.Get().(*syntax.Parser)
	defer strictParsers.Put(parser)
	parsed, fault := parseStrict(parser, text)
	if fault != nil {
		return tree.Node{}, fault
	}
	root := parsed.Root.Clone()
	moveTree(&root, parsed.Start)
	return root, nil
}

// strictParsers saves Parse a parser's stacks, which for a small value are several times its tree.
var strictParsers = sync.Pool{New: func() any { return new(syntax.Parser) }}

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
	parsed := &p.Read(p.SkipSpace(0), syntax.Options{Strict: true})[0]
	problems := slices.Concat(parsed.Problems, encodingProblems(text, parsed))
	if rest := p.SkipSpace(parsed.End); rest < len(text) {
		problems = append(problems, edit.Problem{Kind: rule.FaultSyntax, Offset: rest, Message: "text follows the value"})
	}
	if len(problems) == 0 && parsed.RepeatsKey {
		edits, _ := coerce.DropRepeatedKeys(&parsed.Root)
		problems = append(problems, edit.Problem{
			Kind: rule.FaultConflictingKey, Path: edits[0].Path, Offset: parsed.Start + edits[0].Start, Message: "a key is given twice",
		})
	}
	if len(problems) > 0 {
		return nil, &new(memory).faultsOf(text, problems[:1], nil)[0]
	}
	return parsed, nil
}
