package store

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/index"
)

// standing is what other records mean for a record. No step sets it and no undo restores it: every
// transaction that changes records ends by working it out again, for them and for those that share
// a document or a unique key with them. It quotes no other record, so a purge has nothing to find here.
type standing struct {
	// supersededBy is the record that stands for this one's document, or 0.
	supersededBy int
	// disputes has a doubt for each path at which the document's answers differ.
	disputes []engine.Doubt
	// duplicate has at most one doubt.
	duplicate []engine.Doubt
}

func (s *standing) isZero() bool { return s.supersededBy == 0 && len(s.disputes)+len(s.duplicate) == 0 }

func (s *standing) entry() []byte {
	return codec.Encoder(nil).Number(entryStanding).Number(s.supersededBy).Doubts(s.disputes).Doubts(s.duplicate)
}

// unsettle notes records whose standing, or whose bearing on others, may have changed.
func (t *Tx) unsettle(records *roaring.Bitmap) {
	if t.unsettled == nil {
		t.unsettled = roaring.New()
	}
	t.unsettled.Or(records)
}

// Settle brings agree and unique up to date with what the transaction has done so far.
// Every transaction does so at its end, so call it only to read the outcome.
func (t *Tx) Settle() error {
	if t.unsettled == nil {
		return nil
	}
	t.refileIfRespelt()
	s := settler{Tx: t, comparers: t.comparers(), before: t.Version(), touched: t.unsettled}
	t.unsettled = nil
	if t.preview == nil {
		s.before--
	}
	if len(s.comparers) == 0 {
		return nil
	}
	s.stored, s.linked = t.Index.LookUp(index.All), t.Index.LookUp(index.Linked)
	s.touched.And(s.stored)
	// Documents come first, since only the answer that stands for one can make another a duplicate.
	if err := s.settleDocuments(); err != nil {
		return err
	}
	return s.settleDuplicates()
}

// settler is one call of Settle.
type settler struct {
	*Tx
	comparers map[ProfileID]*comparer
	// before is the version of the store without the transaction's changes.
	before int
	// touched are the records to look at, and linked those that had any standing.
	stored, touched, linked *roaring.Bitmap
	// duplicates are the touched records that stand as such, and aside those that are superseded or
	// discarded. keysOfTouched notes both as it reads.
	duplicates, aside *roaring.Bitmap
}

// comparer is nil for a record that is compared with no other.
func (s *settler) comparer(r *Record) *comparer { return s.comparers[r.Judgement().Profile] }

// read returns nil for a record that is gone. A damaged one is passed over too: it is reported
// when it is asked for, and must not stop work on the others.
func (s *settler) read(number int) *Record {
	if !s.stored.ContainsInt(number) {
		return nil
	}
	r, _ := s.Record(number, Latest)
	return r
}

// keyed is a record that has, or until now had, a key with this hash.
type keyed struct {
	hash   uint64
	number int32
	former bool
}

// keysOfTouched returns the hashes that the touched records have or had, in order.
func (s *settler) keysOfTouched(hashes func(*Record) []uint64) (keys []keyed, _ error) {
	changed := s.ChangedAfter(s.before, s.touched)
	if s.preview != nil {
		changed = s.preview.revised
	}
	s.duplicates, s.aside = roaring.New(), roaring.New()
	for numbers := s.touched.Iterator(); numbers.HasNext(); {
		var records []*Record
		var former []bool
		for size := 0; numbers.HasNext() && len(records) < chunkRecords && size < chunkBytes; {
			r := s.read(int(numbers.Next()))
			if r == nil {
				continue
			}
			s.noteStanding(r)
			records, former, size = append(records, r), append(former, false), size+r.textSize()
			if changed.ContainsInt(r.Number) {
				if old := s.formerly(r); old != nil {
					records, former = append(records, old), append(former, true)
				}
			}
		}
		found := make([][]uint64, len(records))
		if err := inParallel(s.ctx, len(records), func(i int) error { found[i] = hashes(records[i]); return nil }); err != nil {
			return nil, err
		}
		for i, r := range records {
			for _, hash := range found[i] {
				// A record's former keys follow its present ones, and are mostly the same.
				if !former[i] || !slices.Contains(found[i-1], hash) {
					keys = append(keys, keyed{hash, int32(r.Number), former[i]})
				}
			}
		}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.number, b.number)) })
	return keys, nil
}

func (s *settler) noteStanding(r *Record) {
	if len(r.standing.duplicate) > 0 {
		s.duplicates.AddInt(r.Number)
	}
	if r.State == StateSuperseded || r.State == StateDiscarded {
		s.aside.AddInt(r.Number)
	}
}

// formerly returns the record that was read last as it was before the transaction, or nil if it had the same keys.
func (s *settler) formerly(r *Record) *Record {
	last := len(s.revisions) - 1
	for s.revisions[last].version > s.before {
		last--
	}
	old := r.With(s.revisions[last])
	sameFamily := s.familyOf(old.Judgement().Profile) == s.familyOf(r.Judgement().Profile)
	if sameFamily && sameValue(old, r) && (len(old.Faults) == 0) == (len(r.Faults) == 0) {
		return nil
	}
	return old
}

// group is the records that may have a key which some touched record has or had.
type group struct {
	hash uint64
	// touched are those touched records, in order.
	touched []keyed
	members []index.Hashed
}

func (g *group) firstTouched() int { return int(g.touched[0].number) }

// groups files the touched records under their keys, and returns the groups of more than one record.
func (s *settler) groups(kind index.Key, hashes func(*Record) []uint64) (groups []group, _ error) {
	keys, err := s.keysOfTouched(hashes)
	if err != nil {
		return nil, err
	}
	wanted := make([]index.Hashed, len(keys))
	for i, key := range keys {
		wanted[i] = index.Hash(key.hash, int(key.number))
	}
	filed := s.Index.FindHashes(kind, wanted)
	var missing []index.Hashed
	for i, entry := range wanted {
		if _, found := slices.BinarySearch(filed, entry); !found && !keys[i].former {
			missing = append(missing, entry)
		}
	}
	filed = append(filed, missing...)
	slices.Sort(filed)
	s.write(&changeSet{kind: kind, hashes: missing})

	for len(keys) > 0 {
		key := keys[0]
		same := slices.IndexFunc(keys, func(other keyed) bool { return other.hash != key.hash })
		if same < 0 {
			same = len(keys)
		}
		start, _ := slices.BinarySearch(filed, index.Hash(key.hash, 0))
		end, _ := slices.BinarySearch(filed, index.Hash(key.hash, math.MaxInt32))
		if end-start > 1 {
			groups = append(groups, group{key.hash, keys[:same], filed[start:end]})
		}
		keys = keys[same:]
	}
	// Neighbours in the file are read together.
	slices.SortFunc(groups, func(a, b group) int { return a.firstTouched() - b.firstTouched() })
	return groups, nil
}

// reviseStandings gives records the standing that change makes of theirs, where that differs.
func (s *settler) reviseStandings(records *roaring.Bitmap, change func(*Record, *standing)) error {
	set := newChangeSet()
	for number := range index.Members(records) {
		before := s.read(number)
		if err := s.ctx.Err(); err != nil {
			return err
		} else if before == nil {
			continue
		}
		after := *before
		change(before, &after.standing)
		if !reflect.DeepEqual(after.standing, before.standing) {
			after.show(before.revision)
			set.add(&effect{before: before, after: &after, entry: after.standing.entry()})
		}
	}
	s.write(set)
	return nil
}

// plainPath returns the part of a path before its first *, which is a pointer to one value.
func plainPath(path string) string {
	plain, _, _ := strings.Cut(path+"/", "/*/")
	return strings.TrimSuffix(plain, "/")
}

// validValue returns nil for a record that has a fault.
func (r *Record) validValue() *tree.Node {
	if len(r.Faults) > 0 || r.Edit == nil && (r.Result.Verdict == engine.Reject || r.Replay() != nil) {
		return nil
	}
	return Tree(r.Value())
}

// neighbours returns the records that share a document or a unique key with any of records. A damaged
// record cannot say which those are, so with one it returns all that have a standing as well.
func (t *Tx) neighbours(records *roaring.Bitmap) *roaring.Bitmap {
	s, near := settler{Tx: t, comparers: t.comparers()}, roaring.New()
	if len(s.comparers) == 0 {
		return near
	}
	wanted, damaged := map[index.Key][]index.Hashed{}, false
	for number := range index.Members(records) {
		r, err := t.Record(number, Latest)
		if err != nil {
			damaged = true
			continue
		}
		for kind, hashes := range map[index.Key][]uint64{index.Documents: s.documentHashes(r), index.Uniques: s.uniqueHashes(r)} {
			for _, hash := range hashes {
				wanted[kind] = append(wanted[kind], index.Hash(hash, 0))
			}
		}
	}
	for kind, hashes := range wanted {
		slices.Sort(hashes)
		for _, entry := range t.Index.FindHashes(kind, hashes) {
			near.AddInt(entry.Number())
		}
	}
	if damaged {
		near.Or(t.Index.LookUp(index.Linked))
	}
	return near
}
