package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/tree"
)

const (
	// maxSteps bounds one validation. A step is one subschema applied to one value. Steps are
	// counted whether or not the answer was remembered, so the outcome never depends on the past.
	maxSteps = 100_000_000
	// maxPooled is the most children that a validation keeps room for once it has ended.
	maxPooled = 1 << 12
)

// limitError ends a validation. It is raised by a panic, as the library has no other way out.
type limitError string

var tooManySteps = limitError(fmt.Sprintf("validating the value takes more than the limit of %d steps", maxSteps))

// validation is the state of one call of Valid or Violations.
type validation struct {
	steps       int
	fingerprint fingerprint
	// children is a stack, with those of each value that is being visited.
	children []child
	// failed keeps the children of the lists and objects that fail a subschema, if explains is set.
	explains bool
	failed   map[visit][]child
	kept     arena.Of[child]
	findings arena.Of[findings]
}

// visit names the set too, since copies of a node share their children.
type visit struct {
	set   *subschemaSet
	value *tree.Node
}

// child is what is known of a list's item or an object's member.
type child struct {
	slot       *slot
	answers    answers
	keyAnswers answers // from propertyNames
}

var validations = sync.Pool{New: func() any { return &validation{failed: map[visit][]child{}} }}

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
		if cap(v.children) <= maxPooled && len(v.failed) <= maxPooled {
			clear(v.failed)
			v.kept.Reset()
			v.findings.Reset()
			v.steps, v.children, v.explains = 0, v.children[:0], false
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
	validate(func(v *validation) { valid = s.accepts(v.answer(s.set, value)) })
	return valid
}

func (s *Shape) accepts(found answers) bool {
	return slices.ContainsFunc(s.options, func(option conjunction) bool {
		return !slices.ContainsFunc(option, func(sub *subschema) bool { return !s.set.accepts(found, sub) })
	})
}

func (v *validation) spend(steps int) {
	v.steps += steps
	if v.steps > maxSteps {
		panic(tooManySteps)
	}
}

// answer returns the library's answers for a value under a set.
func (v *validation) answer(p *subschemaSet, value *tree.Node) answers {
	if p == nil {
		return ""
	}
	p.once.Do(p.survey)
	v.spend(p.weight)
	if value.Kind == tree.String && p.anyString != "" {
		return p.anyString
	}
	if len(value.Children) == 0 {
		return v.recall(p, value, nil)
	}
	base := len(v.children)
	children := v.pushChildren(p, value)
	found := v.recall(p, value, children)
	if v.explains && strings.Contains(string(found), "\x00") {
		v.failed[visit{p, value}] = v.kept.Keep(children...)
	}
	v.children = v.children[:base]
	return found
}

func (v *validation) pushChildren(p *subschemaSet, value *tree.Node) []child {
	base := len(v.children)
	for i := range value.Children {
		node := &value.Children[i]
		at, keyAnswers := &p.unnamed, answers("")
		if value.Kind == tree.Array {
			at = &p.items[min(i, len(p.items)-1)]
		} else if named := p.names.index(node.Key); named >= 0 {
			at = &p.named[named]
		} else if p.keys != nil {
			keyAnswers = v.answer(p.keys, &tree.Node{Kind: tree.String, Text: node.Key})
		}
		found := v.answer(at.set, node)
		next := arena.Extend(&v.children)
		next.slot, next.answers, next.keyAnswers = at, found, keyAnswers
	}
	return v.children[base:]
}

func (v *validation) recall(p *subschemaSet, value *tree.Node, children []child) answers {
	v.fingerprint.reset()
	if !v.fingerprint.addValue(p, value, children) {
		return ask(p, p.open(value, children))
	}
	found, ok := p.schema.answers.get(&v.fingerprint)
	if !ok {
		found = ask(p, p.open(value, children))
		p.schema.answers.put(&v.fingerprint, found)
	}
	return found
}

// ask has the library judge one level of a value under each subschema of a set.
func ask(p *subschemaSet, level any) answers {
	found := make([]byte, 0, len(p.subs))
	for _, sub := range p.subs {
		found = append(found, bit(sub.judge(level) == nil))
	}
	return answers(found)
}

func (s *subschema) judge(level any) *jsonschema.ValidationError {
	// Its other errors are for loops, which linking has refused, and for values that are not JSON.
	failure, _ := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(level))
	return failure
}
