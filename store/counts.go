package store

import (
	"cmp"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/index"
)

// Count is how many records have something.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// CommonestFirst sorts counts in place, and returns them.
func CommonestFirst(counts []Count) []Count {
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return counts
}

// Counts are records by verdict and by state.
type Counts struct {
	Records   int `json:"records"`
	Accept    int `json:"accept"`
	Repair    int `json:"repair"`
	Reject    int `json:"reject"`
	Open      int `json:"open"`
	Approved  int `json:"approved"`
	Discarded int `json:"discarded"`
	// Superseded records need no review, and Doubted counts the open ones that a doubt holds.
	Superseded int `json:"superseded"`
	Doubted    int `json:"doubted"`
}

// Totals are Counts, and how far people have come with the documents.
type Totals struct {
	Counts
	// Documents are the sum of the other three, and so leave out what was discarded.
	Documents int `json:"documents"`
	// Held counts those that have an open record, Checked those that a person has approved, and Unchecked the other approved ones.
	Held      int `json:"held"`
	Checked   int `json:"checked"`
	Unchecked int `json:"unchecked"`
}

// Totals is quick enough to read after each key.
func (t *Tx) Totals(records *roaring.Bitmap) Totals {
	counts, unchecked := t.Counting()(records), index.Overlap(records, t.Unchecked())
	held := counts.Open + counts.Superseded - index.Size(t.OtherAnswers(records))
	return Totals{counts, held + counts.Approved, held, counts.Approved - unchecked, unchecked}
}

// OtherAnswers returns those of some records that leave their document to another: the superseded ones, and its open
// ones after the first. The index cannot tell the latter, so each open answer is read, once in the life of the Store.
// After a recheck has parted two records, one may therefore wait for its row until the other is decided.
func (t *Tx) OtherAnswers(records *roaring.Bitmap) *roaring.Bitmap {
	others := roaring.And(records, t.InState(StateSuperseded))
	open := roaring.FastAnd(t.Index.LookUp(index.Joined), t.InState(StateOpen), records)
	if open.IsEmpty() {
		return others
	}
	known := &t.store.documents
	known.Lock()
	defer known.Unlock()
	known.ofRecord = append(known.ofRecord, make([]uint32, max(0, int(open.Maximum())+1-len(known.ofRecord)))...)
	met, later := roaring.New(), roaring.New()
	for number := range index.Members(open) {
		if known.ofRecord[number] == 0 {
			var r Record
			if _, err := t.readRecord(&r, number, Latest, withoutSource); err != nil {
				continue // its row says what is wrong with it
			}
			known.ofRecord[number] = uint32(r.relation.document)
		}
		if !met.CheckedAdd(known.ofRecord[number]) {
			later.AddInt(number)
		}
	}
	others.Or(later)
	return others
}

// knownDocuments holds the document of each open answer that OtherAnswers has read.
type knownDocuments struct {
	sync.Mutex
	ofRecord []uint32
}

// All returns every record.
func (t *Tx) All() *roaring.Bitmap { return t.Index.LookUp(index.All) }

// InState returns the records in a state.
func (t *Tx) InState(state State) *roaring.Bitmap {
	return t.Index.LookUp(index.Of(filter.State, state))
}

// WithVerdict returns the records that have a verdict.
func (t *Tx) WithVerdict(verdict engine.Verdict) *roaring.Bitmap {
	return t.Index.LookUp(index.Of(filter.Verdict, verdict))
}

// DecidedBy returns the records that a user, ByEngine or ByRetry put in their state.
func (t *Tx) DecidedBy(name string) *roaring.Bitmap {
	return t.Index.LookUp(index.Of(filter.By, index.Clip(name)))
}

// recordSets are the store's records by verdict and by state, at one moment.
type recordSets struct {
	verdicts map[engine.Verdict]*roaring.Bitmap
	states   map[State]*roaring.Bitmap
	doubted  *roaring.Bitmap
}

func (t *Tx) recordSets() recordSets {
	sets := recordSets{map[engine.Verdict]*roaring.Bitmap{}, map[State]*roaring.Bitmap{}, t.Index.LookUp(index.HasDoubt)}
	for _, verdict := range codec.Verdicts {
		sets.verdicts[verdict] = t.WithVerdict(verdict)
	}
	for _, state := range []State{StateOpen, StateApproved, StateDiscarded, StateSuperseded} {
		sets.states[state] = t.InState(state)
	}
	return sets
}

func (s recordSets) count(records *roaring.Bitmap) Counts {
	in := func(others *roaring.Bitmap) int { return index.Overlap(records, others) }
	return Counts{
		Records: index.Size(records), Accept: in(s.verdicts[engine.Accept]), Repair: in(s.verdicts[engine.Repair]), Reject: in(s.verdicts[engine.Reject]),
		Open: in(s.states[StateOpen]), Approved: in(s.states[StateApproved]), Discarded: in(s.states[StateDiscarded]),
		Superseded: in(s.states[StateSuperseded]), Doubted: in(s.doubted),
	}
}

// Counting returns a function that counts records by verdict and state.
func (t *Tx) Counting() func(*roaring.Bitmap) Counts { return t.recordSets().count }

// Skipped counts, for each expression, those of records in which it read a missing value and so was not tested.
func (t *Tx) Skipped(records *roaring.Bitmap) (counts []Count) {
	for _, g := range t.Index.GroupsWithin(index.FieldSkipped, records) {
		counts = append(counts, Count{g.Value, index.Size(g.Records)})
	}
	return CommonestFirst(counts)
}
