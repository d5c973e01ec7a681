package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// faultsOf turns problems, whose offsets are into text and whose paths are into root, into faults.
func (m *memory) faultsOf(text string, problems []edit.Problem, root *tree.Node) []Fault {
	faults := make([]Fault, len(problems))
	for i, p := range problems {
		f := Fault{Kind: p.Kind, Path: p.Path, Offset: min(p.Offset, len(text)), Message: p.Message}
		if root != nil && isAboutValue(p) {
			f.Value = m.shortJSON(root.At(p.Path))
		}
		f.Choices = slices.Grow(f.Choices, len(p.Choices))
		for _, c := range p.Choices {
			choice := Choice{Rule: c.Rule.Name, Locale: c.Locale}
			if c.Value != nil {
				choice.Value = m.keepJSON(c.Value)
			}
			f.Choices = append(f.Choices, choice)
		}
		faults[i] = f
	}
	locate(text, faults)
	return faults
}

func isAboutValue(p edit.Problem) bool {
	switch p.Kind {
	case rule.FaultCutOff, rule.FaultLeftOutData, rule.FaultRivalAnswers, rule.FaultSyntax, rule.FaultAmbiguousBracket, rule.FaultMissingValue:
		return false
	}
	return p.Path != ""
}

func (m *memory) shortJSON(n *tree.Node) []byte {
	const longest = 200
	if n == nil || n.End-n.Start > 4*longest {
		return nil
	}
	if text := m.keepJSON(n); len(text) <= longest {
		return text
	}
	return nil
}

// locate sets the line and column of each fault, in one walk over the text.
func locate(text string, faults []Fault) {
	order := make([]*Fault, 0, 8)
	for i := range faults {
		order = append(order, &faults[i])
	}
	slices.SortFunc(order, func(a, b *Fault) int { return cmp.Compare(a.Offset, b.Offset) })
	line, column, at := 1, 1, 0
	for _, f := range order {
		passed := text[at:f.Offset]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+strings.Count(passed, "\n"), 1, passed[last+1:]
		}
		column, at = column+utf8.RuneCountInString(passed), f.Offset
		f.Line, f.Column = line, column
	}
}
