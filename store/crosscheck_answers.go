package store

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// checkDocuments finds the documents of the ungrouped records again, and then chooses the answer that
// stands for each document that has changed.
func (c *crossCheck) checkDocuments() error {
	unchosen := roaring.And(c.changed, c.Index.LookUp(index.Joined))
	if !c.ungrouped.IsEmpty() {
		c.ungrouped.And(c.Index.LookUp(index.Repeated))
		reruns, migrated := c.catalog.recordsOf(func(p *schemaProfile) bool { return p.Rerun }), c.Migrated()
		reruns.Or(c.Index.LookUp(index.Asked))
		for seeds := range c.inChunks(c.ungrouped, wholeRecord) {
			n := c.readRelated(seeds, reruns)
			documents := n.findDocuments(migrated)
			c.markUnproven(n, documents)
			done, err := c.choose(documents, func(answers []*Record) int { return answers[0].Number })
			if err != nil {
				return err
			}
			c.ungrouped.AndNot(done)
			unchosen.AndNot(done)
		}
	}
	for seeds := range c.inChunks(unchosen, wholeRecord) {
		done, err := c.choose(c.readRelated(seeds, nil).storedDocuments(), func(answers []*Record) int { return answers[0].relation.document })
		if err != nil {
			return err
		}
		unchosen.AndNot(done)
	}
	return nil
}

// markUnproven marks the records that checkReruns must look into.
func (c *crossCheck) markUnproven(n *relatedRecords, documents [][]*Record) {
	unproven, proven := roaring.New(), roaring.New()
	for _, answers := range documents {
		for _, r := range answers {
			if n.hasNamesake(r, answers) {
				unproven.AddInt(r.Number)
			} else {
				proven.AddInt(r.Number)
			}
			if c.regrouped[r.Batch] == nil {
				c.regrouped[r.Batch] = roaring.New()
			}
			c.regrouped[r.Batch].AddInt(r.Number)
		}
	}
	c.Index.Add(index.Sets{index.Unproven: unproven})
	c.Index.Remove(index.Sets{index.Unproven: proven})
}

// choose gives the answers of documents their relations, on every core, and returns their numbers.
// numberOf gives the number of a document that has several.
func (c *crossCheck) choose(documents [][]*Record, numberOf func([]*Record) int) (*roaring.Bitmap, error) {
	var sets []*answerSet
	var records []*Record
	done := roaring.New()
	for _, answers := range documents {
		records = append(records, answers...)
		for _, r := range answers {
			done.AddInt(r.Number)
		}
		if len(answers) > 1 {
			sets = append(sets, c.newAnswerSet(numberOf(answers), answers))
		}
	}
	if err := c.DB.Err(); err != nil {
		return nil, err
	}
	// A tie between two forms of a value is rare, and reads the store.
	var reading sync.Mutex
	usual := func(known *knownSchema, pointer string, value *tree.Node) int {
		reading.Lock()
		defer reading.Unlock()
		return c.formsOf(known).Usual(pointer, value)
	}
	if err := inParallel(c.ctx, len(sets), func(i int) error { sets[i].decide(usual); return nil }); err != nil {
		return nil, err
	}
	found := make(map[int]*relation, len(records))
	for _, set := range sets {
		for i, r := range set.records {
			found[r.Number] = &set.relations[i]
		}
	}
	var none relation
	slices.SortFunc(records, func(a, b *Record) int { return a.Number - b.Number })
	c.relate(records, func(r *Record, l *relation) {
		next := cmp.Or(found[r.Number], &none)
		l.document, l.supersededBy, l.answerDoubts = next.document, next.supersededBy, next.answerDoubts
		l.carried, l.retested = next.carried, next.retested
		if l.reruns == nil && !isPlace(r.ID) {
			c.noReruns.AddInt(r.Number)
		}
		if l.original == 0 {
			c.noOriginal.AddInt(r.Number)
		}
	})
	c.changed.Or(done)
	return done, nil
}

