package store

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Filter is a parsed filter. The zero Filter matches every record.
type Filter struct {
	text       string
	conditions []condition
}

// condition is one term of a filter's text.
type condition struct {
	negated bool
	// name is "" for free text. A name that was quoted is always a column.
	name   string
	quoted bool
	// values are alternatives.
	values     []pattern
	start, end int
}

// pattern is a value to look for. An unquoted one that ends in * is a prefix.
type pattern struct {
	text   string
	prefix bool
}

func (p pattern) matches(text string) bool {
	return text == p.text || p.prefix && strings.HasPrefix(text, p.text)
}

// field returns the field that the condition names, or "" for free text and columns.
func (c *condition) field() field {
	if name := strings.ToLower(c.name); !c.quoted && isField(name) {
		return field(name)
	}
	return ""
}

func (c *condition) mistake(format string, args ...any) error {
	return &FilterError{c.start, c.end, fmt.Sprintf(format, args...)}
}

// FilterError is a mistake in a filter. Start and End are its byte offsets in the filter's text.
// It comes from ParseFilter or, for a name that only the store can check, from whatever runs the filter.
type FilterError struct {
	Start, End int
	Message    string
}

func (e *FilterError) Error() string { return e.Message }

// FilterField is a field of the filter language.
type FilterField struct{ Name, Help string }

var filterFields = []FilterField{
	{string(fieldVerdict), "accept, repair or reject"},
	{string(fieldState), "open, approved or discarded"},
	{string(fieldRule), "a rule that fired"},
	{string(fieldFault), "the kind of any fault"},
	{string(fieldPath), "the JSON Pointer of any fault, or of what holds it"},
	{string(fieldCause), "an open record's first fault, as enum/currency"},
	{string(fieldValue), "a value at fault in an open record"},
	{string(fieldModel), "the model that wrote the response"},
	{string(fieldBatch), "a batch's number"},
	{string(fieldBy), "who decided: a user, engine or retry"},
	{string(fieldHas), "edit, note, suggestion or attempt"},
	{string(fieldEvent), "the number of an event in the history"},
	{string(fieldRecord), "a record's number, or a range such as 10-20"},
	{string(fieldID), "your own id"},
}

// FilterFields returns the fields, for help texts.
func FilterFields() []FilterField { return slices.Clone(filterFields) }

func isField(name string) bool {
	return slices.ContainsFunc(filterFields, func(f FilterField) bool { return f.Name == name })
}

// Where returns the filter field:value, with the value quoted as needed.
func Where(field, value string) Filter {
	text := quoteName(field) + ":" + quoteValue(value)
	conditions, _ := (&filterScanner{text: text}).conditions() // quoting leaves no room for a mistake
	return Filter{text, conditions}
}

// And returns the filter that matches what both match.
func (f Filter) And(other Filter) Filter {
	if len(f.conditions) == 0 {
		return other
	} else if len(other.conditions) == 0 {
		return f
	}
	both := Filter{f.text + " " + other.text, slices.Clone(f.conditions)}
	for _, c := range other.conditions {
		c.start, c.end = c.start+len(f.text)+1, c.end+len(f.text)+1
		both.conditions = append(both.conditions, c)
	}
	return both
}

// String returns the filter's text, which is "" for the zero Filter.
func (f Filter) String() string { return strings.TrimSpace(f.text) }

var escapeQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quote(text string) string { return `"` + escapeQuoted.Replace(text) + `"` }

func quoteValue(value string) string {
	if value == "" || strings.ContainsAny(value, `",`) || strings.ContainsFunc(value, unicode.IsSpace) || strings.HasSuffix(value, "*") {
		return quote(value)
	}
	return value
}

func quoteName(name string) string {
	if name == "" || nameLength(name) < len(name) {
		return quote(name)
	}
	return name
}

// nameLength returns how much of the start of text could be the name of a field or a column.
func nameLength(text string) int {
	for i, r := range text {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '.' && r != '-') {
			return i
		}
	}
	return len(text)
}

// ParseFilter reads the filter language. Terms must all hold; -term negates; field:a,b is either;
// quotes keep spaces; anything else is free text. FilterFields lists the fields.
func ParseFilter(text string) (Filter, error) {
	conditions, err := (&filterScanner{text: text}).conditions()
	if err != nil {
		return Filter{}, err
	}
	for i := range conditions {
		if err := conditions[i].checkValues(); err != nil {
			return Filter{}, err
		}
	}
	return Filter{text, conditions}, nil
}
