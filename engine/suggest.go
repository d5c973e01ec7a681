package engine

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// guesser collects distinct valid guesses, the likeliest first.
type guesser struct {
	*judge
	found []guess
	most  int
	// tries bounds the copies that are made of the value.
	tries int
}

func (j *judge) guesses(c *choice, problems []edit.Problem) []guess {
	const largeValue = 1 << 14
	g := guesser{judge: j, most: coerce.MaxChoices, tries: 4 * coerce.MaxChoices}
	if c.reading.End-c.reading.Start > largeValue {
		g.most, g.tries = 2, 8
	}
	if len(c.objections)+len(c.problems) == 0 {
		g.addMoved(c.attempt, problems)
	}
	var rules []*rule.Rule
	var open []edit.Problem // those that a choice must cure
	for _, p := range problems {
		switch {
		case len(p.Choices) > 0:
			open = append(open, p)
		case p.Guess == nil || j.off[p.Guess]:
			return g.found
		default:
			rules = append(rules, p.Guess)
		}
	}
	if len(c.rivals) > 0 && j.shape.WantsList() && !j.off[rule.RivalAnswers] {
		g.addJoined(c)
	}
	earlier, _ := slices.BinarySearch(c.rivals, c.index)
	g.addRivals(c.rivals[earlier:], "a later answer")
	own := len(g.found)
	g.addChoices(c.attempt, rules, open)
	if c.reading.CutOff {
		g.addShorter(c.attempt, rules, open)
	}
	if len(j.candidates) > 0 {
		for _, other := range j.candidates[c.index].others {
			g.add(other, []*rule.Rule{ambiguity(c.reading, other.reading).Guess}, nil)
		}
	}
	isLast := earlier == len(c.rivals) && own < len(g.found) && len(g.found[own].changes) == 0
	if g.addRivals(c.rivals[:earlier], "an earlier answer") && isLast {
		g.found[own].label = "the last answer"
	}
	return g.found
}

// addChoices tries the first choice of every problem, then the second of every one, and so
// on, which keeps to one locale or convention. With just two, it then varies each alone.
func (g *guesser) addChoices(a *attempt, rules []*rule.Rule, problems []edit.Problem) {
	widest := 1
	for _, p := range problems {
		widest = max(widest, len(p.Choices))
	}
	for k := range widest {
		g.add(a, rules, pick(problems, func(int) int { return k }))
	}
	if len(problems) != 2 {
		return
	}
	for varied := range problems {
		for k := 1; k < len(problems[varied].Choices); k++ {
			g.add(a, rules, pick(problems, func(i int) int {
				if i == varied {
					return k
				}
				return 0
			}))
		}
	}
}

// pick takes from each problem the choice at the index that which gives, or its first.
func pick(problems []edit.Problem, which func(problem int) int) []change {
	changes := make([]change, len(problems))
	for i, p := range problems {
		k := which(i)
		if k >= len(p.Choices) {
			k = 0
		}
		changes[i] = change{p.Path, p.Choices[k]}
	}
	return changes
}

// addMoved tries the value with each missing key taken from where it seems to stand. An
// object that holds several of them may be the whole answer, and goes first.
func (g *guesser) addMoved(a *attempt, problems []edit.Problem) {
	var changes []change
	var moves []string
	for _, p := range problems {
		if p.MovedBy == nil || g.off[p.MovedBy] {
			continue
		}
		inner := p.MovedFrom[:strings.LastIndexByte(p.MovedFrom, '/')]
		if len(moves) == 1 && inner != "" {
			g.addLabelled(a, []change{{"", edit.Choice{Rule: p.MovedBy, Value: a.value.At(inner)}}}, "only "+inner)
		}
		changes = append(changes, change{p.Path, edit.Choice{Rule: p.MovedBy, Value: a.value.At(p.MovedFrom)}}, change{p.MovedFrom, edit.Choice{Rule: p.MovedBy}})
		moves = append(moves, p.MovedFrom+" moved to "+p.Path)
	}
	if len(changes) > 0 {
		g.addLabelled(a, changes, strings.Join(moves[:min(len(moves), mostNamed)], ", "))
	}
}

