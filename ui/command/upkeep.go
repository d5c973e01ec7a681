package command

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/upkeep"
	"github.com/seam/seam/ui/internal/phrase"
)

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify",
		Short:   "Check the store for damage",
		Long:    "Check every checksum, the index and the file's structure.\nThe exit status is 2 if the store is damaged.",
		Example: "  seam verify --db backup.db",
		Args:    cobra.NoArgs,
	}
	addJSONFlag(cmd, "one JSON object")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		report, err := upkeep.Verify(cmd.Context(), s)
		if err != nil {
			return err
		}
		if wantsJSON(cmd) {
			if err := printJSON(cmd, report); err != nil {
				return err
			}
		}
		if len(report.Problems) == 0 {
			remark(cmd, "%s is sound, with %s.", s.Path(), phrase.Plural(report.Records, "record"))
			return nil
		}
		remarkEach(cmd, "", report.Problems)
		return fmt.Errorf("%s is damaged: %s. Restore a backup, or export what can be read", s.Path(), phrase.Plural(len(report.Problems), "problem"))
	})
	return cmd
}

func newBackupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the store, even while it is in use",
		Long:    "Copy the store, even while it is in use, to a new file.\nThe copy is a store: open it with --db.",
		Example: "  seam backup monday.db",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd)
			defer stop()
			size, err := upkeep.Backup(ctx, storePath(cmd), args[0])
			if err == nil {
				remark(cmd, "Copied %s to %s (%s).", storePath(cmd), args[0], phrase.Plural(int(size), "byte"))
			}
			return err
		},
	}
}

func newPurgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge [RECORD...]",
		Short: "Remove records for good",
		Long: `Remove records for good, with their edits, attempts, notes and undo entries, and
rewrite the store so that none of their bytes remain. This cannot be undone, so
it asks first. Inputs, exports, backups and seam.toml are not touched.`,
		Example: `  seam purge --where state:discarded
  seam purge --where batch:1 --yes`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addWhereFlag(cmd)
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		selection, err := selectRecords(cmd, s, args)
		if err != nil {
			return err
		}
		if selection.Len() == 0 {
			remark(cmd, nothingMatched)
			return nil
		}
		records := phrase.Plural(selection.Len(), "record")
		others, err := upkeep.OtherAnswers(cmd.Context(), s, selection)
		if err != nil {
			return err
		}
		if others.Len() > 0 {
			remark(cmd, "This leaves %s for the same documents, starting with record %d. Purge those too if the source must go.",
				phrase.Plural(others.Len(), "other answer"), others.At(0))
		}
		if !*yes && !confirmed(cmd, fmt.Sprintf("Remove %s from %s for good?", records, s.Path())) {
			return errors.New("nothing was removed; answer y, or give --yes")
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		if err := upkeep.Purge(ctx, s, selection); err != nil {
			return err
		}
		remark(cmd, "Removed %s.", records)
		if configFile, err := config.Read("", filepath.Dir(s.Path())); err == nil && configFile.HasReaders() {
			remark(cmd, "%s still has what was learned from them, until 'seam learn' writes it again.", configFile.ReaderPath())
		}
		return nil
	})
	return cmd
}

func confirmed(cmd *cobra.Command, question string) bool {
	answer, _ := prompt(cmd, bufio.NewReader(cmd.InOrStdin()), question+" [y/N]") // no answer is a no
	return answer == "y" || answer == "yes"
}
