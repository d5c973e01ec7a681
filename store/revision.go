package store

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/db"
)

// Revision is all of a record that can change. The zero revision is the record as it was loaded.
type Revision struct {
	// version is that of the store when the revision was written, and event is what wrote it.
	version, event int
	// made is the version that first had this content. Undo and redo write copies, which keep it.
	made int

	// DecidedBy is "" while the state follows from the verdict.
	DecidedBy string
	DecidedAt time.Time
	State     State

	Edit        json.RawMessage
	Faults      []engine.Fault
	Suggestions []engine.Suggestion
	Note        string
	Rechecked   *Judgement
}

// content encodes what a revision says, as opposed to when it was written.
func (rev *Revision) content() []byte {
	e := make(encoder, 0, 32+len(rev.Edit)).text(rev.DecidedBy).number(max(0, slices.Index(states, rev.State)))
	if rev.DecidedBy != "" || rev.Rechecked != nil {
		e = e.time(rev.DecidedAt)
	} else {
		e = e.number(0)
	}
	e = e.bytes(rev.Edit).faults(rev.Faults).suggestions(rev.Suggestions).text(rev.Note).flag(rev.Rechecked != nil)
	if rev.Rechecked != nil {
		e = e.judgement(rev.Rechecked)
	}
	return e
}

func (d *decoder) revision() Revision {
	rev := Revision{
		event: d.number(), made: d.number(),
		DecidedBy: d.text(), State: decodeOneOf(d, states), DecidedAt: d.time(),
		Edit: d.bytes(), Faults: d.faults(), Suggestions: d.suggestions(), Note: d.text(),
	}
	if d.flag() {
		rev.Rechecked = new(d.judgement())
	}
	return rev
}

func (t *Tx) putRevision(number, version, event, made int, content []byte) {
	row := make(encoder, 0, len(content)+16).number(event).number(made)
	t.Put(db.Revisions, db.Key(number, version), append(row, content...))
}

func (t *Tx) decodeRevision(key, sealed []byte) (Revision, error) {
	rev, err := decodeRecordRow(t, db.Revisions, key, sealed, (*decoder).revision)
	if err == nil {
		rev.version = db.KeyNumber(key[db.NumberSize:])
	}
	return rev, err
}

// revisionAt returns the revision that a record had at a version of the store.
func (t *Tx) revisionAt(number, version int) (Revision, error) {
	for key, sealed := range t.RowsBefore(db.Revisions, append(db.Key(number, version), 0)) {
		if db.KeyNumber(key) == number {
			return t.decodeRevision(key, sealed)
		}
		break
	}
	return Revision{}, nil
}

// revisions returns all of a record's revisions in order, starting with the zero one.
func (t *Tx) revisions(number int) ([]Revision, error) {
	all := []Revision{{}}
	for key, sealed := range t.SealedRows(db.Revisions, db.Key(number)) {
		rev, err := t.decodeRevision(key, sealed)
		if err != nil {
			return nil, err
		}
		all = append(all, rev)
	}
	return all, nil
}

// RevisedAfter returns the records that have been changed since a version of the store.
func (t *Tx) RevisedAfter(version int) *roaring.Bitmap {
	revised := roaring.New()
	for key := range t.SealedRows(db.Revisions, nil) {
		if db.KeyNumber(key[db.NumberSize:]) > version {
			revised.AddInt(db.KeyNumber(key))
		}
	}
	return revised
}
