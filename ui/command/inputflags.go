package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store/input"
)

// inputFlags are the flags that say how to read responses.
type inputFlags struct {
	raw       bool
	format    string
	encoding  string
	delimiter string
	sheet     string
	requests  []string
	fields    input.Fields
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.raw, "raw", false, "take each whole input as one response")
	flags.StringVar(&f.format, "input-format", "", "`format` of the input, if it is not recognised: jsonl, json, csv, tsv or sse")
	flags.StringVar(&f.encoding, "encoding", "", "`name` of the input's encoding, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.delimiter, "delimiter", "", "`character` between the cells of a table, if it is not recognised")
	flags.StringVar(&f.sheet, "sheet", "", "`name` or number of a workbook's sheet, if several have a response column")
	flags.StringArrayVar(&f.requests, "requests", nil, "a batch's input `file`, whose prompts become the sources; may be repeated")
	flags.StringVar(&f.fields.Response, "response-field", "", "`name` or dotted path of the response; . is the whole object")
	flags.StringVar(&f.fields.ID, "id-field", "", "`name` or dotted path of the id")
	flags.StringVar(&f.fields.Model, "model-field", "", "`name` or dotted path of the model")
	flags.StringVar(&f.fields.Source, "source-field", "", "`name` or dotted path of the source")
	flags.StringVar(&f.fields.FinishReason, "finish-reason-field", "", "`name` or dotted path of the stop reason")
}

// options checks the flags, and reads the files of --requests.
func (f *inputFlags) options(cmd *cobra.Command) (options input.Options, err error) {
	options = input.Options{Encoding: f.encoding, Sheet: f.sheet, Fields: f.fields, Stdin: cmd.InOrStdin()}
	if options.Format, err = input.ParseFormat(f.format); err != nil {
		return options, err
	}
	if f.raw {
		if options.Format != "" && options.Format != input.Raw || f.fields != (input.Fields{}) {
			return options, errors.New("--raw takes the input as it is, so it cannot go with --input-format or a field flag")
		}
		options.Format = input.Raw
	}
	if options.Delimiter, err = parseDelimiter(f.delimiter); err != nil {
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
