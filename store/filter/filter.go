// Package filter is the language that selects records: it parses a filter, finds the mistakes in
// it, and tests text against its terms. It needs no store, and imports only the engine.
package filter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/tree"
)

// Filter is a parsed filter. The zero Filter matches every record.
type Filter struct {
	text       string
	conditions []Condition
}

// Condition is one term of a filter's text.
type Condition struct {
	Negated bool
	// Name is "" for free text. A name that was quoted is a column or a path, and never a field.
	Name     string
	quoted   bool
	Operator Operator
	// Values are alternatives.
	Values     []Pattern
	start, end int
}

// Pattern is a value to look for. One that ends in *, outside any quotes, is a prefix.
type Pattern struct {
	Text   string
	Prefix bool
	quoted bool
}

// Matches reports whether text is the value, or starts with the prefix.
func (p Pattern) Matches(text string) bool {
	return text == p.Text || p.Prefix && strings.HasPrefix(text, p.Text)
}

// Field returns the field that the condition names, or "" for free text and columns.
func (c *Condition) Field() Field {
	if name := strings.ToLower(c.Name); !c.quoted && isField(name) {
		return Field(name)
	}
	return ""
}

// Mistake returns an Error at the condition.
func (c *Condition) Mistake(format string, args ...any) error {
	return &Error{c.start, c.end, fmt.Sprintf(format, args...)}
}

// Error is a mistake in a filter. Start and End are its byte offsets in the filter's text.
// It comes from Parse or, for a name that only the store can check, from whatever runs the filter.
type Error struct {
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }

// Where returns the filter field:value, with the value quoted as needed.
func Where(field, value string) Filter {
	if (field == string(Cause) || field == string(Path)) && strings.HasSuffix(value, "/*") && QuoteValue(value+"x") == value+"x" {
		return term(field + ":" + value) // that * is a step, and needs no quotes
	}
	return term(quoteName(field) + ":" + QuoteValue(value))
}

func term(text string) Filter {
	conditions, _ := (&scanner{text: text}).conditions() // quoting leaves no room for a mistake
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

// Without returns the filter less the terms that are dropped. It keeps its text, to which a mistake points.
func (f Filter) Without(dropped func(Condition) bool) Filter {
	return Filter{f.text, slices.DeleteFunc(f.Conditions(), dropped)}
}

// Not returns the opposite of a filter of one term.
func (f Filter) Not() Filter {
	if rest, negated := strings.CutPrefix(f.String(), "-"); negated {
		return term(rest)
	}
	return term("-" + f.String())
}

// String returns the filter's text, which is "" for the zero Filter.
func (f Filter) String() string { return strings.TrimSpace(f.text) }

var escapeQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quote(text string) string { return `"` + escapeQuoted.Replace(text) + `"` }

// QuoteValue spells a value so that a filter reads it back.
func QuoteValue(value string) string {
	if value == "" || strings.ContainsAny(value, `",`) || strings.ContainsFunc(value, unicode.IsSpace) ||
		strings.HasSuffix(value, "*") || startsComparison(value) {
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

// pathLength returns how much of the start of text could be a path that is not in quotes.
func pathLength(text string) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`:"!`+comparisonSigns, r) }); end >= 0 {
		return end
	}
	return len(text)
}

// Parse reads the filter language. Terms must all hold; -term negates; field:a,b is either;
// quotes keep spaces; /path:value and /path>value test the data; anything else is free text. Fields lists the fields.
func Parse(text string) (Filter, error) {
	conditions, err := (&scanner{text: text}).conditions()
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

// Allows reports whether text matches any of the values.
func (c *Condition) Allows(text string) bool {
	return slices.ContainsFunc(c.Values, func(value Pattern) bool { return value.Matches(text) })
}

// AllowsCell matches a list if any item matches.
func (c *Condition) AllowsCell(cell *tree.Node) bool {
	switch {
	case cell == nil:
		return false
	case cell.Kind == tree.String:
		return c.Allows(cell.Text)
	case cell.Kind == tree.Array && slices.ContainsFunc(cell.Children, func(item tree.Node) bool { return c.AllowsCell(&item) }):
		return true
	default:
		return c.Allows(string(cell.JSON()))
	}
}

// Conditions returns the filter's terms, all of which must hold.
func (f Filter) Conditions() []Condition { return slices.Clone(f.conditions) }

// QuoteColumn spells the name of a column so that a filter does not take it for a field.
func QuoteColumn(name string) string {
	if isField(strings.ToLower(name)) {
		return quote(name)
	}
	return quoteName(name)
}
