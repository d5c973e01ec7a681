package command

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/ui"
)

var errNoTerminal = errors.New("the console needs a terminal; without one, use seam load, list and export")

func newReviewCommand() *cobra.Command {
	return reviewing(&cobra.Command{
		Use:   "review [FILE...]",
		Short: "Load any files, and open the console",
		Example: `  seam review --schema invoice responses.jsonl
  seam review --where 'state:open batch:3'`,
	})
}

// reviewing makes cmd open the console.
func reviewing(cmd *cobra.Command) *cobra.Command {
	flags := addLoadFlags(cmd)
	addWhereFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		onTerminal := terminalWidth(cmd.OutOrStdout()) > 0
		if onTerminal && len(paths) == 0 && carriesInput(cmd.InOrStdin()) {
			paths = []string{"-"}
		}
		options := ui.Options{Files: paths, Schema: flags.engine.schema, Override: flags.engine.over}
		if options.Filter, err = whereFilter(cmd); err != nil {
			return err
		}
		if options.Config, err = config.Read(flags.engine.config); err != nil {
			return err
		}
		if options.Load, err = flags.options(cmd, options.Config, paths); err != nil {
			return err
		}
		if !onTerminal {
			return usageError(cmd, errNoTerminal)
		}
		if options.Store, err = openOrCreateStore(cmd.Context(), cmd, options.Config); err != nil {
			return err
		}
		ctx, stop := untilTerminated(cmd)
		defer stop()
		collectGarbageLessWithin(storeRoom)
		return ui.Run(ctx, options)
	}
	return cmd
}

// carriesInput reports whether r is a pipe or a file, and not a terminal or the null device.
func carriesInput(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}
