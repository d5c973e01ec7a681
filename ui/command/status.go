package command

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
)

// shownBatches keeps the status of a store that is loaded daily to one screen.
const shownBatches = 10

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Count what is held, checked and unchecked",
		Long: `Count the documents that are held, checked by a person and unchecked, and then
the records by verdict, state, batch and model. The exit status is 1 if any
record is open.`,
		Example: `  seam status
  seam status --where batch:3 --json`,
	}
	addJSONFlag(cmd, "one JSON object")
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		status, err := report.StatusOf(cmd.Context(), s, where)
		if err != nil {
			return err
		}
		if err := printOne(cmd, status, writeStatus); err != nil || status.Open == 0 {
			return err
		}
		return errFindings
	})
}

func writeStatus(p *page, status report.Status) {
	if status.Records == 0 {
		p.line("0 records")
		return
	}
	p.line("%s", phrase.Totals(status.Totals))
	if status.Records > status.Documents {
		p.line("%s, with other answers and those that were discarded", phrase.Plural(status.Records, "record"))
	}
	share := func(n int) string { return phrase.Percent(n, status.Records) }
	totals := p.section("VERDICT", ">", ">", "   STATE", ">", ">")
	totals.row("accept", phrase.Count(status.Accept), share(status.Accept), "   approved", phrase.Count(status.Approved), share(status.Approved))
	totals.row("repair", phrase.Count(status.Repair), share(status.Repair), "   open", phrase.Count(status.Open), share(status.Open))
	totals.row("reject", phrase.Count(status.Reject), share(status.Reject), "   discarded", phrase.Count(status.Discarded), share(status.Discarded))
	if status.Superseded > 0 {
		totals.row("", "", "", "   superseded", phrase.Count(status.Superseded), share(status.Superseded))
	}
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
		models := p.section(append([]string{"MODEL"}, countHeadings()...)...)
		for _, model := range status.Models {
			models.row(append([]string{modelLabel(model.Model)}, countCells(model.Counts)...)...)
		}
	}
}

func describeUntested(expression store.Count) string {
	return expression.Name + " was skipped in " + phrase.Plural(expression.Count, "record") + ", for a missing value"
}

func writeBatches(p *page, batches []report.Batch) {
	hidden := max(0, len(batches)-shownBatches)
	rows := p.section(slices.Concat([]string{">BATCH"}, countHeadings(), []string{"SCHEMA", "INPUT"})...)
	for _, batch := range batches[hidden:] {
		rows.row(slices.Concat([]string{strconv.Itoa(batch.Number)}, countCells(batch.Counts), []string{schemaLabel(batch.SchemaName), batch.Name})...)
	}
	if hidden > 0 {
		p.line("and %s earlier, which --json lists", phrase.Count(hidden))
	}
}

func countHeadings() []string { return []string{">RECORDS", ">ACCEPT", ">REPAIR", ">REJECT", ">OPEN"} }

func countCells(c store.Counts) []string {
	return []string{phrase.Count(c.Records), phrase.Count(c.Accept), phrase.Count(c.Repair), phrase.Count(c.Reject), phrase.Count(c.Open)}
}
