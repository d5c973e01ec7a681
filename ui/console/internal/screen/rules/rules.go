// Package rules is the Rules screen: each rule that fired, on which models and batches, with
// a real example. Saved fixes are listed among them.
package rules

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/overview"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

// Screen is the Rules screen.
type Screen struct {
	overview.Scope
	shell *shell.Shell
	uses  overview.List[use]
	// status counts the records that the filter matches.
	status  report.Status
	example overview.Example
}

// use is a rule that fired, or a saved fix.
type use struct {
	report.RuleUse
	explanation string
	// saved marks a fix that is in seam.toml.
	saved bool
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen {
	s := &Screen{shell: sh}
	s.Scope = overview.NewScope(sh, s.count)
	s.uses = overview.List[use]{Name: func(u use) string { return u.Rule }, Moved: s.readExample}
	return s
}

func (s *Screen) count(where filter.Filter) shell.Job {
	fixes := s.shell.Config.Fixes()
	return func(work *shell.Task) (func(), error) {
		fired, err := report.Rules(work, s.shell.Store, where)
		if err != nil {
			return nil, err
		}
		status, err := report.StatusOf(work, s.shell.Store, where)
		if err != nil {
			return nil, err
		}
		uses := withFixes(fired, fixes)
		return func() {
			s.status = status
			s.uses.Set(uses)
			s.readExample()
		}, nil
	}
}

func withFixes(fired []report.RuleUse, fixes []config.SavedFix) []use {
	uses := make([]use, 0, len(fired))
	for i := range fired {
		rule, _ := engine.LookupRule(fired[i].Rule)
		uses = append(uses, use{RuleUse: fired[i], explanation: rule.Explanation})
	}
	for _, fix := range fixes {
		name := engine.SavedFixPrefix + fix.Name
		at := slices.IndexFunc(uses, func(u use) bool { return u.Rule == name })
		if at < 0 {
			at, uses = len(uses), append(uses, use{RuleUse: report.RuleUse{Rule: name}})
		}
		uses[at].explanation, uses[at].saved = phrase.Capital(review.SameFix(fix.Fix).String())+".", true
	}
	return uses
}

func (s *Screen) readExample() {
	if s.uses.IsEmpty() {
		return
	}
	current := s.uses.Current()
	s.example.Read(s.shell, current.Rule, current.Example, func(record *store.Record) *textview.View {
		corrections := record.Result.Corrections
		doc, places := textview.FromDiff(diff.Corrections(record.Response.Text, corrections), s.shell.Colour)
		text := textview.New(doc)
		if first := slices.IndexFunc(corrections, func(c engine.Correction) bool { return c.Rule == current.Rule }); first >= 0 {
			text.Select(first + 1)
			text.Reveal(places[first])
		}
		return text
	})
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) {
	if !s.uses.Point(x, y, wheel) {
		s.example.Scroll(wheel)
	}
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := s.uses.Moves()
	if !s.uses.IsEmpty() {
		current := s.uses.Current()
		actions = append(actions,
			keys.Enter.Does(func() { s.showRecords(current) }).As("records").HintIf(current.Records > 0),
			keys.Delete.Does(func() { s.forget(current) }).As("remove fix").HintIf(current.saved),
			keys.Copy.Does(func() { s.shell.Copy("the rule's name", current.Rule) }),
		)
	}
	return append(actions, s.FilterKeys()...)
}

func (s *Screen) showRecords(u use) {
	if u.Records == 0 {
		s.shell.Warn("This fix has not fired yet. It applies to later loads, and to a recheck (S).")
		return
	}
	s.shell.ShowRecords(u.Filter, 0)
}

func (s *Screen) forget(u use) {
	file := filepath.Base(s.shell.Config.Path())
	if !u.saved {
		s.shell.Warn("Only a fix saved in %s can be removed. To turn a rule off, use --off.", file)
		return
	}
	remove := func(*shell.Task) (func(), error) {
		if err := s.shell.Config.RemoveFix(strings.TrimPrefix(u.Rule, engine.SavedFixPrefix)); err != nil {
			return nil, err
		}
		return func() {
			s.shell.Say("Removed the fix from %s.", file)
			s.shell.Reload()
		}, nil
	}
	(&dialog.Confirm{
		Shell: s.shell, Title: "Remove this saved fix?", Verb: "remove", Yes: func() { s.shell.Do("Saving", remove) },
		Body: []paint.Line{paint.In(paint.Bold, u.explanation), nil, paint.In(paint.Plain, "Records that it repaired stay as they are until a recheck.")},
	}).Open()
}

// Draw draws the rules, and under them the one at the cursor.
func (s *Screen) Draw(area paint.Area) {
	frame := paint.Frame{Title: widget.Filtered("Rules that fired", s.Filter()), Focused: true}
	switch {
	case !s.uses.IsEmpty():
		list, detail := area.SplitRows(min(len(s.uses.Items)+widget.FrameAndHead, area.H*2/5))
		s.drawList(list, frame)
		s.drawUse(detail, s.uses.Current())
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area.Box(frame))
	default:
		widget.Empty(area.Box(frame), "No rule fired on these records.", widget.Hint(keys.Filter, "counts other records"))
	}
}

