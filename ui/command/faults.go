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
split by model. A record counts once, so the column adds up.`,
		Example: `  seam faults
  seam faults --where model:gpt-4o --json`,
		Args: cobra.NoArgs,
	}
	addWhereFlag(cmd)
	asJSON := addJSONFlag(cmd, "a line of JSON for each group, with the filter that selects it")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		filter, err := whereFilter(cmd)
		if err != nil {
			return err
		}
		causes, err := report.Faults(cmd.Context(), s, filter)
		if err != nil {
			return err
		}
		if len(causes) == 0 {
			remark(cmd, "No records are open.")
			return nil
		}
		p := newPage(cmd)
		if *asJSON {
			writeCausesJSON(p, causes)
		} else {
			writeCauses(p, causes)
		}
		return p.flush()
	})
	return cmd
}

func writeCausesJSON(p *page, causes []report.Cause) {
	for _, cause := range causes {
		writeJSON(p, struct {
			report.Cause
			Where string `json:"where"`
		}{cause, cause.Filter.String()})
	}
}

func writeCauses(p *page, causes []report.Cause) {
	rows := p.table(">OPEN", "FAULT", "PATH", ">EXAMPLE", "COMMONEST", "BY MODEL")
	for _, cause := range causes {
		commonest := listed(cause.Values, 2, func(value store.Count) string { return phrase.Count(value.Count) + "× " + value.Name })
		if commonest == "" {
			commonest = cause.Message
		}
		rows.row(phrase.Count(cause.Open), cause.Kind, cause.Path, strconv.Itoa(cause.Example),
			ansi.Truncate(safe.Line(commonest), maxPadding, "…"),
			listed(cause.Models, 2, func(model report.Share) string { return phrase.Count(model.Count) + " " + modelLabel(model.Name) }))
	}
	rows.write()
}
