package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// maxWeight bounds how far a schema can multiply its own work on one level of a value.
const maxWeight = 100_000

// linker makes the subschemas, and changes the library's schemas to judge one level at a time.
type linker struct {
	schema    *Schema
	files     *loader
	linked    map[*jsonschema.Schema]*subschema
	locations []string // by id, for messages
	err       error    // the first
}

func (s *Schema) link(compiled *jsonschema.Schema, files *loader) (*subschema, error) {
	l := linker{schema: s, files: files, linked: map[*jsonschema.Schema]*subschema{}}
	root := l.link(compiled)
	if s.scoped {
		l.linkEach(files.anchored)
	}
	for _, sub := range s.subschemas {
		l.weigh(sub)
	}
	return root, l.err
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

func (l *linker) link(compiled *jsonschema.Schema) *subschema {
	if sub, ok := l.linked[compiled]; ok || compiled == nil {
		return sub
	}
	written, err := l.files.written(compiled.Location)
	if err != nil {
		l.fail(err)
		return nil
	}
	if nullable := written.Member("nullable"); nullable != nil && nullable.Text == "true" {
		return l.addNullable(compiled, written)
	}
	return l.add(compiled, written)
}

func (l *linker) linkEach(schemas []*jsonschema.Schema) (subs []*subschema) {
	for _, compiled := range schemas {
		if sub := l.link(compiled); sub != nil {
			subs = append(subs, sub)
		}
	}
	return subs
}

// addNullable turns OpenAPI's nullable into anyOf with null.
func (l *linker) addNullable(compiled *jsonschema.Schema, written *tree.Node) *subschema {
	inner, null := *compiled, blank()
	null.Types = []string{"null"}
	*compiled = *blank()
	compiled.Location, compiled.AnyOf = inner.Location, []*jsonschema.Schema{&inner, null}
	sub := l.register(compiled, &tree.Node{})
	sub.anyOf = []*subschema{l.add(&inner, written), l.add(null, &tree.Node{})}
	sub.inPlace = sub.anyOf
	return sub
}

func (l *linker) register(compiled *jsonschema.Schema, written *tree.Node) *subschema {
	sub := &subschema{id: len(l.schema.subschemas), compiled: compiled, written: written, types: AnyType}
	l.schema.subschemas = append(l.schema.subschemas, sub)
	l.locations = append(l.locations, compiled.Location)
	l.linked[compiled] = sub
	compiled.Location = "#" + strconv.Itoa(sub.id) // so that an error leads back to sub
	compiled.Extensions = map[string]jsonschema.ExtSchema{}
	sub.gated = newGate(sub)
	return sub
}

func (l *linker) add(compiled *jsonschema.Schema, written *tree.Node) *subschema {
	sub := l.register(compiled, written)
	l.linkValue(sub)
	l.linkInPlace(sub)
	l.linkMembers(sub)
	l.linkItems(sub)
	return sub
}

// linkValue handles the keywords that read the value itself.
func (l *linker) linkValue(sub *subschema) {
	c := sub.compiled
	if c.Types != nil || c.Always != nil && !*c.Always {
		sub.types = 0
	}
	for _, name := range c.Types {
		sub.types |= typeNamed(name)
	}
	if c.Constant != nil {
		sub.enum = []tree.Node{*sub.written.Member("const")}
		sub.enum[0].Key = ""
	} else if c.Enum != nil {
		sub.enum = sub.written.Member("enum").Children
	}
	if c.UniqueItems || slices.ContainsFunc(slices.Concat(c.Enum, c.Constant), isContainer) {
		whole := blank()
		whole.Location, whole.UniqueItems, whole.Enum, whole.Constant = c.Location, c.UniqueItems, c.Enum, c.Constant
		c.UniqueItems, c.Enum, c.Constant = false, nil, nil
		sub.whole, c.Extensions["whole"] = whole, wholeValue{whole}
	}
	if c.Pattern != nil {
		sub.pattern = l.reveal(sub, c.Pattern)
		if sub.pattern.linear == nil {
			c.Pattern, c.Extensions["pattern"] = nil, sub.pattern
		}
	}
	// The library asserts these where no draft has them.
	c.ContentSchema, c.RegexProperties = nil, false
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

func (l *linker) reveal(sub *subschema, compiled *regexp.Regexp) *pattern {
	revealed, err := reveal(compiled)
	if err != nil {
		l.fail(fmt.Errorf("at %s: %w", l.files.shown(l.locations[sub.id]), err))
		return &pattern{linear: compiled}
	}
	return revealed
}

func (l *linker) linkInPlace(sub *subschema) {
	c := sub.compiled
	l.schema.scoped = l.schema.scoped || c.DynamicRef != nil || c.RecursiveRef != nil
	sub.all = l.linkEach(append([]*jsonschema.Schema{c.Ref, c.DynamicRef, c.RecursiveRef}, c.AllOf...))
	sub.anyOf, sub.oneOf = l.linkEach(c.AnyOf), l.linkEach(c.OneOf)
	others := []*jsonschema.Schema{c.Not, c.If, c.Then, c.Else}
	for _, key := range slices.Sorted(maps.Keys(c.DependentSchemas)) {
		others = append(others, c.DependentSchemas[key])
	}
	for _, key := range slices.Sorted(maps.Keys(c.Dependencies)) {
		dependent, _ := c.Dependencies[key].(*jsonschema.Schema)
		others = append(others, dependent)
	}
	sub.inPlace = slices.Concat(sub.all, sub.anyOf, sub.oneOf, l.linkEach(others))
	if c.Then != nil || c.Else != nil {
		opposite := blank()
		opposite.Not = c.If
		sub.outcomes = []conjunction{
			conjunction{}.with(l.link(c.If), l.link(c.Then)),
			conjunction{}.with(l.add(opposite, &tree.Node{}), l.link(c.Else)),
		}
	}
}

// gate links the schema of a child, and puts its gate in its place.
func (l *linker) gate(field **jsonschema.Schema) *subschema {
	sub := l.link(*field)
	if sub != nil {
		*field = sub.gated
	}
	return sub
}

// gateAny is gate for a keyword that the library holds as either a boolean or a schema.
func (l *linker) gateAny(field *any) (sub *subschema) {
	switch value := (*field).(type) {
	case *jsonschema.Schema:
		sub = l.link(value)
	case bool:
		always := blank()
		always.Always = &value
		sub = l.add(always, &tree.Node{})
	}
	if sub != nil {
		*field = sub.gated
	}
	return sub
}

func (l *linker) gateEach(schemas []*jsonschema.Schema) (subs []*subschema) {
	for i := range schemas {
		subs = append(subs, l.gate(&schemas[i]))
	}
	return subs
}

func (l *linker) linkMembers(sub *subschema) {
	c := sub.compiled
	sub.properties = make(map[string]*subschema, len(c.Properties))
	for _, key := range slices.Sorted(maps.Keys(c.Properties)) {
		property := c.Properties[key]
		sub.properties[key] = l.gate(&property)
		c.Properties[key] = property
	}
	byText := func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) }
	for _, key := range slices.SortedFunc(maps.Keys(c.PatternProperties), byText) {
		property := c.PatternProperties[key]
		sub.patterns = append(sub.patterns, patternProperty{l.reveal(sub, key), l.gate(&property)})
		c.PatternProperties[key] = property
	}
	sub.additional = l.gateAny(&c.AdditionalProperties)
	sub.unevaluatedMembers = l.gate(&c.UnevaluatedProperties)
	if slices.ContainsFunc(sub.patterns, func(p patternProperty) bool { return p.pattern.linear == nil }) {
		c.Properties, c.PatternProperties, c.AdditionalProperties = nil, nil, nil
		c.Extensions["members"] = memberPatterns{sub}
	}
	sub.names = l.link(c.PropertyNames)
	if sub.names != nil {
		labelled := blank() // marks the errors that are about a key, and not about the object
		labelled.Location, labelled.AllOf = c.Location+"/propertyNames", []*jsonschema.Schema{c.PropertyNames}
		c.PropertyNames = labelled
	}
}

func (l *linker) linkItems(sub *subschema) {
	c := sub.compiled
	if tuple, ok := c.Items.([]*jsonschema.Schema); ok {
		sub.prefix, sub.rest = l.gateEach(tuple), l.gateAny(&c.AdditionalItems)
	} else if c.Items != nil {
		sub.rest = l.gateAny(&c.Items)
	} else {
		sub.prefix, sub.rest = l.gateEach(c.PrefixItems), l.gate(&c.Items2020)
	}
	sub.contains = l.gate(&c.Contains)
	sub.unevaluatedItems = l.gate(&c.UnevaluatedItems)
}

// weigh sets the weight of sub, and refuses a loop, which the library finds only in some schemas.
func (l *linker) weigh(sub *subschema) int {
	const weighing = -1
	if sub.weight == weighing {
		l.fail(errLoop(l.files.shown(l.locations[sub.id])))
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
		l.fail(fmt.Errorf("at %s: the schema applies %d subschemas or more to one value, which is the limit", l.files.shown(l.locations[sub.id]), maxWeight))
	}
	sub.weight = max(weight, 1)
	return sub.weight
}