func (s *Screen) drawList(area paint.Area, frame paint.Frame) {
	most, barWidth := s.uses.Items[0].Records, area.W/8
	table := widget.Table{
		{Heading: "RECORDS", Width: max(len("RECORDS"), len(phrase.Count(most))), Right: true}, {Width: len("100%"), Right: true}, {Width: barWidth},
		{Heading: "RULE", Width: min(s.uses.Widest("RULE", s.uses.Name), area.W/3)}, {Heading: "WHAT IT CORRECTS"},
	}
	s.uses.Draw(area, frame, table, func(u use) []paint.Line {
		return []paint.Line{
			paint.In(paint.Plain, phrase.Count(u.Records)), paint.In(paint.Muted, phrase.Percent(u.Records, s.status.Records)),
			widget.Bar(u.Records, most, barWidth, paint.Warn), paint.In(paint.Plain, u.Rule), paint.In(paint.Muted, u.explanation),
		}
	})
}

func (s *Screen) drawUse(area paint.Area, u use) {
	const wide = 120
	about, sample := area.SplitRows(max(area.H*3/5, area.H-8))
	if area.W >= wide {
		about, sample = area.SplitColumns(area.W * 9 / 20)
	}
	inside := about.Box(paint.Frame{Title: paint.In(paint.Warn|paint.Bold, u.Rule)}).Pad()
	lead := paint.In(paint.Plain, u.explanation).Wrap(inside.W, max(2, inside.H/3))
	inside.Lines(lead)
	_, below := inside.SplitRows(len(lead) + min(1, inside.H/8))
	models, batches := below.SplitRows(min(len(u.Models)+2, below.H*2/3))
	if area.W < wide {
		models, batches = below.SplitColumns(below.W * 11 / 20)
		_, batches = batches.SplitColumns(1)
	}
	if u.Records > 0 {
		widget.Shares(models, "BY MODEL", u.Models, paint.Warn)
		widget.Shares(batches, "BY BATCH", s.named(u.Batches), paint.Warn)
	}
	inside = s.example.Draw(sample)
	if u.Records == 0 {
		inside.Line(0, 0, paint.In(paint.Muted, "It has not fired yet."))
	}
}

// named adds to each batch's number the name of its file.
func (s *Screen) named(batches []report.Share) []report.Share {
	names := map[string]string{}
	for _, batch := range s.status.Batches {
		names[strconv.Itoa(batch.Number)] = filepath.Base(batch.Name)
	}
	batches = slices.Clone(batches)
	for i := range batches {
		batches[i].Name += " " + names[batches[i].Name]
	}
	return batches
}
