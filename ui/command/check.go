package command

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/ui/safe"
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
answered as it arrives. The exit status is 1 if any response is a reject.`,
		Example: `  seam check --schema invoice responses.jsonl
  seam check --schema ticket.json --response-field reply log.csv
  echo '{"priority":"4",}' | seam check --raw --schema ticket.json`,
	}
	judging := addFilterFlags(cmd)
	var reading inputFlags
	reading.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		collectGarbageLess()
		judge, err := judging.engine()
		if err != nil {
			return err
		}
		inputs, err := openInputs(cmd, &reading, args)
		if err != nil {
			return err
		}
		var findings error
		for _, in := range inputs {
			if err := check(cmd, judge, in); errors.Is(err, errFindings) {
				findings = err
			} else if err != nil {
				return err
			}
		}
		return findings
	}
	return cmd
}

// filterFlags are the flags of the commands that judge without a store.
type filterFlags struct {
	*engineFlags
	fallback string
}

func addFilterFlags(cmd *cobra.Command) *filterFlags {
	f := &filterFlags{engineFlags: addEngineFlags(cmd)}
	cmd.Flags().StringVar(&f.fallback, "fallback", "", "JSON `file` with a valid value, which each reject gains as \"fallback\"")
	return f
}

func (f *filterFlags) engine() (*engine.Engine, error) {
	setup, err := f.setup()
	if err != nil {
		return nil, err
	}
	if f.cmd.Flags().Changed("fallback") {
		value, err := os.ReadFile(f.fallback)
		if err != nil {
			return nil, fmt.Errorf("--fallback: %w", err)
		}
		if setup.Settings.Fallback = bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\uFEFF"))); len(setup.Settings.Fallback) == 0 {
			return nil, fmt.Errorf("--fallback: %s is empty; it must hold one JSON value", f.fallback)
		}
	}
	return setup.Engine()
}

// openInputs opens every input before any is judged, so that a mistyped name prints no results.
func openInputs(cmd *cobra.Command, reading *inputFlags, paths []string) ([]*input.Input, error) {
	options, err := reading.options(cmd)
	if err != nil {
		return nil, err
	}
	options.SkipSources = true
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

// collectGarbageLess trades a few megabytes for time. Judging keeps almost nothing alive, so
// by default the collector would run after every few hundred responses.
func collectGarbageLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

// checked is the output for one chunk.
type checked struct {
	lines   *[]byte
	rejects bool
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
	c.rejects = c.rejects || result.Verdict == engine.Reject
}

func check(cmd *cobra.Command, judge *engine.Engine, in *input.Input) error {
	out := dataWriter(cmd)
	var findings error
	unreadable := 0
	err := input.Judge(cmd.Context(), in, judge, (*checked).add, func(chunk *input.Chunk[checked]) error {
		for _, problem := range chunk.Unreadable {
			if unreadable++; unreadable <= maxProblemsShown {
				remark(cmd, "seam: %s", safe.Line(problem.String()))
			}
		}
		if chunk.Out.rejects {
			findings = errFindings
		}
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
		return err
	}
	if more := unreadable - maxProblemsShown; more > 0 {
		remark(cmd, "seam: %s: %s could not be read", in.Name, counted(more, "more line"))
	}
	for _, message := range in.Remarks() {
		remark(cmd, "seam: %s", message)
	}
	return findings
}

// dataWriter returns standard output. On a terminal, whatever the terminal would obey is shown
// as a symbol, so each write must be whole characters.
func dataWriter(cmd *cobra.Command) io.Writer {
	if terminalWidth(cmd.OutOrStdout()) == 0 {
		return cmd.OutOrStdout()
	}
	return terminalWriter{cmd.OutOrStdout()}
}

type terminalWriter struct{ terminal io.Writer }

func (w terminalWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.terminal, safe.Text(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
