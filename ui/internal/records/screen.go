// Package records is the Records screen: a list, one record in several views, and a panel
// that explains its fault or correction. It imports no other screen.
package records

import (
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/bulk"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/textview"
	"github.com/seam/seam/ui/internal/widget"
)

type pane int

const (
	paneList pane = iota
	paneRecord
	paneSource
)

// Screen is the Records screen.
type Screen struct {
	// Return, if set, leads back to the screen that these records were chosen on.
	Return func()
	// Opener, if set, leads back to the table that the record was opened from, and keeps the filter.
	Opener func()

	shell     *shell.Shell
	retry     func(selection store.Selection, subject string)
	filter    filter.Filter
	selection store.Selection
	marks     store.Selection
	cursor    widget.Cursor
	window    window
	layout    listLayout
	// listless is set in a Single, where the focus is never on the list.
	listless bool
	loaded   bool
	search   *shell.Task
	// searched is how many records the store had when the last search began.
	searched int

	sheet      *sheet
	unreadable error
	focus      pane
	// picking is set while a value is being picked from the source.
	picking bool
	areas   [paneSource + 1]paint.Area
	// preferred holds the view that the user changed to, for each that a record would open in.
	preferred map[view]view
	counts    counts

	// offer is the last edit, and edited is its path until the record has been read again.
	offer  *bulk.Offer
	edited *string
	// toOpen has the next read move on to an open record.
	toOpen bool
}

// New returns the screen, which is empty until it is read. retry asks a model to correct records.
func New(sh *shell.Shell, retry func(selection store.Selection, subject string)) *Screen {
	return &Screen{shell: sh, retry: retry, layout: listLayout{columns: columns{}}, preferred: map[view]view{}, counts: counts{shell: sh, known: map[string]count{}}}
}

// Filter returns the list's filter.
func (s *Screen) Filter() filter.Filter { return s.filter }

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := slices.Concat(keys.Moves(s.pageHeight(), s.move), s.recordKeys())
	return append(actions,
		keys.ToOpen.Passes(func(pressed string) { s.goToOpen(keys.Direction(pressed)) }).
			HintIf(s.sheet != nil && s.sheet.State != store.StateOpen && s.shell.Counts.Open > 0),
		keys.Filter.Does(s.askFilter).Hint(),
		keys.Back.Does(s.back).HintIf(s.Return != nil || s.Opener != nil || s.focus != paneList || s.filter.String() != ""),
	)
}

func (s *Screen) askFilter() {
	dialog.Filter(s.shell, s.filter, func(filter filter.Filter, refuse func(error)) {
		s.Return = nil
		s.Show(filter, 0, refuse)
	})
}

func (s *Screen) back() {
	switch back := s.Return; {
	case s.search != nil:
		s.StopSearch()
		s.shell.Warn("The search was stopped; these are the matches so far.")
	case s.focus != paneList:
		s.focus = paneList
	case s.Opener != nil:
		s.Opener()
	case s.marks.Len() > 0:
		s.marks = store.Selection{}
	case s.filter.String() != "":
		s.Return = nil
		s.Show(filter.Filter{}, s.selection.At(s.cursor.Row), s.shell.Fail)
		if back != nil {
			s.shell.WhenIdle(back)
		}
	}
}

// text returns the text in a pane, or nil if it holds rows.
func (s *Screen) text(p pane) *textview.View {
	switch {
	case p == paneList || s.sheet == nil:
		return nil
	case p == paneSource:
		return s.sheet.texts[viewSource]
	}
	return s.sheet.texts[s.sheet.view]
}

func (s *Screen) pageHeight() int { return max(1, s.areas[s.focus].H-2) }

func (s *Screen) move(rows int) {
	switch text := s.text(s.focus); {
	case s.focus == paneList:
		if row := max(0, min(s.cursor.Row+rows, s.selection.Len()-1)); row != s.cursor.Row {
			s.goTo(row)
		}
	case text != nil:
		text.Scroll(rows)
	case s.sheet.hasCursor():
		s.sheet.move(rows)
	}
}

// Point gives the wheel to the pane under the mouse, and a click the focus too.
func (s *Screen) Point(x, y, wheel int) {
	for p, area := range s.areas {
		if _, _, inside := area.Locate(x, y); !inside {
			continue
		}
		if wheel == 0 && pane(p) == paneSource && s.text(paneSource) != nil { // the areas may be those of the last record
			if offset, onText := s.sheet.source.OffsetAt(x, y); onText {
				s.pickFromSource(offset)
				return
			}
		}
		if wheel == 0 && s.sheet != nil {
			s.focus = pane(p)
		}
		switch text, moved := s.text(pane(p)), s.cursor; {
		case text != nil:
			text.Scroll(3 * wheel)
		case pane(p) == paneList && moved.Point(x, y, wheel, s.selection.Len()):
			s.goTo(moved.Row)
		case pane(p) == paneRecord && s.sheet != nil && s.sheet.hasCursor():
			s.sheet.point(x, y, wheel)
		}
	}
}

func (s *Screen) nextPane(pressed string) {
	panes := 2
	if s.areas[paneSource].H > 0 {
		panes++
	}
	if s.focus = pane((int(s.focus) + keys.Direction(pressed) + panes) % panes); s.listless && s.focus == paneList {
		s.nextPane(pressed)
	}
}

func (s *Screen) nextView(pressed string) {
	views := s.sheet.views
	s.sheet.show(views[(slices.Index(views, s.sheet.view)+keys.Direction(pressed)+len(views))%len(views)])
	s.preferred[s.sheet.firstView()] = s.sheet.view
	s.focus = min(s.focus, paneRecord)
	s.readHistory()
}

// readHistory reads the record's history if that is the view, as no other needs it.
func (s *Screen) readHistory() {
	sheet := s.sheet
	if sheet == nil || sheet.view != viewHistory || sheet.texts[viewHistory] != nil {
		return
	}
	record := sheet.Record
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		changes, err := s.shell.Store.RecordHistory(work, record.Number)
		text := textview.New(historyDoc(record, changes, s.shell.Colour))
		return func() { sheet.texts[viewHistory] = text }, err
	})
}

// next moves among the corrections in the diff, the rows of answers, and the faults or doubts in the other views.
func (s *Screen) next(pressed string) {
	step := func(index, count int) int { return (index + keys.Direction(pressed) + count) % count }
	switch sheet := s.sheet; {
	case sheet.view == viewDiff:
		sheet.showCorrection(step(sheet.correction, len(sheet.places)))
	case sheet.view == viewAnswers:
		sheet.move(step(sheet.answers.Row, sheet.answers.Len()) - sheet.answers.Row)
	case len(sheet.concerns()) > 0:
		sheet.showConcern(step(sheet.concern, len(sheet.concerns())))
	case len(sheet.places) > 0:
		sheet.show(viewDiff)
	case sheet.Result.Verdict == engine.Accept:
		s.shell.Warn("This response was accepted as it stands: it has no faults or corrections.")
	default:
		s.shell.Warn("This record has no faults left.")
	}
}
