package schema

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// Shape is what a schema says of one place in a value, with $ref followed and allOf merged.
// It guides coercion and editing, and never decides validity: Valid does.
// A nil *Shape is a place that the schema says nothing of, and every method takes one.
// Shapes may form a cycle. The slices that its methods return must not be changed.
type Shape struct {
	schema *Schema
	// options define the shape: a value is valid here if it is valid under one of them.
	options []conjunction
	// branch means that the one option has every union in it settled.
	branch bool

	once         sync.Once // the rest is filled in on first use
	set          *subschemaSet
	alternatives []alternative
	branches     []*Shape
	types        Types
	format       string
	description  string
	enum         []tree.Node
	enumNames    func() *spelling.Names
	properties   []Property
	names        nameList // of properties
	spellings    []string // of properties, by spelling.Name
	keyPatterns  []*pattern
	unnamed      *Shape   // for a key that no pattern matches
	matched      sync.Map // for the other keys, by the set of patterns that they match
	keys         *Shape   // from propertyNames
	items        []*Shape // the last is for every item from there on
}

// Property is a key that a schema names.
type Property struct {
	Name     string
	Required bool
	Shape    *Shape
}

// shapeOf returns the one shape for these options, or nil if there are none.
func (s *Schema) shapeOf(options ...conjunction) *Shape { return s.intern(options, false) }

func (s *Schema) intern(options []conjunction, branch bool) *Shape {
	var keys []string
	var distinct []conjunction
	seen := map[string]bool{"": true} // an empty option says nothing
	for _, option := range options {
		if key := option.key(); !seen[key] {
			seen[key], keys, distinct = true, append(keys, key), append(distinct, option)
		}
	}
	if distinct == nil {
		return nil
	}
	key := strconv.FormatBool(branch) + strings.Join(keys, "|")
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shapes[key] == nil {
		s.shapes[key] = &Shape{schema: s, options: distinct, branch: branch}
	}
	return s.shapes[key]
}

// unconstrained answers for the nil Shape.
var unconstrained = &Shape{types: AnyType, items: []*Shape{nil}}

func (s *Shape) load() *Shape {
	if s == nil {
		return unconstrained
	}
	s.once.Do(s.merge)
	return s
}

// Types returns the types that can be valid here, across all branches. Enum and const narrow it.
func (s *Shape) Types() Types { return s.load().types }

// Format returns the format of a string here, or "".
func (s *Shape) Format() string { return s.load().format }

// Description returns the schema's description of this place, else its title.
func (s *Shape) Description() string { return s.load().description }

// Enum returns the members of enum, or the one const.
func (s *Shape) Enum() []tree.Node { return s.load().enum }

// EnumSpelledBy returns the one string in Enum that text is, else the only one that it spells in another
// case, or with other padding or word separators.
func (s *Shape) EnumSpelledBy(text string) (member string, ok bool) {
	if len(s.Enum()) == 0 {
		return "", false
	}
	found := 0
	for _, i := range s.enumNames().SpelledBy(text) {
		if s.enum[i].Kind != tree.String {
			continue
		}
		member, found = s.enum[i].Text, found+1
		if member == text {
			return member, true
		}
	}
	return member, found == 1
}

// EnumNear returns the indexes in Enum of the members that text is like, the nearest first.
func (s *Shape) EnumNear(text string) []int {
	if len(s.Enum()) == 0 {
		return nil
	}
	return s.enumNames().Nearest(text)
}

// Properties returns the keys named by properties or required, in the schema's order.
// On a union, a key is Required if every branch for an object requires it.
func (s *Shape) Properties() []Property { return s.load().properties }

// Property returns the named key of Properties.
func (s *Shape) Property(name string) (Property, bool) {
	if i := s.load().names.index(name); i >= 0 {
		return s.properties[i], true
	}
	return Property{}, false
}

// PropertyLike returns the property that key names, else the only one that it spells in another
// case, or with other padding or word separators.
func (s *Shape) PropertyLike(key string) (Property, bool) {
	s = s.load()
	i := s.names.index(key)
	if i < 0 && len(s.properties) > 0 {
		name := spelling.Name(key)
		i = slices.Index(s.spellings, name)
		if slices.Contains(s.spellings[i+1:], name) {
			i = -1
		}
	}
	if i < 0 {
		return Property{}, false
	}
	return s.properties[i], true
}

// WantsList reports whether a list can be valid here, and no object.
func (s *Shape) WantsList() bool { return s.Types()&(Array|Object) == Array }

// Member returns the shape of an object's value for key, from properties,
// patternProperties or additionalProperties. It is nil where no value is allowed.
func (s *Shape) Member(key string) *Shape { return allowing(s.member(key)) }

// Forbids reports whether no value at all is allowed for key.
func (s *Shape) Forbids(key string) bool {
	if s.member(key).Types() == 0 {
		return true
	}
	keys := s.load().keys
	return keys != nil && !keys.Valid(&tree.Node{Kind: tree.String, Text: key})
}

