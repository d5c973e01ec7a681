package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/console"
	"github.com/seam/seam/ui/internal/phrase"
)

func newAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check a random sample, to bound the share of false approvals",
		Long: `Check a random sample of the records that the engine approved, to bound the
share of them that are false. The bound has 95% confidence, and holds whenever
you stop.

By itself, this opens the console on the next record of the sample, and starts
an audit if there is none.`,
		Example: `  seam audit
  seam audit start --where batch:3
  seam show --source $(seam audit next)
  seam audit wrong 1207 /total
  seam audit report --json`,
		Args: cobra.NoArgs,
	}
	addConfigFlag(cmd)
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		if terminalWidth(cmd.OutOrStdout()) == 0 {
			return usageError(cmd, errors.New("the console needs a terminal; without one, use seam audit start, next, right and wrong"))
		}
		configFile, err := readConfig(cmd)
		if err != nil {
			return err
		}
		_, err = audit.ProgressOf(cmd.Context(), s, 0)
		if errors.Is(err, audit.ErrNone) {
			_, err = audit.Start(cmd.Context(), s, filter.Filter{})
		}
		if err != nil {
			return err
		}
		ctx, stop := untilTerminated(cmd)
		defer stop()
		return console.Run(ctx, console.Options{Store: s, Config: configFile, Audit: true})
	})
	right := &cobra.Command{
		Use: "right RECORD", Short: "Note that every value of a record is true",
		Example: "  seam audit right 1207", Args: cobra.ExactArgs(1),
	}
	wrong := &cobra.Command{
		Use: "wrong RECORD [POINTER...]", Short: "Note that a record has a false value, and reopen it",
		Example: "  seam audit wrong 1207 /total", Args: cobra.MinimumNArgs(1),
	}
	cmd.AddCommand(newAuditStartCommand(), newAuditNextCommand(),
		finding(right, func(ctx context.Context, s *store.Store, r *store.Record, _ ...string) error {
			return audit.Right(ctx, s, r)
		}),
		finding(wrong, audit.Wrong), newAuditReportCommand())
	return cmd
}

func newAuditStartCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Fix the population and a random order, as a new audit",
		Long: `Fix the population and a random order, as a new audit. That ends the last one.

The population is the approved records that match --where. Unless that has a
by: or state: term, it is only those that the engine approved.`,
		Example: "  seam audit start\n  seam audit start --where batch:3",
	}
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		p, err := audit.Start(cmd.Context(), s, where)
		if err != nil {
			return err
		}
		remark(cmd, "Started audit %d, of %s.", p.Audit, phrase.Plural(p.Population, "record"))
		if p.Audit > 1 {
			remark(cmd, "That ends audit %d, which 'seam audit report %[1]d' still shows.", p.Audit-1)
		}
		return nil
	})
}

func newAuditNextCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "next",
		Short:   "Print the number of the next record to judge",
		Long:    "Print the number of the next record to judge.\nThe exit status is 1 if all have been.",
		Example: "  seam audit next",
		Args:    cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
			p, err := audit.ProgressOf(cmd.Context(), s, 0)
			if err != nil {
				return err
			}
			if p.Next == 0 {
				remark(cmd, "Every record of audit %d has been judged, or purged.", p.Audit)
				return errFindings
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), p.Next)
			return err
		}),
	}
}

// finding makes cmd note a finding about the record that its first argument names.
func finding(cmd *cobra.Command, find func(context.Context, *store.Store, *store.Record, ...string) error) *cobra.Command {
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		record, err := findRecord(cmd, s, args[0])
		if err == nil {
			err = find(cmd.Context(), s, record, args[1:]...)
		}
		if err != nil {
			return err
		}
		p, err := audit.ProgressOf(cmd.Context(), s, 0)
		if err != nil {
			return err
		}
		remark(cmd, "%s.", phrase.Capital(phrase.Bound(p)))
		if p.Waiting > 0 {
			remark(cmd, "%s", describeWaiting(p))
		}
		return nil
	})
	return cmd
}

func describeWaiting(p audit.Progress) string {
	return fmt.Sprintf("%s will count only when all before it in the order are judged, starting with record %d.", phrase.Plural(p.Waiting, "later finding"), p.Next)
}

func newAuditReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "report [AUDIT]",
		Short:             "Give the bound, and the wrong records by field, rule and model",
		Example:           "  seam audit report --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addJSONFlag(cmd, "one JSON object")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) (err error) {
		number := 0
		if len(args) > 0 {
			number, err = strconv.Atoi(args[0])
			if err != nil || number < 1 {
				return fmt.Errorf("%q is not the number of an audit", args[0])
			}
		}
		r, err := audit.ReportOf(cmd.Context(), s, number)
		if err != nil {
			return err
		}
		return printOne(cmd, r, writeAudit)
	})
	return cmd
}

func writeAudit(p *page, r audit.Report) {
	p.line("Audit %d, of %s: %s", r.Audit, phrase.Plural(r.Population, "record"), cmp.Or(r.Where, "some were purged, and the filter with them"))
	p.line("%s.", phrase.Capital(phrase.Bound(r.Progress)))
	if r.Checked > 0 && r.Checked < r.Population {
		p.line("That is %s or fewer, with 95%% confidence. The sample has %s.", phrase.Plural(r.MostWrong, "record"), phrase.Share(float64(r.Wrong)/float64(r.Checked)))
	}
	if goal := phrase.Goal(r.Progress); goal != "" {
		p.line("%s.", goal)
	}
	if r.Waiting > 0 {
		p.line("%s", describeWaiting(r.Progress))
	}
	if r.Purged > 0 {
		p.line("It still covers %s that a purge removed. A new audit would leave those out.", phrase.Plural(r.Purged, "record"))
	}
	if r.Assumed > 0 {
		p.line("The bound takes %s as wrong, since a purge or an undo left no finding there.", phrase.Plural(r.Assumed, "record"))
	}
	fields := p.section("FIELD", ">WRONG")
	for _, field := range r.Fields {
		fields.row(pathLabel(field.Name), phrase.Count(field.Count))
	}
	writeWrongShares(p, "RULE", r.Rules)
	writeWrongShares(p, "MODEL", r.Models)
}

func writeWrongShares(p *page, heading string, shares []report.Share) {
	rows := p.section(heading, ">WRONG", ">CHECKED")
	for _, share := range shares {
		rows.row(share.Name, phrase.Count(share.Count), phrase.Count(share.Of))
	}
}
