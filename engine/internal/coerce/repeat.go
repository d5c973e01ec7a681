package coerce

import (
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// DropRepeatedKeys leaves each key in value once, with its first value, and returns the edits
// that do the same to its text. A key that had different values is a problem.
func DropRepeatedKeys(value *tree.Node) ([]edit.Edit, []edit.Problem) {
	var r repeats
	r.visit(value)
	return r.edits, r.problems
}

type repeats struct {
	walk
	problems []edit.Problem
}

func (r *repeats) visit(n *tree.Node) {
	first := map[string]int{}
	conflicts := map[string]int{} // indexes in r.problems
	var dropped []int
	for i := range n.Children {
		child, edits := &n.Children[i], len(r.edits)
		r.path = append(r.path, ancestor{n, i})
		if child.IsContainer() {
			r.visit(child)
		}
		if at, repeated := first[child.Key]; repeated {
			r.edits = r.edits[:edits]
			start, end := edit.Removal(n, i, true)
			if tree.Equal(child, &n.Children[at]) {
				r.edit(rule.RepeatedKey, start, end, "")
			} else {
				r.edit(rule.ConflictingKey, start, end, "")
				r.conflict(n.Children[at], *child, conflicts)
			}
			dropped = append(dropped, i)
		} else if n.Kind == tree.Object {
			first[child.Key] = i
		}
		r.path = r.path[:len(r.path)-1]
	}
	deleteChildren(n, dropped)
}

func (r *repeats) conflict(first, later tree.Node, conflicts map[string]int) {
	const mostProblems, mostValues = 100, 9
	at, known := conflicts[later.Key]
	if !known && len(r.problems) < mostProblems {
		at, known = len(r.problems), true
		conflicts[later.Key] = at
		r.problems = append(r.problems, edit.Problem{
			Kind: rule.FaultConflictingKey, Reach: rule.ReachValue, Path: r.edits[len(r.edits)-1].Path, Offset: later.KeyStart,
			Message: "the key " + edit.Excerpt(later.Key) + " is given again with another value",
			Choices: []edit.Choice{{Rule: rule.ConflictingKey, Value: &first}},
		})
	}
	if known {
		choices := slices.Insert(r.problems[at].Choices, 0, edit.Choice{Rule: rule.ConflictingKey, Value: &later})
		r.problems[at].Choices = choices[:min(len(choices), mostValues)]
	}
}
