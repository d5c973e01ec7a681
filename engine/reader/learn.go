package reader

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Sample is what a reader learns from.
type Sample struct {
	Schema *schema.Schema
	Locale string
	// Examples should have the latest corrections first, as only so many lessons are kept.
	Examples []Example
	Checks   []Check
}

// Example is a valid record with its source, which may be "".
type Example struct {
	Source string
	Value  *tree.Node
	// IsChecked means that a person approved all of the value. Replaced is what the model gave, if a person changed that.
	IsChecked bool
	Replaced  *tree.Node
	// Shape, if it is not nil, is that of another version of the schema. The example teaches nothing of a field that this lacks.
	Shape *schema.Shape
}

const (
	// FewestExamples is how many it takes to learn anything.
	FewestExamples = 20
	// SampleBytes is about how much of sources a sample may have, which bounds the memory that learning takes.
	SampleBytes = 2 << 20
	// mostOptions bounds the options that are learned from, and so the time.
	mostOptions = 2_500_000
	// checkedWeight is what a person's value weighs beside a model's.
	checkedWeight = 3
)

// suspicion is that of a model's answer. It is high, so that of two habits in like documents the commoner wins.
// But two members of an enum may both be right for like documents.
func (t topic) suspicion() float64 {
	if t == whichMember {
		return 0.1
	}
	return 1
}

// record is an example as it has been read. Its answer is nil if it has no source.
type record struct {
	Example
	*answer
	// given is the answer with Replaced, or nil.
	given      *answer
	sourceHash hash
}

func (r *record) has(f *field) bool {
	_, err := r.Shape.Lookup(f.Path)
	return err == nil
}

type learner struct {
	records []record
	fields  []*field
}

type sparesCoreKey struct{}

// SparingACore returns a context under which Learn leaves one core to whoever is waiting for other work.
func SparingACore(ctx context.Context) context.Context {
	return context.WithValue(ctx, sparesCoreKey{}, true)
}

// inParallel calls do with each number under n, on every core.
func inParallel(ctx context.Context, n int, do func(i int)) error {
	var group errgroup.Group
	cores := runtime.GOMAXPROCS(0)
	if ctx.Value(sparesCoreKey{}) != nil {
		cores = max(1, cores-1)
	}
	group.SetLimit(cores)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
	return ctx.Err()
}

