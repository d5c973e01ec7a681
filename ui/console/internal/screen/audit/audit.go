// Package audit is the Audit screen: the next record of a random sample beside its source,
// under the bound that the sample gives so far.
package audit

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/recordview"
	"github.com/seam/seam/ui/internal/phrase"
)

// Screen is the Audit screen.
type Screen struct {
	shell  *shell.Shell
	record *recordview.View
	// report has only its Progress until every record has been judged. Its Audit is 0 if none was started.
	report audit.Report
	// candidates counts the records that a first audit would cover.
	candidates int
	// edited means that the record has been edited, and so is counted already. It stays until it is decided or left.
	edited bool
	loaded bool
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen { return &Screen{shell: sh, record: recordview.New(sh, nil)} }

// Read reads the bound, and the next record.
func (s *Screen) Read() shell.Job { return s.read(s.record.Record()) }

// read stays on a record if that has been edited and is still open.
func (s *Screen) read(shown *store.Record) shell.Job {
	readRecord, st, edited := s.record.Reader(), s.shell.Store, s.edited
	return func(work *shell.Task) (func(), error) {
		progress, err := audit.ProgressOf(work, st, 0)
		report := audit.Report{Progress: progress}
		var candidates store.Selection
		switch {
		case errors.Is(err, audit.ErrNone):
			candidates, err = st.Select(work, audit.Population(filter.Filter{}))
		case err == nil && report.Next == 0:
			report, err = audit.ReportOf(work, st, 0)
		}
		if err != nil {
			return nil, err
		}
		number := report.Next
		if shown != nil && shown.Number != number {
			now, err := st.Record(work, shown.Number)
			isOpenEdit := err == nil && now.Edit != nil && now.State == store.StateOpen && now.DecidedBy == st.User()
			if isOpenEdit && (edited || !bytes.Equal(now.Edit, shown.Edit)) {
				number = shown.Number
			}
		}
		show, err := readRecord(work, number, false)
		if err != nil {
			return nil, err
		}
		return func() {
			s.report, s.candidates, s.edited, s.loaded = report, candidates.Len(), number != report.Next, true
			show()
		}, nil
	}
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) { s.record.Point(x, y, wheel) }

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	choose := keys.Filter.Does(s.choosePopulation).As("new audit")
	record := s.record.Record()
	switch {
	case record == nil && s.report.Next != 0:
		return []keys.Action{choose}
	case record == nil:
		return []keys.Action{keys.Enter.Does(func() { s.start(filter.Filter{}) }).As("start").HintIf(s.shell.Counts.Approved > 0), choose.As("choose the records")}
	case s.edited:
		moveOn := keys.Right.Does(func() { s.shell.Do("Reading", s.read(nil)) }).As("leave it open")
		return slices.Concat([]keys.Action{moveOn}, s.record.Keys(), []keys.Action{choose.HintIf(false)})
	}
	right := func() { s.save(func(ctx context.Context) error { return audit.Right(ctx, s.shell.Store, record) }, "") }
	others := keys.Without(s.record.Keys(), keys.Discard, keys.Reopen, keys.Approve)
	return slices.Concat([]keys.Action{
		keys.Right.Does(right).Hint(), keys.Approve.Does(right),
		keys.Wrong.Passes(func(pressed string) { s.wrong(record, pressed == "f") }).Hint(),
	}, others, []keys.Action{choose})
}

func (s *Screen) wrong(record *store.Record, atCursor bool) {
	var pointers []string
	notice := "Wrong, and reopened. u undoes it."
	if path, _ := s.record.Field(); atCursor && path != "" {
		pointers, notice = []string{path}, "Wrong at "+path+", and reopened. u undoes it."
	}
	s.save(func(ctx context.Context) error { return audit.Wrong(ctx, s.shell.Store, record, pointers...) }, notice)
}

// save writes to the store, and then shows the next record and the notice, if there is one.
func (s *Screen) save(write func(context.Context) error, notice string) {
	s.shell.Do("Saving", func(work *shell.Task) (func(), error) {
		err := write(work)
		return func() {
			if err == nil && notice != "" {
				s.shell.Say("%s", notice)
			}
			s.shell.Reload()
		}, err
	})
}

