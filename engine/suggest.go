package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// guess is a valid value that suggesting rules reach.
type guess struct {
	from  *reading
	value *tree.Node
	// rules are all that it takes, and changes those that alter from's value.
	rules   []rule.ID
	changes []change
	// label is empty where the changes speak for themselves.
	label string
}

type change struct {
	path string
	edit.Choice
}

func (g *guess) suggestion(data json.RawMessage) Suggestion {
	return Suggestion{
		Rule: string(g.rules[0]), Label: g.describe(), Data: data,
		Incomplete: slices.ContainsFunc(g.rules, func(r rule.ID) bool {
			return r == rule.CutOff || r == rule.LeftOutData || r == rule.MissingValue || r == rule.FaultyItems
		}),
	}
}

var labels = map[rule.ID]string{
	rule.CutOff:            "closed where it ends",
	rule.LeftOutData:       "only what was given",
	rule.MissingValue:      "without what has no value",
	rule.RivalAnswers:      "the answer that fits",
	rule.ListInProse:       "the list in the prose",
	rule.DisownedAnswer:    "the value, whatever the text says",
	rule.UnlikelyValue:     "as it was written",
	rule.UnclosedReasoning: "the last draft",
	rule.AmbiguousQuote:    "one reading of the quotes",
	rule.AmbiguousBracket:  "one reading of the brackets",
	rule.AmbiguousEscape:   "as it was written",
}

// cloned returns the change with a value of its own, for a root that will be changed in place again.
func (c change) cloned() change {
	if c.Value != nil {
		c.Value = new(c.Value.Clone())
	}
	return c
}

// apply leaves root sharing the children of the new value.
func (c change) apply(root *tree.Node) error {
	if c.Value == nil {
		return root.Delete(c.path)
	}
	return root.Set(c.path, *c.Value)
}

// mostNamed is the most changes that a label lists.
const mostNamed = 2

func (g *guess) describe() string {
	const longestValue = 30
	if g.label != "" {
		return g.label
	}
	var parts []string
	if len(g.changes) < len(g.rules) {
		parts = append(parts, labels[g.rules[0]])
	}
	for _, c := range g.changes[:min(len(g.changes), mostNamed)] {
		if c.Value == nil {
			parts = append(parts, "without "+c.path)
			continue
		}
		parts = append(parts, strings.TrimPrefix(c.path+" = "+tree.Shorten(string(c.Value.JSON()), longestValue), " = "))
	}
	if len(g.changes) > mostNamed {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, ", ")
}

// suggester collects distinct valid guesses, the likeliest first.
type suggester struct {
	*judge
	found []guess
	most  int
	// tries bounds the copies that are made of the value.
	tries int
}

func (j *judge) guesses(c *selection, problems []edit.Problem) []guess {
	const largeValue = 1 << 14
	g := suggester{judge: j, most: coerce.MaxChoices, tries: 4 * coerce.MaxChoices}
	if c.parsed.End-c.parsed.Start > largeValue {
		g.most, g.tries = 2, 8
	}
	isAlone := len(c.objections)+len(c.laterObjections) == 0
	if isAlone && len(c.problems) == 0 {
		g.addMoved(c.reading, problems)
	}
	g.addCures(c, problems)
	if isAlone && !j.off[rule.FaultyItems] {
		g.addSoundItems(c.reading, problems)
	}
	return g.found
}

