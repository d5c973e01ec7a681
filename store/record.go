package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// State is where a record stands.
type State string

// The three states.
const (
	StateOpen      State = "open"
	StateApproved  State = "approved"
	StateDiscarded State = "discarded"
)

// The approvers that are not people.
const (
	ByEngine = "engine"
	ByRetry  = "retry"
)

// Record is a stored response with its result and state.
type Record struct {
	Number       int
	Batch        int
	Line         int
	ID           string
	Model        string
	Source       string
	Response     engine.Response
	FinishReason string
	// Columns holds the input's other columns as one JSON object, or is nil.
	Columns  json.RawMessage
	LoadedAt time.Time
	// Result is the engine's judgement, with Data. Only a recheck changes it.
	Result engine.Result

	State State
	// DecidedBy is who put the record in its state: a user, ByEngine or ByRetry.
	DecidedBy string
	DecidedAt time.Time
	// Edit is a reviewer's value, as compact JSON, or nil. It may be invalid.
	Edit json.RawMessage
	// Faults and Suggestions are those of Edit if there is one, else those of Result.
	// Valid attempts are among the suggestions, under the rule ByRetry.
	Faults      []engine.Fault
	Suggestions []engine.Suggestion
	Note        string
	Attempts    []Attempt
	// Draft is this user's unfinished edit, or "".
	Draft string

	loaded   Judgement
	revision Revision
	// seen is the version of the store from which the record was read.
	seen int
}

// Judgement is a result with what it was reached under.
type Judgement struct {
	Profile ProfileID
	Result  engine.Result
}

// Value returns Edit, else Result.Data, else Result.Partial. It is nil if nothing was read.
// For an approved record it is the approved data.
func (r *Record) Value() json.RawMessage {
	if r.Edit != nil {
		return r.Edit
	}
	return Reading(r.Result)
}

// Reading returns the value that the engine read, valid or not, or nil.
func Reading(result engine.Result) json.RawMessage {
	if result.Verdict == engine.Reject {
		return result.Partial
	}
	return result.Data
}

// Tree parses a stored value, and returns nil if there is none.
func Tree(value json.RawMessage) *tree.Node {
	root, err := engine.Parse(string(value))
	if err != nil {
		return nil
	}
	return &root
}

// Revision returns all of the record that a step can change.
func (r *Record) Revision() Revision { return r.revision }

// Judgement returns the latest judgement, without Data.
func (r *Record) Judgement() *Judgement {
	if r.revision.Rechecked != nil {
		return r.revision.Rechecked
	}
	return &r.loaded
}

// show sets the exported fields that depend on a revision.
func (r *Record) show(rev Revision) {
	r.revision = rev
	r.Result = r.Judgement().Result
	r.State, r.DecidedBy, r.DecidedAt = rev.State, rev.DecidedBy, rev.DecidedAt
	if rev.DecidedBy == "" {
		r.State, r.DecidedBy, r.DecidedAt = startingState(&r.Result), ByEngine, r.LoadedAt
		if rev.Rechecked != nil {
			r.DecidedAt = rev.DecidedAt
		}
	}
	r.Edit, r.Note = rev.Edit, rev.Note
	r.Faults, r.Suggestions = r.Result.Faults, r.Result.Suggestions
	if rev.Edit != nil {
		r.Faults, r.Suggestions = rev.Faults, rev.Suggestions
	}
	r.suggestAttempts()
}

// With returns the record as another revision would leave it.
func (r *Record) With(rev Revision) *Record {
	changed := *r
	changed.show(rev)
	return &changed
}

func startingState(result *engine.Result) State {
	if result.Verdict == engine.Reject || result.Unrelated {
		return StateOpen
	}
	return StateApproved
}

// Replay fills in Result.Data, which is not stored. It takes longer than reading the
// record does, so it is left until the lock is released and the value is needed.
func (r *Record) Replay() (err error) {
	if r.Result.Verdict == engine.Reject || r.Result.Data != nil {
		return nil
	}
	if r.Result.Data, err = engine.Replay(r.Response.Text, r.Result.Corrections); err != nil {
		return fmt.Errorf("record %d: its corrections do not replay (%w): run seam recheck", r.Number, err)
	}
	return nil
}

// ChangedSince reports whether a step has changed the record since an earlier reading of it.
func (r *Record) ChangedSince(earlier *Record) bool {
	return r.revision.version != earlier.revision.version
}

// Equal reports whether two judgements are stored alike.
func (j *Judgement) Equal(other *Judgement) bool {
	return bytes.Equal(encoder(nil).judgement(j), encoder(nil).judgement(other))
}
