// Package store keeps records, decisions and history in one file, and holds every
// operation that a console key and a command share.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

var errPending = errors.New("the store is not written yet")

// Errors to match with errors.Is. Every error's text is a whole message for the user.
var (
	ErrNoStore       = errors.New("there is no store")
	ErrDamaged       = errors.New("the store is damaged")
	ErrNoRecord      = errors.New("there is no record")
	ErrNothingToUndo = errors.New("there is nothing to undo")
	ErrNothingToRedo = errors.New("there is nothing to redo")
)

// Store is a handle on a store file, for one user. It holds nothing open between calls,
// so it has no Close. It is safe for concurrent use. Any call may wait for another
// process's transaction, so a console makes its calls off the drawing loop.
type Store struct{}

// Open returns a handle on an existing store, or ErrNoStore.
func Open(ctx context.Context, path, user string) (*Store, error) { return nil, errPending }

// OpenOrCreate is Open, but makes an empty store where there is none.
func OpenOrCreate(ctx context.Context, path, user string) (*Store, error) { return nil, errPending }

// CurrentUser returns SEAM_USER, else the login name.
func CurrentUser() string { return "" }

// Path returns the path that the store was opened with.
func (s *Store) Path() string { return "" }

// User returns the name under which this handle decides.
func (s *Store) User() string { return "" }

// Version returns a number that grows whenever anyone changes the store. It is cheap enough to poll.
func (s *Store) Version(ctx context.Context) (int, error) { return 0, errPending }

// Progress is how far long work has come: in bytes for a load, else in records.
// Total is 0 when it is not known.
type Progress struct {
	Done, Total int64
	Records     int
}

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
}

// Value returns Edit, else Result.Data, else Result.Partial. It is nil if nothing was read.
// For an approved record it is the approved data.
func (r *Record) Value() json.RawMessage { return nil }

// Row is what a list shows of a record.
type Row struct {
	Number      int            `json:"record"`
	ID          string         `json:"id"`
	Batch       int            `json:"batch"`
	Model       string         `json:"model,omitempty"`
	Verdict     engine.Verdict `json:"verdict"`
	State       State          `json:"state"`
	Corrections int            `json:"corrections"`
	// Rules are those that fired, each once.
	Rules []string `json:"rules,omitempty"`
	// Fault, Path and Message are those of the first fault.
	Fault   string `json:"fault,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message,omitempty"`
	Edited  bool   `json:"edited,omitempty"`
	Note    string `json:"note,omitempty"`
	// Err is set, and nothing else but Number, if the record is damaged or was purged.
	Err error `json:"-"`
}

// Record reads one record.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) { return nil, errPending }

// Records reads a selection in load order, in constant memory. No lock is held while the loop's body runs.
func (s *Store) Records(ctx context.Context, selection Selection) iter.Seq2[*Record, error] {
	return nil
}

// Rows reads up to count rows of a selection, from the row at index first.
func (s *Store) Rows(ctx context.Context, selection Selection, first, count int) ([]Row, error) {
	return nil, errPending
}

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does a decision that edits the record.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error { return errPending }

// Profile is the schema and settings under which records are judged.
type Profile struct {
	// SchemaName is the schema's path or bundled name, the key of its settings in seam.toml.
	SchemaName string `json:"schema_name,omitempty"`
	// Schema is nil if only syntax is judged.
	Schema   *schema.Source  `json:"schema,omitempty"`
	Settings engine.Settings `json:"settings"`
}

// Profile returns the schema and settings that judged a record.
func (s *Store) Profile(ctx context.Context, record *Record) (Profile, error) {
	return Profile{}, errPending
}

// Engine returns the engine that judged a record, for live validation and for its Schema. It is cached.
func (s *Store) Engine(ctx context.Context, record *Record) (*engine.Engine, error) {
	return nil, errPending
}

// Filter is a parsed filter. The zero Filter matches every record.
type Filter struct{}

