package console

import (
	"errors"
	"time"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/listing"
	"github.com/seam/seam/ui/internal/phrase"
)

const (
	// recordsAhead is how many rows from the cursor on a lesson is applied to. As many again are the riskiest of the whole store.
	recordsAhead = 200
	// pause is how long the keys must have rested for the learner to go on.
	pause = 300 * time.Millisecond
	// rest lets the lessons that follow a run gather, as each run costs a second and leaves an event in the history.
	rest = 30 * time.Second
)

// learner teaches the reader what the reviewer corrects and overrules, and applies that to the records ahead.
// It works beside the keys, and writes only between them: never under a dialog, and never to a record whose choices are in view.
type learner struct {
	shell        *shell.Shell
	list         *listing.List
	isListInView func() bool
	isOff        bool

	// latest is the last Recent.Lesson that was read, and taught the one that the last run began with.
	latest, taught   int
	hasBegun, isBusy bool
}

// notice starts a run if there is a new lesson, or one has been undone.
func (l *learner) notice(lesson int) {
	if !l.hasBegun {
		l.taught, l.hasBegun = lesson, true
	}
	l.latest = lesson
	if l.latest != l.taught && !l.isBusy && !l.isOff {
		l.isBusy = true
		l.inPause(l.teach)
	}
}

// isUndisturbed reports whether the reviewer is in the list, and has done nothing since some number of inputs.
func (l *learner) isUndisturbed(inputs int) bool {
	return l.shell.Inputs == inputs && l.shell.Dialog == nil && l.shell.Blocking() == nil && l.shell.Beside() == nil && l.isListInView()
}

func (l *learner) inPause(do func()) {
	inputs := l.shell.Inputs
	l.shell.After(pause, func() {
		if l.isUndisturbed(inputs) {
			do()
		} else {
			l.inPause(do)
		}
	})
}

func (l *learner) teach() {
	sh, ahead := l.shell, l.list.Ahead(recordsAhead)
	l.taught = l.latest
	sh.Start("", func(work *shell.Task) (func(), error) {
		records, err := store.Read(work, sh.Store, func(t *store.Tx) (store.Selection, error) {
			return t.ByRisk(t.Select(t.Unchecked())).Slice(0, recordsAhead).Union(ahead), nil
		})
		if err == nil {
			records, err = learn.FromDecisions(work, sh.Store, records, sh.Config)
		}
		if err != nil || records.Len() == 0 {
			return l.end, err
		}
		return func() { l.inPause(func() { l.apply(records) }) }, nil
	})
}

// apply tries again in the next pause if a key, or someone else's change, comes between its plan and its write.
func (l *learner) apply(records store.Selection) {
	sh, inputs, inUse := l.shell, l.shell.Inputs, l.list.InUse()
	again := func() { l.inPause(func() { l.apply(records) }) }
	write := func(plan *store.Plan) {
		sh.Do("Saving", func(work *shell.Task) (func(), error) {
			err := sh.Store.Apply(work, plan)
			if errors.As(err, new(*store.ConflictError)) {
				return again, nil
			}
			return func() {
				l.tell(plan.Outcome)
				l.end()
				sh.Reload()
			}, err
		})
	}
	sh.Start("", func(work *shell.Task) (func(), error) {
		plan, err := learn.PlanUnasked(work, sh.Store, records.Without(inUse))
		if err != nil {
			return l.end, err
		}
		return func() {
			if l.isUndisturbed(inputs) {
				write(plan)
			} else {
				again()
			}
		}, nil
	})
}

func (l *learner) tell(outcome store.Outcome) {
	switch held, freed := outcome.Became(store.StateOpen), outcome.Became(store.StateApproved); {
	case held > 0:
		l.shell.Warn("What your decisions taught holds %s.", phrase.Plural(held, "more record"))
	case freed > 0:
		l.shell.Say("What your decisions taught frees %s.", phrase.Plural(freed, "held record"))
	}
}

func (l *learner) end() {
	l.shell.After(rest, func() {
		l.isBusy = false
		l.notice(l.latest)
	})
}
