package recordview

import (
	"fmt"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/diff"
)

// Keys returns the keys that act on the record, and those that move if it has the focus.
func (v *View) Keys() []keys.Action {
	switch {
	case v.shown == nil:
		return nil
	case v.HasFocus():
		return append(v.moves(), v.recordKeys()...)
	}
	return v.recordKeys()
}

// recordKeys has the most useful first, for the footer.
func (v *View) recordKeys() []keys.Action {
	shown := v.shown
	open, marked := shown.State == store.StateOpen, !v.isAlone() && v.list.HasMarks()
	settles := (open || shown.isHinted) && !marked
	faulty, picks := open && len(shown.Faults) > 0 && !marked, shown.picks
	pickKey := keys.Pick.Passes(func(pressed string) { v.pick(picks, keys.Digit(pressed)) }).HintIf(settles && len(picks) > 0)
	pickKey.SetHelp(strings.TrimSuffix(fmt.Sprintf("1-%d", len(picks)), "-1"), "pick")
	inFields, nextKey := shown.tab == tabFields, keys.Next.Passes(v.next).As("fault").HintIf(len(shown.Faults) > 1)
	approveKey := keys.Approve.Does(func() { v.decide(dialog.Approve) }).
		HintIf(marked || shown.State != store.StateApproved && shown.State != store.StateSuperseded && len(shown.Faults) == 0)
	switch {
	case shown.tab == tabDiff:
		nextKey = nextKey.As("correction").HintIf(len(shown.places) > 1)
	case shown.tab == tabAnswers:
		nextKey = nextKey.As("field").HintIf(shown.answers.Len() > 1)
	case shown.isHinted:
		nextKey = nextKey.As("hint").HintIf(len(shown.doubts) > 1)
	case len(shown.doubts) > 0 && !marked:
		nextKey, approveKey = nextKey.As("doubt").HintIf(len(shown.doubts) > 1), approveKey.As("approve as it is")
	}
	if shown.IsUnchecked() && !marked && !v.isAlone() {
		approveKey = approveKey.As("confirm")
	}
	actions := []keys.Action{
		pickKey,
		keys.PickAll.Does(v.pickAll).As("all").HintIf(settles && shown.trial.CountChoices(shown.doubts) > 1),
		approveKey,
		keys.SameFix.Does(v.sameFix).HintIf(open && shown.Edit != nil && !marked),
		nextKey,
		keys.Edit.Does(v.editField).HintIf(shown.hasCursor() && !marked),
		keys.Source.Does(func() { v.pickFromSource(-1) }).HintIf(shown.hasCursor() && !marked && shown.source != nil && (open || v.focus != paneList)),
		keys.Text.Does(v.editText).As("edit text").HintIf(faulty && !inFields || shown.Draft != ""),
		keys.Setting.Does(func() { bulk.OfferSettings(v.shell, shown.Record, v.listed()) }).HintIf(faulty && bulk.LocaleCures(shown.Record)),
		keys.Discard.Does(func() { v.decide(dialog.Discard) }).HintIf(marked || shown.State != store.StateDiscarded),
		keys.Reopen.Does(func() { v.decide(dialog.Reopen) }).HintIf(marked || shown.State == store.StateDiscarded),
		keys.View.Passes(v.nextTab).Hint(),
		keys.Delete.Does(v.deleteField).HintIf(inFields && v.focus == paneRecord),
		keys.Add.Does(v.addField).HintIf(inFields && v.focus == paneRecord),
		keys.Fold.Passes(v.fold).HintIf(inFields && v.focus == paneRecord && shown.fields.Nested()),
		keys.FoldAll.Does(func() { v.foldWith((*valueview.View).ToggleAll) }),
		keys.Move.Does(v.moveField).HintIf(inFields && v.focus == paneRecord && shown.fields.Nested()),
		keys.Pane.Passes(v.nextPane).Hint(),
		keys.Enter.Does(v.enter),
		keys.External.Does(func() { v.target(bulk.Offer{}).External() }),
		keys.Note.Does(func() { dialog.Note(v.shell, v.subject(), shown.Note) }),
		keys.Copy.Does(v.copy),
		keys.Original.Does(v.openOriginal).HintIf(shown.SourceName != ""),
	}
	if shown.source != nil {
		actions = append(actions, shown.source.Look())
	}
	if v.isAlone() {
		return keys.Without(actions, keys.SameFix, keys.Setting)
	}
	return actions
}

func (v *View) enter() {
	if v.focus == paneRecord && v.shown.tab == tabFields {
		v.shown.fields.Toggle()
	}
	v.focus = paneRecord
}

func (v *View) fold(pressed string) {
	switch {
	case v.focus == paneSource || v.shown.tab == tabSource:
		v.shown.source.Sideways(pressed)
	case keys.Direction(pressed) < 0:
		v.foldWith((*valueview.View).Fold)
	default:
		v.foldWith((*valueview.View).Unfold)
	}
}

func (v *View) foldWith(change func(*valueview.View)) {
	if v.shown.tab != tabFields || !v.shown.fields.Nested() {
		v.shell.Warn("Only lists and objects fold, in the fields view.")
		return
	}
	v.focus = paneRecord
	change(v.shown.fields)
	v.shown.followCursor()
}

// listed returns the rows of the list, which no step over several records goes beyond.
func (v *View) listed() bulk.Within {
	return bulk.Within{Records: v.list.Records(), Filter: v.list.Filter()}
}

// subject returns the marked records, or else this one.
func (v *View) subject() shell.Subject {
	record := shell.OneRecord(store.Only(v.shown.Record), v.shown.ID)
	if v.isAlone() {
		return record
	}
	return v.list.MarkedOr(record)
}

func (v *View) decide(verb dialog.Verb) {
	switch {
	case v.isAlone():
		dialog.Decide(v.shell, v.subject(), verb, func() {})
	case verb.Do == dialog.Reopen.Do:
		v.list.Decide(verb, v.subject(), v.list.ThenNext)
	default:
		v.list.Decide(verb, v.subject(), v.list.ThenOnward)
	}
}

func (v *View) copy() {
	shown := v.shown
	switch {
	case shown.tab == tabSource || v.focus == paneSource:
		v.shell.Copy("the source", shown.Source)
	case shown.tab == tabRaw || shown.value == nil:
		v.shell.Copy("the response", shown.Response.Text)
	case shown.tab == tabFields && v.focus == paneRecord && shown.fields.Current().Node != nil:
		v.shell.Copy(shown.fields.Current().Path, diff.Indent(shown.fields.Current().Node))
	default:
		v.shell.Copy("the value", diff.Indent(shown.value))
	}
}
