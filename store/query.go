package store

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
)

// Select returns the records that match a filter.
func (s *Store) Select(ctx context.Context, filter Filter) (Selection, error) {
	return s.Search(ctx, filter, func(Selection, Progress) {})
}

// query is a filter with the index's part answered.
type query struct {
	candidates Selection
	// unindexed are the conditions that only the records themselves can answer.
	unindexed []condition
}

func (t *txn) query(filter Filter) (query, error) {
	q := query{candidates: Selection{t.lookUp(termAll), t.version()}}
	for _, c := range filter.conditions {
		if err := cmp.Or(c.checkValues(), t.checkNames(&c)); err != nil {
			return q, err
		}
		if c.field() == "" || c.field() == fieldID {
			q.unindexed = append(q.unindexed, c)
			continue
		}
		matches := roaring.New()
		for _, value := range c.values {
			matches.Or(t.matching(c.field(), value))
		}
		if c.negated {
			q.candidates.records.AndNot(matches)
		} else {
			q.candidates.records.And(matches)
		}
	}
	return q, nil
}

func (t *txn) matching(f field, value pattern) *roaring.Bitmap {
	switch f {
	case fieldRecord:
		first, last, _ := parseRange(value.text)
		return span(first, last+1)
	case fieldBatch, fieldEvent:
		first, last, _ := parseRange(value.text)
		if first == last {
			return t.lookUp(term{f, strconv.Itoa(first)})
		}
		return t.union(f, "", func(name []byte) bool {
			number, _ := strconv.Atoi(string(name))
			return first <= number && number <= last
		})
	case fieldPath:
		path := clip(tree.Fold(value.text))
		if path == "" {
			return t.lookUp(term{f, ""})
		}
		return roaring.Or(t.lookUp(term{f, path}), t.withPrefix(f, path+"/"))
	case fieldCause:
		return t.lookUp(term{f, clip(tree.Fold(value.text))})
	case fieldValue:
		return t.withValue(value)
	case fieldVerdict, fieldState, fieldHas:
		value.text = strings.ToLower(value.text)
	}
	if value.prefix {
		return t.withPrefix(f, value.text)
	}
	return t.lookUp(term{f, clip(value.text)})
}

func (t *txn) union(f field, prefix string, wanted func(value []byte) bool) *roaring.Bitmap {
	records := roaring.New()
	for value, p := range t.postings(f, prefix) {
		if wanted(value) {
			records.Or(t.decodePosting(p))
		}
	}
	return records
}

func (t *txn) withPrefix(f field, prefix string) *roaring.Bitmap {
	return t.union(f, prefix, func([]byte) bool { return true })
}

// withValue takes a value as JSON, or as the content of a string.
func (t *txn) withValue(value pattern) *roaring.Bitmap {
	records := roaring.New()
	for _, cause := range t.groups(fieldValued) {
		if value.prefix {
			records.Or(t.withPrefix(fieldValue, valueTerm(cause.value, value.text).value))
			records.Or(t.withPrefix(fieldValue, valueTerm(cause.value, strings.TrimSuffix(tree.Quote(value.text), `"`)).value))
		} else {
			records.Or(t.lookUp(valueTerm(cause.value, value.text)))
			records.Or(t.lookUp(valueTerm(cause.value, tree.Quote(value.text))))
		}
	}
	return records
}

// parseRange reads 7, 10-20 or 10-.
func parseRange(text string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	} else if to == "" {
		to = strconv.Itoa(math.MaxInt32 - 1)
	}
	low, lowErr := strconv.ParseUint(from, 10, 31)
	high, highErr := strconv.ParseUint(to, 10, 31)
	return int(low), int(high), lowErr == nil && highErr == nil && low <= high
}
