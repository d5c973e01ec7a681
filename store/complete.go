package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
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
func (s *Store) Complete(ctx context.Context, text string) ([]Completion, error) {
	scanner := filterScanner{text: text}
	conditions, mistake := scanner.conditions() // a term that is being typed is often not yet right
	return read(ctx, s, func(t *txn) ([]Completion, error) {
		switch {
		case len(conditions) > 0 && conditions[len(conditions)-1].end == len(text):
			if last := conditions[len(conditions)-1]; last.name != "" {
				return t.completeValue(last.field(), text[:scanner.valueAt], text[scanner.valueAt:]), nil
			}
			return t.completeName(text[:scanner.termAt], text[scanner.termAt:]), nil
		case mistake == nil:
			return t.completeName(text, ""), nil
		default:
			return nil, nil
		}
	})
}

func (t *txn) completeName(before, typed string) (completions []Completion) {
	offer := func(name, help string) {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)) && len(completions) < mostCompletions {
			completions = append(completions, Completion{Text: before + name + ":", Label: name + ":", Help: help})
		}
	}
	for _, f := range filterFields {
		offer(f.Name, f.Help)
	}
	for _, column := range t.names(fieldColumn) {
		name := quoteName(column)
		if isField(strings.ToLower(column)) {
			name = quote(column)
		}
		offer(name, "a column of the input")
	}
	return completions
}

func (t *txn) completeValue(f field, before, typed string) (completions []Completion) {
	typed = strings.ToLower(strings.Trim(typed, `"`))
	for _, value := range t.valueCounts(f) {
		if strings.Contains(strings.ToLower(value.Name), typed) {
			completions = append(completions, Completion{Text: before + quoteValue(value.Name), Label: value.Name, Count: value.Count})
		}
	}
	rank := func(c Completion) int { return min(1, strings.Index(strings.ToLower(c.Label), typed)) }
	slices.SortStableFunc(completions, func(a, b Completion) int { return cmp.Or(rank(a)-rank(b), b.Count-a.Count) })
	return completions[:min(len(completions), mostCompletions)]
}

// valueCounts returns the values of a field that are worth offering.
func (t *txn) valueCounts(f field) (counts []Count) {
	switch f {
	case fieldVerdict, fieldState, fieldHas:
		for _, value := range fixedValues[f] {
			counts = append(counts, Count{value, size(t.lookUp(term{f, value}))})
		}
	case fieldRule, fieldFault, fieldPath, fieldCause, fieldModel, fieldBatch, fieldBy:
		for _, g := range t.groups(f) {
			counts = append(counts, Count{g.value, size(g.records)})
		}
	}
	return counts
}
