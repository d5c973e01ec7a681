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
	case v.sheet == nil:
		return nil
	case v.HasFocus():
		return append(v.moves(), v.recordKeys()...)
	}
	return v.recordKeys()
}

// recordKeys has the most useful first, for the footer.
func (v *View) recordKeys() []keys.Action {
	sheet := v.sheet
	open, marked := sheet.State == store.StateOpen, !v.isAlone() && v.list.HasMarks()
	settles := (open || sheet.isHinted) && !marked
	faulty, picks := open && len(sheet.Faults) > 0 && !marked, sheet.picks
	pickKey := keys.Pick.Passes(func(pressed string) { v.pick(picks, keys.Digit(pressed)) }).HintIf(settles && len(picks) > 0)
	pickKey.SetHelp(strings.TrimSuffix(fmt.Sprintf("1-%d", len(picks)), "-1"), "pick")
	inFields, nextKey := sheet.tab == tabFields, keys.Next.Passes(v.next).As("fault").HintIf(len(sheet.Faults) > 1)
	approveKey := keys.Approve.Does(func() { v.decide(dialog.Approve) }).
		HintIf(marked || sheet.State != store.StateApproved && sheet.State != store.StateSuperseded && len(sheet.Faults) == 0)
	switch {
	case sheet.tab == tabDiff:
		nextKey = nextKey.As("correction").HintIf(len(sheet.places) > 1)
	case sheet.tab == tabAnswers:
		nextKey = nextKey.As("field").HintIf(sheet.answers.Len() > 1)
	case sheet.isHinted:
		nextKey = nextKey.As("hint").HintIf(len(sheet.doubts) > 1)
	case len(sheet.doubts) > 0 && !marked:
		nextKey, approveKey = nextKey.As("doubt").HintIf(len(sheet.doubts) > 1), approveKey.As("approve as it is")
	}
	if sheet.IsUnchecked() && !marked && !v.isAlone() {
		approveKey = approveKey.As("confirm")
	}
	actions := []keys.Action{
		pickKey,
		keys.PickAll.Does(v.pickAll).As("all").HintIf(settles && sheet.withChoices() > 1),
		approveKey,
		keys.SameFix.Does(v.sameFix).HintIf(open && sheet.Edit != nil && !marked),
		nextKey,
		keys.Edit.Does(v.editField).HintIf(sheet.hasCursor() && !marked),
		keys.Source.Does(func() { v.pickFromSource(-1) }).HintIf(sheet.hasCursor() && !marked && sheet.source != nil && (open || v.focus != paneList)),
		keys.Text.Does(v.editText).As("edit text").HintIf(faulty && !inFields || sheet.Draft != ""),
		keys.Setting.Does(func() { bulk.OfferSettings(v.shell, sheet.Record, v.listed()) }).HintIf(faulty && bulk.LocaleCures(sheet.Record)),
		keys.Discard.Does(func() { v.decide(dialog.Discard) }).HintIf(marked || sheet.State != store.StateDiscarded),
		keys.Reopen.Does(func() { v.decide(dialog.Reopen) }).HintIf(marked || sheet.State == store.StateDiscarded),
		keys.View.Passes(v.nextTab).Hint(),
		keys.Delete.Does(v.deleteField).HintIf(inFields && v.focus == paneRecord),
		keys.Add.Does(v.addField).HintIf(inFields && v.focus == paneRecord),
		keys.Fold.Passes(v.fold).HintIf(inFields && v.focus == paneRecord && sheet.fields.Nested()),
		keys.FoldAll.Does(func() { v.foldWith((*valueview.View).ToggleAll) }),
		keys.Move.Does(v.moveField).HintIf(inFields && v.focus == paneRecord && sheet.fields.Nested()),
		keys.Pane.Passes(v.nextPane).Hint(),
		keys.Enter.Does(v.enter),
		keys.External.Does(func() { v.target(bulk.Offer{}).External() }),
		keys.Note.Does(func() { dialog.Note(v.shell, v.subject(), sheet.Note) }),
		keys.Copy.Does(v.copy),
		keys.Original.Does(v.openOriginal).HintIf(sheet.SourceName != ""),
	}
	if sheet.source != nil {
		actions = append(actions, sheet.source.Look())
	}
	if v.isAlone() {
		return keys.Without(actions, keys.SameFix, keys.Setting)
	}
	return actions
}

func (v *View) enter() {
	if v.focus == paneRecord && v.sheet.tab == tabFields {
		v.sheet.fields.Toggle()
	}
	v.focus = paneRecord
}

func (v *View) fold(pressed string) {
	switch {
	case v.focus == paneSource || v.sheet.tab == tabSource:
		v.sheet.source.Sideways(pressed)
	case keys.Direction(pressed) < 0:
		v.foldWith((*valueview.View).Fold)
	default:
		v.foldWith((*valueview.View).Unfold)
	}
}

func (v *View) foldWith(change func(*valueview.View)) {
	if v.sheet.tab != tabFields || !v.sheet.fields.Nested() {
		v.shell.Warn("Only lists and objects fold, in the fields view.")
		return
	}
	v.focus = paneRecord
	change(v.sheet.fields)
	v.sheet.followCursor()
}

// listed returns the rows of the list, which no step over several records goes beyond.
func (v *View) listed() bulk.Within {
	return bulk.Within{Records: v.list.Records(), Filter: v.list.Filter()}
}

// subject returns the marked records, or else this one.
func (v *View) subject() shell.Subject {
	record := shell.OneRecord(store.Only(v.sheet.Record), v.sheet.ID)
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
	sheet := v.sheet
	switch {
	case sheet.tab == tabSource || v.focus == paneSource:
		v.shell.Copy("the source", sheet.Source)
	case sheet.tab == tabRaw || sheet.value == nil:
		v.shell.Copy("the response", sheet.Response.Text)
	case sheet.tab == tabFields && v.focus == paneRecord && sheet.fields.Current().Node != nil:
		v.shell.Copy(sheet.fields.Current().Path, diff.Indent(sheet.fields.Current().Node))
	default:
		v.shell.Copy("the value", diff.Indent(sheet.value))
	}
}
