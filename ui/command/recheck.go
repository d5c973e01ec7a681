package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/phrase"
)

func newRecheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recheck",
		Short: "Judge stored responses again, after a change of schema or settings",
		Long: `Judge stored responses again, and report what moved. It is one step of undo.

Each batch keeps the schema that was stored with it, unless --schema gives
another; give it also after editing a schema's file. Settings are the batch's
own, then those of seam.toml, then flags. People's decisions are kept, but an
approved value that no longer fits is held open as an edit.`,
		Example: `  seam recheck --locale en-US --dry-run
  seam recheck --where batch:3 --schema order.schema.json
  seam recheck --where batch:4 --rerun`,
		Args: cobra.NoArgs,
	}
	addStepFlags(cmd)
	flags := addEngineFlags(cmd)
	cmd.Flags().Bool("rerun", false, rerunHelp)
	cmd.Flag("no-schema").Hidden = true
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		options, err := recheckOptions(flags)
		if err != nil {
			return err
		}
		selection, err := selectWhere(cmd, s)
		if err != nil {
			return err
		}
		_, err = runStep(cmd, s, summariseRecheck, func(progress func(store.Progress)) (*store.Plan, error) {
			options.Progress = progress
			return review.PlanRecheck(cmd.Context(), s, selection, options)
		})
		return err
	})
	return cmd
}

func recheckOptions(flags *engineFlags) (options review.RecheckOptions, err error) {
	if flags.noSchema {
		return options, errors.New("recheck cannot take a schema away; load the input with --again --no-schema")
	}
	configFile, err := readConfig(flags.cmd)
	if err != nil {
		return options, err
	}
	options.Config, options.Settings = configFile, flags.over
	options.Remark = func(sentence string) { remark(flags.cmd, "seam: %s", sentence) }
	if rerun := flags.cmd.Flag("rerun"); rerun.Changed {
		options.Rerun = new(rerun.Value.String() == "true")
	}
	if flags.cmd.Flag("schema").Changed {
		setup, err := flags.setupFrom(configFile)
		if err != nil {
			return options, err
		}
		options.Schema, options.SchemaName, options.Files = setup.Schema, setup.Name, setup.Files
	}
	return options, nil
}

// summariseRecheck counts what moved. The other records may still take the new settings.
func summariseRecheck(outcome store.Outcome, dryRun bool) []string {
	verb := "moved"
	if dryRun {
		verb = "would move"
	}
	lines := []string{fmt.Sprintf("Rechecked %s: %s %s.", phrase.Plural(outcome.Matched, "record"), phrase.Count(outcome.Moved()), verb)}
	for _, move := range outcome.Moves {
		lines = append(lines, fmt.Sprintf("  %s %s (such as record %d)", phrase.Count(move.Count), move, move.Examples[0]))
	}
	return lines
}