// Learn returns what a sample teaches. The same sample gives the same on any machine.
func Learn(ctx context.Context, sample Sample) (*Knowledge, error) {
	l, known := &learner{records: make([]record, len(sample.Examples))}, &Knowledge{stored{Checks: sample.Checks}}
	fields, shapes, values := findFields(sample.Schema.Root(), sample.Examples)
	var forms [source.Date + 1]bool
	for _, f := range fields {
		forms[f.Form] = true
	}
	err := inParallel(ctx, len(l.records), func(i int) {
		r := &l.records[i]
		r.Example, r.sourceHash = sample.Examples[i], linear.HashOf(sample.Examples[i].Source)
		if strings.TrimSpace(r.Source) != "" {
			p := new(page)
			p.read(r.Source, forms)
			r.answer = newAnswer(p, r.Value, nil)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, r := range l.records {
		if r.answer != nil {
			known.Sources, known.Corrected = append(known.Sources, r.sourceHash), known.Corrected+count(r.Replaced != nil)
		}
	}
	slices.Sort(known.Sources)
	known.Sources = slices.Compact(known.Sources)
	questions := 0
	for i, f := range fields {
		if len(known.Sources) >= FewestExamples || known.Corrected > 0 {
			l.chooseQuestions(f, shapes[i], values[i])
		}
		if questions += len(f.Questions); f.Questions != nil || f.Checksum != "" {
			l.fields = append(l.fields, f)
		}
	}
	l.records = slices.DeleteFunc(l.records, func(r record) bool { return r.answer == nil })
	for i := range l.records {
		r := &l.records[i]
		r.use(l.fields)
		if r.Replaced != nil {
			r.given = newAnswer(r.page, r.Replaced, l.fields)
		}
	}
	for _, f := range l.fields {
		for _, q := range f.Questions {
			if err := l.teach(ctx, f, q, mostOptions/questions); err != nil {
				return nil, err
			}
		}
	}
	known.Fields = l.fields
	known.Labels, known.Familiar = l.usualLabels()
	return known, l.findTrust(ctx, known, sample)
}

// sampledAsk is an ask of one of the sample's records.
type sampledAsk struct {
	*record
	*ask
	// isApproved means that a person gave the answer, or approved it.
	isApproved bool
}

// teach trains the models of a question on about so many options, and finds its lessons.
func (l *learner) teach(ctx context.Context, f *field, q *question, room int) error {
	asks := make([][]*ask, len(l.records))
	err := inParallel(ctx, len(l.records), func(i int) {
		if r := &l.records[i]; r.has(f) {
			asks[i] = spread(r.asks(f, q, folds), room/len(l.records))
		}
	})
	if err != nil {
		return err
	}
	var all, approved []sampledAsk
	corrections := l.correctionsOf(f, q)
	for i := range l.records {
		r := &l.records[i]
		for _, k := range asks[i] {
			isCorrected := r.given != nil && slices.ContainsFunc(corrections, func(c correction) bool { return c.corrected.item == k.item })
			all = append(all, sampledAsk{r, k, r.IsChecked || isCorrected})
			if r.IsChecked || isCorrected {
				approved = append(approved, all[len(all)-1])
			}
		}
	}
	if corrections != nil {
		// A model of the approved values tells which of a value's places was meant.
		q.Models[folds] = train(slices.Concat(examplesOf(approved, nil)...), q.Topic)
		q.Lessons = l.lessonsOf(corrections, approved)
	}
	all = slices.DeleteFunc(all, func(s sampledAsk) bool { return !s.isApproved && (f.isStock(s.value) || s.taught(s.ask) >= 0) })
	examples := examplesOf(all, worthOf(approved, corrections))
	return inParallel(ctx, len(q.Models), func(fold int) {
		var others []linear.Example
		for i, s := range all {
			if foldOf(s.sourceHash) != fold {
				others = append(others, examples[i]...)
			}
		}
		q.Models[fold] = train(others, q.Topic)
	})
}

// spread returns asks from all through a list, with about so many options. It returns at least one.
func spread(asks []*ask, room int) (kept []*ask) {
	options := 0
	for _, k := range asks {
		options += k.options()
	}
	for i := 0; i < len(asks); i += 1 + options/max(room, 1) {
		kept = append(kept, asks[i])
	}
	return kept
}

// correctionsOf returns the asks to which a person gave another answer than the model.
func (l *learner) correctionsOf(f *field, q *question) (corrections []correction) {
	for _, r := range l.records {
		if r.given == nil || !r.has(f) || q.Topic == whatElse {
			continue
		}
		given := map[string]*ask{}
		for _, k := range r.given.asks(f, q, folds) {
			given[k.pointer()] = k
		}
		for _, k := range r.asks(f, q, folds) {
			old := given[k.pointer()]
			hasSameOptions := old != nil && old.options() == k.options() && (len(k.spots) == 0 || old.spots[0].first == k.spots[0].first)
			if hasSameOptions && !slices.Equal(old.own, k.own) && len(r.given.itemsAt(f.item)) == len(r.itemsAt(f.item)) {
				corrections = append(corrections, correction{r.answer, old, k})
			}
		}
	}
	return corrections
}

// worthOf returns what a model's answer weighs, by whether it is blank. That is less, the more of those people had to correct.
func worthOf(approved []sampledAsk, corrections []correction) map[bool]float64 {
	kept, given := map[bool]float64{false: 1, true: 1}, map[bool]float64{false: 1, true: 1}
	for _, s := range approved {
		kept[saysNothing(s.value)]++
		given[saysNothing(s.value)]++
	}
	for _, c := range corrections {
		kept[saysNothing(c.corrected.value)]--
		given[saysNothing(c.corrected.value)]--
		given[saysNothing(c.given.value)]++
	}
	for isBlank := range kept {
		share := max(kept[isBlank], 1) / max(given[isBlank], kept[isBlank], 1)
		kept[isBlank] = share * share
	}
	return kept
}

// examplesOf returns what each ask teaches.
func examplesOf(asks []sampledAsk, worth map[bool]float64) [][]linear.Example {
	examples := make([][]linear.Example, len(asks))
	for n, s := range asks {
		e := s.example()
		e.Weight = checkedWeight
		if !s.isApproved {
			e.Weight, e.Suspicion = worth[saysNothing(s.value)], s.Topic.suspicion()
		}
		examples[n] = append(examples[n], e)
		if s.Topic != whatElse {
			continue
		}
		// What else there may be looks like what there is.
		const mostItems, mostPlaces = 50, 8
		items := s.itemsAt(s.field.item)
		for i := 0; i < len(items); i += 1 + len(items)/mostItems {
			e.Options, e.Right = [][]linear.Feature{blank}, nil
			k := s.newAsk(s.field, s.question, &items[i])
			for _, at := range k.places[:min(len(k.places), mostPlaces)] {
				e.Options, e.Right = append(e.Options, s.ask.spots[at.spot].features), append(e.Right, len(e.Options))
			}
			if e.Right != nil && !saysNothing(k.value) {
				examples[n] = append(examples[n], e)
			}
		}
	}
	return examples
}

// findTrust reads each record with the models that have not seen it.
func (l *learner) findTrust(ctx context.Context, known *Knowledge, sample Sample) error {
	reader := known.Reader(sample.Schema, sample.Locale)
	found := make([]map[*question][]trial, len(l.records))
	err := inParallel(ctx, len(l.records), func(i int) {
		r := &l.records[i]
		found[i] = map[*question][]trial{}
		for _, o := range r.examine(foldOf(r.sourceHash), reader.test(r.Value, r.Source)) {
			if r.has(o.field) && !o.isTaught && !o.field.isStock(o.value) {
				found[i][o.question] = append(found[i][o.question], trial{i, o.chance, o.odds, r.IsChecked})
			}
		}
	})
	all := trials{of: map[*question][]trial{}, records: len(l.records)}
	var questions []*question
	for _, f := range l.fields {
		questions = append(questions, f.Questions...)
	}
	for i, r := range l.records {
		all.checked += count(r.IsChecked)
		for _, q := range questions {
			all.of[q] = append(all.of[q], found[i][q]...)
		}
	}
	all.setTrust(l.fields)
	return err
}
