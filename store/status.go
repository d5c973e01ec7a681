package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
)

// Counts are records by verdict and by state.
type Counts struct {
	Records   int `json:"records"`
	Accept    int `json:"accept"`
	Repair    int `json:"repair"`
	Reject    int `json:"reject"`
	Open      int `json:"open"`
	Approved  int `json:"approved"`
	Discarded int `json:"discarded"`
}

// Status is the figures of a whole store, or of what a filter matches.
type Status struct {
	Counts
	// Edited counts records with an edit, Retried those with an attempt, and Rescued those that retry approved.
	Edited  int           `json:"edited"`
	Retried int           `json:"retried"`
	Rescued int           `json:"rescued"`
	Batches []Batch       `json:"batches"`
	Models  []ModelCounts `json:"models"`
}

// Batch is the records of one loaded input.
type Batch struct {
	Number     int       `json:"batch"`
	Name       string    `json:"name"`
	SchemaName string    `json:"schema"`
	User       string    `json:"user"`
	Time       time.Time `json:"time"`
	Counts
}

// ModelCounts are the counts of one model.
type ModelCounts struct {
	Model string `json:"model"`
	Counts
}

// batchRow is a batch as it is stored. Its schema is that of its records, which a recheck can change.
type batchRow struct {
	Name string    `json:"name"`
	User string    `json:"user"`
	Time time.Time `json:"time"`
}

// figure answers a question about the records that match a filter.
func figure[T any](ctx context.Context, s *Store, filter Filter, answer func(*txn, *roaring.Bitmap) (T, error)) (T, error) {
	matches, err := s.Select(ctx, filter)
	if err != nil {
		var none T
		return none, err
	}
	return read(ctx, s, func(t *txn) (T, error) {
		if len(filter.conditions) == 0 {
			return answer(t, t.lookUp(termAll)) // with what a running load has added meanwhile
		}
		return answer(t, roaring.And(matches.records, t.lookUp(termAll)))
	})
}

// Status counts the records that match a filter.
func (s *Store) Status(ctx context.Context, filter Filter) (Status, error) {
	return figure(ctx, s, filter, func(t *txn, records *roaring.Bitmap) (Status, error) {
		count := t.counting()
		status := Status{
			Counts:  count(records),
			Edited:  overlap(records, t.lookUp(termEdit)),
			Retried: overlap(records, t.lookUp(termAttempt)),
			Rescued: overlap(records, t.lookUp(term{fieldBy, ByRetry})),
			Batches: []Batch{},
			Models:  []ModelCounts{},
		}
		profiles := t.profilesOf(records)
		for _, g := range t.groupsWithin(fieldBatch, records) {
			number, _ := strconv.Atoi(g.value)
			row := decodeRow[batchRow](t, t.get(tableBatches, key(number)))
			status.Batches = append(status.Batches, Batch{number, row.Name, schemaNames(profiles, g.records), row.User, row.Time, count(g.records)})
		}
		for _, g := range t.groupsWithin(fieldModel, records) {
			status.Models = append(status.Models, ModelCounts{g.value, count(g.records)})
		}
		slices.SortStableFunc(status.Models, func(a, b ModelCounts) int { return cmp.Compare(b.Records, a.Records) })
		return status, nil
	})
}

// Counts counts every record. It is the part of Status that is quick enough to read after each key.
func (s *Store) Counts(ctx context.Context) (Counts, error) {
	return read(ctx, s, func(t *txn) (Counts, error) { return t.counting()(t.lookUp(termAll)), nil })
}

// counting returns a function that counts records by verdict and state.
func (t *txn) counting() func(*roaring.Bitmap) Counts {
	accept, repair, reject := t.lookUp(verdictTerm(engine.Accept)), t.lookUp(verdictTerm(engine.Repair)), t.lookUp(verdictTerm(engine.Reject))
	open, approved, discarded := t.lookUp(stateTerm(StateOpen)), t.lookUp(stateTerm(StateApproved)), t.lookUp(stateTerm(StateDiscarded))
	return func(r *roaring.Bitmap) Counts {
		return Counts{size(r), overlap(r, accept), overlap(r, repair), overlap(r, reject), overlap(r, open), overlap(r, approved), overlap(r, discarded)}
	}
}

// schemaNames names the schemas of records. A recheck of part of a batch leaves it with several.
func schemaNames(profiles []profileUse, records *roaring.Bitmap) string {
	var names []string
	for _, use := range profiles {
		if use.records.Intersects(records) {
			names = append(names, use.SchemaName)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// groupsWithin returns the values of a field that any of records has, each with those of records that have it.
func (t *txn) groupsWithin(f field, records *roaring.Bitmap) []group {
	return slices.DeleteFunc(t.groups(f), func(g group) bool {
		g.records.And(records)
		return g.records.IsEmpty()
	})
}
