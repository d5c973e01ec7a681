package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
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
	ActionRecheck    Action = "recheck"
	ActionRetry      Action = "retry"
	ActionUndo       Action = "undo"
	ActionRedo       Action = "redo"
	ActionExport     Action = "export"
	ActionPurge      Action = "purge"
)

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
	verb, records := string(e.Action), plural(e.Count, "record")
	if e.Action == ActionSuggestion {
		verb = "take a suggestion for"
	}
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

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// eventRow is an event as it is stored. Its records are in the index.
type eventRow struct {
	Event
	// Below is the event under this one on its user's undo or redo stack.
	Below int `json:"below,omitempty"`
	// Version is that of the store at which an export read its records.
	Version int `json:"version,omitempty"`
}

func (t *txn) newEvent(action Action, user, detail string) *eventRow {
	return &eventRow{Event: Event{Number: t.next(counterEvents, 1), Action: action, User: user, Time: now(), Detail: detail}}
}

// event returns the zero event for a number that there is none of.
func (t *txn) event(number int) *eventRow {
	return new(decodeRow[eventRow](t, t.get(tableEvents, key(number))))
}

func (t *txn) putEvent(e *eventRow) { t.put(tableEvents, key(e.Number), encodeJSON(e)) }

// log adds records to an event, and stores it.
func (t *txn) log(e *eventRow, records *roaring.Bitmap) {
	if e.Count == 0 && !records.IsEmpty() {
		e.First = int(records.Minimum())
	}
	e.Count += size(records)
	t.putEvent(e)
	t.addToIndex(termSets{eventTerm(e.Number): records})
}

// History returns up to limit events, newest first, that are older than the event numbered
// before, or the newest if before is 0. Where("event", number) selects an event's records.
func (s *Store) History(ctx context.Context, before, limit int) ([]Event, error) {
	if before <= 0 {
		before = latest
	}
	return read(ctx, s, func(t *txn) (events []Event, _ error) {
		for key, sealed := range t.rowsBefore(tableEvents, key(before)) {
			if len(events) >= limit {
				break
			}
			events = append(events, decodeRow[Event](t, t.unseal(tableEvents, key, sealed)))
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
	return read(ctx, s, func(t *txn) (changes []Change, _ error) {
		r, err := t.record(number, 0)
		if err != nil {
			return nil, err
		}
		revisions, err := t.revisions(number)
		if err != nil {
			return nil, err
		}
		for _, event := range t.eventsOf(number) {
			if i := slices.IndexFunc(revisions, func(rev revision) bool { return rev.event == event }); i >= 0 {
				r.show(revisions[i])
			}
			changes = append(changes, Change{t.event(event).Event, r.Result.Verdict, r.State, r.Edit, r.Note})
		}
		return changes, nil
	})
}

// eventsOf returns the numbers of a record's events, in order.
func (t *txn) eventsOf(number int) (events []int) {
	record := roaring.BitmapOf(uint32(number))
	for key, row := range t.rows(tableIndex, indexKey(number>>blockBits, term{field: fieldEvent})) {
		if t.overlap(row, record) > 0 {
			found := termOf(key)
			event, _ := strconv.Atoi(found.value)
			events = append(events, event)
		}
	}
	slices.Sort(events)
	return events
}
