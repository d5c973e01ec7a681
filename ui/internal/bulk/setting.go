package bulk

import (
	"fmt"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
)

// Setting is a locale, or else a suggesting rule to trust.
type Setting struct{ Locale, Trust string }

func (s Setting) String() string {
	if s.Locale != "" {
		return "set the locale to " + s.Locale
	}
	return "trust the rule " + s.Trust
}

func (s Setting) over(profile store.Profile) (engine.Settings, error) {
	overrides := schemas.Overrides{Locale: &s.Locale}
	if s.Locale == "" {
		overrides = schemas.Overrides{Trust: new(append(slices.Clone(profile.Settings.Trust), s.Trust))}
	}
	return overrides.Over(profile.Settings), nil
}

func (s Setting) save(config *schemas.Config, schemaName string) error {
	if s.Locale != "" {
		return config.SetLocale(schemaName, s.Locale)
	}
	return config.Trust(schemaName, s.Trust)
}

// Try previews judging again, under a setting, the open records that share a record's schema.
// If the user agrees, it applies that and calls done.
func (s Setting) Try(sh *shell.Shell, record *store.Record, done func()) {
	sh.Do("Judging the open records again", func(work *shell.Task) (func(), error) {
		peers, schemaName, err := peersOf(work, sh, record)
		if err != nil {
			return nil, err
		}
		plan, err := sh.Store.PlanRecheck(work, peers, store.RecheckOptions{Settings: s.over, Progress: work.Report})
		if err != nil {
			return nil, err
		}
		confirm := &dialog.Confirm{
			Shell: sh, Title: shell.Capital(s.String()), Body: RecheckPreview(peers.Len(), plan.Outcome),
			Verb: "apply", Remember: "Remember it for later batches",
		}
		confirm.Yes = func() {
			applyAndRemember(confirm, plan, Rechecked(plan.Outcome), func() error { return s.save(sh.Config, schemaName) }, done)
		}
		return confirm.Open, nil
	})
}

// RecheckPreview says what judging a number of records again would move.
func RecheckPreview(records int, outcome store.Outcome) []paint.Line {
	body := []paint.Line{paint.In(paint.Bold, "Judge "+paint.Plural(records, "record")+" again"), nil}
	for _, move := range outcome.Moves {
		meaning := fmt.Sprintf("%s, %s → %s, %s", move.FromVerdict, move.FromState, move.ToVerdict, move.ToState)
		if move.FromVerdict == move.ToVerdict && move.FromState == move.ToState {
			meaning = fmt.Sprintf("%s, %s: the value changes", move.ToVerdict, move.ToState)
		}
		ink := paint.Warn
		if move.ToState == store.StateApproved {
			ink = paint.Good
		}
		body = dialog.Tally(body, move.Count, ink, meaning)
	}
	body = dialog.Tally(body, records-moved(outcome), paint.Muted, "keep their verdict and state")
	return dialog.Cautions(body, outcome)
}

// Rechecked says what a recheck did.
func Rechecked(outcome store.Outcome) string {
	return "The recheck moved " + paint.Plural(moved(outcome), "record")
}

func moved(outcome store.Outcome) int {
	total := 0
	for _, move := range outcome.Moves {
		total += move.Count
	}
	return total
}
