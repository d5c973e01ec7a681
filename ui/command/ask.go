package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input/paper"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/ui/internal/phrase"
)

type askCommand struct {
	options             retry.Options
	loading             loadFlags
	riskiest, batchFile string
}

func newAskCommand() *cobra.Command {
	var a askCommand
	cmd := &cobra.Command{
		Use:   "ask [RECORD...]",
		Short: "Ask a model about documents, for a first answer or a second",
		Long: `Ask a model about documents, and load each reply as an answer.

With --sources, it asks about each file in a folder that has no answer yet.

With --riskiest, --where or record numbers, it gets a second answer for stored
documents, and holds those whose answers differ. It sends the original request
if that is stored, or else the schema and the source, never the first answer.

The same command goes on after Ctrl-C, and asks about nothing twice. The key
comes from OPENAI_API_KEY or ANTHROPIC_API_KEY. There is no default host, and
none is taken from seam.toml.`,
		Example: `  seam ask --schema invoice.json --sources documents --dry-run
  seam ask --riskiest 25% --base-url http://localhost:11434/v1 --model llama3.2
  seam ask --riskiest 500 --model NAME --batch-file requests.jsonl`,
		RunE: a.run,
	}
	addCallFlags(cmd, &a.options)
	a.loading.engine = addEngineFlags(cmd)
	a.loading.input.registerSources(cmd)
	flags := cmd.Flags()
	flags.Lookup("sources").Usage = "`folder` of documents to ask about: text, PDF, email, HTML or .docx"
	flags.Lookup("no-schema").Hidden = true
	flags.StringVar(&a.riskiest, "riskiest", "", "ask about the riskiest `share`, such as 25%, or number of the documents, counting those asked about before")
	flags.IntVar(&a.options.MaxAnswers, "max-answers", retry.DefaultMaxAnswers, "most `answers` for a stored document, counting the first")
	flags.StringVar(&a.batchFile, "batch-file", "", "write the requests to a new `file` for the provider's batch API, and send nothing")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "batch-file")
	return cmd
}

func (a *askCommand) run(cmd *cobra.Command, args []string) error {
	if err := a.check(cmd, args); err != nil {
		return err
	}
	collectGarbageForStore()
	ctx, stop := interruptible(cmd)
	defer stop()
	if a.loading.input.sources != "" {
		return a.aboutFiles(ctx, cmd)
	}
	return a.aboutRecords(ctx, cmd, args)
}

// check finds the mistakes in the command itself, before a store is made or a call paid for.
func (a *askCommand) check(cmd *cobra.Command, args []string) error {
	given := func(names ...string) bool { return slices.ContainsFunc(names, cmd.Flags().Changed) }
	aboutRecords := len(args) > 0 || given("where", "riskiest")
	switch {
	case aboutRecords == (a.loading.input.sources != ""):
		return usageError(cmd, errors.New("give either --riskiest, --where or record numbers, for stored documents, or --sources, for new ones"))
	case aboutRecords && given("schema", "locale", "off", "trust"):
		return usageError(cmd, errors.New("a stored document is asked about under its own schema and settings; to choose by schema, give --where schema:NAME"))
	case given("no-schema"):
		return usageError(cmd, errors.New("asking needs a schema"))
	case given("batch-file") && a.batchFile == "":
		return usageError(cmd, errors.New("--batch-file is empty; name a new file"))
	}
	if err := checkLimits(cmd, a.options, a.options.MaxAnswers, "--max-answers"); err != nil {
		return err
	}
	if a.sends(cmd) {
		return completeEndpoint(cmd, &a.options.Endpoint)
	}
	a.options.Endpoint = provider.FromEnvironment(a.options.Endpoint)
	if a.batchFile != "" && a.options.Endpoint.Model == "" {
		return usageError(cmd, errors.New("give --model NAME; there is no default model"))
	}
	return nil
}

func (a *askCommand) sends(cmd *cobra.Command) bool { return !isDryRun(cmd) && a.batchFile == "" }

func parseRiskiest(text string) (retry.Riskiest, error) {
	if digits, isShare := strings.CutSuffix(text, "%"); isShare {
		if percent, err := strconv.ParseFloat(digits, 64); err == nil && 0 < percent && percent <= 100 {
			return retry.Riskiest{Percent: percent}, nil
		}
	} else if count, err := strconv.Atoi(text); err == nil && count > 0 {
		return retry.Riskiest{Count: count}, nil
	}
	return retry.Riskiest{}, fmt.Errorf("--riskiest %q: give a share such as 25%%, or a count such as 200", text)
}

