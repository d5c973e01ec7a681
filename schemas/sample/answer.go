package sample

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/engine/tree"
)

// answer is an invoice as a model writes it. Values are raw text, so they can be made defective.
type answer struct {
	*invoice
	members object
	lines   []object
	indents bool
}

type object []member

type member struct{ key, value string }

func newAnswer(v *invoice, indents bool) *answer {
	a := &answer{invoice: v, indents: indents, members: object{
		{"number", tree.Quote(v.number)},
		{"vendor", tree.Quote(v.vendor)},
		{"issued", tree.Quote(v.issued.Format(time.DateOnly))},
		{"due", tree.Quote(v.due.Format(time.DateOnly))},
		{"currency", tree.Quote(v.currency.code)},
		{"lines", ""},
		{"total", v.total().String()},
		{"paid", strconv.FormatBool(v.paid)},
		{"notes", tree.Quote(v.notes)},
	}}
	for _, item := range v.items {
		a.lines = append(a.lines, object{
			{"sku", tree.Quote(item.sku)},
			{"description", tree.Quote(item.description)},
			{"qty", strconv.Itoa(item.qty)},
			{"price", item.price.String()},
		})
	}
	return a
}

func (o object) at(key string) *member {
	return &o[slices.IndexFunc(o, func(m member) bool { return m.key == key })]
}

func (o object) join(separator string) string {
	parts := make([]string, len(o))
	for i, m := range o {
		parts[i] = `"` + m.key + `": ` + m.value
	}
	return strings.Join(parts, separator)
}

func (a *answer) String() string {
	lines := make([]string, len(a.lines))
	for i, line := range a.lines {
		lines[i] = "{" + line.join(", ") + "}"
	}
	if !a.indents {
		a.members.at("lines").value = "[" + strings.Join(lines, ", ") + "]"
		return "{" + a.members.join(", ") + "}"
	}
	a.members.at("lines").value = "[\n    " + strings.Join(lines, ",\n    ") + "\n  ]"
	return "{\n  " + a.members.join(",\n  ") + "\n}"
}

// with returns the answer with raw text for one key's value.
func (a *answer) with(key, value string) string {
	a.members.at(key).value = value
	return a.String()
}

// withInLine is with for a key of one of the lines.
func (a *answer) withInLine(key string, change func(old string) string) string {
	m := pick(a.random, a.lines).at(key)
	m.value = change(m.value)
	return a.String()
}

func (a *answer) without(key string) string {
	a.members = slices.DeleteFunc(a.members, func(m member) bool { return m.key == key })
	return a.String()
}

// replacing returns the answer with the first old text replaced.
func (a *answer) replacing(old, replacement string) string {
	return strings.Replace(a.String(), old, replacement, 1)
}
