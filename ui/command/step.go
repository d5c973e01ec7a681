package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/safe"
)

// shownRefusals is how many refusals are spelled out in text.
const shownRefusals = 10

const nothingMatched = "No records match, so nothing changed."

// step runs a command that is one step of undo, and reports its outcome.
type step struct {
	cmd            *cobra.Command
	dryRun, asJSON *bool
	// summarise words the outcome of a step that matched some records.
	summarise func(outcome store.Outcome, dryRun bool) string
}

// newStep gives cmd --where, --dry-run and --json.
func newStep(cmd *cobra.Command) step {
	addWhereFlag(cmd)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	return step{
		cmd:       cmd,
		dryRun:    cmd.Flags().Bool("dry-run", false, "say what would change, and change nothing"),
		asJSON:    addJSONFlag(cmd, "the outcome as one JSON object"),
		summarise: summariseDecision,
	}
}

// decideOn takes a decision on the records that args or --where name.
func (t step) decideOn(s *store.Store, args []string, decision review.Decision) (store.Outcome, error) {
	selection, err := selectRecords(t.cmd, s, args)
	if err != nil {
		return store.Outcome{}, err
	}
	return t.decide(s, selection, decision)
}

func (t step) decide(s *store.Store, selection store.Selection, decision review.Decision) (store.Outcome, error) {
	return t.run(s, func(progress func(store.Progress)) (*store.Plan, error) {
		return review.Plan(t.cmd.Context(), s, selection, decision, progress)
	})
}

func (t step) run(s *store.Store, makePlan func(func(store.Progress)) (*store.Plan, error)) (store.Outcome, error) {
	meter := newMeter(t.cmd, t.cmd.Name())
	plan, err := makePlan(meter.show)
	meter.clear()
	if err == nil && !*t.dryRun {
		err = s.Apply(t.cmd.Context(), plan)
	}
	if err != nil {
		return store.Outcome{}, err
	}
	if *t.asJSON {
		return plan.Outcome, printJSON(t.cmd, plan.Outcome)
	}
	t.report(plan.Outcome)
	return plan.Outcome, nil
}

func (t step) report(outcome store.Outcome) {
	if outcome.Matched == 0 && outcome.Refused == 0 {
		remark(t.cmd, nothingMatched)
	} else if outcome.Matched > outcome.Refused {
		remark(t.cmd, "%s", t.summarise(outcome, *t.dryRun))
	}
	for _, other := range outcome.Overruled {
		remark(t.cmd, "This overrules %s on %s.", safe.Line(other.Name), phrase.Plural(other.Count, "record"))
	}
	if outcome.Despite > 0 {
		remark(t.cmd, "This overrules the doubts about %s.", phrase.Plural(outcome.Despite, "record"))
	}
	for _, move := range outcome.Others {
		remark(t.cmd, "This also moves %s from %s to %s, starting with record %d.", phrase.Plural(move.Count, "other record"), move.FromState, move.ToState, move.Examples[0])
	}
	shown := outcome.Refusals[:min(len(outcome.Refusals), shownRefusals)]
	for _, refusal := range shown {
		remark(t.cmd, "Refused record %d (%s): %s", refusal.Number, safe.Line(refusal.ID), safe.Line(refusal.Reason))
	}
	if more := outcome.Refused - len(shown); more > 0 {
		remark(t.cmd, "Refused %s more.", phrase.Count(more))
	}
	if outcome.RefusedForDoubts > 0 {
		remark(t.cmd, "Doubts keep %s open. To overrule them, give record numbers, or add has:doubt to the filter.", phrase.Plural(outcome.RefusedForDoubts, "record"))
	}
}

func summariseDecision(outcome store.Outcome, dryRun bool) string {
	if outcome.Changed == 0 {
		return fmt.Sprintf("Nothing changed in %s.", phrase.Plural(outcome.Matched, "record"))
	}
	verb, records := "Changed", phrase.Plural(outcome.Matched, "record")
	if dryRun {
		verb = "Would change"
	}
	if outcome.Changed < outcome.Matched {
		records = phrase.Count(outcome.Changed) + " of " + records
	}
	var states []string
	for _, state := range []store.Count{
		{Name: "approved", Count: outcome.Approved}, {Name: "open", Count: outcome.Open - outcome.Doubted}, {Name: "open with a doubt", Count: outcome.Doubted},
		{Name: "discarded", Count: outcome.Discarded},
		{Name: "superseded", Count: outcome.Superseded},
	} {
		if state.Count > 0 {
			states = append(states, phrase.Count(state.Count)+" "+state.Name)
		}
	}
	return fmt.Sprintf("%s %s: %s.", verb, records, strings.Join(states, ", "))
}
