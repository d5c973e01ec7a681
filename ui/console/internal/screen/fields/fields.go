// Package fields is the Fields screen: what the records have in each field, and what could be expected of it.
package fields

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/overview"
)

// Screen is the Fields screen.
type Screen struct {
	overview.Scope
	shell *shell.Shell
	// showValues goes to the table of the records that match a filter, in the column of a path.
	showValues func(where filter.Filter, path string)
	loaded     bool

	// schemas has its cursor on the one whose fields are in view.
	schemas overview.List[field.Schema]
	fields  overview.List[entry]
	surveys []learn.Survey
	// counted means that the figures are of all the records, and surveyed that the surveys are.
	counted, surveyed bool
	// proposal is the index of the current one among those of the cursor's field.
	proposal int
	dropped  map[string]bool

	// reading is the work that goes on beside the keys. outdated means that the store has changed since it began.
	reading  *shell.Task
	outdated bool
}

// entry is a field's figures, with what the survey says of it.
type entry struct {
	field.Field
	learnt field.Learnt
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell, showValues func(where filter.Filter, path string)) *Screen {
	s := &Screen{shell: sh, showValues: showValues, dropped: map[string]bool{}}
	s.Scope = overview.NewScope(sh, s.countFirst)
	s.schemas.Name = func(schema field.Schema) string { return schema.Name }
	s.fields = overview.List[entry]{Name: func(e entry) string { return e.Path }, Moved: func() { s.proposal = 0 }}
	return s
}

// Read counts again. While a count is under way it leaves that to end first, as a load would never let it.
func (s *Screen) Read() shell.Job {
	if s.isCounting() {
		return func(*shell.Task) (func(), error) { return func() { s.outdated = true }, nil }
	}
	return s.Scope.Read()
}

// isCounting is false for work that is only the survey of a sample.
func (s *Screen) isCounting() bool { return s.reading != nil && s.reading.Label != "" }

// countFirst counts as many records as it can at once, and leaves the rest to go on beside the keys.
func (s *Screen) countFirst(where filter.Filter) shell.Job {
	const atOnce = 1000
	isNew := !s.loaded || where.String() != s.Filter().String()
	return func(work *shell.Task) (func(), error) {
		matches, complete, err := s.shell.Store.FirstMatches(work, where)
		if err != nil {
			return nil, err
		}
		first, err := field.Count(work, s.shell.Store, matches.Slice(0, atOnce).AsAt(matches.Seen()), nil)
		if err != nil {
			return nil, err
		}
		return func() {
			s.Stop()
			s.loaded = true
			isAll := complete && matches.Len() <= atOnce
			if isNew {
				s.surveys = nil
			}
			if isAll || isNew || !s.counted {
				s.take(first, isAll)
			}
			s.readRest(isAll)
		}, nil
	}
}

func (s *Screen) readRest(counted bool) {
	// Someone who is only passing through this screen should not wait behind its work.
	const pause = 60 * time.Millisecond
	where, st, showsParts := s.Filter(), s.shell.Store, !s.counted
	s.surveyed, s.outdated = false, false
	label := "Counting"
	if counted {
		label = ""
	}
	s.reading = s.shell.Start(label, func(work *shell.Task) (func(), error) {
		select {
		case <-work.Done():
		case <-time.After(pause):
		}
		selection, err := st.Search(work, where, func(_ store.Selection, progress store.Progress) { work.Report(progress) })
		group, ctx := errgroup.WithContext(work)
		if err == nil {
			group.Go(func() error { return s.learn(ctx, work, selection) })
		}
		if err == nil && !counted {
			group.Go(func() error { return s.countAll(ctx, work, selection, showsParts) })
		}
		err = errors.Join(err, group.Wait())
		return func() {
			if s.reading != work {
				return
			}
			s.reading = nil
			if s.outdated && err == nil {
				s.readRest(false)
			}
		}, err
	})
}

func (s *Screen) countAll(ctx context.Context, work *shell.Task, selection store.Selection, showsParts bool) error {
	const leastInterval = 250 * time.Millisecond
	due := time.Now().Add(leastInterval)
	schemas, err := field.Count(ctx, s.shell.Store, selection, func(soFar func() []field.Schema, progress store.Progress) {
		work.Report(progress)
		if showsParts && time.Now().After(due) {
			began, part := time.Now(), soFar()
			work.Meanwhile(func() { s.take(part, false) })
			// The figures take longer as the distinct values grow, so they thin out.
			due = time.Now().Add(max(leastInterval, 10*time.Since(began)))
		}
	})
	if err == nil {
		work.Meanwhile(func() { s.take(schemas, true) })
	}
	return err
}

func (s *Screen) learn(ctx context.Context, work *shell.Task, selection store.Selection) error {
	surveys, err := learn.Run(ctx, s.shell.Store, selection, s.shell.Config, learn.FullSample)
	if err == nil {
		work.Meanwhile(func() {
			s.surveys, s.surveyed = surveys, true
			s.listFields()
		})
	}
	return err
}

func (s *Screen) take(schemas []field.Schema, all bool) {
	s.counted = all
	s.schemas.Set(schemas)
	s.listFields()
}

func (s *Screen) survey() *learn.Survey { return field.SurveyOf(s.surveys, s.schemas.Current().Name) }

// listFields lists the fields of the schema in view, after a change to its figures, its survey or what was dropped.
func (s *Screen) listFields() {
	var entries []entry
	if !s.schemas.IsEmpty() {
		schema := s.schemas.Current()
		for _, f := range schema.Fields {
			learnt := schema.LearntOf(s.survey(), f.Path)
			learnt.Proposals = slices.DeleteFunc(learnt.Proposals, s.isDropped)
			entries = append(entries, entry{f, learnt})
		}
	}
	s.fields.Set(entries)
}

// Enter goes on with work that Leave stopped.
func (s *Screen) Enter() {
	if s.loaded && s.reading == nil && (!s.counted || !s.surveyed || s.outdated) {
		s.readRest(s.counted && !s.outdated)
	}
}

// Leave stops the work, which nobody would see.
func (s *Screen) Leave() { s.Stop() }

// Stop stops counting, and leaves the figures so far.
func (s *Screen) Stop() {
	if s.reading != nil {
		s.outdated = s.outdated || s.isCounting()
		s.reading.Cancel()
		s.reading = nil
	}
}
