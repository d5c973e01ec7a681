package table

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// Order is a column and a direction.
type Order struct {
	Column     Column
	Descending bool
}

// The ranks of keys. Numbers come before text, and records with nothing come last, in either direction.
const (
	rankNumber = iota
	rankText
	rankNone
)

// key is what a record is sorted by.
type key struct {
	text   string
	number float64
	record uint32
	rank   uint8
}

// longestKey bounds the memory of a sort. Texts that are alike that far stay in load order.
const longestKey = 100

func textKey(text string) key {
	return key{rank: rankText, text: strings.ToLower(strings.Clone(text[:min(len(text), longestKey)]))}
}

// keyOf takes, of the items of a list, the one that comes first. So the largest quantity of all is on top.
func (o *Order) keyOf(r *store.Value) key {
	best := key{rank: rankNone}
	if !o.Column.IsData() {
		if label := o.Column.label(r.ID, r.Model); label != "" {
			best = textKey(label)
		}
	} else {
		for value := range o.Column.Path().RawValues(tree.RawOf(r.JSON)) {
			if next := valueKey(value); o.compare(next, best) < 0 {
				best = next
			}
		}
	}
	best.record = uint32(r.Number)
	return best
}

// valueKey takes a list or an object for its size.
func valueKey(value tree.Raw) (k key) {
	switch value.Kind() {
	case tree.Null:
		k.rank = rankNone
	case tree.Number:
		k.number = value.Float()
	case tree.Array, tree.Object:
		for range value.Children() {
			k.number++
		}
	default:
		k = textKey(value.Text())
	}
	return k
}

func (o *Order) compare(a, b key) int {
	if a.rank != b.rank {
		return int(a.rank) - int(b.rank)
	}
	order := cmp.Compare(a.number, b.number)
	if a.rank == rankText {
		order = strings.Compare(a.text, b.text)
	}
	if o.Descending {
		order = -order
	}
	if order == 0 {
		return cmp.Compare(a.record, b.record)
	}
	return order
}

// Sort returns the numbers of a selection's records in an order. Meanwhile it calls report, if that is
// not nil, now and then. Sorted is then the order of the records that have been read, or nil if that is as before.
func Sort(ctx context.Context, s *store.Store, selection store.Selection, o Order, report func(sorted []uint32, progress store.Progress)) ([]uint32, error) {
	const longestRun = 1 << 17
	var keys, room []key
	sorted := 0
	// Each run is sorted and merged in as it is read, so there is a first screen at once and no long wait at the end.
	mergeRun := func() []uint32 {
		room = append(room[:0], keys[sorted:]...)
		slices.SortFunc(room, o.compare)
		o.merge(keys, room)
		sorted = len(keys)
		numbers := make([]uint32, len(keys))
		for i := range keys {
			numbers[i] = keys[i].record
		}
		return numbers
	}
	for values, err := range s.Values(ctx, selection, store.Latest) {
		if err != nil {
			return nil, err
		}
		if len(keys) >= longestRun { // not sooner, as a sort that is cancelled should cost little
			keys = slices.Grow(keys, selection.Len()-len(keys))
		}
		for i := range values {
			keys = append(keys, o.keyOf(&values[i]))
		}
		if report == nil || len(keys) == selection.Len() {
			continue
		}
		var numbers []uint32
		if len(keys)-sorted >= min(sorted, longestRun) {
			numbers = mergeRun()
		}
		report(numbers, store.Progress{Done: int64(len(keys)), Total: int64(selection.Len()), Records: len(keys)})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return mergeRun(), nil
}

// merge puts a sorted run among the sorted start of keys, whose end has just room for it.
func (o *Order) merge(keys, run []key) {
	for from, to := len(keys)-len(run)-1, len(keys)-1; len(run) > 0; to-- {
		if last := run[len(run)-1]; from >= 0 && o.compare(keys[from], last) > 0 {
			keys[to], from = keys[from], from-1
		} else {
			keys[to], run = last, run[:len(run)-1]
		}
	}
}