// FilterError is a mistake in a filter. Start and End are its byte offsets in the filter's text.
// It comes from ParseFilter or, for a name that only the store can check, from whatever runs the filter.
type FilterError struct {
	Start, End int
	Message    string
}

func (e *FilterError) Error() string { return e.Message }

// ParseFilter reads the filter language. Terms must all hold; -term negates; field:a,b is either;
// quotes keep spaces; anything else is free text. FilterFields lists the fields.
func ParseFilter(text string) (Filter, error) { return Filter{}, errPending }

// Where returns the filter field:value, with the value quoted as needed.
func Where(field, value string) Filter { return Filter{} }

// And returns the filter that matches what both match.
func (f Filter) And(other Filter) Filter { return f }

// String returns the filter's text, which is "" for the zero Filter.
func (f Filter) String() string { return "" }

// FilterField is a field of the filter language.
type FilterField struct{ Name, Help string }

// FilterFields returns the fields, for help texts.
func FilterFields() []FilterField { return nil }

// Completion is one way to finish the last term of a filter.
type Completion struct {
	// Text is the whole filter, completed. Label is the field or value alone.
	Text, Label string
	// Help explains a field; Count is how many records have a value.
	Help  string
	Count int
}

// Complete returns the ways to finish a filter that is being typed.
func (s *Store) Complete(ctx context.Context, text string) ([]Completion, error) {
	return nil, errPending
}

// Selection is a fixed set of records in load order, as they were seen at one moment. A decision
// on it fails with a *ConflictError if someone else has changed one of them since.
// It is an immutable value, and the zero Selection is empty.
type Selection struct{}

// Len returns how many records are selected.
func (s Selection) Len() int { return 0 }

// At returns the record number in a row, which must be below Len.
func (s Selection) At(row int) int { return 0 }

// Find returns the row of a record or, if it is not selected, of the first record after it.
func (s Selection) Find(number int) (row int, found bool) { return 0, false }

// Union returns the records of both selections. Marks are kept with Union and Without.
func (s Selection) Union(other Selection) Selection { return s }

// Without returns the records that are not in other.
func (s Selection) Without(other Selection) Selection { return s }

// Slice returns the rows from first up to but not including end.
func (s Selection) Slice(first, end int) Selection { return s }

// Only selects one record, as it was read.
func Only(record *Record) Selection { return Selection{} }

// Select returns the records that match a filter.
func (s *Store) Select(ctx context.Context, filter Filter) (Selection, error) {
	return Selection{}, errPending
}

// Search is Select, but calls report with the matches so far while it reads through records
// for free text, an id or a column. It does not call report for a filter that the index answers.
func (s *Store) Search(ctx context.Context, filter Filter, report func(Selection, Progress)) (Selection, error) {
	return Selection{}, errPending
}

// SelectNumbers selects records by number, or returns ErrNoRecord.
func (s *Store) SelectNumbers(ctx context.Context, numbers ...int) (Selection, error) {
	return Selection{}, errPending
}

// Decision is something to do to each record of a selection.
type Decision struct{}

// Approve approves each record whose data or edit is valid, and refuses the others.
// It never approves a reject's partial reading, even one that fits the schema.
func Approve() Decision { return Decision{} }

// Discard discards each record.
func Discard() Decision { return Decision{} }

// Reopen opens each record again. An edit is kept.
func Reopen() Decision { return Decision{} }

// Note replaces each record's note; "" removes it.
func Note(text string) Decision { return Decision{} }

// Edit makes text, which must be strict JSON, the edit of a record that the reviewer is looking at.
// The record is then open, valid or not.
func Edit(text string) Decision { return Decision{} }

// ApproveAs is Edit and Approve in one step, and refuses text that is not valid.
func ApproveAs(text string) Decision { return Decision{} }

// Take approves each record with its suggestion at index, counted from 0.
func Take(index int) Decision { return Decision{} }

// TakeRule approves each open record with its own first suggestion of that rule.
// Records that have none do not match. It is "same fix for all" after a suggestion.
func TakeRule(rule string) Decision { return Decision{} }

