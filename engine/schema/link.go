package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

const (
	// maxWeight bounds how far a schema can multiply its own work on one level of a value.
	maxWeight = 100_000
	// maxCopies bounds the subschemas that dynamic anchors add.
	maxCopies = 100_000
)

// linker makes the subschemas. Each has a copy of the library's schema, changed to judge one level at a time.
type linker struct {
	files *loader
	// compiled has what the library made of each subschema.
	compiled map[*tree.Node]*jsonschema.Schema

	subschemas []*subschema
	places     []place // by id, for messages
	linked     map[linking]*subschema
	// declared has the declarations of each dynamic anchor that were passed, and dynamic the names that references look for.
	declared map[string]map[*tree.Node]bool
	dynamic  map[string]bool
	entered  map[*resource]bool
	err      error // the first
}

type linking struct {
	node  *tree.Node
	scope *scope
}

// link returns the subschemas by id, with the root first.
//
// Only the dynamic anchors that are declared more than once need a scope. Linking finds
// which those are, so in the rare schema that has any, it is done again.
func link(files *loader) ([]*subschema, error) {
	compiled := map[*tree.Node]*jsonschema.Schema{}
	for names := []string(nil); ; {
		l := linker{
			files: files, compiled: compiled, linked: map[linking]*subschema{},
			declared: map[string]map[*tree.Node]bool{}, dynamic: map[string]bool{}, entered: map[*resource]bool{},
		}
		l.link(nil, files.root, newScope(names))
		known := len(names)
		for _, name := range slices.Sorted(maps.Keys(l.dynamic)) {
			if len(l.declared[name]) > 1 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if l.err == nil && len(names) > known {
			continue
		}
		for _, sub := range l.subschemas {
			l.weigh(sub)
		}
		return l.subschemas, l.err
	}
}

func (l *linker) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// blank returns a schema with no keywords.
func blank() *jsonschema.Schema {
	return &jsonschema.Schema{
		MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1,
		MinContains: 1, MaxContains: -1, MinLength: -1, MaxLength: -1,
	}
}

// link returns the subschema at a place, which it compiles if compiled is nil. After an error it returns a blank one.
func (l *linker) link(compiled *jsonschema.Schema, at place, outer *scope) *subschema {
	key := linking{at.Node, outer.enter(at)}
	if sub := l.linked[key]; sub != nil {
		return sub
	}
	compiled = cmp.Or(l.compiled[at.Node], compiled)
	if compiled == nil && l.err == nil {
		compiled, l.err = at.compile()
	}
	if len(l.linked) > len(l.compiled)+maxCopies {
		l.fail(fmt.Errorf("the schema's dynamic anchors make more than %d copies of its parts, which is the limit", maxCopies))
	}
	if l.err != nil {
		return l.addOwn(blank(), at)
	}
	l.compiled[at.Node] = compiled
	l.noteAnchors(at)

	if nullable := at.Member("nullable"); nullable == nil || nullable.Text != "true" {
		l.linked[key] = l.register(new(*compiled), at)
		return keywordLinker{l, l.linked[key], at, key.scope}.linkAll()
	}
	// That is OpenAPI's way to say anyOf with null.
	union, null := l.addOwn(blank(), at), blank()
	l.linked[key], null.Types = union, []string{"null"}
	union.anyOf = []*subschema{keywordLinker{l, l.register(new(*compiled), at), at, key.scope}.linkAll(), l.addOwn(null, at)}
	union.inPlace, union.compiled.AnyOf = union.anyOf, compiledOf(union.anyOf)
	return union
}

func (l *linker) noteAnchors(at place) {
	declare := func(name string, anchored place) {
		if l.declared[name] == nil {
			l.declared[name] = map[*tree.Node]bool{}
		}
		l.declared[name][anchored.Node] = true
	}
	if _, ok := at.dynamicAnchor(recursiveAnchor); ok {
		declare(recursiveAnchor, at)
	}
	if !l.entered[at.resource] {
		l.entered[at.resource] = true
		for name, anchored := range at.resource.dynamicAnchors {
			declare(name, anchored)
		}
	}
}

func (l *linker) register(compiled *jsonschema.Schema, at place) *subschema {
	sub := &subschema{id: len(l.subschemas), compiled: compiled, written: at.Node, types: AnyType}
	l.subschemas, l.places = append(l.subschemas, sub), append(l.places, at)
	compiled.Location, compiled.RecursiveAnchor = location(sub), false
	compiled.Extensions = map[string]jsonschema.ExtSchema{}
	sub.gated = newGate(sub)
	if compiled.Types != nil || compiled.Always != nil && !*compiled.Always {
		sub.types = 0
	}
	for _, name := range compiled.Types {
		sub.types |= typeNamed(name)
	}
	return sub
}

// location is what the library's errors call a subschema, so that they lead back to it.
func location(sub *subschema) string { return "#" + strconv.Itoa(sub.id) }

// addOwn adds a subschema that is not written anywhere.
func (l *linker) addOwn(compiled *jsonschema.Schema, near place) *subschema {
	near.Node = &tree.Node{}
	return l.register(compiled, near)
}

func compiledOf(subs []*subschema) (compiled []*jsonschema.Schema) {
	for _, sub := range subs {
		compiled = append(compiled, sub.compiled)
	}
	return compiled
}

// weigh sets the weight of sub, and refuses a loop.
func (l *linker) weigh(sub *subschema) int {
	const weighing = -1
	if sub.weight == weighing {
		l.fail(fmt.Errorf("the schema refers to itself in a loop that never reaches a value, at %s", l.places[sub.id]))
	}
	if sub.weight != 0 {
		return sub.weight
	}
	sub.weight = weighing
	weight := 1
	for _, applied := range sub.inPlace {
		weight = min(weight+l.weigh(applied), maxWeight)
	}
	if weight == maxWeight {
		l.fail(fmt.Errorf("at %s: the schema applies %d subschemas or more to one value, which is the limit", l.places[sub.id], maxWeight))
	}
	sub.weight = max(weight, 1)
	return sub.weight
}
