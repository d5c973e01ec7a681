package schema

import (
	"slices"

	"github.com/seam/seam/engine/tree"
)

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