// Set writes a JSON value at a pointer, or deletes what is there if value is nil, and approves
// the records that become valid. In the pointer, * stands for each list index that is at fault.
// A record that was cut off or misread takes the value but stays open, unless the pointer is "".
func Set(pointer string, value json.RawMessage) Decision { return Decision{} }

// SameFix is Set for each open record that has fix.From at fix.Path. Other records do not match.
func SameFix(fix engine.Fix) Decision { return Decision{} }

// FixBetween returns the fix, with a name, that turns one value into the other. It fails, saying
// why, unless they differ by one old value that was replaced or deleted.
func FixBetween(before, after json.RawMessage) (engine.Fix, error) { return engine.Fix{}, errPending }

// Peers selects the open records that were judged under the same schema as record:
// those to offer the same fix to.
func (s *Store) Peers(ctx context.Context, record *Record) (Selection, error) {
	return Selection{}, errPending
}

// String says what the decision does: `where /currency is "US Dollars", set it to "USD"`.
func (d Decision) String() string { return "" }

// Outcome is what a step did, or would do.
type Outcome struct {
	// Matched counts the records that the decision applies to, and Changed those that it changes.
	Matched int `json:"matched"`
	Changed int `json:"changed"`
	// Approved, Open and Discarded count the changed records by their new state.
	Approved  int `json:"approved"`
	Open      int `json:"open"`
	Discarded int `json:"discarded"`
	// Refused counts the records that could not take the decision. Refusals holds the first 100.
	Refused  int       `json:"refused"`
	Refusals []Refusal `json:"refusals,omitempty"`
	// Overruled counts, by user, the changed records that someone else had decided. Tell the user.
	Overruled []Count `json:"overruled,omitempty"`
	// Moves counts the records whose verdict, state or data a recheck changes.
	Moves []Move `json:"moves,omitempty"`
}

