package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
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
	// unindexed are the conditions that only the records themselves can answer, but for those on data.
	unindexed []filter.Condition
	data      []*dataCondition
}

func (t *Tx) query(where filter.Filter) (query, error) {
	q := query{candidates: t.Select(t.All())}
	var indexed []filter.Condition
	for _, c := range where.Conditions() {
		if err := t.check(&c); err != nil {
			return q, err
		}
		switch {
		case c.IsData():
			data, err := t.dataCondition(c)
			if err != nil {
				return q, err
			}
			q.data = append(q.data, data)
		case c.Field() == "" || c.Field() == filter.ID:
			t.narrowByID(&c, q.candidates.records)
			q.unindexed = append(q.unindexed, c)
		default:
			indexed = append(indexed, c)
		}
	}
	for _, c := range indexed {
		if matches := t.matchingAny(c); c.Negated {
			q.candidates.records.AndNot(matches)
		} else {
			q.candidates.records.And(matches)
		}
	}
	return q, nil
}

// check refuses a name that the store does not have.
func (t *Tx) check(c *filter.Condition) error {
	for _, value := range c.Values {
		if c.Field() == filter.Schema && t.WithSchema(value).IsEmpty() {
			return c.Mistake("no record has the schema %q; the store has %s", value.Text, cmp.Or(strings.Join(t.Names(filter.Schema), ", "), "none"))
		}
	}
	return c.Check(t.Names)
}

func (t *Tx) matchingAny(c filter.Condition) *roaring.Bitmap {
	matches := roaring.New()
	for _, value := range c.Values {
		switch f := c.Field(); f {
		case filter.Part:
			matches.Or(t.partOf(value.Text))
		case filter.Path, filter.Cause:
			matches.Or(t.atPlace(f, value))
		default:
			matches.Or(t.Matching(f, value))
		}
	}
	return matches
}

// partOf deals records out by their ids alone. So a record stays in its part whatever is decided or
// loaded, and the answers for one document, which are one piece of work, go to one reviewer.
func (t *Tx) partOf(text string) *roaring.Bitmap {
	part, parts, _ := filter.ParsePart(text)
	return t.Index.ShareOf(index.IDs, part-1, parts)
}

// atPlace answers cause: and path:. In those, * is any list index, or any key that no schema names.
func (t *Tx) atPlace(f filter.Field, value filter.Pattern) *roaring.Bitmap {
	wanted := index.Clip(tree.Fold(value.Text))
	fits := func(found string) bool {
		rest, starts := strings.CutPrefix(found, wanted)
		return starts && (rest == "" || value.Prefix || f == filter.Path && wanted != "" && rest[0] == '/')
	}
	literal, _, hasAny := strings.Cut(wanted, tree.Wildcard)
	if !hasAny {
		return t.Index.Union(f, wanted, func(found []byte) bool { return fits(string(found)) })
	}
	fold := t.CauseFolder()
	return t.Index.Union(f, literal, func(found []byte) bool { return fits(string(found)) || fits(fold(string(found))) })
}

// Causes groups the open ones of records by their cause, the largest first, with the keys of a map as one.
func (t *Tx) Causes(records *roaring.Bitmap) []*index.Folded {
	causes, fold := t.Index.GroupsWithin(filter.Cause, records), func(cause string) string { return cause }
	if len(causes) > 1 { // or else no schema need be compiled
		fold = t.CauseFolder()
	}
	return index.Fold(causes, fold)
}

// CauseFolder returns the function that puts * for each key of a cause, or of a path, that no stored schema names.
func (t *Tx) CauseFolder() func(cause string) string {
	roots := Roots(t.SchemasOf(t.All()))
	return func(cause string) string {
		kind, path := SplitCause(cause)
		return kind + schema.FoldKeys(path, roots)
	}
}

// Matching returns the records that have a value of a field that the index answers by itself.
func (t *Tx) Matching(f filter.Field, value filter.Pattern) *roaring.Bitmap {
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
	case filter.Schema:
		return t.WithSchema(value)
	case filter.Value:
		return t.withValue(value)
	case filter.Verdict, filter.State, filter.Has, filter.Doubt:
		value.Text = strings.ToLower(value.Text)
	}
	var records *roaring.Bitmap
	if value.Prefix {
		records = t.Index.WithPrefix(f, value.Text)
	} else {
		records = t.Index.LookUp(index.Of(f, index.Clip(value.Text)))
	}
	if f == filter.Has && value.Matches(filter.HasData) {
		records.Or(roaring.AndNot(t.All(), t.Index.WithPrefix(filter.Fault, "")))
	}
	return records
}

// withValue takes a value as JSON, or as the content of a string.
func (t *Tx) withValue(value filter.Pattern) *roaring.Bitmap {
	quoted := tree.Quote(value.Text)
	if value.Prefix {
		quoted = strings.TrimSuffix(quoted, `"`)
	}
	spellings := []filter.Pattern{{Text: index.Clip(value.Text), Prefix: value.Prefix}, {Text: index.Clip(quoted), Prefix: value.Prefix}}
	// Each key of a map is a cause of its own, and past this many, one pass is quicker than a search for each.
	const fewCauses = 500
	var starts []string
	for _, cause := range t.Index.Names(index.FieldValued) {
		starts = append(starts, index.ValueAt(cause, spellings[0].Text).Value, index.ValueAt(cause, spellings[1].Text).Value)
	}
	if len(starts) > 2*fewCauses {
		starts = []string{""}
	}
	records := roaring.New()
	for _, start := range starts {
		records.Or(t.Index.Union(filter.Value, start, func(term []byte) bool {
			_, found := index.SplitValue(term)
			return spellings[0].Matches(string(found)) || spellings[1].Matches(string(found))
		}))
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
	candidates.And(t.WithIDs(ids, index.Unlimited))
}

// WithIDs returns up to so many of the records that are filed under each id. Two ids may share a file.
func (t *Tx) WithIDs(ids []string, mostForEach int) *roaring.Bitmap {
	hashes, records := make([]index.Hash, len(ids)), roaring.New()
	for i, id := range ids {
		hashes[i] = index.HashOf(id)
	}
	for _, numbers := range t.Index.Find(index.IDs, hashes, mostForEach) {
		for _, number := range numbers {
			records.AddInt(number)
		}
	}
	return records
}