// formsOf samples a schema's first valid records.
func (c *crossCheck) formsOf(known *knownSchema) document.Forms {
	const sampleSize = 200
	if c.forms[known] == nil {
		c.forms[known] = document.Forms{}
		records := c.catalog.recordsOf(func(p *schemaProfile) bool { return p.schema == known })
		records.AndNot(c.WithVerdict(engine.Reject))
		for number := range index.Members(Selection{records: records}.Slice(0, sampleSize).Bitmap()) {
			if r := c.read(number); r != nil {
				c.forms[known].Add(c.readingOf(r))
			}
		}
	}
	return c.forms[known]
}

// answerSet is the answers for one document, with all that it takes to choose among them away from the transaction.
type answerSet struct {
	schema *knownSchema
	// records are as they would be with no others. answers, engines and relations have an element for each.
	records   []*Record
	answers   []document.Answer
	engines   []*engine.Engine
	relations []relation
}

func (c *crossCheck) newAnswerSet(number int, records []*Record) *answerSet {
	count := len(records)
	s := &answerSet{
		schema: c.catalog.schemaOf(records[0]), records: make([]*Record, count), answers: make([]document.Answer, count),
		engines: make([]*engine.Engine, count), relations: make([]relation, count),
	}
	for i, r := range records {
		s.answers[i] = document.Answer{Answer: c.AnswerOf(r), Number: r.Number, Version: c.catalog.profile(r.loaded.Profile).rank()}
		s.records[i], s.engines[i], s.relations[i].document = r.Alone(), c.catalog.engine(r.Judgement().Profile), number
	}
	return s
}

// Alone returns the record as it would be if there were no others, which may be the record itself.
func (r *Record) Alone() *Record {
	if r.relation.isZero() {
		return r
	}
	alone := *r
	alone.relation = relation{migrated: r.relation.migrated}
	alone.show(r.revision)
	return &alone
}

func (s *answerSet) decide(usual func(*knownSchema, string, *tree.Node) int) {
	s.lendSource()
	// The latest answer has the latest settings.
	expected := s.engines[len(s.engines)-1].Expectations()
	if expected.KeepsEveryAnswer() {
		return
	}
	var live []*document.Answer
	for i, r := range s.records {
		if r.State != StateDiscarded {
			r.describe(&s.answers[i])
			live = append(live, &s.answers[i])
		}
	}
	chooser := document.Chooser{Rules: expected.Rules(), Usual: func(pointer string, value *tree.Node) int { return usual(s.schema, pointer, value) }}
	outcome := chooser.Choose(live)
	discarded := s.discardDoubt(live)
	for i, r := range s.records {
		l := &s.relations[i]
		switch disputed := outcome.Disputes[r.Number]; {
		case r.State == StateDiscarded || outcome.Lead == 0:
			continue
		case disputed == nil && r.Number != outcome.Lead:
			l.supersededBy = outcome.Lead
			continue
		default:
			for _, pointer := range disputed {
				l.answerDoubts = append(l.answerDoubts, engine.Doubt{Kind: expect.Disagreement, Path: pointer, Message: "the answers for this document differ"})
			}
		}
		l.answerDoubts = append(l.answerDoubts, discarded...)
		if value := outcome.Carried[r.Number]; value != nil {
			s.carry(i, value, &outcome)
		}
	}
}

// lendSource tests the answers that came with no source, as a declared rerun may, against that of their document.
func (s *answerSet) lendSource() {
	lender := firstWithSource(s.records)
	if lender == nil {
		return
	}
	source := lender.Source
	for i, r := range s.records {
		if r.Source != "" {
			continue
		}
		s.answers[i].Source = source
		if slices.ContainsFunc(r.Doubts, func(doubt engine.Doubt) bool { return doubt.Kind == expect.NoSource }) && r.Replay() == nil {
			tested := *r
			tested.relation.retested = &retested{s.test(i, r.Value(), r.OwnDoubts()).Doubts}
			tested.show(r.revision)
			s.records[i], s.relations[i].retested = &tested, tested.relation.retested
		}
	}
}

// test returns the faults and doubts that a value would have as that of the record at an index. The reader is
// not asked again: of its doubts among earlier, those about values that have not changed stay.
func (s *answerSet) test(i int, value []byte, earlier []engine.Doubt) engine.Result {
	r, judge := s.records[i], s.engines[i]
	if len(earlier) > 0 {
		judge = judge.ForEditOf(Tree(r.Value()), earlier, false)
	}
	response := r.Response
	response.Source, response.NoSource = s.answers[i].Source, ""
	return judge.Doubt(judge.Validate(string(value)), response)
}

