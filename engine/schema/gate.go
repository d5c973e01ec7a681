package schema

import (
	"errors"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// sealed is what the library gets in place of an item or a member. Only a gate opens it.
type sealed struct {
	parent *tree.Node
	index  int
	child
	// In a scoped schema the child has no answers yet, and these are set.
	validation *validation
	depth      int
}

// level returns a value as the library takes it, with each child that seal gives for its index.
func level(value *tree.Node, seal func(index int) *sealed) any {
	switch value.Kind {
	case tree.Object:
		members := make(map[string]any, len(value.Children))
		for i := range value.Children {
			members[value.Children[i].Key] = seal(i)
		}
		return members
	case tree.Array:
		items := []any{}
		for i := range value.Children {
			if item := seal(i); item != nil {
				items = append(items, item)
			}
		}
		return items
	default:
		return value.Any()
	}
}

// open returns one level of a value whose children have their answers. From a long list it leaves
// out items that change neither the fingerprint nor the first violations, since the library
// would make an error for each.
func (p *subschemaSet) open(value *tree.Node, children []child) any {
	needed := len(children)
	if value.Kind == tree.Array && !p.counted {
		needed = slices.Max(append([]int{len(p.items)}, p.itemCounts...)) + 1
	}
	alike := map[answers]int{}
	return level(value, func(i int) *sealed {
		if i >= needed {
			alike[children[i].answers]++
			if alike[children[i].answers] > maxViolations {
				return nil
			}
		}
		return &sealed{parent: value, index: i, child: children[i]}
	})
}

func (v *validation) openScoped(value *tree.Node, depth int) any {
	return level(value, func(i int) *sealed {
		return &sealed{parent: value, index: i, validation: v, depth: depth + 1}
	})
}

// gate stands in the library's schema for the subschema of a child, and passes on its answer.
type gate struct{ sub *subschema }

// gateMessage marks the error of a gate, whose InstanceLocation is the index of the child.
const gateMessage = "gate"

func newGate(sub *subschema) *jsonschema.Schema {
	gated := blank()
	gated.Extensions = map[string]jsonschema.ExtSchema{"gate": gate{sub}}
	return gated
}

func (g gate) Validate(ctx jsonschema.ValidationContext, value any) error {
	child := value.(*sealed)
	var causes []*jsonschema.ValidationError
	if v := child.validation; v != nil {
		node := &child.parent.Children[child.index]
		v.spend(scopedSteps * (g.sub.weight*child.depth*(1+child.depth/4) + len(node.Children)))
		cause, failed := errors.AsType[*jsonschema.ValidationError](ctx.Validate(g.sub.compiled, "", v.openScoped(node, child.depth), "child"))
		if !failed {
			return nil
		}
		causes = append(causes, cause)
	} else if child.slot.set.accepts(child.answers, g.sub) {
		return nil
	}
	return &jsonschema.ValidationError{
		Message: gateMessage, Causes: causes,
		AbsoluteKeywordLocation: g.sub.compiled.Location, InstanceLocation: strconv.Itoa(child.index),
	}
}

// wholeValue gives the library the whole value, for the keywords that compare lists or objects.
type wholeValue struct{ keywords *jsonschema.Schema }

func (w wholeValue) Validate(_ jsonschema.ValidationContext, value any) error {
	var first any
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			first = value[0]
		}
	case map[string]any:
		for _, first = range value {
			break
		}
	}
	if child, ok := first.(*sealed); ok {
		value = child.parent.Any()
	}
	return w.keywords.Validate(value)
}
