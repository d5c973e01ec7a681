package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/phrase"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the approved records as a spreadsheet, JSON or SQL",
		Long: `Write the approved records in load order, each with the rules that fired, and
who approved it and when. A file appears whole or not at all.

CSV, a workbook and SQL hold one schema's records; if there are several, choose
with --where schema:NAME. SQL scripts made with --new, and run in order, keep a
database equal to a fresh export. The format chat is for fine-tuning.`,
		Example: `  seam export -o invoices.xlsx
  seam export -o lines.csv --rows /lines --bare --where batch:3
  seam export --new --format sql --table invoices | psql -q -v ON_ERROR_STOP=1
  seam export --for-review -o open.xlsx`,
	}
	var options export.Options
	flags := cmd.Flags()
	path := flags.StringP("output", "o", "", "`file` to write (default standard output)")
	flags.StringVar((*string)(&options.Format), "format", "", "`format`: jsonl, json, csv, xlsx, sql or chat (default that of the file's extension, else jsonl)")
	flags.BoolVar(&options.ForReview, "for-review", false, "write the open records, or those of --where, as a workbook in which a colleague can decide them, for 'seam import'")
	flags.BoolVar(&options.Bare, "bare", false, "write only the data, without seam's own columns")
	flags.BoolVar(&options.Found, "found", false, foundHelp)
	flags.StringVar(&options.Rows, "rows", "", "in CSV, write a row for each item of the list at this `pointer`, such as /lines")
	flags.BoolVar(&options.Exact, "exact", false, "in CSV, put no apostrophe before text that a spreadsheet would run; for a database")
	flags.StringVar(&options.Table, "table", "", "`name` of the SQL table, or of a workbook's first sheet (default records)")
	flags.BoolVar(&options.New, "new", false, "only what was approved or changed since it was last exported with --new")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "let --new replace a file that has content, whose records will not be written again")
	flags.IntVar(&options.Repeat, "repeat", 0, "write the records of an earlier export again as they then were, by its `number` in 'seam history'")
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		options.Filter = where
		if flags.Changed("repeat") && options.Repeat < 1 {
			return errors.New("--repeat takes the number of an export; seam history lists them")
		}
		summary, err := runExport(cmd, s, *path, options)
		if err != nil {
			return err
		}
		if options.ForReview {
			remark(cmd, "Wrote %s for review. When the workbook comes back, run seam import FILE --by NAME.", phrase.Plural(summary.Records, "record"))
			return nil
		}
		return reportExport(cmd, s, summary)
	})
}

func runExport(cmd *cobra.Command, s *store.Store, path string, options export.Options) (export.Summary, error) {
	if path == "" || path == "-" {
		if (options.Format == export.XLSX || options.ForReview) && terminalWidth(cmd.OutOrStdout()) > 0 {
			return export.Summary{}, errors.New("a workbook is not text; name a file for it with -o")
		}
		return export.ToWriter(cmd.Context(), s, dataWriter(cmd), "standard output", options)
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	meter := newMeter(cmd, path)
	defer meter.clear()
	options.Progress = meter.show
	summary, err := export.ToFile(ctx, s, path, options)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; nothing was exported")
	}
	return summary, err
}

func reportExport(cmd *cobra.Command, s *store.Store, summary export.Summary) error {
	remark(cmd, "Exported %s, as export %d.", phrase.Plural(summary.Records, "record"), summary.Event)
	remarkEach(cmd, "", phrase.ExportCautions(summary))
	withdrawn := summary.Withdrawn.Len()
	if withdrawn == 0 {
		return nil
	}
	remark(cmd, "Exported earlier, but no longer approved: %s", phrase.Plural(withdrawn, "record"))
	rows, err := s.Rows(cmd.Context(), summary.Withdrawn, 0, withdrawn)
	for _, row := range rows {
		switch {
		case errors.Is(row.Err, store.ErrNoRecord):
			remark(cmd, "  record %d is purged", row.Number)
		case row.State == store.StateApproved:
			remark(cmd, "  record %d (%s) has changed, and --where no longer matches it", row.Number, row.ID)
		default:
			remark(cmd, "  record %d (%s) is %s", row.Number, row.ID, row.State)
		}
	}
	return err
}
