package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/internal/phrase"
)

func newLearnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Propose expectations from the stored records, and hold those that fail them",
		Long: `Propose what nearly all of a schema's records have in common: values that are
copied from the source, sums that hold, dates that keep their order, and a key
that is unique. It needs no labels, and reads a sample.

On a terminal it asks about each proposal. Those that are taken are saved to
seam.toml, and the schema's records are rechecked as one step of undo. A record
that fails one is held with a doubt, for 'seam review'.`,
		Example: `  seam learn
  seam learn --yes
  seam learn --dry-run --where batch:3`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "take the sure proposals, and ask nothing")
	addDryRunFlag(cmd, "list the proposals, and change nothing")
	addJSONFlag(cmd, "a line of JSON for each proposal, and change nothing")
	addWhereFlag(cmd)
	addConfigFlag(cmd)
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error { return runLearn(cmd, s, *yes) })
	return cmd
}

func runLearn(cmd *cobra.Command, s *store.Store, yes bool) error {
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
	var choices []learn.Choice
	asks := !yes && !isDryRun(cmd) && readsTerminal(cmd.InOrStdin())
	answers := asker{cmd: cmd, in: bufio.NewReader(cmd.InOrStdin())}
	for i := range surveys {
		choice := learn.Choice{Survey: &surveys[i], Proposals: surveys[i].Sure()}
		if asks {
			choice.Proposals, err = answers.about(choice.Survey)
		} else {
			err = printOne(cmd, choice.Survey, writeProposals)
		}
		if err != nil {
			return err
		}
		if len(choice.Proposals) > 0 || choice.Survey.Unapplied && yes {
			choices = append(choices, choice)
		} else if choice.Survey.Unapplied {
			remark(cmd, "Some records were judged under other expectations than those in force. 'seam recheck' applies them.")
		}
	}
	switch {
	case len(choices) == 0 || isDryRun(cmd):
	case asks || yes:
		return take(cmd, s, choices)
	default:
		remark(cmd, "Nothing changed. Give --yes to take the sure proposals, or run this on a terminal to choose.")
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
	taken := 0
	for _, choice := range choices {
		taken += len(choice.Proposals)
	}
	if taken > 0 {
		remark(cmd, "Saved %s to %s.", phrase.Plural(taken, "expectation"), choices[0].Survey.File())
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
		return text + ", and nothing new to learn from them."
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

func (a *asker) about(v *learn.Survey) (taken []propose.Proposal, _ error) {
	remark(a.cmd, "%s", describeSurvey(v))
	for _, p := range v.Proposals {
		takes := p.Sure
		if !a.takesSure {
			remarkEach(a.cmd, "", []string{"", p.String()})
			remark(a.cmd, "  %s meet it, and it would hold %s. For example, %s", phrase.Count(v.Estimate(p.Meet)), phrase.Count(v.Estimate(p.Held)), p.Example)
			var err error
			takes, err = a.ask(p.Sure)
			if err != nil {
				return nil, err
			}
		}
		if takes {
			taken = append(taken, p)
		}
	}
	return taken, nil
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

// remarkOnLearning says what seam learn would do for a schema's records, of which some were just added.
// It is only advice, so it keeps quiet if it fails.
func remarkOnLearning(ctx context.Context, cmd *cobra.Command, s *store.Store, configFile *config.File, schemaName string, added int) {
	selection, err := s.Select(ctx, filter.Where(string(filter.Schema), schemaName))
	if err != nil || !learn.IsWorthALook(selection.Len(), added) {
		return
	}
	surveys, _ := learn.Run(ctx, s, selection, configFile, learn.QuickSample)
	for _, v := range surveys {
		sure := v.Sure()
		if len(sure) == 0 {
			continue
		}
		held := propose.HeldBy(sure)
		stake := fmt.Sprintf("would hold %s that may be false", phrase.Plural(v.Estimate(held), "record"))
		switch {
		case held == 0 && v.Sampled == v.Records:
			stake = "no record fails so far"
		case held == 0:
			stake = "no record in a sample fails"
		case v.Sampled < v.Records:
			stake = fmt.Sprintf("would hold about %s that may be false", phrase.Plural(v.Estimate(held), "record"))
		}
		remark(cmd, "'seam learn' has %s to propose, which %s.", phrase.Plural(len(sure), "expectation"), stake)
	}
}
