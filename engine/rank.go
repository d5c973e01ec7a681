package engine

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/seam/seam/engine/internal/syntax"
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
	src := source.New(text)
	// Suggestions that are made of choices alone differ only as those do, which are far shorter to read.
	mayMove := false
	for i := range result.Faults {
		choices := result.Faults[i].Choices
		ranked := promote(choices, src, func(c Choice) json.RawMessage { return c.Value })
		mayMove = mayMove || len(choices) == 0 || &ranked[0] != &choices[0]
		result.Faults[i].Choices = ranked
	}
	if mayMove {
		result.Suggestions = promote(result.Suggestions, src, func(s Suggestion) json.RawMessage { return s.Data })
	}
}

var parserPairs = sync.Pool{New: func() any { return new([2]syntax.Parser) }}

// promote moves ahead the options that have more in the source than the first.
func promote[T any](options []T, src *source.Source, valueOf func(T) json.RawMessage) []T {
	if len(options) < 2 {
		return options
	}
	parsers, _ := parserPairs.Get().(*[2]syntax.Parser)
	defer parserPairs.Put(parsers)
	read := func(p *syntax.Parser, option T) *tree.Node {
		if text := valueOf(option); text != nil {
			if parsed, fault := parseStrict(p, string(text)); fault == nil {
				return &parsed.Root
			}
		}
		return &tree.Node{} // one that deletes a member is as null
	}
	first := read(&parsers[0], options[0])
	var better, rest []T
	for _, option := range options[1:] {
		if hasMoreInSource(read(&parsers[1], option), first, src) {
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

// hasMoreInSource reports whether, where two values differ, a has more that is in the source and
// less that is not. So none gains by leaving something out, or by adding it.
func hasMoreInSource(a, b *tree.Node, src *source.Source) bool {
	differences := tree.Compare(b, a)
	var found, lacking int
	for _, d := range differences {
		f, l := src.Count(d.Before)
		found, lacking = found-f, lacking-l
	}
	if lacking == 0 {
		return false
	}
	for _, d := range differences {
		f, l := src.Count(d.After)
		found, lacking = found+f, lacking+l
	}
	return found > 0 && lacking < 0
}