// addCures tries the values in which every problem has had a guess, and the other answers.
func (g *suggester) addCures(c *selection, problems []edit.Problem) {
	j := g.judge
	var rules []rule.ID
	var open []edit.Problem // those that a choice must cure
	for _, p := range problems {
		switch {
		case len(p.Choices) > 0:
			open = append(open, p)
		case p.Guess == "" || j.off[p.Guess]:
			return
		default:
			rules = append(rules, p.Guess)
		}
	}
	joined, areRows := j.joined(c)
	if areRows {
		g.addLabelled(c.reading, joined, "all as one list")
	}
	earlier, _ := slices.BinarySearch(c.rivals, c.index)
	g.addRivals(c.rivals[earlier:], "a later answer")
	own := len(g.found)
	g.addChoices(c.reading, rules, open)
	if c.parsed.CutOff {
		g.addShorter(c.reading, rules, open)
	}
	if len(j.candidates) > 0 {
		for _, other := range j.candidates[c.index].others {
			g.add(other, []rule.ID{ambiguity(c.parsed, other.parsed).Guess}, nil)
		}
	}
	isLast := earlier == len(c.rivals) && own < len(g.found) && len(g.found[own].changes) == 0
	if g.addRivals(c.rivals[:earlier], "an earlier answer") && isLast {
		g.found[own].label = "the last answer"
	}
	if joined != nil {
		g.addLabelled(c.reading, joined, "all as one list")
	}
}

