package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/ui/internal/phrase"
)

// inputFlags are the flags that say how to read responses.
type inputFlags struct {
	raw       bool
	format    string
	encoding  string
	delimiter string
	sheet     string
	requests  []string
	sources   string
	fields    input.Fields
}

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.requests, "requests", nil, "a batch's input `file`, whose prompts become the sources; may be repeated")
	flagsUnder(cmd, layoutFlags, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.raw, "raw", false, "take each whole input as one response")
		flags.StringVar(&f.format, "input-format", "", "`format` of the input: jsonl, json, csv, tsv or sse")
		flags.StringVar(&f.encoding, "encoding", "", "`name` of the input's encoding, such as windows-1252 (default UTF-8)")
		flags.StringVar(&f.delimiter, "delimiter", "", "`character` between the cells of a table")
		flags.StringVar(&f.sheet, "sheet", "", "`name` or number of a workbook's sheet")
		flags.StringVar(&f.fields.Response, "response-field", "", "`name` or dotted path of the response; . is the whole object")
		flags.StringVar(&f.fields.ID, "id-field", "", "`name` or dotted path of the id")
		flags.StringVar(&f.fields.Model, "model-field", "", "`name` or dotted path of the model")
		flags.StringVar(&f.fields.Source, "source-field", "", "`name` or dotted path of the source")
		flags.StringVar(&f.fields.FinishReason, "finish-reason-field", "", "`name` or dotted path of the stop reason")
	})
}

// registerSources adds --sources, for the commands that test values.
func (f *inputFlags) registerSources(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.sources, "sources", "", "`folder` of the documents that the responses' ids or source column name: text, PDF, email, HTML or .docx")
	_ = cmd.MarkFlagDirname("sources") // the flag exists
}

// options checks the flags, and reads the files of --requests.
func (f *inputFlags) options(cmd *cobra.Command) (options input.Options, err error) {
	options = input.Options{Encoding: f.encoding, Sheet: f.sheet, Fields: f.fields, Sources: f.sources, Stdin: cmd.InOrStdin()}
	if cmd.Flags().Changed("sources") && f.sources == "" {
		return options, errors.New("--sources is empty; give the folder that holds the documents")
	}
	options.Format, err = input.ParseFormat(f.format)
	if err != nil {
		return options, err
	}
	if f.raw {
		if options.Format != "" && options.Format != input.Raw || f.fields != (input.Fields{}) {
			return options, errors.New("--raw takes the input as it is, so it cannot go with --input-format or a field flag")
		}
		options.Format = input.Raw
	}
	options.Delimiter, err = parseDelimiter(f.delimiter)
	if err != nil {
		return options, err
	}
	if len(f.requests) > 0 {
		options.Requests, err = input.ReadRequests(cmd.Context(), f.requests, f.encoding)
	}
	return options, err
}

func parseDelimiter(text string) (byte, error) {
	switch {
	case text == "":
		return 0, nil
	case text == "tab" || text == `\t`:
		return '\t', nil
	case len(text) > 1 || text[0] > '~' || text == `"` || text == " " || text == "\n" || text == "\r":
		return 0, fmt.Errorf(`--delimiter %q: give "tab" or one ASCII character, such as ; or |`, text)
	}
	return text[0], nil
}

// openInputs opens every input before any is judged, so that a mistyped name prints no results.
func openInputs(cmd *cobra.Command, options input.Options, paths []string) (_ []*input.Input, err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
		if readsTerminal(options.Stdin) {
			remark(cmd, "seam: reading standard input; end it with Ctrl-D, or name a file")
		}
	}
	inputs := make([]*input.Input, len(paths))
	for i, path := range paths {
		inputs[i], err = input.Open(path, options)
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// maxProblemsShown is how many unreadable lines of one input are also reported on standard error.
const maxProblemsShown = 5

// judgeInput is input.Judge for a command: it counts the responses, and says what could not be read.
func judgeInput[T any](cmd *cobra.Command, in *input.Input, judge *engine.Engine, add func(*T, *input.Item, *engine.Result), take func(T) error) (responses int, _ error) {
	unreadable := 0
	err := input.Judge(cmd.Context(), in, judge, add, func(chunk *input.Chunk[T]) error {
		for _, problem := range chunk.Unreadable {
			unreadable++
			if unreadable <= maxProblemsShown {
				remark(cmd, "seam: %s", problem.String())
			}
		}
		responses += chunk.Items
		return take(chunk.Out)
	})
	if err != nil {
		return 0, err
	}
	if more := unreadable - maxProblemsShown; more > 0 {
		remark(cmd, "seam: %s: %s could not be read", in.Name, phrase.Plural(more, "more line"))
	}
	remarkEach(cmd, "seam: ", in.Remarks())
	return responses, nil
}
