package command

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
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
