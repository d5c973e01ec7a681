// Package auditview is the Audit screen: the next record of a random sample beside its source,
// under the bound that the sample gives so far.
package auditview

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/recordview"
	"github.com/seam/seam/ui/internal/shell"
)

// Screen is the Audit screen.
type Screen struct {
	shell  *shell.Shell
	record *recordview.View
	// report has only its Progress until every record has been judged. Its Audit is 0 if none was started.
	report audit.Report
	// candidates counts the records that a first audit would cover.
	candidates int
	// mending means that the record was edited, and so is counted already. It stays until it is decided or left.
	mending bool
	loaded  bool
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen { return &Screen{shell: sh, record: recordview.New(sh, nil)} }

// Read reads the bound, and the next record.
func (s *Screen) Read() shell.Job { return s.read(s.record.Record()) }

// read stays on a record if that has been edited and is still open.
func (s *Screen) read(shown *store.Record) shell.Job {
	readRecord, st, mending := s.record.Reader(), s.shell.Store, s.mending
	return func(work *shell.Task) (func(), error) {
		var report audit.Report
		var candidates store.Selection
		var err error
		switch report.Progress, err = audit.ProgressOf(work, st, 0); {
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
			if isOpenEdit && (mending || !bytes.Equal(now.Edit, shown.Edit)) {
				number = shown.Number
			}
		}
		show, err := readRecord(work, number, false)
		if err != nil {
			return nil, err
		}
		return func() {
			s.report, s.candidates, s.mending, s.loaded = report, candidates.Len(), number != report.Next, true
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
	case s.mending:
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
