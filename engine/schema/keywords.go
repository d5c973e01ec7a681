package schema

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// keywordLinker links the keywords of one subschema. It replaces the maps and lists that it changes,
// since those of the library's schema are shared.
type keywordLinker struct {
	*linker
	sub   *subschema
	at    place
	scope *scope
}

func (k keywordLinker) linkAll() *subschema {
	k.linkValue()
	k.linkInPlace()
	k.linkMembers()
	k.linkItems()
	return k.sub
}

// linkValue handles the keywords that read the value itself.
func (k keywordLinker) linkValue() {
	sub, c := k.sub, k.sub.compiled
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
		sub.pattern = k.reveal(c.Pattern)
		if sub.pattern.isHidden {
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

func (k keywordLinker) reveal(compiled *regexp.Regexp) *pattern {
	revealed, err := reveal(compiled)
	if err != nil {
		k.fail(fmt.Errorf("at %s: %w", k.at, err))
		return &pattern{linear: compiled}
	}
	return revealed
}

// apply links the subschema, if any, that the library found at some steps, and puts its copy in its place.
func (k keywordLinker) apply(field **jsonschema.Schema, steps ...string) *subschema {
	if *field == nil {
		return nil
	}
	sub := k.link(*field, k.at.inside(steps...), k.scope)
	*field = sub.compiled
	return sub
}

func (k keywordLinker) applyEach(field *[]*jsonschema.Schema, keyword string) (subs []*subschema) {
	for i, compiled := range *field {
		subs = append(subs, k.apply(&compiled, keyword, strconv.Itoa(i)))
	}
	*field = compiledOf(subs)
	return subs
}

// refer links what a reference leads to, and puts that in the library's field.
func (k keywordLinker) refer(field **jsonschema.Schema, keyword string, since draft) {
	reference, ok := k.at.text(keyword, since)
	if !ok || k.err != nil {
		return
	}
	target, name, err := k.files.follow(k.at, reference)
	if err != nil {
		k.fail(err)
		return
	}
	if keyword == "$recursiveRef" {
		name = recursiveAnchor
	}
	_, isAnchored := target.dynamicAnchor(name)
	if isAnchored && (keyword == "$recursiveRef" || keyword == "$dynamicRef" && name != recursiveAnchor) {
		k.dynamic[name] = true
		target = cmp.Or(k.scope.bound[name], target)
	}
	sub := k.link(nil, target, k.scope)
	*field, k.sub.all = sub.compiled, append(k.sub.all, sub)
}

func (k keywordLinker) linkInPlace() {
	sub, c := k.sub, k.sub.compiled
	k.refer(&c.Ref, "$ref", draft4)
	k.refer(&c.DynamicRef, "$dynamicRef", draft2020)
	k.refer(&c.RecursiveRef, "$recursiveRef", draft2019)
	sub.all = append(sub.all, k.applyEach(&c.AllOf, "allOf")...)
	sub.anyOf, sub.oneOf = k.applyEach(&c.AnyOf, "anyOf"), k.applyEach(&c.OneOf, "oneOf")
	not, condition, then, otherwise := k.apply(&c.Not, "not"), k.apply(&c.If, "if"), k.apply(&c.Then, "then"), k.apply(&c.Else, "else")
	others := conjunction{}.with(not, condition, then, otherwise)
	c.DependentSchemas, c.Dependencies = maps.Clone(c.DependentSchemas), maps.Clone(c.Dependencies)
	for _, key := range slices.Sorted(maps.Keys(c.DependentSchemas)) {
		dependent := k.apply(new(c.DependentSchemas[key]), "dependentSchemas", key)
		c.DependentSchemas[key], others = dependent.compiled, append(others, dependent)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Dependencies)) {
		if dependent, ok := c.Dependencies[key].(*jsonschema.Schema); ok {
			others = append(others, k.apply(&dependent, "dependencies", key))
			c.Dependencies[key] = dependent
		}
	}
	sub.inPlace = slices.Concat(sub.all, sub.anyOf, sub.oneOf, others)
	if then != nil || otherwise != nil {
		opposite := k.addOwn(blank(), k.at)
		opposite.compiled.Not, opposite.inPlace = c.If, []*subschema{condition}
		sub.outcomes = []conjunction{conjunction{}.with(condition, then), conjunction{}.with(opposite, otherwise)}
	}
}

// gate is apply for the subschema of a child, whose gate takes its place.
func (k keywordLinker) gate(field **jsonschema.Schema, steps ...string) *subschema {
	sub := k.apply(field, steps...)
	if sub != nil {
		*field = sub.gated
	}
	return sub
}

// gateAny is gate for a keyword that the library holds as either a boolean or a schema.
func (k keywordLinker) gateAny(field *any, keyword string) (sub *subschema) {
	switch value := (*field).(type) {
	case *jsonschema.Schema:
		sub = k.apply(&value, keyword)
	case bool:
		always := blank()
		always.Always = &value
		sub = k.addOwn(always, k.at)
	}
	if sub != nil {
		*field = sub.gated
	}
	return sub
}

func (k keywordLinker) linkMembers() {
	sub, c := k.sub, k.sub.compiled
	c.Properties, c.PatternProperties = maps.Clone(c.Properties), maps.Clone(c.PatternProperties)
	sub.properties = make(map[string]*subschema, len(c.Properties))
	for _, key := range slices.Sorted(maps.Keys(c.Properties)) {
		property := c.Properties[key]
		sub.properties[key] = k.gate(&property, "properties", key)
		c.Properties[key] = property
	}
	byText := func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) }
	for _, key := range slices.SortedFunc(maps.Keys(c.PatternProperties), byText) {
		property := c.PatternProperties[key]
		sub.patterns = append(sub.patterns, patternProperty{k.reveal(key), k.gate(&property, "patternProperties", key.String())})
		c.PatternProperties[key] = property
	}
	sub.additional = k.gateAny(&c.AdditionalProperties, "additionalProperties")
	sub.unevaluatedMembers = k.gate(&c.UnevaluatedProperties, "unevaluatedProperties")
	if slices.ContainsFunc(sub.patterns, func(p patternProperty) bool { return p.pattern.isHidden }) {
		c.Properties, c.PatternProperties, c.AdditionalProperties = nil, nil, nil
		c.Extensions["members"] = memberPatterns{sub}
	}
	sub.names = k.apply(&c.PropertyNames, "propertyNames")
	if sub.names != nil {
		labelled := blank() // marks the errors that are about a key, and not about the object
		labelled.Location, labelled.AllOf = c.Location+"/propertyNames", []*jsonschema.Schema{c.PropertyNames}
		c.PropertyNames = labelled
	}
}

func (k keywordLinker) linkItems() {
	sub, c := k.sub, k.sub.compiled
	prefix, rest := "items", "additionalItems"
	if k.at.resource.file.draft == draft2020 {
		prefix, rest, c.ContainsEval = "prefixItems", "items", true
	}
	if tuple, ok := c.Items.([]*jsonschema.Schema); ok {
		tuple = slices.Clone(tuple)
		for i := range tuple {
			sub.prefix = append(sub.prefix, k.gate(&tuple[i], prefix, strconv.Itoa(i)))
		}
		c.Items, sub.rest = tuple, k.gateAny(&c.AdditionalItems, rest)
	} else {
		sub.rest = k.gateAny(&c.Items, "items")
	}
	sub.contains = k.gate(&c.Contains, "contains")
	sub.unevaluatedItems = k.gate(&c.UnevaluatedItems, "unevaluatedItems")
}
