package command

import (
	"sync"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/safe"
)

// maxProblemsShown is how many unreadable lines of one input are also reported on standard error.
const maxProblemsShown = 5

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Judge responses without a store, and print one result per line",
		Long: `Judge responses without a store, and print one JSON result per response, in input order.

A FILE is JSON Lines, a JSON list, CSV, a provider's batch output or saved stream, or a folder
with one response per file. With no FILE, or with -, standard input is read, and each line is
answered as it arrives. The exit status is 1 if any response is a reject or has a doubt,
or with --allow, if more than that share are.`,
		Example: `  seam check --schema invoice responses.jsonl
  seam check --schema ticket.json --response-field reply log.csv
  seam check --schema invoice --allow 2% responses.jsonl > /dev/null
  echo '{"priority":"4",}' | seam check --raw --schema ticket.json`,
	}
	judging := addStorelessFlags(cmd)
	var reading inputFlags
	reading.register(cmd)
	var allowed allowance
	cmd.Flags().Var(&allowed, "allow", "exit with 0 while rejects and doubts stay within this `share`, such as 2%; an empty input then fails")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		collectGarbageLess()
		judge, err := judging.engine()
		if err != nil {
			return err
		}
		inputs, err := openInputs(cmd, &reading, judging.source, args)
		if err != nil {
			return err
		}
		counts := make([]checkCount, len(inputs))
		for i, in := range inputs {
			if counts[i], err = check(cmd, judge, in); err != nil {
				return err
			}
		}
		return allowed.judge(cmd, counts)
	}
	return cmd
}

// openInputs opens every input before any is judged, so that a mistyped name prints no results.
func openInputs(cmd *cobra.Command, reading *inputFlags, source string, paths []string) ([]*input.Input, error) {
	options, err := reading.options(cmd)
	if err != nil {
		return nil, err
	}
	options.Source, options.SkipSources = source, true
	if len(paths) == 0 {
		paths = []string{"-"}
		if readsTerminal(options.Stdin) {
			remark(cmd, "seam: reading standard input; end it with Ctrl-D, or name a file")
		}
	}
	inputs := make([]*input.Input, len(paths))
	for i, path := range paths {
		if inputs[i], err = input.Open(path, options); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// checked is the output for one chunk.
type checked struct {
	lines    *[]byte
	findings int
	skipped  skips
}

var lineBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *checked) add(item *input.Item, result *engine.Result) {
	if c.lines == nil {
		c.lines = lineBuffers.Get().(*[]byte)
	}
	line := tree.AppendString(append(*c.lines, `{"id":`...), item.ID)
	if item.Model != "" {
		line = tree.AppendString(append(line, `,"model":`...), item.Model)
	}
	if item.FinishReason != "" {
		line = tree.AppendString(append(line, `,"finish_reason":`...), item.FinishReason)
	}
	line = result.AppendMembers(append(line, ','))
	if item.Columns != nil {
		line = append(append(line, `,"columns":`...), item.Columns...)
	}
	line = append(line, '}', '\n')
	*c.lines = line
	if result.NeedsPerson() {
		c.findings++
	}
	for _, name := range result.Skipped {
		c.skipped.add(name, 1)
	}
}

func check(cmd *cobra.Command, judge *engine.Engine, in *input.Input) (checkCount, error) {
	out := dataWriter(cmd)
	var count checkCount
	var skipped skips
	reading := inputReport{cmd: cmd, in: in}
	err := input.Judge(cmd.Context(), in, judge, (*checked).add, func(chunk *input.Chunk[checked]) error {
		reading.add(chunk.Unreadable)
		for name, times := range chunk.Out.skipped {
			skipped.add(name, times)
		}
		count.responses += chunk.Items
		count.findings += chunk.Out.findings
		lines := chunk.Out.lines
		if lines == nil {
			return nil
		}
		_, err := out.Write(*lines)
		*lines = (*lines)[:0]
		lineBuffers.Put(lines)
		return err
	})
	if err != nil {
		return count, err
	}
	reading.end()
	skipped.report(cmd)
	return count, nil
}

// inputReport tells the user what could not be read in one input.
type inputReport struct {
	cmd        *cobra.Command
	in         *input.Input
	unreadable int
}

func (r *inputReport) add(problems []input.Problem) {
	for _, problem := range problems {
		if r.unreadable++; r.unreadable <= maxProblemsShown {
			remark(r.cmd, "seam: %s", safe.Line(problem.String()))
		}
	}
}

func (r *inputReport) end() {
	if more := r.unreadable - maxProblemsShown; more > 0 {
		remark(r.cmd, "seam: %s: %s could not be read", r.in.Name, phrase.Plural(more, "more line"))
	}
	for _, message := range r.in.Remarks() {
		remark(r.cmd, "seam: %s", safe.Line(message))
	}
}
