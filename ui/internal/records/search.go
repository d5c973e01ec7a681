package records

import (
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/shell"
)

// Show lists the records that match a filter, from the one numbered first. Matches of free
// text appear as they are found. If the store refuses the filter, the list stays as it was.
func (s *Screen) Show(filter filter.Filter, first int, refuse func(error)) {
	s.StopSearch()
	s.shell.Do("Filtering", func(work *shell.Task) (func(), error) {
		matches, complete, err := s.shell.Store.FirstMatches(work, filter)
		return func() {
			if err != nil {
				refuse(err)
				return
			}
			s.filter, s.selection, s.marks = filter, matches, store.Selection{}
			s.window, s.sheet, s.focus, s.loaded = window{}, nil, paneList, true
			clear(s.preferred)
			s.counts.expire()
			row, _ := matches.Find(first)
			s.goTo(row)
			if !complete {
				s.startSearch()
			}
		}, nil
	})
}

func (s *Screen) startSearch() {
	filter := s.filter
	s.searched = s.shell.Counts.Records
	s.search = s.shell.Start("Searching", func(work *shell.Task) (func(), error) {
		matches, err := s.shell.Store.Search(work, filter, func(found store.Selection, progress store.Progress) {
			work.Report(progress)
			work.Meanwhile(func() { s.found(filter, found) })
		})
		return func() {
			if s.search == work {
				s.search = nil
				s.shell.WhenIdle(func() { s.found(filter, matches) })
			}
		}, err
	})
}

// found adds the matches so far, unless a read is under way that would put back the old ones.
func (s *Screen) found(filter filter.Filter, matches store.Selection) {
	if s.shell.Blocking() != nil || filter.String() != s.filter.String() {
		return
	}
	before := s.selection.Len()
	if s.selection = s.selection.Refresh(matches); s.selection.Len() > before && before < s.cursor.Row+s.shell.Height {
		s.goTo(s.cursor.Row)
	}
}

// StopSearch stops a search for free text, and leaves the matches so far.
func (s *Screen) StopSearch() {
	if s.search != nil {
		s.search.Cancel()
		s.search = nil
	}
}
