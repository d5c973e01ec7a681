package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// savedFix is a Fix that is ready to apply.
type savedFix struct {
	path string
	from tree.Node
	to   edit.Choice
}

func savedFixRule(name string) *rule.Rule {
	return &rule.Rule{Name: name, Stage: rule.Coercion, Explanation: "A reviewer made this edit to an earlier record, and saved it as a fix."}
}

func parseFixes(fixes []Fix) ([]savedFix, error) {
	parsed := make([]savedFix, len(fixes))
	for i, fix := range fixes {
		if err := parsed[i].parse(fix); err != nil {
			return nil, fmt.Errorf("saved fix %q: %w", fix.Name, err)
		}
	}
	return parsed, nil
}

func (f *savedFix) parse(fix Fix) (err error) {
	f.path, f.to.Rule = fix.Path, savedFixRule(SavedFixPrefix+fix.Name)
	if _, err = tree.Split(fix.Path); err != nil {
		return err
	}
	if f.from, err = Parse(string(fix.From)); err != nil || fix.To == nil {
		return err
	}
	to, err := Parse(string(fix.To))
	f.to.Value = &to
	return err
}

// applyFixes makes each saved fix whose value stands at its path, as one more pass.
func (j *judge) applyFixes(a *attempt) {
	var changes []change
	for i := range j.fixes {
		fix := &j.fixes[i]
		for path, value := range a.value.Matches(fix.path) {
			// A fix of one of a key's two values would hide the other.
			isDisputed := func(p edit.Problem) bool { return p.Path == path && p.Kind == rule.FaultConflictingKey }
			if tree.Equal(value, &fix.from) && !slices.ContainsFunc(a.problems, isDisputed) {
				changes = append(changes, change{path, fix.to})
			}
		}
	}
	if len(changes) == 0 || !a.reparse(j.text) {
		return
	}
	fixed, rules := a.value.Clone(), map[string]*rule.Rule{}
	for _, c := range slices.Backward(changes) { // so that deleting an item moves none that is still to change
		if c.cloned().apply(&fixed) == nil {
			rules[c.path] = c.Rule
		}
	}
	edits := edit.Diff(&a.value, &fixed, func(path string) *rule.Rule {
		for rules[path] == nil && path != "" {
			path = path[:strings.LastIndexByte(path, '/')]
		}
		if r := rules[path]; r != nil {
			return r
		}
		return changes[0].Rule // an item that moved up
	})
	if len(edits) > 0 {
		a.passes = append(a.passes, edits)
	}
	a.problems = slices.DeleteFunc(a.problems, func(p edit.Problem) bool { return rules[p.Path] != nil && isAboutValue(p) })
	if a.reparse(j.text) {
		if a.valid = j.shape.Valid(&a.value); !a.valid {
			j.coerce(a)
		}
	}
}
