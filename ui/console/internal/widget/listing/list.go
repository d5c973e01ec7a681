// Package listing is the list of records that the Records and Table screens show in their two ways:
// its filter and marks, a cursor for each screen, and the keys that they have in common.
package listing

import (
	"context"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// List is the records that match a filter, the riskiest first unless the user has asked for load order.
// The rows that have been seen stay put until the filter is run again.
type List struct {
	shell *shell.Shell

	filter         filter.Filter
	records, marks store.Selection
	loaded         bool
	inLoadOrder    bool
	// seen counts the rows, from the first, that have been in view. lastInView is the last that is now.
	seen, lastInView int
	// lastUnchecked is the number of the last unchecked record that the cursor was on.
	lastUnchecked int
	// runs counts the filters that have been run.
	runs int
	// trail holds what esc goes back to, the latest last.
	trail []earlierFilter

	// current is the number of the record under the cursor that is in view.
	current int
	inView  *Cursor

	search *shell.Task
	// searched is how many records the store had when the last search began.
	searched int
}

type earlierFilter struct {
	filter filter.Filter
	// back, if set, leads to the screen that replaced it.
	back func()
}

// New returns a list, which is empty until one of its cursors is read.
func New(sh *shell.Shell) *List { return &List{shell: sh} }

// Filter returns the list's filter.
func (l *List) Filter() filter.Filter { return l.filter }

// IsFiltered reports whether there is a filter.
func (l *List) IsFiltered() bool { return l.filter.String() != "" }

// Records returns the records that are listed.
func (l *List) Records() store.Selection { return l.records }

// InUse returns the record under the cursor, if a key that is on its way could mean another thing once that
// has changed. An unchecked one with no hints has no choices, and a would approve it in any case.
func (l *List) InUse() store.Selection {
	if l.inView != nil {
		if row := l.inView.window.Current(); row != nil && row.IsUnchecked() && len(row.Reasons()) == 0 {
			return store.Selection{}
		}
	}
	return l.Ahead(1)
}

// Ahead returns some rows, from the cursor on.
func (l *List) Ahead(rows int) store.Selection {
	row, _ := l.records.Find(l.current)
	return l.records.Slice(row, row+rows)
}

// arranger returns the work of making rows of a filter's matches. In the order of risk, the first rows of before
// stay put, and with no filter a document is one row.
func (l *List) arranger(where filter.Filter) func(ctx context.Context, matches, before store.Selection, keptRows int) (store.Selection, error) {
	inLoadOrder := l.inLoadOrder
	return func(ctx context.Context, matches, before store.Selection, keptRows int) (store.Selection, error) {
		if inLoadOrder {
			return matches, nil
		}
		if where.String() == "" {
			others, err := store.Read(ctx, l.shell.Store, func(t *store.Tx) (store.Selection, error) {
				return t.Select(t.OtherAnswers(matches.Bitmap())), nil
			})
			if err != nil {
				return matches, err
			}
			if others.Len() > 0 {
				matches = matches.Without(others.Without(before.Slice(0, keptRows)))
			}
		}
		return l.shell.Store.Rerank(ctx, matches, before, keptRows)
	}
}

// refresher returns the work of adding the records that have arrived, and dropping those that were purged.
// Its take is for the drawing loop.
func (l *List) refresher() func(context.Context) (records store.Selection, take func(), err error) {
	before, marks, where, arrange := l.records, l.marks, l.filter, l.arranger(l.filter)
	row, found := before.Find(l.current)
	keptRows := max(l.seen, l.lastInView)
	if found {
		keptRows = max(keptRows, row+1)
	}
	return func(ctx context.Context) (store.Selection, func(), error) {
		all, err := l.shell.Store.Select(ctx, filter.Filter{})
		matches, complete := all, true
		if err == nil && where.String() != "" {
			matches, complete, err = l.shell.Store.FirstMatches(ctx, where)
		}
		if err != nil {
			return store.Selection{}, nil, err
		}
		// These take the version of all: a later decision is checked against what the user is about to see.
		records, marks := all, all.Among(marks.Bitmap())
		if where.String() != "" {
			records = all.Among(before.Bitmap()).Refresh(matches)
		}
		records, err = arrange(ctx, records, before, keptRows)
		if err != nil {
			return store.Selection{}, nil, err
		}
		return records, func() {
			if l.search != nil || !complete { // a search may have found more meanwhile
				records = records.Refresh(l.records)
			}
			if !complete && l.search == nil && all.Len() > l.searched {
				l.startSearch()
			}
			l.records, l.marks, l.loaded = records, marks, true
		}, nil
	}
}

// Searching reports whether the filter may yet add rows.
func (l *List) Searching() bool { return l.search != nil }

func (l *List) startSearch() {
	where := l.filter
	l.searched = l.shell.Counts.Records
	l.search = l.shell.Start("Searching", func(work *shell.Task) (func(), error) {
		matches, err := l.shell.Store.Search(work, where, func(found store.Selection, progress store.Progress) {
			work.Report(progress)
			work.Meanwhile(func() { l.add(where, found) })
		})
		return func() {
			if l.search == work {
				l.search = nil
				l.shell.WhenIdle(func() { l.add(where, matches) })
			}
		}, err
	})
}

// add lists what a search has found, unless a read is under way that would put back the old rows.
func (l *List) add(where filter.Filter, matches store.Selection) {
	if l.shell.Blocking() == nil && where.String() == l.filter.String() {
		l.records = l.records.Refresh(matches)
		l.inView.extend()
	}
}

// StopSearch stops a search for free text, and leaves the matches so far.
func (l *List) StopSearch() {
	if l.search != nil {
		l.search.Cancel()
		l.search = nil
	}
}

// HasMarks reports whether any record is marked.
func (l *List) HasMarks() bool { return l.marks.Len() > 0 }

// MarkAll marks every record or, if they all are, none.
func (l *List) MarkAll() {
	switch {
	case l.search != nil:
		l.shell.Warn("The search is still running. Wait for it, or stop it with esc.")
	case l.marks.Len() == l.records.Len():
		l.marks = store.Selection{}
	default:
		l.marks = l.records
	}
}

// MarkedOr returns what a key acts on: the marked records, or else the one given.
func (l *List) MarkedOr(record shell.Subject) shell.Subject {
	if l.HasMarks() {
		return shell.Subject{Records: l.marks, Name: phrase.Plural(l.marks.Len(), "marked record")}
	}
	return record
}

// DrawEmpty says why the list has no rows.
func (l *List) DrawEmpty(area paint.Area) {
	loading := l.shell.Beside()
	switch {
	case !l.loaded:
	case l.search != nil:
		widget.Empty(area, "No match yet.", widget.Hint(keys.Back, "stops the search"))
	case l.IsFiltered():
		widget.Empty(area, "No record matches this filter.", widget.Hint(keys.Filter, "changes it"), widget.Hint(keys.Back, "shows all records"))
	case loading != nil:
		widget.Empty(area, loading.Label+"…", paint.In(paint.Muted, "Records appear here as they arrive."))
	default:
		widget.NoRecords(area)
	}
}
