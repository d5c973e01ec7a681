package store

import (
	"bytes"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// effect is what a step, or a new standing, does to one record.
type effect struct {
	before *Record
	// after is nil unless the record changes.
	after *Record
	// entry is for the journal.
	entry []byte
	// dataChanged marks a record that is approved before and after, with other data.
	dataChanged bool
	err         error
}

func effectOf(before *Record, next Revision, entry []byte) effect {
	if entry == nil {
		return effect{before: before}
	}
	e := effect{before: before, after: before.With(next), entry: entry}
	if before.State == StateApproved && e.after.State == StateApproved && !sameValue(before, e.after) {
		e.err = e.after.Replay()
		e.dataChanged = before.Replay() != nil || !bytes.Equal(before.Value(), e.after.Value())
	}
	return e
}

// sameValue reports whether two revisions of a record are sure to have one value.
func sameValue(a, b *Record) bool {
	return bytes.Equal(a.Edit, b.Edit) && slices.Equal(a.Result.Corrections, b.Result.Corrections)
}

// changeSet is changes to records as they will be stored. It takes a few bytes for each record.
type changeSet struct {
	records, dataChanged *roaring.Bitmap
	entries              journal.Batch
	added, removed       index.Sets
	// hashes are entries for the keys of one kind.
	kind   index.Key
	hashes []index.Hashed
}

func newChangeSet() *changeSet {
	return &changeSet{records: roaring.New(), dataChanged: roaring.New(), added: index.Sets{}, removed: index.Sets{}}
}

func (c *changeSet) add(e *effect) {
	number := e.before.Number
	c.records.AddInt(number)
	c.entries.Add(number, e.entry)
	c.reindex(e.before, e.after)
	if e.dataChanged {
		c.dataChanged.AddInt(number)
	}
	if e.before.State == StateApproved && (e.after.State != StateApproved || e.dataChanged) {
		c.removed.Add(index.Sent, number)
	}
}

func (c *changeSet) reindex(before, after *Record) {
	var oldRoom, newRoom [16]index.Term
	old, current := before.appendTerms(oldRoom[:0]), after.appendTerms(newRoom[:0])
	for _, t := range old {
		if !slices.Contains(current, t) {
			c.removed.Add(t, before.Number)
		}
	}
	for _, t := range current {
		if !slices.Contains(old, t) {
			c.added.Add(t, before.Number)
		}
	}
}

// preview is what a transaction that only reads would have written.
type preview struct {
	// revised are the records of the step itself.
	revised *roaring.Bitmap
	sets    []*changeSet
}

// write stores a set under the transaction's latest event or, in a preview, pretends to.
func (t *Tx) write(c *changeSet) {
	if t.preview != nil {
		t.journal.Pretend(&c.entries)
		t.preview.sets = append(t.preview.sets, c)
		return
	}
	t.journal.Write(&c.entries, t.Version(), t.event)
	t.Index.Remove(c.removed)
	t.Index.Add(c.added)
	t.Index.AddHashes(c.kind, c.hashes)
}

// revise is write for new revisions, which may bear on other records.
func (t *Tx) revise(event int, c *changeSet) {
	t.event = event
	t.write(c)
	t.unsettle(c.records)
}

// Revise gives one record, as this transaction read it, a revision under an event.
// The caller logs the event, and PushStep makes it a step of undo.
func (t *Tx) Revise(event int, record *Record, next Revision) {
	e := effectOf(record, next, record.entryFor(&next))
	if t.Fail(e.err); e.after != nil {
		set := newChangeSet()
		set.add(&e)
		t.revise(event, set)
	}
}
