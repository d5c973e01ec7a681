package compare

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
)

// entry is a record by what tells its document. source is 0 if it has none.
type entry struct {
	id, source uint64
	number     int
}

// listing is the entries of a selection, in the order of their ids and then of their loading.
type listing []entry

func list(ctx context.Context, s *store.Store, selection store.Selection, see func(*store.Record)) (listing, error) {
	entries := make(listing, 0, selection.Len())
	for r, err := range s.Records(ctx, selection) {
		if err != nil {
			return nil, err
		}
		// The tool calls of one reply have one id, and are separate answers.
		e := entry{id: xxhash.Sum64String(r.ID) + uint64(r.Call), number: r.Number}
		if r.Source != "" {
			e.source = xxhash.Sum64String(r.Source)
		}
		entries = append(entries, e)
		see(r)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.source, b.source), a.number-b.number)
	})
	return entries, nil
}

// between returns the entries for which compare gives 0.
func (l listing) between(compare func(entry) int) listing {
	first := sort.Search(len(l), func(i int) bool { return compare(l[i]) >= 0 })
	l = l[first:]
	return l[:sort.Search(len(l), func(i int) bool { return compare(l[i]) > 0 })]
}

func (l listing) withID(id uint64) listing {
	return l.between(func(e entry) int { return cmp.Compare(e.id, id) })
}

// withSource is for entries that have one id.
func (l listing) withSource(source uint64) listing {
	return l.between(func(e entry) int { return cmp.Compare(e.source, source) })
}

// hasOneSource is for entries that have one id.
func (l listing) hasOneSource() bool { return len(l) > 0 && l[0].source == l[len(l)-1].source }

// pair is the two records of one document, and those that tell its truth.
type pair struct {
	a, b   int
	truths []int
}

// pairUp pairs records by id. Sources may differ, as a source can hold the prompt. But where a side
// has one id with several sources, as request-1 is in every batch, only records with one source pair.
// Of several answers to one question the first counts, since the test needs documents that are independent.
// vouches reports whether a truth is surely about the document with its id, whatever its source.
func pairUp(a, b, truths listing, vouches func(number int) bool) (pairs []pair) {
	for len(a) > 0 {
		ours, theirs, known := a.withID(a[0].id), b.withID(a[0].id), truths.withID(a[0].id)
		a = a[len(ours):]
		isOneDocument := ours.hasOneSource() && theirs.hasOneSource()
		for len(ours) > 0 {
			same, others := ours.withSource(ours[0].source), theirs
			if ours = ours[len(same):]; !isOneDocument {
				others = theirs.withSource(same[0].source)
			}
			if len(others) == 0 {
				continue
			}
			p, candidates := pair{a: same[0].number, b: others[0].number}, known
			if !isOneDocument {
				candidates = known.withSource(same[0].source)
			}
			for _, truth := range candidates {
				sharesSource := truth.source == same[0].source || truth.source == others[0].source
				if sharesSource && truth.source != 0 || vouches(truth.number) && (sharesSource || known.hasOneSource()) {
					p.truths = append(p.truths, truth.number)
				}
			}
			pairs = append(pairs, p)
		}
	}
	slices.SortFunc(pairs, func(x, y pair) int { return x.a - y.a })
	return pairs
}
