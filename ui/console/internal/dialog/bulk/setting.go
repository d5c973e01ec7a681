package bulk

import (
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// Setting is a locale, or else a suggesting rule to trust.
type Setting struct{ Locale, Trust string }

func (s Setting) String() string {
	if s.Locale != "" {
		return "set the locale to " + s.Locale
	}
	return "trust the rule " + s.Trust
}

func (s Setting) over(settings engine.Settings) engine.Settings {
	overrides := config.Overrides{Locale: &s.Locale}
	if s.Locale == "" {
		overrides = config.Overrides{Trust: new(append(slices.Clone(settings.Trust), s.Trust))}
	}
	return overrides.Over(settings)
}

func (s Setting) lesson(schemaName string) review.Lesson {
	return review.Lesson{SchemaName: schemaName, Locale: s.Locale, Trust: s.Trust}
}

// LocaleCures reports whether a record's first fault is one of two readings that a locale settles.
func LocaleCures(record *store.Record) bool {
	return len(record.Faults) > 0 && slices.ContainsFunc(record.Faults[0].Choices, func(c engine.Choice) bool { return c.Locale != "" })
}

// OfferSettings lets the user pick among the settings that would cure a record.
func OfferSettings(sh *shell.Shell, record *store.Record, within Within) {
	var options []dialog.Option
	add := func(setting Setting, here string) {
		label := phrase.Capital(setting.String())
		if !slices.ContainsFunc(options, func(o dialog.Option) bool { return o.Label == label }) {
			options = append(options, dialog.Option{Label: label, Detail: "here: " + here, Take: func() { setting.try(sh, record, within) }})
		}
	}
	for _, fault := range record.Faults {
		for _, choice := range fault.Choices {
			if choice.Locale != "" {
				add(Setting{Locale: choice.Locale}, string(fault.Value)+" is "+string(choice.Value))
			}
		}
	}
	if len(options) == 0 && len(record.Suggestions) > 0 && record.Suggestions[0].Rule != store.ByRetry {
		add(Setting{Trust: record.Suggestions[0].Rule}, record.Suggestions[0].Label)
	}
	if len(options) == 0 {
		sh.Warn("No setting cures this. A setting settles two readings, or trusts a rule's suggestion.")
		return
	}
	dialog.Pick(sh, "Cure it with a setting", "You will see what it does to the open records before anything changes.", options, 0)
}

// try previews judging again, under a setting, the open records within reach that share a record's schema.
func (s Setting) try(sh *shell.Shell, record *store.Record, within Within) {
	sh.Do("Judging the open records again", func(work *shell.Task) (func(), error) {
		open, err := sh.Store.Select(work, filter.Where("state", string(store.StateOpen)))
		if err != nil {
			return nil, err
		}
		peers, schemaName, err := peersOf(work, sh, record, within.Records.Among(open.Bitmap()))
		if err != nil {
			return nil, err
		}
		plan, err := review.PlanRecheck(work, sh.Store, peers, review.RecheckOptions{Settings: s.over, Progress: work.Report})
		if err == nil {
			err = sh.Store.Preview(work, plan)
		}
		if err != nil {
			return nil, err
		}
		confirm := &dialog.Confirm{
			Shell: sh, Title: phrase.Capital(s.String()), Body: RecheckPreview(Within{peers, within.Filter}, plan.Outcome),
			Verb: "apply", Remember: within.remembering(),
		}
		confirm.Yes = func() {
			applyAndRemember(confirm, plan, Rechecked(plan.Outcome), s.lesson(schemaName), func() {})
		}
		return confirm.Open, nil
	})
}

// RecheckPreview says what judging some records again would move.
func RecheckPreview(judged Within, outcome store.Outcome) []paint.Line {
	records := judged.Records.Len()
	body := judged.heading("judge " + phrase.Plural(records, "record") + " again")
	for _, move := range outcome.Moves {
		ink := paint.Warn
		if move.ToState == store.StateApproved {
			ink = paint.Good
		}
		body = dialog.Tally(body, move.Count, ink, move.String())
	}
	body = dialog.Tally(body, records-outcome.Moved(), paint.Muted, "keep their verdict and state")
	return dialog.Cautions(body, outcome)
}

// Rechecked says what a recheck did.
func Rechecked(outcome store.Outcome) string {
	return "The recheck moved " + phrase.Plural(outcome.Moved(), "record")
}
