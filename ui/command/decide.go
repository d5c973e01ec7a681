package command

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/safe"
)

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
	step := newStep(cmd)
	take := cmd.Flags().String("take", "", "take the `suggestion` with this number, or each record's first from this rule")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		decision, err := approval(cmd, *take)
		if err != nil {
			return err
		}
		outcome, err := step.decideOn(s, args, decision)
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
		return review.Approve(), nil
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
	return deciding(review.Discard(), &cobra.Command{
		Use:   "discard [RECORD...]",
		Short: "Leave records out of exports, but keep them",
		Example: `  seam discard 12 15
  seam discard --where 'state:open fault:refusal'`,
	})
}

func newReopenCommand() *cobra.Command {
	return deciding(review.Reopen(), &cobra.Command{
		Use:   "reopen [RECORD...]",
		Short: "Open records for review again",
		Example: `  seam reopen 12
  seam reopen --where rule:inner-quotes`,
	})
}

// deciding makes cmd take one decision on the records that it is given.
func deciding(decision review.Decision, cmd *cobra.Command) *cobra.Command {
	step := newStep(cmd)
	cmd.RunE = withStore(func(_ *cobra.Command, s *store.Store, args []string) error {
		_, err := step.decideOn(s, args, decision)
		return err
	})
	return cmd
}

func newNoteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "note [RECORD...] TEXT",
		Short: "Write a note on records",
		Long:  "Write a note on records, in place of any that they have. An empty TEXT removes it.",
		Example: `  seam note 42 'asked the vendor for the number'
  seam note --where fault:cut-off 'run again with a higher limit'`,
		Args: cobra.MinimumNArgs(1),
	}
	step := newStep(cmd)
	cmd.RunE = withStore(func(_ *cobra.Command, s *store.Store, args []string) error {
		last := len(args) - 1
		_, err := step.decideOn(s, args[:last], review.Note(args[last]))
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
			remark(cmd, "%s: %s", did, safe.Line(event.String()))
		}
		return err
	})
	return cmd
}
