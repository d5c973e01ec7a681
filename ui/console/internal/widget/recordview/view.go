// Package recordview shows one record: its views, its source, and a panel that explains its fault, doubt
// or correction. It has the keys that read, edit and decide the record. The Records and Audit screens embed it.
package recordview

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/listing"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// pane is what may have the focus.
type pane int

const (
	paneList pane = iota
	paneRecord
	paneSource
)

// View is the panes of one record.
type View struct {
	shell *shell.Shell
	// list is nil for a record that stands alone, as in an audit.
	list *listing.Cursor

	shown *shownRecord
	// unreadable is why none is shown, where the record is damaged or gone.
	unreadable error
	focus      pane
	// picking is set while a value is being picked from the source.
	picking bool
	// panes are where the record was last drawn.
	panes Panes
	// preferred holds the tab that the user changed to, for each that a record would open in.
	preferred map[tab]tab
	counts    counts
	// offer is the last edit.
	offer *bulk.Offer
	// search is the last of a long source, or nil.
	search *shell.Task
}

// New returns a view, which is empty until it is read. list is that of the record, or nil if it stands alone.
func New(sh *shell.Shell, list *listing.Cursor) *View {
	v := &View{shell: sh, list: list, preferred: map[tab]tab{}, counts: counts{shell: sh, known: map[string]count{}}}
	if v.isAlone() {
		v.preferred[tabDiff] = tabFields
	}
	return v
}

func (v *View) isAlone() bool { return v.list == nil }

// Reader returns the work of reading a record, or none for 0. Call it on the drawing loop, and its show too.
// afresh drops the reviewer's place in the record, and their choice of views.
func (v *View) Reader() func(ctx context.Context, number int, afresh bool) (show func(), err error) {
	const otherRows = 13 // about how many of the terminal's rows are not the record's to fill
	old, before, unfolded := v.shown, v.Record(), v.shell.Height-otherRows
	if v.isAlone() { // nobody can vouch for a value that is folded away
		unfolded = math.MaxInt
	}
	return func(ctx context.Context, number int, afresh bool) (func(), error) {
		if number == 0 {
			return func() { v.showNone(nil) }, nil
		}
		record, err := v.shell.Store.Record(ctx, number)
		switch {
		case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNoRecord):
			return func() { v.showNone(err) }, nil
		case err != nil:
			return nil, err
		case !afresh && before != nil && looksTheSame(before, record):
			return func() { v.showAgain(old, record) }, nil
		}
		next, err := layOut(ctx, v.shell, record, unfolded, !v.isAlone())
		return func() {
			if afresh {
				v.showNone(nil)
				clear(v.preferred)
			}
			v.show(next)
		}, err
	}
}

// looksTheSame reports whether two reads of a record would be laid out alike.
func looksTheSame(a, b *store.Record) bool {
	return a.Number == b.Number && a.Response == b.Response && string(a.Edit) == string(b.Edit) && len(a.Attempts) == len(b.Attempts) &&
		reflect.DeepEqual(a.Doubts, b.Doubts) && reflect.DeepEqual(review.HintsOf(a), review.HintsOf(b)) && a.SupersededBy == b.SupersededBy &&
		reflect.DeepEqual(a.Faults, b.Faults) && string(store.Reading(a.Result)) == string(store.Reading(b.Result)) && a.Result.Verdict == b.Result.Verdict
}

func (v *View) showNone(why error) { v.shown, v.unreadable, v.focus = nil, why, paneList }

// showAgain shows a newer read of a record, which needs no new layout.
func (v *View) showAgain(old *shownRecord, record *store.Record) {
	v.shown = old
	v.tellOfOthers(record)
	v.shown.Record, v.shown.editedAt = record, nil
	delete(v.shown.texts, tabHistory)
	v.readHistory()
}

func (v *View) show(next *shownRecord) {
	if v.shown != nil && v.shown.Number == next.Number {
		v.tellOfOthers(next.Record)
		next.keepPlace(v.shown)
	} else {
		next.show(v.preferred[next.firstTab()])
		if v.isAlone() {
			next.startAtValue()
		} else {
			next.startAtRule(v.list.Filter())
		}
	}
	v.shown, v.unreadable = next, nil
	if next.source == nil { // a key may come before the next frame
		v.focus, v.panes.Source = min(v.focus, paneRecord), paint.Area{}
	}
	if v.isAlone() {
		v.focus = max(v.focus, paneRecord)
	}
	v.readHistory()
	v.searchLongSource()
}

// searchLongSource marks the values in a long source beside the keys.
func (v *View) searchLongSource() {
	if v.search != nil {
		v.search.Cancel()
	}
	shown := v.shown
	if shown.source == nil || shown.isSearched() {
		return
	}
	v.search = v.shell.Start("", func(work *shell.Task) (func(), error) {
		show := shown.source.Search(work, shown.value)
		return func() {
			show()
			shown.setPicks()
		}, nil
	})
}