func (a *askCommand) aboutRecords(ctx context.Context, cmd *cobra.Command, args []string) (err error) {
	var riskiest retry.Riskiest
	if cmd.Flag("riskiest").Changed {
		riskiest, err = parseRiskiest(a.riskiest)
		if err != nil {
			return err
		}
	}
	a.options.Recheck.Config, err = readConfig(cmd)
	if err != nil {
		return err
	}
	s, err := openStore(cmd)
	if err != nil {
		return err
	}
	var selection store.Selection
	if len(args) == 0 && !cmd.Flag("where").Changed {
		selection, err = selectWhere(cmd, s)
	} else {
		selection, err = selectRecords(cmd, s, args)
	}
	if err != nil {
		return err
	}
	documents, err := retry.AboutRecords(ctx, s, selection, riskiest, a.options)
	if err != nil {
		return err
	}
	return a.ask(ctx, cmd, s, documents)
}

func (a *askCommand) aboutFiles(ctx context.Context, cmd *cobra.Command) error {
	configFile, err := readConfig(cmd)
	if err != nil {
		return err
	}
	loading, err := a.loading.options(cmd, configFile, nil)
	if err != nil {
		return err
	}
	if loading.Profile.Schema == nil {
		return fmt.Errorf("asking needs a schema: give --schema, or set schema in %s", configFile.Path())
	}
	folder, err := paper.Open(loading.Input.Sources)
	if err != nil {
		return fmt.Errorf("--sources: %w", err)
	}
	defer folder.Close() //nolint:errcheck // it is only read
	var s *store.Store
	if _, missing := os.Stat(storePath(cmd)); missing == nil || a.sends(cmd) {
		s, err = openOrCreateStore(ctx, cmd, configFile)
		if err != nil {
			return err
		}
	}
	documents, err := retry.AboutFiles(ctx, s, folder, loading)
	if err != nil {
		return err
	}
	return a.ask(ctx, cmd, s, documents)
}

func (a *askCommand) ask(ctx context.Context, cmd *cobra.Command, s *store.Store, documents retry.Documents) error {
	switch {
	case isDryRun(cmd):
		return a.printPrompts(ctx, cmd, documents)
	case a.batchFile != "":
		return a.writeBatch(ctx, cmd, documents)
	}
	meter := newMeter(cmd, "asking "+a.options.Endpoint.Model)
	a.options.Progress = meter.show
	asked, err := retry.Ask(ctx, s, documents, a.options)
	meter.clear()
	if wantsJSON(cmd) {
		return runError(ctx, asked.Tally, errors.Join(err, printJSON(cmd, asked)))
	}
	for _, loaded := range asked.Loads {
		remarkEach(cmd, "", loaded.Remarks)
		reportLoad(cmd, a.options.Endpoint.Model, loaded)
	}
	for _, field := range asked.Unfounded {
		remark(cmd, "Warning: only %d of %d approved values of %s are in their sources, so the model may be inventing them. To hold the others, add it to in_source in seam.toml and run seam recheck.",
			field.InSource.Part, field.InSource.Whole, field.Path)
	}
	remark(cmd, "%s", asked.Cost())
	remarkEach(cmd, "", asked.Remarks())
	return runError(ctx, asked.Tally, err)
}

func (a *askCommand) printPrompts(ctx context.Context, cmd *cobra.Command, documents retry.Documents) error {
	p := newPage(cmd)
	tally, err := retry.Preview(ctx, documents, a.options, func(subject string, q reask.Question) {
		p.heading("About %s", subject)
		p.block(q.String())
	})
	if err := errors.Join(err, p.flush()); err != nil {
		return err
	}
	reportDryRun(cmd, tally)
	return nil
}

func (a *askCommand) writeBatch(ctx context.Context, cmd *cobra.Command, documents retry.Documents) error {
	tally, err := retry.WriteBatch(ctx, documents, a.options, a.batchFile)
	switch {
	case err != nil:
		return err
	case wantsJSON(cmd):
		return printJSON(cmd, tally)
	case tally.Calls == 0:
		remark(cmd, "There is nothing to ask, so %s was not written.", a.batchFile)
	default:
		same := "--schema"
		if a.loading.input.sources != "" {
			same += " and --sources"
		}
		remark(cmd, "Wrote %s to %s; nothing was sent. Give the results to seam load, with these documents' %s.", phrase.Plural(tally.Calls, "request"), a.batchFile, same)
	}
	remarkEach(cmd, "", tally.Remarks())
	return nil
}
