package command

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

func newShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show RECORD",
		Short: "Show one record, with its corrections, faults and doubts",
		Long:  "Show one record: its corrections, faults, doubts, suggestions and edit.\nRECORD is its number, or an id that no other record has.",
		Example: `  seam show 42
  seam show inv-10450 --source
  seam show 42 --json | jq -r .response`,
		Args: cobra.ExactArgs(1),
	}
	source := cmd.Flags().Bool("source", false, "also show the source")
	addJSONFlag(cmd, "one JSON object, with the response and the source")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		record, err := findRecord(cmd, s, args[0])
		if err != nil {
			return err
		}
		return printOne(cmd, newRecordJSON(record), func(p *page, _ recordJSON) {
			writeRecord(p, record)
			if *source && record.Source != "" {
				p.heading("Source")
				p.block(record.Source)
			}
		})
	})
	return cmd
}

func writeRecord(p *page, record *store.Record) {
	p.line("Record %d  %s  %s, %s", record.Number, record.ID, record.Result.Verdict, record.State)
	fact := func(name, value string) {
		if value != "" {
			p.line("  %-9s %s", name, value)
		}
	}
	fact("loaded", fmt.Sprintf("%s, batch %d, line %d", phrase.When(record.LoadedAt), record.Batch, record.Line))
	if record.DecidedBy != "" && record.DecidedBy != store.ByEngine {
		fact("decided", phrase.When(record.DecidedAt)+" by "+record.DecidedBy)
	}
	if record.SupersededBy != 0 {
		fact("document", fmt.Sprintf("record %d stands for it", record.SupersededBy))
	}
	fact("source", record.SourceName)
	fact("model", record.Model)
	fact("finish", record.FinishReason)
	fact("columns", string(record.Columns))
	fact("note", record.Note)

	p.heading("Response")
	p.diff(diff.Corrections(record.Response.Text, record.Result.Corrections))
	reading := store.Tree(store.Reading(record.Result))
	writeAttempts(p, reading, record.Attempts)
	if record.Edit != nil {
		p.heading("Edit")
		p.diff(diff.Values(reading, store.Tree(record.Edit)))
	}
	writeFaults(p, record)
	writeDoubts(p, record)
	if len(record.Suggestions) > 0 && record.State == store.StateOpen {
		p.heading("Suggestions (seam approve %d --take NUMBER)", record.Number)
		for i, suggestion := range record.Suggestions {
			if suggestion.Incomplete {
				suggestion.Label += " (incomplete)"
			}
			p.line("  %d  %s: %s", i+1, suggestion.Rule, suggestion.Label)
		}
	}
}

func writeAttempts(p *page, before *tree.Node, attempts []store.Attempt) {
	for i, attempt := range attempts {
		p.heading("Attempt %d  %s  %s  %s", i+1, attempt.Model, phrase.When(attempt.Time), attempt.Result.Verdict)
		if after := store.Tree(store.Reading(attempt.Result)); after != nil {
			p.diff(diff.Values(before, after))
			before = after
		} else {
			p.block(attempt.Response.Text)
		}
		if attempt.Remark != "" {
			p.line("  %s", attempt.Remark)
		}
	}
}

func writeFaults(p *page, record *store.Record) {
	if len(record.Faults) > 0 {
		p.heading("Faults")
	}
	for _, fault := range record.Faults {
		place := ""
		// After an edit, positions are no longer those of the response above.
		if record.Edit == nil {
			place = fmt.Sprintf(" (line %d, column %d)", fault.Line, fault.Column)
		}
		p.line("  %s%s", describeFault(fault.Kind, fault.Path, fault.Message), place)
	}
}

func writeDoubts(p *page, record *store.Record) {
	if len(record.Doubts) > 0 {
		p.heading("Doubts (seam set %d POINTER VALUE, or seam approve %[1]d to overrule them)", record.Number)
	} else if len(record.Overruled) > 0 {
		p.heading("Overruled doubts")
	}
	write := func(doubts []engine.Doubt) {
		for _, doubt := range doubts {
			p.line("  %s", describeFault(doubt.Kind, doubt.Path, doubt.Message))
			for _, choice := range doubt.Choices {
				p.line("    perhaps %s", choice.Value)
			}
		}
	}
	write(slices.Concat(record.Doubts, record.Overruled))
	if len(record.Hints()) > 0 {
		p.heading("Hints, which are too unsure to hold it")
		write(record.Hints())
	}
}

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
	Hints        []engine.Doubt      `json:"hints,omitempty"`
	SupersededBy int                 `json:"superseded_by,omitempty"`
	Suggestions  []engine.Suggestion `json:"suggestions,omitempty"`
	Note         string              `json:"note,omitempty"`
	Attempts     []attemptJSON       `json:"attempts,omitempty"`
	Response     string              `json:"response"`
	FinishReason string              `json:"finish_reason,omitempty"`
	Source       string              `json:"source,omitempty"`
	SourceFile   string              `json:"source_file,omitempty"`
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
		Doubts: r.Doubts, Overruled: r.Overruled, Hints: r.Hints(), SupersededBy: r.SupersededBy,
		Response: r.Response.Text, FinishReason: r.FinishReason, Source: r.Source, SourceFile: r.SourceName, Columns: r.Columns,
	}
	if r.State == store.StateApproved {
		out.Data = r.Value()
	}
	for _, a := range r.Attempts {
		out.Attempts = append(out.Attempts, attemptJSON{a.Model, a.Time, a.Response.Text, a.Result, a.Remark})
	}
	return out
}
