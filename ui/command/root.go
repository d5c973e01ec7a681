// Package command is seam's command line. A command parses its flags, calls the operation
// that the console also calls, and prints the outcome. It may import any layer, and only main imports it.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/command/internal/quietterm"
	"github.com/seam/seam/ui/internal/safe"
)

const (
	exitDone     = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings ends a command that ran, and has already shown a reject, an open record or a
// refusal. It is exit status 1 and is not printed. Any other error is exit status 2.
var errFindings = errors.New("there are findings")

// version is set by the release build.
var version string

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	quietterm.Restore()
	root := newRoot()
	if named, _, _ := root.Find(os.Args[1:]); named.Name() == "set" {
		root.SetArgs(padNegativeValue(os.Args[1:]))
	}
	cmd, err := root.ExecuteContextC(store.WithWaitNotice(context.Background(), func(name string) {
		remark(root, "Waiting for another process to finish with %s.", name)
	}))
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		cmd.PrintErrln(safe.Text("seam: " + err.Error()))
		return exitFailed
	}
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := reviewing(&cobra.Command{
		Use:   "seam",
		Short: "Turn a model's responses into records that you can answer for",
		Long: `seam repairs a model's JSON responses, holds those that are broken or likely
false for you to review, and exports the rest. 'seam demo' shows how.`,
		Example: `  seam load --schema invoice.json --sources documents answers.jsonl
  seam review
  seam export -o invoices.xlsx`,
		Args:                       unknownCommand,
		SuggestionsMinimumDistance: 2,
		Version:                    buildVersion(),
		SilenceErrors:              true,
		SilenceUsage:               true,
	})
	// These are review's flags, and its help lists them.
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.SetVersionTemplate("seam {{.Version}}\n")
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().String("db", "", "`path` of the store (default $SEAM_DB, else seam.db)")

	addGroup(root, "Main commands", newLoadCommand(), newReviewCommand(), newExportCommand(), newAskCommand(), newCheckCommand())
	addGroup(root, "Look", newStatusCommand(), newListCommand(), newShowCommand(),
		newFaultsCommand(), newFieldsCommand(), newRulesCommand(), newHistoryCommand())
	addGroup(root, "Decide", newApproveCommand(), newDiscardCommand(), newReopenCommand(), newSetCommand(),
		newNoteCommand(), newImportCommand(), newUndoCommand(), newRedoCommand())
	addGroup(root, "Improve", newLearnCommand(), newRecheckCommand(), newRetryCommand(), newFixesCommand(), newAuditCommand(), newCompareCommand())
	addGroup(root, "Maintain", newVerifyCommand(), newBackupCommand(), newPurgeCommand())
	addGroup(root, "Other", newDemoCommand(), newSchemaCommand(), newStreamCommand())
	root.SetCompletionCommandGroupID("Other")

	root.AddCommand(newTopic("commands", "Every command", writeCommandsTopic), newTopic("filter", "The language of --where", writeFilterTopic))
	addCompletions(root)
	return root
}

// unknownCommand refuses a word that is not a command, with a guess at what was meant.
func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := ""
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		hint = "; did you mean " + strings.Join(near, " or ") + "?"
	} else if _, err := os.Stat(args[0]); err == nil {
		hint = "; to load that file and open the console, use seam review " + args[0]
	}
	return usageError(root, fmt.Errorf("unknown command %q%s", args[0], hint))
}

// addGroup adds commands under one heading of the help.
func addGroup(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
		root.AddCommand(cmd)
		explainArguments(cmd)
	}
}

// explainArguments replaces cobra's count of arguments with the line that shows what they are.
func explainArguments(cmd *cobra.Command) {
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if check(cmd, args) != nil {
				return usageError(cmd, fmt.Errorf("usage: %s", cmd.UseLine()))
			}
			return nil
		}
	}
	for _, child := range cmd.Commands() {
		explainArguments(child)
	}
}

// usageError is a mistake in how a command was called.
func usageError(cmd *cobra.Command, cause error) error {
	return fmt.Errorf("%w\nSee '%s --help'", cause, cmd.CommandPath())
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