func (s *Screen) choosePopulation() {
	dialog.Filter(s.shell, filter.Filter{}, func(where filter.Filter, refuse func(error)) {
		s.shell.Do("Counting", func(work *shell.Task) (func(), error) {
			selection, err := s.shell.Store.Select(work, audit.Population(where))
			if err != nil {
				return func() { refuse(err) }, nil //nolint:nilerr // the prompt shows it
			}
			body := []paint.Line{paint.In(paint.Bold, phrase.Plural(selection.Len(), "record")).Add(paint.Plain, " match ").Add(paint.Accent, audit.Population(where).String())}
			if s.report.Next != 0 {
				body = append(body, nil, paint.In(paint.Warn, "This ends the present audit, with "+phrase.Bound(s.report.Progress)+"."))
			}
			return (&dialog.Confirm{Shell: s.shell, Title: "Start an audit?", Body: body, Verb: "start", Yes: func() { s.start(where) }}).Open, nil
		})
	})
}

func (s *Screen) start(where filter.Filter) {
	s.save(func(ctx context.Context) error {
		_, err := audit.Start(ctx, s.shell.Store, where)
		return err
	}, "")
}

// Draw draws the bound over the record.
func (s *Screen) Draw(area paint.Area) {
	switch {
	case !s.loaded:
	case s.report.Audit == 0:
		s.drawInvitation(area.Box(paint.Frame{Title: widget.Title("Audit")}))
	default:
		head, body := area.SplitRows(2)
		s.drawBound(head.Pad())
		if s.report.Next != 0 || s.edited {
			s.record.Draw(s.record.Split(body))
		} else {
			s.drawOutcome(body.Box(paint.Frame{Title: widget.Title("Every record has been judged")}).Pad())
		}
	}
}

func (s *Screen) drawInvitation(area paint.Area) {
	switch {
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area)
	case s.candidates == 0:
		widget.Empty(area, "The engine has approved no record.", widget.Hint(keys.Filter, "chooses others to audit, such as by:retry"))
	default:
		widget.Empty(area, "How many of the approved records are false?",
			paint.In(paint.Muted, "Check them in a random order, and stop when the bound is low enough. "+
				phrase.Outlook(audit.Outlook(s.candidates))+"."), nil,
			widget.Hint(keys.Enter, "starts on the "+phrase.Plural(s.candidates, "record")+" that the engine approved"), widget.Hint(keys.Filter, "chooses some of them"))
	}
}

func (s *Screen) drawBound(area paint.Area) {
	p := s.report.Progress
	ink := paint.Good
	if p.Wrong > 0 {
		ink = paint.Warn
	}
	room := area.Right(0, paint.In(paint.Bold, phrase.Bound(p))) - 2
	title := widget.Title("Audit").Add(paint.Plain, " of "+phrase.Plural(p.Population, "record"))
	scope := paint.In(paint.Accent, "  "+p.Where)
	if p.Where == audit.Population(filter.Filter{}).String() {
		scope = paint.In(paint.Plain, " approved by the engine")
		if title.Width()+scope.Width() > room {
			scope = nil
		}
	}
	area.Part(0, 0, room, 1).Line(0, 0, title.Join("", scope))
	aim, goal := paint.In(paint.Muted, phrase.Goal(p)), p.Checked+p.More
	if p.Goal == 0 {
		aim, goal = paint.In(paint.Muted, phrase.Count(p.Population-p.Checked)+" left; each one narrows the bound"), p.Population
	}
	if s.edited {
		aim = paint.In(paint.Warn, "An edited record counts as wrong")
	} else if p.Next == 0 {
		aim = nil
	}
	area.Line(0, 1, widget.Meter(p.Checked, goal, max(1, min(area.Right(1, aim)-2, area.W*2/5)), ink))
}

func (s *Screen) drawOutcome(area paint.Area) {
	if left := s.report.Population - s.report.Checked; left > 0 {
		widget.Empty(area, "A purge removed "+phrase.Plural(left, "other record")+" unchecked.", widget.Hint(keys.Enter, "starts another audit"))
		return
	}
	if s.report.Wrong == 0 {
		widget.Empty(area, "None is false.", widget.Hint(keys.Enter, "starts another audit"))
		return
	}
	left, right := area.SplitColumns(area.W * 2 / 5)
	rows := [][]paint.Line{{paint.In(paint.Muted, "WRONG"), paint.In(paint.Muted, "FIELD")}}
	for _, field := range s.report.Fields[:min(len(s.report.Fields), left.H)] {
		rows = append(rows, []paint.Line{paint.In(paint.Plain, phrase.Count(field.Count)), paint.In(paint.Key, field.Name)})
	}
	widget.Table{{Width: len("WRONG"), Right: true}, {}}.Draw(left.Part(0, 0, left.W-2, left.H), rows)
	models, rules := right.SplitRows(right.H / 2)
	widget.Shares(models, "BY MODEL", s.report.Models, paint.Bad)
	widget.Shares(rules, "BY RULE", s.report.Rules, paint.Bad)
}
