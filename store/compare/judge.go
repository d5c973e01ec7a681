package compare

import (
	"bytes"
	"context"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/index"
)

// judge counts pairs. Its arrays have side A first.
type judge struct {
	version int
	root    *schema.Field
	// schemas are those of the two sides. Only the fields that all of them have are scored.
	schemas []*schema.Shape
	// agreement says which values agree, by the profile that judged them, as that has the locale.
	agreement map[store.ProfileID]agree.Rules
	fold      func(cause string) string

	paired, otherSource, bothHaveData, known, conflicting int
	knownWithData, right, onlyRight, onlyRightWithData    [2]int
	fields                                                map[*schema.Field]*Field
	faults, rules                                         map[string][2]int
}

func newJudge(ctx context.Context, s *store.Store, sides store.Selection) (*judge, error) {
	return store.Read(ctx, s, func(t *store.Tx) (*judge, error) {
		j := &judge{
			version: t.Version(), schemas: store.Roots(s.SchemasOf(t, sides.Bitmap())), agreement: map[store.ProfileID]agree.Rules{}, fold: s.CauseFolder(t),
			fields: map[*schema.Field]*Field{}, faults: map[string][2]int{}, rules: map[string][2]int{},
		}
		for _, use := range t.ProfilesOf(t.Index.LookUp(index.All)) {
			rules, err := agree.NewRules(use.Settings.Locale, nil)
			if err != nil {
				return nil, err
			}
			j.agreement[use.ID] = rules
		}
		j.root = schema.Fields(j.schemas...)
		return j, nil
	})
}

// judgeAll reads the pairs a few at a time, as they were at one version of the store.
func (j *judge) judgeAll(ctx context.Context, s *store.Store, pairs []pair, progress func(store.Progress)) error {
	const pairsPerRead = 512
	for some := range slices.Chunk(pairs, pairsPerRead) {
		documents, err := store.Read(ctx, s, func(t *store.Tx) (documents [][]store.Answer, _ error) {
			for _, p := range some {
				records, err := p.read(t, j.version)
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
		for _, records := range documents {
			j.judge([2]store.Answer(records), records[2:])
		}
		if progress != nil {
			progress(store.Progress{Done: int64(j.paired), Total: int64(len(pairs)), Records: j.paired})
		}
	}
	return nil
}

// read returns side A, side B and then the truths.
func (p pair) read(t *store.Tx, version int) (records []store.Answer, _ error) {
	for _, number := range append([]int{p.a, p.b}, p.truths...) {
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
func (j *judge) answerOf(r store.Answer, value []byte) *answer {
	if value == nil {
		return nil
	}
	return &answer{Answer: r.Compared, text: value, rules: j.agreement[r.Judgement().Profile]}
}

func (j *judge) parse(a *answer) {
	if a.fields == nil {
		a.Value, a.fields = store.Tree(a.text), map[*tree.Node]*schema.Field{}
		j.root.Walk(a.Value, func(f *schema.Field, value *tree.Node) { a.fields[value] = f })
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

func (j *judge) isScored(f *schema.Field) bool {
	return !slices.ContainsFunc(j.schemas, func(root *schema.Shape) bool {
		_, err := root.Lookup(f.Path)
		return err != nil
	})
}

// differences returns the fields in which two answers do not agree.
func (j *judge) differences(x, y *answer) (fields []*schema.Field) {
	if bytes.Equal(x.text, y.text) {
		return nil
	}
	j.parse(x)
	j.parse(y)
	note := func(a *answer, differing *tree.Node) {
		if differing == nil {
			return
		}
		differing.Walk(nil, func(value *tree.Node, _ tree.Route) bool {
			if f := a.fields[value]; f != nil && !slices.Contains(fields, f) && a.rules.Key(value, nil) != "" && j.isScored(f) {
				fields = append(fields, f)
			}
			return true
		})
	}
	for _, d := range x.rules.Differences(&x.Answer, &y.Answer) {
		if d.Kind != agree.Spelling {
			note(x, d.Ours)
			note(y, d.Theirs)
		}
	}
	return fields
}

func (j *judge) field(p *schema.Field) *Field {
	if j.fields[p] == nil {
		j.fields[p] = &Field{}
	}
	return j.fields[p]
}

func (j *judge) judge(sides [2]store.Answer, truths []store.Answer) {
	j.paired++
	if a, b := sides[0].Source, sides[1].Source; a != b && a != "" && b != "" {
		j.otherSource++
	}
	var answers [2]*answer
	for side, r := range sides {
		answers[side] = j.answerOf(r, r.Result.Data)
		j.countTroubles(side, &r.Result)
	}
	bothHaveData := answers[0] != nil && answers[1] != nil
	if bothHaveData {
		j.bothHaveData++
		for _, p := range j.differences(answers[0], answers[1]) {
			j.field(p).Different++
		}
	}
	if truth := j.truthOf(truths); truth != nil {
		j.score(answers, truth, bothHaveData)
	}
}

// score counts what each side has right. An answer is nil for a reject.
func (j *judge) score(answers [2]*answer, truth *answer, bothHaveData bool) {
	j.known++
	var wrong [2][]*schema.Field
	var right [2]bool
	for side, a := range answers {
		if a != nil {
			j.knownWithData[side]++
			wrong[side] = j.differences(a, truth)
			right[side] = len(wrong[side]) == 0
			j.countErrors(side, a, truth, wrong[side])
		}
	}
	for side, other := range [2]int{1, 0} {
		if right[side] {
			j.right[side]++
		}
		if right[side] && !right[other] {
			j.onlyRight[side]++
			if bothHaveData {
				j.onlyRightWithData[side]++
			}
		}
		for _, p := range wrong[other] {
			if bothHaveData && !slices.Contains(wrong[side], p) {
				j.field(p).onlyRight[side]++
			}
		}
	}
}

// truthOf returns the value on which records agree, or nil.
func (j *judge) truthOf(records []store.Answer) *answer {
	if len(records) == 0 {
		return nil
	}
	truth := j.answerOf(records[0], records[0].Value())
	for _, r := range records[1:] {
		if len(j.differences(truth, j.answerOf(r, r.Value()))) > 0 {
			j.conflicting++
			return nil
		}
	}
	return truth
}

func (j *judge) countErrors(side int, given, truth *answer, wrong []*schema.Field) {
	for _, p := range wrong {
		counts := [2]*Errors{&j.field(p).AErrors, &j.field(p).BErrors}[side]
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
func (j *judge) countTroubles(side int, result *engine.Result) {
	var causes []string
	for _, fault := range result.Faults {
		causes = append(causes, j.fold(store.CauseOf(fault)))
	}
	for _, doubt := range result.Doubts {
		causes = append(causes, j.fold(doubt.Kind+tree.Fold(doubt.Path)))
	}
	slices.Sort(causes)
	add := func(counts map[string][2]int, names []string) {
		for _, name := range names {
			count := counts[name]
			count[side]++
			counts[name] = count
		}
	}
	add(j.faults, slices.Compact(causes))
	add(j.rules, result.Rules())
}
