package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/agree"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/index"
)

// Document tells apart the documents of one schema. Records that have the same are answers to one question.
type Document struct {
	ID, Source string
	// Call keeps the tool calls of one reply apart.
	Call int
	// Reply is the number of the first record of one reply, where nothing ties that reply to another. Otherwise it is 0.
	Reply int
}

// Document returns the record's document, among those of its schema.
func (r *Record) Document() Document {
	document := Document{ID: r.ID, Source: r.Source, Call: r.Call}
	if !r.HasOwnSource() && isSerial(r.ID, r.Line) {
		document.Reply = r.Reply()
	}
	return document
}

// HasOwnSource reports whether the record's source says which document it is about.
// One prompt for a whole batch does not, as when the documents are images.
func (r *Record) HasOwnSource() bool { return r.Source != "" && !r.sourceIsShared }

// Reply returns the number of the first record that came in one reply with this one, as the choices of n=2 do.
func (r *Record) Reply() int { return r.Number - r.earlierInReply }

func (d Document) hash(family int) uint64 {
	var digest xxhash.Digest
	digest.Reset()
	_, _ = digest.Write(codec.Encoder(nil).Number(family).Number(d.Call).Number(d.Reply).Text(d.ID)) // a digest takes any bytes
	_, _ = digest.WriteString(d.Source)
	return digest.Sum64()
}

// MostAnswers is how many records one document may have under agree.
const MostAnswers = 1000

// Answers returns the records of a record's document, itself and discarded ones among them, in load order.
func (s *Store) Answers(ctx context.Context, record *Record) ([]*Record, error) {
	return Read(ctx, s, func(t *Tx) ([]*Record, error) { return t.Answers(record) })
}

// Answers is Store.Answers within a transaction. It returns no more than MostAnswers.
func (t *Tx) Answers(record *Record) (answers []*Record, _ error) {
	family, document, version := t.familyOf(record.Judgement().Profile), record.Document(), t.Version()
	// A document is filed only under agree. Its id always is, but many documents may share that.
	found := t.Index.FindHashes(index.Documents, []index.Hashed{index.Hash(document.hash(family), 0)})
	if !slices.Contains(found, index.Hash(document.hash(family), record.Number)) {
		found = t.Index.FindHashes(index.IDs, []index.Hashed{index.ID(record.ID, 0)})
	}
	for _, entry := range found {
		r, err := t.Record(entry.Number(), Latest)
		if err != nil || r.Document() != document || t.familyOf(r.Judgement().Profile) != family {
			continue // a damaged answer is reported when it is asked for
		}
		if err := r.Replay(); err != nil {
			return nil, err
		}
		if r.seen, answers = version, append(answers, r); len(answers) == MostAnswers {
			break
		}
	}
	return answers, nil
}

// offerAnswers gives each of a record's disagreements the values of the other answers.
func (t *Tx) offerAnswers(r *Record) error {
	if len(r.standing.disputes) == 0 || r.State != StateOpen {
		return nil
	}
	answers, err := t.Answers(r)
	answers = slices.DeleteFunc(answers, func(a *Record) bool { return a.Number == r.Number || len(a.standing.disputes) == 0 })
	own := r.validValue()
	for i := 0; i < len(r.Doubts) && own != nil; i++ {
		if r.Doubts[i].Kind == expect.Disagreement {
			offer(&r.Doubts[i], own, answers)
		}
	}
	return err
}

func offer(doubt *engine.Doubt, own *tree.Node, answers []*Record) {
	const mostNamed, longest = 3, 60
	spell := func(root *tree.Node) json.RawMessage {
		if root == nil || root.At(doubt.Path) == nil {
			return nil
		}
		return root.At(doubt.Path).JSON()
	}
	var named []string
	offered := map[string]bool{string(spell(own)): true}
	for _, answer := range answers {
		value := spell(answer.validValue())
		if offered[string(value)] {
			continue
		}
		if offered[string(value)] = true; value != nil {
			doubt.Choices = append(doubt.Choices, expect.Choice{Value: value})
		}
		if len(named) < mostNamed {
			named = append(named, fmt.Sprintf("record %d has %s", answer.Number, cmp.Or(tree.Shorten(string(value), longest), "nothing")))
		}
	}
	if len(named) > 0 {
		doubt.Message += ": " + strings.Join(named, ", ")
	}
}

