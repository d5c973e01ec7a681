// Package rules is the Rules screen: each rule that fired, on which models and batches, with
// a real example. Saved fixes are listed among them. It imports no other screen.
package rules

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/textview"
	"github.com/seam/seam/ui/internal/widget"
)

// Screen is the Rules screen.
type Screen struct {
	shell  *shell.Shell
	filter filter.Filter
	uses   []use
	// status counts the records that the filter matches.
	status  report.Status
	cursor  widget.Cursor
	example example
}

// use is a rule that fired, or a saved fix.
type use struct {
	report.RuleUse
	explanation string
	// saved marks a fix that is in seam.toml.
	saved bool
}

type example struct {
	rule, id string
	number   int
	text     *textview.View
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen { return &Screen{shell: sh} }

// Filter returns the filter that chooses the records to count.
func (s *Screen) Filter() filter.Filter { return s.filter }

// Read counts the rules again.
func (s *Screen) Read() shell.Job { return s.read(s.filter) }

func (s *Screen) read(filter filter.Filter) shell.Job {
	fixes := s.shell.Config.Fixes()
	return func(work *shell.Task) (func(), error) {
		fired, err := report.Rules(work, s.shell.Store, filter)
		if err != nil {
			return nil, err
		}
		status, err := report.StatusOf(work, s.shell.Store, filter)
		if err != nil {
			return nil, err
		}
		uses := withFixes(fired, fixes)
		return func() {
			s.cursor.Row = widget.Follow(s.cursor.Row, s.uses, uses, func(u use) string { return u.Rule })
			s.filter, s.uses, s.status = filter, uses, status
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
		uses[at].explanation, uses[at].saved = shell.Capital(review.SameFix(fix.Fix).String())+".", true
	}
	return uses
}

func (s *Screen) readExample() {
	if len(s.uses) == 0 || s.example.rule == s.uses[s.cursor.Row].Rule && s.example.number == s.uses[s.cursor.Row].Example {
		return
	}
	current := s.uses[s.cursor.Row]
	if s.example = (example{}); current.Records == 0 {
		return
	}
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		record, err := s.shell.Store.Record(work, current.Example)
		if err != nil {
			return nil, err
		}
		corrections := record.Result.Corrections
		doc, places := textview.FromDiff(diff.Corrections(record.Response.Text, corrections), s.shell.Colour)
		text := textview.New(doc)
		if first := slices.IndexFunc(corrections, func(c engine.Correction) bool { return c.Rule == current.Rule }); first >= 0 {
			text.Select(first + 1)
			text.Reveal(places[first])
		}
		return func() { s.example = example{current.Rule, record.ID, record.Number, text} }, nil
	})
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) {
	if !s.cursor.Point(x, y, wheel, len(s.uses)) && s.example.text != nil {
		s.example.text.Scroll(wheel)
	}
	s.readExample()
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := keys.Moves(s.cursor.Height(), func(rows int) {
		s.cursor.Move(rows, len(s.uses))
		s.readExample()
	})
	if len(s.uses) > 0 {
		current := s.uses[s.cursor.Row]
		actions = append(actions,
			keys.Enter.Does(func() { s.showRecords(current) }).As("records").HintIf(current.Records > 0),
			keys.Delete.Does(func() { s.forget(current) }).As("remove fix").HintIf(current.saved),
			keys.Copy.Does(func() { s.shell.Copy("the rule's name", current.Rule) }),
		)
	}
	return append(actions,
		keys.Filter.Does(func() { dialog.Narrow(s.shell, s.filter, s.read) }).Hint(),
		keys.Back.Does(func() { s.shell.Do("Counting", s.read(filter.Filter{})) }).As("all records").HintIf(s.filter.String() != ""),
	)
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
	frame := paint.Frame{Title: widget.Filtered("Rules that fired", s.filter), Focused: true}
	switch {
	case len(s.uses) == 0 && s.shell.Counts.Records == 0:
		widget.NoRecords(area.Box(frame))
		return
	case len(s.uses) == 0:
		widget.Empty(area.Box(frame), "No rule fired on these records.", widget.Hint(keys.Filter, "counts other records"))
		return
	}
	list, detail := area.SplitRows(min(len(s.uses)+3, area.H*2/5))
	nameWidth, barWidth := len("RULE"), area.W/8
	for _, u := range s.uses {
		nameWidth = min(max(nameWidth, paint.Width(u.Rule)), area.W/3)
	}
	table := widget.Table{
		{Heading: "RECORDS", Width: max(7, len(phrase.Count(s.uses[0].Records))), Right: true}, {Width: 4, Right: true},
		{Width: barWidth}, {Heading: "RULE", Width: nameWidth}, {Heading: "WHAT IT CORRECTS"},
	}
	table.List(table.Head(list.Box(frame)), &s.cursor, len(s.uses), true, func(row int) []paint.Line {
		u := s.uses[row]
		return []paint.Line{
			paint.In(paint.Plain, phrase.Count(u.Records)), paint.In(paint.Muted, phrase.Percent(u.Records, s.status.Records)),
			widget.Bar(u.Records, s.uses[0].Records, barWidth, paint.Warn), paint.In(paint.Plain, u.Rule), paint.In(paint.Muted, u.explanation),
		}
	})
	list.Foot(s.cursor.Position(len(s.uses)))
	s.drawUse(detail, s.uses[s.cursor.Row])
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
	inside = sample.Box(paint.Frame{Title: widget.Title("Example").Add(paint.Muted, "  "+s.example.id)}).Pad()
	if s.example.text != nil {
		s.example.text.Draw(inside)
	} else if u.Records == 0 {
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
