package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

const (
	// maxSteps bounds one validation. A step is one subschema applied to one value. Steps are
	// counted whether or not the answer was remembered, so the outcome never depends on the past.
	maxSteps = 100_000_000
	// scopedSteps is the cost of a step at the top of a scoped schema, where nothing is remembered.
	// It grows with the square of the depth, as the library's work on each error does.
	scopedSteps = 40
	// maxPooled is the most children that a validation keeps room for once it has ended.
	maxPooled = 1 << 12
)

// limitError ends a validation. It is raised by a panic, as the library has no other way out.
type limitError string

// validation is the state of one call of Valid or Violations.
type validation struct {
	steps       int
	fingerprint []byte
	// children is a stack, with those of each value that is being visited.
	children []child
	// containers keeps the answers for lists and objects, if remembers is set because they
	// will be asked for again.
	remembers  bool
	containers map[visit]answers
}

// visit names the place too, since copies of a node share their children.
type visit struct {
	place *place
	value *tree.Node
}

// child is what is known of a list's item or an object's member.
type child struct {
	slot       *slot
	answers    answers
	keyAnswers answers // from propertyNames
}

var validations = sync.Pool{New: func() any { return &validation{containers: map[visit]answers{}} }}

// validate runs work, and returns the limit that stopped it, or "".
func validate(work func(*validation)) (limit limitError) {
	v := validations.Get().(*validation)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limitError:
			limit = cause
		default: // the library panics on a number that is too large to expand
			limit = limitError(fmt.Sprint("the value is past what the validator can handle: ", cause))
		}
		if cap(v.children) <= maxPooled && len(v.containers) <= maxPooled {
			clear(v.containers)
			*v = validation{fingerprint: v.fingerprint, children: v.children[:0], containers: v.containers}
			validations.Put(v)
		}
	}()
	work(v)
	return ""
}

// Valid reports whether the validator accepts value here.
func (s *Shape) Valid(value *tree.Node) (valid bool) {
	if s == nil {
		return true
	}
	s.load()
	validate(func(v *validation) { valid = s.accepts(v.answer(s.place, value)) })
	return valid
}

func (s *Shape) accepts(found answers) bool {
	return slices.ContainsFunc(s.options, func(option conjunction) bool {
		return !slices.ContainsFunc(option, func(sub *subschema) bool { return !s.place.accepts(found, sub) })
	})
}

func (v *validation) spend(steps int) {
	if v.steps += steps; v.steps > maxSteps {
		panic(limitError(fmt.Sprintf("validating the value takes more than the limit of %d steps", maxSteps)))
	}
}

// answer returns the library's answers for a value at a place.
func (v *validation) answer(p *place, value *tree.Node) answers {
	if p == nil {
		return ""
	}
	p.once.Do(p.survey)
	if p.schema.scoped {
		return ask(p, v.openScoped(value, 0))
	}
	v.spend(p.weight)
	if len(value.Children) == 0 {
		return v.recall(p, value, nil)
	}
	found, ok := v.containers[visit{p, value}]
	if !ok {
		base := len(v.children)
		found = v.recall(p, value, v.pushChildren(p, value))
		v.children = v.children[:base]
		if v.remembers {
			v.containers[visit{p, value}] = found
		}
	}
	return found
}

func (v *validation) pushChildren(p *place, value *tree.Node) []child {
	base := len(v.children)
	for i := range value.Children {
		node := &value.Children[i]
		next := child{slot: &p.unnamed}
		if value.Kind == tree.Array {
			next.slot = &p.items[min(i, len(p.items)-1)]
		} else if named := p.named[node.Key]; named != nil {
			next.slot = named
		} else if p.keys != nil {
			next.keyAnswers = v.answer(p.keys, &tree.Node{Kind: tree.String, Text: node.Key})
		}
		next.answers = v.answer(next.slot.place, node)
		v.children = append(v.children, next)
	}
	return v.children[base:]
}

func (v *validation) recall(p *place, value *tree.Node, children []child) answers {
	var usable bool
	if v.fingerprint, usable = p.appendFingerprint(v.fingerprint[:0], value, children); !usable {
		return ask(p, p.open(value, children))
	}
	found, ok := p.schema.answers.get(v.fingerprint)
	if !ok {
		found = ask(p, p.open(value, children))
		p.schema.answers.put(v.fingerprint, found)
	}
	return found
}

// ask has the library judge one level of a value under each subschema of a place.
func ask(p *place, level any) answers {
	found := make([]byte, 0, len(p.subs))
	for _, sub := range p.subs {
		found = appendBool(found, sub.judge(level) == nil)
	}
	return answers(found)
}

func (s *subschema) judge(level any) *jsonschema.ValidationError {
	err := s.compiled.Validate(level)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if err != nil && !ok {
		panic(limitError("the schema refers to itself without end, which is past the limit on steps"))
	}
	return failure
}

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
func (p *place) open(value *tree.Node, children []child) any {
	needed := len(children)
	if value.Kind == tree.Array && !p.counted {
		needed = slices.Max(append([]int{len(p.items)}, p.itemCounts...)) + 1
	}
	alike := map[answers]int{}
	return level(value, func(i int) *sealed {
		if i >= needed {
			if alike[children[i].answers]++; alike[children[i].answers] > maxViolations {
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
	} else if child.slot.place.accepts(child.answers, g.sub) {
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
