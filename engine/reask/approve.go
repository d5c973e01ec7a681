package reask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// objection says why a valid attempt needs a person, or is "" if it does not. The attempt is
// held against the first reading, so that no change can creep in by way of an earlier attempt.
func (c Case) objection(result engine.Result) string {
	if len(result.Doubts) > 0 {
		return "it has a doubt: " + result.Doubts[0].Error()
	}
	if len(c.Doubts) > 0 {
		return "it answers a doubt, and a model can make a value fit"
	}
	if strings.TrimSpace(c.Source) == "" {
		return "there is no source to check it against"
	}
	before, err := engine.Parse(string(c.Reading))
	if err != nil {
		return "there is no earlier reading to compare it with"
	}
	after, err := engine.Parse(string(result.Data))
	if err != nil {
		return "it cannot be read again"
	}
	if isUnfinished(c.Faults) && tree.Equal(&before, &after) {
		return "it only closes the unfinished answer"
	}
	changes := comparison{
		response: c.Response.Text, faults: c.Faults, source: source.New(c.Source), shape: c.Engine.Schema().Root(), answer: &after,
	}
	if slices.ContainsFunc(c.Faults, isCutOff) {
		changes.unfinished = lastValues(&before)
	}
	return changes.objection(&before)
}

func isUnfinished(faults []engine.Fault) bool {
	return slices.ContainsFunc(faults, func(fault engine.Fault) bool { return fault.Reach == rule.ReachRest })
}

func isCutOff(fault engine.Fault) bool { return fault.Kind == rule.FaultCutOff }

// lastValues returns the value in which a text ends, after those that hold it.
func lastValues(n *tree.Node) []*tree.Node {
	if len(n.Children) == 0 {
		return []*tree.Node{n}
	}
	return append([]*tree.Node{n}, lastValues(&n.Children[len(n.Children)-1])...)
}

// comparison holds an attempt against the reading that it corrects. Its methods return the
// first objection, or "".
type comparison struct {
	response string
	faults   []engine.Fault
	source   *source.Source
	// answer is the attempt's value, and shape its schema.
	answer *tree.Node
	shape  *schema.Shape
	// unfinished holds lastValues of the reading, if that was cut off.
	unfinished []*tree.Node
}

func name(path string) string { return cmp.Or(path, "the whole value") }

func (c comparison) hasFault(path string, test func(engine.Fault) bool) bool {
	return slices.ContainsFunc(c.faults, func(fault engine.Fault) bool { return fault.Path == path && test(fault) })
}

func (c comparison) isAtFault(path string) bool {
	return c.hasFault(path, func(engine.Fault) bool { return true })
}

func (c comparison) objection(before *tree.Node) string {
	differences := tree.Compare(before, c.answer)
	for _, fault := range c.faults {
		value := before.At(fault.Path)
		isKept := !slices.ContainsFunc(differences, func(d tree.Pair) bool { return d.Path == fault.Path })
		switch {
		case value == nil || fault.Reach == rule.ReachRest:
		case value.IsContainer() && fault.IsMisreading():
			return "the earlier reading of " + name(fault.Path) + " is only a guess"
		case fault.Kind == rule.FaultAmbiguousAmount && c.answer.At(fault.Path) != nil:
			return "it picks one reading of " + name(fault.Path) // the source may be just as ambiguous
		case !value.IsContainer() && isKept && c.answer.At(fault.Path) != nil:
			differences = append(differences, tree.Pair{Path: fault.Path, Before: value, After: value})
		}
	}
	for _, difference := range differences {
		if objection := c.check(difference); objection != "" {
			return objection
		}
	}
	return c.checkLastValue(differences)
}

