package command

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

func newShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show RECORD",
		Short: "Show one record: its corrections, faults, doubts, suggestions and edit",
		Long:  "Show one record: its corrections, faults, doubts, suggestions and edit.\nRECORD is its number, or an id that no other record has.",
		Example: `  seam show 42
  seam show inv-10450 --source
  seam show 42 --json | jq -r .response`,
		Args: cobra.ExactArgs(1),
	}
	source := cmd.Flags().Bool("source", false, "also show the source")
	asJSON := addJSONFlag(cmd, "one JSON object, with the response and the source")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		record, err := findRecord(cmd, s, args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, newRecordJSON(record))
		}
		p := newPage(cmd)
		writeRecord(p, record)
		if *source && record.Source != "" {
			p.heading("Source")
			p.block(record.Source)
		}
		return p.flush()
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
	for _, doubt := range slices.Concat(record.Doubts, record.Overruled) {
		p.line("  %s", describeFault(doubt.Kind, doubt.Path, doubt.Message))
		for _, choice := range doubt.Choices {
			p.line("    perhaps %s", choice.Value)
		}
	}
}
