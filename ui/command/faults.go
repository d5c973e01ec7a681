package command

import (
	"strconv"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/safe"
)

func newFaultsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Group the open records by their first fault",
		Long: `Group the open records by their first fault, with the commonest values and the
split by model. A record counts once, so the column adds up.

With --all it counts what the models gave: every record that was rejected or
doubted, whatever has been done about it since.`,
		Example: `  seam faults
  seam faults --all --where model:gpt-4o --json`,
		Args: cobra.NoArgs,
	}
	addWhereFlag(cmd)
	asJSON := addJSONFlag(cmd, "a line of JSON for each group, with the filter that selects it")
	all := cmd.Flags().Bool("all", false, "count what the models gave, and not only what is still open")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		filter, err := whereFilter(cmd)
		if err != nil {
			return err
		}
		count, none := report.Faults, "No records are open."
		if *all {
			count, none = report.AllFaults, "No record was rejected or doubted."
		}
		causes, err := count(cmd.Context(), s, filter)
		if err != nil {
			return err
		}
		if len(causes) == 0 {
			remark(cmd, "%s", none)
			return nil
		}
		p := newPage(cmd)
		if *asJSON {
			writeCausesJSON(p, causes)
		} else {
			writeCauses(p, causes, *all)
		}
		return p.flush()
	})
	return cmd
}

func writeCausesJSON(p *page, causes []report.Cause) {
	for _, cause := range causes {
		writeJSON(p, struct {
			report.Cause
			Where string `json:"where,omitempty"`
		}{cause, cause.Filter.String()})
	}
}

func writeCauses(p *page, causes []report.Cause, all bool) {
	first := 1
	if all {
		first = 0
	}
	rows := p.table([]string{">RECORDS", ">OPEN", "FAULT", "PATH", ">EXAMPLE", "COMMONEST", "BY MODEL"}[first:]...)
	for _, cause := range causes {
		commonest := listed(cause.Values, 2, func(value store.Count) string { return phrase.Count(value.Count) + "× " + value.Name })
		if commonest == "" {
			commonest = cause.Message
		}
		rows.row([]string{
			phrase.Count(cause.Records), phrase.Count(cause.Open), cause.Kind, cause.Path, strconv.Itoa(cause.Example),
			ansi.Truncate(safe.Line(commonest), maxPadding, "…"),
			listed(cause.Models, 2, func(model report.Share) string { return phrase.Count(model.Count) + " " + modelLabel(model.Name) }),
		}[first:]...)
	}
	rows.write()
}
