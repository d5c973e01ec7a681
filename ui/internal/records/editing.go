package records

import (
	"encoding/json"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/bulk"
	"github.com/seam/seam/ui/internal/edit"
	"github.com/seam/seam/ui/internal/fields"
)

// target returns the current record to edit. The edit, once saved, completes offer.
func (s *Screen) target(offer bulk.Offer) edit.Target {
	record := s.sheet.Record
	return edit.Target{Shell: s.shell, Record: record, Engine: s.sheet.engine, Value: s.sheet.value, Saved: func(value json.RawMessage, path string) {
		offer.Number, offer.Before, offer.After = record.Number, record.Value(), value
		s.offer, s.edited = &offer, &path
		if record.State != store.StateOpen {
			s.shell.Warn("The edit reopened this record. a approves it again; u undoes the edit.")
		}
	}}
}

// draftInTheWay refuses an edit that would throw away an unfinished one.
func (s *Screen) draftInTheWay() bool {
	if s.sheet.Draft != "" {
		s.shell.Warn("This record has an unfinished edit. t resumes it; ctrl+x there drops it.")
	}
	return s.sheet.Draft != ""
}

// field returns the field to act on. From another view it first shows the fields, so that
// nothing is changed unseen.
func (s *Screen) field() (fields.Field, bool) {
	switch sheet := s.sheet; {
	case s.draftInTheWay():
	case sheet.fields == nil:
		s.shell.Warn("No value could be read, so there are no fields. t edits the text.")
	case !sheet.hasCursor():
		s.focus = paneRecord
		sheet.show(viewFields)
		s.shell.Warn("Choose a field, and press the key again.")
	default:
		return sheet.current(), true
	}
	return fields.Field{}, false
}

func (s *Screen) editField() {
	if sheet := s.sheet; sheet.Draft != "" || sheet.fields == nil {
		s.editText()
	} else if field, ok := s.field(); ok {
		s.target(bulk.Offer{}).Field(field)
	}
}

// pickFromSource starts at the byte offset of a click or, if that is negative, at the field's own value.
func (s *Screen) pickFromSource(offset int) {
	if s.sheet.source == nil {
		s.shell.Warn("This record has no source. e edits the field.")
	} else if field, ok := s.field(); ok {
		before := s.focus
		if s.picking = true; offset < 0 { // under the mouse, the panes must stay where they are
			s.focus = paneRecord
		}
		s.target(bulk.Offer{}).FromSource(field, s.sheet.source, offset, func() { s.picking, s.focus = false, before })
	}
}

func (s *Screen) deleteField() {
	switch field, ok := s.field(); {
	case !ok:
	case field.Node == nil:
		s.shell.Warn("%s is missing already. e fills it in.", field.Path)
	default:
		s.target(bulk.Offer{}).Set(field.Path, nil)
	}
}

func (s *Screen) moveField() {
	switch field, ok := s.field(); {
	case !ok:
	case field.Node == nil:
		s.shell.Warn("%s is missing, so there is nothing to move.", field.Path)
	default:
		s.target(bulk.Offer{}).Move(field.Path)
	}
}

func (s *Screen) addField() {
	if _, ok := s.field(); ok {
		s.sheet.fields.GoTo(s.sheet.current().Path)
		s.target(bulk.Offer{}).Add(s.sheet.fields.Additions())
	}
}

func (s *Screen) editText() {
	path := ""
	if s.sheet.fields != nil {
		path = s.sheet.fields.Current().Path
	}
	s.target(bulk.Offer{}).Text(path)
}

func (s *Screen) pick(picks []pick, index int) {
	switch {
	case len(picks) == 0 && len(s.sheet.concerns()) == 0:
		s.shell.Warn("This record has no fault or doubt, so there is nothing to pick.")
	case len(picks) == 0:
		s.shell.Warn("There is no suggestion for this. e edits the field, and t the whole text.")
	case index >= len(picks):
		s.shell.Warn("There is no suggestion %d: the last is %d.", index+1, len(picks))
	case picks[index].kept:
		s.shell.Say("Kept %s as it is.", picks[index].path)
		s.sheet.move(1)
	case !s.draftInTheWay():
		s.target(picks[index].offer).Set(picks[index].path, picks[index].value)
	}
}

// sameFix offers the current record's edit or, if it has none, the last edit that was made.
func (s *Screen) sameFix() {
	offer, record := s.offer, s.sheet.Record
	if record.Edit != nil && (offer == nil || offer.Number != record.Number || string(offer.After) != string(record.Edit)) {
		offer = &bulk.Offer{Number: record.Number, Before: store.Reading(record.Result), After: record.Edit}
	}
	if offer == nil {
		s.shell.Warn("Fix one record first, with a number key or e. A then offers that fix to the others.")
		return
	}
	bulk.SameFix(s.shell, *offer, s.listed(), func() { s.toOpen = true })
}
