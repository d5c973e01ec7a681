// Package compare says which of two runs over the same documents is the better, and in which fields.
// It judges what the models gave, so a review changes nothing but how much of the truth is known.
// It writes nothing, and imports store, filter and audit.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/stats"
)

// Options say what to compare.
type Options struct {
	A, B filter.Filter
	// Truth, if not nil, selects the records that hold the truth. Otherwise those are the ones that
	// a person approved, or found right in an audit.
	Truth *filter.Filter
	// Progress, if not nil, is called now and then.
	Progress func(store.Progress)
}

// Winner is "a", "b", or nil where the difference could be chance.
type Winner = *string

// Comparison is the outcome. Its tests are exact, paired and two-sided, at 5%.
type Comparison struct {
	Paired int `json:"paired"`
	// OtherSource counts the pairs whose records have different sources: as under another prompt.
	OtherSource int `json:"other_source,omitempty"`
	// OtherDocument counts the ids that are left out, as their records are plainly about different documents.
	OtherDocument int `json:"other_document,omitempty"`
	// Known counts the pairs whose truth is known, and Conflicting those left out because their truths disagree.
	Known       int  `json:"known"`
	Conflicting int  `json:"conflicting,omitempty"`
	A           Side `json:"a"`
	B           Side `json:"b"`
	// Better is decided on whole records, in which a reject is not right. P is the chance of so large a difference between equal runs.
	Better Winner  `json:"better"`
	P      float64 `json:"p"`
	// BetterWithData is Better for the pairs in which both sides have data. Where the two differ, rejects made the difference.
	BetterWithData Winner            `json:"better_with_data"`
	Fields         map[string]*Field `json:"fields"`
	// Paths are the keys of Fields, in the schemas' order.
	Paths []string `json:"-"`
	// Faults has the kinds of fault and doubt, and Rules the rules, whose counts differ among the pairs.
	Faults []Change `json:"faults"`
	Rules  []Change `json:"rules"`
}

// Side is the figures of one run.
type Side struct {
	// Records, Reject and Doubted count all its records, paired or not.
	Records int `json:"records"`
	Reject  int `json:"reject"`
	Doubted int `json:"doubted"`
	// Right counts its records that agree with a known truth in every field, and OnlyRight those where the other run's does not.
	Right     int `json:"right"`
	OnlyRight int `json:"only_right"`
	// Unsettled counts the pairs with no truth that the test holds against this run: the runs differ there, and its
	// record is a reject, has a doubt, or was found wrong. It is 0 if the truth was given.
	Unsettled int `json:"unsettled,omitempty"`
}

func (s *Side) count(r *store.Record) {
	switch s.Records++; {
	case r.Result.Verdict == engine.Reject:
		s.Reject++
	case len(r.Result.Doubts) > 0:
		s.Doubted++
	}
}

// Field is the figures of one path.
type Field struct {
	// Same and Different count the pairs in which both sides have data.
	Same      int `json:"same"`
	Different int `json:"different"`
	// ARight and BRight count the pairs whose truth is known.
	ARight  int    `json:"a_right"`
	BRight  int    `json:"b_right"`
	AErrors Errors `json:"a_errors"`
	BErrors Errors `json:"b_errors"`
	// Better and P are from the pairs in which both sides have data, so that rejects do not count against
	// every field. P has Holm's correction for the number of fields.
	Better Winner  `json:"better"`
	P      float64 `json:"p"`

	tally tally
}

// Errors tells apart the ways in which a side's value is not the truth.
type Errors struct {
	// Missing is no value where the truth has one, and Invented a value where the truth has none.
	Missing  int `json:"missing"`
	Invented int `json:"invented"`
	Wrong    int `json:"wrong"`
}

func (e Errors) all() int { return e.Missing + e.Invented + e.Wrong }

// Change is how many of the paired records of each side have something.
type Change struct {
	Name string `json:"name"`
	A    int    `json:"a"`
	B    int    `json:"b"`
}

// Run pairs the records of two filters by document, or else by source or id, and compares them.
func Run(ctx context.Context, s *store.Store, options Options) (*Comparison, error) {
	c := &Comparison{}
	a, err := readSide(ctx, s, options.A, &c.A)
	if err != nil {
		return nil, err
	}
	b, err := readSide(ctx, s, options.B, &c.B)
	if err != nil {
		return nil, err
	}
	known, err := selectTruths(ctx, s, options.Truth)
	if err != nil {
		return nil, err
	}
	truths, err := list(ctx, s, known.truths, func(*store.Record) {})
	if err != nil {
		return nil, err
	}
	pairs := pairUp(a, b)
	if slices.ContainsFunc(pairs, func(p pair) bool { return p.isGuess() }) {
		if err := cmp.Or(a.readOwnTexts(ctx, s), b.readOwnTexts(ctx, s), truths.readOwnTexts(ctx, s)); err != nil {
			return nil, err
		}
		pairs = pairUp(a, b)
	}
	sides := a.selection.Union(b.selection)
	findTruths(pairs, truths, func(truth int) bool { return options.Truth != nil || sides.Bitmap().ContainsInt(truth) })
	sc, err := newScorer(ctx, s, sides, known.refuted)
	if err == nil {
		err = sc.countAll(ctx, s, pairs, options.Progress)
	}
	if err != nil {
		return nil, err
	}
	sc.conclude(c)
	switch {
	case c.Paired == 0 && c.OtherDocument > 0:
		return nil, fmt.Errorf("%s and %s have the same ids for different documents: give each document an id of its own, as with load --id-field", options.A, options.B)
	case c.Paired == 0:
		return nil, fmt.Errorf("no record of %s has the id of a record of %s: both runs need the documents' ids, as from load --id-field", options.A, options.B)
	case options.Truth != nil && c.Known+c.Conflicting == 0:
		return nil, fmt.Errorf("no record of the truth, %s, has the id of a pair", options.Truth)
	}
	return c, nil
}

