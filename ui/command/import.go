package command

import (
	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/importer"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import WORKBOOK",
		Short: "Take back the edits and decisions in a workbook for review",
		Long: `Take back the edits and decisions in a workbook that 'seam export --for-review'
wrote, as one step that you can undo. Only what was changed counts, so importing
twice does no harm.

A record is refused if it would be approved with a fault, or if someone else has
changed it since. The others are taken, and the exit status is then 1.`,
		Example: `  seam import open.xlsx --by accounts
  seam import open.xlsx --dry-run`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"xlsx"}, cobra.ShellCompDirectiveFilterFileExt
		},
	}
	by := cmd.Flags().String("by", "", "`name` of the person who reviewed it (default $SEAM_USER, else your login name)")
	addDryRunFlag(cmd, "say what would change, and change nothing")
	addJSONFlag(cmd, "the outcome as one JSON object")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		if !cmd.Flag("by").Changed {
			*by = s.User()
		}
		outcome, err := runStep(cmd, s, summariseImport, func(progress func(store.Progress)) (*store.Plan, error) {
			return importer.Plan(cmd.Context(), s, args[0], *by, progress)
		})
		if err == nil && outcome.Refused > 0 {
			return errFindings
		}
		return err
	})
	return cmd
}

func summariseImport(outcome store.Outcome, dryRun bool) []string {
	lines := summariseDecision(outcome, dryRun)
	if outcome.Open > 0 {
		lines = append(lines, "A record stays open until it is approved, or if its new value has a doubt; 'seam list --where state:open' says which.")
	}
	return lines
}
