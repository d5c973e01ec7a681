package engine

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
)

// passTrusted repairs the response to a guess, if every rule that it takes is trusted.
func (j *judge) passTrusted(c *choice, g *guess) (Result, bool) {
	if g.from != c.attempt || slices.ContainsFunc(g.rules, func(r *rule.Rule) bool { return !j.trusted[r] }) {
		return Result{}, false
	}
	a := *c.attempt
	if !a.reparse(j.text) {
		return Result{}, false
	}
	edits := edit.Diff(&a.value, g.value, func(path string) *rule.Rule {
		for _, c := range g.changes {
			if strings.HasPrefix(path+"/", c.path+"/") {
				return c.Rule
			}
		}
		return g.rules[0]
	})
	// A trusted rule always shows, even where its guess is to change nothing.
	trusted := &choice{attempt: &a, index: c.index, rivals: c.rivals}
	if len(edits) == 0 && !slices.ContainsFunc(j.corrections(trusted), func(c Correction) bool { return c.Rule == g.rules[0].Name }) {
		edits = []edit.Edit{{Rule: g.rules[0], Start: a.value.End, End: a.value.End}}
	}
	if a.value = *g.value; len(edits) > 0 {
		a.passes = append(slices.Clip(a.passes), edits)
	}
	return j.pass(trusted), true
}
