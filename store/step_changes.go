package store

import (
	"bytes"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// effect is what a step, or a new relation, does to one record.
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

// effectOf returns the effect of a revision, whose entry is nil if it changes nothing.
func effectOf(before *Record, next Revision, entry []byte) effect {
	if entry == nil {
		return effect{before: before}
	}
	return newEffect(before, before.With(next), entry)
}

func newEffect(before, after *Record, entry []byte) effect {
	e := effect{before: before, after: after, entry: entry}
	isSameValue := bytes.Equal(before.Edit, after.Edit) && slices.Equal(before.Result.Corrections, after.Result.Corrections)
	if before.State == StateApproved && after.State == StateApproved && !isSameValue {
		e.err = after.Replay()
		e.dataChanged = before.Replay() != nil || !bytes.Equal(before.Value(), after.Value())
	}
	return e
}

// changeSet is changes to records as they will be stored. It takes a few bytes for each record.
type changeSet struct {
	records, dataChanged *roaring.Bitmap
	// rejudged are those of records that have another judgement, which may tie them to other documents.
	rejudged       *roaring.Bitmap
	entries        journal.Batch
	added, removed index.Sets
}

func newChangeSet() *changeSet {
	return &changeSet{records: roaring.New(), dataChanged: roaring.New(), rejudged: roaring.New(), added: index.Sets{}, removed: index.Sets{}}
}

func (c *changeSet) add(e *effect) {
	number := e.before.Number
	c.records.AddInt(number)
	c.entries.Add(number, e.entry)
	c.reindex(e.before, e.after)
	isJudgedAlike := e.before.Judgement().Profile == e.after.Judgement().Profile && e.before.Result.Verdict == e.after.Result.Verdict
	if !isJudgedAlike || e.before.revision.Regrouped != e.after.revision.Regrouped {
		c.rejudged.AddInt(number)
	}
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

// write stores a set under the transaction's latest event.
func (t *Tx) write(c *changeSet) {
	t.journal.Write(&c.entries, t.Version(), t.event)
	t.Index.Remove(c.removed)
	t.Index.Add(c.added)
	t.written.Or(c.records)
	t.dataChanged.Or(c.dataChanged)
}

// revise is write for new revisions, which may bear on other records.
func (t *Tx) revise(event int, c *changeSet) {
	t.event = event
	t.write(c)
	t.pending.changed.Or(c.records)
	t.pending.ungrouped.Or(c.rejudged)
}

// Revise gives one record, as this transaction read it, a revision under an event.
// The caller logs the event, and PushStep makes it a step of undo.
func (t *Tx) Revise(event int, record *Record, next Revision) {
	e := effectOf(record, next, record.entryFor(&next))
	t.DB.Fail(e.err)
	if e.after != nil {
		set := newChangeSet()
		set.add(&e)
		t.revise(event, set)
	}
}

// Rejudge judges new records again under a profile and the store's reader, as part of the transaction's latest event.
func (t *Tx) Rejudge(records *roaring.Bitmap, p Profile) {
	t.PutProfile(p)
	profile := p.ID()
	judge := t.catalog.engine(profile)
	if judge == nil {
		return
	}
	judge = judge.WithReader(t.Reader(p))
	set := newChangeSet()
	for chunk := range t.inChunks(records, wholeRecord) {
		for _, r := range chunk {
			next := Revision{Decision: Decision{DecidedAt: r.LoadedAt}, Rechecked: r.loaded.Renewed(profile, new(judge.Judge(r.Response)))}
			if e := effectOf(r, next, r.entryFor(&next)); e.after != nil {
				t.DB.Fail(e.err)
				set.add(&e)
			}
		}
	}
	t.revise(t.event, set)
}

// Migrated returns the records that an earlier release grouped into documents, and that no recheck has regrouped.
func (t *Tx) Migrated() *roaring.Bitmap {
	return roaring.AndNot(t.Index.LookUp(index.Migrated), t.Index.LookUp(index.Regrouped))
}
