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
	id, source       uint64
	number, document int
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
		e := entry{id: xxhash.Sum64String(r.ID) + uint64(r.Call), number: r.Number, document: r.Document()}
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

// pairUp pairs the records that answer one document. It pairs the rest by id, where each side has one
// document with it: sources may differ, as a source can hold the prompt. Where a side has several, as
// request-1 is in every batch, only records with one source pair.
// Of several answers to one question the first counts, since the test needs documents that are independent.
// vouches reports whether a truth is surely about the document with its id, whatever its source.
func pairUp(a, b, truths listing, vouches func(number int) bool) (pairs []pair) {
	for len(a) > 0 {
		ours, theirs, known := a.withID(a[0].id), b.withID(a[0].id), truths.withID(a[0].id)
		a = a[len(ours):]
		isOneDocument := ours.hasOneSource() && theirs.hasOneSource()
		firsts := map[int]entry{}
		for _, e := range slices.Backward(theirs) {
			firsts[e.document] = e
		}
		for len(ours) > 0 {
			same, others := ours.withSource(ours[0].source), theirs
			ours = ours[len(same):]
			candidates := known
			if !isOneDocument {
				others, candidates = theirs.withSource(same[0].source), known.withSource(same[0].source)
			}
			found := pairDocuments(same, firsts)
			if len(found) == 0 && len(others) > 0 {
				found = [][2]entry{{same[0], others[0]}}
			}
			for _, sides := range found {
				p := pair{a: sides[0].number, b: sides[1].number}
				for _, truth := range known {
					if truth.isOf(sides) || len(found) == 1 && slices.Contains(candidates, truth) && truth.isLike(sides, vouches(truth.number), known) {
						p.truths = append(p.truths, truth.number)
					}
				}
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortFunc(pairs, func(x, y pair) int { return x.a - y.a })
	return pairs
}

// pairDocuments pairs the first of ours for each document with the other side's first, and takes that out of firsts.
func pairDocuments(ours listing, firsts map[int]entry) (pairs [][2]entry) {
	for _, e := range ours {
		if other, found := firsts[e.document]; found {
			pairs = append(pairs, [2]entry{e, other})
			delete(firsts, e.document)
		}
	}
	return pairs
}

// isOf reports whether a truth answers the document of either side.
func (e entry) isOf(sides [2]entry) bool {
	return e.document == sides[0].document || e.document == sides[1].document
}

// isLike reports whether a truth, which is one of those with a pair's id, is about its document all the same.
func (e entry) isLike(sides [2]entry, isVouched bool, withID listing) bool {
	sharesSource := e.source == sides[0].source || e.source == sides[1].source
	return sharesSource && e.source != 0 || isVouched && (sharesSource || withID.hasOneSource())
}
