package compare

import (
	"bytes"
	"context"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/index"
)

// judge counts pairs. Its arrays have side A first.
type judge struct {
	version int
	root    *schema.Field
	// keys says which values agree, by the profile that judged them, as that has the locale.
	keys map[store.ProfileID]*expect.Set
	fold func(cause string) string

	paired, otherSource, bothHaveData, known, conflicting int
	knownWithData, right, onlyRight, onlyRightWithData    [2]int
	fields                                                map[*schema.Field]*Field
	faults, rules                                         map[string][2]int
}

func newJudge(ctx context.Context, s *store.Store, sides store.Selection) (*judge, error) {
	return store.Read(ctx, s, func(t *store.Tx) (*judge, error) {
		j := &judge{
			version: t.Version(), root: schema.Fields(store.Roots(s.SchemasOf(t, sides.Bitmap()))...), keys: map[store.ProfileID]*expect.Set{}, fold: s.CauseFolder(t),
			fields: map[*schema.Field]*Field{}, faults: map[string][2]int{}, rules: map[string][2]int{},
		}
		for _, use := range t.ProfilesOf(t.Index.LookUp(index.All)) {
			var err error
			if j.keys[use.ID], err = expect.Compile(expect.Expectations{}, nil, use.Settings.Locale); err != nil {
				return nil, err
			}
		}
		return j, nil
	})
}

// judgeAll reads the pairs a few at a time, as they were at one version of the store.
func (j *judge) judgeAll(ctx context.Context, s *store.Store, pairs []pair, progress func(store.Progress)) error {
	const pairsPerRead = 512
	for some := range slices.Chunk(pairs, pairsPerRead) {
		documents, err := store.Read(ctx, s, func(t *store.Tx) (documents [][]*store.Record, _ error) {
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
			j.judge([2]*store.Record(records), records[2:])
		}
		if progress != nil {
			progress(store.Progress{Done: int64(j.paired), Total: int64(len(pairs)), Records: j.paired})
		}
	}
	return nil
}

// read returns side A, side B and then the truths.
func (p pair) read(t *store.Tx, version int) (records []*store.Record, _ error) {
	for _, number := range append([]int{p.a, p.b}, p.truths...) {
		r, err := t.Record(number, version)
		if err == nil {
			err = r.Replay()
		}
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

// answer is a valid value, field by field.
type answer struct {
	text   []byte
	keys   *expect.Set
	values map[*schema.Field][]tree.Raw
}

// answerOf returns nil for no value.
func (j *judge) answerOf(r *store.Record, value []byte) *answer {
	if value == nil {
		return nil
	}
	return &answer{text: value, keys: j.keys[r.Judgement().Profile]}
}

func (j *judge) valuesOf(a *answer) map[*schema.Field][]tree.Raw {
	if a.values == nil {
		a.values = map[*schema.Field][]tree.Raw{}
		j.root.WalkRaw(tree.Raw(a.text), func(p *schema.Field, value tree.Raw) { a.values[p] = append(a.values[p], value) })
	}
	return a.values
}

// key returns what two answers share at a place just if they agree there. It is "" for no value.
func (a *answer) key(p *schema.Field) string {
	all := tree.Node{Kind: tree.Array}
	for _, value := range a.values[p] {
		all.Children = append(all.Children, value.Node())
	}
	return a.keys.Key(&all)
}

// differences returns the fields in which two answers do not agree, and whether they agree as a whole.
// They may not, though no field differs: two lines can have each other's quantities.
func (j *judge) differences(x, y *answer) (fields []*schema.Field, agree bool) {
	if bytes.Equal(x.text, y.text) {
		return nil, true
	}
	ours, theirs := j.valuesOf(x), j.valuesOf(y)
	for p := range ours {
		if !slices.Equal(ours[p], theirs[p]) && x.key(p) != y.key(p) {
			fields = append(fields, p)
		}
	}
	for p := range theirs {
		if ours[p] == nil && y.key(p) != "" {
			fields = append(fields, p)
		}
	}
	if len(fields) > 0 {
		return fields, false
	}
	first, second := j.root.Prune(tree.Raw(x.text).Node()), j.root.Prune(tree.Raw(y.text).Node())
	return nil, tree.Equal(&first, &second) || x.keys.Key(&first) == y.keys.Key(&second)
}

func (j *judge) field(p *schema.Field) *Field {
	if j.fields[p] == nil {
		j.fields[p] = &Field{}
	}
	return j.fields[p]
}

func (j *judge) judge(sides [2]*store.Record, truths []*store.Record) {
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
		different, _ := j.differences(answers[0], answers[1])
		for _, p := range different {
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
			wrong[side], right[side] = j.differences(a, truth)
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
func (j *judge) truthOf(records []*store.Record) *answer {
	if len(records) == 0 {
		return nil
	}
	truth := j.answerOf(records[0], records[0].Value())
	for _, r := range records[1:] {
		if _, agree := j.differences(truth, j.answerOf(r, r.Value())); !agree {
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
		case given.key(p) == "":
			counts.Missing++
		case truth.key(p) == "":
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