// IsTuple reports whether a list's items mean what they do by their places: the schema gives each
// its own, or fixes how many there are.
func (s *Shape) IsTuple() bool {
	return len(s.load().items) > 1 || slices.ContainsFunc(s.load().alternatives, func(a alternative) bool {
		return slices.ContainsFunc(a, func(sub *subschema) bool {
			return sub.compiled.MinItems > 1 && sub.compiled.MinItems == sub.compiled.MaxItems
		})
	})
}

// Item returns the shape of a list's item at index. It is nil where no item is allowed.
func (s *Shape) Item(index int) *Shape {
	items := s.load().items
	return allowing(items[min(max(index, 0), len(items)-1)])
}

func allowing(s *Shape) *Shape {
	if s.Types() == 0 {
		return nil
	}
	return s
}

// Branches returns the alternatives of a union (anyOf, oneOf, or if with then and else),
// each merged with the keywords beside the union and none a union itself. It is nil where
// there is no union, or where the only alternative is null: that is one Shape with Null
// among its Types. On a union, Enum, Properties, Member and Item cover all branches.
func (s *Shape) Branches() []*Shape { return s.load().branches }

func (s *Shape) member(key string) *Shape {
	s = s.load()
	if i := s.names.index(key); i >= 0 {
		return s.properties[i].Shape
	}
	var room [16]byte
	matched := room[:0]
	for _, pattern := range s.keyPatterns {
		matched = append(matched, bit(fits(pattern, key)))
	}
	if !slices.Contains(matched, 1) {
		return s.unnamed
	}
	shape, ok := s.matched.Load(string(matched))
	if !ok {
		shape, _ = s.matched.LoadOrStore(string(matched), s.mergeMember(key))
	}
	return shape.(*Shape)
}

// fits is a match that may be given up, since a shape only guides.
func fits(p *pattern, key string) bool {
	matched, _ := p.match(key)
	return matched
}

// At returns the shape at a JSON Pointer in value, choosing branches by what value holds.
// The last step need not exist in value. At the tag of a union, it covers every branch.
func (s *Shape) At(value *tree.Node, pointer string) *Shape {
	steps, err := tree.Split(pointer)
	if err != nil {
		return nil
	}
	for _, step := range steps {
		if value != nil && !isTag(s.Branches(), step) {
			s = s.Choose(value)
		}
		isList := value != nil && value.Kind == tree.Array || (value == nil || !value.IsContainer()) && s.Types()&Object == 0
		switch {
		case !isList:
			s = s.Member(step)
		case step == "-" && value != nil:
			s = s.Item(len(value.Children))
		default:
			index, err := strconv.Atoi(step)
			if err != nil {
				return nil
			}
			s = s.Item(index)
		}
		if value != nil {
			value = value.At(tree.Join("", step))
		}
	}
	return s
}

// Types is a set of JSON Schema types.
type Types uint8

// The types. A Shape that allows Number also allows Integer.
const (
	Null Types = 1 << iota
	Boolean
	Integer
	Number
	String
	Array
	Object
	AnyType = Null | Boolean | Integer | Number | String | Array | Object
)

// typeNames is in the order of the bits of Types.
var typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// typeNamed returns what the type keyword allows by a name, and 0 for an unknown one.
func typeNamed(name string) Types {
	if name == "number" {
		return Number | Integer
	}
	if i := slices.Index(typeNames, name); i >= 0 {
		return 1 << i
	}
	return 0
}

// TypeOf returns the narrowest type of a value.
func TypeOf(value *tree.Node) Types {
	if value.IsInteger() {
		return Integer
	}
	return [...]Types{
		tree.Null: Null, tree.Bool: Boolean, tree.Number: Number,
		tree.String: String, tree.Array: Array, tree.Object: Object,
	}[value.Kind]
}

// typesOf returns the types of an enum's members.
func typesOf(members []tree.Node) (types Types) {
	for i := range members {
		types |= TypeOf(&members[i])
	}
	if types&Number != 0 {
		types |= Integer
	}
	return types
}

// nameList numbers distinct strings in the order in which they were added.
type nameList struct {
	names   []string
	indexes map[string]int
}

// add reports whether name is new.
func (l *nameList) add(name string) bool {
	if l.index(name) >= 0 {
		return false
	}
	if l.indexes == nil {
		l.indexes = map[string]int{}
	}
	l.indexes[name], l.names = len(l.names), append(l.names, name)
	return true
}

// index returns the number of name, or -1. It runs for every key of every response, and
// comparing a few names is quicker than hashing one.
func (l *nameList) index(name string) int {
	const few = 12
	if len(l.names) > few {
		if i, ok := l.indexes[name]; ok {
			return i
		}
		return -1
	}
	for i, known := range l.names {
		if len(known) == len(name) && (name == "" || known[0] == name[0] && known == name) {
			return i
		}
	}
	return -1
}
