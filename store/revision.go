package store

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/seam/seam/engine"
)

// revision is all of a record that can change. The zero revision is the record as it was loaded.
type revision struct {
	// version is that of the store when the revision was written, and event is what wrote it.
	version, event int
	// made is the version that first had this content. Undo and redo write copies, which keep it.
	made int

	// decidedBy is "" while the state follows from the verdict.
	decidedBy string
	decidedAt time.Time
	state     State

	edit        json.RawMessage
	faults      []engine.Fault
	suggestions []engine.Suggestion
	note        string
	rechecked   *judgement
}

// content encodes what a revision says, as opposed to when it was written.
func (rev *revision) content() []byte {
	e := make(encoder, 0, 32+len(rev.edit)).text(rev.decidedBy).number(max(0, slices.Index(states, rev.state)))
	if rev.decidedBy != "" || rev.rechecked != nil {
		e = e.time(rev.decidedAt)
	} else {
		e = e.number(0)
	}
	e = e.bytes(rev.edit).faults(rev.faults).suggestions(rev.suggestions).text(rev.note).flag(rev.rechecked != nil)
	if rev.rechecked != nil {
		e = e.judgement(rev.rechecked)
	}
	return e
}

func (d *decoder) revision() revision {
	rev := revision{
		event: d.number(), made: d.number(),
		decidedBy: d.text(), state: decodeOneOf(d, states), decidedAt: d.time(),
		edit: d.bytes(), faults: d.faults(), suggestions: d.suggestions(), note: d.text(),
	}
	if d.flag() {
		rev.rechecked = new(d.judgement())
	}
	return rev
}

func (t *txn) putRevision(number, version, event, made int, content []byte) {
	row := make(encoder, 0, len(content)+16).number(event).number(made)
	t.put(tableRevisions, key(number, version), append(row, content...))
}

func (t *txn) decodeRevision(key, sealed []byte) (revision, error) {
	rev, err := decodeRecordRow(t, tableRevisions, key, sealed, (*decoder).revision)
	if err == nil {
		rev.version = keyNumber(key[numberSize:])
	}
	return rev, err
}

// revisionAt returns the revision that a record had at a version of the store.
func (t *txn) revisionAt(number, version int) (revision, error) {
	for key, sealed := range t.rowsBefore(tableRevisions, append(key(number, version), 0)) {
		if keyNumber(key) == number {
			return t.decodeRevision(key, sealed)
		}
		break
	}
	return revision{}, nil
}

// revisions returns all of a record's revisions in order, starting with the zero one.
func (t *txn) revisions(number int) ([]revision, error) {
	all := []revision{{}}
	for key, sealed := range t.sealedRows(tableRevisions, key(number)) {
		rev, err := t.decodeRevision(key, sealed)
		if err != nil {
			return nil, err
		}
		all = append(all, rev)
	}
	return all, nil
}
