package audit

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// verdict is what is known of the value that a record had when an audit began.
type verdict int

// The verdicts. The numbers are stored.
const (
	unjudged verdict = iota
	right
	wrong
	// lost is for a record that was purged before it was judged, or whose finding of right was undone.
	lost
	// withdrawn is for one whose finding of wrong was undone.
	withdrawn
)

// evidence reads an audit's verdicts from the store. It goes by each record's whole history since the start,
// so that only undoing a step can take back what the step showed.
type evidence struct {
	*audit
	tx      *store.Tx
	journal *journal.Journal
	// stored has the records that have not been purged, and the other two those with each finding.
	stored, foundRight, foundWrong *roaring.Bitmap
	rules                          map[store.ProfileID]agree.Rules
}

func readEvidence(t *store.Tx, number int) (*evidence, error) {
	a, err := read(t, number)
	if err != nil {
		return nil, err
	}
	return &evidence{
		audit: a, tx: t, journal: journal.In(t.DB), stored: t.All(), rules: map[store.ProfileID]agree.Rules{},
		foundRight: t.Index.LookUp(index.Finding(a.number, false)), foundWrong: t.Index.LookUp(index.Finding(a.number, true)),
	}, nil
}

func (e *evidence) verdict(number int) (verdict, error) {
	kept, isKept := e.Kept[number]
	switch isPurged := !e.stored.ContainsInt(number); {
	case isKept:
		return kept, nil
	case isPurged && slices.Contains(e.EverWrong, number):
		return wrong, nil
	case isPurged:
		return lost, nil
	case e.foundWrong.ContainsInt(number):
		return wrong, nil
	}
	entries, err := e.entries(number)
	switch {
	case err != nil || len(entries) == 0:
		return unjudged, err
	case len(entries) == 1 && e.foundRight.ContainsInt(number):
		return right, nil // the finding is all that has happened to it
	}
	changes, err := e.changes(number)
	switch {
	case err != nil:
		return unjudged, err
	case len(changes) > 0:
		return wrong, nil
	case e.foundRight.ContainsInt(number):
		return right, nil
	}
	return e.undoneVerdict(number, entries)
}

// undoneVerdict is that of a record which has no finding now.
func (e *evidence) undoneVerdict(number int, entries []journal.Entry) (verdict, error) {
	v := unjudged
	for _, entry := range entries {
		r, err := e.tx.Record(number, entry.Version)
		if err != nil {
			return unjudged, err
		}
		for _, finding := range r.Revision().Findings {
			if finding.Audit == e.number && finding.Wrong {
				return withdrawn, nil
			} else if finding.Audit == e.number {
				v = lost
			}
		}
	}
	return v, nil
}

// entries returns what has happened to a record since the start.
func (e *evidence) entries(number int) ([]journal.Entry, error) {
	entries, err := e.journal.Entries(nil, number, store.Latest)
	return slices.DeleteFunc(entries, func(entry journal.Entry) bool { return entry.Version <= e.Version }), err
}

// history returns a record as it is, and as each step since the start left it, unless that was undone.
func (e *evidence) history(number int) (states []*store.Record, _ error) {
	entries, err := e.entries(number)
	if err != nil {
		return nil, err
	}
	var versions []int
	for _, entry := range entries[:max(len(entries)-1, 0)] {
		if event := e.tx.Event(entry.Event); !event.Undone && event.Action != store.ActionUndo && event.Action != store.ActionRedo {
			versions = append(versions, entry.Version)
		}
	}
	for _, version := range append(versions, store.Latest) {
		r, err := e.recordAt(number, version)
		if err != nil {
			return nil, err
		}
		states = append(states, r)
	}
	return states, nil
}

func (e *evidence) recordAt(number, version int) (*store.Record, error) {
	r, err := e.tx.Record(number, version)
	if err != nil {
		return nil, err
	}
	return r, r.Replay()
}

