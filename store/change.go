package store

import (
	"bytes"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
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
	// answersAlike marks a record of which agree and unique can see no change but in its profile.
	answersAlike bool
	err          error
}

func effectOf(before *Record, next Revision, entry []byte) effect {
	if entry == nil {
		return effect{before: before}
	}
	e := effect{before: before, after: before.With(next), entry: entry}
	e.answersAlike = answersAlike(before, e.after)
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

// answersAlike reports whether two revisions of a record have the same value, faults, doubts and decision.
func answersAlike(a, b *Record) bool {
	x, y := &a.revision, &b.revision
	sameDoubts := func(x, y []engine.Doubt) bool { return slices.EqualFunc(x, y, SameDoubt) }
	sameDecision := x.State == y.State && x.DecidedAt.Equal(y.DecidedAt) && x.Order == y.Order && x.TestedUpTo == y.TestedUpTo && sameDoubts(x.Overruled, y.Overruled)
	judgedAlike := a.Result.Verdict == b.Result.Verdict && len(a.Faults) == len(b.Faults) && sameDoubts(a.ownDoubts(), b.ownDoubts())
	return x.DecidedBy == y.DecidedBy && (x.DecidedBy == "" || sameDecision) && judgedAlike && sameValue(a, b)
}

// profileChange is a record's profile before a step and after it, which may be the same.
type profileChange struct{ from, to ProfileID }

// changeSet is changes to records as they will be stored. It takes a few bytes for each record.
type changeSet struct {
	records, dataChanged *roaring.Bitmap
	entries              journal.Batch
	added, removed       index.Sets
	// alike holds the records whose effects are answersAlike.
	alike map[profileChange]*roaring.Bitmap
	// hashes are entries for the keys of one kind.
	kind   index.Key
	hashes []index.Hashed
}

func newChangeSet() *changeSet {
	return &changeSet{
		records: roaring.New(), dataChanged: roaring.New(), added: index.Sets{}, removed: index.Sets{},
		alike: map[profileChange]*roaring.Bitmap{},
	}
}

func (c *changeSet) add(e *effect) {
	number := e.before.Number
	c.records.AddInt(number)
	c.entries.Add(number, e.entry)
	c.reindex(e.before, e.after)
	if e.answersAlike {
		change := profileChange{e.before.Judgement().Profile, e.after.Judgement().Profile}
		if c.alike[change] == nil {
			c.alike[change] = roaring.New()
		}
		c.alike[change].AddInt(number)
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

// preview is what a transaction that only reads would have written.
type preview struct {
	// revised are the records of the step itself.
	revised *roaring.Bitmap
	sets    []*changeSet
}

// forecast is what follows from some changes for agree and unique, as long as the store stays at one version.
type forecast struct {
	standings []*changeSet
	version   int
}

// foresee makes a transaction that only reads behave as if it had written a set, under profiles that may be new.
func (t *Tx) foresee(c *changeSet, profiles []Profile) (forecast, error) {
	t.preview = &preview{revised: c.records}
	for _, profile := range profiles {
		if id := profile.ID(); t.familyOf(id) == 0 {
			t.joinFamily(id, &profile)
		}
	}
	t.revise(0, c)
	err := t.Settle()
	return forecast{t.preview.sets[1:], t.Version()}, err
}

// holds reports whether a write transaction is the first since the forecast.
func (f *forecast) holds(t *Tx) bool { return t.Version() == f.version+1 }

// reviseAsForeseen is revise, which spares the transaction its settling if the forecast still holds.
func (t *Tx) reviseAsForeseen(event int, c *changeSet, f *forecast) {
	if t.revise(event, c); f.holds(t) {
		for _, set := range f.standings {
			t.write(set)
		}
		t.unsettled = nil
	}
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
	bearing := c.records.Clone()
	for change, records := range c.alike {
		if t.comparesAlike(change.from, change.to) {
			bearing.AndNot(records)
		}
	}
	t.unsettle(bearing)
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
