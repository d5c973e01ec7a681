package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

// rowsPerRead bounds both memory and the time for which a list holds the store.
const rowsPerRead = 2000

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List records, with their rules or their first fault or doubt",
		Example: `  seam list --where state:open
  seam list --where 'rule:inner-quotes model:gpt-4o' --limit 20 --json
  seam list --by-risk --where state:approved --limit 10`,
		Args: cobra.NoArgs,
	}
	addWhereFlag(cmd)
	limit := cmd.Flags().Uint("limit", 0, "list at most this `many` (default all)")
	byRisk := cmd.Flags().Bool("by-risk", false, "list first those that are likeliest to be false, with the reasons")
	addJSONFlag(cmd, "a line of JSON for each record")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		selection, err := selectWhere(cmd, s)
		if err == nil && *byRisk {
			selection, err = s.ByRisk(cmd.Context(), selection)
		}
		if err != nil {
			return err
		}
		if selection.Len() == 0 {
			remark(cmd, "No records match.")
			return nil
		}
		if *limit > 0 && *limit < uint(selection.Len()) {
			selection = selection.Slice(0, int(*limit))
		}
		return listRecords(cmd, s, selection)
	})
	return cmd
}

// listRecords lists every record that it can read, and then reports the first that it could not.
func listRecords(cmd *cobra.Command, s *store.Store, selection store.Selection) error {
	p := newPage(cmd)
	write := func(row store.Row) { writeJSON(p, row) }
	if selection.IsByRisk() {
		write = func(row store.Row) {
			writeJSON(p, struct {
				store.Row
				Reasons []engine.Doubt `json:"reasons"`
			}{row, append([]engine.Doubt{}, row.Reasons()...)})
		}
	}
	if !wantsJSON(cmd) {
		t := p.table(">RECORD", "ID", "VERDICT", "STATE", "RULES OR FAULT")
		write = func(row store.Row) {
			if selection.IsByRisk() {
				row.Doubts = row.Reasons()
			}
			t.row(strconv.Itoa(row.Number), row.ID, string(row.Verdict), string(row.State), rowDetail(row))
		}
	}
	var unread error
	for first := 0; first < selection.Len(); first += rowsPerRead {
		rows, err := s.Rows(cmd.Context(), selection, first, rowsPerRead)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if row.Err == nil {
				write(row)
			}
			unread = cmp.Or(unread, row.Err)
		}
		if err := p.flush(); err != nil {
			return err
		}
	}
	return unread
}

func rowDetail(row store.Row) string {
	switch {
	case row.SupersededBy != 0:
		return "by record " + strconv.Itoa(row.SupersededBy)
	case row.Fault != "":
		return describeFault(row.Fault, row.Path, row.Message)
	case len(row.Doubts) > 0:
		return describeFault(row.Doubts[0].Kind, row.Doubts[0].Path, row.Doubts[0].Message)
	case row.Edited:
		return "edited"
	default:
		return strings.Join(row.Rules, ", ")
	}
}

func describeFault(kind, path, message string) string {
	return strings.TrimSpace(kind+" "+path) + ": " + message
}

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

func newHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [RECORD]",
		Short: "List loads, decisions and exports, of the store or of one record",
		Long: `List the store's loads, decisions and exports, newest first, or those of one
record, oldest first. The filter event:NUMBER selects the records of an event.`,
		Example: `  seam history
  seam history 42 --json`,
		Args: cobra.MaximumNArgs(1),
	}
	limit := cmd.Flags().Uint16("limit", 50, "list at most this `many` of the store's events; 0 is all")
	addJSONFlag(cmd, "a line of JSON for each event")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		if len(args) == 1 {
			return printRecordHistory(cmd, s, args[0])
		}
		events, err := s.History(cmd.Context(), 0, cmp.Or(int(*limit), math.MaxInt32))
		if err != nil {
			return err
		}
		return printList(cmd, events, writeEvents)
	})
	return cmd
}

func printRecordHistory(cmd *cobra.Command, s *store.Store, arg string) error {
	record, err := findRecord(cmd, s, arg)
	if err != nil {
		return err
	}
	changes, err := s.RecordHistory(cmd.Context(), record.Number)
	if err != nil {
		return err
	}
	return printList(cmd, changes, writeRecordHistory)
}

func writeEvents(p *page, events []store.Event) {
	rows := p.table(">EVENT", "WHEN", "WHO", "WHAT")
	for _, event := range events {
		rows.row(strconv.Itoa(event.Number), phrase.When(event.Time), event.User, describeEvent(event))
	}
}

func writeRecordHistory(p *page, changes []store.Change) {
	rows := p.table(">EVENT", "WHEN", "WHO", "VERDICT", "STATE", "WHAT")
	for _, change := range changes {
		rows.row(strconv.Itoa(change.Number), phrase.When(change.Time), change.User,
			string(change.Verdict), string(change.State), describeEvent(change.Event))
	}
}

func describeEvent(event store.Event) string {
	if event.Undone {
		return "(undone) " + event.String()
	}
	return event.String()
}
