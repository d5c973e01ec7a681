package command

import (
	"bytes"
	"context"
	"errors"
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
