// Package expect tests a valid value against what is expected of it: that it is in its source,
// and that its sums hold. It has the one matcher of values to a source, and the comparison by
// which a store finds duplicates and disagreements.
//
// It imports packages schema and tree, and nothing else of the engine but its spellings.
package expect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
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
	written                 Expectations
	shape                   *schema.Shape
	locale                  spelling.Locale
	inSource, agree, unique []path
	holds                   []*expression
	// exact holds the texts that agree only with themselves.
	exact map[string]bool
	// untested names the expressions that ForItems left out.
	untested []string
}

// IsZero reports whether nothing is expected.
func (s *Set) IsZero() bool { return s.written.IsZero() }

// Compile refuses a path or a field that the schema does not have, and an expression that cannot
// be evaluated. The schema may be nil. The locale, which may be "", settles text with two readings.
func Compile(x Expectations, s *schema.Schema, locale string) (*Set, error) {
	set := &Set{written: x, shape: s.Root(), exact: map[string]bool{}}
	var err error
	if set.locale, err = spelling.ParseLocale(locale); err != nil {
		return nil, err
	}
	for _, list := range []struct {
		name     string
		pointers []string
		paths    *[]path
	}{{"in_source", x.InSource, &set.inSource}, {"agree", x.Agree, &set.agree}, {"unique", x.Unique, &set.unique}} {
		for _, pointer := range list.pointers {
			p, err := parsePath(pointer, set.shape)
			if err != nil {
				return nil, fmt.Errorf("expect.%s: %w", list.name, err)
			}
			*list.paths = append(*list.paths, p)
		}
	}
	seen := map[*schema.Shape]bool{}
	for _, p := range slices.Concat(set.agree, set.unique) {
		set.noteExact(p.shape, seen)
	}
	for _, name := range slices.Sorted(maps.Keys(x.Holds)) {
		e, err := compileExpression(name, x.Holds[name], set.shape)
		if err != nil {
			return nil, fmt.Errorf("expect.holds.%s: %w", name, err)
		}
		set.holds = append(set.holds, e)
	}
	return set, nil
}

// ForItems returns the expectations of a list for one of its items. Expressions are about the
// whole list, so each counts as skipped.
func (s *Set) ForItems() *Set {
	items := &Set{shape: s.shape.Item(0), locale: s.locale}
	for _, p := range s.inSource {
		if len(p.steps) == 0 || p.steps[0] == anyItem {
			items.inSource = append(items.inSource, path{steps: p.steps[min(1, len(p.steps)):], unit: p.unit})
		}
	}
	for _, e := range s.holds {
		items.untested = append(items.untested, e.name)
	}
	return items
}

// Test returns the doubts that a value raises by itself, and the names of the expressions that
// were skipped because they read a missing or null value.
func (s *Set) Test(value *tree.Node, source string) (doubts []Doubt, skipped []string) {
	skipped = slices.Clone(s.untested)
	if len(s.inSource)+len(s.holds) == 0 {
		return nil, skipped
	}
	t, _ := trials.Get().(*trial)
	t.Set, t.root = s, value
	t.source.reset(source)
	t.testSource()
	for _, e := range s.holds {
		t.run = run{root: value, locale: s.locale}
		switch outcome := e.test(&t.run); {
		case outcome.skipped:
			skipped = append(skipped, e.name)
		case outcome.failure != "":
			t.addFailure(e, outcome)
		}
	}
	doubts = t.doubts
	if len(source) <= largestReused {
		t.source.reset("")
		*t = trial{source: t.source}
		trials.Put(t)
	}
	return doubts, skipped
}
