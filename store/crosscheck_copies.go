package store

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// A response with no id is named by its place, which changes when its file is cut, sorted or edited.
// So it is filed under its text too, and is held if it comes again in another batch.

// isPlace reports whether an id ends as a place does, such as batch.jsonl:12 or list.json#3.
func isPlace(id string) bool {
	rest := strings.TrimRightFunc(id, unicode.IsDigit)
	return rest != id && (strings.HasSuffix(rest, ":") || strings.HasSuffix(rest, "#"))
}

func textHash(response, source string) index.Hash {
	return index.HashOf(response) ^ index.HashOf(source)
}

// fileTexts files a batch's new records under their texts, and notes those that another batch may have had.
func (t *Tx) fileTexts(batch int, texts []index.Entry) {
	if earlier := t.Index.Find(index.Texts, index.HashesOf(texts), 1); len(earlier) > 0 {
		own := t.Index.LookUp(index.Batch(batch))
		for _, entry := range texts {
			if first := earlier[entry.Hash()]; first != nil && !own.ContainsInt(first[0]) {
				t.pending.copied.AddInt(entry.Number())
			}
		}
	}
	t.Index.AddHashes(index.Texts, texts)
}

// checkCopies holds the new records that are copies.
func (c *crossCheck) checkCopies() error {
	for chunk := range c.inChunks(c.copied, wholeRecord) {
		originals := c.originalsOf(chunk)
		c.relate(chunk, func(r *Record, l *relation) {
			l.reruns = originals[r.Number]
			c.holdAsRerun(r, l)
		})
	}
	return nil
}

// originalsOf returns, for each of records, the first few of earlier batches that it is a copy of.
func (c *crossCheck) originalsOf(records []*Record) map[int][]int {
	records = slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return !isPlace(r.ID) })
	hashes := make([]index.Hash, len(records))
	for i, r := range records {
		hashes[i] = textHash(r.Response.Text, r.Source)
	}
	originals, filed := map[int][]int{}, c.Index.Find(index.Texts, slices.Clone(hashes), mostNamesakes)
	for i, r := range records {
		var alike []*Record
		for _, number := range filed[hashes[i]] {
			if other := c.read(number); other != nil && other.Response.Text == r.Response.Text && other.Source == r.Source {
				alike = append(alike, other)
			}
		}
		if len(alike) == 0 || !c.hasRareSource(r) && c.mayRecur(r, alike) {
			continue
		}
		for _, other := range alike {
			if other.Batch < r.Batch && other.Document() != r.Document() && c.catalog.schemaOf(other) == c.catalog.schemaOf(r) {
				originals[r.Number] = append(originals[r.Number], other.Number)
			}
		}
	}
	return originals
}

// mayRecur reports whether two documents could well have a record's answer: it is a plain one, or one batch has it twice.
func (c *crossCheck) mayRecur(r *Record, alike []*Record) bool {
	batches := groupBy(alike, func(other *Record) int { return other.Batch })
	return len(batches) < len(alike) || document.MayRecur(c.readingOf(r), r.Number)
}
