package dialog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// Verb is a decision as the user is asked about it and told of it.
type Verb struct {
	Decision review.Decision
	// Do and Done are as in "Approve" and "Approved".
	Do, Done string
}

// The decisions on a record's state.
var (
	Approve = Verb{review.Approve(), "Approve", "Approved"}
	Discard = Verb{review.Discard(), "Discard", "Discarded"}
	Reopen  = Verb{review.Reopen(), "Reopen", "Reopened"}
)

// Decide makes a decision, and then calls done. It asks first if there is more than one
// record, or if it would overrule someone.
func Decide(sh *shell.Shell, subject shell.Subject, verb Verb, done func()) {
	selection, name := subject.Records, subject.Name
	sh.Do("Checking each record", func(work *shell.Task) (func(), error) {
		plan, err := review.Plan(work, sh.Store, selection, verb.Decision, work.Report)
		asksFirst := err == nil && (selection.Len() > 1 || len(plan.Outcome.Overruled) > 0)
		if asksFirst {
			err = sh.Store.Preview(work, plan)
		}
		if err != nil {
			return sh.Reload, err
		}
		outcome := plan.Outcome
		apply := func() {
			Apply(sh, plan, func() {
				if selection.Len() > 1 {
					name = phrase.Plural(outcome.Changed, "record")
				}
				sh.Say("%s %s%s. u undoes it.", verb.Done, name, besides(plan.Outcome))
				done()
			})
		}
		return func() {
			switch {
			case outcome.Changed == 0 && outcome.Refused > 0:
				sh.Warn("Cannot %s %s: %s", strings.ToLower(verb.Do), name, outcome.Refusals[0].Reason)
			case outcome.Changed == 0:
				sh.Warn("%s already: %s.", verb.Done, name)
			case !asksFirst:
				apply()
			default:
				body := decisionPreview(verb, selection.Len(), outcome)
				(&Confirm{Shell: sh, Title: verb.Do + " " + name + "?", Body: body, Verb: strings.ToLower(verb.Do), Yes: apply}).Open()
			}
		}, nil
	})
}

// Note asks for a note on some records, starting from the one before, and saves it.
func Note(sh *shell.Shell, subject shell.Subject, before string) {
	note := Input{Label: "Note", Help: "An empty note removes it."}.With(before)
	form := &Form{Shell: sh, Title: "Note", About: "On " + subject.Name + ".", Inputs: []*Input{note}, Verb: "save"}
	form.Submit = func() {
		sh.Close()
		Decide(sh, subject, Verb{Decision: review.Note(note.Value()), Do: "Annotate", Done: "Annotated"}, func() {})
	}
	form.Unfinished = func(ctx context.Context) error { // on one record only, as nobody is there to confirm more
		first, err := sh.Store.SelectNumbers(ctx, subject.Records.At(0))
		if err == nil && note.Value() != "" && note.Value() != before {
			_, err = review.Decide(ctx, sh.Store, first, review.Note(note.Value()))
		}
		return err
	}
	form.Open()
}

func decisionPreview(verb Verb, selected int, outcome store.Outcome) []paint.Line {
	body := Tally(nil, outcome.Changed, paint.Good, "will be "+strings.ToLower(verb.Done))
	body = Tally(body, selected-outcome.Changed-outcome.Refused, paint.Muted, strings.ToLower(verb.Done)+" already")
	return Cautions(Tally(body, outcome.Despite, paint.Warn, "of them in spite of their doubts"), outcome)
}

// besides says what a decision did beyond its records' states.
func besides(outcome store.Outcome) (text string) {
	if outcome.Despite > 0 && len(outcome.Others) == 0 { // to settle a document is not to overrule it
		text = ", in spite of the doubts"
	}
	moved := map[store.State]int{}
	for _, move := range outcome.Others {
		moved[move.ToState] += move.Count
	}
	for _, state := range slices.Sorted(maps.Keys(moved)) {
		text += fmt.Sprintf("; %s %s", phrase.Plural(moved[state], "other"), state)
	}
	return text
}

// Cautions adds to a preview the records that a plan leaves out or takes along, and whom it overrules.
func Cautions(body []paint.Line, outcome store.Outcome) []paint.Line {
	if outcome.Refused > 0 {
		first := outcome.Refusals[0]
		body = Tally(body, outcome.Refused, paint.Bad, fmt.Sprintf("will be left alone, such as %s: %s", first.ID, first.Reason))
	}
	for _, move := range outcome.Others {
		body = Tally(body, move.Count, paint.Warn, fmt.Sprintf("besides, as duplicates or other answers: %s → %s", move.FromState, move.ToState))
	}
	for _, other := range outcome.Overruled {
		body = Tally(body, other.Count, paint.Warn, "decided by "+other.Name+", whom this overrules")
	}
	return body
}

// Tally adds a count and its meaning to a preview, unless it is zero.
func Tally(body []paint.Line, count int, ink paint.Style, meaning string) []paint.Line {
	if count <= 0 {
		return body
	}
	return append(body, paint.In(ink|paint.Bold, phrase.Padded(count)).Add(paint.Plain, meaning))
}

// Apply writes a plan, calls done, and shows the store as it then is.
func Apply(sh *shell.Shell, plan *store.Plan, done func()) {
	sh.Do("Saving", func(work *shell.Task) (func(), error) {
		err := sh.Store.Apply(work, plan)
		if errors.As(err, new(*store.ConflictError)) {
			return sh.Reload, err
		}
		if err != nil {
			return nil, err
		}
		return func() {
			done()
			sh.Reload()
		}, nil
	})
}
