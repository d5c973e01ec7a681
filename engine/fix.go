package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// savedFix is a Fix that is ready to apply.
type savedFix struct {
	path string
	from tree.Node
	to   edit.Choice
}

// withoutFixed takes a saved fix's new value as found wherever the source has its old one, since
// a name that is fixed to a list's spelling is seldom printed that way.
func (e *Engine) withoutFixed(doubts []Doubt, value *tree.Node, text string) []Doubt {
	if len(e.fixes) == 0 {
		return doubts
	}
	src := sync.OnceValue(func() *source.Source { return source.New(text) })
	return slices.DeleteFunc(doubts, func(doubt Doubt) bool {
		return (doubt.Kind == expect.NotInSource || doubt.Kind == expect.WrongPlace) && slices.ContainsFunc(e.fixes, func(fix savedFix) bool {
			gaveIt := fix.to.Value != nil && tree.Path(fix.path).Matches(doubt.Path) && tree.Equal(fix.to.Value, value.At(doubt.Path))
			return gaveIt && source.Findable(&fix.from) && src().Has(&fix.from, 0)
		})
	})
}

func parseFixes(fixes []Fix) ([]savedFix, error) {
	parsed := make([]savedFix, len(fixes))
	for i, fix := range fixes {
		saved, err := parseFix(fix)
		if err != nil {
			return nil, fmt.Errorf("saved fix %q: %w", fix.Name, err)
		}
		parsed[i] = saved
	}
	return parsed, nil
}

func parseFix(fix Fix) (savedFix, error) {
	if _, err := tree.ParsePath(fix.Path); err != nil {
		return savedFix{}, err
	}
	from, err := Parse(string(fix.From))
	saved := savedFix{path: fix.Path, from: from, to: edit.Choice{Rule: rule.ID(SavedFixPrefix + fix.Name)}}
	if err != nil || fix.To == nil {
		return saved, err
	}
	to, err := Parse(string(fix.To))
	saved.to.Value = &to
	return saved, err
}

// applyFixes makes each saved fix whose value stands at its path, as one more pass. A value that fits gets
// them only once it is chosen, so that a fix plays no part in telling an answer from its rivals.
func (j *judge) applyFixes(a *reading) {
	takesFixes := a.isWhole() && !a.unreadable && !a.fixed
	if len(j.fixes) == 0 || !takesFixes {
		return
	}
	var changes []change
	for i := range j.fixes {
		fix := &j.fixes[i]
		for path, value := range tree.Path(fix.path).Unfold(&a.value) {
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
	a.fixed = true
	fixed, rules := a.value.Clone(), map[string]rule.ID{}
	for _, c := range slices.Backward(changes) { // so that deleting an item moves none that is still to change
		if c.cloned().apply(&fixed) == nil {
			rules[c.path] = c.Rule
		}
	}
	edits := edit.Diff(&a.value, &fixed, func(path string) rule.ID {
		for rules[path] == "" && path != "" {
			path = tree.Parent(path)
		}
		if r := rules[path]; r != "" {
			return r
		}
		return changes[0].Rule // an item that moved up
	})
	if len(edits) > 0 {
		a.passes = append(a.passes, edits)
	}
	a.problems = slices.DeleteFunc(a.problems, func(p edit.Problem) bool { return p.Path != "" && rules[p.Path] != "" && p.Reach.IsLocal() })
	if a.reparse(j.text) {
		a.valid = j.shape.Valid(&a.value)
		if !a.valid {
			j.coerce(a)
		}
	}
}
