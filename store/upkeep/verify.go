package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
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
	if found, ok := errors.AsType[*db.Damage](err); ok {
		problem = found.Finding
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
func Verify(ctx context.Context, s *store.Store) (Report, error) {
	report := Report{Problems: []string{}}
	err := s.View(ctx, func(t *store.Tx) error {
		t.DB.Check(report.add)
		for block := 0; block < t.Index.Blocks() && ctx.Err() == nil; block++ {
			verifyBlock(t, block, &report)
		}
		t.ProfilesOf(t.All())
		return ctx.Err()
	})
	if errors.Is(err, store.ErrDamaged) {
		report.add(err)
		return report, nil
	}
	return report, err
}

// verifyBlock reads each record of a block, and compares the index with what they say.
func verifyBlock(t *store.Tx, block int, report *Report) {
	expected, unreadable := index.Sets{}, roaring.New()
	var terms []index.Term
	var ids []index.Entry
	for number := range index.Members(index.Span(block<<index.BlockBits, min((block+1)<<index.BlockBits, t.LastRecord()+1))) {
		r, err := t.Record(number, store.Latest)
		if errors.Is(err, store.ErrNoRecord) {
			continue
		}
		if report.Records++; err != nil {
			report.add(err)
			unreadable.AddInt(number)
			continue
		}
		terms, ids = r.Terms(terms[:0]), append(ids, index.HashOf(r.ID).Entry(number))
		for _, term := range terms {
			if isVerified(term) {
				expected.Add(term, number)
			}
		}
	}
	verifyIDs(t, ids, report)
	disagree := func(term index.Term, records *roaring.Bitmap) {
		if records.AndNot(unreadable); !records.IsEmpty() {
			report.add(fmt.Errorf("the index of %s disagrees with record %d", term.Field, records.Minimum()))
		}
	}
	for term, records := range t.Index.Block(block) {
		if isVerified(term) {
			disagree(term, roaring.Xor(records, cmp.Or(expected[term], roaring.New())))
			delete(expected, term)
		}
	}
	for term, records := range expected {
		disagree(term, records)
	}
}

// isVerified is false of events and marks, which a record's row and journal do not determine. Only their checksums can be checked.
func isVerified(term index.Term) bool {
	return term.Field != filter.Event && term.Field != index.FieldMark
}

func verifyIDs(t *store.Tx, ids []index.Entry, report *Report) {
	filed := t.Index.Find(index.IDs, index.HashesOf(ids), index.Unlimited)
	for _, id := range ids {
		if _, found := slices.BinarySearch(filed[id.Hash()], id.Number()); !found {
			report.add(fmt.Errorf("the index of id disagrees with record %d", id.Number()))
			return
		}
	}
}
