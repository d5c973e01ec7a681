// Package draft writes a JSON Schema for what most of a model's responses give. What only a few give is
// taken for a slip: it is left out of the schema, so that the engine will repair or reject it, and it is listed.
//
// Of seam's own packages it imports only engine and those below that.
package draft

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/pretty"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// maxSampleBytes bounds the JSON that is kept. Its trees take about ten times as much.
const maxSampleBytes = 8 << 20

// Sample keeps values that are spread evenly over all that it is given. The zero value is ready for use.
type Sample struct {
	values []string
	bytes  int
	given  int
	// halvings is how often every other value has been dropped.
	halvings int
}

// Add gives the sample one response's value, as strict JSON.
func (s *Sample) Add(value string) {
	index, stride := s.given, 1<<s.halvings
	s.given++
	if index%stride != 0 {
		return
	}
	s.values, s.bytes = append(s.values, value), s.bytes+len(value)
	// A value costs memory however short it is, and a few huge ones are still needed to see what is usual.
	const fewest, most = 64, 50_000
	if len(s.values) > most || s.bytes > maxSampleBytes && len(s.values) > fewest {
		kept := make([]string, 0, len(s.values))
		s.bytes = 0
		for i := 0; i < len(s.values); i += 2 {
			kept = append(kept, s.values[i])
			s.bytes += len(s.values[i])
		}
		s.values, s.halvings = kept, s.halvings+1
	}
}

// Draft is a schema, with what was left out of it.
type Draft struct {
	// Schema is indented for a person to edit.
	Schema json.RawMessage
	// Used is the number of values that it was drafted from.
	Used int
	// Slips has the commonest first.
	Slips []Slip
}

// Slip is one way in which values at one path depart from the schema.
type Slip struct {
	// Path is a JSON Pointer, with * for any index.
	Path    string
	Problem string
	Count   int
	// Examples are the first few different values, as JSON.
	Examples []string
}

// ErrNoValues is the error of a sample that was given nothing.
var ErrNoValues = errors.New("no response holds JSON that can be read, so there is nothing to draft a schema from")

// Draft drafts the schema.
func (s *Sample) Draft() (Draft, error) {
	if len(s.values) == 0 {
		return Draft{}, ErrNoValues
	}
	values := make([]*tree.Node, len(s.values))
	for i, text := range s.values {
		value, err := engine.Parse(text)
		if err != nil {
			return Draft{}, err
		}
		values[i] = &value
	}
	d := drafter{slips: map[[2]string]*Slip{}}
	root := d.schemaFor("", values)
	root.Children = slices.Insert(root.Children, 0, member("$schema", text("https://json-schema.org/draft/2020-12/schema")))
	result := Draft{Schema: pretty.PrettyOptions(root.JSON(), &pretty.Options{Width: 120, Indent: "  "}), Used: len(values)}
	for _, slip := range d.slips {
		result.Slips = append(result.Slips, *slip)
	}
	slices.SortFunc(result.Slips, func(a, b Slip) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Path, b.Path), cmp.Compare(a.Problem, b.Problem))
	})
	return result, nil
}

// drafter holds the slips that have been found, by path and problem.
type drafter struct{ slips map[[2]string]*Slip }

// leaveOut notes count slips, of which example, if it is not nil, is one.
func (d *drafter) leaveOut(path, problem string, count int, example *tree.Node) {
	const maxExamples = 3
	slip := d.slips[[2]string{path, problem}]
	if slip == nil {
		slip = &Slip{Path: path, Problem: problem}
		d.slips[[2]string{path, problem}] = slip
	}
	slip.Count += count
	if example == nil || len(slip.Examples) == maxExamples {
		return
	}
	if shown := string(example.JSON()); !slices.Contains(slip.Examples, shown) {
		slip.Examples = append(slip.Examples, shown)
	}
}

// isRare reports whether count of all values is few enough to be slips: under one in twenty, or one alone among eight or more.
func isRare(count, all int) bool { return count*20 < all || count == 1 && all >= 8 }

// isVeryRare is for what is likelier to be true than a slip, such as a fraction among whole numbers.
func isVeryRare(count, all int) bool { return count*50 < all }

// isMinor is for what is likelier to be a slip, such as another type: under one in five.
func isMinor(count, all int) bool { return count*5 < all }

func text(content string) tree.Node { return tree.Node{Kind: tree.String, Text: content} }

func texts(contents []string) tree.Node {
	list := tree.Node{Kind: tree.Array}
	for _, content := range contents {
		list.Children = append(list.Children, text(content))
	}
	return list
}

func member(key string, value tree.Node) tree.Node {
	value.Key = key
	return value
}
