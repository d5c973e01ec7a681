// Package report answers questions about many records from the index: counts, causes, rules and
// the ways to finish a filter. It writes nothing, and imports store and filter.
package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Status is the figures of a whole store, or of what a filter matches.
type Status struct {
	store.Totals
	// Edited counts records with an edit, Retried those with an attempt, and Rescued those that retry approved.
	Edited  int `json:"edited"`
	Retried int `json:"retried"`
	Rescued int `json:"rescued"`
	// Untested counts, for each expression, the records in which it read a missing value.
	Untested []store.Count `json:"untested,omitempty"`
	Batches  []Batch       `json:"batches"`
	Models   []ModelCounts `json:"models"`
}

// Batch is the records of one loaded input.
type Batch struct {
	Number     int       `json:"batch"`
	Name       string    `json:"name"`
	SchemaName string    `json:"schema"`
	User       string    `json:"user"`
	Time       time.Time `json:"time"`
	store.Counts
}

// ModelCounts are the counts of one model.
type ModelCounts struct {
	Model string `json:"model"`
	store.Counts
}

// readMatches answers a question about the records that match a filter.
func readMatches[T any](ctx context.Context, s *store.Store, where filter.Filter, answer func(*store.Tx, *roaring.Bitmap) (T, error)) (T, error) {
	matches, err := s.Select(ctx, where)
	if err != nil {
		var none T
		return none, err
	}
	return store.Read(ctx, s, func(t *store.Tx) (T, error) {
		if len(where.Conditions()) == 0 {
			return answer(t, t.All()) // with what a running load has added meanwhile
		}
		return answer(t, roaring.And(matches.Bitmap(), t.All()))
	})
}

// StatusOf counts the records that match a filter.
func StatusOf(ctx context.Context, s *store.Store, where filter.Filter) (Status, error) {
	return readMatches(ctx, s, where, func(t *store.Tx, records *roaring.Bitmap) (Status, error) {
		count := t.Counting()
		status := Status{
			Totals:  t.Totals(records),
			Edited:  index.Overlap(records, t.Index.LookUp(index.HasEdit)),
			Retried: index.Overlap(records, t.Index.LookUp(index.HasAttempt)),
			Rescued: index.Overlap(records, t.DecidedBy(store.ByRetry)),
			Batches: []Batch{},
			Models:  []ModelCounts{},
		}
		status.Untested = t.Skipped(records)
		profiles := t.ProfilesOf(records)
		for _, g := range t.Index.GroupsWithin(filter.Batch, records) {
			number, _ := strconv.Atoi(g.Value)
			row := db.Decode[store.BatchRow](t.DB, t.DB.Get(db.Batches, db.Key(number)))
			status.Batches = append(status.Batches, Batch{number, row.Name, schemaNames(profiles, g.Records), row.User, row.Time, count(g.Records)})
		}
		for _, g := range t.Index.GroupsWithin(filter.Model, records) {
			status.Models = append(status.Models, ModelCounts{g.Value, count(g.Records)})
		}
		slices.SortStableFunc(status.Models, func(a, b ModelCounts) int { return cmp.Compare(b.Records, a.Records) })
		return status, nil
	})
}

// schemaNames names the schemas of records. A recheck of part of a batch leaves it with several.
func schemaNames(profiles []store.ProfileUse, records *roaring.Bitmap) string {
	var names []string
	for _, use := range profiles {
		if use.Records.Intersects(records) {
			names = append(names, use.SchemaName)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
