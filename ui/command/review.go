package command

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/seam/seam/ui/console"
)

var errNoTerminal = errors.New("the console needs a terminal; without one, use seam load, list and export")

func newReviewCommand() *cobra.Command {
	return reviewing(&cobra.Command{
		Use:   "review [FILE...]",
		Short: "Open the console, to decide the records that are held",
		Long: `Open the console, to decide the records that are held. Press ? there for the
keys. Every decision is saved at once, and can be undone.

Any FILE is loaded first, as by 'seam load'. 'seam' alone opens the console too.`,
		Example: `  seam review
  seam review --where 'state:open batch:3'
  seam review --schema invoice.json --sources documents answers.jsonl`,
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
		options := console.Options{Files: paths, Schema: flags.engine.schema, Override: flags.engine.over}
		options.Filter, err = whereFilter(cmd)
		if err != nil {
			return err
		}
		options.Config, err = readConfig(cmd)
		if err != nil {
			return err
		}
		options.Load, err = flags.options(cmd, options.Config, paths)
		if err != nil {
			return err
		}
		if !onTerminal {
			return usageError(cmd, errNoTerminal)
		}
		options.Store, err = openOrCreateStore(cmd.Context(), cmd, options.Config)
		if err != nil {
			return err
		}
		ctx, stop := untilTerminated(cmd)
		defer stop()
		collectGarbageForStore()
		return console.Run(ctx, options)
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