// tellOfOthers says so if another reviewer has just decided the record that is shown.
func (v *View) tellOfOthers(now *store.Record) {
	byOther := !slices.Contains([]string{v.shell.Store.User(), store.ByEngine, store.ByRetry, ""}, now.DecidedBy)
	if byOther && now.State != v.shown.State && v.shell.Notice == nil {
		v.shell.Warn("This record is now %s: %s decided it.", now.State, now.DecidedBy)
	}
}

// readHistory reads the record's history if that is the view, as no other needs it.
func (v *View) readHistory() {
	shown := v.shown
	if shown.tab != tabHistory || shown.texts[tabHistory] != nil {
		return
	}
	record := shown.Record
	v.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		changes, err := v.shell.Store.RecordHistory(work, record.Number)
		text := textview.New(historyDoc(record, changes, v.shell.Colour))
		return func() { shown.texts[tabHistory] = text }, err
	})
}

// Record returns the record that is shown, or nil.
func (v *View) Record() *store.Record {
	if v.shown == nil {
		return nil
	}
	return v.shown.Record
}

// Field returns the JSON Pointer of the field under the cursor, and whether the fields are in view.
func (v *View) Field() (pointer string, inView bool) {
	if v.shown == nil || v.shown.fields == nil {
		return "", false
	}
	return v.shown.fields.Current().Path, v.shown.tab == tabFields
}

// HasFocus reports whether the keys that move are the record's, and not the list's.
func (v *View) HasFocus() bool { return v.focus != paneList }

// Blur gives the focus to the list.
func (v *View) Blur() { v.focus = paneList }

// text returns the text in the record's pane or the source's, or nil if that holds rows.
func (v *View) text(p pane) *textview.View {
	if p == paneSource {
		return v.shown.texts[tabSource]
	}
	return v.shown.texts[v.shown.tab]
}

func (v *View) moves() []keys.Action {
	const frameRows = 2
	area := v.panes.Record
	if v.focus == paneSource {
		area = v.panes.Source
	}
	return keys.Moves(area.H-frameRows, func(rows int) {
		if text := v.text(v.focus); text != nil {
			text.Scroll(rows)
		} else if v.shown.hasCursor() {
			v.shown.move(rows)
		}
	})
}

// Point gives the wheel to the pane under the mouse, and a click the focus too.
func (v *View) Point(x, y, wheel int) {
	const rowsPerNotch = 3
	var pointed pane
	switch {
	case v.shown == nil:
		return
	case v.panes.Record.Contains(x, y):
		pointed = paneRecord
	case v.panes.Source.Contains(x, y):
		pointed = paneSource
	default:
		return
	}
	if wheel == 0 && pointed == paneSource {
		if offset, onText := v.shown.source.OffsetAt(x, y); onText {
			v.pickFromSource(offset)
			return
		}
	}
	if wheel == 0 {
		v.focus = pointed
	}
	if text := v.text(pointed); text != nil {
		text.Scroll(rowsPerNotch * wheel)
	} else if v.shown.hasCursor() {
		v.shown.point(x, y, wheel)
	}
}

func (v *View) nextPane(pressed string) {
	panes := []pane{paneList, paneRecord}
	if v.isAlone() {
		panes = panes[1:]
	}
	if v.panes.Source.H > 0 {
		panes = append(panes, paneSource)
	}
	v.focus = panes[keys.Cycle(pressed, slices.Index(panes, v.focus), len(panes))]
}

func (v *View) nextTab(pressed string) {
	tabs := v.shown.tabs
	v.shown.show(tabs[keys.Cycle(pressed, slices.Index(tabs, v.shown.tab), len(tabs))])
	v.preferred[v.shown.firstTab()] = v.shown.tab
	v.focus = min(v.focus, paneRecord)
	v.readHistory()
}

// next moves among the corrections in the diff, the rows of answers, and the faults or doubts in the other views.
func (v *View) next(pressed string) {
	shown := v.shown
	switch {
	case shown.tab == tabDiff:
		shown.showCorrection(keys.Cycle(pressed, shown.correction, len(shown.places)))
	case shown.tab == tabAnswers:
		shown.move(keys.Cycle(pressed, shown.answers.Row, shown.answers.Len()) - shown.answers.Row)
	case len(shown.problems()) > 0:
		shown.showProblem(keys.Cycle(pressed, shown.problem, len(shown.problems())))
	case len(shown.places) > 0:
		shown.show(tabDiff)
	case shown.Result.Verdict == engine.Accept:
		v.shell.Warn("This response was accepted as it stands: it has no faults or corrections.")
	default:
		v.shell.Warn("This record has no faults left.")
	}
}
