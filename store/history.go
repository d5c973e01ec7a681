package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Action is the kind of an Event.
type Action string

// The actions.
const (
	ActionLoad       Action = "load"
	ActionApprove    Action = "approve"
	ActionDiscard    Action = "discard"
	ActionReopen     Action = "reopen"
	ActionEdit       Action = "edit"
	ActionSet        Action = "set"
	ActionFix        Action = "fix"
	ActionSuggestion Action = "suggestion"
	ActionNote       Action = "note"
	ActionImport     Action = "import"
	ActionRecheck    Action = "recheck"
	ActionLearn      Action = "learn"
	ActionRetry      Action = "retry"
	ActionAudit      Action = "audit"
	ActionUndo       Action = "undo"
	ActionRedo       Action = "redo"
	ActionExport     Action = "export"
	ActionPurge      Action = "purge"
)

// verbs are for the actions whose names are none.
var verbs = map[Action]string{ActionSuggestion: "take a suggestion for", ActionLearn: "apply what was learned to"}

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
func (e Event) String() string {
	verb, records := cmp.Or(verbs[e.Action], string(e.Action)), Plural(e.Count, "record")
	if e.Count == 1 && e.First > 0 {
		records = fmt.Sprintf("record %d", e.First)
	}
	switch {
	case e.Detail == "":
		return verb + " " + records
	case e.Action == ActionUndo || e.Action == ActionRedo:
		return verb + " " + e.Detail
	default:
		return verb + " " + records + ": " + e.Detail
	}
}

// EventRow is an event as it is stored. Its records are in the index.
type EventRow struct {
	Event
	// Below is the event under this one on its user's undo or redo stack.
	Below int `json:"below,omitempty"`
	// Version is that of the store at which an export read its records.
	Version int `json:"version,omitempty"`
	// New says whether an export was of new records. Format 1 did not note it.
	New *bool `json:"new,omitempty"`
}

// NewEvent numbers an event. Log or PutEvent stores it.
func (t *Tx) NewEvent(action Action, user, detail string) *EventRow {
	return &EventRow{Event: Event{Number: t.DB.Next(db.LastEvent, 1), Action: action, User: user, Time: Now(), Detail: detail}}
}

// Event returns the zero event for a number that there is none of.
func (t *Tx) Event(number int) *EventRow {
	return new(db.Decode[EventRow](t.DB, t.DB.Get(db.Events, db.Key(number))))
}

// PutEvent stores an event.
func (t *Tx) PutEvent(e *EventRow) {
	t.event = e.Number
	t.DB.Put(db.Events, db.Key(e.Number), db.EncodeJSON(e))
}

// Log adds records to an event, and stores it.
func (t *Tx) Log(e *EventRow, records *roaring.Bitmap) {
	if e.Count == 0 && !records.IsEmpty() {
		e.First = int(records.Minimum())
	}
	e.Count += index.Size(records)
	t.PutEvent(e)
	t.Index.Add(index.Sets{index.Event(e.Number): records})
}

// History returns up to limit events, newest first, that are older than the event numbered
// before, or the newest if before is 0. filter.Where("event", number) selects an event's records.
func (s *Store) History(ctx context.Context, before, limit int) ([]Event, error) {
	if before <= 0 {
		before = Latest
	}
	return Read(ctx, s, func(t *Tx) (events []Event, _ error) {
		for key, sealed := range t.DB.RowsBefore(db.Events, db.Key(before)) {
			if len(events) >= limit {
				break
			}
			events = append(events, db.Decode[Event](t.DB, t.DB.Checked(db.Events, key, sealed)))
		}
		return events, nil
	})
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
	return Read(ctx, s, func(t *Tx) (changes []Change, _ error) {
		r, err := t.Record(number, Latest)
		if err != nil {
			return nil, err
		}
		entries, err := t.journal.Entries(nil, number, Latest)
		if err != nil {
			return nil, err
		}
		for _, event := range t.EventsOf(number) {
			// Events overlap, as a long load does with a step, so a record's entries need not be in their order.
			end := len(entries)
			for end > 0 && entries[end-1].Event > event {
				end--
			}
			r.relation = relation{}
			if _, err := r.follow(nil, entries[:end]); err != nil {
				return nil, t.unreadable(number, err)
			}
			changes = append(changes, Change{t.Event(event).Event, r.Result.Verdict, r.State, r.Edit, r.Note})
		}
		return changes, nil
	})
}

// EventsOf returns the numbers of a record's events, in order.
func (t *Tx) EventsOf(number int) (events []int) {
	for _, value := range t.Index.Values(filter.Event, number) {
		event, _ := strconv.Atoi(value)
		events = append(events, event)
	}
	slices.Sort(events)
	return events
}

// Plural counts things in words: "1 record", "2 records".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
