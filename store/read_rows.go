package store

import (
	"context"
	"encoding/json"

	"github.com/seam/seam/engine"
)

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
	// Doubts are those that hold the record open.
	Doubts       []engine.Doubt `json:"doubts,omitempty"`
	SupersededBy int            `json:"superseded_by,omitempty"`
	Edited       bool           `json:"edited,omitempty"`
	Note         string         `json:"note,omitempty"`
	// Err is set, and nothing else but Number, if the record is damaged or was purged.
	Err error `json:"-"`

	record *Record
}

// Reasons is that of the Record.
func (r *Row) Reasons() []engine.Doubt {
	if r.record == nil {
		return nil
	}
	return r.record.Reasons()
}

// IsUnchecked is that of the Record.
func (r *Row) IsUnchecked() bool { return r.record != nil && r.record.IsUnchecked() }

// Length returns the size of the record's response, in bytes.
func (r *Row) Length() int {
	if r.record == nil {
		return 0
	}
	return len(r.record.Response.Text)
}

// ChangedSince reports whether a step has changed the record since an earlier reading of its row.
func (r *Row) ChangedSince(earlier *Row) bool {
	return r.record == nil || earlier.record == nil || r.record.ChangedSince(earlier.record)
}

// Value returns the record's value, or nil if it has none or its response is longer than most bytes.
func (r *Row) Value(most int) json.RawMessage {
	if r.record == nil || len(r.record.Response.Text) > most || r.record.Replay() != nil {
		return nil
	}
	return r.record.Value()
}

// Rows reads up to count rows of a selection, from the row at index first.
func (s *Store) Rows(ctx context.Context, selection Selection, first, count int) ([]Row, error) {
	window := selection.Slice(first, first+min(count, selection.Len()))
	return Read(ctx, s, func(t *Tx) ([]Row, error) {
		rows := make([]Row, 0, window.Len())
		for number := range window.Numbers() {
			r := new(Record)
			if _, err := t.readRecord(r, number, Latest, withoutSource); err != nil {
				rows = append(rows, Row{Number: number, Err: err})
			} else {
				rows = append(rows, r.row())
			}
		}
		return rows, nil
	})
}

func (r *Record) row() Row {
	row := Row{
		Number: r.Number, ID: r.ID, Batch: r.Batch, Model: r.Model, Verdict: r.Result.Verdict, State: r.State,
		Corrections: len(r.Result.Corrections), Rules: r.Result.Rules(), Edited: r.Edit != nil, Note: r.Note,
		Doubts: r.Doubts, SupersededBy: r.SupersededBy, record: r,
	}
	if len(r.Faults) > 0 {
		row.Fault, row.Path, row.Message = r.Faults[0].Kind, r.Faults[0].Path, r.Faults[0].Message
	}
	return row
}
