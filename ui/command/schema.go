package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/draft"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/ui/internal/phrase"
)

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [FILE...]",
		Short: "Draft a JSON Schema from responses",
		Long: `Print a JSON Schema for what most of the responses give: types, required keys,
nullable fields, dates and other formats, and enums. A FILE is anything that
'seam load' reads.

What only a few give, such as a quoted total or a stray key, is taken for the
model's slip, and is listed on standard error. Read that list: a rare value may
be a true one.`,
		Example: `  seam schema responses.jsonl > order.json
  seam review --schema order.json responses.jsonl`,
	}
	var reading inputFlags
	reading.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := reading.options(cmd)
		if err != nil {
			return err
		}
		options.Fields.Source = "none" // a draft needs no source, and so no folder of them
		inputs, err := openInputs(cmd, options, args)
		if err != nil {
			return err
		}
		sample, responses, err := sampleValues(cmd, inputs)
		if err != nil {
			return err
		}
		drafted, err := sample.Draft()
		if errors.Is(err, draft.ErrNoValues) && responses > 0 {
			return fmt.Errorf("%w; seam check --no-schema says why", err)
		}
		if err != nil {
			return err
		}
		if _, err := dataWriter(cmd).Write(drafted.Schema); err != nil {
			return err
		}
		remark(cmd, "Drafted from %s of %s.", phrase.Count(drafted.Used), phrase.Plural(responses, "response"))
		listSlips(cmd, drafted.Slips)
		return nil
	}
	return cmd
}

// sampleValues takes the value of each response that passes without a schema, and counts all responses.
func sampleValues(cmd *cobra.Command, inputs []*input.Input) (sample *draft.Sample, responses int, err error) {
	syntaxOnly, err := engine.New(nil, engine.Settings{})
	if err != nil {
		return nil, 0, err
	}
	sample = new(draft.Sample)
	keep := func(values *[]string, _ *input.Item, result *engine.Result) {
		if result.Verdict != engine.Reject {
			*values = append(*values, string(result.Data))
		}
	}
	for _, in := range inputs {
		count, err := judgeInput(cmd, in, syntaxOnly, keep, func(values []string) error {
			for _, value := range values {
				sample.Add(value)
			}
			return nil
		})
		if err != nil {
			return nil, 0, err
		}
		responses += count
	}
	return sample, responses, nil
}

func listSlips(cmd *cobra.Command, slips []draft.Slip) {
	const maxShown, maxExample = 30, 40
	if len(slips) > 0 {
		remark(cmd, "Left out as the model's slips; add any that are right:")
	}
	for _, slip := range slips[:min(len(slips), maxShown)] {
		line := cmp.Or(slip.Path, "the whole value") + ": " + slip.Problem
		examples := make([]string, len(slip.Examples))
		for i, example := range slip.Examples {
			examples[i] = fmt.Sprintf("%.*s", maxExample, example)
			if examples[i] != example {
				examples[i] += "…"
			}
		}
		if len(examples) > 0 {
			line += " (" + strings.Join(examples, ", ") + ")"
		}
		remark(cmd, "%s%s", phrase.Padded(slip.Count), line)
	}
	if more := len(slips) - maxShown; more > 0 {
		remark(cmd, "and %s", phrase.Plural(more, "rarer kind"))
	}
}
