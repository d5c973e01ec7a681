package store

import (
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// Forget removes records, and all that the store says of them, under the transaction's latest event.
func (t *Tx) Forget(records *roaring.Bitmap) {
	t.handOnDecisions(records)
	t.rememberPrompts(records)
	terms := t.Index.TermsOf(records)
	t.Index.Remove(terms)
	forgotten, ungrouped := t.Index.ForgetHashes(records), roaring.New()
	for _, key := range []index.Key{index.IDs, index.Sources} {
		for _, others := range t.Index.Find(key, forgotten[key], document.MostAnswers) {
			ungrouped.Or(index.BitmapOf(others))
		}
	}
	t.pending.ungrouped.Or(roaring.AndNot(ungrouped, t.Migrated()))
	for _, answers := range t.Index.Find(index.Documents, forgotten[index.Documents], index.Unlimited) {
		t.pending.changed.Or(index.BitmapOf(answers))
	}
	t.pending.changed.Or(t.Index.FiledUnder(index.Originals, records))
	sources := records.Clone()
	for _, number := range forgotten[index.Sharers] {
		sources.Add(uint32(number))
	}
	t.forgetSources(sources)
	for _, table := range []db.Table{db.Records, db.Attempts, db.Drafts} {
		t.DB.DeleteNumbered(table, records)
	}
	t.journal.Forget(records, t.All())
	for found := range terms {
		number, _ := strconv.Atoi(found.Value)
		switch {
		case found.Field == filter.Event:
			// The detail of a decision may quote a value, and that of a load is a file's name.
			if event := t.Event(number); event.Action != ActionLoad || t.Index.LookUp(found).IsEmpty() {
				event.Detail = ""
				t.DB.Put(db.Events, db.Key(number), db.EncodeJSON(event))
			}
		case found.Field == filter.Batch && t.Index.LookUp(found).IsEmpty():
			t.DB.Delete(db.Batches, db.Key(number))
		}
	}
}

// handOnDecisions keeps a person's decision on a record that is to go from being lost to its document.
// An answer that carries the decision takes it as its own. One that it kept back is reopened.
func (t *Tx) handOnDecisions(gone *roaring.Bitmap) {
	for document := range t.DocumentsOf(roaring.AndNot(gone, t.DecidedBy(ByEngine))) {
		answers, _ := t.answersOf(document) // with a damaged one, there is nothing to hand on
		for _, to := range answers {
			for i := 0; i < len(answers) && !gone.ContainsInt(to.Number); i++ {
				if from := answers[i]; gone.ContainsInt(from.Number) && from.revision.byPerson() && t.handOn(from, to) {
					break
				}
			}
		}
	}
}

// handOn reports whether it revised the answer.
func (t *Tx) handOn(from, to Answer) bool {
	switch {
	case to.CarriedFrom() == from.Number:
		t.Revise(t.event, to.Record, to.OwningCarried(from.revision.Decision))
	case to.revision.byPerson() || len(to.Faults) > 0:
		return false
	case to.SupersededBy == from.Number && (from.State == StateOpen || t.conflicts(from, to) != nil),
		to.State == StateOpen && from.discardHolds(to.Record):
		next := to.Decided(StateOpen, from.revision.DecidedBy, from.revision.DecidedAt)
		next.Order = from.revision.Order
		t.Revise(t.event, to.Record, next)
	default:
		return false
	}
	return true
}

// rememberPrompts notes which of the sources of records are prompts, where some of their records stay.
func (t *Tx) rememberPrompts(gone *roaring.Bitmap) {
	seen := map[index.Hash]bool{}
	var prompts []index.Entry
	for chunk := range t.inChunks(gone, wholeRecord) {
		var hashes []index.Hash
		examples := map[index.Hash]*Record{}
		for _, r := range chunk {
			if hash := index.HashOf(r.Source); r.Source != "" && !seen[hash] {
				hashes, examples[hash], seen[hash] = append(hashes, hash), r, true
			}
		}
		for hash, sharers := range t.Index.Find(index.Sources, hashes, document.MostAnswers+1) {
			stays := len(sharers) > document.MostAnswers || slices.ContainsFunc(sharers, func(number int) bool { return !gone.ContainsInt(number) })
			if stays && sharers[0] != wasPrompt && (isPrompt(sharers) || !t.isOwnSource(examples[hash], sharers, t.read)) {
				prompts = append(prompts, hash.Entry(wasPrompt))
			}
		}
	}
	t.Index.AddHashes(index.Sources, prompts)
}
