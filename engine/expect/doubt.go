package expect

import (
	"encoding/json"
	"strings"
)

// The kinds of doubt.
const (
	// Unrelated is an object that has keys, but none of the schema's.
	Unrelated = "unrelated"
	// NotInSource is a value that cannot be found in the record's source.
	NotInSource = "not-in-source"
	// NoSource is a record with values that should be in its source, and no source.
	NoSource = "no-source"
	// DoesNotHold is an expression that is false, or cannot be worked out.
	DoesNotHold = "does-not-hold"
	// Duplicate is a document with the unique values of an earlier one. Only a store raises it.
	Duplicate = "duplicate"
	// Disagreement is a document whose records differ. Only a store raises it.
	Disagreement = "disagreement"
)

// Kinds returns the kinds of doubt.
func Kinds() []string {
	return []string{Unrelated, NotInSource, NoSource, DoesNotHold, Duplicate, Disagreement}
}

// Doubt is an expectation that a valid value fails.
type Doubt struct {
	// Kind is one of Kinds.
	Kind string `json:"kind"`
	// Name tells the doubt from others where its kind does not identify it. It is an expression's name.
	Name string `json:"name,omitempty"`
	// Path is a JSON Pointer into the data. For an expression, it is the field that the
	// expression is most about.
	Path string `json:"path"`
	// Message says what is in doubt, without the path. For an expression, it starts with the name.
	Message string `json:"message"`
	// Choices are values for Path that the source does have, the likeliest first.
	Choices []Choice `json:"choices,omitempty"`
}

// Error returns the doubt's path and message.
func (d *Doubt) Error() string { return strings.TrimPrefix(d.Path+": "+d.Message, ": ") }

// Choice is a value that could stand at a doubt's path. It is valid there.
type Choice struct {
	Value json.RawMessage `json:"value"`
}
