package command

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
)

func newFaultsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Group the open records by their first fault or doubt",
		Long: `Group the open records by their first fault or doubt, with the commonest values
and the split by model. A record counts once, so the column adds up.`,
		Example: `  seam faults
  seam faults --all --where model:gpt-4o --json`,
	}
	addJSONFlag(cmd, "a line of JSON for each group, with the filter that selects it")
	all := cmd.Flags().Bool("all", false, "count every record that was rejected or doubted, whatever has been decided since")
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		count, none := report.Faults, "No records are open."
		if *all {
			count, none = report.AllFaults, "No record was rejected or doubted."
		}
		causes, err := count(cmd.Context(), s, where)
		if err != nil {
			return err
		}
		if len(causes) == 0 {
			remark(cmd, "%s", none)
			return nil
		}
		groups := make([]faultGroup, len(causes))
		for i, cause := range causes {
			groups[i] = faultGroup{cause, cause.Filter.String()}
		}
		return printList(cmd, groups, func(p *page, _ []faultGroup) { writeCauses(p, causes, *all) })
	})
}

// faultGroup is a line of faults --json.
type faultGroup struct {
	report.Cause
	Where string `json:"where,omitempty"`
}

func writeCauses(p *page, causes []report.Cause, all bool) {
	first := 1
	if all {
		first = 0
	}
	rows := p.table([]string{">RECORDS", ">OPEN", "FAULT", "PATH", ">EXAMPLE", "COMMONEST", "BY MODEL"}[first:]...)
	for _, cause := range causes {
		commonest := listed(cause.Values, 2, func(value store.Count) string { return phrase.Count(value.Count) + "× " + value.Name })
		rows.row([]string{
			phrase.Count(cause.Records), phrase.Count(cause.Open), cause.Kind, cause.Path, strconv.Itoa(cause.Example),
			shortened(cmp.Or(commonest, cause.Message)),
			listed(cause.Models, 2, func(model report.Share) string { return phrase.Count(model.Count) + " " + modelLabel(model.Name) }),
		}[first:]...)
	}
}
