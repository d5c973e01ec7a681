package engine

import (
	"encoding/json"
	"slices"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// Expectations say what is true of a schema's records.
type Expectations = expect.Expectations

// Doubt is an expectation that a valid value fails.
type Doubt = expect.Doubt

// Expectations returns Settings.Expect, ready for a store to find duplicates and disagreements with.
func (e *Engine) Expectations() *expect.Set { return e.expect }

// NeedsPerson reports whether the result is a reject or has a doubt.
func (r *Result) NeedsPerson() bool { return r.Verdict == Reject || len(r.Doubts) > 0 }

// ValidateAgainst is Validate, and also tests the expectations on a valid value.
func (e *Engine) ValidateAgainst(text, source string) Result {
	return e.Doubt(e.Validate(text), source)
}

// Doubt returns a result of Validate or Revise with its doubts. It changes no verdict.
func (e *Engine) Doubt(result Result, source string) Result {
	if e.expect.IsZero() && !result.Unrelated {
		return result
	}
	if value, err := Parse(string(result.Data)); err == nil {
		e.doubt(&result, &value, source)
	}
	return result
}

// conclude judges a response, and then adds what never changes a verdict.
func (j *judge) conclude(response Response) Result {
	result := j.judge(response)
	if result.Verdict != Reject {
		j.doubt(&result, j.passed, response.Source)
	} else if response.Source != "" {
		favourSource(&result, response.Source)
	}
	return j.withFallback(result)
}

func (e *Engine) doubt(result *Result, value *tree.Node, source string) {
	if result.Unrelated {
		result.Doubts = []Doubt{{Kind: expect.Unrelated, Message: "the object has none of the schema's keys"}}
	} else {
		result.Doubts, result.Skipped = e.expect.Test(value, source)
	}
}

// favourSource puts first the suggestions and choices that the source bears out.
func favourSource(result *Result, text string) {
	source := expect.NewSource(text)
	favour(result.Suggestions, source, func(s Suggestion) json.RawMessage { return s.Data })
	for i := range result.Faults {
		favour(result.Faults[i].Choices, source, func(c Choice) json.RawMessage { return c.Value })
	}
}

// favour moves ahead the options that have more values in the source than the first has, and fewer
// that are not. So none gains by leaving a value out, or by adding one.
func favour[T any](options []T, source *expect.Source, valueOf func(T) json.RawMessage) {
	if len(options) < 2 {
		return
	}
	count := func(option T) (found, lacking int) {
		if value, err := Parse(string(valueOf(option))); err == nil {
			found, lacking = source.Count(&value)
		}
		return found, lacking
	}
	firstFound, firstLacking := count(options[0])
	if firstLacking == 0 {
		return
	}
	var better, rest []T
	for _, option := range options[1:] {
		if found, lacking := count(option); found > firstFound && lacking < firstLacking {
			better = append(better, option)
		} else {
			rest = append(rest, option)
		}
	}
	copy(options, slices.Concat(better, options[:1], rest))
}

func appendDoubt(d *Doubt, dst []byte) []byte {
	dst = appendString(dst, `"kind":`, d.Kind)
	dst = appendString(dst, `,"path":`, d.Path)
	dst = appendString(dst, `,"message":`, d.Message)
	if len(d.Choices) > 0 {
		dst = appendList(dst, `,"choices":`, d.Choices, func(c *expect.Choice, dst []byte) []byte { return appendRaw(dst, `"value":`, c.Value) })
	}
	return dst
}

func (r *Result) appendDoubts(dst []byte) []byte {
	if len(r.Doubts) > 0 {
		dst = appendList(dst, `,"doubts":`, r.Doubts, appendDoubt)
	}
	if len(r.Skipped) == 0 {
		return dst
	}
	before := `,"skipped":[`
	for _, name := range r.Skipped {
		dst, before = appendString(dst, before, name), ","
	}
	return append(dst, ']')
}
