package engine

import (
	"encoding/json"
	"slices"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// rankBySource puts first the suggestions and choices whose values are in the source.
func rankBySource(result *Result, text string) {
	hasOptions := len(result.Suggestions) > 1 || slices.ContainsFunc(result.Faults, func(f Fault) bool { return len(f.Choices) > 1 })
	if text == "" || !hasOptions {
		return
	}
	result.Faults = slices.Clone(result.Faults) // Revise shares them with its caller
	r := &ranker{source: source.New(text), counts: map[tree.Raw]valueCount{}}
	// Suggestions that are made of choices alone differ only as those do, which are far shorter to read.
	mayMove := false
	for i := range result.Faults {
		choices := result.Faults[i].Choices
		ranked := promote(choices, r, func(c Choice) json.RawMessage { return c.Value })
		mayMove = mayMove || len(choices) == 0 || &ranked[0] != &choices[0]
		result.Faults[i].Choices = ranked
	}
	if mayMove {
		result.Suggestions = promote(result.Suggestions, r, func(s Suggestion) json.RawMessage { return s.Data })
	}
}

// promote moves ahead the options that have more in the source than the first.
func promote[T any](options []T, r *ranker, valueOf func(T) json.RawMessage) []T {
	if len(options) < 2 {
		return options
	}
	first := sortedScalars(valueOf(options[0]))
	var better, rest []T
	for _, option := range options[1:] {
		if r.hasMoreInSource(sortedScalars(valueOf(option)), first) {
			better = append(better, option)
		} else {
			rest = append(rest, option)
		}
	}
	if better == nil {
		return options
	}
	return slices.Concat(better, options[:1], rest)
}

func sortedScalars(value json.RawMessage) []tree.Raw {
	cursor := tree.Raw(value).Cursor()
	scalars := appendScalars(make([]tree.Raw, 0, 16), &cursor)
	slices.Sort(scalars)
	return scalars
}

func appendScalars(scalars []tree.Raw, cursor *tree.Cursor) []tree.Raw {
	kind := cursor.Kind()
	if !kind.IsContainer() {
		return append(scalars, cursor.Value())
	}
	for cursor.Enter(); cursor.More(); {
		cursor.Key(kind)
		scalars = appendScalars(scalars, cursor)
	}
	return scalars
}

// ranker looks for each value once, however many options have it.
type ranker struct {
	source *source.Source
	counts map[tree.Raw]valueCount
}

type valueCount struct{ found, lacking int }

// hasMoreInSource reports whether, of the scalars that two options do not share, a has more that are in the
// source and fewer that are not. So none gains by leaving something out, or by adding it.
func (r *ranker) hasMoreInSource(a, b []tree.Raw) bool {
	ofB := r.countWithout(b, a)
	if ofB.lacking == 0 {
		return false
	}
	ofA := r.countWithout(a, b)
	return ofA.found > ofB.found && ofA.lacking < ofB.lacking
}

// countWithout counts the scalars that have no partner among others.
func (r *ranker) countWithout(scalars, others []tree.Raw) (sum valueCount) {
	for _, scalar := range scalars {
		i, isShared := slices.BinarySearch(others, scalar)
		if isShared {
			others = others[i+1:]
			continue
		}
		count, isKnown := r.counts[scalar]
		if !isKnown {
			count.found, count.lacking = r.source.Count(new(scalar.Node()))
			r.counts[scalar] = count
		}
		sum = valueCount{sum.found + count.found, sum.lacking + count.lacking}
	}
	return sum
}