// readSide selects and lists the records of one run, and counts them in figures.
func readSide(ctx context.Context, s *store.Store, where filter.Filter, figures *Side) (*listing, error) {
	selection, err := selectSome(ctx, s, where)
	if err != nil {
		return nil, err
	}
	return list(ctx, s, selection, figures.count)
}

func selectSome(ctx context.Context, s *store.Store, where filter.Filter) (store.Selection, error) {
	if where.String() == "" {
		return store.Selection{}, errors.New("a filter is empty; give one such as batch:1")
	}
	selection, err := s.Select(ctx, where)
	if err == nil && selection.Len() == 0 {
		err = fmt.Errorf("no record matches %s", where)
	}
	return selection, err
}

// knowledge is what is known of the documents.
type knowledge struct {
	truths store.Selection
	// refuted are the records that an audit found wrong. It is nil if the truth was given.
	refuted *roaring.Bitmap
}

func selectTruths(ctx context.Context, s *store.Store, where *filter.Filter) (_ knowledge, err error) {
	var given store.Selection
	if where != nil {
		given, err = selectSome(ctx, s, *where)
	}
	if err != nil {
		return knowledge{}, err
	}
	return store.Read(ctx, s, func(t *store.Tx) (knowledge, error) {
		valid := t.Matching(filter.Has, filter.Pattern{Text: filter.HasData})
		if where != nil {
			return knowledge{truths: given.Among(roaring.AndNot(valid, t.InState(store.StateDiscarded)))}, nil
		}
		byMachine := roaring.Or(t.DecidedBy(store.ByEngine), t.DecidedBy(store.ByRetry))
		confirmed, refuted, err := audit.Findings(t)
		if err != nil {
			return knowledge{}, err
		}
		// A person who has since reopened or discarded a confirmed record has taken the confirmation back.
		confirmed.And(roaring.And(byMachine, valid))
		confirmed.Or(carriedOn(t, roaring.AndNot(roaring.And(t.InState(store.StateSuperseded), valid), byMachine)))
		return knowledge{t.Select(roaring.Or(roaring.AndNot(t.InState(store.StateApproved), byMachine), confirmed)), refuted}, nil
	})
}

// carriedOn returns those of some superseded records whose values a newer answer has taken over.
func carriedOn(t *store.Tx, superseded *roaring.Bitmap) *roaring.Bitmap {
	carried := roaring.New()
	for number := range index.Members(superseded) {
		r, err := t.Record(number, store.Latest)
		if err == nil {
			r, err = t.Record(r.SupersededBy, store.Latest)
		}
		if err == nil && r.CarriedFrom() == number {
			carried.AddInt(number)
		}
	}
	return carried
}

// conclude runs the tests.
func (sc *scorer) conclude(c *Comparison) {
	c.Paired, c.OtherSource, c.OtherDocument, c.Known, c.Conflicting = sc.paired, sc.otherSource, sc.otherDocument, sc.known, sc.conflicting
	for i, side := range []*Side{&c.A, &c.B} {
		side.Right, side.OnlyRight, side.Unsettled = sc.right[i], sc.whole.onlyRight[i], sc.whole.unsettled[i]
	}
	c.P = sc.whole.chance()
	c.Better, c.BetterWithData = sc.whole.winner(c.P), sc.withData.winner(sc.withData.chance())
	c.Fields = map[string]*Field{}
	var chances []float64
	for _, p := range sc.root.List() {
		if !sc.isScored(p) {
			continue
		}
		f := sc.field(p)
		f.Same = sc.bothHaveData - f.Different
		f.ARight, f.BRight = sc.knownWithData[0]-f.AErrors.all(), sc.knownWithData[1]-f.BErrors.all()
		c.Paths, c.Fields[string(p.Path)] = append(c.Paths, string(p.Path)), f
		chances = append(chances, f.tally.chance())
	}
	for i, chance := range stats.Holm(chances) {
		f := c.Fields[c.Paths[i]]
		f.P, f.Better = chance, f.tally.winner(chance)
	}
	c.Faults, c.Rules = changesIn(sc.faults), changesIn(sc.rules)
}

// tally is the evidence for one test, with side A first.
type tally struct{ onlyRight, unsettled [2]int }

// chance holds the leader's unsettled pairs against it. A review that looks only at one run's
// troubles, or only vouches for its right records, would else make a winner of either of two equal runs.
func (t tally) chance() float64 {
	leader := 0
	if t.onlyRight[1] > t.onlyRight[0] {
		leader = 1
	}
	return stats.McNemar(t.onlyRight[leader], min(t.onlyRight[1-leader]+t.unsettled[leader], t.onlyRight[leader]))
}

func (t tally) winner(chance float64) Winner {
	switch {
	case chance >= stats.Risk:
		return nil
	case t.onlyRight[0] > t.onlyRight[1]:
		return new("a")
	}
	return new("b")
}

// changesIn returns the counts that differ, the largest difference first.
func changesIn(counts map[string][2]int) []Change {
	changes := []Change{}
	for name, count := range counts {
		if count[0] != count[1] {
			changes = append(changes, Change{name, count[0], count[1]})
		}
	}
	size := func(c Change) int { return max(c.A-c.B, c.B-c.A) }
	slices.SortFunc(changes, func(x, y Change) int { return cmp.Or(size(y)-size(x), strings.Compare(x.Name, y.Name)) })
	return changes
}
