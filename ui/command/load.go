package command

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/ui/internal/phrase"
)

const rerunHelp = "these responses answer the stored documents that have the same ids"

// loadFlags are the flags that load and review share.
type loadFlags struct {
	engine                *engineFlags
	input                 inputFlags
	again, rerun, noLearn bool
}

func addLoadFlags(cmd *cobra.Command) *loadFlags {
	f := &loadFlags{engine: addEngineFlags(cmd)}
	f.input.register(cmd)
	f.input.registerSources(cmd)
	cmd.Flags().BoolVar(&f.again, "again", false, "load input even if it has been loaded before")
	cmd.Flags().BoolVar(&f.rerun, "rerun", false, rerunHelp)
	cmd.Flags().BoolVar(&f.noLearn, "no-learn", false, "learn nothing from these records")
	return f
}

// options checks the schema, the settings and every path, so that a mistake in any of them
// is reported before a store is made or a record is loaded.
func (f *loadFlags) options(cmd *cobra.Command, configFile *config.File, paths []string) (load.Options, error) {
	options := load.Options{Again: f.again, NoLearn: f.noLearn, Config: configFile, Name: f.engine.client.Name, LearnLater: f.engine.client.LearnLater}
	setup, err := f.engine.setupFrom(configFile)
	if err != nil {
		return options, err
	}
	if len(paths) > 0 && setup.Schema == nil && !f.engine.noSchema {
		return options, fmt.Errorf("loading needs a schema: give --schema, set schema in %s, or give --no-schema to judge only syntax; "+
			"seam schema FILE > schema.json drafts one from the responses", configFile.Path())
	}
	// A store knows which expectations are about another version of the schema.
	checked := setup
	if _, err := os.Stat(storePath(cmd)); err == nil {
		checked.Settings.Expect = engine.Expectations{}
	}
	if _, err := checked.Engine(); err != nil {
		return options, err
	}
	setup.Files = append(setup.Files, f.input.requests...)
	options.Profile = store.ProfileOf(setup)
	options.Profile.Rerun = f.rerun
	options.Input, err = f.input.options(cmd)
	if err != nil {
		return options, err
	}
	for _, path := range paths {
		if err := input.Check(path, options.Input); err != nil {
			return options, err
		}
	}
	return options, nil
}

type loadCommand struct {
	flags  *loadFlags
	follow *bool
}

func newLoadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load [FILE...]",
		Short: "Judge responses, store them, and hold those that may be false",
		Long: `Judge responses, store them, and hold those that are broken or may be false.
To tell which, a load learns what is true of most records, and where each field
stands in their sources.

A FILE is JSON Lines, a JSON list, CSV, a workbook, a provider's batch output or
saved stream, or a folder with one response per file. With no FILE, or with -,
standard input is read. Each becomes a batch.

Input that is already loaded is skipped, so the same command takes in a file
that has grown, and finishes a load that was stopped.`,
		Example: `  seam load --schema invoice.json --sources documents answers.jsonl
  seam load --schema invoice.json --requests requests.jsonl batch_output.jsonl
  seam load --schema invoice.json --rerun new-prompt.jsonl
  seam load --schema ticket --follow app.log.jsonl`,
	}
	c := loadCommand{
		flags:  addLoadFlags(cmd),
		follow: cmd.Flags().BoolP("follow", "f", false, "wait for more lines at the end of the file, until Ctrl-C"),
	}
	addJSONFlag(cmd, "a line of JSON with the counts of each input")
	addClientFlag(c.flags.engine, &c.flags.input)
	cmd.RunE = c.run
	return cmd
}

func (c loadCommand) run(cmd *cobra.Command, paths []string) error {
	switch {
	case len(paths) == 0 && readsTerminal(cmd.InOrStdin()):
		return usageError(cmd, errors.New("give a file to load, or pipe responses in"))
	case len(paths) == 0:
		paths = []string{"-"}
	case len(paths) > 1 && *c.follow:
		return errors.New("--follow takes one input; run a load for each, as they can share the store")
	}
	configFile, err := readConfig(cmd)
	if err != nil {
		return err
	}
	options, err := c.flags.options(cmd, configFile, paths)
	if err != nil {
		return err
	}
	options.Input.Follow = *c.follow
	collectGarbageForStore()
	ctx, stop := interruptible(cmd)
	defer stop()
	s, err := openOrCreateStore(ctx, cmd, configFile)
	if err != nil {
		return err
	}
	for i, path := range paths {
		options.Path, options.MoreFollows = path, i+1 < len(paths)
		if err := c.load(ctx, cmd, s, options); err != nil {
			return err
		}
	}
	return nil
}

func (c loadCommand) load(ctx context.Context, cmd *cobra.Command, s *store.Store, options load.Options) error {
	name := options.Path
	if name == "-" {
		name = "standard input"
	}
	meter := newMeter(cmd, name)
	options.Progress = meter.show
	summary, err := load.Run(ctx, s, options)
	meter.clear()
	if errors.Is(err, context.Canceled) {
		err = c.interruption(options)
	}
	if err != nil && summary.Records == 0 {
		return err
	}
	remarkEach(cmd, "", summary.Remarks)
	if !wantsJSON(cmd) {
		reportLoad(cmd, name, summary)
		return err
	}
	return errors.Join(err, printJSON(cmd, struct {
		Input string `json:"input"`
		load.Summary
	}{options.Path, summary}))
}

// interruption says what Ctrl-C has left undone. It is the ordinary end of --follow.
func (c loadCommand) interruption(options load.Options) error {
	switch {
	case *c.follow:
		return nil
	case options.Path == "-":
		return errors.New("interrupted; the records so far are kept")
	case options.Again:
		return errors.New("interrupted; run the command without --again to finish the load")
	default:
		return errors.New("interrupted; run the same command to finish the load")
	}
}

func reportLoad(cmd *cobra.Command, name string, summary load.Summary) {
	if summary.Records == 0 {
		remarkEach(cmd, "", phrase.Learned(summary.Learned)) // it has finished a load that was stopped
		return
	}
	remark(cmd, "Loaded %s from %s into batch %d: %s.",
		phrase.Plural(summary.Records, "record"), name, summary.Batch, describeVerdicts(summary.Counts))
	remarkEach(cmd, "", phrase.Learned(summary.Learned))
	for _, expression := range summary.Untested {
		remark(cmd, "%s.", describeUntested(expression))
	}
	if summary.Superseded > 0 {
		remark(cmd, "%s superseded by another answer for the same document.", phrase.Count(summary.Superseded))
	}
	if summary.Open == 0 {
		return
	}
	causes := "faults"
	if summary.Doubted > 0 {
		causes = "faults and doubts"
	}
	remark(cmd, "%s open, for 'seam review'. Commonest %s:", phrase.Count(summary.Open), causes)
	for _, fault := range summary.Faults {
		remark(cmd, "  %*s  %s", len(phrase.Count(summary.Open)), phrase.Count(fault.Count), fault.Name)
	}
}

func describeVerdicts(counts store.Counts) string {
	return fmt.Sprintf("%s accept, %s repair, %s reject", phrase.Count(counts.Accept), phrase.Count(counts.Repair), phrase.Count(counts.Reject))
}
