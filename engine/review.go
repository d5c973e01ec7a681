package engine

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Validate judges a value that a person wrote or edited, and changes nothing: the verdict is
// Accept, with Data, or Reject, with faults, choices and suggestions. The text must be strict
// JSON; Partial is nil if it is not.
func (e *Engine) Validate(text string) Result {
	j := e.newJudge()
	defer j.release()
	j.text = text
	parsed, fault := parseStrict(&j.scanner.Parser, text)
	if fault != nil {
		return Result{Verdict: Reject, Faults: []Fault{*fault}}
	}
	a := &reading{parsed: parsed, value: parsed.Root}
	a.valid = e.shape.Valid(&a.value)
	if !a.valid {
		c := &selection{reading: a}
		problems := j.problemsOf(a)
		return j.explain(c, problems, j.guesses(c, problems))
	}
	return Result{Verdict: Accept, Data: j.keepCompact(text), Unrelated: e.isUnrelated(&a.value)}
}

// ForEditOf returns the engine for an edit of a valid value that had some doubts. It takes those for what
// the reader says of the values that the edit leaves alone and, with keepsLists, what the reference lists do.
func (e *Engine) ForEditOf(value *tree.Node, doubts []Doubt, keepsLists bool) *Engine {
	edit := *e
	edit.reader, edit.earlier = nil, reader.Raised{Value: value, Doubts: doubts}
	if keepsLists {
		edit.expect = e.expect.ForEditOf(value, doubts)
	}
	return &edit
}

// ForMendOf returns the engine for a value that was made from a reject's partial reading, which may be nil.
// Its reader doubts only what has come from that unchanged.
func (e *Engine) ForMendOf(partial *tree.Node) *Engine {
	mend := *e
	mend.earlier = reader.Raised{Value: partial}
	if partial == nil {
		mend.reader = nil
	}
	return &mend
}

// IsMisreading reports whether the fault means that the response was cut off or could not be read
// for certain. No schema can see such a fault, so a valid value does not show that it is gone.
func (f *Fault) IsMisreading() bool { return f.Reach != rule.ReachSchema }

// Revise is the gate for a value that was made from a reading with faults, by replacing what stood
// at some JSON Pointers. It is Validate, but a misreading stands, and keeps the verdict at Reject,
// until all that it reaches has been replaced.
func (e *Engine) Revise(text string, faults []Fault, replaced ...string) Result {
	result := e.Validate(text)
	remaining := misreadingsBeyond(faults, replaced)
	if len(remaining) == 0 {
		return result
	}
	revised := Result{Verdict: Reject, Faults: remaining, Partial: result.Partial}
	if result.Verdict != Reject {
		revised.Partial = result.Data
	}
	// The schema's suggestions would hide the misreadings, so they go.
	for _, fault := range result.Faults {
		isCause := func(cause Fault) bool { return cause.Reach == rule.ReachValue && cause.Path == fault.Path }
		if !slices.ContainsFunc(remaining, isCause) {
			revised.Faults = append(revised.Faults, fault)
		}
	}
	return revised
}

// MisreadingsIn returns the misreadings that may live on in a person's edit of a reject: an edit of
// one field makes a cut-off value valid, but no more complete. Only someone who is looking at the
// record may approve such an edit. One of the result's suggestions has none, since it was chosen whole.
func (r *Result) MisreadingsIn(edited json.RawMessage) []Fault {
	if slices.ContainsFunc(r.Suggestions, func(s Suggestion) bool { return bytes.Equal(s.Data, edited) }) {
		return nil
	}
	before, beforeErr := Parse(string(r.Partial))
	after, afterErr := Parse(string(edited))
	var replaced []string
	if beforeErr == nil && afterErr == nil {
		for _, difference := range tree.Compare(&before, &after) {
			replaced = append(replaced, difference.Path)
		}
	}
	return misreadingsBeyond(r.Faults, replaced)
}

// misreadingsBeyond returns the misreadings that reach further than the values that were replaced.
func misreadingsBeyond(faults []Fault, replaced []string) (remaining []Fault) {
	for _, fault := range faults {
		covers := func(pointer string) bool {
			return pointer == "" || fault.Reach.IsLocal() && strings.HasPrefix(fault.Path+"/", pointer+"/")
		}
		if fault.IsMisreading() && !slices.ContainsFunc(replaced, covers) {
			remaining = append(remaining, fault)
		}
	}
	return remaining
}
