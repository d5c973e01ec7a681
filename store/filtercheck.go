package store

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// fixedValues are the only values that these fields have.
var fixedValues = map[field][]string{
	fieldVerdict: {string(engine.Accept), string(engine.Repair), string(engine.Reject)},
	fieldState:   {string(StateOpen), string(StateApproved), string(StateDiscarded)},
	fieldHas:     {termEdit.value, termNote.value, termSuggestion.value, termAttempt.value},
}

// checkValues finds the mistakes that show without a store.
func (c *condition) checkValues() error {
	for _, value := range c.values {
		if c.name == "" && value.text == "" {
			return c.mistake("the quotes hold nothing to search for")
		}
		switch f := c.field(); f {
		case fieldVerdict, fieldState, fieldHas:
			if !slices.ContainsFunc(fixedValues[f], pattern{strings.ToLower(value.text), value.prefix}.matches) {
				return c.mistake("%s:%s is not one of %s%s", f, value.text, strings.Join(fixedValues[f], ", "), otherField(value.text))
			}
		case fieldRecord, fieldBatch, fieldEvent:
			if _, _, ok := parseRange(value.text); !ok || value.prefix {
				return c.mistake("%s: takes a number or a range such as 2-5, not %q", f, value.text)
			}
		case fieldPath:
			if _, err := tree.Split(value.text); err != nil {
				return c.mistake("a path starts with a slash: write path:/%s", value.text)
			}
		}
	}
	return nil
}

// otherField points from a value that is under the wrong field, such as state:reject, to the right one.
func otherField(value string) string {
	for f, values := range fixedValues {
		if i := slices.IndexFunc(values, func(v string) bool { return strings.HasPrefix(value, v) }); i >= 0 {
			return "; did you mean " + string(f) + ":" + values[i] + "?"
		}
	}
	return ""
}

// checkNames refuses a misspelt name, which would match nothing or, if negated, everything.
func (t *txn) checkNames(c *condition) error {
	f := c.field()
	if f == "" && c.name != "" {
		return t.checkColumn(c)
	}
	if f != fieldRule && f != fieldFault {
		return nil
	}
	known := append(engineNames(f), t.names(f)...)
	for _, value := range c.values {
		if slices.ContainsFunc(known, value.matches) || f == fieldRule && strings.HasPrefix(value.text, engine.SavedFixPrefix) {
			continue
		}
		if value.text == causeUnrelated || value.text == causeUnapproved {
			return c.mistake("those records have no fault: write cause:%s", value.text)
		}
		if near := nearest(value.text, known); near != "" {
			return c.mistake("there is no %s %q; did you mean %s:%s?", f, value.text, f, near)
		}
		return c.mistake("there is no %s %q; seam %ss lists those in the store", f, value.text, f)
	}
	return nil
}

func (t *txn) checkColumn(c *condition) error {
	columns := t.names(fieldColumn)
	outer, _, _ := strings.Cut(c.name, ".")
	if slices.Contains(columns, clip(c.name)) || slices.Contains(columns, outer) {
		return nil
	}
	var names []string
	for _, f := range filterFields {
		names = append(names, f.Name)
	}
	names = append(names, columns...)
	if near := nearest(c.name, names); near != "" {
		return c.mistake("there is no field or column %q; did you mean %s:?", c.name, quoteName(near))
	}
	return c.mistake("there is no field or column %q: use one of %s, or put the whole term in quotes to search for it",
		c.name, strings.Join(names[:min(len(names), 30)], ", "))
}

func engineNames(f field) (names []string) {
	if f == fieldRule {
		for _, rule := range engine.Rules() {
			names = append(names, rule.Name)
		}
		return names
	}
	for _, kind := range engine.FaultKinds() {
		names = append(names, kind.Name)
	}
	return names
}

// names returns the values that a field has in the store.
func (t *txn) names(f field) (names []string) {
	for _, g := range t.groups(f) {
		names = append(names, g.value)
	}
	return names
}

// nearest returns the name that was probably meant, or "".
func nearest(typed string, names []string) (best string) {
	limit := 2 + len(typed)/4
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name)); distance < limit {
			best, limit = name, distance
		}
	}
	return best
}
