package engine

import (
	"encoding/json"
	"slices"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/source"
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
	return e.Doubt(e.Validate(text), Response{Source: source})
}

// Find returns where each value of a result's data stands in a source. It leaves out those that are not there.
// Where one stands in several places, the reader chooses if there is one.
func (e *Engine) Find(data json.RawMessage, text string) []source.Found {
	value, err := Parse(string(data))
	if err != nil {
		return nil
	}
	var preferred map[*tree.Node]int
	if e.reader != nil {
		preferred = e.reader.Places(&value, text)
	}
	return source.FindAll(&value, e.Schema().Root(), text, preferred)
}

// Doubt returns a result that was reached without a source, as that of Validate or Revise is, with
// its doubts, or with its options in the order of a response's source. It changes no verdict.
// A remark in the response's text casts doubt on any value that was made from it.
func (e *Engine) Doubt(result Result, of Response) Result {
	if result.Verdict == Reject {
		rankBySource(&result, of.Source)
		return result
	}
	result.Doubts = e.remarkOn(of)
	if e.expect.IsZero() && e.reader == nil && e.earlier.Doubts == nil && !result.Unrelated && of.NoSource == "" {
		return result
	}
	if value, err := Parse(string(result.Data)); err == nil {
		e.doubt(&result, &value, &of)
	}
	return result
}

// conclude judges a response, and then adds what never changes a verdict. It also returns the value
// of an accept or a repair.
func (j *judge) conclude(response Response) (Result, *tree.Node) {
	result, value := j.judge(response, (*judge).giveVerdict)
	if result.Verdict != Reject {
		j.doubt(&result, value, &response)
	} else {
		rankBySource(&result, response.Source)
	}
	return j.withFallback(result), value
}

func (e *Engine) doubt(result *Result, value *tree.Node, of *Response) {
	remarks := result.Doubts
	if result.Unrelated {
		result.Doubts = []Doubt{{Kind: expect.Unrelated, Message: "the object has none of the schema's keys"}}
	} else {
		result.Doubts, result.Skipped = e.expect.Test(value, of.Source)
		result.Doubts = e.withoutFixed(result.Doubts, value, of.Source)
	}
	result.Doubts = slices.Insert(result.Doubts, 0, remarks...)
	if of.NoSource != "" {
		others := slices.DeleteFunc(result.Doubts, func(doubt Doubt) bool { return doubt.Kind == expect.NoSource })
		result.Doubts = slices.Insert(others, 0, Doubt{Kind: expect.NoSource, Message: of.NoSource})
	}
	e.addOpinion(result, value, of.Source)
}
