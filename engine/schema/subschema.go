package schema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// subschema is one schema object, with those that it applies.
type subschema struct {
	id int
	// compiled is the library's schema, in which a gate stands for each subschema of a child.
	compiled *jsonschema.Schema
	gated    *jsonschema.Schema
	// written has what the library drops: the order of keys, and annotations.
	written *tree.Node
	// weight is how many subschemas the library runs to apply this one to one level of a value.
	weight int

	types   Types
	enum    []tree.Node // from enum and const; nil if there is neither
	pattern *pattern
	// whole holds the keywords that compare whole lists or objects.
	whole *jsonschema.Schema

	// These apply to the same value.
	all          []*subschema // $ref and allOf
	anyOf, oneOf []*subschema
	// outcomes are the two ways through if: itself with then, and its opposite with else.
	outcomes []conjunction
	inPlace  []*subschema // all of the above, with not and dependent schemas

	// These apply to an object's keys and members.
	names              *subschema
	properties         map[string]*subschema
	patterns           []patternProperty
	additional         *subschema
	unevaluatedMembers *subschema

	// These apply to a list's items.
	prefix           []*subschema
	rest             *subschema
	contains         *subschema
	unevaluatedItems *subschema
}

type patternProperty struct {
	pattern *pattern
	schema  *subschema
}

// conjunction is subschemas that must all hold.
type conjunction []*subschema

// with returns c and those of more that are not nil, without repeats. It leaves c as it is.
func (c conjunction) with(more ...*subschema) conjunction {
	c = slices.Clip(c)
	for _, sub := range more {
		if sub != nil && !slices.Contains(c, sub) {
			c = append(c, sub)
		}
	}
	return c
}

// key names the conjunction in a map.
func (c conjunction) key() string {
	var key []byte
	for _, sub := range c {
		key = append(strconv.AppendInt(key, int64(sub.id), 36), ',')
	}
	return string(key)
}

// forMember returns what properties, patternProperties and additionalProperties apply to a key.
func (s *subschema) forMember(key string, matches func(*pattern) bool) conjunction {
	applied := conjunction{}.with(s.properties[key])
	for _, property := range s.patterns {
		if matches(property.pattern) {
			applied = applied.with(property.schema)
		}
	}
	if len(applied) == 0 {
		return applied.with(s.additional)
	}
	return applied
}

// forItem returns what prefixItems or items apply to an index, or nil.
func (s *subschema) forItem(index int) *subschema {
	if index < len(s.prefix) {
		return s.prefix[index]
	}
	return s.rest
}

// propertyNames returns the keys of properties in the schema's order.
func (s *subschema) propertyNames() []string {
	if len(s.properties) == 0 {
		return nil
	}
	var names []string
	for _, property := range s.written.Member("properties").Children {
		names = append(names, property.Key)
	}
	return names
}

// annotation returns the text of a keyword such as description, or "".
func (s *subschema) annotation(keyword string) string {
	if node := s.written.Member(keyword); node != nil && node.Kind == tree.String {
		return node.Text
	}
	return ""
}

// canFail returns the subschemas that some value may fail. It errs towards saying that one can.
func canFail(subs []*subschema) map[*subschema]bool {
	failing := map[*subschema]bool{}
	fails := func(sub *subschema) bool { return failing[sub] }
	for known := -1; known < len(failing); {
		known = len(failing)
		for _, s := range slices.Backward(subs) {
			if !failing[s] && (s.asserts() || len(s.oneOf) > 1 || slices.ContainsFunc(s.mustHold(), fails) ||
				s.anyOf != nil && !slices.ContainsFunc(s.anyOf, func(sub *subschema) bool { return !fails(sub) })) {
				failing[s] = true
			}
		}
	}
	return failing
}

// mustHold returns the subschemas whose failure, on the value or a child, is a failure of s.
func (s *subschema) mustHold() []*subschema {
	subs := slices.Concat(s.all, s.oneOf, s.prefix, slices.Collect(maps.Values(s.properties)))
	for _, property := range s.patterns {
		subs = append(subs, property.schema)
	}
	return append(subs, s.names, s.additional, s.unevaluatedMembers, s.rest, s.unevaluatedItems)
}

// asserts reports whether s has a keyword that can fail a value by itself.
func (s *subschema) asserts() bool {
	c := s.compiled
	return s.types != AnyType || s.enum != nil || s.pattern != nil || s.whole != nil || s.contains != nil ||
		formatCheck(c.Format) != nil || c.MultipleOf != nil || len(numberBounds(c)) > 0 ||
		max(c.MinLength, c.MinItems, c.MinProperties) > 0 || max(c.MaxLength, c.MaxItems, c.MaxProperties) >= 0 ||
		len(c.Required)+len(c.Dependencies)+len(c.DependentRequired)+len(c.DependentSchemas) > 0 ||
		c.Not != nil || c.Then != nil || c.Else != nil || readsContent(c)
}

// readsContent reports whether c decodes strings, which only draft 7 asserts.
func readsContent(c *jsonschema.Schema) bool {
	return c.Draft == jsonschema.Draft7 && c.ContentEncoding+c.ContentMediaType != ""
}