func (c comparison) check(d tree.Pair) string {
	isMistyped := func(fault engine.Fault) bool { return fault.Kind == rule.FaultType }
	switch {
	case d.After == nil && !c.isAtFault(d.Path):
		return "it drops " + d.Path + ", which was not at fault"
	case d.After == nil:
		return ""
	case d.Before == nil && !c.isAtFault(d.Path) && !c.mayGrow(d):
		return "it adds " + d.Path + ", which was not at fault"
	case d.Before == nil:
		return c.checkNewChild(d.After, d.Parent.Kind, d.Path)
	case d.Before.IsContainer() && (d.Path == "" || !c.hasFault(d.Path, isMistyped)):
		// A fault of the whole list or object does not put every value in it at fault.
		return "it replaces " + name(d.Path)
	case c.isAtFault(d.Path), c.finishes(d):
		return c.checkNew(d.After, d.Path)
	}
	return "it changes " + name(d.Path) + ", which was not at fault"
}

// mayGrow reports whether something was known to be missing where a child was added.
func (c comparison) mayGrow(added tree.Pair) bool {
	if slices.Contains(c.unfinished, added.Parent) {
		return added.Index == len(added.Parent.Children)
	}
	return c.isAtFault(tree.Parent(added.Path))
}

// finishes reports whether the new value goes on from where the response was cut off in the old one.
func (c comparison) finishes(d tree.Pair) bool {
	return slices.Contains(c.unfinished, d.Before) && c.endsWith(d.Before) && d.Before.Kind == d.After.Kind &&
		strings.HasPrefix(d.After.Text, d.Before.Text)
}

// checkLastValue objects where an attempt keeps the value that a response was cut off in, and
// neither the response nor the source shows that it was whole.
func (c comparison) checkLastValue(differences []tree.Pair) string {
	if len(c.unfinished) == 0 {
		return ""
	}
	last, path := c.unfinished[len(c.unfinished)-1], ""
	for _, holder := range c.unfinished[:len(c.unfinished)-1] {
		path = tree.Join(path, holder.Step(len(holder.Children)-1))
	}
	wasClosed := !c.endsWith(last) && (last.Kind != tree.String || strings.Contains(c.response, tree.Quote(last.Text)))
	if wasClosed || slices.ContainsFunc(differences, func(d tree.Pair) bool { return slices.Contains(c.unfinished, d.Before) }) {
		return ""
	}
	return c.checkNew(last, path)
}

// endsWith reports whether the response was cut off in this string or number.
func (c comparison) endsWith(value *tree.Node) bool {
	switch value.Kind {
	case tree.Number:
		return strings.HasSuffix(strings.TrimRight(c.response, ".eE+- \r\n"), value.Text)
	case tree.String:
		open := strings.TrimSuffix(tree.Quote(strings.TrimRight(value.Text, " \r\n")), `"`)
		return strings.HasSuffix(strings.TrimRight(c.response, " \r\n"), open)
	default:
		return false
	}
}

// inSource takes no loose match, since what it finds is approved unseen.
func (c comparison) inSource(value *tree.Node, unit int) bool {
	match, found := c.source.FindIn(value, unit)
	return found && !match.Loose
}

// checkNew objects to a new value unless each part of it is in the source, an enum member or a boolean.
func (c comparison) checkNew(value *tree.Node, path string) string {
	shape := c.shape.At(c.answer, path)
	isMember := slices.ContainsFunc(shape.Enum(), func(member tree.Node) bool { return tree.Equal(&member, value) })
	if value.Kind == tree.Bool || isMember || c.inSource(value, source.UnitOf(tree.Path(tree.Fold(path)).LastKey(), shape)) {
		return ""
	}
	if len(value.Children) == 0 {
		return "the new value of " + name(path) + " is not in the source"
	}
	for i := range value.Children {
		if objection := c.checkNewChild(&value.Children[i], value.Kind, tree.Join(path, value.Step(i))); objection != "" {
			return objection
		}
	}
	return ""
}

// checkNewChild also checks a key that the schema does not name, which is data like any other.
func (c comparison) checkNewChild(value *tree.Node, parent tree.Kind, path string) string {
	if parent == tree.Object {
		holder := c.shape.At(c.answer, tree.Parent(path)).Choose(c.answer.At(tree.Parent(path)))
		if _, named := holder.Property(value.Key); !named && !c.inSource(&tree.Node{Kind: tree.String, Text: value.Key}, 0) {
			return "the new key " + path + " is not in the source"
		}
	}
	return c.checkNew(value, path)
}
