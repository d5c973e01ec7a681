package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/compare"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/phrase"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Say which of two runs over the same documents is the better",
		Long: `Pair the records of two filters by document, and say which run is the better,
and in which fields. It judges what the models gave, so no review blurs it.

The truth is in the records that --truth selects, or else in those that a person
approved or found right in an audit. A reject is not right.

The exit status is 1 if B is the worse, so it can guard a change of prompt.`,
		Example: `  seam compare batch:1 batch:2
  seam compare model:small model:large --truth batch:3 --json`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	truth := cmd.Flags().String("truth", "", "the records that match this `filter` hold the true values")
	addJSONFlag(cmd, "one JSON object")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		var filters [3]filter.Filter
		for i, text := range append(args, *truth) {
			parsed, err := filter.Parse(text)
			if err != nil {
				return fmt.Errorf("%s: %w", text, err)
			}
			filters[i] = parsed
		}
		meter := newMeter(cmd, "compare")
		options := compare.Options{A: filters[0], B: filters[1], Progress: meter.show}
		if cmd.Flag("truth").Changed {
			options.Truth = &filters[2]
		}
		c, err := compare.Run(cmd.Context(), s, options)
		meter.clear()
		if err != nil {
			return err
		}
		err = printOne(cmd, c, func(p *page, c *compare.Comparison) { writeComparison(p, c, options) })
		if err != nil || c.Better == nil || *c.Better == "b" {
			return err
		}
		return errFindings
	})
	return cmd
}

// writeComparison ends with the conclusions, as the tables would push them off a small screen.
func writeComparison(p *page, c *compare.Comparison, options compare.Options) {
	sides := p.table("", "RUN", ">RECORDS", ">REJECT", ">DOUBTED", ">RIGHT")
	addSide := func(name string, run filter.Filter, side compare.Side) {
		right := "?"
		if c.Known > 0 {
			right = phrase.Count(side.Right) + " of " + phrase.Count(c.Known)
		}
		sides.row(name, run.String(), phrase.Count(side.Records), phrase.Count(side.Reject), phrase.Count(side.Doubted), right)
	}
	addSide("A", options.A, c.A)
	addSide("B", options.B, c.B)
	writeComparedFields(p, c)
	writeChanges(p, "FAULT OR DOUBT", c.Faults)
	writeChanges(p, "RULE", c.Rules)
	p.line("")
	for _, sentence := range conclusions(c, options) {
		p.paragraph(sentence)
	}
}

func conclusions(c *compare.Comparison, options compare.Options) (sentences []string) {
	evidence := fmt.Sprintf("Only A is right on %s, and only B on %s (%s).", phrase.Plural(c.A.OnlyRight, "document"), phrase.Count(c.B.OnlyRight), chance(c.P))
	switch {
	case c.Known == 0:
		sentences = append(sentences, "Neither run can be called the better, as the truth is known for no pair. Load it and give --truth, or check some records with 'seam audit'.")
	case c.Better == nil:
		sentences = append(sentences, "Neither run is shown to be the better.", evidence)
	default:
		winner := map[string]filter.Filter{"a": options.A, "b": options.B}[*c.Better]
		sentences = append(sentences, fmt.Sprintf("%s is the better: %s.", strings.ToUpper(*c.Better), winner), evidence)
	}
	switch withData := c.BetterWithData; {
	case withData != nil && (c.Better == nil || *c.Better != *withData):
		sentences = append(sentences, fmt.Sprintf("But where both have data, %s is the better. Its rejects count against it, and a setting may cure those.", strings.ToUpper(*withData)))
	case withData == nil && c.Better != nil:
		sentences = append(sentences, "That rests on rejects: where both have data, neither is shown to be the better.")
	}
	for _, path := range c.Paths {
		if f := c.Fields[path]; f.Better != nil {
			sentences = append(sentences, fmt.Sprintf("%s is better at %s (%s).", strings.ToUpper(*f.Better), pathLabel(path), chance(f.P)))
		}
	}
	scope := fmt.Sprintf("There are %s, and the truth is known for %s.", phrase.Plural(c.Paired, "pair"), phrase.Count(c.Known))
	if c.Conflicting > 0 {
		scope += fmt.Sprintf(" It is not for %s whose truths disagree.", phrase.Count(c.Conflicting))
	}
	if options.Truth == nil && c.Known > 0 && c.Known+c.Conflicting < c.Paired {
		scope += " Those must be a fair sample, as an audit's is."
	}
	if c.Known > 0 && c.A.Unsettled+c.B.Unsettled > 0 {
		scope += fmt.Sprintf(" Until they are reviewed, the test holds %s against A and %s against B that are rejected, doubted or found wrong.",
			phrase.Plural(c.A.Unsettled, "record"), phrase.Count(c.B.Unsettled))
	}
	if c.OtherDocument > 0 {
		scope += fmt.Sprintf(" It leaves out %s that the runs have for different documents.", phrase.Plural(c.OtherDocument, "id"))
	}
	if c.OtherSource > 0 {
		scope += fmt.Sprintf(" In %s the sources differ: check that an id means one document in both runs.", phrase.Count(c.OtherSource))
	}
	return append(sentences, scope)
}

func chance(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3f", p)
}

func writeComparedFields(p *page, c *compare.Comparison) {
	p.line("")
	shown := 3
	if c.Known > 0 {
		shown = 5
	}
	rows := p.table([]string{"FIELD", ">SAME", ">DIFFERENT", ">A RIGHT", ">B RIGHT"}[:shown]...)
	errors := p.section("ERRORS", "", ">MISSING", ">INVENTED", ">WRONG")
	addErrors := func(label, side string, e compare.Errors) {
		errors.row(label, side, phrase.Count(e.Missing), phrase.Count(e.Invented), phrase.Count(e.Wrong))
	}
	for _, path := range c.Paths {
		f := c.Fields[path]
		rows.row([]string{pathLabel(path), phrase.Count(f.Same), phrase.Count(f.Different), phrase.Count(f.ARight), phrase.Count(f.BRight)}[:shown]...)
		if f.AErrors != (compare.Errors{}) || f.BErrors != (compare.Errors{}) {
			addErrors(pathLabel(path), "A", f.AErrors)
			addErrors("", "B", f.BErrors)
		}
	}
}

func writeChanges(p *page, heading string, changes []compare.Change) {
	const mostShown = 10
	rows := p.section(heading, ">A", ">B", "")
	for _, change := range changes[:min(len(changes), mostShown)] {
		direction := "fell"
		if change.B > change.A {
			direction = "rose"
		}
		rows.row(change.Name, phrase.Count(change.A), phrase.Count(change.B), direction)
	}
	if len(changes) > mostShown {
		p.line("and %s more, which --json lists", phrase.Count(len(changes)-mostShown))
	}
}
