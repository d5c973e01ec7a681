package coerce

import (
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// trial is the outcome of coercing a copy of a value.
type trial struct {
	value tree.Node
	edits []edit.Edit
	again bool
}

// try runs change on a copy of n, and takes its edits back. It fails once trials have cost too much.
func (w *walk) try(n *tree.Node, change func(n *tree.Node) bool) (trial, bool) {
	if w.trialNodes > maxTrialNodes {
		w.gaveUp = true
		return trial{}, false
	}
	if w.trials > 0 {
		w.trialNodes += n.Size() // the outermost trials copy each value once or twice, which is linear
	}
	edits, again := len(w.edits), w.again
	t := trial{value: n.Clone()}
	w.trials++
	ok := change(&t.value)
	w.trials--
	t.edits, t.again = slices.Clone(w.edits[edits:]), w.again
	w.edits, w.again = w.edits[:edits], again
	return t, ok
}

func (w *walk) adopt(n *tree.Node, t *trial) {
	become(n, &t.value)
	w.edits, w.again = append(w.edits, t.edits...), t.again
}

// keepIf makes a change to n only if it reports success.
func (w *walk) keepIf(n *tree.Node, change func(n *tree.Node) bool) bool {
	t, ok := w.try(n, change)
	if ok {
		w.adopt(n, &t)
	}
	return ok
}

// union coerces n to the one branch that it can be made to fit.
func (w *walk) union(n *tree.Node, shape *schema.Shape) {
	if shape.Valid(n) {
		// An optional key may still be misspelt.
		chosen := shape.Choose(n)
		if n.IsContainer() && chosen != shape && chosen.Valid(n) {
			w.value(n, chosen)
		}
		return
	}
	var best []trial
	least := 0
	for _, branch := range shape.Branches() {
		t, ok := w.try(n, func(n *tree.Node) bool {
			w.value(n, branch)
			return branch.Valid(n)
		})
		if !ok {
			continue
		}
		switch distance := Distance(&t.value, branch, t.edits); {
		case len(best) == 0 || distance < least:
			best, least = append(best[:0], t), distance
		case distance == least && !tree.Equal(&t.value, &best[0].value):
			best = append(best, t)
		}
	}
	switch chosen := shape.Choose(n); {
	case w.gaveUp:
	case len(best) == 1:
		w.adopt(n, &best[0])
	case len(best) == 0 && n.IsContainer() && chosen != shape:
		w.value(n, chosen) // it stays invalid, but only its real faults are left
	}
}

// Distance counts how far a valid value had to be bent to fit: the keys that the schema
// allows but does not name, and the lists and wrappers that were added or taken away.
func Distance(n *tree.Node, shape *schema.Shape, edits []edit.Edit) int {
	count := unnamedKeys(n, shape)
	for _, e := range edits {
		if slices.Contains([]rule.ID{rule.MissingList, rule.SingleItemList, rule.WrapperKey, rule.MissingWrapper}, e.Rule) {
			count++
		}
	}
	return count
}

func unnamedKeys(n *tree.Node, shape *schema.Shape) int {
	if shape == nil || !n.IsContainer() {
		return 0
	}
	shape = shape.Choose(n)
	count := 0
	for i := range n.Children {
		child := &n.Children[i]
		inner := shape.Item(i)
		if n.Kind == tree.Object {
			inner = shape.Member(child.Key)
			if _, named := shape.Property(child.Key); !named && inner == nil && len(shape.Properties()) > 0 {
				count++
			}
		}
		count += unnamedKeys(child, inner)
	}
	return count
}
