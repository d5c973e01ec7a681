package command

import (
	"encoding/json"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
)

// recordJSON is what show --json prints. Data is there only while the record is approved.
type recordJSON struct {
	Record       int                 `json:"record"`
	ID           string              `json:"id"`
	Batch        int                 `json:"batch"`
	Line         int                 `json:"line"`
	Model        string              `json:"model,omitempty"`
	Verdict      engine.Verdict      `json:"verdict"`
	State        store.State         `json:"state"`
	DecidedBy    string              `json:"decided_by,omitempty"`
	DecidedAt    time.Time           `json:"decided_at,omitzero"`
	Data         json.RawMessage     `json:"data,omitempty"`
	Partial      json.RawMessage     `json:"partial,omitempty"`
	Edit         json.RawMessage     `json:"edit,omitempty"`
	Corrections  []engine.Correction `json:"corrections"`
	Faults       []engine.Fault      `json:"faults,omitempty"`
	Doubts       []engine.Doubt      `json:"doubts,omitempty"`
	Overruled    []engine.Doubt      `json:"overruled,omitempty"`
	SupersededBy int                 `json:"superseded_by,omitempty"`
	Suggestions  []engine.Suggestion `json:"suggestions,omitempty"`
	Note         string              `json:"note,omitempty"`
	Attempts     []attemptJSON       `json:"attempts,omitempty"`
	Response     string              `json:"response"`
	FinishReason string              `json:"finish_reason,omitempty"`
	Source       string              `json:"source,omitempty"`
	Columns      json.RawMessage     `json:"columns,omitempty"`
}

type attemptJSON struct {
	Model    string        `json:"model"`
	Time     time.Time     `json:"time"`
	Response string        `json:"response"`
	Result   engine.Result `json:"result"`
	Remark   string        `json:"remark,omitempty"`
}

func newRecordJSON(r *store.Record) recordJSON {
	out := recordJSON{
		Record: r.Number, ID: r.ID, Batch: r.Batch, Line: r.Line, Model: r.Model,
		Verdict: r.Result.Verdict, State: r.State, DecidedBy: r.DecidedBy, DecidedAt: r.DecidedAt,
		Partial: r.Result.Partial, Edit: r.Edit, Corrections: append([]engine.Correction{}, r.Result.Corrections...),
		Faults: r.Faults, Suggestions: r.Suggestions, Note: r.Note,
		Doubts: r.Doubts, Overruled: r.Overruled, SupersededBy: r.SupersededBy,
		Response: r.Response.Text, FinishReason: r.FinishReason, Source: r.Source, Columns: r.Columns,
	}
	if r.State == store.StateApproved {
		out.Data = r.Value()
	}
	for _, a := range r.Attempts {
		out.Attempts = append(out.Attempts, attemptJSON{a.Model, a.Time, a.Response.Text, a.Result, a.Remark})
	}
	return out
}