// describe fills in what a record says, and what a person has done with it.
func (r *Record) describe(a *document.Answer) {
	if r.Replay() != nil {
		return
	}
	a.Text = string(r.Value())
	a.Valid = a.Text != "" && len(r.Faults) == 0 && (r.Edit != nil || r.Result.Verdict != engine.Reject)
	for _, doubt := range r.Doubts {
		// The reader's doubt must not make an answer give way, as the other would then be approved on its word.
		if doubt.Kind != expect.NoSource && !doubt.IsLearned() {
			a.Doubts = append(a.Doubts, doubt.Path)
		}
		a.IsHeld, a.HasRemark = a.IsHeld || doubt.IsLearned(), a.HasRemark || doubt.Kind == expect.Remark
	}
	decision := &r.revision.Decision
	if !decision.byPerson() {
		return
	}
	a.Order, a.Given = decision.Order, decision.Given
	switch {
	// A reject that is still being mended says nothing against a valid answer.
	case decision.State == StateOpen && (a.Valid || r.Result.Verdict != engine.Reject):
		a.Decision = document.Reopened
	case decision.State == StateApproved && !decision.Partial:
		a.Decision = document.Approved
	default:
		a.Decision = document.Amended
	}
	if r.Edit == nil {
		return
	}
	reading := Tree(Reading(r.Result))
	if reading == nil {
		a.Changed = []string{""}
		return
	}
	for _, changed := range tree.Compare(reading, a.Tree()) {
		a.Changed = append(a.Changed, changed.Path)
	}
}

// discardDoubt returns the doubt that holds a document whose every valid answer a person's discard holds.
func (s *answerSet) discardDoubt(live []*document.Answer) []engine.Doubt {
	for _, discarded := range s.records {
		isFree := func(a *document.Answer) bool {
			i := slices.IndexFunc(s.records, func(r *Record) bool { return r.Number == a.Number })
			return a.Valid && !discarded.discardHolds(s.records[i])
		}
		if discarded.State == StateDiscarded && !slices.ContainsFunc(live, isFree) {
			message := fmt.Sprintf("%s discarded record %d, another answer for this document", discarded.DecidedBy, discarded.Number)
			return []engine.Doubt{{Kind: expect.Discarded, Message: message}}
		}
	}
	return nil
}

// discardHolds reports whether a person discarded the record in a way that holds another answer.
func (r *Record) discardHolds(other *Record) bool {
	holdsFrom := cmp.Or(r.revision.HoldsFrom, r.relation.migrated.holdsFrom, HoldsNone)
	return r.State == StateDiscarded && r.revision.byPerson() && other.Number >= holdsFrom
}

// carry gives the record at an index a value that has a person's in it, and tests that as it would an edit.
func (s *answerSet) carry(i int, value *tree.Node, outcome *document.Outcome) {
	newer, l := s.records[i], &s.relations[i]
	decided := slices.IndexFunc(s.records, func(r *Record) bool { return r.Number == outcome.From })
	from := s.records[decided]
	l.carried = &carried{from: from.Number, overruled: from.revision.Overruled}
	// The reader never doubts a person's value, so its doubts stay only at the fields that the schema has gained.
	kept := slices.DeleteFunc(slices.Clone(newer.OwnDoubts()), func(doubt engine.Doubt) bool {
		return doubt.IsLearned() && s.answers[decided].WasAsked(doubt.Path)
	})
	switch text := value.JSON(); {
	case !bytes.Equal(text, newer.Value()):
		result := s.test(i, text, kept)
		l.retested, l.carried.Edited = nil, Edited{text, result.Faults, result.Suggestions, result.Doubts, result.Skipped}
	case len(kept) < len(newer.OwnDoubts()):
		l.retested = &retested{s.test(i, text, kept).Doubts}
	}
	for _, pointer := range outcome.Unplaced[newer.Number] {
		message := fmt.Sprintf("what a person decided for record %d at %s has no clear place in this answer, under its newer schema", from.Number, pointer)
		l.answerDoubts = append(l.answerDoubts, engine.Doubt{Kind: expect.Disagreement, Message: message})
	}
}
