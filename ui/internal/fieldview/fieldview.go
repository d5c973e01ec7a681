// Package fieldview is the Fields screen: what the records have in each field, and what could be expected of it.
// It imports no other screen.
package fieldview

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
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/widget"
)

// Screen is the Fields screen.
type Screen struct {
	shell *shell.Shell
	// showValues goes to the table of the records that match a filter, in the column of a path.
	showValues func(where filter.Filter, path string)
	filter     filter.Filter
	loaded     bool

	schemas []field.Schema
	// schema is the index of the one in view.
	schema int
	cursor widget.Cursor
	// counted means that the figures are of all the records, and learnt that the surveys are.
	counted, learnt bool
	surveys         []learn.Survey
	// known holds what the survey says of each field in view.
	known []field.Learnt
	// proposal is the index of the current one among those of the cursor's field.
	proposal int
	dropped  map[string]bool

	// reading is the work that goes on beside the keys. outdated means that the store has changed since it began.
	reading  *shell.Task
	outdated bool
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell, showValues func(where filter.Filter, path string)) *Screen {
	return &Screen{shell: sh, showValues: showValues, dropped: map[string]bool{}}
}

// Filter returns the filter that chooses the records to count.
func (s *Screen) Filter() filter.Filter { return s.filter }

// Read counts again. While a count is under way it leaves that to end first, as a load would never let it.
func (s *Screen) Read() shell.Job {
	if s.isCounting() {
		return func(*shell.Task) (func(), error) { return func() { s.outdated = true }, nil }
	}
	return s.read(s.filter)
}

// isCounting is false for work that is only the survey of a sample.
func (s *Screen) isCounting() bool { return s.reading != nil && s.reading.Label != "" }

// read counts as many records as it can at once, and leaves the rest to go on beside the keys.
func (s *Screen) read(where filter.Filter) shell.Job {
	const atOnce = 1000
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
			isAll, isNew := complete && matches.Len() <= atOnce, !s.loaded || where.String() != s.filter.String()
			if isNew {
				s.surveys = nil
			}
			if s.filter, s.loaded = where, true; isAll || isNew || !s.counted {
				s.take(first, isAll)
			}
			s.readRest(isAll)
		}, nil
	}
}

func (s *Screen) readRest(counted bool) {
	// Someone who is only passing through this screen should not wait behind its work.
	const pause = 60 * time.Millisecond
	where, st, showsParts := s.filter, s.shell.Store, !s.counted
	s.learnt, s.outdated = false, false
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
			group.Go(func() error { return s.count(ctx, work, selection, showsParts) })
		}
		err = errors.Join(err, group.Wait())
		return func() {
			if s.reading != work {
				return
			}
			if s.reading = nil; s.outdated && err == nil {
				s.readRest(false)
			}
		}, err
	})
}

func (s *Screen) count(ctx context.Context, work *shell.Task, selection store.Selection, showsParts bool) error {
	const leastInterval = 250 * time.Millisecond
	due := time.Now().Add(leastInterval)
	schemas, err := field.Count(ctx, s.shell.Store, selection, func(soFar func() []field.Schema, progress store.Progress) {
		if work.Report(progress); showsParts && time.Now().After(due) {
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
			s.surveys, s.learnt = surveys, true
			s.explain()
		})
	}
	return err
}

func (s *Screen) take(schemas []field.Schema, all bool) {
	before := s.fields()
	s.schema = widget.Follow(s.schema, s.schemas, schemas, func(schema field.Schema) string { return schema.Name })
	s.schemas, s.counted = schemas, all
	s.cursor.Row = widget.Follow(s.cursor.Row, before, s.fields(), func(f field.Field) string { return f.Path })
	s.explain()
}

func (s *Screen) fields() []field.Field {
	if len(s.schemas) == 0 {
		return nil
	}
	return s.schemas[s.schema].Fields
}

func (s *Screen) survey() *learn.Survey { return field.SurveyOf(s.surveys, s.schemas[s.schema].Name) }

// explain works out known.
func (s *Screen) explain() {
	s.known = s.known[:0]
	for _, f := range s.fields() {
		learnt := field.LearntOf(s.survey(), f.Path)
		learnt.Proposals = slices.DeleteFunc(learnt.Proposals, s.isDropped)
		s.known = append(s.known, learnt)
	}
}

// Enter goes on with work that Leave stopped.
func (s *Screen) Enter() {
	if s.loaded && s.reading == nil && (!s.counted || !s.learnt || s.outdated) {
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
