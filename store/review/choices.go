package review

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// ByPath groups doubts by their paths. One value often raises several, and one choice settles them.
// Those that have a choice come first, as it may settle the others too.
func ByPath(doubts []engine.Doubt) (groups [][]engine.Doubt) {
	at := map[string]int{}
	for _, doubt := range doubts {
		if _, known := at[doubt.Path]; !known {
			at[doubt.Path], groups = len(groups), append(groups, nil)
		}
		groups[at[doubt.Path]] = append(groups[at[doubt.Path]], doubt)
	}
	lacksChoice := func(group []engine.Doubt) bool { return !slices.ContainsFunc(group, hasChoice) }
	others := slices.DeleteFunc(slices.Clone(groups), func(group []engine.Doubt) bool { return !lacksChoice(group) })
	return append(slices.DeleteFunc(groups, lacksChoice), others...)
}

// HintsOf returns the hints of an unchecked record. While a reviewer is mending that, it keeps those that their edit leaves alone.
func HintsOf(r *store.Record) []engine.Doubt {
	switch {
	case r.IsUnchecked():
		return r.Hints()
	case r.State != store.StateOpen || r.Edit == nil || len(r.Result.Hints) == 0 || len(r.Faults)+len(r.Doubts)+len(r.Result.Doubts) > 0:
		return nil
	}
	return reader.Raised{Value: store.Tree(r.Result.Data), Doubts: r.Result.Hints}.Follow(store.Tree(r.Edit))
}

// ListLacking returns the list that a path leads past the end of, or nil.
func ListLacking(value *tree.Node, path string) *tree.Node {
	holder := value.At(tree.Parent(path))
	if holder == nil || holder.Kind != tree.Array || value.At(path) != nil {
		return nil
	}
	return holder
}

// Trial tries other values in a record, to see what they would do to its doubts. It changes nothing, so goroutines may share it.
type Trial struct {
	// Engine is as ForEdit gives it. If it is nil, no value is found to have a doubt.
	Engine   *engine.Engine
	Response engine.Response
	// Value is the record's, or nil if nothing was read.
	Value *tree.Node
}

// placedValue is a value for a path.
type placedValue struct {
	path  string
	value *tree.Node
}

// With returns the record's value with another at a path, or as it is if that cannot be.
func (t Trial) With(path string, value *tree.Node) *tree.Node {
	return t.with(placedValue{path, value})
}

func (t Trial) with(values ...placedValue) *tree.Node {
	if t.Value == nil {
		return nil
	}
	whole := t.Value.Clone()
	for _, c := range values {
		if c.value != nil {
			_ = whole.Set(c.path, *c.value) // where an earlier one has taken the place away, that one stands
		}
	}
	return &whole
}

// Doubts returns those of its own that the record would have with a value.
func (t Trial) Doubts(value *tree.Node) []engine.Doubt {
	if value == nil || t.Engine == nil {
		return nil
	}
	return t.Engine.Doubt(engine.Result{Verdict: engine.Accept, Data: value.JSON()}, t.Response).Doubts
}

// Choices returns those of the doubts at one path, with the ones that settle the most first.
func (t Trial) Choices(doubts []engine.Doubt) (values []json.RawMessage) {
	const most = 9 // each is tried on the whole record
	for _, doubt := range doubts {
		for _, choice := range doubt.Choices {
			if len(values) < most && !slices.ContainsFunc(values, func(v json.RawMessage) bool { return bytes.Equal(v, choice.Value) }) {
				values = append(values, choice.Value)
			}
		}
	}
	if len(values) < 2 {
		return values
	}
	left := map[string]int{}
	for _, value := range values {
		left[string(value)] = len(t.Doubts(t.With(doubts[0].Path, store.Tree(value))))
	}
	slices.SortStableFunc(values, func(a, b json.RawMessage) int { return left[string(a)] - left[string(b)] })
	return values
}

func hasChoice(doubt engine.Doubt) bool { return len(doubt.Choices) > 0 }

// missingItems returns the first choice of each doubt about the end of a list. The reader and another answer
// may both miss one item, and spell it differently, so it takes only the kind of doubt that gives the most.
func missingItems(doubts []engine.Doubt) (items []json.RawMessage) {
	byKind := map[string][]json.RawMessage{}
	for _, doubt := range doubts {
		if hasChoice(doubt) {
			byKind[doubt.Kind] = append(byKind[doubt.Kind], doubt.Choices[0].Value)
		}
		if len(byKind[doubt.Kind]) > len(items) {
			items = byKind[doubt.Kind]
		}
	}
	return items
}

// CountChoices counts the values and the missing items that have a choice, in doubts that ByPath has grouped.
func (t Trial) CountChoices(groups [][]engine.Doubt) (count int) {
	for _, doubts := range groups {
		if ListLacking(t.Value, doubts[0].Path) != nil {
			count += len(missingItems(doubts))
		} else if slices.ContainsFunc(doubts, hasChoice) {
			count++
		}
	}
	return count
}

// FirstChoices returns the record's value with the first choice of each of those, and how many it took. It leaves one out
// where the others settle its doubt and it would spoil that: a sum is off no more once the missing line is there.
func (t Trial) FirstChoices(groups [][]engine.Doubt) (*tree.Node, int) {
	var firsts []placedValue
	for _, doubts := range groups {
		path := doubts[0].Path
		if ListLacking(t.Value, path) == nil {
			if values := t.Choices(doubts); len(values) > 0 {
				firsts = append(firsts, placedValue{path, store.Tree(values[0])})
			}
			continue
		}
		for _, item := range missingItems(doubts) {
			firsts = append(firsts, placedValue{tree.Parent(path) + "/-", store.Tree(item)})
		}
	}
	before, value := t.Doubts(t.Value), t.with(firsts...)
	left := len(t.Doubts(value))
	for i := len(firsts) - 1; i >= 0 && left > 0; i-- {
		isHere := func(doubt engine.Doubt) bool { return doubt.Path == firsts[i].path }
		others := slices.Delete(slices.Clone(firsts), i, i+1)
		without := t.with(others...)
		if after := t.Doubts(without); slices.ContainsFunc(before, isHere) && !slices.ContainsFunc(after, isHere) && len(after) < left {
			firsts, value, left = others, without, len(after)
		}
	}
	return value, len(firsts)
}
