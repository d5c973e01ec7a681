package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// migrate brings the store from an earlier format to the present one. No record changes its state or its value.
func (s *Store) migrate(ctx context.Context) error {
	err := s.file.Migrate(ctx, func(old *db.Tx, b *db.Builder) error {
		if old.Counter(db.LastFormat) == 1 {
			m := format1{old: s.newTx(ctx, old), engines: map[ProfileID]*engine.Engine{}}
			if err := m.run(b); err != nil {
				return err
			}
		} else {
			b.CopyTables(old)
		}
		return s.fromFormat2(ctx, b)
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s is from an earlier seam, and was left as it is, because it could not be brought up to date; "+
			"that takes the right to write its folder, and room for a second copy (seam backup copies it to another place): %w", s.Path(), err)
	}
	return err
}

// fromFormat2 adds what format 3 knows of schemas and documents. The rows of format 2 are read as they are.
func (s *Store) fromFormat2(ctx context.Context, b *db.Builder) error {
	// Nothing is cross-checked, so that the present rules reach these records only by a recheck.
	update := func(change func(*Tx)) error {
		return b.Update(func(tx *db.Tx) error {
			t := s.newTx(ctx, tx)
			t.event = t.DB.Counter(db.LastEvent)
			change(t)
			return nil
		})
	}
	var documents [][]int
	last := 0
	err := update(func(t *Tx) {
		t.catalogProfiles()
		t.noteExportedVersions()
		documents, last = t.Index.SharedHashes(index.Documents), t.LastRecord()
		t.Index.DropHashes(index.Documents)
		t.Index.DropHashes(index.Uniques)
		repeated := roaring.New()
		for _, numbers := range t.Index.SharedHashes(index.IDs) {
			repeated.Or(index.BitmapOf(numbers))
		}
		t.Index.Add(index.Sets{index.Repeated: repeated, index.Migrated: repeated})
	})
	const recordsAtOnce = 8 * chunkRecords
	for first := 1; err == nil && first <= last; first += recordsAtOnce {
		err = update(func(t *Tx) { t.refile(index.Span(first, first+recordsAtOnce)) })
	}
	if err == nil {
		err = update((*Tx).keepDiscards)
	}
	slices.SortFunc(documents, func(a, b []int) int { return a[0] - b[0] })
	for some := range slices.Chunk(documents, chunkRecords) {
		if err == nil {
			err = update(func(t *Tx) { t.keepDocuments(some) })
		}
	}
	return err
}

// catalogProfiles sorts the profiles into schemas, and gives each the expectations of its latest records that had any.
func (t *Tx) catalogProfiles() {
	var ids []ProfileID
	for _, row := range t.DB.Rows(db.ProfileNumbers, nil) {
		ids = append(ids, ProfileID(binary.BigEndian.Uint64(row)))
	}
	for key := range t.DB.Rows(db.Profiles, nil) {
		if id := ProfileID(binary.BigEndian.Uint64(key)); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		t.catalog.add(id, new(t.Profile(id)))
	}
	uses := t.ProfilesOf(t.All())
	slices.SortFunc(uses, func(a, b ProfileUse) int { return int(a.Records.Maximum()) - int(b.Records.Maximum()) })
	for _, use := range uses {
		if known := t.catalog.profile(use.ID).schema; !use.Settings.Expect.IsZero() {
			known.Expected = []givenExpectations{t.likelyExpectations(&use.Profile)}
			t.catalog.save(known)
		}
	}
}

// likelyExpectations returns a profile's expectations under the settings file that must have given them, if there is one:
// that beside its schema or the store, or else the working directory's if that has them all.
func (t *Tx) likelyExpectations(p *Profile) givenExpectations {
	for _, path := range append(config.FilesIn(filepath.Dir(p.SchemaName), filepath.Dir(t.DB.File().Path)), "") {
		if file, err := config.Read(path); err == nil && file.Exists() {
			given := t.catalog.given(p, SettingsSource{File: file, SchemaPath: p.SchemaName})
			if path != "" || given.Expect.Has(p.Settings.Expect) {
				given.Expect = p.Settings.Expect
				return given
			}
		}
	}
	return givenExpectations{Expect: p.Settings.Expect}
}

