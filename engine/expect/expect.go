// Package expect tests a valid value against what is expected of it: that it is in its source,
// and that its sums hold. It also has the comparison by which a store finds duplicates and
// disagreements. Package source finds the values, and package expr evaluates the expressions.
package expect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Expectations say what is true of a schema's records. A path is a JSON Pointer in which * stands
// for every item of a list.
type Expectations struct {
	// InSource are the paths whose values are copied from the source. A list or an object
	// stands for all that it holds.
	InSource []string `json:"in_source,omitempty" toml:"in_source,omitempty"`
	// Agree are the paths at which several answers for one document must agree.
	Agree []string `json:"agree,omitempty" toml:"agree,omitempty"`
	// Unique are the paths whose values, taken together, no two documents share.
	Unique []string `json:"unique,omitempty" toml:"unique,omitempty"`
	// Holds are expressions that are true of each record, by name.
	Holds map[string]string `json:"holds,omitempty" toml:"holds,omitempty"`
}

// IsZero reports whether nothing is expected.
func (x Expectations) IsZero() bool {
	return len(x.InSource)+len(x.Agree)+len(x.Unique)+len(x.Holds) == 0
}

// With returns x and more together. Paths are added once, and more's Unique replaces x's.
func (x Expectations) With(more Expectations) Expectations {
	union := func(paths, others []string) []string {
		paths = slices.Clone(paths)
		for _, path := range others {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		return paths
	}
	x.InSource, x.Agree = union(x.InSource, more.InSource), union(x.Agree, more.Agree)
	if len(more.Unique) > 0 {
		x.Unique = more.Unique
	}
	if len(more.Holds) > 0 {
		holds := map[string]string{}
		maps.Copy(holds, x.Holds)
		maps.Copy(holds, more.Holds)
		x.Holds = holds
	}
	return x
}

// Without returns x without the paths and the named expressions of less. Unique goes whole or not
// at all, since a part of it would expect more.
func (x Expectations) Without(less Expectations) Expectations {
	without := func(paths, others []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(others, path) })
	}
	x.InSource, x.Agree, x.Holds = without(x.InSource, less.InSource), without(x.Agree, less.Agree), maps.Clone(x.Holds)
	if len(less.Unique) > 0 {
		x.Unique = nil
	}
	for name := range less.Holds {
		delete(x.Holds, name)
	}
	return x
}

// Set is Expectations that were checked against a schema. It is safe for concurrent use.
type Set struct {
	written       Expectations
	shape         *schema.Shape
	locale        spelling.Locale
	inSource      []copied
	agree, unique []tree.Path
	holds         []named
	// exact holds the texts that agree only with themselves.
	exact map[string]bool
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
	conventions, err := spelling.ParseLocale(locale)
	if err != nil {
		return nil, err
	}
	set := &Set{written: x, shape: s.Root(), locale: conventions, exact: map[string]bool{}}
	for _, pointer := range x.InSource {
		path, shape, err := set.lookUp("in_source", pointer)
		if err != nil {
			return nil, err
		}
		set.inSource = append(set.inSource, copied{path, source.UnitOf(path.LastKey(), shape)})
	}
	set.agree, err = set.compileCompared("agree", x.Agree)
	if err != nil {
		return nil, err
	}
	set.unique, err = set.compileCompared("unique", x.Unique)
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

// compileCompared checks the paths at which records are compared, and notes the texts of Exact there.
func (s *Set) compileCompared(key string, pointers []string) (paths []tree.Path, err error) {
	seen := map[*schema.Shape]bool{}
	for _, pointer := range pointers {
		path, shape, err := s.lookUp(key, pointer)
		if err != nil {
			return nil, err
		}
		s.noteExact(shape, seen)
		paths = append(paths, path)
	}
	return paths, nil
}

// ForItems returns the expectations of a list for one of its items. Expressions are about the
// whole list, so each counts as skipped.
func (s *Set) ForItems() *Set {
	items := &Set{shape: s.shape.Item(0), locale: s.locale}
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
