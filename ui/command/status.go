package command

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
)

// shownBatches keeps the status of a store that is loaded daily to one screen.
const shownBatches = 10

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Count records by verdict, state, batch and model",
		Long:  "Count records by verdict, state, batch and model.\nThe exit status is 1 if any of them is open.",
		Example: `  seam status
  seam status --where batch:3 --json`,
		Args: cobra.NoArgs,
	}
	addWhereFlag(cmd)
	asJSON := addJSONFlag(cmd, "one JSON object")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		filter, err := whereFilter(cmd)
		if err != nil {
			return err
		}
		status, err := report.StatusOf(cmd.Context(), s, filter)
		if err != nil {
			return err
		}
		p := newPage(cmd)
		if *asJSON {
			writeJSON(p, status)
		} else {
			writeStatus(p, status)
		}
		if err := p.flush(); err != nil || status.Open == 0 {
			return err
		}
		return errFindings
	})
	return cmd
}

func writeStatus(p *page, status report.Status) {
	p.line("%s", phrase.Plural(status.Records, "record"))
	if status.Records == 0 {
		return
	}
	share := func(n int) string { return phrase.Percent(n, status.Records) }
	p.line("")
	totals := p.table("VERDICT", ">", ">", "   STATE", ">", ">")
	totals.row("accept", phrase.Count(status.Accept), share(status.Accept), "   approved", phrase.Count(status.Approved), share(status.Approved))
	totals.row("repair", phrase.Count(status.Repair), share(status.Repair), "   open", phrase.Count(status.Open), share(status.Open))
	totals.row("reject", phrase.Count(status.Reject), share(status.Reject), "   discarded", phrase.Count(status.Discarded), share(status.Discarded))
	if status.Superseded > 0 {
		totals.row("", "", "", "   superseded", phrase.Count(status.Superseded), share(status.Superseded))
	}
	totals.write()
	if status.Doubted+len(status.Untested) > 0 {
		p.line("")
	}
	if status.Doubted > 0 {
		p.line("%s of the open ones doubted: valid, but perhaps false", phrase.Count(status.Doubted))
	}
	for _, expression := range status.Untested {
		p.line("%s", describeUntested(expression))
	}
	if status.Edited+status.Retried > 0 {
		p.line("")
		p.line("%s edited, %s retried, %s rescued by retry", phrase.Count(status.Edited), phrase.Count(status.Retried), phrase.Count(status.Rescued))
	}
	writeBatches(p, status.Batches)
	if slices.ContainsFunc(status.Models, func(model report.ModelCounts) bool { return model.Model != "" }) {
		p.line("")
		models := p.table(append([]string{"MODEL"}, countHeadings()...)...)
		for _, model := range status.Models {
			models.row(append([]string{modelLabel(model.Model)}, countCells(model.Counts)...)...)
		}
		models.write()
	}
}

func describeUntested(expression store.Count) string {
	return expression.Name + " was skipped in " + phrase.Plural(expression.Count, "record") + ", for a missing value"
}

func writeBatches(p *page, batches []report.Batch) {
	p.line("")
	hidden := max(0, len(batches)-shownBatches)
	rows := p.table(slices.Concat([]string{">BATCH"}, countHeadings(), []string{"SCHEMA", "INPUT"})...)
	for _, batch := range batches[hidden:] {
		rows.row(slices.Concat([]string{strconv.Itoa(batch.Number)}, countCells(batch.Counts), []string{schemaLabel(batch.SchemaName), batch.Name})...)
	}
	rows.write()
	if hidden > 0 {
		p.line("and %s earlier, which --json lists", phrase.Count(hidden))
	}
}

func countHeadings() []string { return []string{">RECORDS", ">ACCEPT", ">REPAIR", ">REJECT", ">OPEN"} }

func countCells(c store.Counts) []string {
	return []string{phrase.Count(c.Records), phrase.Count(c.Accept), phrase.Count(c.Repair), phrase.Count(c.Reject), phrase.Count(c.Open)}
}

func modelLabel(name string) string { return cmp.Or(name, "(unnamed)") }
