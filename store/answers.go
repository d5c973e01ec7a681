package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/index"
)

// Document returns a number that the answers for one document share, and no other record has.
func (r *Record) Document() int { return cmp.Or(r.relation.document, r.Number) }

// HasOtherAnswers reports whether the record's document has several.
func (r *Record) HasOtherAnswers() bool { return r.relation.document != 0 }

// CarriedFrom returns the record whose decided values this one has in place of its own, or 0.
func (r *Record) CarriedFrom() int {
	if r.relation.carried == nil {
		return 0
	}
	return r.relation.carried.from
}

// OwningCarried returns the revision in which the record makes its own the decision that it carries.
func (r *Record) OwningCarried(decision Decision) Revision {
	next := r.revision
	next.Decision, next.Edited = decision, *r.edited()
	// Nobody has chosen it over the answers that it still differs from.
	next.Partial = next.Partial || slices.ContainsFunc(r.Doubts, isDisagreement)
	return next
}

func isDisagreement(doubt engine.Doubt) bool { return doubt.Kind == expect.Disagreement }

// reply returns the number of the first record that came in one reply with this one, as the choices of n=2 do.
func (r *Record) reply() int { return r.Number - r.earlierInReply }

// Answer is a record of a document, ready to be compared with the others.
type Answer struct {
	*Record
	// Compared has the record's value, which is nil if it has none.
	Compared agree.Answer
}

// Answers returns the records of a record's document, itself and discarded ones among them, in load order.
func (s *Store) Answers(ctx context.Context, record *Record) ([]Answer, error) {
	return Read(ctx, s, func(t *Tx) ([]Answer, error) { return t.answers(record) })
}

func (t *Tx) answers(record *Record) ([]Answer, error) { return t.answersOf(t.documentOf(record)) }

func (t *Tx) answersOf(records []*Record) (answers []Answer, _ error) {
	seen := t.Version()
	for _, r := range records {
		if err := r.Replay(); err != nil {
			return nil, err
		}
		r.seen = seen
		answer := Answer{r, t.AnswerOf(r)}
		answer.Compared.Value = Tree(r.Value())
		answers = append(answers, answer)
	}
	return answers, nil
}

func (t *Tx) documentOf(record *Record) (records []*Record) {
	for number := range index.Members(t.Index.FiledUnder(index.Documents, roaring.BitmapOf(uint32(record.Document())))) {
		if r := t.read(number); r != nil && r.Document() == record.Document() {
			records = append(records, r)
		}
	}
	return records
}

// DocumentsOf yields, once each, the documents of records that have several answers.
func (t *Tx) DocumentsOf(records *roaring.Bitmap) iter.Seq[[]*Record] {
	return func(yield func([]*Record) bool) {
		left := roaring.And(records, t.Index.LookUp(index.Joined))
		for chunk := range t.inChunks(left, wholeRecord) {
			for _, answers := range t.readRelated(chunk, nil).storedDocuments() {
				isWanted := false
				for _, r := range answers {
					isWanted = left.CheckedRemove(uint32(r.Number)) || isWanted
				}
				if isWanted && !yield(answers) {
					return
				}
			}
		}
	}
}

// WithOtherAnswers returns records together with the other answers for their documents.
func (t *Tx) WithOtherAnswers(records *roaring.Bitmap) *roaring.Bitmap {
	all := records.Clone()
	for answers := range t.DocumentsOf(records) {
		for _, r := range answers {
			all.AddInt(r.Number)
		}
	}
	return all
}

// AgreeingAnswers returns the superseded answers that say the same as one of records, which stands for their document.
func (t *Tx) AgreeingAnswers(records *roaring.Bitmap) *roaring.Bitmap {
	agreeing := roaring.New()
	for document := range t.DocumentsOf(records) {
		answers, err := t.answersOf(document)
		t.DB.Fail(err)
		for _, other := range answers {
			lead := find(answers, other.SupersededBy)
			if lead != nil && records.ContainsInt(lead.Number) && len(other.Faults) == 0 && t.conflicts(*lead, other) == nil {
				agreeing.AddInt(other.Number)
			}
		}
	}
	return agreeing
}

// find returns the answer with a number, or nil.
func find(answers []Answer, number int) *Answer {
	if i, found := slices.BinarySearchFunc(answers, number, func(a Answer, number int) int { return a.Number - number }); found {
		return &answers[i]
	}
	return nil
}

