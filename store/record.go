package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/codec"
)

// State is where a record stands.
type State string

// The states.
const (
	StateOpen      State = "open"
	StateApproved  State = "approved"
	StateDiscarded State = "discarded"
	// StateSuperseded is for a record whose document another record stands for.
	StateSuperseded State = "superseded"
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
	// Call counts the tool calls before this one in its reply.
	Call int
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
	// Doubts are those that hold the record open: of Edit if there is one, else of Result, and
	// those that other records raise. Overruled are those in spite of which it is approved.
	Doubts, Overruled []engine.Doubt
	// SupersededBy is the record that stands for this one's document, or 0.
	SupersededBy int
	Note         string
	Attempts     []Attempt
	// Draft is this user's unfinished edit, or "".
	Draft string

	loaded   Judgement
	revision Revision
	standing standing
	// changedAt is the version of the store that last changed the record, and changedBy the event.
	changedAt, changedBy int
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

// Seen returns the version of the store from which the record was read.
func (r *Record) Seen() int { return r.seen }

// Judgement returns the latest judgement, which may lack Data.
func (r *Record) Judgement() *Judgement { return r.judgementIn(&r.revision) }

func (r *Record) judgementIn(rev *Revision) *Judgement { return cmp.Or(rev.Rechecked, &r.loaded) }

// show sets the exported fields that depend on a revision and on the record's standing.
func (r *Record) show(rev Revision) {
	r.revision = rev
	r.Result = r.Judgement().Result
	r.State, r.DecidedBy, r.DecidedAt = rev.State, rev.DecidedBy, rev.DecidedAt
	if rev.DecidedBy == "" {
		r.State, r.DecidedBy, r.DecidedAt = StateApproved, ByEngine, r.LoadedAt
		if r.Result.Verdict == engine.Reject {
			r.State = StateOpen
		}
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
	r.applyDoubts()
}

// applyDoubts is the one place where a doubt holds a record, whoever approved it and however.
func (r *Record) applyDoubts() {
	r.Doubts, r.Overruled, r.SupersededBy = nil, nil, 0
	switch {
	case r.State == StateDiscarded:
	case r.standing.supersededBy != 0:
		r.State, r.SupersededBy = StateSuperseded, r.standing.supersededBy
	default:
		// A dispute is never overruled: an approval that settles the document ends it.
		r.Doubts = slices.Concat(r.revision.notOverruled(r.ownDoubts()), r.standing.disputes, r.revision.notOverruled(r.standing.duplicate))
		if len(r.Doubts) > 0 {
			r.State = StateOpen
		} else if r.State == StateApproved {
			r.Overruled = r.revision.Overruled
		}
	}
}

// ownDoubts returns the doubts that the engine has about the record's value.
func (r *Record) ownDoubts() []engine.Doubt {
	if r.Edit != nil {
		return r.revision.Doubts
	}
	return r.Result.Doubts
}

// Skipped returns the names of the expressions that read a missing value of the record.
func (r *Record) Skipped() []string {
	if r.Edit != nil {
		return r.revision.Skipped
	}
	return r.Result.Skipped
}

func (d *Decision) notOverruled(doubts []engine.Doubt) []engine.Doubt {
	if len(d.Overruled) == 0 {
		return doubts
	}
	return slices.DeleteFunc(slices.Clone(doubts), func(doubt engine.Doubt) bool {
		return slices.ContainsFunc(d.Overruled, func(overruled engine.Doubt) bool { return SameDoubt(doubt, overruled) })
	})
}

// SameDoubt reports whether two doubts about one value are of one expectation. Only a message tells
// two expressions apart, by the name that it starts with.
func SameDoubt(a, b engine.Doubt) bool {
	nameOfA, _, _ := strings.Cut(a.Message, ":")
	nameOfB, _, _ := strings.Cut(b.Message, ":")
	return a.Kind == b.Kind && a.Path == b.Path && (a.Kind != expect.DoesNotHold || nameOfA == nameOfB)
}

// With returns the record as another revision would leave it.
func (r *Record) With(rev Revision) *Record {
	changed := *r
	changed.show(rev)
	return &changed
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
	if r.revision.Rechecked == nil {
		r.loaded.Result.Data = r.Result.Data // the first edit is stored against it
	}
	return nil
}

// ChangedSince reports whether a step has changed the record since an earlier reading of it.
func (r *Record) ChangedSince(earlier *Record) bool {
	return r.changedAt != earlier.changedAt
}

// Equal reports whether two judgements are stored alike.
func (j *Judgement) Equal(other *Judgement) bool {
	return j.Profile == other.Profile && bytes.Equal(codec.Encoder(nil).Result(&j.Result), codec.Encoder(nil).Result(&other.Result))
}
