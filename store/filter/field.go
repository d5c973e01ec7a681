package filter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
)

// Field is one thing that records can be found by.
type Field string

// The fields of the filter language.
const (
	Verdict Field = "verdict"
	State   Field = "state"
	Rule    Field = "rule"
	Fault   Field = "fault"
	Doubt   Field = "doubt"
	Schema  Field = "schema"
	Path    Field = "path"
	Cause   Field = "cause"
	Value   Field = "value"
	Model   Field = "model"
	Batch   Field = "batch"
	By      Field = "by"
	Has     Field = "has"
	Event   Field = "event"
	Record  Field = "record"
	ID      Field = "id"
	Part    Field = "part"
)

// FieldHelp explains a field.
type FieldHelp struct{ Name, Help string }

var fields = []FieldHelp{
	{string(Verdict), "accept, repair or reject"},
	{string(State), "open, approved, discarded or superseded"},
	{string(Rule), "a rule that fired"},
	{string(Fault), "the kind of any fault"},
	{string(Doubt), "the kind of any doubt that holds a record"},
	{string(Path), "the JSON Pointer of any fault or doubt, or of what holds it"},
	{string(Cause), "an open record's first fault or doubt, as enum/currency"},
	{string(Value), "a value at fault in an open record"},
	{string(Model), "the model that wrote the response"},
	{string(Schema), "the name of a schema, or of its file"},
	{string(Batch), "a batch's number"},
	{string(By), "who decided: a user, engine or retry"},
	{string(Has), "data, doubt, overruled, edit, note, suggestion or attempt"},
	{string(Event), "the number of an event in the history"},
	{string(Record), "a record's number, or a range such as 10-20"},
	{string(ID), "your own id"},
	{string(Part), "one of several reviewers' shares, such as 1/3"},
}

// Fields returns the fields, for help texts.
func Fields() []FieldHelp { return slices.Clone(fields) }

func isField(name string) bool {
	return slices.ContainsFunc(fields, func(f FieldHelp) bool { return f.Name == name })
}

// fixedValues are the only values that these fields have.
var fixedValues = map[Field][]string{
	Verdict: {string(engine.Accept), string(engine.Repair), string(engine.Reject)},
	State:   {"open", "approved", "discarded", "superseded"},
	Doubt:   expect.Kinds(),
	Has:     {HasData, "doubt", "overruled", "edit", "note", "suggestion", "attempt"},
}

// AsksForDoubts reports whether a term of the filter selects records for being doubted, and for nothing else.
func (f Filter) AsksForDoubts() bool {
	return slices.ContainsFunc(f.conditions, func(c Condition) bool {
		return !c.Negated && !slices.ContainsFunc(c.Values, func(value Pattern) bool { return !value.namesDoubt(c.Field()) })
	})
}

func (p Pattern) namesDoubt(field Field) bool {
	kind, _, _ := strings.Cut(p.Text, "/")
	return field == Doubt || field == Has && strings.EqualFold(p.Text, "doubt") || field == Cause && slices.Contains(expect.Kinds(), kind)
}

// ParseRange reads 7, 10-20 or 10-.
func ParseRange(text string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	} else if to == "" {
		to = strconv.Itoa(math.MaxInt32 - 1)
	}
	low, lowErr := strconv.ParseUint(from, 10, 31)
	high, highErr := strconv.ParseUint(to, 10, 31)
	return int(low), int(high), lowErr == nil && highErr == nil && low <= high
}

// ParsePart reads 1/3.
func ParsePart(text string) (part, parts int, ok bool) {
	first, second, _ := strings.Cut(text, "/")
	part, partErr := strconv.Atoi(first)
	parts, partsErr := strconv.Atoi(second)
	return part, parts, partErr == nil && partsErr == nil && 1 <= part && part <= parts && parts <= math.MaxInt32
}

// HasData is the value of Has for the records whose value is valid: those with no fault.
const HasData = "data"

// FixedValues returns the only values that a field has, or nil if it may have any.
func (f Field) FixedValues() []string { return slices.Clone(fixedValues[f]) }

// Unapproved is the cause of an open record that has no fault and no doubt.
const Unapproved = "unapproved"
