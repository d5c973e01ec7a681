package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// Report is what Verify found.
type Report struct {
	Records int `json:"records"`
	// Problems is empty for a sound store.
	Problems []string `json:"problems"`
}

const mostProblems = 100

func (r *Report) add(err error) {
	problem := err.Error()
	if found, ok := errors.AsType[*damage](err); ok {
		problem = found.finding
	}
	switch {
	case len(r.Problems) > mostProblems || slices.Contains(r.Problems, problem):
	case len(r.Problems) == mostProblems:
		r.Problems = append(r.Problems, "there are more problems than these")
	default:
		r.Problems = append(r.Problems, problem)
	}
}

// Verify checks every checksum, the index and the file's structure.
func (s *Store) Verify(ctx context.Context) (Report, error) {
	report := Report{Problems: []string{}}
	err := s.file.view(ctx, func(t *txn) error {
		for table := range tableCount {
			for key, sealed := range t.sealedRows(table, nil) {
				if _, sound := unseal(key, sealed); !sound {
					report.add(t.badChecksum(table, key))
				}
			}
		}
		// Check runs in a goroutine of its own, where a memory fault would be fatal.
		// The walk above has touched the same pages first, under guard.
		for err := range t.tx.Check() {
			report.add(fmt.Errorf("the file's structure is broken: %.200w", err))
		}
		for block := 0; block < t.blocks() && ctx.Err() == nil; block++ {
			t.verifyBlock(block, &report)
		}
		t.profilesOf(t.lookUp(termAll))
		return ctx.Err()
	})
	if errors.Is(err, ErrDamaged) {
		report.add(err)
		return report, nil
	}
	return report, err
}

// verifyBlock reads each record of a block, and compares the index with what they say.
func (t *txn) verifyBlock(block int, report *Report) {
	expected, unreadable := termSets{}, roaring.New()
	var terms []term
	for number := range members(span(block<<blockBits, min((block+1)<<blockBits, t.counter(counterRecords)+1))) {
		r, err := t.record(number, latest)
		if errors.Is(err, ErrNoRecord) {
			continue
		}
		if report.Records++; err != nil {
			report.add(err)
			unreadable.AddInt(number)
			continue
		}
		terms = r.appendTerms(r.appendFixedTerms(append(terms[:0], batchTerm(r.Batch))))
		for _, term := range terms {
			expected.add(term, number)
		}
	}
	disagree := func(term term, records *roaring.Bitmap) {
		if records.AndNot(unreadable); !records.IsEmpty() {
			report.add(fmt.Errorf("the index of %s disagrees with record %d", term.field, records.Minimum()))
		}
	}
	for key, row := range t.rows(tableIndex, blockKey(block)) {
		// Events and marks are kept nowhere else, so their checksums are all that can be checked.
		if term := termOf(key); term.field != fieldEvent && term.field != fieldMark {
			disagree(term, roaring.Xor(t.decodePosting(row), cmp.Or(expected[term], roaring.New())))
			delete(expected, term)
		}
	}
	for term, records := range expected {
		disagree(term, records)
	}
}