// addChoices tries the first choice of every problem, then the second of every one, and so
// on, which keeps to one locale or convention. With just two, it then varies each alone.
func (g *suggester) addChoices(a *reading, rules []rule.ID, problems []edit.Problem) {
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
func (g *suggester) addMoved(a *reading, problems []edit.Problem) {
	var changes []change
	var moves []string
	for _, p := range problems {
		if p.MovedBy == "" || g.off[p.MovedBy] {
			continue
		}
		inner := tree.Parent(p.MovedFrom)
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

func (g *suggester) addLabelled(a *reading, changes []change, label string) {
	before := len(g.found)
	g.add(a, nil, changes)
	if len(g.found) > before {
		g.found[before].label = label
	}
}

// addShorter tries a cut-off value without its last, unfinished part, from the inside out.
func (g *suggester) addShorter(a *reading, rules []rule.ID, problems []edit.Problem) {
	var paths []string
	path := ""
	for n := &a.value; len(n.Children) > 0; {
		last := len(n.Children) - 1
		path, n = tree.Join(path, n.Step(last)), &n.Children[last]
		if a.origin(n.End) < a.parsed.End || n.IsContainer() && a.origin(n.End-1) < a.parsed.End {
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

// joined returns the change that makes one list of rival answers, if they are lists, or differ only in
// one. areRows is set where each has one object, and so is more likely a row than a whole answer.
func (j *judge) joined(c *selection) (_ []change, areRows bool) {
	if len(c.rivals) == 0 || j.off[rule.RivalAnswers] {
		return nil, false
	}
	path, found := listThatDiffers(&c.value, &j.candidates[c.rivals[0]].best.value)
	list, areRows := tree.Node{Kind: tree.Array}, path == ""
	for _, i := range slices.Sorted(slices.Values(append([]int{c.index}, c.rivals...))) {
		part := j.candidates[i].best
		other, differs := listThatDiffers(&c.value, &part.value)
		isAlike := differs && other == path || tree.Equal(&c.value, &part.value)
		if !found || !part.fits() || !isAlike {
			return nil, false
		}
		items := part.value.At(path).Children
		list.Children, areRows = append(list.Children, items...), areRows && len(items) == 1 && items[0].Kind == tree.Object
	}
	return []change{{path, edit.Choice{Rule: rule.RivalAnswers, Value: &list}}}, areRows
}

// listThatDiffers returns the path of two lists, if a and b are those or differ in nothing else.
func listThatDiffers(a, b *tree.Node) (path string, found bool) {
	pair := tree.Pair{Before: a, After: b}
	for pair.IsNested() && pair.Before.Kind == tree.Object {
		differing := slices.DeleteFunc(pair.Children(), func(p tree.Pair) bool { return p.Before != nil && p.After != nil && tree.Equal(p.Before, p.After) })
		if len(differing) != 1 {
			return "", false
		}
		pair = differing[0]
	}
	return pair.Path, pair.IsNested()
}

// addSoundItems tries the value without the items that hold its problems, if most of their lists are left.
func (g *suggester) addSoundItems(a *reading, problems []edit.Problem) {
	var changes []change
	dropped := map[*tree.Node]int{} // by list
	for _, p := range problems {
		item, list := p.Path, (*tree.Node)(nil)
		for ; item != ""; item = tree.Parent(item) {
			list = a.value.At(tree.Parent(item))
			if list != nil && list.Kind == tree.Array && len(list.Children) > 1 {
				break
			}
		}
		if item == "" || !p.Reach.IsLocal() || a.value.At(item) == nil {
			return
		}
		if !slices.ContainsFunc(changes, func(c change) bool { return c.path == item }) {
			changes = append(changes, change{item, edit.Choice{Rule: rule.FaultyItems}})
			dropped[list]++
			if 2*dropped[list] > len(list.Children) {
				return
			}
		}
	}
	// From the end, so that deleting an item moves none that is still to go.
	slices.SortFunc(changes, func(x, y change) int { return cmp.Compare(a.value.At(y.path).Start, a.value.At(x.path).Start) })
	g.addLabelled(a, changes, "only the items that fit")
}

// addRivals adds those of the candidates that fit, from the last, and reports whether any was new.
func (g *suggester) addRivals(indexes []int, label string) bool {
	before := len(g.found)
	for _, i := range slices.Backward(indexes) {
		if rival := g.candidates[i].best; rival.fits() && !g.off[rule.RivalAnswers] {
			g.add(rival, []rule.ID{rule.RivalAnswers}, nil)
		}
	}
	for i := before; i < len(g.found); i++ {
		g.found[i].label = label
	}
	return len(g.found) > before
}

// add keeps the value that changes make of a's, if it is valid and new.
func (g *suggester) add(a *reading, rules []rule.ID, changes []change) {
	g.tries--
	if g.tries < 0 || len(g.found) == g.most {
		return
	}
	candidate := guess{from: a, value: &g.nodes.Keep(a.value)[0], changes: changes}
	candidate.rules = append(make([]rule.ID, 0, len(rules)+len(changes)), rules...)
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
		valid = g.shape.Valid(candidate.value)
		if !valid {
			*candidate.value = candidate.value.Clone()
			edits, _ := g.coercerFor(a).Coerce(candidate.value, g.shape)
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
func (g *suggester) unshare(root *tree.Node, pointer string) {
	for n := root; n != nil && pointer != ""; {
		n.Children = g.nodes.Keep(n.Children...)
		step := 1 + strings.IndexByte(pointer[1:], '/')
		if step == 0 {
			return
		}
		n, pointer = n.At(pointer[:step]), pointer[step:]
	}
}

// trustedSelection returns the selection that repairs the response to a guess, or nil unless every
// rule that it takes is trusted.
func (j *judge) trustedSelection(c *selection, g *guess) *selection {
	if g.from != c.reading || slices.ContainsFunc(g.rules, func(r rule.ID) bool { return !j.trusted[r] }) {
		return nil
	}
	a := *c.reading
	if !a.reparse(j.text) {
		return nil
	}
	edits := edit.Diff(&a.value, g.value, func(path string) rule.ID {
		for _, c := range g.changes {
			if strings.HasPrefix(path+"/", c.path+"/") {
				return c.Rule
			}
		}
		return g.rules[0]
	})
	// A trusted rule always shows, even where its guess is to change nothing.
	trusted := &selection{reading: &a, index: c.index, rivals: c.rivals}
	if len(edits) == 0 && !slices.ContainsFunc(j.corrections(trusted), func(c Correction) bool { return c.Rule == string(g.rules[0]) }) {
		edits = []edit.Edit{{Rule: g.rules[0], Start: a.value.End, End: a.value.End}}
	}
	a.value = *g.value
	if len(edits) > 0 {
		a.passes = append(slices.Clip(a.passes), edits)
	}
	return trusted
}
