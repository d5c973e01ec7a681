package store

import (
	"bytes"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// pending are the records that CrossCheck has yet to look at.
type pending struct {
	// changed are new or revised, or have lost one that bore on them. ungrouped are those whose
	// documents must be found again, and unfiled those that have not been filed under a unique key of their schema.
	changed, ungrouped, unfiled *roaring.Bitmap
	// copied are the new ones whose text an earlier batch may have.
	copied *roaring.Bitmap
}

func nothingPending() pending {
	return pending{roaring.New(), roaring.New(), roaring.New(), roaring.New()}
}

// CrossCheck works out what the transaction's changes mean for other records: which answer one document,
// which of those stands, and which are duplicates. Every transaction does so at its end, so that no
// operation can leave that stale. Call it only to read the outcome.
func (t *Tx) CrossCheck() error {
	if t.pending.changed.IsEmpty() && t.pending.ungrouped.IsEmpty() && t.pending.unfiled.IsEmpty() {
		return nil
	}
	c := t.newCrossCheck()
	t.pending = nothingPending()
	// Documents come first, since only the answer that stands for one can be a duplicate.
	for _, check := range []func() error{c.checkDocuments, c.checkCopies, c.checkReruns, c.checkDuplicates} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// crossCheck is one call of CrossCheck. Its checks add to changed the records whose relations they look at.
type crossCheck struct {
	*Tx
	pending
	// regrouped holds, by batch, the records whose documents have been found again.
	regrouped map[int]*roaring.Bitmap
	// noReruns and noOriginal are records that have been read, and found to have no such relation. The later
	// checks need not read them again. One with no id of its own may turn out to be a copy, so it is not in noReruns.
	noReruns, noOriginal *roaring.Bitmap
	// forms holds a sample of each schema's values, once it is needed.
	forms map[*knownSchema]document.Forms
}

func (t *Tx) newCrossCheck() *crossCheck {
	return &crossCheck{
		Tx: t, pending: t.pending, regrouped: map[int]*roaring.Bitmap{},
		noReruns: roaring.New(), noOriginal: roaring.New(), forms: map[*knownSchema]document.Forms{},
	}
}

// withDependants returns the changed records that others bear on, and the records that may duplicate a changed one.
func (c *crossCheck) withDependants() *roaring.Bitmap {
	return roaring.Or(roaring.And(c.changed, c.Index.LookUp(index.Related)), c.Index.FiledUnder(index.Originals, c.changed))
}

// read returns nil for a record that is gone. A damaged one is passed over too: it is reported
// when it is asked for, and must not stop work on the others.
func (t *Tx) read(number int) *Record { return t.readSome(number, wholeRecord) }

func (t *Tx) readSome(number int, wanted extent) *Record {
	r := new(Record)
	if _, err := t.readRecord(r, number, Latest, wanted); err != nil {
		return nil
	}
	return r
}

// inChunks reads records in order, a few at a time. The loop's body may remove later ones from the bitmap.
func (t *Tx) inChunks(records *roaring.Bitmap, wanted extent) iter.Seq[[]*Record] {
	return func(yield func([]*Record) bool) {
		for next := uint32(0); t.ctx.Err() == nil; {
			numbers := records.Iterator()
			numbers.AdvanceIfNeeded(next)
			var chunk []*Record
			for size := 0; numbers.HasNext() && len(chunk) < chunkRecords && size < chunkBytes; {
				number := numbers.Next()
				if r := t.readSome(int(number), wanted); r != nil {
					chunk, size = append(chunk, r), size+r.textSize()
				}
				next = number + 1
			}
			if len(chunk) == 0 || !yield(chunk) {
				return
			}
		}
		t.DB.Fail(t.ctx.Err())
	}
}

// relate gives records, which are in order, the relation that change makes of theirs, where that differs.
func (t *Tx) relate(records []*Record, change func(*Record, *relation)) {
	set := newChangeSet()
	var documents, originals []index.Entry
	var entry, oldEntry []byte
	after := new(Record)
	for _, before := range records {
		old, next := &before.relation, &after.relation
		*next = *old
		change(before, next)
		if old.isZero() && next.isZero() {
			continue
		}
		entry, oldEntry = before.appendRelation(entry[:0], next), before.appendRelation(oldEntry[:0], old)
		if bytes.Equal(entry, oldEntry) {
			continue
		}
		changed := *next
		*after = *before
		after.relation = changed
		after.show(before.revision)
		e := newEffect(before, after, entry)
		t.DB.Fail(e.err)
		set.add(&e)
		if next.document != 0 && next.document != old.document {
			documents = append(documents, index.Hash(next.document).Entry(before.Number))
		}
		for _, original := range next.originalsBeyond(old) {
			originals = append(originals, index.Hash(original).Entry(before.Number))
		}
	}
	t.write(set)
	t.Index.AddHashes(index.Documents, documents)
	t.Index.AddHashes(index.Originals, originals)
}

// originalsBeyond returns the earlier records that the relation depends on, and an older one did not.
func (l *relation) originalsBeyond(old *relation) (originals []int) {
	for _, number := range append([]int{l.original}, l.reruns...) {
		if number != 0 && number != old.original && !slices.Contains(old.reruns, number) {
			originals = append(originals, number)
		}
	}
	return originals
}

// AnswerOf returns what it takes to compare a record with another, but for its value.
func (t *Tx) AnswerOf(r *Record) agree.Answer {
	answer := agree.Answer{Source: r.Source}
	if judge, asked := t.catalog.engine(r.Judgement().Profile), t.catalog.engine(r.loaded.Profile); judge != nil && asked != nil {
		answer.Shape, answer.Asked = judge.Schema().Root(), asked.Schema().Root()
	}
	return answer
}

// readingOf returns what a record's model gave, as far as it could be read, whatever a person has done since.
func (t *Tx) readingOf(r *Record) *agree.Answer {
	answer := t.AnswerOf(r)
	if r.Replay() == nil {
		answer.Value = Tree(Reading(r.Result))
	}
	return &answer
}