// CarriedDecisions returns the answers outside records that carry the decision of one of them, each with that decision.
func (t *Tx) CarriedDecisions(records *roaring.Bitmap) map[int]Decision {
	carried := map[int]Decision{}
	for answers := range t.DocumentsOf(roaring.AndNot(records, t.DecidedBy(ByEngine))) {
		for _, r := range answers {
			from := slices.IndexFunc(answers, func(other *Record) bool { return other.Number == r.CarriedFrom() })
			if from >= 0 && records.ContainsInt(r.CarriedFrom()) && !records.ContainsInt(r.Number) {
				carried[r.Number] = answers[from].revision.Decision
			}
		}
	}
	return carried
}

// conflicts returns the values at which two answers cannot both be right.
func (t *Tx) conflicts(ours, theirs Answer) (conflicts []agree.Difference) {
	judge := t.catalog.engine(ours.Judgement().Profile)
	if judge == nil {
		return nil
	}
	for _, d := range judge.Expectations().Rules().Differences(&ours.Compared, &theirs.Compared) {
		if d.Kind == agree.Conflict {
			conflicts = append(conflicts, d)
		}
	}
	return conflicts
}

// offerAnswers gives each of a record's disagreements the values of the other answers. They are not
// stored with it, so that a purge has nothing to find there.
func (t *Tx) offerAnswers(r *Record) error {
	const mostNamed, longest = 3, 60
	if !slices.ContainsFunc(r.Doubts, isDisagreement) {
		return nil
	}
	answers, err := t.answers(r)
	own := slices.IndexFunc(answers, func(a Answer) bool { return a.Number == r.Number })
	if own < 0 {
		return err
	}
	offers := map[string][]offer{}
	for _, other := range answers {
		if !slices.ContainsFunc(other.Doubts, isDisagreement) {
			continue
		}
		for _, d := range t.conflicts(answers[own], other) {
			o := offer{record: other.Number, against: other.against(d.Pointer)}
			if d.Theirs != nil {
				o.value = d.Theirs.JSON()
			}
			if !slices.ContainsFunc(offers[d.Pointer], func(known offer) bool { return bytes.Equal(known.value, o.value) }) {
				offers[d.Pointer] = append(offers[d.Pointer], o)
			}
		}
	}
	for i := range r.Doubts {
		doubt := &r.Doubts[i]
		if !isDisagreement(*doubt) || offers[doubt.Path] == nil {
			continue
		}
		// The reader's choice comes first, even if that is the record's own value.
		slices.SortStableFunc(offers[doubt.Path], func(a, b offer) int { return a.against - b.against })
		if value := answers[own].Compared.Value.At(doubt.Path); value != nil && r.Result.Risk > 0 && r.against(doubt.Path) < offers[doubt.Path][0].against {
			doubt.Choices = append(doubt.Choices, expect.Choice{Value: value.JSON()})
		}
		var named []string
		for _, o := range offers[doubt.Path] {
			if o.value == nil {
				named = append(named, fmt.Sprintf("record %d leaves this out", o.record))
				continue
			}
			named = append(named, fmt.Sprintf("record %d has %s", o.record, tree.Shorten(string(o.value), longest)))
			doubt.Choices = append(doubt.Choices, expect.Choice{Value: o.value})
		}
		doubt.Message += ": " + strings.Join(named[:min(len(named), mostNamed)], ", ")
	}
	return nil
}

// offer is another answer's value, which is nil if it leaves that out.
type offer struct {
	record  int
	value   json.RawMessage
	against int
}

// against returns a number that is greater, the more the reader has against the record's value at a pointer.
func (r *Record) against(pointer string) int {
	const forHint, forDoubt = reader.MostRisk + 1, 2 * (reader.MostRisk + 1)
	isAbout := func(doubt engine.Doubt) bool {
		return !isDisagreement(doubt) && doubt.Path != "" && tree.Path(doubt.Path).Overlaps(tree.Path(pointer))
	}
	switch {
	case slices.ContainsFunc(r.Doubts, isAbout):
		return forDoubt + r.Result.Risk
	case slices.ContainsFunc(r.Reasons(), isAbout):
		return forHint + r.Result.Risk
	}
	return r.Result.Risk
}