// role is a record's part in its document.
type role struct {
	supersededBy int
	disputes     []engine.Doubt
}

// settleDocuments applies agree to the documents of the touched records, and adds their other answers to those.
func (s *settler) settleDocuments() error {
	if !s.anyComparer(func(c *comparer) bool { return c.familyAgrees }) {
		return nil
	}
	groups, err := s.groups(index.Documents, s.documentHashes)
	if err != nil {
		return err
	}
	places, unsettled := map[int]role{}, roaring.And(s.touched, s.linked)
	for len(groups) > 0 {
		var records []*Record
		var settled []role
		if records, settled, groups, err = s.settleSome(groups); err != nil {
			return err
		}
		for i, r := range records {
			s.touched.AddInt(r.Number)
			if next := settled[i]; next.supersededBy == r.standing.supersededBy && reflect.DeepEqual(next.disputes, r.standing.disputes) {
				unsettled.Remove(uint32(r.Number))
			} else {
				unsettled.AddInt(r.Number)
				places[r.Number] = next
			}
		}
	}
	return s.reviseStandings(unsettled, func(r *Record, next *standing) {
		next.supersededBy, next.disputes = places[r.Number].supersededBy, places[r.Number].disputes
	})
}

// settleSome settles a chunk's worth of documents on every core. It returns their records, each with its role.
func (s *settler) settleSome(groups []group) (records []*Record, places []role, rest []group, _ error) {
	var documents [][]*Record
	for size := 0; len(groups) > 0 && len(records) < chunkRecords && size < chunkBytes; groups = groups[1:] {
		answers, err := s.answersIn(groups[0])
		if err != nil {
			return nil, nil, nil, err
		}
		for _, r := range answers {
			records, size = append(records, r), size+r.textSize()
		}
		documents = append(documents, answers)
	}
	settled := make([][]role, len(documents))
	err := inParallel(s.ctx, len(documents), func(i int) error { settled[i] = s.placesOf(documents[i]); return nil })
	return records, slices.Concat(settled...), groups, err
}

func (s *settler) anyComparer(wanted func(*comparer) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.comparers)), wanted)
}

func (s *settler) documentHashes(r *Record) []uint64 {
	if c := s.comparer(r); c != nil && c.familyAgrees {
		return []uint64{r.Document().hash(c.family.Number)}
	}
	return nil
}

// answersIn reads the records of a group that do belong to its document.
func (s *settler) answersIn(g group) (records []*Record, _ error) {
	for _, entry := range g.members {
		r := s.read(entry.Number())
		if r == nil || !slices.Contains(s.documentHashes(r), g.hash) || len(records) > 0 && r.Document() != records[0].Document() {
			continue
		}
		if records = append(records, r); len(records) > MostAnswers {
			return nil, fmt.Errorf("more than %d records have the id %q and one source, so agree would take them for answers to one question: "+
				"load them with an --id-field or a --source-field that tells them apart", MostAnswers, tree.Shorten(r.ID, 80))
		}
	}
	return records, nil
}

// agreeOf returns the paths of a document: those of its newest record that has any. It is nil if none has.
func (s *settler) agreeOf(records []*Record) (set *expect.Set) {
	for _, r := range records {
		set = cmp.Or(s.comparer(r).agree, set)
	}
	return set
}

