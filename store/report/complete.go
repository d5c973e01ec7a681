package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Completion is one way to finish the last term of a filter.
type Completion struct {
	// Text is the whole filter, completed. Label is the field or value alone.
	Text, Label string
	// Help explains a field; Count is how many records have a value.
	Help  string
	Count int
}

const mostCompletions = 50

// Complete returns the ways to finish a filter that is being typed.
func Complete(ctx context.Context, s *store.Store, text string) ([]Completion, error) {
	end, ok := filter.EndOf(text)
	if !ok {
		return nil, nil
	}
	return store.Read(ctx, s, func(t *store.Tx) ([]Completion, error) {
		if end.InValue {
			return completeValue(t, end.Field, end.Before, end.Typed), nil
		}
		return completeName(t, end.Before, end.Typed), nil
	})
}

func completeName(t *store.Tx, before, typed string) (completions []Completion) {
	offer := func(name, help string) {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)) && len(completions) < mostCompletions {
			completions = append(completions, Completion{Text: before + name + ":", Label: name + ":", Help: help})
		}
	}
	for _, f := range filter.Fields() {
		offer(f.Name, f.Help)
	}
	for _, column := range t.Index.Names(index.FieldColumn) {
		offer(filter.QuoteColumn(column), "a column of the input")
	}
	if typed == "" || strings.HasPrefix(strings.TrimPrefix(typed, `"`), "/") {
		for _, field := range schema.Fields(store.Roots(t.SchemasOf(t.All()))...).List() {
			offer(filter.QuotePath(string(field.Path)), "a value in the data; also takes > >= < <=")
		}
	}
	return completions
}

func completeValue(t *store.Tx, f filter.Field, before, typed string) (completions []Completion) {
	typed = strings.ToLower(strings.Trim(typed, `"`))
	for _, value := range valueCounts(t, f) {
		if strings.Contains(strings.ToLower(value.Name), typed) {
			completions = append(completions, Completion{Text: before + filter.QuoteValue(value.Name), Label: value.Name, Count: value.Count})
		}
	}
	rank := func(c Completion) int { return min(1, strings.Index(strings.ToLower(c.Label), typed)) }
	slices.SortStableFunc(completions, func(a, b Completion) int { return cmp.Or(rank(a)-rank(b), b.Count-a.Count) })
	return completions[:min(len(completions), mostCompletions)]
}

// valueCounts returns the values of a field that are worth offering.
func valueCounts(t *store.Tx, f filter.Field) (counts []store.Count) {
	switch f {
	case filter.Verdict, filter.State, filter.Has, filter.Doubt:
		for _, value := range f.FixedValues() {
			counts = append(counts, store.Count{Name: value, Count: index.Size(t.Matching(f, filter.Pattern{Text: value}))})
		}
	case filter.Schema:
		for _, name := range t.Names(f) {
			counts = append(counts, store.Count{Name: name, Count: index.Size(t.WithSchema(filter.Pattern{Text: name}))})
		}
	case filter.Rule, filter.Fault, filter.Path, filter.Cause, filter.Model, filter.Batch, filter.By:
		for _, g := range t.Index.Groups(f) {
			counts = append(counts, store.Count{Name: g.Value, Count: index.Size(g.Records)})
		}
	}
	return counts
}
