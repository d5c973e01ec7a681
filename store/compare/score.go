package compare

import (
	"bytes"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// scorer counts pairs. Its arrays have side A first.
type scorer struct {
	version int
	root    *schema.Field
	// schemas are those of the two sides. Only the fields that all of them have are scored.
	schemas []*schema.Shape
	// agreement says which values agree, by the profile that judged them, as that has the locale.
	agreement map[store.ProfileID]agree.Rules
	fold      func(cause string) string
	// refuted is that of the knowledge.
	refuted *roaring.Bitmap

	paired, otherSource, otherDocument, bothHaveData, known, conflicting int
	knownWithData, right                                                 [2]int
	whole, withData                                                      tally
	fields                                                               map[*schema.Field]*Field
	faults, rules                                                        map[string][2]int
}

func newScorer(ctx context.Context, s *store.Store, sides store.Selection, refuted *roaring.Bitmap) (*scorer, error) {
	return store.Read(ctx, s, func(t *store.Tx) (*scorer, error) {
		sc := &scorer{
			version: t.Version(), schemas: store.Roots(t.SchemasOf(sides.Bitmap())), agreement: map[store.ProfileID]agree.Rules{}, fold: t.CauseFolder(),
			refuted: refuted, fields: map[*schema.Field]*Field{}, faults: map[string][2]int{}, rules: map[string][2]int{},
		}
		for _, use := range t.ProfilesOf(t.All()) {
			// Every field is compared, and free text too where the expectation agree names it.
			paths := []tree.Path{""}
			for _, path := range use.Settings.Expect.Agree {
				paths = append(paths, tree.Path(path))
			}
			rules, err := agree.NewRules(use.Settings.Locale, paths)
			if err != nil {
				return nil, err
			}
			sc.agreement[use.ID] = rules
		}
		sc.root = schema.Fields(sc.schemas...)
		return sc, nil
	})
}

// countAll reads the pairs a few at a time, as they were at one version of the store.
func (sc *scorer) countAll(ctx context.Context, s *store.Store, pairs []pair, progress func(store.Progress)) error {
	const pairsPerRead = 512
	for some := range slices.Chunk(pairs, pairsPerRead) {
		documents, err := store.Read(ctx, s, func(t *store.Tx) (documents [][]store.Answer, _ error) {
			for _, p := range some {
				records, err := p.read(t, sc.version)
				if err != nil {
					return nil, err
				}
				documents = append(documents, records)
			}
			return documents, nil
		})
		if err != nil {
			return err
		}
		for i, records := range documents {
			sc.countPair(&some[i], [2]store.Answer(records), records[2:])
		}
		if progress != nil {
			progress(store.Progress{Done: int64(sc.paired), Total: int64(len(pairs)), Records: sc.paired})
		}
	}
	return nil
}

// read returns side A, side B and then the truths.
func (p *pair) read(t *store.Tx, version int) (records []store.Answer, _ error) {
	for _, number := range append([]int{p.sides[0].number, p.sides[1].number}, p.truths...) {
		r, err := t.Record(number, version)
		if err == nil {
			err = r.Replay()
		}
		if err != nil {
			return nil, err
		}
		records = append(records, store.Answer{Record: r, Compared: t.AnswerOf(r)})
	}
	return records, nil
}

// answer is a valid value.
type answer struct {
	agree.Answer
	text  []byte
	rules agree.Rules
	// fields has the field of each value in it. It is nil until the text has been parsed.
	fields map[*tree.Node]*schema.Field
}

// answerOf returns nil for no value.
func (sc *scorer) answerOf(r store.Answer, value []byte) *answer {
	if value == nil {
		return nil
	}
	return &answer{Answer: r.Compared, text: value, rules: sc.agreement[r.Judgement().Profile]}
}

func (sc *scorer) parse(a *answer) {
	if a.fields == nil {
		a.Value, a.fields = store.Tree(a.text), map[*tree.Node]*schema.Field{}
		sc.root.Walk(a.Value, func(f *schema.Field, value *tree.Node) { a.fields[value] = f })
	}
}

// lacks reports whether a parsed answer says nothing at a field.
func (a *answer) lacks(field *schema.Field) bool {
	for value, f := range a.fields {
		if f == field && a.rules.Key(value, nil) != "" {
			return false
		}
	}
	return true
}

func (sc *scorer) isScored(f *schema.Field) bool {
	return !slices.ContainsFunc(sc.schemas, func(root *schema.Shape) bool {
		_, err := root.Lookup(f.Path)
		return err != nil
	})
}

// isError reports whether a difference shows one side to be wrong. No two answers share their wording, so
// free text does only where it is lacking: else the run that a person approved would always be the better.
func isError(d agree.Difference) bool {
	isBlank := func(value *tree.Node) bool { return agree.Rules{}.Key(value, nil) == "" }
	return d.Kind == agree.Conflict || d.Kind != agree.Spelling && (isBlank(d.Ours) || isBlank(d.Theirs))
}

func isUnlike(d agree.Difference) bool { return d.Kind != agree.Spelling }

// differences returns the fields in which two answers have a difference that counts.
func (sc *scorer) differences(x, y *answer, counts func(agree.Difference) bool) (fields []*schema.Field) {
	if bytes.Equal(x.text, y.text) {
		return nil
	}
	sc.parse(x)
	sc.parse(y)
	note := func(a *answer, differing *tree.Node) {
		if differing == nil {
			return
		}
		differing.Walk(nil, func(value *tree.Node, _ tree.Route) bool {
			if f := a.fields[value]; f != nil && !slices.Contains(fields, f) && a.rules.Key(value, nil) != "" && sc.isScored(f) {
				fields = append(fields, f)
			}
			return true
		})
	}
	for _, d := range x.rules.Differences(&x.Answer, &y.Answer) {
		if counts(d) {
			note(x, d.Ours)
			note(y, d.Theirs)
		}
	}
	return fields
}

func (sc *scorer) field(p *schema.Field) *Field {
	if sc.fields[p] == nil {
		sc.fields[p] = &Field{}
	}
	return sc.fields[p]
}

func (sc *scorer) countPair(p *pair, sides [2]store.Answer, truths []store.Answer) {
	if p.isGuess() && areOtherDocuments(sides[0], sides[1]) {
		sc.otherDocument++
		return
	}
	if p.truthsByID {
		truths = slices.DeleteFunc(truths, func(truth store.Answer) bool {
			return areOtherDocuments(truth, sides[0]) || areOtherDocuments(truth, sides[1])
		})
	}
	sc.paired++
	if a, b := sides[0].Source, sides[1].Source; a != b && a != "" && b != "" {
		sc.otherSource++
	}
	var answers [2]*answer
	for side, r := range sides {
		answers[side] = sc.answerOf(r, r.Result.Data)
		sc.countTroubles(side, &r.Result)
	}
	var differing []*schema.Field
	if answers[0] != nil && answers[1] != nil {
		sc.bothHaveData++
		differing = sc.differences(answers[0], answers[1], isUnlike)
		if sides[0].Judgement().Profile != sides[1].Judgement().Profile {
			// Only one of the schemas may tell two values apart, and it must not matter which.
			for _, f := range sc.differences(answers[1], answers[0], isUnlike) {
				if !slices.Contains(differing, f) {
					differing = append(differing, f)
				}
			}
		}
		for _, f := range differing {
			sc.field(f).Different++
		}
	}
	if truth := sc.truthOf(truths); truth != nil {
		sc.score(answers, truth, differing)
	} else if sc.refuted != nil {
		sc.countUnsettled(sides, answers, differing)
	}
}

// areOtherDocuments reports whether most of what each record has copied from its source is not in the other's.
func areOtherDocuments(x, y store.Answer) (areOther bool) {
	if x.Source == y.Source || x.Source == "" || y.Source == "" {
		return false
	}
	sources := [2]*source.Source{source.New(x.Source), source.New(y.Source)}
	for side, r := range [2]store.Answer{x, y} {
		value := store.Tree(store.Reading(r.Result))
		own, _ := sources[side].Count(value)
		other, _ := sources[1-side].Count(value)
		if own > 0 && 2*other >= own {
			return false
		}
		areOther = areOther || own > 0
	}
	return areOther
}

// score counts what each side has right. An answer is nil for a reject. Only the fields in which the
// sides differ tell for either, since each is read under its own schema and locale.
func (sc *scorer) score(answers [2]*answer, truth *answer, differing []*schema.Field) {
	sc.known++
	var wrong [2][]*schema.Field
	var right [2]bool
	for side, a := range answers {
		if a != nil {
			sc.knownWithData[side]++
			wrong[side] = sc.differences(a, truth, isError)
			right[side] = len(wrong[side]) == 0
			sc.countErrors(side, a, truth, wrong[side])
		}
	}
	for side, other := range [2]int{1, 0} {
		telling := 0
		for _, f := range differing {
			if slices.Contains(wrong[other], f) && !slices.Contains(wrong[side], f) {
				sc.field(f).tally.onlyRight[side]++
				telling++
			}
		}
		if !right[side] {
			continue
		}
		sc.right[side]++
		if telling > 0 {
			sc.withData.onlyRight[side]++
		}
		if telling > 0 || answers[other] == nil {
			sc.whole.onlyRight[side]++
		}
	}
}

// countUnsettled notes, for a pair with no truth, each side that there is reason to think wrong where the other may be right.
func (sc *scorer) countUnsettled(sides [2]store.Answer, answers [2]*answer, differing []*schema.Field) {
	for side, r := range sides {
		if answers[side] == nil && answers[1-side] != nil {
			sc.whole.unsettled[side]++
		}
		if len(differing) > 0 && (len(r.Result.Doubts) > 0 || sc.refuted.ContainsInt(r.Number)) {
			sc.whole.unsettled[side]++
			sc.withData.unsettled[side]++
			for _, f := range differing {
				sc.field(f).tally.unsettled[side]++
			}
		}
	}
}

// truthOf returns the value on which records agree, or nil.
func (sc *scorer) truthOf(records []store.Answer) *answer {
	if len(records) == 0 {
		return nil
	}
	truth := sc.answerOf(records[0], records[0].Value())
	for _, r := range records[1:] {
		if len(sc.differences(truth, sc.answerOf(r, r.Value()), isError)) > 0 {
			sc.conflicting++
			return nil
		}
	}
	return truth
}

func (sc *scorer) countErrors(side int, given, truth *answer, wrong []*schema.Field) {
	for _, p := range wrong {
		counts := [2]*Errors{&sc.field(p).AErrors, &sc.field(p).BErrors}[side]
		switch {
		case given.lacks(p):
			counts.Missing++
		case truth.lacks(p):
			counts.Invented++
		default:
			counts.Wrong++
		}
	}
}

// countTroubles counts each fault, doubt and rule of a result once.
func (sc *scorer) countTroubles(side int, result *engine.Result) {
	var causes []string
	for _, fault := range result.Faults {
		causes = append(causes, sc.fold(store.CauseOf(fault)))
	}
	for _, doubt := range result.Doubts {
		causes = append(causes, sc.fold(doubt.Kind+tree.Fold(doubt.Path)))
	}
	slices.Sort(causes)
	add := func(counts map[string][2]int, names []string) {
		for _, name := range names {
			count := counts[name]
			count[side]++
			counts[name] = count
		}
	}
	add(sc.faults, slices.Compact(causes))
	add(sc.rules, result.Rules())
}