// placesOf settles one document.
func (s *settler) placesOf(records []*Record) []role {
	places := make([]role, len(records))
	set := s.agreeOf(records)
	if set == nil {
		return places
	}
	answers := make([]*agree.Answer, len(records))
	for i, r := range records {
		if r.State != StateDiscarded {
			answers[i] = r.answer(set)
		}
	}
	live := slices.DeleteFunc(slices.Clone(answers), func(a *agree.Answer) bool { return a == nil })
	outcome := agree.Settle(live)
	disputes := disputesAt(set.AgreePaths(), outcome.Disputed)
	if disputes != nil {
		// An answer that is not valid has no part in the dispute, and needs no review beside it.
		outcome.Lead = live[slices.IndexFunc(live, func(a *agree.Answer) bool { return a.Keys != nil })].Number
	}
	for i, a := range answers {
		switch {
		case a == nil:
		case disputes != nil && a.Keys != nil:
			places[i].disputes = disputes
		case a.Number != outcome.Lead:
			lead := slices.IndexFunc(records, func(r *Record) bool { return r.Number == outcome.Lead })
			if lead >= 0 && mayBeUnrelated(records[i], records[lead]) {
				places[i].disputes = disputesAt(set.AgreePaths(), a.Estranged(answers[lead]))
			}
			if places[i].disputes == nil {
				places[i].supersededBy = outcome.Lead
			}
		}
	}
	return places
}

// mayBeUnrelated reports whether only an id ties a record to the lead of its document, and no person has weighed the two.
func mayBeUnrelated(r, lead *Record) bool {
	decision := &lead.revision.Decision
	return !r.HasOwnSource() && r.Batch != lead.Batch && (!decision.byPerson() || r.LoadedAt.After(decision.DecidedAt))
}

func disputesAt(paths []string, disputed []bool) (doubts []engine.Doubt) {
	for i, differs := range disputed {
		path := plainPath(paths[i])
		if differs && !slices.ContainsFunc(doubts, func(d engine.Doubt) bool { return d.Path == path }) {
			doubts = append(doubts, engine.Doubt{Kind: expect.Disagreement, Path: path, Message: "the answers for this document differ"})
		}
	}
	return doubts
}

func (r *Record) answer(set *expect.Set) *agree.Answer {
	decision, doubts := &r.revision.Decision, r.revision.notOverruled(r.ownDoubts())
	a := &agree.Answer{Number: r.Number, Doubted: len(doubts) > 0, Order: decision.Order, TestedUpTo: decision.TestedUpTo}
	if value := r.validValue(); value != nil {
		a.Keys = set.AgreeKeys(value)
	}
	for _, path := range set.AgreePaths() {
		a.Excused = append(a.Excused, slices.ContainsFunc(doubts, func(d engine.Doubt) bool { return PathsOverlap(tree.Fold(d.Path), tree.Fold(path)) }))
	}
	// A reject that a fix has not yet mended says nothing against a valid answer.
	stillRejected := a.Keys == nil && r.Result.Verdict == engine.Reject
	switch {
	case !decision.byPerson() || stillRejected:
	case decision.State == StateOpen:
		a.Stance = agree.Held
	case !a.Doubted:
		a.Stance = agree.Approved
	case decision.TestedUpTo == 0:
		a.Stance = agree.Held // a person chose it, so its new doubt is for a person too
	}
	return a
}

// PathsOverlap reports whether one of two paths is the other, or lies within it.
func PathsOverlap(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

// Twins selects the answers that a record supersedes and that agree with it.
func (t *Tx) Twins(number int) Selection {
	twins := roaring.New()
	record, err := t.Record(number, Latest)
	if err != nil {
		return Selection{} // it is reported when the step reads it
	}
	s := settler{comparers: t.comparers()}
	if c := s.comparer(record); c == nil || !c.familyAgrees {
		return Selection{}
	}
	answers, err := t.Answers(record)
	t.Fail(err)
	set := s.agreeOf(answers)
	for _, other := range answers {
		if other.SupersededBy == number && set != nil && slices.Equal(other.answer(set).Keys, record.answer(set).Keys) {
			twins.AddInt(other.Number)
		}
	}
	return t.Select(twins)
}
