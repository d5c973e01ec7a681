package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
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

// fixedValues are the only values that these fields have.
var fixedValues = map[field][]string{
	fieldVerdict: {string(engine.Accept), string(engine.Repair), string(engine.Reject)},
	fieldState:   {string(StateOpen), string(StateApproved), string(StateDiscarded)},
	fieldHas:     {termEdit.value, termNote.value, termSuggestion.value, termAttempt.value},
}

// checkValues finds the mistakes that show without a store.
func (c *condition) checkValues() error {
	for _, value := range c.values {
		if c.name == "" && value.text == "" {
			return c.mistake("the quotes hold nothing to search for")
		}
		switch f := c.field(); f {
		case fieldVerdict, fieldState, fieldHas:
			if !slices.ContainsFunc(fixedValues[f], pattern{strings.ToLower(value.text), value.prefix}.matches) {
				return c.mistake("%s:%s is not one of %s%s", f, value.text, strings.Join(fixedValues[f], ", "), otherField(value.text))
			}
		case fieldRecord, fieldBatch, fieldEvent:
			if _, _, ok := parseRange(value.text); !ok || value.prefix {
				return c.mistake("%s: takes a number or a range such as 2-5, not %q", f, value.text)
			}
		case fieldPath:
			if _, err := tree.Split(value.text); err != nil {
				return c.mistake("a path starts with a slash: write path:/%s", value.text)
			}
		}
	}
	return nil
}

// otherField points from a value that is under the wrong field, such as state:reject, to the right one.
func otherField(value string) string {
	for f, values := range fixedValues {
		if i := slices.IndexFunc(values, func(v string) bool { return strings.HasPrefix(value, v) }); i >= 0 {
			return "; did you mean " + string(f) + ":" + values[i] + "?"
		}
	}
	return ""
}

// checkNames refuses a misspelt name, which would match nothing or, if negated, everything.
func (t *txn) checkNames(c *condition) error {
	f := c.field()
	if f == "" && c.name != "" {
		return t.checkColumn(c)
	}
	if f != fieldRule && f != fieldFault {
		return nil
	}
	known := append(engineNames(f), t.names(f)...)
	for _, value := range c.values {
		if slices.ContainsFunc(known, value.matches) || f == fieldRule && strings.HasPrefix(value.text, engine.SavedFixPrefix) {
			continue
		}
		if value.text == causeUnrelated || value.text == causeUnapproved {
			return c.mistake("those records have no fault: write cause:%s", value.text)
		}
		if near := nearest(value.text, known); near != "" {
			return c.mistake("there is no %s %q; did you mean %s:%s?", f, value.text, f, near)
		}
		return c.mistake("there is no %s %q; seam %ss lists those in the store", f, value.text, f)
	}
	return nil
}

func (t *txn) checkColumn(c *condition) error {
	columns := t.names(fieldColumn)
	outer, _, _ := strings.Cut(c.name, ".")
	if slices.Contains(columns, clip(c.name)) || slices.Contains(columns, outer) {
		return nil
	}
	var names []string
	for _, f := range filterFields {
		names = append(names, f.Name)
	}
	names = append(names, columns...)
	if near := nearest(c.name, names); near != "" {
		return c.mistake("there is no field or column %q; did you mean %s:?", c.name, quoteName(near))
	}
	return c.mistake("there is no field or column %q: use one of %s, or put the whole term in quotes to search for it",
		c.name, strings.Join(names[:min(len(names), 30)], ", "))
}

func engineNames(f field) (names []string) {
	if f == fieldRule {
		for _, rule := range engine.Rules() {
			names = append(names, rule.Name)
		}
		return names
	}
	for _, kind := range engine.FaultKinds() {
		names = append(names, kind.Name)
	}
	return names
}

// names returns the values that a field has in the store.
func (t *txn) names(f field) (names []string) {
	for _, g := range t.groups(f) {
		names = append(names, g.value)
	}
	return names
}