func (g *guesser) addLabelled(a *attempt, changes []change, label string) {
	before := len(g.found)
	if g.add(a, nil, changes); len(g.found) > before {
		g.found[before].label = label
	}
}

// addShorter tries a cut-off value without its last, unfinished part, from the inside out.
func (g *guesser) addShorter(a *attempt, rules []*rule.Rule, problems []edit.Problem) {
	var paths []string
	path := ""
	for n := &a.value; len(n.Children) > 0; {
		last := len(n.Children) - 1
		path, n = tree.Join(path, n.Step(last)), &n.Children[last]
		if a.origin(n.End) < a.reading.End || n.IsContainer() && a.origin(n.End-1) < a.reading.End {
			break // it ended before the text did
		}
		paths = append(paths, path)
	}
	for _, path := range slices.Backward(paths) {
		if len(g.found) < 2 {
			g.add(a, rules, append(pick(problems, func(int) int { return 0 }), change{path, edit.Choice{Rule: rule.CutOff}}))
		}
	}
}

// addJoined tries rival answers as the rows of one list, if each is one row.
func (g *guesser) addJoined(c *choice) {
	list := tree.Node{Kind: tree.Array}
	for _, i := range slices.Sorted(slices.Values(append([]int{c.index}, c.rivals...))) {
		row := g.candidates[i].best
		if !row.fits() || len(row.value.Children) != 1 || row.value.Children[0].Kind != tree.Object {
			return
		}
		list.Children = append(list.Children, row.value.Children[0])
	}
	g.addLabelled(c.attempt, []change{{"", edit.Choice{Rule: rule.RivalAnswers, Value: &list}}}, "all as one list")
}

// addRivals adds those of the candidates that fit, from the last, and reports whether any was new.
func (g *guesser) addRivals(indexes []int, label string) bool {
	before := len(g.found)
	for _, i := range slices.Backward(indexes) {
		if rival := g.candidates[i].best; rival.fits() && !g.off[rule.RivalAnswers] {
			g.add(rival, []*rule.Rule{rule.RivalAnswers}, nil)
		}
	}
	for i := before; i < len(g.found); i++ {
		g.found[i].label = label
	}
	return len(g.found) > before
}

// add keeps the value that changes make of a's, if it is valid and new.
func (g *guesser) add(a *attempt, rules []*rule.Rule, changes []change) {
	if g.tries--; g.tries < 0 || len(g.found) == g.most {
		return
	}
	candidate := guess{from: a, value: &g.nodes.Keep(a.value)[0], changes: changes}
	candidate.rules = append(make([]*rule.Rule, 0, len(rules)+len(changes)), rules...)
	valid := a.valid
	if len(changes) > 0 {
		// A few changes need copy only the containers on their way, and many would copy those often.
		const fewChanges = 4
		if len(changes) > fewChanges {
			*candidate.value = a.value.Clone()
		}
		for _, c := range changes {
			if len(changes) <= fewChanges {
				g.unshare(candidate.value, c.path)
			} else {
				c = c.cloned()
			}
			if c.apply(candidate.value) != nil {
				return
			}
			candidate.rules = append(candidate.rules, c.Rule)
		}
		if valid = g.shape.Valid(candidate.value); !valid {
			*candidate.value = candidate.value.Clone()
			edits, _ := g.coercer.Coerce(candidate.value, g.shape)
			valid = len(edits) > 0 && g.shape.Valid(candidate.value)
		}
	}
	isSame := func(other guess) bool { return tree.Equal(other.value, candidate.value) }
	if valid && len(candidate.rules) > 0 && !slices.ContainsFunc(g.found, isSame) {
		g.found = append(g.found, candidate)
	}
}

// unshare copies the containers on the way to a JSON Pointer, so that a change there leaves
// other copies of root as they are.
func (g *guesser) unshare(root *tree.Node, pointer string) {
	for n := root; n != nil && pointer != ""; {
		n.Children = g.nodes.Keep(n.Children...)
		step := 1 + strings.IndexByte(pointer[1:], '/')
		if step == 0 {
			return
		}
		n, pointer = n.At(pointer[:step]), pointer[step:]
	}
}
