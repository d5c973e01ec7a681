package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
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

// The encoders are written out because encoding/json would read each value again, and
// would take as long as judging does.

// AppendMembers appends the result's JSON members, without braces, so that a caller can
// put members of its own before them.
func (r *Result) AppendMembers(dst []byte) []byte {
	dst = appendString(dst, `"verdict":`, string(r.Verdict))
	dst = appendRaw(dst, `,"data":`, r.Data)
	dst = appendList(dst, `,"corrections":`, r.Corrections, (*Correction).appendMembers)
	if len(r.Faults) > 0 {
		dst = appendList(dst, `,"faults":`, r.Faults, (*Fault).appendMembers)
	}
	if len(r.Suggestions) > 0 {
		dst = appendList(dst, `,"suggestions":`, r.Suggestions, (*Suggestion).appendMembers)
	}
	dst = appendRaw(dst, `,"partial":`, r.Partial)
	dst = appendRaw(dst, `,"fallback":`, r.Fallback)
	if r.Unrelated {
		dst = append(dst, `,"unrelated":true`...)
	}
	return r.appendDoubts(dst)
}

func (c *Correction) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"rule":`, c.Rule)
	dst = appendInt(dst, `,"pass":`, c.Pass)
	dst = appendInt(dst, `,"start":`, c.Start)
	dst = appendInt(dst, `,"end":`, c.End)
	dst = appendString(dst, `,"text":`, c.Text)
	if c.Path != "" {
		dst = appendString(dst, `,"path":`, c.Path)
	}
	return dst
}

func (f *Fault) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"kind":`, f.Kind)
	dst = appendString(dst, `,"path":`, f.Path)
	dst = appendInt(dst, `,"offset":`, f.Offset)
	dst = appendInt(dst, `,"line":`, f.Line)
	dst = appendInt(dst, `,"column":`, f.Column)
	dst = appendString(dst, `,"message":`, f.Message)
	dst = appendRaw(dst, `,"value":`, f.Value)
	if len(f.Choices) > 0 {
		dst = appendList(dst, `,"choices":`, f.Choices, (*Choice).appendMembers)
	}
	return dst
}

func (c *Choice) appendMembers(dst []byte) []byte {
	dst = appendRaw(appendString(dst, `"rule":`, c.Rule), `,"value":`, c.Value)
	if c.Locale != "" {
		dst = appendString(dst, `,"locale":`, c.Locale)
	}
	return dst
}

func (s *Suggestion) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"rule":`, s.Rule)
	dst = appendString(dst, `,"label":`, s.Label)
	dst = appendRaw(dst, `,"data":`, s.Data)
	if s.Incomplete {
		dst = append(dst, `,"incomplete":true`...)
	}
	return dst
}

func appendDoubt(d *Doubt, dst []byte) []byte {
	dst = appendString(dst, `"kind":`, d.Kind)
	if d.Name != "" {
		dst = appendString(dst, `,"name":`, d.Name)
	}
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
	before := `,"skipped":[`
	for _, name := range r.Skipped {
		dst, before = appendString(dst, before, name), ","
	}
	if len(r.Skipped) > 0 {
		dst = append(dst, ']')
	}
	if len(r.Hints) > 0 {
		dst = appendList(dst, `,"hints":`, r.Hints, appendDoubt)
	}
	if r.Risk > 0 {
		dst = strconv.AppendInt(append(dst, `,"risk":`...), int64(r.Risk), 10)
	}
	return dst
}

// AppendJSON appends the event as one JSON object.
func (e *Event) AppendJSON(dst []byte) []byte {
	dst = appendString(dst, `{"event":`, string(e.Kind))
	switch e.Kind {
	case EventField:
		dst = appendRaw(appendString(dst, `,"path":`, e.Path), `,"value":`, e.Value)
	case EventResult:
		if e.IsItem {
			dst = appendInt(dst, `,"index":`, e.Index)
		}
		dst = e.Result.AppendMembers(append(dst, ','))
	}
	return append(dst, '}')
}

func appendString(dst []byte, key, value string) []byte {
	return tree.AppendString(append(dst, key...), value)
}

func appendInt(dst []byte, key string, value int) []byte {
	return strconv.AppendInt(append(dst, key...), int64(value), 10)
}

// appendRaw leaves out a value that is nil.
func appendRaw(dst []byte, key string, value json.RawMessage) []byte {
	if len(value) == 0 {
		return dst
	}
	return append(append(dst, key...), value...)
}

func appendList[T any](dst []byte, key string, items []T, appendMembers func(*T, []byte) []byte) []byte {
	dst = append(append(dst, key...), '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendMembers(&items[i], append(dst, '{')), '}')
	}
	return append(dst, ']')
}

// Replay applies corrections to a response, and returns the outcome as compact JSON.
// With the corrections of an accept or a repair, that is the result's Data.
func Replay(response string, corrections []Correction) (json.RawMessage, error) {
	text, err := Corrected(response, corrections)
	if err != nil {
		return nil, err
	}
	return appendCompact(nil, text), nil
}

// Corrected is Replay with the response's own white space, for a caller that only reads the value.
func Corrected(response string, corrections []Correction) (string, error) {
	text := response
	for len(corrections) > 0 {
		var out strings.Builder
		out.Grow(len(text) + len(corrections))
		at := 0
		for pass := corrections[0].Pass; len(corrections) > 0 && corrections[0].Pass == pass; corrections = corrections[1:] {
			c := &corrections[0]
			if c.Start < at || c.End < c.Start || c.End > len(text) {
				return "", fmt.Errorf("the correction %s at %d to %d does not fit the text of pass %d", c.Rule, c.Start, c.End, pass)
			}
			out.WriteString(text[at:c.Start])
			out.WriteString(c.Text)
			at = c.End
		}
		out.WriteString(text[at:])
		text = out.String()
	}
	return text, nil
}

// appendCompact appends strict JSON without the white space between its tokens.
func appendCompact(out []byte, text string) []byte {
	out = slices.Grow(out, len(text))
	from := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = afterString(text, i+1)
		case runs.IsSpace(c):
			out = append(out, text[from:i]...)
			i = runs.SpaceEnd(text, i)
			from = i
		default:
			i++
		}
	}
	return append(out, text[from:]...)
}

// afterString returns the offset after the quote that closes the string whose content starts at i.
func afterString(text string, i int) int {
	for {
		quote := strings.IndexByte(text[i:], '"')
		if quote < 0 {
			return len(text)
		}
		i += quote + 1
		escaped := false
		for before := i - 2; text[before] == '\\'; before-- {
			escaped = !escaped
		}
		if !escaped {
			return i
		}
	}
}
