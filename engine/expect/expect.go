// Package expect tests a valid value against what is expected of it: that it is in its source,
// that its sums hold, and that a reference list has it.
// Package source finds the values, and package expr evaluates the expressions.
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
	lists    []listed
	rules    agree.Rules
	unique   []tree.Path
	// untested names the expressions and lists that ForItems left out.
	untested []string
	// earlier is zero but after ForEditOf.
	earlier earlier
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

// Compile refuses a path or a field that the schema does not have, an expression that cannot be evaluated,
// and a list with no Rows. The schema may be nil. The locale, which may be "", decides how to read text with two readings.
func Compile(x Expectations, s *schema.Schema, locale string) (*Set, error) {
	set, err := compile(x, s, locale)
	if err != nil {
		return nil, err
	}
	for _, l := range set.lists {
		if err := l.checkRows(); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// compile is Compile for the expectations alone, whatever the lists hold.
func compile(x Expectations, s *schema.Schema, locale string) (*Set, error) {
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
	for _, name := range slices.Sorted(maps.Keys(x.InList)) {
		l, err := set.compileList(name, x.InList[name], locale)
		if err != nil {
			return nil, err
		}
		set.lists = append(set.lists, l)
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
	for _, l := range s.lists {
		if forItem, ok := l.forItems(); ok {
			items.lists = append(items.lists, forItem)
		} else {
			items.untested = append(items.untested, l.name)
		}
	}
	return items
}

// earlier is a value that has been tested, with its doubts.
type earlier struct {
	value  *tree.Node
	doubts []Doubt
}

// ForEditOf returns the expectations for an edit of a value that had some doubts. What the edit leaves alone
// is not looked up again, so that most edits need not wait for a long list to be read.
func (s *Set) ForEditOf(value *tree.Node, doubts []Doubt) *Set {
	edit := *s
	edit.earlier = earlier{value, doubts}
	return &edit
}

// HasLists reports whether there is a reference list.
func (s *Set) HasLists() bool { return len(s.lists) > 0 }

// Reads returns the paths of all the values that a doubt from an expression or a list rests on.
func (s *Set) Reads(doubt Doubt) []tree.Path {
	if i := slices.IndexFunc(s.holds, func(e named) bool { return e.name == doubt.Name }); i >= 0 && doubt.Kind == DoesNotHold {
		return s.holds[i].Reads
	}
	if i := slices.IndexFunc(s.lists, func(l listed) bool { return l.name == doubt.Name }); i >= 0 && doubt.Kind == NotInList {
		return s.lists[i].paths
	}
	return []tree.Path{""}
}

// Unchanged reports whether an edit has left alone all that stands at some paths.
func Unchanged(before, after *tree.Node, paths ...tree.Path) bool {
	return !slices.ContainsFunc(tree.Compare(before, after), func(changed tree.Pair) bool {
		return slices.ContainsFunc(paths, tree.Path(tree.Fold(changed.Path)).Overlaps)
	})
}
