package records

import (
	"slices"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
)

// Single is one record beside its source, with its panel and its keys but no list, for another screen to embed.
type Single struct{ screen *Screen }

// NewSingle returns one that shows nothing until it is read.
func NewSingle(sh *shell.Shell) Single {
	screen := New(sh, nil)
	screen.listless, screen.preferred[viewDiff] = true, viewFields
	return Single{screen}
}

// Read returns the job of showing a record, or none for 0. Call it on the drawing loop; the
// job that it returns may be given a number that another job works out.
func (s Single) Read() func(work *shell.Task, number int) (then func(), err error) {
	r := s.screen.reader()
	r.window, r.selection, r.reach = window{}, store.Selection{}, 0
	return func(work *shell.Task, number int) (_ func(), err error) {
		if number > 0 {
			r.selection, err = r.shell.Store.SelectNumbers(work, number)
		}
		if err == nil {
			err = r.read(work)
		}
		if err != nil {
			return nil, err
		}
		return func() { s.screen.take(r) }, nil
	}
}

// startAtValue moves the cursor past the lists and objects that hold the first value.
func (s *sheet) startAtValue() {
	for s.view == viewFields && len(s.concerns()) == 0 && s.fields.Row+1 < s.fields.Len() {
		if node := s.fields.Current().Node; node == nil || !node.IsContainer() {
			return
		}
		s.move(1)
	}
}

// Record returns the record that is shown, or nil.
func (s Single) Record() *store.Record {
	if s.screen.sheet == nil {
		return nil
	}
	return s.screen.sheet.Record
}

// Path returns the JSON Pointer of the field under the cursor.
func (s Single) Path() string {
	if sheet := s.screen.sheet; sheet != nil && sheet.fields != nil {
		return sheet.fields.Current().Path
	}
	return ""
}

// Draw draws the record, if there is one.
func (s Single) Draw(area paint.Area) {
	if s.screen.selection.Len() > 0 {
		s.screen.Draw(area)
	}
}

// Point follows the mouse.
func (s Single) Point(x, y, wheel int) { s.screen.Point(x, y, wheel) }

// Keys returns the keys that read, edit and decide the record.
func (s Single) Keys() []keys.Action {
	if s.screen.sheet == nil {
		return nil
	}
	return slices.Concat(keys.Moves(s.screen.pageHeight(), s.screen.move), s.screen.recordKeys())
}
