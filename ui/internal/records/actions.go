package records

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/bulk"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
)

// recordKeys returns the keys that act on a record, with the most useful first for the footer.
func (s *Screen) recordKeys() []keys.Action {
	sheet := s.sheet
	if sheet == nil {
		return nil
	}
	open, marked := sheet.State == store.StateOpen, s.marks.Len() > 0
	faulty, picks := open && len(sheet.Faults) > 0 && !marked, sheet.picks
	pickKey := keys.Pick.Passes(func(pressed string) { s.pick(picks, int(pressed[0]-'1')) }).HintIf(open && !marked && len(picks) > 0)
	pickKey.SetHelp(strings.TrimSuffix(fmt.Sprintf("1-%d", len(picks)), "-1"), "pick")
	inFields, nextKey := sheet.view == viewFields, keys.Next.Passes(s.next).As("fault").HintIf(len(sheet.Faults) > 1)
	approveKey := keys.Approve.Does(func() { s.decide(dialog.Approve) }).
		HintIf(marked || sheet.State != store.StateApproved && sheet.State != store.StateSuperseded && len(sheet.Faults) == 0)
	switch {
	case sheet.view == viewDiff:
		nextKey = nextKey.As("correction").HintIf(len(sheet.places) > 1)
	case sheet.view == viewAnswers:
		nextKey = nextKey.As("field").HintIf(sheet.answers.Len() > 1)
	case len(sheet.doubts) > 0 && !marked:
		nextKey, approveKey = nextKey.As("doubt").HintIf(len(sheet.doubts) > 1), approveKey.As("approve as it is")
	}
	actions := []keys.Action{
		pickKey,
		approveKey,
		keys.SameFix.Does(s.sameFix).HintIf(open && sheet.Edit != nil && sheet.Result.Verdict == engine.Reject && !marked),
		nextKey,
		keys.Edit.Does(s.editField).HintIf(sheet.hasCursor() && !marked),
		keys.Source.Does(func() { s.pickFromSource(-1) }).HintIf(sheet.hasCursor() && !marked && sheet.source != nil && (open || s.focus != paneList)),
		keys.Text.Does(s.editText).As("edit text").HintIf(faulty && !inFields || sheet.Draft != ""),
		keys.Setting.Does(func() { bulk.OfferSettings(s.shell, sheet.Record, s.listed()) }).HintIf(faulty && bulk.LocaleCures(sheet.Record)),
		keys.Discard.Does(func() { s.decide(dialog.Discard) }).HintIf(marked || sheet.State != store.StateDiscarded),
		keys.Reopen.Does(func() { s.decide(dialog.Reopen) }).HintIf(marked || sheet.State == store.StateDiscarded),
		keys.View.Passes(s.nextView).Hint(),
		keys.Delete.Does(s.deleteField).HintIf(inFields && s.focus == paneRecord),
		keys.Add.Does(s.addField).HintIf(inFields && s.focus == paneRecord),
		keys.Fold.Passes(s.fold).HintIf(inFields && s.focus == paneRecord && sheet.fields.Nested()),
		keys.FoldAll.Does(func() { s.foldWith((*fields.View).ToggleAll) }),
		keys.Move.Does(s.moveField).HintIf(inFields && s.focus == paneRecord && sheet.fields.Nested()),
		keys.Column.Does(s.toggleColumn),
		keys.Pane.Passes(s.nextPane).Hint(),
		keys.Enter.Does(s.enter),
		keys.External.Does(func() { s.target(bulk.Offer{}).External() }),
		keys.Retry.Does(func() { s.retry(s.subjects()) }),
		keys.Note.Does(s.askNote),
		keys.Mark.Does(s.mark).HintIf(marked),
		keys.MarkAll.Does(s.markAll),
		keys.Copy.Does(s.copy),
	}
	if s.listless {
		needList := []keys.Key{keys.SameFix, keys.Setting, keys.Column, keys.Retry, keys.Mark, keys.MarkAll}
		return slices.DeleteFunc(actions, func(action keys.Action) bool {
			return slices.ContainsFunc(needList, func(key keys.Key) bool { return key.Meaning == action.Meaning })
		})
	}
	return actions
}

func (s *Screen) enter() {
	if s.focus == paneRecord && s.sheet.view == viewFields {
		s.sheet.fields.Toggle()
	}
	s.focus = paneRecord
}

func (s *Screen) fold(pressed string) {
	if keys.Direction(pressed) < 0 {
		s.foldWith((*fields.View).Fold)
	} else {
		s.foldWith((*fields.View).Unfold)
	}
}

