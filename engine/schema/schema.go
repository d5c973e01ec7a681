// Package schema compiles JSON Schemas as users have them, validates values with
// jsonschema/v5, and words what is wrong for a person.
package schema

import (
	"encoding/json"
	"errors"

	"github.com/seam/seam/engine/tree"
)

var errPending = errors.New("schemas do not compile yet")

// Source is a schema's text with that of every file it refers to, so that it can be
// stored and compiled again without them.
type Source struct {
	Text  json.RawMessage            `json:"text"`
	Files map[string]json.RawMessage `json:"files,omitempty"`
}

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct{}

// Compile compiles a schema that refers to no other file.
func Compile(text []byte) (*Schema, error) { return nil, errPending }

// CompileWith compiles a schema whose $ref may name other files. readFile gets each
// slash-separated path, relative to the folder of the schema.
func CompileWith(text []byte, readFile func(path string) ([]byte, error)) (*Schema, error) {
	return nil, errPending
}

// Compile compiles a stored schema.
func (s Source) Compile() (*Schema, error) { return nil, errPending }

// For returns the schema of a Go type.
func For[T any]() (*Schema, error) { return nil, errPending }

// Source returns what the schema was compiled from.
func (s *Schema) Source() Source { return Source{} }

// JSON returns the schema itself, without a provider's wrapper, to show to a model.
func (s *Schema) JSON() json.RawMessage { return nil }

// ChecksNothing reports whether the schema accepts every value.
func (s *Schema) ChecksNothing() bool { return false }

// Root returns what the schema says of the whole value. A nil Schema gives a nil Shape.
func (s *Schema) Root() *Shape { return nil }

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

// Shape is what a schema says of one place in a value, with $ref followed and allOf merged.
// It guides coercion and editing, and never decides validity: Valid does.
// A nil *Shape is a place that the schema says nothing of, and every method takes one.
// Shapes may form a cycle.
type Shape struct{}

// Property is a key that a schema names.
type Property struct {
	Name     string
	Required bool
	Shape    *Shape
}

// Types returns the types that can be valid here, across all branches. Enum and const narrow it.
func (s *Shape) Types() Types { return AnyType }

// Format returns the format of a string here, or "".
func (s *Shape) Format() string { return "" }

// Description returns the schema's description of this place, else its title.
func (s *Shape) Description() string { return "" }

// Enum returns the members of enum, or the one const.
func (s *Shape) Enum() []tree.Node { return nil }

// Properties returns the keys named by properties or required, in the schema's order.
func (s *Shape) Properties() []Property { return nil }

// Property returns the named key of Properties.
func (s *Shape) Property(name string) (Property, bool) { return Property{}, false }

// Member returns the shape of an object's value for key, from properties,
// patternProperties or additionalProperties.
func (s *Shape) Member(key string) *Shape { return nil }

// Forbids reports whether no value at all is allowed for key.
func (s *Shape) Forbids(key string) bool { return false }

// Item returns the shape of a list's item at index.
func (s *Shape) Item(index int) *Shape { return nil }

// Branches returns the alternatives of a union (anyOf, oneOf, or if with then and else),
// each merged with the keywords beside the union and none a union itself. It is nil where
// there is no union, or where the only alternative is null: that is one Shape with Null
// among its Types. On a union, Enum, Properties, Member and Item cover all branches.
func (s *Shape) Branches() []*Shape { return nil }

// Choose returns the branch that value is most likely meant as, or s where there is no union.
func (s *Shape) Choose(value *tree.Node) *Shape { return s }

// At returns the shape at a JSON Pointer in value, choosing branches by what value holds.
// The last step need not exist in value.
func (s *Shape) At(value *tree.Node, pointer string) *Shape { return nil }

// Valid reports whether the validator accepts value here.
func (s *Shape) Valid(value *tree.Node) bool { return true }

// Violations returns what the validator finds wrong with value, in the order of the
// value's text, and nil when it is valid. There are at most 100.
func (s *Shape) Violations(value *tree.Node) []Violation { return nil }

// Violation is one way in which a value breaks a schema.
type Violation struct {
	// Kind is one of type, enum, required, unknown-key, format, pattern, range, length,
	// unique, union, schema (any other keyword) and limit (too many steps to validate).
	Kind string
	// Path is the JSON Pointer of the value; for required and unknown-key, of that key.
	Path string
	// Message says what is wrong, without the path: "US Dollars" is not one of USD, EUR, GBP.
	Message string
	// Shape is the schema at Path.
	Shape *Shape
}
