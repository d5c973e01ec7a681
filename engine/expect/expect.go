// Package expect tests a valid value against what is expected of it: that it is in its source,
// and that its sums hold. It has the one matcher of values to a source, and the comparison by
// which a store finds duplicates and disagreements.
//
// It imports packages schema, tree and words, and nothing else of the engine but its spellings.
package expect

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/engine/words"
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

// Set is Expectations that were checked against a schema. It is safe for concurrent use.
type Set struct {
	written                 Expectations
	shape                   *schema.Shape
	locale                  spelling.Locale
	inSource, agree, unique []path
	holds                   []*expression
	// untested names the expressions that ForItems left out.
	untested []string
}

// IsZero reports whether nothing is expected.
func (s *Set) IsZero() bool { return s.written.IsZero() }

// Compile refuses a path or a field that the schema does not have, and an expression that cannot
// be evaluated. The schema may be nil. The locale, which may be "", settles text with two readings.
func Compile(x Expectations, s *schema.Schema, locale string) (*Set, error) {
	set := &Set{written: x, shape: s.Root()}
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
		switch outcome := e.test(value, s.locale); {
		case outcome.skipped:
			skipped = append(skipped, e.name)
		case outcome.failure != "":
			t.addFailure(e, outcome)
		}
	}
	doubts = t.doubts
	if len(source) <= largestReused {
		t.source.reset("")
		t.Set, t.root, t.doubts, t.doubted = nil, nil, nil, nil
		trials.Put(t)
	}
	return doubts, skipped
}

// largestReused is the size of the largest source whose buffers are kept for the next.
const largestReused = 1 << 16

var trials = sync.Pool{New: func() any { return new(trial) }}

// trial is the test of one value.
type trial struct {
	*Set
	root   *tree.Node
	source Source
	doubts []Doubt
	// doubted has the values that are not in the source, as two paths may lead to one.
	doubted map[*tree.Node]bool
}

func (t *trial) testSource() {
	hasSource := strings.TrimSpace(t.source.text) != ""
	var unit int
	var test func(value *tree.Node, route []int)
	test = func(value *tree.Node, route []int) {
		for i := range value.Children {
			test(&value.Children[i], append(route, i))
		}
		switch {
		case !hasSource && t.doubts == nil && Findable(value):
			t.doubts = []Doubt{{Kind: NoSource, Message: "there is no source in which to look for its values"}}
		case hasSource && !value.IsContainer() && !t.source.Has(value, unit) && Findable(value) && !t.doubted[value]:
			t.addMissing(value, pointerOf(t.root, route), unit)
		}
	}
	for _, p := range t.inSource {
		unit = p.unit
		p.each(t.root, test)
	}
}

// mostWithChoices bounds the doubts of one record that get choices, as each reads all the source.
const mostWithChoices = 16

func (t *trial) addMissing(value *tree.Node, pointer string, unit int) {
	const longestShown = 60
	shown := tree.Node{Kind: value.Kind, Text: words.Shorten(value.Text, longestShown)}
	doubt := Doubt{Kind: NotInSource, Path: pointer, Message: string(shown.JSON()) + " is not in the source"}
	if len(t.doubts) < mostWithChoices {
		choices := t.source.Choices(value)
		if converted := t.source.converted(value, unit); converted != nil {
			doubt.Message += " in this field's unit"
			choices = converted
		}
		for i := range choices {
			t.offer(&doubt, &choices[i])
		}
	}
	if t.doubted == nil {
		t.doubted = map[*tree.Node]bool{}
	}
	t.doubts, t.doubted[value] = append(t.doubts, doubt), true
}

// offer adds a choice, if it is new and the schema allows it there.
func (t *trial) offer(doubt *Doubt, value *tree.Node) {
	choice := Choice{value.JSON()}
	isOffered := slices.ContainsFunc(doubt.Choices, func(c Choice) bool { return bytes.Equal(c.Value, choice.Value) })
	if !isOffered && t.shape.At(t.root, doubt.Path).Valid(value) {
		doubt.Choices = append(doubt.Choices, choice)
	}
}

// addFailure adds the doubt for an expression. The value that would make it hold is a choice only
// if the source has that and lacks the present one: the sum of too few lines is no better a total.
func (t *trial) addFailure(e *expression, outcome outcome) {
	doubt := Doubt{Kind: DoesNotHold, Path: e.subject, Message: e.name + ": " + outcome.failure}
	if cure := outcome.cure; cure != nil && t.source.Has(cure, 0) && !t.source.Has(t.root.At(e.subject), 0) {
		t.offer(&doubt, cure)
		for i := range t.doubts {
			if other := &t.doubts[i]; other.Kind == NotInSource && other.Path == doubt.Path && doubt.Choices != nil {
				rest := slices.DeleteFunc(other.Choices, func(c Choice) bool { return bytes.Equal(c.Value, doubt.Choices[0].Value) })
				other.Choices = slices.Concat(doubt.Choices, rest)
			}
		}
	}
	t.doubts = append(t.doubts, doubt)
}