// changes returns the pointers at which another value has taken the place of the one that was approved
// at the start: in the record, or in an answer that has stood for it. Whoever did that has said that it was false.
func (e *evidence) changes(number int) (pointers []string, _ error) {
	audited, err := e.recordAt(number, e.Version)
	if err != nil {
		return nil, err
	}
	states, err := e.history(number)
	if err != nil {
		return nil, err
	}
	successors := roaring.New()
	for _, state := range states {
		pointers = append(pointers, e.differences(audited, state)...)
		successors.AddInt(state.SupersededBy)
		if state.State == store.StateDiscarded {
			successors.Or(e.tx.WithOtherAnswers(store.Only(state).Bitmap()))
		}
	}
	successors.Remove(uint32(number))
	for successor := range index.Members(roaring.And(successors, e.stored)) {
		states, err := e.history(successor)
		if err != nil {
			return nil, err
		}
		for _, state := range states {
			if state.State == store.StateApproved || state.State == store.StateOpen && state.Revision().Edit != nil {
				pointers = append(pointers, e.differences(audited, state)...)
			}
		}
	}
	return pointers, nil
}

// differences compares an audited record with a later state of it, or of another answer. What a person
// has corrected counts however slight it is. Another spelling does not, nor does another answer's wording.
func (e *evidence) differences(audited, later *store.Record) (pointers []string) {
	ours, theirs := e.tx.AnswerOf(later), e.tx.AnswerOf(audited)
	ours.Value, theirs.Value = store.Tree(later.Value()), store.Tree(audited.Value())
	if ours.Value == nil || theirs.Value == nil {
		return []string{""}
	}
	isSame, isEdited := later.Number == audited.Number, later.Revision().Edit != nil
	if isSame && isEdited || tree.Equal(ours.Value, theirs.Value) {
		return changedAt(theirs.Value, ours.Value)
	}
	var corrected []string
	if reading := store.Tree(store.Reading(later.Result)); isEdited && reading != nil {
		corrected = changedAt(reading, ours.Value)
	}
	for _, d := range e.rulesOf(later.Judgement().Profile).Differences(&ours, &theirs) {
		isRechecked := isSame && later.Edit == nil && d.Kind != agree.Spelling
		isCorrected := slices.ContainsFunc(corrected, func(pointer string) bool { return tree.Path(pointer).Overlaps(tree.Path(d.Pointer)) })
		if d.Kind == agree.Conflict || isRechecked || isCorrected {
			pointers = append(pointers, d.Pointer)
		}
	}
	return pointers
}

func (e *evidence) rulesOf(profile store.ProfileID) agree.Rules {
	if _, known := e.rules[profile]; !known {
		e.rules[profile], _ = agree.NewRules(e.tx.Profile(profile).Settings.Locale, nil) // a stored locale is valid
	}
	return e.rules[profile]
}

func changedAt(before, after *tree.Node) (pointers []string) {
	for _, difference := range tree.Compare(before, after) {
		pointers = append(pointers, difference.Path)
	}
	return pointers
}

// KeepVerdicts makes every audit remember what it would lose with some records. It comes before they are purged.
func KeepVerdicts(t *store.Tx, purged *roaring.Bitmap) {
	for number := 1; number <= t.DB.Counter(db.LastAudit); number++ {
		before, err := readEvidence(t, number)
		if err != nil {
			continue // damage must not keep a purge from working
		}
		after := *before
		after.stored = roaring.AndNot(before.stored, purged)
		r, _ := before.run() // one that damage ends is kept as far as it goes
		kept := map[int]verdict{}
		maps.Copy(kept, before.Kept)
		for record := range index.Members(roaring.FastOr(r.checked, r.assumed, before.foundRight, before.foundWrong)) {
			was, err := before.verdict(record)
			becomes, other := after.verdict(record)
			if err == nil && other == nil && was != becomes {
				kept[record] = was
			}
		}
		before.Kept = kept
		before.put(t)
	}
}

// Findings returns the records that a person has judged in any audit, by the latest verdict.
// One that was found right and has since changed is among the refuted.
func Findings(t *store.Tx) (confirmed, refuted *roaring.Bitmap, _ error) {
	confirmed, refuted = roaring.New(), roaring.New()
	for number := 1; number <= t.DB.Counter(db.LastAudit); number++ {
		e, err := readEvidence(t, number)
		if err != nil {
			return nil, nil, err
		}
		for record := range index.Members(roaring.Or(e.foundRight, e.foundWrong)) {
			v, err := e.verdict(record)
			if err != nil {
				return nil, nil, err
			}
			joins, leaves := confirmed, refuted
			if v != right {
				joins, leaves = refuted, confirmed
			}
			joins.AddInt(record)
			leaves.Remove(uint32(record))
		}
	}
	return confirmed, refuted, nil
}
