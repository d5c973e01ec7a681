package recordview

import (
	"encoding/json"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/dialog/edit"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

// target returns the current record to edit. The edit, once saved, completes offer.
func (v *View) target(offer bulk.Offer) edit.Target {
	shown, record := v.shown, v.shown.Record
	return edit.Target{Shell: v.shell, Record: record, Engine: v.shown.engine, Value: v.shown.value, Source: shown.source, Saved: func(value json.RawMessage, path string) {
		offer.Number, offer.Before, offer.After = record.Number, record.Value(), value
		v.offer, shown.editedAt = &offer, &path
		if record.State != store.StateOpen && (v.isAlone() || !record.IsUnchecked()) {
			v.shell.Warn("The edit reopened this record. a approves it again; u undoes the edit.")
		}
	}}
}

// draftInTheWay refuses an edit that would throw away an unfinished one.
func (v *View) draftInTheWay() bool {
	if v.shown.Draft != "" {
		v.shell.Warn("This record has an unfinished edit. t resumes it; ctrl+x there drops it.")
	}
	return v.shown.Draft != ""
}

// field returns the field to act on. From another view it first shows the fields, so that
// nothing is changed unseen.
func (v *View) field() (valueview.Field, bool) {
	switch shown := v.shown; {
	case v.draftInTheWay():
	case shown.fields == nil:
		v.shell.Warn("No value could be read, so there are no fields. t edits the text.")
	case !shown.hasCursor():
		v.focus = paneRecord
		shown.show(tabFields)
		v.shell.Warn("Choose a field, and press the key again.")
	default:
		return shown.current(), true
	}
	return valueview.Field{}, false
}

func (v *View) editField() {
	if shown := v.shown; shown.Draft != "" || shown.fields == nil {
		v.editText()
	} else if field, ok := v.field(); ok {
		v.target(bulk.Offer{}).Field(field)
	}
}

// pickFromSource starts at the byte offset of a click or, if that is negative, at the field's own value.
func (v *View) pickFromSource(offset int) {
	if v.shown.source == nil {
		v.shell.Warn("This record has no source. e edits the field.")
	} else if field, ok := v.field(); ok {
		before := v.focus
		v.picking = true
		if offset < 0 { // under the mouse, the panes must stay where they are
			v.focus = paneSource
		}
		v.target(bulk.Offer{}).FromSource(field, offset, func() { v.picking, v.focus = false, before })
	}
}

func (v *View) deleteField() {
	switch field, ok := v.field(); {
	case !ok:
	case field.Node == nil:
		v.shell.Warn("%s is missing already. e fills it in.", field.Path)
	default:
		v.target(bulk.Offer{}).Set(field.Path, nil)
	}
}

func (v *View) moveField() {
	switch field, ok := v.field(); {
	case !ok:
	case field.Node == nil:
		v.shell.Warn("%s is missing, so there is nothing to move.", field.Path)
	default:
		v.target(bulk.Offer{}).Move(field.Path)
	}
}

func (v *View) addField() {
	if _, ok := v.field(); ok {
		v.shown.fields.GoTo(v.shown.current().Path)
		v.target(bulk.Offer{}).Add(v.shown.fields.Additions())
	}
}

func (v *View) editText() {
	path := ""
	if v.shown.fields != nil {
		path = v.shown.fields.Current().Path
	}
	v.target(bulk.Offer{}).Text(path)
}

func (v *View) pick(picks []pick, index int) {
	switch {
	case len(picks) == 0 && len(v.shown.problems()) == 0:
		v.shell.Warn("This record has no fault or doubt, so there is nothing to pick.")
	case len(picks) == 0:
		v.shell.Warn("There is no suggestion for this. e edits the field, and t the whole text.")
	case index >= len(picks):
		v.shell.Warn("There is no suggestion %d: the last is %d.", index+1, len(picks))
	case picks[index].kept:
		v.shell.Say("Kept %s as it is.", picks[index].path)
		v.shown.move(1)
	case !v.draftInTheWay():
		v.target(picks[index].offer).Set(picks[index].path, picks[index].value)
	}
}

// pickAll takes the first choice of every doubt, as one edit.
func (v *View) pickAll() {
	shown, target := v.shown, v.target(bulk.Offer{})
	switch {
	case shown.value == nil || shown.trial.CountChoices(shown.doubts) == 0:
		v.shell.Warn("No doubt of this record has a choice.")
	case !v.draftInTheWay():
		v.shell.Do("Saving", func(*shell.Task) (func(), error) {
			value, count := shown.trial.FirstChoices(shown.doubts)
			return func() {
				v.shell.Say("Took %s. u undoes it.", phrase.Plural(count, "choice"))
				target.Set("", value.JSON())
			}, nil
		})
	}
}

// sameFix offers the current record's edit or, if it has none, the last edit that was made.
func (v *View) sameFix() {
	offer, record := v.offer, v.shown.Record
	if record.Edit != nil && (offer == nil || offer.Number != record.Number || string(offer.After) != string(record.Edit)) {
		offer = &bulk.Offer{Number: record.Number, Before: store.Reading(record.Result), After: record.Edit}
	}
	if offer == nil {
		v.shell.Warn("Fix one record first, with a number key or e. A then offers that fix to the others.")
		return
	}
	bulk.SameFix(v.shell, *offer, v.listed(), v.list.ThenOnward)
}
