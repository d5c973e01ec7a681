package command

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/ui/internal/phrase"
)

const foundHelp = `add "found" to each record: where each of its values stands in its source`

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Judge responses in a pipeline, with no store",
		Long: `Judge responses without a store, and print a line of JSON for each, in input
order. It applies what 'seam learn' has saved, and learns nothing itself.

A FILE is anything that 'seam load' reads. With no FILE, or with -, standard
input is read, and each line is answered as it arrives.

The exit status is 1 if any response is a reject or has a doubt, or with
--allow, if more than that share are.`,
		Example: `  seam check --schema invoice responses.jsonl
  seam check --schema ticket.json --response-field reply log.csv
  seam check --schema invoice --sources documents --found responses.jsonl
  seam check --schema invoice --allow 2% responses.jsonl > /dev/null
  echo '{"priority":"4",}' | seam check --raw --schema ticket.json`,
	}
	judging := addStorelessFlags(cmd)
	var reading inputFlags
	reading.register(cmd)
	reading.registerSources(cmd)
	found := cmd.Flags().Bool("found", false, foundHelp)
	var allowed allowance
	cmd.Flags().Var(&allowed, "allow", "exit with 0 while rejects and doubts stay within this `share`, such as 2%; an empty input then fails")
	addClientFlag(judging.engineFlags, &reading)
	pack := cmd.Flags().Bool("pack", false, "with --client, print a first line that needs no files, and stop")
	cmd.Flag("pack").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if reading.sources == "" && !*found { // documents keep far more alive
			collectGarbageLess()
		}
		judge, err := judging.engine()
		if err != nil {
			return err
		}
		if *pack {
			return printPacked(judging.engineFlags)
		}
		options, err := reading.options(cmd)
		if err != nil {
			return err
		}
		options.Source = judging.source
		forClient := judging.client.Name != ""
		inputs, err := openInputs(cmd, options, args)
		if err != nil {
			return err
		}
		counts := make([]checkCount, len(inputs))
		for i, in := range inputs {
			counts[i], err = check(cmd, judge, in, *found, forClient)
			if err != nil {
				return err
			}
		}
		return allowed.judge(cmd, counts)
	}
	return cmd
}

// checked is the output for one chunk.
type checked struct {
	lines    *[]byte
	findings int
	// skipped names an expression for each time that it was skipped.
	skipped []string
	// lastLine is the line of the input that the last result is for.
	lastLine int
}

// lineBuffers have room for the results of a usual chunk, since growing one to that size makes four times as much garbage.
var lineBuffers = sync.Pool{New: func() any { return new(make([]byte, 0, 256<<10)) }}

// add writes a result's line, with more members after the result's own.
func (c *checked) add(item *input.Item, result *engine.Result, more []byte) {
	line := tree.AppendString(append(*c.lines, `{"id":`...), item.ID)
	if item.Model != "" {
		line = tree.AppendString(append(line, `,"model":`...), item.Model)
	}
	if item.FinishReason != "" {
		line = tree.AppendString(append(line, `,"finish_reason":`...), item.FinishReason)
	}
	if item.SourceName != "" {
		line = tree.AppendString(append(line, `,"source_file":`...), item.SourceName)
	}
	line = append(result.AppendMembers(append(line, ',')), more...)
	if item.Columns != nil {
		line = append(append(line, `,"columns":`...), item.Columns...)
	}
	line = append(line, '}', '\n')
	*c.lines, c.lastLine = line, item.Line
	if result.NeedsPerson() {
		c.findings++
	}
	c.skipped = append(c.skipped, result.Skipped...)
}

func check(cmd *cobra.Command, judge *engine.Engine, in *input.Input, withFound, forClient bool) (checkCount, error) {
	add := func(c *checked, item *input.Item, result *engine.Result) {
		var more []byte
		if withFound && result.Verdict != engine.Reject {
			more = source.AppendFound([]byte(`,"found":`), judge.Find(result.Data, item.Source))
		}
		if forClient && item.SourceName != "" {
			more = tree.AppendString(append(more, `,"source":`...), item.Source)
		}
		if c.lines == nil {
			c.lines = lineBuffers.Get().(*[]byte)
		}
		if forClient {
			*c.lines = startClientResult(*c.lines, result, item.Line == c.lastLine)
		}
		c.add(item, result, more)
	}
	out := dataWriter(cmd)
	findings, skips := 0, map[string]int{}
	responses, err := judgeInput(cmd, in, judge, add, func(chunk checked) error {
		for _, name := range chunk.skipped {
			skips[name]++
		}
		findings += chunk.findings
		if chunk.lines == nil {
			return nil
		}
		_, err := out.Write(*chunk.lines)
		*chunk.lines = (*chunk.lines)[:0]
		lineBuffers.Put(chunk.lines)
		return err
	})
	if err != nil {
		return checkCount{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(skips)) {
		remark(cmd, "seam: %s was skipped on %s, for want of a value that it reads", name, phrase.Plural(skips[name], "response"))
	}
	return checkCount{responses, findings}, nil
}

// checkCount is what check found in one input. A finding is a reject, or a value with a doubt.
type checkCount struct{ responses, findings int }

// allowance is the value of --allow. The zero value, for no flag, allows no finding.
type allowance struct {
	text    string
	percent *big.Rat
}

func (a *allowance) String() string { return a.text }

func (a *allowance) Type() string { return "share" }

// Set wants the sign, since a bare 0.5 could be half of the responses or one in two hundred.
func (a *allowance) Set(text string) error {
	figure, signed := strings.CutSuffix(text, "%")
	figure = strings.TrimSpace(figure)
	if strings.Trim(figure, "0123456789.") == "" && (signed || figure == "0") {
		if percent, ok := new(big.Rat).SetString(figure); ok && percent.Cmp(big.NewRat(100, 1)) <= 0 {
			a.text, a.percent = figure+"%", percent
			return nil
		}
	}
	return errors.New("give a share from 0% to 100%, with its sign, such as 2% or 0.5%")
}

// judge returns errFindings unless the inputs, taken together, are within the allowance.
func (a *allowance) judge(cmd *cobra.Command, counts []checkCount) error {
	var all checkCount
	anyEmpty := false
	for _, count := range counts {
		all.responses, all.findings = all.responses+count.responses, all.findings+count.findings
		anyEmpty = anyEmpty || count.responses == 0
	}
	switch {
	case a.percent == nil && all.findings == 0:
		return nil
	case a.percent == nil:
		return errFindings
	case anyEmpty:
		remark(cmd, "seam: an empty input fails --allow, since the job that should fill it may have broken")
		return errFindings
	}
	percent := big.NewRat(100*int64(all.findings), int64(all.responses))
	relation, verdict := "within", error(nil)
	if percent.Cmp(a.percent) > 0 {
		relation, verdict = "over", errFindings
	}
	remark(cmd, "Rejected or doubted: %s of %s (%s%%), which is %s the %s allowed.",
		phrase.Count(all.findings), phrase.Plural(all.responses, "response"), percent.FloatString(2), relation, a.text)
	return verdict
}
