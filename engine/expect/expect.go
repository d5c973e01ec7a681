// Package expect tests a valid value against what is expected of it: that it is in its source,
// and that its sums hold. Package source finds the values, and package expr evaluates the expressions.
// A store tests agree and unique, which compare records, with package agree.
package expect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Set is Expectations that were checked against a schema. It is safe for concurrent use.
type Set struct {
	written  Expectations
	shape    *schema.Shape
	inSource []copied
	holds    []named
	rules    agree.Rules
	unique   []tree.Path
	// untested names the expressions that ForItems left out.
	untested []string
}

// copied is a path of InSource, with the unit in which its field counts.
type copied struct {
	path tree.Path
	unit int
}

// named is one of Holds.
type named struct {
	name string
	*expr.Expression
}

// IsZero reports whether nothing is expected.
func (s *Set) IsZero() bool { return s.written.IsZero() }

// Compile refuses a path or a field that the schema does not have, and an expression that cannot
// be evaluated. The schema may be nil. The locale, which may be "", decides how to read text with two readings.
func Compile(x Expectations, s *schema.Schema, locale string) (*Set, error) {
	set := &Set{written: x, shape: s.Root()}
	for _, pointer := range x.InSource {
		path, shape, err := set.lookUp("in_source", pointer)
		if err != nil {
			return nil, err
		}
		set.inSource = append(set.inSource, copied{path, source.UnitOf(path.LastKey(), shape)})
	}
	agreed, err := set.lookUpAll("agree", x.Agree)
	if err != nil {
		return nil, err
	}
	set.rules, err = agree.NewRules(locale, agreed)
	if err != nil {
		return nil, err
	}
	set.unique, err = set.lookUpAll("unique", x.Unique)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(x.Holds)) {
		e, err := expr.Compile(x.Holds[name], set.shape, locale)
		if err != nil {
			return nil, fmt.Errorf("expect.holds.%s: %w", name, err)
		}
		set.holds = append(set.holds, named{name, e})
	}
	return set, nil
}

// lookUp checks a path of the setting with that key.
func (s *Set) lookUp(key, pointer string) (tree.Path, *schema.Shape, error) {
	path, err := tree.ParsePath(pointer)
	if err != nil {
		return "", nil, fmt.Errorf("expect.%s: %w", key, err)
	}
	shape, err := s.shape.Lookup(path)
	if err != nil {
		return "", nil, fmt.Errorf("expect.%s: %w", key, err)
	}
	return path, shape, nil
}

func (s *Set) lookUpAll(key string, pointers []string) (paths []tree.Path, _ error) {
	for _, pointer := range pointers {
		path, _, err := s.lookUp(key, pointer)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Rules returns how the answers for one document are compared.
func (s *Set) Rules() agree.Rules { return s.rules }

// KeepsEveryAnswer is that of the Expectations.
func (s *Set) KeepsEveryAnswer() bool { return s.written.KeepsEveryAnswer() }

// UniquePaths returns the paths whose values, taken together, no two documents may share.
func (s *Set) UniquePaths() []tree.Path { return s.unique }

// ForItems returns the expectations of a list for one of its items. Expressions are about the
// whole list, so each counts as skipped.
func (s *Set) ForItems() *Set {
	items := &Set{shape: s.shape.Item(0)}
	for _, c := range s.inSource {
		if first, rest := c.path.Cut(); c.path == "" || first == tree.Wildcard {
			items.inSource = append(items.inSource, copied{rest, c.unit})
		}
	}
	for _, e := range s.holds {
		items.untested = append(items.untested, e.name)
	}
	return items
}
