package schema

import (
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
}

// open returns one level of a value whose children have their answers. From a long list it leaves
// out items that change neither the fingerprint nor the first violations, since the library
// would make an error for each.
func (p *subschemaSet) open(value *tree.Node, children []child) any {
	switch value.Kind {
	case tree.Object:
		members := make(map[string]any, len(children))
		for i := range children {
			members[value.Children[i].Key] = &sealed{value, i, children[i]}
		}
		return members
	case tree.Array:
		needed := len(children)
		if !p.counted {
			needed = slices.Max(append([]int{len(p.items)}, p.itemCounts...)) + 1
		}
		items, alike := []any{}, map[answers]int{}
		for i := range children {
			if i >= needed {
				alike[children[i].answers]++
			}
			if alike[children[i].answers] <= maxViolations {
				items = append(items, &sealed{value, i, children[i]})
			}
		}
		return items
	default:
		return value.Any()
	}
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

func (g gate) Validate(_ jsonschema.ValidationContext, value any) error {
	child := value.(*sealed)
	if child.slot.set.accepts(child.answers, g.sub) {
		return nil
	}
	return &jsonschema.ValidationError{
		Message: gateMessage, AbsoluteKeywordLocation: g.sub.compiled.Location, InstanceLocation: strconv.Itoa(child.index),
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
