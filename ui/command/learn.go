package command

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/internal/phrase"
)

func newLearnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Learn from the records and your decisions, and apply that to all",
		Long: `Learn from the stored records and your decisions, and recheck every record that
nobody has decided, as one step of undo. A load applies only what it is sure of,
and only to its own records; this also asks about what is less sure.

It saves what is in force to seam.toml and seam.reader, so that 'seam check' and
the libraries can apply it with no store.`,
		Example: `  seam learn
  seam learn --yes
  seam learn --dry-run --where batch:3`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "take the sure proposals, and ask nothing")
	forget := cmd.Flags().Bool("forget", false, "remove the reader, and the expectations that loads have learned")
	addDryRunFlag(cmd, "list the proposals, and change nothing")
	addJSONFlag(cmd, "a line of JSON for each proposal, and change nothing")
	addWhereFlag(cmd)
	addConfigFlag(cmd)
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error { return runLearn(cmd, s, *yes, *forget) })
	cmd.MarkFlagsMutuallyExclusive("forget", "dry-run")
	cmd.MarkFlagsMutuallyExclusive("forget", "json")
	return cmd
}

func runLearn(cmd *cobra.Command, s *store.Store, yes, forget bool) error {
	configFile, err := readConfig(cmd)
	if err != nil {
		return err
	}
	selection, err := selectWhere(cmd, s)
	if err != nil {
		return err
	}
	surveys, err := learn.Run(cmd.Context(), s, selection, configFile, learn.FullSample)
	if err != nil {
		return err
	}
	if len(surveys) == 0 {
		remark(cmd, "There is nothing to learn from: no valid record was loaded with a schema.")
		return nil
	}
	if wantsJSON(cmd) {
		return printProposalsAsJSON(cmd, surveys)
	}
	if forget {
		meter := newMeter(cmd, "recheck")
		outcome, err := learn.Forget(cmd.Context(), s, surveys, meter.show)
		meter.clear()
		if err == nil {
			remarkEach(cmd, "", append(summariseRecheck(outcome, false), "The next load learns a new reader, unless seam.toml has learn = false."))
		}
		return err
	}
	var choices []learn.Choice
	asks := !yes && !isDryRun(cmd) && readsTerminal(cmd.InOrStdin())
	answers := asker{cmd: cmd, in: bufio.NewReader(cmd.InOrStdin())}
	for i := range surveys {
		choice := learn.Choice{Survey: &surveys[i], Proposals: surveys[i].Sure()}
		if asks {
			choice, err = answers.about(choice.Survey)
		} else {
			err = printOne(cmd, choice.Survey, writeProposals)
		}
		if err != nil {
			return err
		}
		choice.Teaches = true
		choices = append(choices, choice)
	}
	switch {
	case isDryRun(cmd):
	case asks || yes:
		return take(cmd, s, choices)
	default:
		remark(cmd, "Nothing changed. Give --yes to apply and save what is sure, or run this on a terminal to choose.")
	}
	return nil
}

func take(cmd *cobra.Command, s *store.Store, choices []learn.Choice) error {
	meter := newMeter(cmd, "recheck")
	outcome, err := learn.Take(cmd.Context(), s, choices, meter.show)
	meter.clear()
	if err != nil {
		return err
	}
	for _, choice := range choices {
		if expected := choice.Expectations().Split(); len(expected) > 0 {
			remark(cmd, "Saved %s to %s.", phrase.Plural(len(expected), "expectation"), choice.Survey.File())
		}
		if skills := choice.Survey.Skills; len(skills) > 0 {
			remark(cmd, "Saved the reader to %s. It %s.", choice.Survey.ReaderFile(), phrase.Skills(skills))
		}
	}
	remarkEach(cmd, "", summariseRecheck(outcome, false))
	if outcome.Doubted > 0 {
		remark(cmd, "'seam review --where has:doubt' opens those that are held.")
	}
	return nil
}

func describeSurvey(v *learn.Survey) string {
	text := schemaLabel(v.Schema) + ": " + phrase.Plural(v.Records, "valid record")
	if v.Sampled < v.Records {
		text += ", with counts estimated from " + phrase.Count(v.Sampled)
	}
	if len(v.Proposals) == 0 {
		return text + ", and no new expectation to propose."
	}
	return text + "."
}

func writeProposals(p *page, v *learn.Survey) {
	p.line("%s", describeSurvey(v))
	if len(v.Proposals) == 0 {
		return
	}
	t := p.table("SURE", ">MEET", ">HELD", "EXPECTATION")
	for _, proposal := range v.Proposals {
		sure := "no"
		if proposal.Sure {
			sure = "yes"
		}
		t.row(sure, phrase.Count(v.Estimate(proposal.Meet)), phrase.Count(v.Estimate(proposal.Held)), proposal.String())
		t.row("", "", "", "  "+proposal.Example)
	}
}

func printProposalsAsJSON(cmd *cobra.Command, surveys []learn.Survey) error {
	type line struct {
		Schema string `json:"schema"`
		propose.Proposal
		Records int `json:"records"`
		Sampled int `json:"sampled"`
	}
	var lines []line
	for _, v := range surveys {
		for _, p := range v.Proposals {
			p.Meet, p.Held = v.Estimate(p.Meet), v.Estimate(p.Held)
			lines = append(lines, line{v.Schema, p, v.Records, v.Sampled})
		}
	}
	return printJSON(cmd, lines...)
}

// asker puts proposals to the user.
type asker struct {
	cmd *cobra.Command
	in  *bufio.Reader
	// takesSure is set once the user has asked for no more questions.
	takesSure bool
}

func (a *asker) about(v *learn.Survey) (learn.Choice, error) {
	choice := learn.Choice{Survey: v}
	remark(a.cmd, "%s", describeSurvey(v))
	for _, p := range v.Proposals {
		takes := p.Sure
		if !a.takesSure {
			remarkEach(a.cmd, "", []string{"", p.String()})
			remark(a.cmd, "  %s meet it, and it would hold %s. For example, %s", phrase.Count(v.Estimate(p.Meet)), phrase.Count(v.Estimate(p.Held)), p.Example)
			var err error
			takes, err = a.ask(p.Sure)
			if err != nil {
				return choice, err
			}
		}
		if takes {
			choice.Proposals = append(choice.Proposals, p)
		} else if p.Sure {
			choice.Removed = choice.Removed.With(p.Expectations())
		}
	}
	return choice, nil
}

func (a *asker) ask(sure bool) (takes bool, _ error) {
	question := "  Take it? [Y/n, or s for all the sure ones]"
	if !sure {
		question = "  Those it would hold may be true. Take it? [y/N, or s for all the sure ones]"
	}
	for {
		answer, err := prompt(a.cmd, a.in, question)
		if err != nil {
			return false, errors.New("no answer was given, so nothing changed")
		}
		switch answer {
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		case "s":
			a.takesSure = true
			return sure, nil
		case "":
			return sure, nil
		}
	}
}
