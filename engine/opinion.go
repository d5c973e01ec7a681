package engine

import (
	"slices"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/tree"
)

// WithReader returns the engine with other Settings.Reader, which may be nil.
func (e *Engine) WithReader(known *reader.Knowledge) *Engine {
	with := *e
	with.reader = nil
	if !known.IsZero() {
		with.reader = known.Reader(e.schema, e.locale)
	}
	return &with
}

// HasReader reports whether results get a second opinion.
func (e *Engine) HasReader() bool { return e.reader != nil }

// addOpinion gives a valid result, which has its other doubts, those of the reader.
func (e *Engine) addOpinion(result *Result, value *tree.Node, source string) {
	if e.reader == nil || result.Unrelated {
		result.Doubts = withLearned(result.Doubts, e.earlier.Follow(value))
		return
	}
	opinion := e.reader.Read(value, source, len(result.Doubts))
	if partial := e.earlier.Value; partial != nil {
		opinion.Doubts = slices.DeleteFunc(opinion.Doubts, func(doubt Doubt) bool { return !tree.Same(partial.At(doubt.Path), value.At(doubt.Path)) })
	}
	result.Doubts = withLearned(result.Doubts, e.withoutFixed(opinion.Doubts, value, source))
	result.Risk = opinion.Risk
	for _, hint := range e.withoutFixed(opinion.Hints, value, source) {
		if !slices.ContainsFunc(result.Doubts, func(doubt Doubt) bool { return doubt.Path == hint.Path }) {
			result.Hints = append(result.Hints, hint)
		}
	}
}

// KeepOpinion gives a valid result the reader's opinion on an earlier one of the same response, in place
// of a new one. The earlier one needs its Data only if it has doubts or hints.
func (r *Result) KeepOpinion(earlier *Result) {
	r.Risk = earlier.Risk
	if len(earlier.Doubts)+len(earlier.Hints) == 0 {
		return
	}
	before, beforeErr := Parse(string(earlier.Data))
	after, afterErr := Parse(string(r.Data))
	if beforeErr == nil && afterErr == nil {
		r.Doubts = withLearned(r.Doubts, reader.Raised{Value: &before, Doubts: earlier.Doubts}.Follow(&after))
		r.Hints = reader.Raised{Value: &before, Doubts: earlier.Hints}.Follow(&after)
	}
}

// withLearned adds the reader's doubts. They come before the sums that fail because of them, as they say what to do.
// Of a value that the source lacks, the reader has only a better choice to add.
func withLearned(doubts, learned []Doubt) []Doubt {
	for _, doubt := range learned {
		i := slices.IndexFunc(doubts, func(other Doubt) bool { return other.Kind == expect.NotInSource && other.Path == doubt.Path })
		if i >= 0 && doubt.Kind != expect.BadChecksum {
			choices := slices.Concat(doubt.Choices, doubts[i].Choices)
			doubts[i].Choices = nil
			for _, choice := range choices {
				doubts[i].AddChoice(choice)
			}
			continue
		}
		i = slices.IndexFunc(doubts, func(other Doubt) bool { return other.Kind == expect.DoesNotHold })
		if i < 0 {
			i = len(doubts)
		}
		doubts = slices.Insert(doubts, i, doubt)
	}
	return doubts
}