// Refusal is why one record was left as it was.
type Refusal struct {
	Number int    `json:"record"`
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Move counts the records that a recheck moves in one way. If verdict and state stay, the data changed.
type Move struct {
	FromVerdict engine.Verdict `json:"from_verdict"`
	ToVerdict   engine.Verdict `json:"to_verdict"`
	FromState   State          `json:"from_state"`
	ToState     State          `json:"to_state"`
	Count       int            `json:"count"`
	// Examples are the numbers of the first few.
	Examples []int `json:"examples"`
}

// ConflictError says that a record was changed after the caller saw it. Nothing was written.
type ConflictError struct {
	Number int
	Event  Event
}

func (e *ConflictError) Error() string { return "" }

// Plan is a step that has been worked out but not written: a preview, or a dry run.
type Plan struct{ Outcome Outcome }

// Plan works out a decision. progress may be nil.
func (s *Store) Plan(ctx context.Context, selection Selection, decision Decision, progress func(Progress)) (*Plan, error) {
	return nil, errPending
}

// Apply writes a plan as one step of undo, whole or not at all. A plan that changes nothing is no step.
func (s *Store) Apply(ctx context.Context, plan *Plan) error { return errPending }

// Decide is Plan and Apply.
func (s *Store) Decide(ctx context.Context, selection Selection, decision Decision) (Outcome, error) {
	return Outcome{}, errPending
}

// RecheckOptions say what to judge stored responses by.
type RecheckOptions struct {
	// Schema, if not nil, replaces the records' own. It is refused over batches with different schemas.
	Schema     *schema.Schema
	SchemaName string
	// Settings, if not nil, gives the settings to use. Its argument has the stored settings and the schema to be used.
	Settings func(Profile) (engine.Settings, error)
	Progress func(Progress)
}

// PlanRecheck judges stored responses again. Apply writes the plan; a dry run does not call it.
func (s *Store) PlanRecheck(ctx context.Context, selection Selection, options RecheckOptions) (*Plan, error) {
	return nil, errPending
}

// Undo takes back this user's latest step, and returns that step. It fails with a
// *ConflictError if someone has changed those records since.
func (s *Store) Undo(ctx context.Context) (Event, error) { return Event{}, errPending }

// Redo makes again the step that this user last undid, and returns it.
func (s *Store) Redo(ctx context.Context) (Event, error) { return Event{}, errPending }

// Action is the kind of an Event: load, approve, discard, reopen, edit, set, fix, suggestion,
// note, recheck, retry, undo, redo, export or purge.
type Action string

// Event is one entry of the history.
type Event struct {
	Number int       `json:"event"`
	Action Action    `json:"action"`
	User   string    `json:"user"`
	Time   time.Time `json:"time"`
	// Count is how many records it concerned, and First is the number of the first.
	Count int `json:"count"`
	First int `json:"first,omitempty"`
	// Detail is the file, the fix, or the step that was undone.
	Detail string `json:"detail,omitempty"`
	Undone bool   `json:"undone,omitempty"`
}

// String says what was done: `set 200 records: /currency to "USD"`.
func (e Event) String() string { return "" }

// History returns up to limit events, newest first, that are older than the event numbered
// before, or the newest if before is 0. Where("event", number) selects an event's records.
func (s *Store) History(ctx context.Context, before, limit int) ([]Event, error) {
	return nil, errPending
}

// Change is an event in the life of one record, with how it left the record.
type Change struct {
	Event
	Verdict engine.Verdict  `json:"verdict"`
	State   State           `json:"state"`
	Edit    json.RawMessage `json:"edit,omitempty"`
	Note    string          `json:"note,omitempty"`
}

// RecordHistory returns a record's load, decisions and exports, oldest first.
func (s *Store) RecordHistory(ctx context.Context, number int) ([]Change, error) {
	return nil, errPending
}

// Attempt is a model's new answer for a record.
type Attempt struct {
	Response     engine.Response
	Model        string
	InputTokens  int
	OutputTokens int
	// Result is the judgement of the record's Engine on Response.
	Result engine.Result
	// Remark says why a valid attempt was not approved.
	Remark string
	// Time is set by the store.
	Time time.Time
}

// Retry gathers the attempts of one run into one event, which is one step of undo. It is safe for concurrent use.
type Retry struct{}

// BeginRetry starts a run. It writes nothing yet.
func (s *Store) BeginRetry(model string) *Retry { return nil }

// Add stores an attempt at once. If approve is set, it also approves the attempt's data as ByRetry,
// provided that the record is open and nobody has changed it since it was read.
func (r *Retry) Add(ctx context.Context, record *Record, attempt Attempt, approve bool) (approved bool, err error) {
	return false, errPending
}

// ExportOptions say which approved records to export.
type ExportOptions struct {
	Filter Filter
	// New leaves out what was already exported with New and has not changed since.
	New bool
	// Repeat, if not 0, is the event number of an earlier export, whose records are given as they then were.
	Repeat int
}

// Export is the approved records at one moment, however long it takes to write them.
type Export struct {
	// Selection holds the records.
	Selection Selection
	// Withdrawn holds those that an earlier export with New wrote, that have since been
	// reopened or discarded, and that no finished export has reported. It is empty without New.
	Withdrawn Selection
	// Schemas are the distinct schemas of the records, with nil for records that have none.
	Schemas []*schema.Schema
}

// BeginExport fixes the records of an export. It writes nothing.
func (s *Store) BeginExport(ctx context.Context, options ExportOptions) (*Export, error) {
	return nil, errPending
}

// Records reads the records in load order, in constant memory. It may be ranged over more than once.
// Each one's Value is its data, and DecidedBy and DecidedAt say who approved it and when.
func (e *Export) Records(ctx context.Context) iter.Seq2[*Record, error] { return nil }

// Finish enters the export in the history and, with New, marks its records.
// Call it only once the output has closed without error.
func (e *Export) Finish(ctx context.Context, destination string) (Event, error) {
	return Event{}, errPending
}

// Protects reports whether path is the store, one of its lock files, or a file that was loaded into it.
func (s *Store) Protects(ctx context.Context, path string) (bool, error) { return false, errPending }

// Counts are records by verdict and by state.
type Counts struct {
	Records   int `json:"records"`
	Accept    int `json:"accept"`
	Repair    int `json:"repair"`
	Reject    int `json:"reject"`
	Open      int `json:"open"`
	Approved  int `json:"approved"`
	Discarded int `json:"discarded"`
}

// Status is the figures of a whole store, or of what a filter matches.
type Status struct {
	Counts
	// Edited counts records with an edit, Retried those with an attempt, and Rescued those that retry approved.
	Edited  int           `json:"edited"`
	Retried int           `json:"retried"`
	Rescued int           `json:"rescued"`
	Batches []Batch       `json:"batches"`
	Models  []ModelCounts `json:"models"`
}

// Batch is the records of one loaded input.
type Batch struct {
	Number     int       `json:"batch"`
	Name       string    `json:"name"`
	SchemaName string    `json:"schema"`
	User       string    `json:"user"`
	Time       time.Time `json:"time"`
	Counts
}

// ModelCounts are the counts of one model.
type ModelCounts struct {
	Model string `json:"model"`
	Counts
}

// Status counts the records that match a filter.
func (s *Store) Status(ctx context.Context, filter Filter) (Status, error) {
	return Status{}, errPending
}

// Count is how many records have something.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Share is how many of a model's or a batch's records have something. A batch's Name is its number.
type Share struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Cause is the open records that have one first fault at one folded path. Open records with no fault
// count under the kinds "unrelated" and "unapproved", so the causes add up to all open records.
type Cause struct {
	Kind string `json:"fault"`
	Path string `json:"path"`
	Open int    `json:"open"`
	// Values are the commonest values at fault, as JSON; Where("value", name) narrows Filter to one.
	Values []Count `json:"values"`
	Models []Share `json:"models"`
	// Example is the number of one such record, and Message is that of its fault.
	Example int    `json:"example"`
	Message string `json:"message"`
	// Filter selects these records.
	Filter Filter `json:"-"`
}

// Faults groups the open records that match a filter by cause, the largest first.
func (s *Store) Faults(ctx context.Context, filter Filter) ([]Cause, error) { return nil, errPending }

// RuleUse is the records on which a rule fired.
type RuleUse struct {
	Rule    string  `json:"rule"`
	Records int     `json:"records"`
	Models  []Share `json:"models"`
	Batches []Share `json:"batches"`
	// Example is the number of one such record, a repair if there is one.
	Example int `json:"example"`
	// Filter selects these records.
	Filter Filter `json:"-"`
}

// Rules lists the rules that fired on the records that match a filter, the commonest first.
func (s *Store) Rules(ctx context.Context, filter Filter) ([]RuleUse, error) { return nil, errPending }

// LoadSummary is what one load did. After an error or a cancel, it covers what was stored.
type LoadSummary struct {
	// Batch is 0 if nothing was loaded.
	Batch int `json:"batch,omitempty"`
	Counts
	// Skipped counts the responses that were already loaded.
	Skipped int `json:"skipped"`
	// Faults are the commonest first faults, named as "enum /currency".
	Faults []Count `json:"faults,omitempty"`
	// Remarks are whole sentences for the user: a skip, a changed file, a copy, unreadable lines.
	Remarks []string `json:"remarks,omitempty"`
}

// Report is what Verify found.
type Report struct {
	Records int `json:"records"`
	// Problems is empty for a sound store.
	Problems []string `json:"problems"`
}

// Verify checks every checksum, the index and the file's structure.
func (s *Store) Verify(ctx context.Context) (Report, error) { return Report{}, errPending }

// Backup copies the store at path, which may be in use, to a new file, and returns its size.
// It takes a path, as it also saves a store that Open refuses for a damaged header.
func Backup(ctx context.Context, path, destination string) (int64, error) { return 0, errPending }

// Purge removes records for good, and rewrites the file so that none of their bytes remain.
func (s *Store) Purge(ctx context.Context, selection Selection) error { return errPending }
