package schema

import (
	"cmp"
	"slices"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// maxAlternatives bounds the product of unions that stand side by side. A union that would pass
// it is left unsplit: shapes then say less, and validity is not affected.
const maxAlternatives = 256

// alternative is one way through the unions of a shape: subschemas with all that they apply by
// $ref and allOf.
type alternative conjunction

// including returns a with more subschemas and those that they always apply.
func (a alternative) including(more ...*subschema) alternative {
	for _, sub := range more {
		if sub != nil && !slices.Contains(a, sub) {
			a = append(slices.Clip(a), sub).including(sub.all...)
		}
	}
	return a
}

// unions returns the choices that s leaves open.
func (s *subschema) unions() (unions [][]conjunction) {
	for _, branches := range [][]*subschema{s.anyOf, s.oneOf} {
		var union []conjunction
		for _, branch := range branches {
			union = append(union, conjunction{branch})
		}
		unions = append(unions, union)
	}
	return slices.DeleteFunc(append(unions, s.outcomes), func(union []conjunction) bool { return union == nil })
}

// expand returns the possible alternatives for subschemas that must all hold.
func expand(subs conjunction) []alternative {
	own := alternative{}.including(subs...)
	if !own.possible() {
		return nil
	}
	found := []alternative{own}
	for _, sub := range own {
		for _, union := range sub.unions() {
			var choices []alternative
			for _, choice := range union {
				choices = append(choices, expand(choice)...)
			}
			if len(found) == 1 || len(found)*len(choices) <= maxAlternatives {
				found = product(found, choices)
			}
		}
	}
	return found
}

func product(left, right []alternative) (both []alternative) {
	for _, a := range left {
		for _, b := range right {
			if merged := a.including(b...); merged.possible() {
				both = append(both, merged)
			}
		}
	}
	return both
}

// possible is false where the types, or the values of a required key, contradict each other.
func (a alternative) possible() bool {
	types := a.types()
	if types != Object {
		return types != 0
	}
	for _, sub := range a {
		for _, key := range sub.compiled.Required {
			var property alternative
			for _, sub := range a {
				property = property.including(sub.properties[key])
			}
			if property.types() == 0 {
				return false
			}
		}
	}
	return true
}

func (a alternative) types() Types {
	types := AnyType
	for _, sub := range a {
		types &= sub.types
	}
	if members, listed := a.enum(); listed {
		types &= typesOf(members)
	}
	return types
}

// enum returns the members that every enum, const and type allows.
func (a alternative) enum() (members []tree.Node, listed bool) {
	first := slices.IndexFunc(a, func(sub *subschema) bool { return sub.enum != nil })
	if first < 0 {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(a[first].enum), func(member tree.Node) bool {
		return slices.ContainsFunc(a, func(sub *subschema) bool {
			return sub.types&TypeOf(&member) == 0 || sub != a[first] && sub.enum != nil && !hasMember(sub.enum, &member)
		})
	}), true
}

func hasMember(members []tree.Node, value *tree.Node) bool {
	return slices.ContainsFunc(members, func(member tree.Node) bool { return tree.Equal(&member, value) })
}

// first returns the first text that is not empty.
func (a alternative) first(text func(*subschema) string) string {
	for _, sub := range a {
		if found := text(sub); found != "" {
			return found
		}
	}
	return ""
}

func (a alternative) requires(key string) bool {
	return slices.ContainsFunc(a, func(sub *subschema) bool { return slices.Contains(sub.compiled.Required, key) })
}

// merge fills in the shape.
func (s *Shape) merge() {
	var all conjunction
	for _, option := range s.options {
		all = all.with(option...)
		if s.branch {
			s.alternatives = []alternative{alternative(option)}
		} else {
			s.alternatives = append(s.alternatives, expand(option)...)
		}
	}
	s.set = s.schema.setOf(all)
	for _, a := range s.alternatives {
		s.types |= a.types()
		members, _ := a.enum()
		earlier := s.enum
		s.enum = append(s.enum, slices.DeleteFunc(members, func(member tree.Node) bool { return hasMember(earlier, &member) })...)
	}
	s.enumNames = sync.OnceValue(func() *spelling.Names {
		texts := make([]string, len(s.enum))
		for i := range s.enum {
			texts[i] = s.enum[i].Text
		}
		return spelling.NewNames(texts)
	})
	if len(s.ofType(AnyType&^Null)) > 1 {
		for _, a := range s.alternatives {
			s.branches = append(s.branches, s.schema.intern([]conjunction{conjunction(a)}, true))
		}
	}
	s.mergeAnnotations(alternative{}.including(all...))
	s.mergeMembers()
	s.mergeItems()
}

// ofType returns the alternatives that allow one of the types.
func (s *Shape) ofType(types Types) []alternative {
	return slices.DeleteFunc(slices.Clone(s.alternatives), func(a alternative) bool { return a.types()&types == 0 })
}

func (s *Shape) mergeAnnotations(own alternative) {
	if solid := s.ofType(AnyType &^ Null); len(solid) == 1 {
		own = solid[0]
	}
	s.description = cmp.Or(
		own.first(func(sub *subschema) string { return sub.annotation("description") }),
		own.first(func(sub *subschema) string { return sub.annotation("title") }))
	for i, a := range s.ofType(String) {
		format := a.first(func(sub *subschema) string { return sub.compiled.Format })
		if i > 0 && format != s.format {
			s.format = ""
			return
		}
		s.format = format
	}
}

func (s *Shape) mergeMembers() {
	objects := s.ofType(Object)
	var required []string
	for _, a := range objects {
		for _, sub := range a {
			for _, property := range sub.patterns {
				if !slices.Contains(s.keyPatterns, property.pattern) {
					s.keyPatterns = append(s.keyPatterns, property.pattern)
				}
			}
			s.addProperties(objects, sub.propertyNames())
			required = append(required, sub.compiled.Required...)
		}
	}
	s.addProperties(objects, required)
	s.unnamed = s.mergeChild(Object,
		func(sub *subschema) conjunction { return conjunction{}.with(sub.additional) },
		func(sub *subschema) *subschema { return sub.unevaluatedMembers })
	var keys []conjunction
	for _, a := range objects {
		var names conjunction
		for _, sub := range a {
			names = names.with(sub.names)
		}
		if names == nil {
			return // this alternative takes any key
		}
		keys = append(keys, names)
	}
	s.keys = s.schema.shapeOf(keys...)
}

func (s *Shape) addProperties(objects []alternative, keys []string) {
	for _, key := range keys {
		if s.names.add(key) {
			optional := slices.ContainsFunc(objects, func(a alternative) bool { return !a.requires(key) })
			s.spellings = append(s.spellings, spelling.Name(key))
			s.properties = append(s.properties, Property{Name: key, Required: !optional, Shape: s.mergeMember(key)})
		}
	}
}

func (s *Shape) mergeMember(key string) *Shape {
	matches := func(p *pattern) bool { return fits(p, key) }
	return s.mergeChild(Object,
		func(sub *subschema) conjunction { return sub.forMember(key, matches) },
		func(sub *subschema) *subschema { return sub.unevaluatedMembers })
}

func (s *Shape) mergeItems() {
	longest := 0
	for _, a := range s.alternatives {
		for _, sub := range a {
			longest = max(longest, len(sub.prefix))
		}
	}
	for i := range longest + 1 {
		s.items = append(s.items, s.mergeChild(Array,
			func(sub *subschema) conjunction { return conjunction{}.with(sub.forItem(i)) },
			func(sub *subschema) *subschema { return sub.unevaluatedItems }))
	}
}

// mergeChild returns the shape of a child, from the alternatives that say something of it.
// It allows no value only if they all forbid the child.
func (s *Shape) mergeChild(parent Types, applied func(*subschema) conjunction, unevaluated func(*subschema) *subschema) *Shape {
	var allowed, forbidden []conjunction
	alternatives := s.ofType(parent)
	for _, a := range alternatives {
		var subs, otherwise conjunction
		for _, sub := range a {
			subs, otherwise = subs.with(applied(sub)...), otherwise.with(unevaluated(sub))
		}
		if len(subs) == 0 {
			subs = otherwise
		}
		if (alternative{}).including(subs...).types() == 0 {
			forbidden = append(forbidden, subs)
		} else {
			allowed = append(allowed, subs)
		}
	}
	if allowed == nil {
		return s.schema.shapeOf(forbidden...)
	}
	return s.schema.shapeOf(allowed...)
}
