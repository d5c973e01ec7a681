package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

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
--where. This sends each record's schema, source, response and faults to the host
that you name. No other command uses the network.

An answer is approved only if it changes nothing that was not at fault, and each
new value is in the source, an enum member or a boolean. Any other valid answer
becomes a suggestion. The run's approvals are one step of undo.

The key comes from OPENAI_API_KEY or ANTHROPIC_API_KEY. The host never comes from
seam.toml.`,
		Example: `  seam retry --dry-run --where fault:required
  seam retry --base-url http://localhost:11434/v1 --model llama3.2
  seam retry --provider anthropic --base-url https://api.anthropic.com --model NAME`,
		RunE: withStore(r.run),
	}
	flags, endpoint := cmd.Flags(), &r.options.Endpoint
	flags.StringVar(&endpoint.Provider, "provider", "", "`kind` of server: openai, for any compatible one, or anthropic (default $SEAM_PROVIDER, else openai)")
	flags.StringVar(&endpoint.BaseURL, "base-url", "", "`URL` of the server (default $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL)")
	flags.StringVar(&endpoint.Model, "model", "", "`name` of the model (default $SEAM_MODEL)")
	flags.DurationVar(&endpoint.Timeout, "timeout", provider.DefaultTimeout, "longest `time` for one request")
	flags.IntVar(&endpoint.MaxTokens, "max-tokens", provider.DefaultMaxTokens, "most `tokens` in one answer")
	flags.IntVar(&r.options.MaxAttempts, "max-attempts", reask.DefaultAttempts, "most `attempts` for a record, counted across runs")
	flags.IntVar(&r.options.MaxCalls, "max-calls", retry.DefaultMaxCalls, "most `calls` in this run")
	flags.IntVar(&r.options.Concurrency, "concurrency", retry.DefaultConcurrency, "most `calls` at once")
	addDryRunFlag(cmd, "print the prompts, and send nothing")
	addJSONFlag(cmd, "the summary as JSON")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "json")
	addWhereFlag(cmd)
	addConfigFlag(cmd)
	return cmd
}

func (r *retryCommand) run(cmd *cobra.Command, s *store.Store, args []string) error {
	if o := r.options; min(o.MaxAttempts, o.MaxCalls, o.Concurrency, o.Endpoint.MaxTokens) < 1 || o.Endpoint.Timeout <= 0 {
		return usageError(cmd, errors.New("--max-attempts, --max-calls, --max-tokens, --concurrency and --timeout must be more than 0"))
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
	r.options.Endpoint = provider.FromEnvironment(r.options.Endpoint)
	if r.options.Endpoint.BaseURL == "" || r.options.Endpoint.Model == "" {
		return usageError(cmd, errors.New("give --base-url URL and --model NAME; there is no default host or model"))
	}
	if err := r.options.Endpoint.Check(); err != nil {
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
	remark(cmd, "%s; nothing was sent", phrase.Plural(summary.Calls, "prompt"))
	remarkEach(cmd, "", summary.Remarks())
	return nil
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
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%w; the answers received are kept, and the same command goes on from here", context.Cause(ctx))
	case err == nil && summary.Failed > 0 && summary.Failed == summary.Calls-summary.Repeats:
		return errors.New("no call got an answer")
	default:
		return err
	}
}
