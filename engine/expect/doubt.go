package expect

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// The names of the kinds of doubt.
const (
	Unrelated    = "unrelated"
	Remark       = "remark"
	NotInSource  = "not-in-source"
	NoSource     = "no-source"
	DoesNotHold  = "does-not-hold"
	NotInList    = "not-in-list"
	WrongPlace   = "wrong-place"
	Omitted      = "omitted"
	WrongSign    = "wrong-sign"
	BadChecksum  = "bad-checksum"
	Duplicate    = "duplicate"
	Disagreement = "disagreement"
	Discarded    = "discarded"
)

// StockValue is the Name of a NotInSource about a value that was given for several sources, and is in none.
const StockValue = "stock"

// Kind describes one kind of doubt.
type Kind struct {
	Name, Explanation string
	// Answerable means that a model could be asked to mend it. One that is told the reader's opinion would only repeat that.
	Answerable bool
}

// kinds is the one list of the kinds of doubt. Only a store raises those that compare records.
var kinds = []Kind{
	{Unrelated, "The object has none of the schema's keys, so it is valid only by accident.", true},
	{Remark, "The text around the answer probably disowns it, as a guess, a sample or only a part.", false},
	{NotInSource, "A value that should be copied from the source cannot be found there.", true},
	{NoSource, "The record has no source to find its values in.", false},
	{DoesNotHold, "An expression that should be true of every record is false of this one.", true},
	{NotInList, "The values are not together in any row of a reference list.", false},
	{WrongPlace, "Like documents have the field's value in another place than this one was taken from.", false},
	{Omitted, "The source seems to have a value or an item that the record leaves out.", false},
	{WrongSign, "An amount has another sign than it has in like documents.", false},
	{BadChecksum, "The field's values have check digits, and this one's are wrong.", true},
	{Duplicate, "An earlier record looks like the same document.", false},
	{Disagreement, "The answers for one document differ, and nothing settles which is right.", true},
	{Discarded, "A person discarded another answer for this document.", false},
}

// Kinds returns the names of the kinds of doubt.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}

// KindNamed returns the kind of doubt with a name, if there is one.
func KindNamed(name string) (Kind, bool) {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind, true
		}
	}
	return Kind{}, false
}

// Doubt is an expectation that a valid value fails.
type Doubt struct {
	// Kind is one of Kinds.
	Kind string `json:"kind"`
	// Name tells the doubt from others where its kind does not identify it. It is that of an expression or a list.
	Name string `json:"name,omitempty"`
	// Path is a JSON Pointer into the data. For an expression, it is the field that the
	// expression is most about.
	Path string `json:"path"`
	// Message says what is in doubt, without the path. For an expression, it starts with the name.
	Message string `json:"message"`
	// Choices are values for Path that the source or the list does have, the likeliest first.
	Choices []Choice `json:"choices,omitempty"`
}

// SameAs reports whether two doubts about one record are of one expectation, and about one value.
// Two remarks are the same if they quote the same sentence.
func (d *Doubt) SameAs(other Doubt) bool {
	return d.Kind == other.Kind && d.Name == other.Name && d.Path == other.Path && (d.Kind != Remark || d.Message == other.Message)
}

// Offer adds a choice, if it is new and has the shape that the doubt's path wants.
func (d *Doubt) Offer(value *tree.Node, shape *schema.Shape) {
	if shape.Valid(value) {
		d.AddChoice(Choice{value.JSON()})
	}
}

// AddChoice adds a valid choice, if it is new.
func (d *Doubt) AddChoice(choice Choice) {
	if !slices.ContainsFunc(d.Choices, func(offered Choice) bool { return bytes.Equal(offered.Value, choice.Value) }) {
		d.Choices = append(d.Choices, choice)
	}
}

// IsLearned reports whether the doubt is the reader's opinion. Such a doubt holds a record, but
// never counts against a person's value, nor for another answer.
func (d *Doubt) IsLearned() bool {
	return d.Kind == WrongPlace || d.Kind == Omitted || d.Kind == WrongSign || d.Kind == BadChecksum || d.Kind == NotInSource && d.Name == StockValue
}

// Error returns the doubt's path and message.
func (d *Doubt) Error() string { return strings.TrimPrefix(d.Path+": "+d.Message, ": ") }

// Choice is a value that could stand at a doubt's path. It is valid there.
type Choice struct {
	Value json.RawMessage `json:"value"`
}
