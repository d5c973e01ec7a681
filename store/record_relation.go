package store

import (
	"fmt"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/codec"
)

// relation is what other records mean for a record. No step sets it and no undo restores it:
// CrossCheck works it out again. Each group of fields is that of one of its checks.
type relation struct {
	// document is a number that the answers for one document share, or 0 for a record that has its own.
	document int
	// supersededBy is the record that stands for the document, or 0.
	supersededBy int
	// answerDoubts are those that the document's other answers raise.
	answerDoubts []engine.Doubt
	// carried is nil unless the record stands in for one that a person decided.
	carried *carried
	// retested is nil unless the record was tested again: against the source of another answer, or as a person's value.
	retested *retested

	// reruns are the earlier records with this one's id or text that it may answer again.
	reruns     []int
	rerunDoubt []engine.Doubt

	// original is the first record that has this one's unique values, or 0.
	original       int
	duplicateDoubt []engine.Doubt

	migrated migrated
}

// migrated is what a migration found of a record, where the earlier format did not say. It never changes.
type migrated struct {
	// document is that in which the earlier release put it, or 0.
	document int
	// holdsFrom is the Decision.HoldsFrom of its discard.
	holdsFrom int
}

// carried is a person's decision, under the newer schema of another answer.
type carried struct {
	from int
	// Edited is zero if the record says just that already.
	Edited
	overruled []engine.Doubt
}

// retested has the doubts that take the place of a record's own.
type retested struct{ doubts []engine.Doubt }

func (l *relation) isZero() bool {
	return l.document+l.supersededBy+l.original+len(l.answerDoubts)+len(l.reruns) == 0 && l.migrated == migrated{}
}

// appendRelation appends the entry of the journal that gives the record a relation.
func (r *Record) appendRelation(e codec.Encoder, l *relation) []byte {
	e = e.Number(entryRelation).Number(l.document).Number(l.supersededBy).Doubts(l.answerDoubts).
		Numbers(l.reruns).Doubts(l.rerunDoubt).Number(l.original).Doubts(l.duplicateDoubt).
		Number(l.migrated.document).Number(l.migrated.holdsFrom).Flag(l.retested != nil)
	if l.retested != nil {
		e = e.Doubts(l.retested.doubts)
	}
	e = e.Flag(l.carried != nil)
	if l.carried != nil {
		e = l.carried.append(e.Number(l.carried.from).Doubts(l.carried.overruled), r.editBase(&Revision{}))
	}
	return e
}

func (r *Record) readRelation(d *codec.Decoder) relation {
	l := relation{
		document: d.Number(), supersededBy: d.Number(), answerDoubts: d.Doubts(),
		reruns: d.Numbers(), rerunDoubt: d.Doubts(), original: d.Number(), duplicateDoubt: d.Doubts(),
		migrated: migrated{d.Number(), d.Number()},
	}
	if d.Flag() {
		l.retested = &retested{d.Doubts()}
	}
	if d.Flag() {
		l.carried = &carried{from: d.Number(), overruled: d.Doubts(), Edited: readEdited(d, r.editBase(&Revision{}))}
	}
	return l
}

// readRelation2 reads an entry of format 2, which kept a duplicate's original only in its message.
func readRelation2(d *codec.Decoder) relation {
	l := relation{supersededBy: d.Number(), answerDoubts: d.Doubts(), duplicateDoubt: d.Doubts()}
	if len(l.duplicateDoubt) > 0 {
		_, err := fmt.Sscanf(l.duplicateDoubt[0].Message, "record %d", &l.original)
		d.Fail(err)
	}
	return l
}
