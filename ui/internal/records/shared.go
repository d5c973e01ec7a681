package records

import (
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/shell"
)

// This file is the list as the Table screen has it: the same filter, rows, marks and keys, in another order.

// ReadList is Read without the rows and the record, which the Records screen reads when it comes into view.
func (s *Screen) ReadList() shell.Job {
	read := s.listReader()
	return func(work *shell.Task) (func(), error) {
		_, take, err := read(work)
		return take, err
	}
}

// Listed returns the rows of the list.
func (s *Screen) Listed() store.Selection { return s.selection }

// Marks returns the marked records.
func (s *Screen) Marks() store.Selection { return s.marks }

// Searching reports whether the filter may yet add rows.
func (s *Screen) Searching() bool { return s.search != nil }

// Current returns the number of the record under the cursor, or 0.
func (s *Screen) Current() int { return s.selection.At(s.cursor.Row) }

// GoTo puts the cursor on a record, if it is in the list.
func (s *Screen) GoTo(number int) {
	if row, found := s.selection.Find(number); found && row != s.cursor.Row {
		s.window = window{} // ReadList has not kept it up to date
		s.goTo(row)
	}
}

// Subject is the record under another screen's cursor.
type Subject struct {
	Record   store.Selection
	ID, Note string
	// Advance moves that cursor down a row.
	Advance func()
}

// KeysFor returns the keys that mark a record, and that decide it or the marked ones.
func (s *Screen) KeysFor(subject Subject) []keys.Action {
	marked := s.marks.Len() > 0
	selection, name := s.subjectsOr(subject.Record, subject.ID)
	decide := func(verb dialog.Verb) func() {
		return func() {
			dialog.Decide(s.shell, selection, verb, name, func() {
				if s.marks = (store.Selection{}); !marked {
					subject.Advance()
				}
			})
		}
	}
	return []keys.Action{
		keys.Reopen.Does(decide(dialog.Reopen)).HintIf(marked),
		keys.Discard.Does(decide(dialog.Discard)).HintIf(marked),
		keys.Approve.Does(decide(dialog.Approve)).HintIf(marked),
		keys.Mark.Does(func() { s.toggleMark(subject.Record); subject.Advance() }),
		keys.MarkAll.Does(s.markAll).HintIf(!marked && s.filter.String() != ""),
		keys.Note.Does(func() { s.askNoteOn(selection, name, subject.Note) }),
		keys.Retry.Does(func() { s.retry(selection, name) }),
	}
}

// Unmark drops the marks.
func (s *Screen) Unmark() { s.marks = store.Selection{} }
