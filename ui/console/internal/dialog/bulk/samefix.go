// Package bulk takes what a reviewer did to one record and offers it to the others:
// as the same fix, or as a setting.
package bulk

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// Offer is one edit of one record.
type Offer struct {
	Number        int
	Before, After json.RawMessage
	// Own, after a suggestion, has each record take its own suggestion of the same kind.
	Own *review.Decision
	// OwnFirst makes that the first scope that is offered, before the same value.
	OwnFirst bool
	// Setting, if there is one, does for later batches what Own does.
	Setting *Setting
}

// Within is the records that a step may reach, and the filter that chose them.
type Within struct {
	Records store.Selection
	Filter  filter.Filter
}

// heading says what a step does, and where.
func (w Within) heading(what string) []paint.Line {
	lines := []paint.Line{paint.In(paint.Bold, phrase.Capital(what))}
	if w.Filter.String() != "" {
		lines = append(lines, paint.In(paint.Muted, "Only inside the filter ").Add(paint.Accent, w.Filter.String()))
	}
	return append(lines, nil)
}

// remembering labels the box that saves a fix or a setting, which no filter can confine.
func (w Within) remembering() string {
	if w.Filter.String() == "" {
		return "Remember it for later batches"
	}
	return "Remember it for later batches, whatever the filter"
}

// scope is one way to carry an edit over.
type scope struct {
	decision review.Decision
	// varies means that each record gets a value of its own, so the preview shows them.
	varies bool
	// boxLabel says how lesson would be remembered, and is "" if it cannot be.
	boxLabel string
	lesson   review.Lesson
}

// sameValueScopes returns the scopes that give each record the same value. A valid old value may be in approved
// records too, and if nothing held this record for it, those are the ones that the reviewer means.
func sameValueScopes(ctx context.Context, sh *shell.Shell, record *store.Record, fix engine.Fix, within Within) []scope {
	open := scope{decision: review.SameFix(fix)}
	lesson, err := review.LessonFrom(ctx, sh.Store, store.Only(record), fix)
	if err != nil {
		return []scope{open}
	}
	open.boxLabel, open.lesson = within.remembering(), lesson
	throughout := open
	throughout.decision = review.SameFixThroughout(fix)
	switch lesson.Trouble {
	case review.AtFault:
		return []scope{open}
	case review.InDoubt:
		return []scope{open, throughout}
	default:
		return []scope{throughout, open}
	}
}

func (o Offer) scopes(ctx context.Context, sh *shell.Shell, record *store.Record, schemaName string, within Within) ([]scope, error) {
	var scopes []scope
	fix, err := review.FixBetween(o.Before, o.After)
	if err == nil {
		scopes = sameValueScopes(ctx, sh, record, fix, within)
	}
	if o.Own == nil {
		return scopes, err
	}
	own := scope{decision: *o.Own, varies: true}
	if o.Setting != nil {
		own.boxLabel = within.remembering() + ": " + o.Setting.String()
		own.lesson = o.Setting.lesson(schemaName)
	}
	if o.OwnFirst {
		return append([]scope{own}, scopes...), nil
	}
	return append(scopes, own), nil
}

// SameFix previews an edit on every record within reach that it fits, and applies it if
// the user agrees. Then it calls done.
func SameFix(sh *shell.Shell, offer Offer, within Within, done func()) {
	preview(sh, offer, within, 0, done)
}

func preview(sh *shell.Shell, offer Offer, within Within, which int, done func()) {
	sh.Do("Trying the fix on each record", func(work *shell.Task) (func(), error) {
		record, err := sh.Store.Record(work, offer.Number)
		if err != nil {
			return nil, err
		}
		peers, schemaName, err := peersOf(work, sh, record, within.Records)
		if err != nil {
			return nil, err
		}
		scopes, err := offer.scopes(work, sh, record, schemaName, within)
		if err != nil {
			return nil, fmt.Errorf("this edit cannot be offered to other records: %w", err)
		}
		chosen := scopes[which%len(scopes)]
		decision, changes := chosen.decision, review.NewRewrites(offer.Before, offer.After)
		if _, inside := within.Records.Find(record.Number); inside && string(record.Edit) == string(offer.After) {
			decision = decision.Including(record)
		}
		if chosen.varies {
			decision = decision.Observed(changes.Observe)
		}
		plan, err := review.Plan(work, sh.Store, peers, decision, work.Report)
		if err == nil {
			err = sh.Store.Preview(work, plan)
		}
		if err != nil {
			return nil, err
		}
		body := slices.Concat(within.heading(decision.String()), fixPreview(plan.Outcome), rewritePreview(changes))
		confirm := &dialog.Confirm{Shell: sh, Title: "Same fix for all", Body: body, Verb: "apply", Remember: chosen.boxLabel}
		confirm.Yes = func() {
			applyAndRemember(confirm, plan, "Fixed "+phrase.Plural(plan.Outcome.Changed, "record")+", and approved "+phrase.Count(plan.Outcome.Approved),
				chosen.lesson, done)
		}
		if len(scopes) > 1 {
			other := scopes[(which+1)%len(scopes)]
			confirm.Body = append(confirm.Body, nil, paint.In(paint.Accent|paint.Bold, "tab").Add(paint.Muted, " instead: "+other.decision.String()))
			confirm.More = []keys.Action{keys.Pane.Does(func() { preview(sh, offer, within, which+1, done) }).As("other scope")}
		}
		return confirm.Open, nil
	})
}

