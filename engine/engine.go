// Package engine judges a model's response by fixed rules.
package engine

import (
	"encoding/json"
	"errors"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

var errPending = errors.New("the engine does not judge yet")

// Engine judges responses under one schema and one set of settings. It is safe for concurrent use.
type Engine struct{ schema *schema.Schema }

// New returns an engine. With a nil schema it judges only syntax. It refuses settings that
// name an unknown rule or locale, and a fallback that is not valid.
func New(s *schema.Schema, settings Settings) (*Engine, error) { return &Engine{s}, errPending }

// Schema returns the engine's schema, which may be nil.
func (e *Engine) Schema() *schema.Schema { return e.schema }

// Judge gives the verdict on one response.
func (e *Engine) Judge(response Response) Result { return Result{} }

// Validate judges a value that a person wrote or edited, and changes nothing: the verdict is
// Accept, with Data, or Reject, with faults, choices and suggestions. The text must be strict
// JSON; Partial is nil if it is not.
func (e *Engine) Validate(text string) Result { return Result{} }

// Parse reads strict JSON. Its error is a *Fault.
func Parse(text string) (tree.Node, error) { return tree.Node{}, errPending }

func (f *Fault) Error() string { return f.Message }

// Replay applies corrections to a response, and returns the outcome as compact JSON.
// With the corrections of an accept or a repair, that is the result's Data.
func Replay(response string, corrections []Correction) (json.RawMessage, error) {
	return nil, errPending
}

// AppendMembers appends the result's JSON members, without braces, so that a caller can
// put members of its own before them.
func (r *Result) AppendMembers(dst []byte) []byte { return dst }

// Stage is the part of the work that a rule belongs to.
type Stage string

// Rule is one named kind of defect.
type Rule struct {
	Name        string `json:"name"`
	Stage       Stage  `json:"stage"` // extraction, syntax or coercion
	Explanation string `json:"explanation"`
	// Suggests marks a rule that takes a guess, and so repairs only when it is trusted.
	Suggests bool `json:"suggests"`
	// Example is a response on which the rule fires, and Repaired is what it becomes.
	Example  string `json:"example"`
	Repaired string `json:"repaired"`
}

// Rules returns every rule.
func Rules() []Rule { return nil }

// LookupRule returns the rule of that name. It also describes a saved fix.
func LookupRule(name string) (Rule, bool) { return Rule{}, false }

// FaultKind is one named cause of a reject.
type FaultKind struct {
	Name        string `json:"name"`
	Explanation string `json:"explanation"`
}

// FaultKinds returns every kind of fault.
func FaultKinds() []FaultKind { return nil }

// EventKind is "field", "reset", "item" or "result".
type EventKind string

// The kinds of Event.
const (
	// EventField reports a complete field or list item. It is provisional.
	EventField EventKind = "field"
	// EventReset withdraws every field so far.
	EventReset EventKind = "reset"
	// EventResult is final: the verdict on the response or, in an item stream, on one item.
	EventResult EventKind = "result"
)

// Event is something that has become known about a response that is still arriving.
type Event struct {
	Kind   EventKind
	Path   string
	Value  json.RawMessage
	Result *Result
	// Index and Text are an item's place in its list and its raw text, in an item stream.
	Index int
	Text  string
}

// AppendJSON appends the event as one JSON object.
func (e *Event) AppendJSON(dst []byte) []byte { return dst }

// Stream judges a response while it arrives. It is an io.Writer, and must be closed.
type Stream struct{}

// NewStream returns a stream that calls report for each event, during Write and Close.
func (e *Engine) NewStream(report func(Event)) *Stream { return &Stream{} }

// NewItemStream returns a stream that judges each item of a top-level list, or each object
// in a sequence, as a response of its own, in bounded memory. All its events are results.
func (e *Engine) NewItemStream(report func(Event)) *Stream { return &Stream{} }

// Write takes the next chunk of the response. It never fails.
func (s *Stream) Write(chunk []byte) (int, error) { return len(chunk), nil }

// WriteString is Write for a string.
func (s *Stream) WriteString(chunk string) (int, error) { return len(chunk), nil }

// Close ends the response and reports the last events.
func (s *Stream) Close(stop Stop, detail string) {}
