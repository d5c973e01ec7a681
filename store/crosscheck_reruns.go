package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// A record's namesakes are the earlier ones that have its schema and id, and are not of its document.

const (
	// rerunSample is how many of a batch's records show whether it is a rerun.
	rerunSample = 100
	// mostNamesakes is how far back the records with one id are compared, and mostPassed how many are read to find those.
	mostNamesakes, mostPassed = 8, 32
	// latestNamesakes stands for a batch: that of the last record with each id, whichever batch it is in.
	latestNamesakes = 0
)

// checkReruns holds the records that nothing ties to an earlier document, if their batch looks like a rerun of it.
func (c *crossCheck) checkReruns() error {
	for _, batch := range slices.Sorted(maps.Keys(c.regrouped)) {
		c.checkBatch(batch, c.regrouped[batch])
	}
	// A discard or a purge of the earlier record may end the hold, and an undo bring it back.
	for chunk := range c.inChunks(roaring.AndNot(c.withDependants(), c.noReruns), withoutSource) {
		c.relate(chunk, c.holdAsRerun)
	}
	return nil
}

func (c *crossCheck) checkBatch(batch int, regrouped *roaring.Bitmap) {
	unproven := roaring.And(c.Index.LookUp(index.Unproven), c.Index.LookUp(index.Batch(batch)))
	unproven.AndNot(c.Migrated())
	sample := Selection{records: unproven}.Slice(0, rerunSample).Bitmap()
	repeated := c.batchesRepeatedBy(sample)
	affected := regrouped.Clone()
	if sample.Intersects(regrouped) {
		affected.Or(unproven)
	}
	// A declared rerun that has a namesake is held however it looks.
	suspects := roaring.And(affected, unproven)
	if !slices.Contains(slices.Collect(maps.Values(repeated)), true) {
		suspects.And(c.catalog.recordsOf(func(p *schemaProfile) bool { return p.Rerun }))
	}
	affected.And(c.Index.LookUp(index.Related))
	affected.AndNot(c.noReruns)
	for chunk := range c.inChunks(roaring.Or(affected, suspects), wholeRecord) {
		originals := c.originalsOf(chunk)
		namesakes := c.namesakesOf(slices.DeleteFunc(slices.Clone(chunk), func(r *Record) bool { return !suspects.ContainsInt(r.Number) }))
		c.relate(chunk, func(r *Record, l *relation) {
			l.reruns = originals[r.Number]
			isUnplaced := c.catalog.profile(r.Judgement().Profile).Rerun && r.Document() == r.Number
			for i, namesake := range namesakes[r.Number] {
				isRepeated := isUnplaced || repeated[namesake.Batch] || i == 0 && repeated[latestNamesakes]
				if isRepeated && !slices.Contains(l.reruns, namesake.Number) {
					l.reruns = append(l.reruns, namesake.Number)
				}
			}
			c.holdAsRerun(r, l)
		})
	}
}

// batchesRepeatedBy returns the earlier batches whose answers some records match far more than chance allows.
func (c *crossCheck) batchesRepeatedBy(sample *roaring.Bitmap) map[int]bool {
	pairs, repeated := map[int][]document.Pair{}, map[int]bool{}
	for chunk := range c.inChunks(sample, wholeRecord) {
		namesakes := c.namesakesOf(chunk)
		for _, r := range chunk {
			later := c.readingOf(r)
			repeated[latestNamesakes] = repeated[latestNamesakes] || len(namesakes[r.Number]) > 0 && c.sharesSource(r, namesakes[r.Number][0])
			for i, namesake := range namesakes[r.Number] {
				pair := document.Pair{Earlier: c.readingOf(namesake), Later: later}
				pairs[namesake.Batch] = append(pairs[namesake.Batch], pair)
				if i == 0 {
					pairs[latestNamesakes] = append(pairs[latestNamesakes], pair)
				}
			}
		}
	}
	for batch := range pairs {
		if document.LooksLikeRerun(pairs[batch]) {
			repeated[batch] = true
		}
	}
	return repeated
}

// sharesSource reports whether a record has a namesake's source too, and that is hardly a prompt: the id has more
// answers than can be weighed, or the source is a rare one, as when two emails have the same text.
func (c *crossCheck) sharesSource(r, namesake *Record) bool {
	return r.Source != "" && r.Source == namesake.Source && (c.countFiled(index.IDs, r.ID) > document.MostAnswers || c.hasRareSource(r))
}

func (c *crossCheck) hasRareSource(r *Record) bool {
	const rare = 16
	if r.Source == "" {
		return false
	}
	sharers := c.countFiled(index.Sources, r.Source)
	return sharers <= rare && 2*sharers < index.Size(c.Index.LookUp(r.Judgement().Profile.term()))
}

func (c *crossCheck) countFiled(key index.Key, text string) int {
	hash := index.HashOf(text)
	return len(c.Index.Find(key, []index.Hash{hash}, document.MostAnswers+1)[hash])
}

// namesakesOf returns the last few namesakes of each of records. The latest comes first.
func (c *crossCheck) namesakesOf(records []*Record) map[int][]*Record {
	namesakes, withID := map[int][]*Record{}, c.filedUnderIDs(records, index.Unlimited)
	for _, r := range records {
		filed := withID[index.HashOf(r.ID)]
		earlier, _ := slices.BinarySearch(filed, r.reply())
		for i := earlier - 1; i >= max(0, earlier-mostPassed) && len(namesakes[r.Number]) < mostNamesakes; i-- {
			if other := c.read(filed[i]); other != nil && c.schemaAndIDOf(other) == c.schemaAndIDOf(r) && other.Call == r.Call && other.Document() != r.Document() {
				namesakes[r.Number] = append(namesakes[r.Number], other)
			}
		}
	}
	return namesakes
}

// holdAsRerun raises the doubt about the latest record that a record may repeat, and that still counts.
func (c *crossCheck) holdAsRerun(r *Record, l *relation) {
	l.rerunDoubt = nil
	if len(l.reruns) == 0 {
		return
	}
	if judge := c.catalog.engine(r.Judgement().Profile); judge == nil || judge.Expectations().KeepsEveryAnswer() {
		return
	}
	for _, number := range l.reruns {
		earlier := c.read(number)
		if earlier == nil || earlier.State == StateDiscarded && !earlier.discardHolds(r) {
			continue
		}
		message := fmt.Sprintf("record %d has this id, and their answers match more than chance allows; "+
			"if this is a rerun, say so with seam recheck --rerun --where batch:%d", number, r.Batch)
		if earlier.ID != r.ID {
			message = fmt.Sprintf("record %d has this very response, and neither has an id of its own, so it may have been loaded twice", number)
		} else if c.catalog.profile(r.Judgement().Profile).Rerun {
			message = fmt.Sprintf("several documents have this id, such as that of record %d, so --rerun cannot tell which this answers", number)
		}
		l.rerunDoubt = []engine.Doubt{{Kind: expect.Duplicate, Name: "rerun", Message: message}}
		return
	}
}
