package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
)

// tie is a way to tell that two records answer one document. The surest comes first.
type tie int

const (
	byDocument tie = iota
	byIDAndSource
	// bySource is for one that no other id of the run has, as ids such as request-1 may follow the order of sending.
	bySource
	// byOwnText is bySource without the prompt that stands around each of the run's sources.
	byOwnText
	// byID is for one that has a single source in the run.
	byID
	ties
)

// entry is a record by what tells its document.
type entry struct {
	number int
	// id and source are hashes. source is 0 if it has none.
	id, source uint64
	// keys has a hash for each tie, or 0 where that says nothing.
	keys [ties]uint64
	// rank orders the answers for one document by their text, and so favours neither the first nor the last.
	rank uint64
}

// listing is the records of a selection.
type listing struct {
	selection store.Selection
	entries   []entry
	// prefix and suffix are what all their sources start and end with.
	prefix, suffix string
}

// hashOf keeps the tool calls of one reply apart. They have one id and one source, and are separate answers.
func hashOf(text string, r *store.Record) uint64 {
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text) + uint64(r.Call)
}

// mix makes one hash of two, in order.
func mix(a, b uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := (a*goldenRatio + b) * goldenRatio
	return (mixed ^ mixed>>32) * goldenRatio
}

func list(ctx context.Context, s *store.Store, selection store.Selection, see func(*store.Record)) (*listing, error) {
	l, hasSource := &listing{selection: selection, entries: make([]entry, 0, selection.Len())}, false
	repeats := map[uint64]uint64{}
	for r, err := range s.Records(ctx, selection) {
		if err != nil {
			return nil, err
		}
		e := entry{number: r.Number, id: hashOf("id "+r.ID, r), source: hashOf(r.Source, r)}
		e.keys[byDocument], e.keys[byIDAndSource], e.keys[bySource], e.keys[byID] = uint64(r.Document()), mix(e.id, e.source), e.source, e.id
		// An answer that was given twice has two ranks.
		answer := mix(e.keys[byIDAndSource], hashOf(r.Response.Text, r))
		repeats[answer]++
		e.rank = mix(answer, repeats[answer])
		l.entries = append(l.entries, e)
		if r.Source != "" && !hasSource {
			l.prefix, l.suffix, hasSource = r.Source, r.Source, true
		} else if r.Source != "" {
			l.narrow(r.Source)
		}
		see(r)
	}
	l.dropShared(bySource, func(e *entry) uint64 { return e.id })
	l.dropShared(byID, func(e *entry) uint64 { return e.source })
	return l, nil
}

// narrow cuts the prefix and the suffix to what a source has too.
func (l *listing) narrow(source string) {
	start, end := 0, 0
	for start < min(len(l.prefix), len(source)) && l.prefix[start] == source[start] {
		start++
	}
	for end < min(len(l.suffix), len(source)) && l.suffix[len(l.suffix)-1-end] == source[len(source)-1-end] {
		end++
	}
	l.prefix, l.suffix = l.prefix[:start], l.suffix[len(l.suffix)-end:]
}

// dropShared takes away each key of a tie that entries share although they differ in something else.
func (l *listing) dropShared(t tie, other func(*entry) uint64) {
	first, shared := make(map[uint64]uint64, len(l.entries)), map[uint64]bool{}
	for i := range l.entries {
		e := &l.entries[i]
		if known, found := first[e.keys[t]]; !found {
			first[e.keys[t]] = other(e)
		} else if known != other(e) {
			shared[e.keys[t]] = true
		}
	}
	for i := range l.entries {
		if shared[l.entries[i].keys[t]] {
			l.entries[i].keys[t] = 0
		}
	}
}

// readOwnTexts fills in byOwnText. That takes a second reading, since the prompt is known only after the first.
func (l *listing) readOwnTexts(ctx context.Context, s *store.Store) error {
	texts := map[int]uint64{}
	for r, err := range s.Records(ctx, l.selection) {
		if err != nil {
			return err
		}
		if end := len(r.Source) - len(l.suffix); len(l.prefix) < end {
			texts[r.Number] = hashOf(r.Source[len(l.prefix):end], r)
		}
	}
	for i := range l.entries {
		l.entries[i].keys[byOwnText] = texts[l.entries[i].number]
	}
	l.dropShared(byOwnText, func(e *entry) uint64 { return e.id })
	return nil
}

// drawn returns an entry for each key of a tie. The test needs documents that are independent, so of
// several answers only one counts.
func drawn(entries []entry, t tie) map[uint64]*entry {
	chosen := make(map[uint64]*entry, len(entries))
	for i := range entries {
		e := &entries[i]
		if rival := chosen[e.keys[t]]; e.keys[t] != 0 && (rival == nil || e.rank < rival.rank) {
			chosen[e.keys[t]] = e
		}
	}
	return chosen
}

// pair is the two records of one document, and those that tell its truth.
type pair struct {
	sides  [2]entry
	tie    tie
	truths []int
	// truthsByID means that only their id says that the truths are about the document.
	truthsByID bool
}

// isGuess reports whether only an id ties two records whose sources differ.
func (p *pair) isGuess() bool {
	return p.tie == byID && p.sides[0].source != 0 && p.sides[1].source != 0
}

// pairUp pairs each record by the surest tie that finds it a partner.
func pairUp(a, b *listing) (pairs []pair) {
	left := [2][]entry{slices.Clone(a.entries), slices.Clone(b.entries)}
	for t := range ties {
		earlier, theirs := len(pairs), drawn(left[1], t)
		for key, ours := range drawn(left[0], t) {
			if other := theirs[key]; other != nil {
				pairs = append(pairs, pair{sides: [2]entry{*ours, *other}, tie: t})
			}
		}
		for side := range left {
			left[side] = unpaired(left[side], pairs[earlier:], side)
		}
	}
	slices.SortFunc(pairs, func(x, y pair) int { return cmp.Compare(x.sides[0].number, y.sides[0].number) })
	return pairs
}

// unpaired drops the entries of a side that pairs have, with the other answers for their documents.
func unpaired(entries []entry, pairs []pair, side int) []entry {
	taken := make(map[uint64]bool, 2*len(pairs))
	for i := range pairs {
		keys := &pairs[i].sides[side].keys
		taken[keys[byDocument]], taken[keys[byIDAndSource]] = true, true
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return taken[e.keys[byDocument]] || taken[e.keys[byIDAndSource]] })
}

// findTruths gives each pair the truths that are tied to either of its records. vouches reports whether
// a truth is surely about the document with its id, so that it needs no source to show it.
func findTruths(pairs []pair, truths *listing, vouches func(number int) bool) {
	for t := range ties {
		filed := map[uint64][]int{}
		for _, truth := range truths.entries {
			needsVouching := t == byID || t == byIDAndSource && truth.source == 0
			if truth.keys[t] != 0 && (!needsVouching || vouches(truth.number)) {
				filed[truth.keys[t]] = append(filed[truth.keys[t]], truth.number)
			}
		}
		for i := range pairs {
			p := &pairs[i]
			// Where the runs number a document differently, an id says nothing of it.
			if t > byIDAndSource && len(p.truths) > 0 || t == byID && p.sides[0].id != p.sides[1].id {
				continue
			}
			p.truths = slices.Concat(p.truths, filed[p.sides[0].keys[t]], filed[p.sides[1].keys[t]])
			slices.Sort(p.truths)
			p.truths, p.truthsByID = slices.Compact(p.truths), t == byID
		}
	}
}
