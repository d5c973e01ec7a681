package learn

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/index"
)

// readerSample is how many records the reader learns from. More add little, and each load learns afresh.
const readerSample = 500

// teach returns what a reader learns from examples, once some expectations are in force.
func (v *Survey) teach(ctx context.Context, expected engine.Expectations, examples []reader.Example) (_ *reader.Knowledge, err error) {
	sample := reader.Sample{Locale: v.profile.Settings.Locale, Examples: examples}
	sample.Schema, err = v.profile.CompileSchema()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(expected.Holds)) {
		sample.Checks = append(sample.Checks, reader.Check{Name: name, Expression: expected.Holds[name]})
	}
	for _, p := range v.Proposals {
		if p.Kind == propose.Holds && !expected.Has(p.Expectations()) {
			sample.Checks = append(sample.Checks, reader.Check{Name: p.Name, Expression: p.Expression, Failing: float64(p.Held+1) / float64(p.Meet+p.Held)})
		}
	}
	return reader.Learn(ctx, sample)
}

// contradicted returns those of some learned expressions that a person has made false by a correction, and
// approved so. A model that always makes one mistake makes it look like a rule.
func (v *Survey) contradicted(learned engine.Expectations, examples []reader.Example) engine.Expectations {
	return learned.Only(func(one engine.Expectations) bool {
		for _, text := range one.Holds {
			compiled, err := expr.Compile(text, nil, v.profile.Settings.Locale)
			return err == nil && slices.ContainsFunc(examples, func(e reader.Example) bool {
				return e.IsChecked && e.Replaced != nil && compiled.Test(e.Value).Failure != "" && compiled.Test(e.Replaced) == expr.Outcome{}
			})
		}
		return false
	})
}

// examples draws from a survey's records, in any version of its schema. Those from a record number on are new,
// and sure of a place.
func (v *Survey) examples(ctx context.Context, s *store.Store, from int) ([]reader.Example, error) {
	numbers, err := store.Read(ctx, s, func(t *store.Tx) ([]int, error) { return v.chooseExamples(t, from), nil })
	if err != nil {
		return nil, err
	}
	return readExamples(ctx, s, numbers)
}

// chooseExamples takes in turn from the latest corrections, the latest other decisions, the new records and all
// the rest, so that a sample which large sources cut short still has some of each.
func (v *Survey) chooseExamples(t *store.Tx, from int) (numbers []int) {
	left := roaring.And(v.among, t.WithSchemaOf(v.profile))
	left.AndNot(t.InState(store.StateSuperseded))
	decided := roaring.And(left, t.Decided())
	groups := []*roaring.Bitmap{roaring.And(decided, t.Index.LookUp(index.HasEdit)), decided, roaring.And(left, index.Span(from, t.LastRecord()+1)), left}
	const decidedGroups = 2
	random := rand.New(rand.NewPCG(1, 1))
	for len(numbers) < readerSample && !left.IsEmpty() {
		for i, group := range groups {
			if group.IsEmpty() {
				continue
			}
			number := group.Maximum()
			if i >= decidedGroups {
				number, _ = group.Select(uint32(random.IntN(index.Size(group))))
			}
			for _, group := range groups {
				group.Remove(number)
			}
			numbers = append(numbers, int(number))
		}
	}
	return numbers
}

// readExamples reads records in the order given, until the sample has no more room.
func readExamples(ctx context.Context, s *store.Store, numbers []int) (examples []reader.Example, _ error) {
	const inTransaction, largestSource = 32, reader.SampleBytes / reader.FewestExamples
	room := reader.SampleBytes
	for chunk := range slices.Chunk(numbers, inTransaction) {
		err := s.View(ctx, func(t *store.Tx) error {
			for _, number := range chunk {
				// One that is damaged, or was purged meanwhile, teaches nothing.
				r, err := t.Record(number, store.Latest)
				if err != nil || room <= 0 || len(r.Source) > largestSource || len(r.Faults) > 0 || r.Replay() != nil {
					continue
				}
				if slices.ContainsFunc(r.Revision().Findings, func(f store.Finding) bool { return f.Wrong }) && r.Edit == nil {
					continue
				}
				t.LendSource(r) // a rerun may have come without the documents
				e := reader.Example{Source: r.Source, Value: store.Tree(r.Value()), IsChecked: isChecked(t, r), Shape: t.AnswerOf(r).Asked}
				if r.Edit != nil && r.DecidedBy != store.ByRetry && r.Result.Verdict != engine.Reject {
					e.Replaced = store.Tree(r.Result.Data)
				}
				if e.Value != nil {
					examples, room = append(examples, e), room-max(len(r.Source), len(r.Value()))
				}
			}
			return nil
		})
		if err != nil || room <= 0 {
			return examples, err
		}
	}
	return examples, nil
}

// isChecked reports whether a person has approved the whole of a record, or of the answer that it stands in for.
func isChecked(t *store.Tx, r *store.Record) bool {
	if r.CarriedFrom() == 0 {
		return r.IsChecked()
	}
	decided, err := t.Record(r.CarriedFrom(), store.Latest)
	return err == nil && decided.Alone().IsChecked()
}
