package command

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/phrase"
)

// shownRefusals is how many refusals are spelled out in text.
const shownRefusals = 10

const nothingMatched = "No records match, so nothing changed."

func addDryRunFlag(cmd *cobra.Command, help string) { cmd.Flags().Bool("dry-run", false, help) }

func isDryRun(cmd *cobra.Command) bool { return cmd.Flag("dry-run").Value.String() == "true" }

// addStepFlags gives --where, --dry-run and --json to a command that is one step of undo.
func addStepFlags(cmd *cobra.Command) {
	addWhereFlag(cmd)
	addDryRunFlag(cmd, "say what would change, and change nothing")
	addJSONFlag(cmd, "the outcome as one JSON object")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
}

// decideOn takes a decision on the records that args or --where name.
func decideOn(cmd *cobra.Command, s *store.Store, args []string, decision review.Decision) (store.Outcome, error) {
	selection, err := selectRecords(cmd, s, args)
	if err != nil {
		return store.Outcome{}, err
	}
	return decide(cmd, s, selection, decision)
}

func decide(cmd *cobra.Command, s *store.Store, selection store.Selection, decision review.Decision) (store.Outcome, error) {
	return runStep(cmd, s, summariseDecision, func(progress func(store.Progress)) (*store.Plan, error) {
		return review.Plan(cmd.Context(), s, selection, decision, progress)
	})
}

// A summariser words, as lines, the outcome of a step that matched some records.
type summariser func(outcome store.Outcome, dryRun bool) []string

// runStep plans a step, applies it unless this is a dry run, and reports its outcome.
func runStep(cmd *cobra.Command, s *store.Store, summarise summariser, makePlan func(func(store.Progress)) (*store.Plan, error)) (store.Outcome, error) {
	meter := newMeter(cmd, cmd.Name())
	plan, err := makePlan(meter.show)
	meter.clear()
	if err == nil && isDryRun(cmd) {
		err = s.Preview(cmd.Context(), plan)
	} else if err == nil {
		err = s.Apply(cmd.Context(), plan)
	}
	if err != nil {
		return store.Outcome{}, err
	}
	if wantsJSON(cmd) {
		return plan.Outcome, printJSON(cmd, plan.Outcome)
	}
	reportStep(cmd, plan.Outcome, summarise)
	return plan.Outcome, nil
}

func reportStep(cmd *cobra.Command, outcome store.Outcome, summarise summariser) {
	if outcome.Matched == 0 && outcome.Refused == 0 {
		remark(cmd, nothingMatched)
	} else if outcome.Matched > outcome.Refused {
		remarkEach(cmd, "", summarise(outcome, isDryRun(cmd)))
	}
	for _, other := range outcome.Overruled {
		remark(cmd, "This overrules %s on %s.", other.Name, phrase.Plural(other.Count, "record"))
	}
	if outcome.Despite > 0 {
		remark(cmd, "This overrules the doubts about %s.", phrase.Plural(outcome.Despite, "record"))
	}
	for _, move := range outcome.Others {
		remark(cmd, "This also moves %s from %s to %s, starting with record %d.", phrase.Plural(move.Count, "other record"), move.FromState, move.ToState, move.Examples[0])
	}
	shown := outcome.Refusals[:min(len(outcome.Refusals), shownRefusals)]
	for _, refusal := range shown {
		remark(cmd, "Refused record %d (%s): %s", refusal.Number, refusal.ID, refusal.Reason)
	}
	if more := outcome.Refused - len(shown); more > 0 {
		remark(cmd, "Refused %s more.", phrase.Count(more))
	}
	if outcome.RefusedForDoubts > 0 {
		remark(cmd, "Doubts keep %s open. To overrule them, give record numbers, or add has:doubt to the filter.", phrase.Plural(outcome.RefusedForDoubts, "record"))
	}
}

func summariseDecision(outcome store.Outcome, dryRun bool) []string {
	if outcome.Changed == 0 {
		return []string{fmt.Sprintf("Nothing changed in %s.", phrase.Plural(outcome.Matched, "record"))}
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
		{Name: "approved", Count: outcome.Approved},
		{Name: "open", Count: outcome.Open - outcome.Doubted},
		{Name: "open with a doubt", Count: outcome.Doubted},
		{Name: "discarded", Count: outcome.Discarded},
		{Name: "superseded", Count: outcome.Superseded},
	} {
		if state.Count > 0 {
			states = append(states, phrase.Count(state.Count)+" "+state.Name)
		}
	}
	return []string{fmt.Sprintf("%s %s: %s.", verb, records, strings.Join(states, ", "))}
}

func newApproveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve [RECORD...]",
		Short: "Approve records whose value is valid",
		Long: `Approve records whose data or edit is valid. Any other is refused, and the exit
status is then 1. With --take, approve each with one of its own suggestions.

A doubt is overruled only if you give the record's number, or a filter that asks
for doubted records, such as has:doubt or doubt:duplicate.`,
		Example: `  seam approve 12 15
  seam approve 42 --take 1
  seam approve --where fault:cut-off --take cut-off`,
	}
	addStepFlags(cmd)
	take := cmd.Flags().String("take", "", "take the `suggestion` with this number, or each record's first from this rule")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		decision, err := approval(cmd, *take)
		if err != nil {
			return err
		}
		outcome, err := decideOn(cmd, s, args, decision)
		if err == nil && outcome.Refused > 0 {
			return errFindings
		}
		return err
	})
	return cmd
}

func approval(cmd *cobra.Command, take string) (review.Decision, error) {
	switch {
	case cmd.Flag("take").Changed:
		return takeDecision(take)
	case cmd.Flag("where").Changed:
		where, err := whereFilter(cmd)
		return review.ApproveMatching(where), err
	default:
		return review.ApproveNamed(), nil
	}
}

func takeDecision(take string) (review.Decision, error) {
	if number, err := strconv.Atoi(take); err == nil && number > 0 {
		return review.Take(number - 1), nil
	}
	if _, known := engine.LookupRule(take); known || take == store.ByRetry {
		return review.TakeRule(take), nil
	}
	return review.Decision{}, fmt.Errorf("--take %q is neither a suggestion's number nor a rule; 'seam show' gives both", take)
}

func newDiscardCommand() *cobra.Command {
	return deciding(review.Discard(), review.DiscardMatching, &cobra.Command{
		Use:   "discard [RECORD...]",
		Short: "Leave records out of exports, but keep them",
		Long: `Leave records out of exports, but keep them. A later answer for the document of
a valid record is then held, unless the filter names only batches or models.`,
		Example: `  seam discard 12 15
  seam discard --where 'state:open fault:refusal'`,
	})
}

func newReopenCommand() *cobra.Command {
	return deciding(review.Reopen(), nil, &cobra.Command{
		Use:   "reopen [RECORD...]",
		Short: "Open records for review again",
		Example: `  seam reopen 12
  seam reopen --where rule:inner-quotes`,
	})
}

// deciding makes cmd take one decision on the records that it is given. matching, if not nil, gives that for a filter.
func deciding(named review.Decision, matching func(filter.Filter) review.Decision, cmd *cobra.Command) *cobra.Command {
	addStepFlags(cmd)
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		decision := named
		if matching != nil && cmd.Flag("where").Changed {
			where, err := whereFilter(cmd)
			if err != nil {
				return err
			}
			decision = matching(where)
		}
		_, err := decideOn(cmd, s, args, decision)
		return err
	})
	return cmd
}

func newNoteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "note [RECORD...] TEXT",
		Short: "Write a note on records",
		Long:  "Write a note on records, in place of any that they have.\nAn empty TEXT removes it.",
		Example: `  seam note 42 'asked the vendor for the number'
  seam note --where fault:cut-off 'run again with a higher limit'`,
		Args: cobra.MinimumNArgs(1),
	}
	addStepFlags(cmd)
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		last := len(args) - 1
		_, err := decideOn(cmd, s, args[:last], review.Note(args[last]))
		return err
	})
	return cmd
}

func newUndoCommand() *cobra.Command {
	return stepping((*store.Store).Undo, "Undid", &cobra.Command{
		Use:   "undo",
		Short: "Take back your latest decision",
		Long: `Take back your latest decision, made here or in the console, unless someone has
changed those records since. You are $SEAM_USER, else your login name.`,
		Example: "  seam undo",
	})
}

func newRedoCommand() *cobra.Command {
	return stepping((*store.Store).Redo, "Redid", &cobra.Command{
		Use:     "redo",
		Short:   "Make again the decision that you last undid",
		Example: "  seam redo",
	})
}

// stepping makes cmd move one step through the user's decisions.
func stepping(move func(*store.Store, context.Context) (store.Event, error), did string, cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		event, err := move(s, cmd.Context())
		if err == nil {
			remark(cmd, "%s: %s", did, event.String())
		}
		return err
	})
	return cmd
}
