package reask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// objection says why a valid attempt needs a person, or is "" if it does not. The attempt is
// held against the first reading, so that no change can creep in by way of an earlier attempt.
func (c Case) objection(result engine.Result) string {
	if strings.TrimSpace(c.Source) == "" {
		return "there is no source to check it against"
	}
	before, err := engine.Parse(string(c.Reading))
	if err != nil {
		return "there is no earlier reading to compare it with"
	}
	after, err := engine.Parse(string(result.Data))
	if err != nil || result.Unrelated {
		return "it has none of the schema's keys"
	}
	if isUnfinished(c.Faults) && tree.Equal(&before, &after) {
		return "it only closes the unfinished answer"
	}
	changes := comparison{response: c.Response.Text, faults: c.Faults, source: newSource(c.Source)}
	return changes.compare(&before, &after, place{
		shape: c.Engine.Schema().Root(), unfinished: hasKind(c.Faults, rule.FaultCutOff),
	})
}

func isUnfinished(faults []engine.Fault) bool {
	return hasKind(faults, rule.FaultCutOff, rule.FaultLeftOutData)
}

func hasKind(faults []engine.Fault, kinds ...string) bool {
	return slices.ContainsFunc(faults, func(fault engine.Fault) bool { return slices.Contains(kinds, fault.Kind) })
}

// comparison holds an attempt against the reading that it corrects. Its methods return the
// first objection, or "".
type comparison struct {
	response string
	faults   []engine.Fault
	source   source
}

// place is where a value stands in the attempt.
type place struct {
	path  string
	shape *schema.Shape
	// unfinished marks the value in which a cut-off response ended, and those that hold it.
	unfinished bool
}

func (p place) name() string { return cmp.Or(p.path, "the whole value") }

// child returns the place of the child at an index of parent.
func (p place) child(parent *tree.Node, index int) place {
	child := place{path: tree.Join(p.path, parent.Step(index)), shape: p.shape.Item(index)}
	if parent.Kind == tree.Object {
		child.shape = p.shape.Member(parent.Children[index].Key)
	}
	return child
}

func (c comparison) faultsAt(path string) (faults []engine.Fault) {
	for _, fault := range c.faults {
		if fault.Path == path {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (c comparison) compare(before, after *tree.Node, at place) string {
	faults := c.faultsAt(at.path)
	switch {
	case before.IsContainer() && slices.ContainsFunc(faults, isGuess):
		return "the earlier reading of " + at.name() + " is only a guess"
	case before.IsContainer() && before.Kind == after.Kind:
		return c.compareChildren(before, after, at)
	case hasKind(faults, rule.FaultAmbiguousAmount):
		return "it picks one reading of " + at.name() // the source may be just as ambiguous
	case before.IsContainer() && (at.path == "" || !hasKind(faults, rule.FaultType)):
		// A fault of the whole list or object does not put every value in it at fault.
		return "it replaces " + at.name()
	case len(faults) > 0:
		return c.checkNew(after, at)
	case at.unfinished && c.endsWith(before) && before.Kind == after.Kind && strings.HasPrefix(after.Text, before.Text):
		return c.checkNew(after, at)
	case tree.Equal(before, after):
		if at.unfinished && before.Kind == tree.String && !strings.Contains(c.response, tree.Quote(before.Text)) {
			return c.checkNew(after, at) // nothing shows that the string was closed
		}
		return ""
	default:
		return "it changes " + at.name() + ", which was not at fault"
	}
}

// isGuess reports whether a fault of a list or an object puts in doubt what was read inside it.
func isGuess(fault engine.Fault) bool {
	return !slices.Contains([]string{
		rule.FaultCutOff, rule.FaultLeftOutData, rule.FaultType, rule.FaultEnum,
		rule.FaultLength, rule.FaultUnique, rule.FaultUnion, rule.FaultSchema,
	}, fault.Kind)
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

func (c comparison) compareChildren(before, after *tree.Node, at place) string {
	at.shape = at.shape.Choose(after)
	earlier := make(map[string]int, len(before.Children))
	for i := range before.Children {
		earlier[before.Step(i)] = i
	}
	mayGrow := at.unfinished || hasKind(c.faultsAt(at.path), rule.FaultLength, rule.FaultLeftOutData, rule.FaultUnion, rule.FaultSchema)
	for i := range after.Children {
		var objection string
		child := at.child(after, i)
		if old, kept := earlier[after.Step(i)]; kept {
			child.unfinished = at.unfinished && old == len(before.Children)-1
			objection = c.compare(&before.Children[old], &after.Children[i], child)
		} else if mayGrow || len(c.faultsAt(child.path)) > 0 {
			objection = c.checkNewChild(after, i, at)
		} else {
			objection = "it adds " + child.path + ", which was not at fault"
		}
		if objection != "" {
			return objection
		}
		delete(earlier, after.Step(i))
	}
	for i := range before.Children {
		if _, dropped := earlier[before.Step(i)]; dropped {
			if path := tree.Join(at.path, before.Step(i)); len(c.faultsAt(path)) == 0 {
				return "it drops " + path + ", which was not at fault"
			}
		}
	}
	return ""
}

// checkNew objects to a new value unless each part of it is in the source, an enum member or a boolean.
func (c comparison) checkNew(value *tree.Node, at place) string {
	isMember := slices.ContainsFunc(at.shape.Enum(), func(member tree.Node) bool { return tree.Equal(&member, value) })
	if value.Kind == tree.Bool || isMember || c.source.has(value) {
		return ""
	}
	if len(value.Children) == 0 {
		return "the new value of " + at.name() + " is not in the source"
	}
	at.shape = at.shape.Choose(value)
	for i := range value.Children {
		if objection := c.checkNewChild(value, i, at); objection != "" {
			return objection
		}
	}
	return ""
}

// checkNewChild also checks a key that the schema does not name, which is data like any other.
func (c comparison) checkNewChild(parent *tree.Node, index int, at place) string {
	value, child := &parent.Children[index], at.child(parent, index)
	if _, named := at.shape.Property(value.Key); parent.Kind == tree.Object && !named && !c.source.hasText(value.Key) {
		return "the new key " + child.path + " is not in the source"
	}
	return c.checkNew(value, child)
}
