package store

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"github.com/seam/seam/engine"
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

	loaded   judgement
	revision revision
	// seen is the version of the store from which the record was read.
	seen int
}

// judgement is a result with what it was reached under.
type judgement struct {
	profile profileID
	result  engine.Result
}

// Value returns Edit, else Result.Data, else Result.Partial. It is nil if nothing was read.
// For an approved record it is the approved data.
func (r *Record) Value() json.RawMessage {
	if r.Edit != nil {
		return r.Edit
	}
	return r.reading()
}

// reading is the value that the engine read, valid or not.
func (r *Record) reading() json.RawMessage {
	if r.Result.Verdict == engine.Reject {
		return r.Result.Partial
	}
	return r.Result.Data
}

func (r *Record) judgement() *judgement {
	if r.revision.rechecked != nil {
		return r.revision.rechecked
	}
	return &r.loaded
}

// show sets the exported fields that depend on a revision.
func (r *Record) show(rev revision) {
	r.revision = rev
	r.Result = r.judgement().result
	r.State, r.DecidedBy, r.DecidedAt = rev.state, rev.decidedBy, rev.decidedAt
	if rev.decidedBy == "" {
		r.State, r.DecidedBy, r.DecidedAt = startingState(&r.Result), ByEngine, r.LoadedAt
		if rev.rechecked != nil {
			r.DecidedAt = rev.decidedAt
		}
	}
	r.Edit, r.Note = rev.edit, rev.note
	r.Faults, r.Suggestions = r.Result.Faults, r.Result.Suggestions
	if rev.edit != nil {
		r.Faults, r.Suggestions = rev.faults, rev.suggestions
	}
	r.suggestAttempts()
}

// with returns the record as another revision would leave it.
func (r *Record) with(rev revision) *Record {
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

// replay fills in Result.Data, which is not stored. It takes longer than reading the
// record does, so it is left until the lock is released and the value is needed.
func (r *Record) replay() (err error) {
	if r.Result.Verdict == engine.Reject || r.Result.Data != nil {
		return nil
	}
	if r.Result.Data, err = engine.Replay(r.Response.Text, r.Result.Corrections); err != nil {
		return fmt.Errorf("record %d: its corrections do not replay (%w): run seam recheck", r.Number, err)
	}
	return nil
}

// Rules returns the rules that fired, each once.
func (r *Record) Rules() (rules []string) {
	for _, correction := range r.Result.Corrections {
		if !slices.Contains(rules, correction.Rule) {
			rules = append(rules, correction.Rule)
		}
	}
	return rules
}

// encodeUnbatched gives the row of tableRecords but for its last part, the number of its batch.
// It leaves room for that and for the checksum.
func (r *Record) encodeUnbatched() encoder {
	const numbersSize = 32
	size := len(r.ID) + len(r.Model) + len(r.Source) + len(r.Response.Text) + len(r.FinishReason) + len(r.Columns)
	return make(encoder, 0, size+numbersSize+crc32.Size).
		text(r.ID).text(r.Model).text(r.Source).response(r.Response).text(r.FinishReason).bytes(r.Columns).
		number(r.Line).time(r.LoadedAt).judgement(&r.loaded)
}

func (d *decoder) record() *Record {
	r := d.recordText()
	r.Line, r.LoadedAt, r.loaded, r.Batch = d.number(), d.time(), d.judgement(), d.number()
	return r
}

// recordText reads only the start of the row: what the input said.
func (d *decoder) recordText() *Record {
	return &Record{ID: d.text(), Model: d.text(), Source: d.text(), Response: d.response(), FinishReason: d.text(), Columns: d.bytes()}
}

func (r *Record) textSize() int { return len(r.Response.Text) + len(r.Source) + len(r.Columns) }

func (e encoder) judgement(j *judgement) encoder { return e.number(int(j.profile)).result(&j.result) }

func (d *decoder) judgement() judgement { return judgement{profileID(d.number()), d.result()} }

func (e encoder) time(t time.Time) encoder { return e.number(int(t.Unix())) }

func (d *decoder) time() time.Time { return time.Unix(int64(d.number()), 0).UTC() }

// now is the time as it is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// latest stands for the present version of the store.
const latest = math.MaxInt32

// decodeRecordRow reads a row that belongs to one record. It does not fail the transaction,
// as damage there leaves the other records readable.
func decodeRecordRow[T any](t *txn, table table, key, sealed []byte, decode func(*decoder) T) (value T, err error) {
	row, sound := unseal(key, sealed)
	if !sound {
		return value, t.badChecksum(table, key)
	}
	d := decoder{rest: row}
	value = decode(&d)
	if d.err != nil {
		return value, t.file.damaged("record %d cannot be read (%v)", keyNumber(key), d.err)
	}
	return value, nil
}

// record reads a record as it was at a version of the store, without its data and draft.
func (t *txn) record(number, version int) (*Record, error) {
	return t.decodeRecord(number, version, (*decoder).record)
}

func (t *txn) decodeRecord(number, version int, decode func(*decoder) *Record) (*Record, error) {
	if number < 1 || number > math.MaxInt32 {
		return nil, noRecord(number)
	}
	recordKey := key(number)
	sealed := t.bucket(tableRecords).Get(recordKey)
	if sealed == nil {
		if t.has(termAll, number) {
			return nil, t.file.damaged("record %d is missing", number)
		}
		return nil, noRecord(number)
	}
	r, err := decodeRecordRow(t, tableRecords, recordKey, sealed, decode)
	if err != nil {
		return nil, err
	}
	r.Number = number
	if r.Attempts, err = t.attempts(number); err != nil {
		return nil, err
	}
	rev, err := t.revisionAt(number, version)
	r.show(rev)
	return r, err
}

func noRecord(number int) error { return fmt.Errorf("%w %d", ErrNoRecord, number) }

// Record reads one record.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) {
	r, err := read(ctx, s, func(t *txn) (*Record, error) {
		r, err := t.record(number, latest)
		if err == nil {
			r.seen, r.Draft = t.version(), string(t.get(tableDrafts, s.draftKey(number)))
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	return r, r.replay()
}

func (s *Store) draftKey(number int) []byte { return append(key(number), s.user...) }

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does Edit.
// Only Record reads it back.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error {
	// Nobody else sees a draft, so the store keeps its version.
	return s.file.update(ctx, func(t *txn) error {
		switch {
		case !t.has(termAll, number):
			return noRecord(number)
		case text == "":
			t.delete(tableDrafts, s.draftKey(number))
		default:
			t.put(tableDrafts, s.draftKey(number), []byte(text))
		}
		return nil
	})
}
