package expect

import (
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
)

// Expectations say what is true of a schema's records. A path is a JSON Pointer in which * stands
// for every item of a list.
type Expectations struct {
	// InSource are the paths whose values are copied from the source. A list or an object
	// stands for all that it holds.
	InSource []string `json:"in_source,omitempty" toml:"in_source,omitempty"`
	// Agree are the paths at which several answers for one document must agree. Nil is every field
	// that is not free text, and an empty list lets every answer stand.
	Agree []string `json:"agree,omitzero" toml:"agree,omitempty"`
	// Unique are the paths whose values, taken together, no two documents share.
	Unique []string `json:"unique,omitempty" toml:"unique,omitempty"`
	// Holds are expressions that are true of each record, by name.
	Holds map[string]string `json:"holds,omitempty" toml:"holds,omitempty"`
	// InList are the reference lists, by name.
	InList map[string]List `json:"in_list,omitempty" toml:"in_list,omitempty"`
}

// IsZero reports whether nothing is expected.
func (x Expectations) IsZero() bool {
	return len(x.InSource)+len(x.Unique)+len(x.Holds)+len(x.InList) == 0 && x.Agree == nil
}

// KeepsEveryAnswer reports whether Agree is an empty list.
func (x Expectations) KeepsEveryAnswer() bool { return x.Agree != nil && len(x.Agree) == 0 }

// Split returns each expectation by itself: each path of InSource and Agree, all of Unique, each expression and each list.
func (x Expectations) Split() (each []Expectations) {
	for _, path := range x.InSource {
		each = append(each, Expectations{InSource: []string{path}})
	}
	for _, path := range x.Agree {
		each = append(each, Expectations{Agree: []string{path}})
	}
	if x.KeepsEveryAnswer() {
		each = append(each, Expectations{Agree: []string{}})
	}
	if len(x.Unique) > 0 {
		each = append(each, Expectations{Unique: x.Unique})
	}
	for _, name := range slices.Sorted(maps.Keys(x.Holds)) {
		each = append(each, Expectations{Holds: map[string]string{name: x.Holds[name]}})
	}
	for _, name := range slices.Sorted(maps.Keys(x.InList)) {
		each = append(each, Expectations{InList: map[string]List{name: x.InList[name]}})
	}
	return each
}

// String names the expectations, as in "in_source /total, holds lines-add-up".
func (x Expectations) String() string {
	var parts []string
	add := func(key string, values []string) {
		if len(values) > 0 {
			parts = append(parts, key+" "+strings.Join(values, " "))
		}
	}
	add("in_source", x.InSource)
	add("agree", x.Agree)
	if x.KeepsEveryAnswer() {
		parts = append(parts, "agree = []")
	}
	add("unique", x.Unique)
	add("holds", slices.Sorted(maps.Keys(x.Holds)))
	add("in_list", slices.Sorted(maps.Keys(x.InList)))
	return strings.Join(parts, ", ")
}

// Has reports whether x has all that other has.
func (x Expectations) Has(other Expectations) bool {
	within := func(paths, all []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(all, path) })
	}
	for name, text := range other.Holds {
		if x.Holds[name] != text {
			return false
		}
	}
	for name, list := range other.InList {
		if own, has := x.InList[name]; !has || !own.isWrittenAs(list) {
			return false
		}
	}
	return within(other.InSource, x.InSource) && within(other.Agree, x.Agree) && (!other.KeepsEveryAnswer() || x.KeepsEveryAnswer()) &&
		(len(other.Unique) == 0 || slices.Equal(other.Unique, x.Unique))
}

// Equal reports whether two have the same expectations, in any order.
func (x Expectations) Equal(other Expectations) bool { return x.Has(other) && other.Has(x) }

// With returns x and more together. Paths are added once. Where both cannot hold, more's replaces x's.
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
	if more.KeepsEveryAnswer() {
		x.Agree = []string{}
	}
	if len(more.Unique) > 0 {
		x.Unique = more.Unique
	}
	x.Holds, x.InList = merged(x.Holds, more.Holds), merged(x.InList, more.InList)
	return x
}

// merged changes neither map.
func merged[V any](some, more map[string]V) map[string]V {
	if len(more) == 0 {
		return some
	}
	all := map[string]V{}
	maps.Copy(all, some)
	maps.Copy(all, more)
	return all
}

// Only returns those of the expectations that are wanted. wanted gets each as Split gives it.
func (x Expectations) Only(wanted func(Expectations) bool) (kept Expectations) {
	for _, one := range x.Split() {
		if wanted(one) {
			kept = kept.With(one)
		}
	}
	return kept
}

// Without returns x without those that less has.
func (x Expectations) Without(less Expectations) Expectations {
	return x.Only(func(one Expectations) bool { return !less.Has(one) })
}

// Fitting returns those of the expectations that can be tested under a schema.
func (x Expectations) Fitting(s *schema.Schema) Expectations {
	fits := func(some Expectations) bool {
		_, err := compile(some, s, "")
		return err == nil
	}
	if fits(x) {
		return x
	}
	return x.Only(fits)
}
