package command

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/load"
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

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Open the console on a bundled batch of invoices",
		Long: `Open the console on a bundled batch of made-up invoices, in a store that is
thrown away when you quit. Some are broken, and some are valid but false, and
held by a doubt. Your own store and seam.toml are not touched.`,
		Example: `  seam demo
  seam demo --print > invoices.jsonl`,
		Args: cobra.NoArgs,
	}
	printBatch := cmd.Flags().Bool("print", false, "print the batch as JSON Lines, to try other commands on")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *printBatch {
			return sample.Demo().Write(cmd.OutOrStdout())
		}
		if terminalWidth(cmd.OutOrStdout()) == 0 {
			return errors.New("the console needs a terminal; without one, 'seam demo --print' gives the batch")
		}
		ctx, stop := untilTerminated(cmd)
		defer stop()
		folder, err := safefile.NewScratch()
		if err != nil {
			return err
		}
		options, err := prepareDemo(ctx, folder.Path)
		if err == nil {
			err = console.Run(ctx, options)
		}
		return errors.Join(err, folder.Remove())
	}
	return cmd
}

// prepareDemo puts a settings file and a loaded store in folder.
func prepareDemo(ctx context.Context, folder string) (options console.Options, err error) {
	var batch bytes.Buffer
	settings := filepath.Join(folder, "seam.toml")
	if err := errors.Join(sample.Demo().Write(&batch), os.WriteFile(settings, nil, 0o600)); err != nil {
		return options, err
	}
	options.Config, err = config.Read(settings)
	if err != nil {
		return options, err
	}
	if err := options.Config.Expect(sample.Schema, sample.Expectations()); err != nil {
		return options, err
	}
	setup, err := options.Config.Setup(sample.Schema)
	if err != nil {
		return options, err
	}
	options.Store, err = store.OpenOrCreate(ctx, filepath.Join(folder, "demo.db"), store.CurrentUser())
	if err != nil {
		return options, err
	}
	_, err = load.Run(ctx, options.Store, load.Options{
		Path: "-", Name: "demo", Input: input.Options{Stdin: &batch}, Profile: store.ProfileOf(setup),
	})
	if err != nil {
		return options, err
	}
	// It opens on a subtotal that was given as the total, which is the quickest way to see what seam is for.
	falseTotals, err := options.Store.Select(ctx, filter.Where("cause", expect.WrongPlace+"/total"))
	options.First = falseTotals.At(0)
	return options, err
}