// noteExportedVersions keeps the columns of any table that has been filled, even if its records have been or will be rechecked.
// It also notes how far such a table's rows can reach.
func (t *Tx) noteExportedVersions() {
	var ids []ProfileID
	add := func(id ProfileID) {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	// The history no longer says which exports had the purged records.
	exported, hasExports := roaring.AndNot(index.Span(0, t.LastRecord()+1), t.All()), false
	for number := 1; number <= t.DB.Counter(db.LastEvent); number++ {
		event := t.Event(number)
		if event.Action != ActionExport {
			continue
		}
		hasExports = true
		if records := t.Index.LookUp(index.Event(number)); !records.IsEmpty() {
			exported.Or(records)
			for _, end := range []uint32{records.Minimum(), records.Maximum()} {
				if r, err := t.Record(int(end), event.Version); err == nil {
					add(r.Judgement().Profile)
				}
			}
		}
	}
	uses := t.ProfilesOf(t.All())
	slices.SortFunc(uses, func(a, b ProfileUse) int { return int(a.Records.Minimum()) - int(b.Records.Minimum()) })
	for _, use := range uses {
		add(use.ID)
	}
	t.DB.Put(db.Deliveries, []byte(db.LastExportedAtUpgrade), db.EncodeJSON(exported.Maximum()))
	if hasExports {
		t.DB.Put(db.Deliveries, []byte(db.VersionsAtUpgrade), db.EncodeJSON(ids))
	}
}

// refile files records under their sources and texts, their unique values and the originals of those that are duplicates.
func (t *Tx) refile(records *roaring.Bitmap) {
	var sources, texts, originals []index.Entry
	records.And(t.All())
	d, withRules := t.newDuplicates()
	for chunk := range t.inChunks(records, wholeRecord) {
		for _, r := range chunk {
			if r.Source != "" {
				sources = append(sources, index.HashOf(r.Source).Entry(r.Number))
			}
			if isPlace(r.ID) {
				texts = append(texts, textHash(r.Response.Text, r.Source).Entry(r.Number))
			}
			if r.relation.original != 0 {
				originals = append(originals, index.Hash(r.relation.original).Entry(r.Number))
			}
		}
	}
	d.fileAll(roaring.And(records, withRules))
	t.Index.AddHashes(index.Sources, sources)
	t.Index.AddHashes(index.Texts, texts)
	t.Index.AddHashes(index.Originals, originals)
}

// keepDocuments numbers the documents that format 2 filed under one hash, and to which it applied agree.
func (t *Tx) keepDocuments(filed [][]int) {
	type identity struct {
		id, source string
		call       int
	}
	numbers := map[int]int{}
	var joined []*Record
	for _, group := range filed {
		var records []*Record
		for chunk := range t.inChunks(index.BitmapOf(group), wholeRecord) {
			records = append(records, chunk...)
		}
		for _, answers := range groupBy(records, func(r *Record) identity { return identity{r.ID, r.Source, r.Call} }) {
			approved := slices.DeleteFunc(slices.Clone(answers), func(r *Record) bool { return r.State != StateApproved })
			for i := 0; i < len(answers) && len(answers) > 1 && len(approved) <= 1; i++ {
				numbers[answers[i].Number], joined = answers[0].Number, append(joined, answers[i])
			}
		}
	}
	slices.SortFunc(joined, func(a, b *Record) int { return a.Number - b.Number })
	t.DB.Next(db.LastVersion, 1)
	t.relate(joined, func(r *Record, l *relation) { l.document, l.migrated.document = numbers[r.Number], numbers[r.Number] })
}

// keepDiscards has each discard of a valid record hold the answers that come from now on, unless its whole batch is discarded.
func (t *Tx) keepDiscards() {
	discarded := t.InState(StateDiscarded)
	for _, batch := range t.Index.Groups(filter.Batch) {
		if size := index.Size(batch.Records); size > 1 && index.Overlap(batch.Records, discarded) == size {
			discarded.AndNot(batch.Records)
		}
	}
	t.DB.Next(db.LastVersion, 1)
	for chunk := range t.inChunks(discarded, wholeRecord) {
		t.relate(chunk, func(r *Record, l *relation) {
			if len(r.Faults) == 0 {
				l.migrated.holdsFrom = t.LastRecord() + 1
			}
		})
	}
}
