package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/ui/internal/phrase"
)

type retryCommand struct{ options retry.Options }

func newRetryCommand() *cobra.Command {
	var r retryCommand
	cmd := &cobra.Command{
		Use:   "retry [RECORD...]",
		Short: "Ask a model to correct open records",
		Long: `Ask a model to correct open records: all of them, or those given by number or
--where. This sends each record's schema, source, response and faults to the
host that you name. Only this and seam ask use the network.

An answer is approved only if it changes nothing that was not at fault, and each
new value is in the source, an enum member or a boolean. Any other valid answer
becomes a suggestion. The run's approvals are one step of undo.

The key comes from OPENAI_API_KEY or ANTHROPIC_API_KEY. The host never comes
from seam.toml.`,
		Example: `  seam retry --dry-run --where fault:required
  seam retry --base-url http://localhost:11434/v1 --model llama3.2
  seam retry --provider anthropic --base-url URL --model NAME --max-calls 50`,
		RunE: withStore(r.run),
	}
	addCallFlags(cmd, &r.options)
	cmd.Flags().IntVar(&r.options.MaxAttempts, "max-attempts", reask.DefaultAttempts, "most `attempts` for a record, counted across runs")
	addConfigFlag(cmd)
	return cmd
}

func (r *retryCommand) run(cmd *cobra.Command, s *store.Store, args []string) error {
	if err := checkLimits(cmd, r.options, r.options.MaxAttempts, "--max-attempts"); err != nil {
		return err
	}
	selection, err := selectForRetry(cmd, s, args)
	if err != nil {
		return err
	}
	configFile, err := readConfig(cmd)
	if err != nil {
		return err
	}
	r.options.Recheck.Config = configFile
	if isDryRun(cmd) {
		return r.printPrompts(cmd, s, selection)
	}
	if err := completeEndpoint(cmd, &r.options.Endpoint); err != nil {
		return err
	}
	return r.ask(cmd, s, selection)
}

func selectForRetry(cmd *cobra.Command, s *store.Store, args []string) (store.Selection, error) {
	if len(args) == 0 && !cmd.Flag("where").Changed {
		return s.Select(cmd.Context(), filter.Where("state", string(store.StateOpen)))
	}
	return selectRecords(cmd, s, args)
}

func (r *retryCommand) printPrompts(cmd *cobra.Command, s *store.Store, selection store.Selection) error {
	p := newPage(cmd)
	summary, err := retry.DryRun(cmd.Context(), s, selection, r.options, func(record *store.Record, prompt string) {
		p.heading("Record %d  %s", record.Number, record.ID)
		p.block(prompt)
	})
	if err := errors.Join(err, p.flush()); err != nil {
		return err
	}
	reportDryRun(cmd, summary.Tally)
	return nil
}

func reportDryRun(cmd *cobra.Command, tally retry.Tally) {
	remark(cmd, "%s; nothing was sent", phrase.Plural(tally.Calls, "prompt"))
	remarkEach(cmd, "", tally.Remarks())
}

func (r *retryCommand) ask(cmd *cobra.Command, s *store.Store, selection store.Selection) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	meter := newMeter(cmd, "asking "+r.options.Endpoint.Model)
	r.options.Progress = meter.show
	summary, err := retry.Run(ctx, s, selection, r.options)
	meter.clear()
	if wantsJSON(cmd) {
		err = errors.Join(err, printJSON(cmd, summary))
	} else {
		remark(cmd, "%s", summary)
		remarkEach(cmd, "", summary.Remarks())
	}
	return runError(ctx, summary.Tally, err)
}

// addCallFlags gives cmd the flags that retry and ask share.
func addCallFlags(cmd *cobra.Command, options *retry.Options) {
	flagsUnder(cmd, endpointFlags, func(flags *pflag.FlagSet) {
		endpoint := &options.Endpoint
		flags.StringVar(&endpoint.Provider, "provider", "", "`kind` of server: openai, for any compatible one, or anthropic (default $SEAM_PROVIDER, else openai)")
		flags.StringVar(&endpoint.BaseURL, "base-url", "", "`URL` of the server (default $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL)")
		flags.StringVar(&endpoint.Model, "model", "", "`name` of the model (default $SEAM_MODEL)")
		flags.DurationVar(&endpoint.Timeout, "timeout", provider.DefaultTimeout, "longest `time` for one request")
		flags.IntVar(&endpoint.MaxTokens, "max-tokens", provider.DefaultMaxTokens, "most `tokens` in one answer")
		flags.IntVar(&options.Concurrency, "concurrency", retry.DefaultConcurrency, "most `calls` at once")
		flags.BoolVar(&endpoint.Constrain, "constrain", false, "have the server hold each answer to the schema")
	})
	cmd.Flags().IntVar(&options.MaxCalls, "max-calls", retry.DefaultMaxCalls, "most `calls` in this run")
	addDryRunFlag(cmd, "print the prompts, and send nothing")
	addJSONFlag(cmd, "the summary as JSON")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "json")
	addWhereFlag(cmd)
}

// checkLimits checks the shared limits, and a command's own.
func checkLimits(cmd *cobra.Command, o retry.Options, own int, ownFlag string) error {
	if min(own, o.MaxCalls, o.Concurrency, o.Endpoint.MaxTokens) < 1 || o.Endpoint.Timeout <= 0 {
		return usageError(cmd, errors.New(ownFlag+", --max-calls, --max-tokens, --concurrency and --timeout must be more than 0"))
	}
	return nil
}

// completeEndpoint fills in an endpoint from the environment, and checks it.
func completeEndpoint(cmd *cobra.Command, endpoint *provider.Endpoint) error {
	*endpoint = provider.FromEnvironment(*endpoint)
	if endpoint.BaseURL == "" || endpoint.Model == "" {
		return usageError(cmd, errors.New("give --base-url URL and --model NAME; there is no default host or model"))
	}
	return endpoint.Check()
}

// runError returns the error of a command whose calls ended with err.
func runError(ctx context.Context, tally retry.Tally, err error) error {
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%w; the answers received are kept, and the same command goes on from here", context.Cause(ctx))
	case err == nil && tally.Failed > 0 && tally.Failed == tally.Calls-tally.Repeats:
		return errors.New("no call got an answer")
	default:
		return err
	}
}
