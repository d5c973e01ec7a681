package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/rule"
)

// Verdict is the engine's judgement of a response.
type Verdict string

// The three verdicts.
const (
	// Accept is strict JSON as it stands, and valid.
	Accept Verdict = "accept"
	// Repair is a valid value that rules reached with nothing invented or dropped.
	Repair Verdict = "repair"
	// Reject is everything else.
	Reject Verdict = "reject"
)

// Result is what the engine makes of one response.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Data is the valid value as compact JSON, and nil on a reject. It is byte for byte
	// what Replay gives for the response and Corrections.
	Data json.RawMessage `json:"data,omitempty"`
	// Corrections lead from the response to Data. On a reject, they are those that
	// rules could make before the faults stopped them.
	Corrections []Correction `json:"corrections"`
	// Faults are the reasons for a reject, the cause of the others first.
	Faults []Fault `json:"faults,omitempty"`
	// Suggestions are valid values that take a guess to reach, the likeliest first.
	Suggestions []Suggestion `json:"suggestions,omitempty"`
	// Partial is a reject's best reading, as compact JSON, to start an edit from.
	// It is never data, even where the schema would allow it. It is nil if nothing was read.
	Partial json.RawMessage `json:"partial,omitempty"`
	// Fallback is the value from Settings.Fallback, on a reject only.
	Fallback json.RawMessage `json:"fallback,omitempty"`
	// Unrelated marks Data that is valid only by accident: an object that has keys, but
	// none of the schema's. It is among the doubts too.
	Unrelated bool `json:"unrelated,omitempty"`
	// Doubts are reasons to think that Data is false. A person should look at it.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Skipped names the expressions that were not tested, because they read a missing value.
	Skipped []string `json:"skipped,omitempty"`
	// Hints are what the reader would doubt if it were surer. They hold nothing.
	Hints []Doubt `json:"hints,omitempty"`
	// Risk is higher for data that is likelier to be false, up to 63. It is no probability, and is 0 with no reader.
	Risk int `json:"risk,omitempty"`
}

// Rules returns the names of the rules that made corrections, each once.
func (r *Result) Rules() (names []string) {
	for i := range r.Corrections {
		if name := r.Corrections[i].Rule; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Correction is one edit made by one rule.
type Correction struct {
	// Rule is the name of one of Rules, or SavedFixPrefix and the name of a Fix.
	Rule string `json:"rule"`
	// Pass counts from 1. The first pass begins with the response, and each later one with
	// the text that the last one left. In a pass, corrections are in order and do not overlap.
	Pass int `json:"pass"`
	// Start and End are byte offsets into the text that the pass began with.
	Start int `json:"start"`
	End   int `json:"end"`
	// Text replaces the bytes from Start to End.
	Text string `json:"text"`
	// Path is the JSON Pointer of the value, for corrections that the schema called for.
	Path string `json:"path,omitempty"`
}

// Fault is a reason for a reject.
type Fault struct {
	// Kind names the cause, such as "enum" or "cut-off". FaultKinds lists them.
	Kind string `json:"kind"`
	// Reach says how much of Partial the fault puts in doubt.
	Reach rule.Reach `json:"-"`
	// Path is a JSON Pointer into Partial. For a missing key, it names that key.
	Path string `json:"path"`
	// Offset is the byte offset of the fault in the response.
	Offset int `json:"offset"`
	// Line and Column count from 1; Column counts characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Message says what is wrong, without the path. It may quote the response.
	Message string `json:"message"`
	// Value is what stands at Path, if it is a short value and is itself at fault.
	Value json.RawMessage `json:"value,omitempty"`
	// Choices each cure this one fault, the likeliest first. Other faults may remain.
	Choices []Choice `json:"choices,omitempty"`
}

// Error returns the fault's path and message.
func (f *Fault) Error() string { return strings.TrimPrefix(f.Path+": "+f.Message, ": ") }

// Choice is a change at a fault's path that takes a guess.
type Choice struct {
	// Rule is the suggesting rule that offers it.
	Rule string `json:"rule"`
	// Value is the new value. Nil means that the member is deleted.
	Value json.RawMessage `json:"value,omitempty"`
	// Locale, if set, is a locale under which this reading would be a repair.
	Locale string `json:"locale,omitempty"`
}

// Suggestion is a whole valid value that takes a guess to reach.
type Suggestion struct {
	// Rule is the suggesting rule that offers it.
	Rule string `json:"rule"`
	// Label says in a few words what the guess is.
	Label string `json:"label"`
	// Data is the whole value, as compact JSON.
	Data json.RawMessage `json:"data"`
	// Incomplete marks a value that is known to lack part of what the model meant to give.
	Incomplete bool `json:"incomplete,omitempty"`
}