func peersOf(work *shell.Task, sh *shell.Shell, record *store.Record, among store.Selection) (peers store.Selection, schemaName string, err error) {
	profile, err := sh.Store.Profile(work, record)
	if err != nil {
		return peers, "", err
	}
	peers, err = review.Peers(work, sh.Store, record, among)
	return peers, profile.SchemaName, err
}

func fixPreview(outcome store.Outcome) (body []paint.Line) {
	if outcome.Matched == 0 {
		return append(body, paint.In(paint.Muted, "No open record matches."))
	}
	match := "match"
	if outcome.Matched == 1 {
		match = "matches"
	}
	body = dialog.Tally(body, outcome.Matched, paint.Plain, match)
	body = dialog.Tally(body, outcome.Approved, paint.Good, "will become valid and be approved")
	body = dialog.Tally(body, outcome.Open-outcome.Doubted, paint.Warn, "will get the edit and stay open, with another fault")
	body = dialog.Tally(body, outcome.Doubted, paint.Warn, "will get the edit and stay open, with a doubt")
	body = dialog.Tally(body, outcome.Superseded, paint.Muted, "will get the edit, and another answer stands for them")
	return dialog.Cautions(body, outcome)
}

// rewritePreview lists what a step does to values, the least like the reviewer's edit first.
func rewritePreview(rewrites *review.Rewrites) []paint.Line {
	const widestValue = 26
	leastAlike, rest := rewrites.LeastAlike()
	if rest == 0 {
		return nil
	}
	rows := []paint.Line{nil, paint.In(paint.Muted, "The least like yours first:")}
	for _, r := range leastAlike {
		ink := paint.Muted
		if r.Distance > 0 {
			ink = paint.Warn
		}
		row := paint.In(ink|paint.Bold, phrase.Padded(r.Count))
		if r.Count > 1 {
			row = row.Add(paint.Muted, "like ")
		}
		row = row.Join("", widget.Value([]byte(paint.Middle(r.From, widestValue))))
		if r.To == "" {
			row = row.Add(ink, " is deleted")
		} else {
			row = row.Add(paint.Muted, " → ").Join("", widget.Value([]byte(paint.Middle(r.To, widestValue))))
			if len(r.Dropped) > 0 {
				row = row.Add(ink, "  drops ").Add(ink|paint.Bold, paint.Middle(strings.Join(r.Dropped, " … "), 2*widestValue))
			}
		}
		rows, rest = append(rows, row), rest-r.Count
	}
	if rest > 0 {
		rows = append(rows, paint.In(paint.Muted, phrase.Padded(rest)+"more, which are closer to yours"))
	}
	return rows
}

// applyAndRemember writes a plan, and then seam.toml if the dialog's box is ticked.
func applyAndRemember(confirm *dialog.Confirm, plan *store.Plan, outcome string, lesson review.Lesson, done func()) {
	sh := confirm.Shell
	outcome += ". u undoes it."
	if plan.Outcome.Changed == 0 {
		outcome = "No record changed."
	}
	dialog.Apply(sh, plan, func() {
		sh.Say("%s", outcome)
		if confirm.Ticked {
			sh.Do("Saving", func(*shell.Task) (func(), error) {
				if err := lesson.Remember(sh.Config); err != nil {
					return nil, fmt.Errorf("%s It was not remembered: %w", outcome, err)
				}
				return func() { sh.Say("%s Remembered in %s.", outcome, filepath.Base(sh.Config.Path())) }, nil
			})
		}
		done()
	})
}
