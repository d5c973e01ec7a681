package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Select returns the records that match a filter.
func (s *Store) Select(ctx context.Context, where filter.Filter) (Selection, error) {
	return s.Search(ctx, where, func(Selection, Progress) {})
}

// query is a filter with the index's part answered.
type query struct {
	candidates Selection
	// unindexed are the conditions that only the records themselves can answer.
	unindexed []filter.Condition
}

func (t *Tx) query(where filter.Filter) (query, error) {
	q := query{candidates: Selection{t.Index.LookUp(index.All), t.Version()}}
	for _, c := range where.Conditions() {
		if err := c.Check(t.Names); err != nil {
			return q, err
		}
		if c.Field() == "" || c.Field() == filter.ID {
			t.narrowByID(&c, q.candidates.records)
			q.unindexed = append(q.unindexed, c)
			continue
		}
		matches := roaring.New()
		for _, value := range c.Values {
			found := t.matching(c.Field(), value)
			if c.Field() == filter.Schema && found.IsEmpty() {
				return q, c.Mistake("no record has the schema %q; the store has %s", value.Text, cmp.Or(strings.Join(t.Names(filter.Schema), ", "), "none"))
			}
			matches.Or(found)
		}
		if c.Negated {
			q.candidates.records.AndNot(matches)
		} else {
			q.candidates.records.And(matches)
		}
	}
	return q, nil
}

func (t *Tx) matching(f filter.Field, value filter.Pattern) *roaring.Bitmap {
	switch f {
	case filter.Record:
		first, last, _ := filter.ParseRange(value.Text)
		return index.Span(first, last+1)
	case filter.Batch, filter.Event:
		first, last, _ := filter.ParseRange(value.Text)
		if first == last {
			return t.Index.LookUp(index.Of(f, strconv.Itoa(first)))
		}
		return t.Index.Union(f, "", func(name []byte) bool {
			number, _ := strconv.Atoi(string(name))
			return first <= number && number <= last
		})
	case filter.Path:
		path := index.Clip(tree.Fold(value.Text))
		if path == "" {
			return t.Index.LookUp(index.Of(f, ""))
		}
		return roaring.Or(t.Index.LookUp(index.Of(f, path)), t.Index.WithPrefix(f, path+"/"))
	case filter.Cause:
		return t.Index.LookUp(index.Of(f, index.Clip(tree.Fold(value.Text))))
	case filter.Schema:
		return t.WithSchema(value)
	case filter.Value:
		return t.withValue(value)
	case filter.Verdict, filter.State, filter.Has, filter.Doubt:
		value.Text = strings.ToLower(value.Text)
	}
	if value.Prefix {
		return t.Index.WithPrefix(f, value.Text)
	}
	return t.Index.LookUp(index.Of(f, index.Clip(value.Text)))
}

// withValue takes a value as JSON, or as the content of a string.
func (t *Tx) withValue(value filter.Pattern) *roaring.Bitmap {
	records := roaring.New()
	for _, cause := range t.Index.Groups(index.FieldValued) {
		if value.Prefix {
			records.Or(t.Index.WithPrefix(filter.Value, index.ValueAt(cause.Value, value.Text).Value))
			records.Or(t.Index.WithPrefix(filter.Value, index.ValueAt(cause.Value, strings.TrimSuffix(tree.Quote(value.Text), `"`)).Value))
		} else {
			records.Or(t.Index.LookUp(index.ValueAt(cause.Value, value.Text)))
			records.Or(t.Index.LookUp(index.ValueAt(cause.Value, tree.Quote(value.Text))))
		}
	}
	return records
}

// narrowByID narrows candidates to the records that are filed under the ids which a condition asks for.
func (t *Tx) narrowByID(c *filter.Condition, candidates *roaring.Bitmap) {
	if c.Field() != filter.ID || c.Negated || slices.ContainsFunc(c.Values, func(p filter.Pattern) bool { return p.Prefix }) {
		return
	}
	var ids []string
	for _, value := range c.Values {
		ids = append(ids, value.Text)
	}
	candidates.And(t.WithIDs(ids, math.MaxInt))
}

// WithIDs returns up to so many of the records that are filed under each id. Two ids may share a file.
func (t *Tx) WithIDs(ids []string, mostForEach int) *roaring.Bitmap {
	var wanted []index.Hashed
	for _, id := range ids {
		wanted = append(wanted, index.ID(id, 0))
	}
	slices.Sort(wanted)
	records, counts := roaring.New(), map[index.Hashed]int{}
	for _, entry := range t.Index.FindHashes(index.IDs, slices.Compact(wanted)) {
		id := index.Hash(uint64(entry), 0)
		if counts[id]++; counts[id] <= mostForEach {
			records.AddInt(entry.Number())
		}
	}
	return records
}
