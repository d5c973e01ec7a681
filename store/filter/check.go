package filter

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// checkValues finds the mistakes that show without a store.
func (c *Condition) checkValues() error {
	if c.IsData() {
		return c.checkOperands()
	}
	for _, value := range c.Values {
		if c.Name == "" && value.Text == "" {
			return c.Mistake("the quotes hold nothing to search for")
		}
		switch f := c.Field(); f {
		case Verdict, State, Has, Doubt:
			if !slices.ContainsFunc(fixedValues[f], Pattern{Text: strings.ToLower(value.Text), Prefix: value.Prefix}.Matches) {
				return c.Mistake("%s:%s is not one of %s%s", f, value.Text, strings.Join(fixedValues[f], ", "), otherField(value.Text))
			}
		case Record, Batch, Event:
			if _, _, ok := ParseRange(value.Text); !ok || value.Prefix {
				return c.Mistake("%s: takes a number or a range such as 2-5, not %q", f, value.Text)
			}
		case Part:
			if _, _, ok := ParsePart(value.Text); !ok || value.Prefix {
				return c.Mistake("part: takes one of so many parts, such as 1/3, not %q", value.Text)
			}
		case Path:
			if _, err := tree.ParsePath(value.Text); err != nil {
				return c.Mistake("a path starts with a slash: write path:/%s", value.Text)
			}
		}
	}
	return nil
}

// otherField points from a value that is under the wrong field, such as state:reject, to the right one.
func otherField(value string) string {
	for _, f := range []Field{Verdict, State, Doubt, Has} {
		if i := slices.IndexFunc(fixedValues[f], func(v string) bool { return strings.HasPrefix(value, v) }); i >= 0 {
			return "; did you mean " + string(f) + ":" + fixedValues[f][i] + "?"
		}
	}
	return ""
}

// Check refuses a misspelt name, which would match nothing or, if negated, everything.
// stored returns the values that a field has in the store or, for "", the names of its columns.
func (c *Condition) Check(stored func(Field) []string) error {
	if err := c.checkValues(); err != nil {
		return err
	}
	f := c.Field()
	if f == "" && c.Name != "" && !c.IsData() {
		return c.checkColumn(stored(""))
	}
	if f == Cause {
		return c.checkCauses(stored(Fault))
	}
	if f != Rule && f != Fault {
		return nil
	}
	known := append(engineNames(f), stored(f)...)
	for _, value := range c.Values {
		if slices.ContainsFunc(known, value.Matches) || f == Rule && strings.HasPrefix(value.Text, engine.SavedFixPrefix) {
			continue
		}
		if value.Text == Unapproved {
			return c.Mistake("those records have no fault: write cause:%s", value.Text)
		}
		if slices.Contains(expect.Kinds(), value.Text) {
			return c.Mistake("that is a doubt: write doubt:%s", value.Text)
		}
		if near := nearest(value.Text, known); near != "" {
			return c.Mistake("there is no %s %q; did you mean %s:%s?", f, value.Text, f, near)
		}
		return c.Mistake("there is no %s %q; seam %ss lists those in the store", f, value.Text, f)
	}
	return nil
}

func (c *Condition) checkCauses(stored []string) error {
	known := slices.Concat(engineNames(Fault), stored, expect.Kinds(), []string{Unapproved})
	for _, value := range c.Values {
		kind, _, hasPath := strings.Cut(value.Text, "/")
		if slices.ContainsFunc(known, Pattern{Text: kind, Prefix: value.Prefix && !hasPath}.Matches) {
			continue
		}
		if near := nearest(kind, known); near != "" {
			return c.Mistake("there is no fault %q; did you mean %s?", kind, near)
		}
		return c.Mistake("there is no fault %q; seam faults lists the causes in the store", kind)
	}
	return nil
}

func (c *Condition) checkColumn(columns []string) error {
	outer, _, _ := strings.Cut(c.Name, ".")
	if slices.Contains(columns, c.Name) || slices.Contains(columns, outer) {
		return nil
	}
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	names = append(names, columns...)
	if near := nearest(c.Name, names); near != "" {
		return c.Mistake("there is no field or column %q; did you mean %s:?", c.Name, quoteName(near))
	}
	return c.Mistake("there is no field or column %q: use one of %s, start a path in the data with a slash, "+
		"or put the whole term in quotes to search for it", c.Name, strings.Join(names[:min(len(names), 30)], ", "))
}

func engineNames(f Field) (names []string) {
	if f == Rule {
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
