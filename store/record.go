package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reply"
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
	Number int
	Batch  int
	Line   int
	ID     string
	Model  string
	Source string
	// SourceName is the file that the source came from, or "".
	SourceName string
	// RerunSource is, for a record that has no source, that of the document with its id. Only a Step that asks for it has it.
	RerunSource string
	// Turns are those of the request, if Source is its prompt.
	Turns []reply.Turn
	// Asked means that seam asked for it, as another answer for the document that has its id.
	Asked        bool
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
	// Edit is a reviewer's value, as compact JSON, or nil. It may be invalid, or be carried from another answer.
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

	// earlierInReply counts the records before this one in its reply.
	earlierInReply int
	// sourceNumber is that under which the source is stored. It is 0 for none, and for one in the row.
	sourceNumber int

	loaded   Judgement
	revision Revision
	relation relation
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

// Decided returns the revision in which someone gives the record a state. A value that it carries
// from another answer becomes its own, as that is what they saw.
func (r *Record) Decided(state State, user string, at time.Time) Revision {
	next := r.revision
	next.Decision, next.Edited = Decision{State: state, DecidedBy: user, DecidedAt: at, Order: r.seen}, *r.edited()
	return next
}

// edited returns the record's edit, which is its own unless it carries one.
func (r *Record) edited() *Edited {
	if r.relation.carried != nil && r.relation.carried.Edit != nil {
		return &r.relation.carried.Edited
	}
	return &r.revision.Edited
}

// show sets the exported fields that depend on a revision and on the record's relation.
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
	edited, doubts := r.edited(), r.Result.Doubts
	r.Edit, r.Note = edited.Edit, rev.Note
	r.Faults, r.Suggestions = r.Result.Faults, r.Result.Suggestions
	if r.Edit != nil {
		r.Faults, r.Suggestions, doubts = edited.Faults, edited.Suggestions, edited.Doubts
	}
	if r.relation.retested != nil {
		doubts = r.relation.retested.doubts
	}
	r.suggestAttempts()
	r.hold(doubts)
}

// hold is the one place where a doubt holds a record, whoever approved it and however. own are those of its value.
func (r *Record) hold(own []engine.Doubt) {
	r.Doubts, r.Overruled, r.SupersededBy = nil, nil, 0
	if r.State == StateDiscarded {
		return
	}
	if r.relation.supersededBy != 0 {
		r.State, r.SupersededBy = StateSuperseded, r.relation.supersededBy
		return
	}
	overruled := r.revision.Overruled
	if r.relation.carried != nil {
		overruled = r.relation.carried.overruled
	}
	// A disagreement is never overruled: an approval that chooses an answer ends it.
	for _, doubts := range [][]engine.Doubt{own, r.relation.answerDoubts, r.relation.rerunDoubt, r.relation.duplicateDoubt} {
		for _, doubt := range doubts {
			if doubt.Kind == expect.Disagreement || !slices.ContainsFunc(overruled, doubt.SameAs) {
				r.Doubts = append(r.Doubts, doubt)
			}
		}
	}
	// An approved value has faults if the schema has changed under it.
	if len(r.Doubts)+len(r.Faults) > 0 {
		r.State = StateOpen
	}
	if r.State == StateApproved {
		r.Overruled = overruled
	}
}

// OwnDoubts returns the doubts that the record's value raised when it was last tested, overruled or not.
func (r *Record) OwnDoubts() []engine.Doubt {
	if r.Edit != nil {
		return r.edited().Doubts
	}
	return r.Result.Doubts
}

// Skipped returns the names of the expressions that read a missing value of the record.
func (r *Record) Skipped() []string {
	if r.Edit != nil {
		return r.edited().Skipped
	}
	return r.Result.Skipped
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
		return r.cannotReplay(err)
	}
	if r.revision.Rechecked == nil {
		r.loaded.Result.Data = r.Result.Data // the first edit is stored against it
	}
	return nil
}

// valueText is Value without the need of Replay, and not always compact. It is "" if nothing was read.
func (r *Record) valueText() (string, error) {
	if value := r.Value(); value != nil || r.Result.Verdict == engine.Reject {
		return string(value), nil
	}
	text, err := engine.Corrected(r.Response.Text, r.Result.Corrections)
	if err != nil {
		return "", r.cannotReplay(err)
	}
	return text, nil
}

func (r *Record) cannotReplay(cause error) error {
	return fmt.Errorf("record %d: its corrections do not replay (%w): run seam recheck", r.Number, cause)
}

// ChangedSince reports whether a step has changed the record since an earlier reading of it.
func (r *Record) ChangedSince(earlier *Record) bool {
	return r.changedAt != earlier.changedAt
}

// LastChange returns the event that last changed the record, and whether it did so directly and not through another record.
func (r *Record) LastChange() (event int, isDirect bool) {
	return r.changedBy, r.changedBy == r.revision.event
}

// Renewed returns the judgement that a new result makes, which is j itself if the two are stored alike.
// It keeps nothing of result, so that may be a worker's.
func (j *Judgement) Renewed(profile ProfileID, result *engine.Result) *Judgement {
	var oldRoom, newRoom [512]byte
	encoded := codec.Encoder(newRoom[:0]).Result(result)
	switch {
	case !bytes.Equal(encoded, codec.Encoder(oldRoom[:0]).Result(&j.Result)):
		renewed := &Judgement{profile, (&codec.Decoder{Rest: bytes.Clone(encoded)}).Result()}
		renewed.Result.Data = bytes.Clone(result.Data)
		return renewed
	case profile != j.Profile:
		return &Judgement{profile, j.Result}
	default:
		return j
	}
}

func (r *Record) textSize() int { return len(r.Response.Text) + len(r.Source) + len(r.Columns) }

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }
