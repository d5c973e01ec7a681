package store

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/golang/snappy"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
	"github.com/seam/seam/store/internal/origin"
)

// format1 reads a store of format 1. Only its records, revisions, attempts and marks were stored differently.
type format1 struct {
	old *Tx
	// engines has nil for a profile that this release cannot compile.
	engines map[ProfileID]*engine.Engine
	// last is the record before the one that is being converted.
	last *Record
}

// converted is what a run of records comes to, beside their own rows.
type converted struct {
	// steps holds the entries of each version of the store, and events the event of each.
	steps  map[int]*journal.Batch
	events map[int]int
	ids    []index.Entry
	terms  index.Sets
}

func (m *format1) run(b *db.Builder) error {
	for _, table := range []db.Table{db.Drafts, db.Index, db.Events, db.Stacks, db.Batches, db.Profiles} {
		b.Copy(m.old.DB, table)
	}
	err := b.Update(func(tx *db.Tx) error {
		origin.Upgrade(m.old.DB, tx, func(batch int) string {
			return db.Decode[BatchRow](m.old.DB, m.old.DB.Get(db.Batches, db.Key(batch))).Name
		})
		for key, row := range m.old.DB.Rows(db.Profiles, nil) {
			id, profile := ProfileID(binary.BigEndian.Uint64(key)), db.Decode[Profile](m.old.DB, row)
			m.engines[id], _ = profile.Compile() // without it, each fault keeps the widest reach
		}
		return nil
	})
	for next := 1; err == nil && next <= m.old.LastRecord(); {
		err = b.Update(func(tx *db.Tx) error {
			next = m.convertFrom(next, m.old.store.newTx(m.old.ctx, tx))
			return nil
		})
	}
	return err
}

// convertFrom converts a transaction's worth of records, and returns the number after them.
func (m *format1) convertFrom(number int, fresh *Tx) int {
	out := converted{steps: map[int]*journal.Batch{}, events: map[int]int{}, terms: index.Sets{}}
	for size, last := 0, min(number+2*chunkRecords-1, m.old.LastRecord()); number <= last && size < 2*chunkBytes; number++ {
		key := db.Key(number)
		sealed := m.old.DB.Sealed(db.Records, key)
		if size += len(sealed); sealed == nil {
			continue
		}
		if r, revisions, sound := m.read(key, sealed); sound {
			m.convert(r, revisions, fresh, &out)
		} else {
			// It stays damaged, so that it is reported and can be purged, and keeps what bytes it has.
			fresh.DB.PutDamaged(db.Records, key, sealed)
		}
	}
	for _, version := range slices.Sorted(maps.Keys(out.steps)) {
		fresh.journal.Write(out.steps[version], version, out.events[version])
	}
	fresh.Index.AddHashes(index.IDs, out.ids)
	fresh.Index.Add(out.terms)
	return number
}

// read reports false if any row of the record is damaged.
func (m *format1) read(key, sealed []byte) (r *Record, revisions []Revision, sound bool) {
	sound = true
	decode := func(key, sealed []byte, fields func(*codec.Decoder)) {
		row, matches := db.Sound(key, sealed)
		d := codec.Decoder{Rest: row}
		fields(&d)
		sound = sound && matches && d.Err == nil
	}
	decode(key, sealed, func(d *codec.Decoder) { r = readRecord1(d) })
	r.Number = db.KeyNumber(key)
	for key, sealed := range m.old.DB.FormerRows("revisions", key) {
		decode(key, sealed, func(d *codec.Decoder) {
			revisions = append(revisions, readRevision1(d, db.KeyNumber(key[db.NumberSize:])))
		})
	}
	for key, sealed := range m.old.DB.SealedRows(db.Attempts, key) {
		decode(key, sealed, func(d *codec.Decoder) { r.Attempts = append(r.Attempts, readAttempt(d, readResult1)) })
	}
	return r, revisions, sound
}

func (m *format1) convert(r *Record, revisions []Revision, fresh *Tx, out *converted) {
	// Format 1 does not tell a reply's choices from its tool calls. Taken for calls, none supersedes another.
	if last := m.last; last != nil && last.Batch == r.Batch && last.Line == r.Line && last.ID == r.ID {
		r.Call = last.Call + 1
	}
	m.last = r
	m.findReach(&r.loaded, r.Response)
	fresh.DB.Put(db.Records, db.Key(r.Number), r.appendRow(appendRowStart(nil, r.Batch, fresh.profileNumber(r.loaded.Profile), 0)))
	out.ids = append(out.ids, index.HashOf(r.ID).Entry(r.Number))

	r.show(Revision{})
	made := map[int]Revision{0: {}}
	for _, rev := range revisions {
		entry := restoreEntry(rev.made)
		if rev.made == rev.version {
			m.complete(r, &rev)
			made[rev.made], entry = rev, r.entryFor(&rev)
		}
		if out.steps[rev.version] == nil {
			out.steps[rev.version], out.events[rev.version] = new(journal.Batch), rev.event
		}
		out.steps[rev.version].Add(r.Number, entry)
		r.show(made[rev.made])
	}
	for _, term := range r.appendDoubtTerms(nil) {
		out.terms.Add(term, r.Number)
	}

	attempts := r.Attempts
	for key := range m.old.DB.SealedRows(db.Attempts, db.Key(r.Number)) {
		judged := Judgement{r.Judgement().Profile, attempts[0].Result}
		m.findReach(&judged, attempts[0].Response)
		fresh.DB.Put(db.Attempts, key, attempts[0].encode())
		attempts = attempts[1:]
	}
}

// complete gives the revision that follows the record's own what format 1 did not store.
func (m *format1) complete(r *Record, rev *Revision) {
	if rev.Rechecked != nil {
		m.findReach(rev.Rechecked, r.Response)
	}
	judgement := r.judgementIn(rev)
	if judge := m.engines[judgement.Profile]; judge != nil && len(rev.Faults) > 0 {
		misreadings := slices.DeleteFunc(slices.Clone(judgement.Result.Faults), func(f engine.Fault) bool { return !f.IsMisreading() })
		copyReach(rev.Faults, append(misreadings, judge.Validate(string(rev.Edit)).Faults...))
	}
	if rev.DecidedBy != "" && rev.State == StateApproved && rev.Edit == nil {
		rev.Overruled = judgement.Result.Doubts
	}
	old := &r.revision
	if rev.Order = old.Order; rev.DecidedBy != old.DecidedBy || rev.State != old.State || !bytes.Equal(rev.Edit, old.Edit) {
		rev.Order = rev.version - 1
	}
}

// findReach asks the engine how far each fault reaches: by judging the response again or, where that
// now reads another value, by validating the old one. A fault that neither raises keeps the widest reach.
func (m *format1) findReach(j *Judgement, response engine.Response) {
	judge := m.engines[j.Profile]
	if judge == nil || len(j.Result.Faults) == 0 || j.Result.Partial == nil {
		return
	}
	known := judge.Validate(string(j.Result.Partial)).Faults
	if again := judge.Judge(response); bytes.Equal(again.Partial, j.Result.Partial) {
		known = append(again.Faults, known...)
	}
	copyReach(j.Result.Faults, known)
}

// copyReach gives each fault the reach of the first known one of its kind at its path.
func copyReach(faults, known []engine.Fault) {
	reaches := map[[2]string]rule.Reach{}
	for _, fault := range slices.Backward(known) {
		reaches[[2]string{fault.Kind, fault.Path}] = fault.Reach
	}
	for i := range faults {
		faults[i].Reach = reaches[[2]string{faults[i].Kind, faults[i].Path}]
	}
}

func readRecord1(d *codec.Decoder) *Record {
	return &Record{
		ID: d.Text(), Model: d.Text(), Source: d.Text(), Response: d.Response(), FinishReason: d.Text(), Columns: d.Bytes(),
		Line: d.Number(), LoadedAt: d.Time(), loaded: Judgement{ProfileID(d.Number()), readResult1(d)}, Batch: d.Number(),
	}
}

func readRevision1(d *codec.Decoder, version int) Revision {
	rev := Revision{version: version, event: d.Number(), made: d.Number()}
	rev.DecidedBy, rev.State, rev.DecidedAt = d.Text(), codec.OneOf(d, states), d.Time()
	rev.Edit, rev.Faults, rev.Suggestions, rev.Note = d.Bytes(), readFaults1(d), readSuggestions1(d), d.Text()
	if d.Flag() {
		rev.Rechecked = &Judgement{ProfileID(d.Number()), readResult1(d)}
	}
	return rev
}

func readResult1(d *codec.Decoder) engine.Result {
	r := engine.Result{Verdict: codec.OneOf(d, codec.Verdicts)}
	if r.Unrelated = d.Flag(); r.Unrelated {
		r.Doubts = []engine.Doubt{{Kind: expect.Unrelated, Message: "the object has none of the schema's keys"}}
	}
	if packed := d.View(); len(packed) > 0 {
		var details codec.Decoder
		details.Rest, details.Err = snappy.Decode(nil, packed)
		var last engine.Correction
		for range details.Length() {
			last = details.Correction(&last)
			r.Corrections = append(r.Corrections, last)
		}
		r.Faults, r.Suggestions, r.Partial = readFaults1(&details), readSuggestions1(&details), details.Bytes()
		d.Fail(details.Err)
	}
	return r
}

func readFaults1(d *codec.Decoder) (faults []engine.Fault) {
	for range d.Length() {
		f := engine.Fault{Kind: d.Text(), Path: d.Text(), Offset: d.Number(), Line: d.Number(), Column: d.Number(), Message: d.Text(), Value: d.Bytes()}
		for range d.Length() {
			f.Choices = append(f.Choices, engine.Choice{Rule: d.Text(), Value: d.Bytes(), Locale: d.Text()})
		}
		faults = append(faults, f)
	}
	return faults
}

func readSuggestions1(d *codec.Decoder) (suggestions []engine.Suggestion) {
	for range d.Length() {
		suggestions = append(suggestions, engine.Suggestion{Rule: d.Text(), Label: d.Text(), Data: d.Bytes(), Incomplete: d.Flag()})
	}
	return suggestions
}