func (s *Screen) foldWith(change func(*fields.View)) {
	if s.sheet.view != viewFields || !s.sheet.fields.Nested() {
		s.shell.Warn("Only lists and objects fold, in the fields view.")
		return
	}
	s.focus = paneRecord
	change(s.sheet.fields)
	s.sheet.followCursor()
}

func (s *Screen) toggleColumn() {
	if s.sheet.view != viewFields {
		s.shell.Warn("Choose a field in the fields view first.")
		return
	}
	if path := s.sheet.fields.Current().Path; s.layout.columns.toggle(s.sheet.Batch, path) {
		s.shell.Say("The list shows %s.", path)
	} else {
		s.shell.Say("The list leaves out %s.", path)
	}
}

// listed returns the rows of the list, which no step over several records goes beyond.
func (s *Screen) listed() bulk.Within { return bulk.Within{Records: s.selection, Filter: s.filter} }

// subjects returns the marked records, or else the current one, and what to call them.
func (s *Screen) subjects() (store.Selection, string) {
	return s.subjectsOr(store.Only(s.sheet.Record), s.sheet.ID)
}

func (s *Screen) subjectsOr(current store.Selection, id string) (store.Selection, string) {
	if s.marks.Len() > 0 {
		return s.marks, phrase.Plural(s.marks.Len(), "marked record")
	}
	const longestID = 36
	return current, paint.Middle(id, longestID)
}

func (s *Screen) decide(verb dialog.Verb) {
	selection, subject := s.subjects()
	settlesDocument := verb.Do == dialog.Approve.Do && s.marks.Len() == 0 && slices.ContainsFunc(s.sheet.Doubts, isDisagreement)
	dialog.Decide(s.shell, selection, verb, subject, func() {
		// The next rows are the document's other answers, which an approval has just settled.
		if s.toOpen = settlesDocument; s.marks.Len() == 0 && !s.toOpen {
			s.cursor.Move(1, s.selection.Len())
		}
		s.marks = store.Selection{}
	})
}

func (s *Screen) mark() {
	s.toggleMark(store.Only(s.sheet.Record))
	s.goTo(s.cursor.Row + 1)
}

func (s *Screen) toggleMark(record store.Selection) {
	if _, marked := s.marks.Find(record.At(0)); marked {
		s.marks = s.marks.Without(record)
	} else {
		s.marks = s.marks.Union(record)
	}
}

func (s *Screen) markAll() {
	switch {
	case s.search != nil:
		s.shell.Warn("The search is still running. Wait for it, or stop it with esc.")
	case s.marks.Len() == s.selection.Len():
		s.marks = store.Selection{}
	default:
		s.marks = s.selection
	}
}

func (s *Screen) askNote() {
	selection, subject := s.subjects()
	s.askNoteOn(selection, subject, s.sheet.Note)
}

func (s *Screen) askNoteOn(selection store.Selection, subject, before string) {
	note := dialog.Field{Label: "Note", Help: "An empty note removes it."}.With(before)
	form := &dialog.Form{Shell: s.shell, Title: "Note", About: "On " + subject + ".", Fields: []*dialog.Field{note}, Verb: "save"}
	form.Submit = func() {
		s.shell.Close()
		verb := dialog.Verb{Decision: review.Note(note.Value()), Do: "Annotate", Done: "Annotated"}
		dialog.Decide(s.shell, selection, verb, subject, func() {})
	}
	first := selection.At(0)
	form.Unfinished = func(ctx context.Context) error { // on one record only, as nobody is there to confirm more
		one, err := s.shell.Store.SelectNumbers(ctx, first)
		if err == nil && note.Value() != "" && note.Value() != before {
			_, err = review.Decide(ctx, s.shell.Store, one, review.Note(note.Value()))
		}
		return err
	}
	form.Open()
}

func (s *Screen) copy() {
	switch sheet := s.sheet; {
	case sheet.view == viewSource || s.focus == paneSource:
		s.shell.Copy("the source", sheet.Source)
	case sheet.view == viewRaw || sheet.value == nil:
		s.shell.Copy("the response", sheet.Response.Text)
	case sheet.view == viewFields && s.focus == paneRecord && sheet.fields.Current().Node != nil:
		s.shell.Copy(sheet.fields.Current().Path, diff.Indent(sheet.fields.Current().Node))
	default:
		s.shell.Copy("the value", diff.Indent(sheet.value))
	}
}
