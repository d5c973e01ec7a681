package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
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

	// earlierInReply counts the records before this one in its reply.
	earlierInReply int
	// sourceIsShared means that the records around it had its source too.
	sourceIsShared bool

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

// appendRow appends a record's row in the table of records, but for its first fields, which rowStart gives.
func (r *Record) appendRow(e codec.Encoder) codec.Encoder {
	return e.Text(r.ID).Text(r.Model).Text(r.Source).Response(&r.Response).Text(r.FinishReason).Bytes(r.Columns).
		Number(r.Call).Number(r.Line).Time(r.LoadedAt).Result(&r.loaded.Result).
		Number(r.earlierInReply).Flag(r.sourceIsShared) // Intake.row may set this last byte
}

// rowStart returns the fields of a record's row that only a transaction can know.
func (t *Tx) rowStart(batch int, profile ProfileID) codec.Encoder {
	return codec.Encoder(nil).Number(batch).Number(t.profileNumber(profile))
}

// readText reads the start of a row: what the input said.
func (t *Tx) readText(r *Record, d *codec.Decoder, wanted extent) {
	*r = Record{Batch: d.Number(), loaded: Judgement{Profile: t.numberedProfile(d.Number())}, ID: d.Text(), Model: d.Text()}
	if source := d.View(); wanted != withoutSource {
		r.Source = string(source)
	}
	r.Response, r.FinishReason, r.Columns = d.Response(), d.Text(), d.Bytes()
	r.Response.Source = r.Source
}

func (r *Record) readRest(d *codec.Decoder) {
	r.Call, r.Line, r.LoadedAt, r.loaded.Result = d.Number(), d.Number(), d.Time(), d.Result()
	if len(d.Rest) > 0 {
		r.earlierInReply = d.Number()
	}
	r.sourceIsShared = len(d.Rest) > 0 && d.Flag()
}

func (r *Record) textSize() int { return len(r.Response.Text) + len(r.Source) + len(r.Columns) }

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Latest stands for the present version of the store.
const Latest = math.MaxInt32

// Record reads a record as it was at a version of the store, without its data and draft.
// Its error does not fail the transaction, as damage to one record leaves the others readable.
func (t *Tx) Record(number, version int) (*Record, error) {
	r := new(Record)
	if err := t.readRecord(r, number, version, wholeRecord); err != nil {
		return nil, err
	}
	return r, nil
}

// extent is how much of a record a reader needs.
type extent int

const (
	wholeRecord extent = iota
	withoutSource
	// textOnly may leave out all but the record's text, edit, note and attempts.
	textOnly
)

// readRecord overwrites r, so that a pass over many records needs only one. It leaves the record's revisions in t.revisions.
func (t *Tx) readRecord(r *Record, number, version int, wanted extent) error {
	if number < 1 || number > math.MaxInt32 {
		return noRecord(number)
	}
	key := db.Key(number)
	sealed := t.Sealed(db.Records, key)
	if sealed == nil {
		if t.Index.Has(index.All, number) {
			return t.Damaged("record %d is missing", number)
		}
		return noRecord(number)
	}
	row, err := t.Unseal(db.Records, key, sealed)
	if err != nil {
		return err
	}
	if t.entries, err = t.journal.Entries(t.entries[:0], number, version); err != nil {
		return err
	}
	d := codec.Decoder{Rest: row}
	t.readText(r, &d, wanted)
	if r.Number = number; wanted != textOnly || len(t.entries) > 0 {
		r.readRest(&d)
	}
	if r.Attempts, err = t.attempts(number); err != nil {
		return err
	}
	if d.Err == nil {
		t.revisions, d.Err = r.follow(t.revisions[:0], t.entries)
	}
	if d.Err != nil {
		return t.unreadable(number, d.Err)
	}
	return nil
}

func (t *Tx) unreadable(number int, cause error) error {
	return t.Damaged("record %d cannot be read (%v)", number, cause)
}

func noRecord(number int) error { return fmt.Errorf("%w %d", ErrNoRecord, number) }

// Record reads one record. A disagreement comes with the other answers' values as its choices.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) {
	r, err := Read(ctx, s, func(t *Tx) (*Record, error) {
		r, err := t.Record(number, Latest)
		if err != nil {
			return nil, err
		}
		r.seen, r.Draft = t.Version(), string(t.Get(db.Drafts, s.draftKey(number)))
		return r, t.offerAnswers(r)
	})
	if err != nil {
		return nil, err
	}
	return r, r.Replay()
}

func (s *Store) draftKey(number int) []byte { return append(db.Key(number), s.user...) }

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does Edit.
// Only Record reads it back.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error {
	// Nobody else sees a draft, so the store keeps its version.
	return s.file.Update(ctx, Within(ctx, func(t *Tx) error {
		switch {
		case !t.Index.Has(index.All, number):
			return noRecord(number)
		case text == "":
			t.Delete(db.Drafts, s.draftKey(number))
		default:
			t.Put(db.Drafts, s.draftKey(number), []byte(text))
		}
		return nil
	}))
}
