package store

import (
	"context"
	"errors"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Learning is how far a store has learned from the records of one schema.
type Learning struct {
	// Generation counts the times that its reader has changed.
	Generation int `json:"generation,omitempty"`
	// Records is how many the schema had then, and Version is that of the store.
	Records int `json:"records,omitempty"`
	Version int `json:"version,omitempty"`
	// From is the first record that the next reader must read. It is 0 until a load has set it.
	From int `json:"from,omitempty"`
	// IsSaved means that seam.reader has come from this store, which therefore knows better.
	IsSaved bool `json:"saved,omitempty"`
	// Declined are the expectations that someone has ended or refused, which are not learned again.
	Declined engine.Expectations `json:"declined,omitzero"`
}

// Learning returns that of a profile's schema.
func (t *Tx) Learning(p Profile) Learning { return t.catalog.schemaFor(&p, p.Rerun).Learning }

// UpdateLearning changes that of a profile's schema.
func (t *Tx) UpdateLearning(p Profile, change func(*Learning)) {
	known := t.catalog.schemaFor(&p, p.Rerun)
	change(&known.Learning)
	t.catalog.save(known)
}

// Learned returns the expectations of a profile's schema that only the store has.
func (t *Tx) Learned(p Profile) (learned engine.Expectations) {
	for _, given := range t.catalog.schemaFor(&p, p.Rerun).Expected {
		if given.IsLearned {
			learned = learned.With(given.Expect)
		}
	}
	return learned
}

// ExpectLearned puts some expectations of a profile's schema in force, with no file.
func (t *Tx) ExpectLearned(p Profile, learned engine.Expectations) {
	known := t.catalog.schemaFor(&p, p.Rerun)
	if more := learned.Without(known.expected()); !more.IsZero() {
		// What a file gives has the last word.
		known.Expected = append([]givenExpectations{{IsLearned: true, Expect: more}}, known.Expected...)
		t.catalog.save(known)
	}
}

type decodedReader struct {
	generation int
	knowledge  *reader.Knowledge
}

// Reader returns what the reader knows of a profile's schema, or nil. If the profile's settings have one that
// was learned elsewhere from more sources, it returns that, with the store's own lessons.
func (t *Tx) Reader(p Profile) *reader.Knowledge {
	known := t.catalog.schemaFor(&p, p.Rerun)
	own, given := t.ownReader(known), p.Settings.Reader
	if given == nil || known.Learning.IsSaved || own != nil && own.Sampled() >= given.Sampled() {
		return own
	}
	return given.WithLessonsOf(own)
}

// ReadingEngines gives the engine that judged a record, with the reader that its schema had when first asked for.
// It is safe for concurrent use.
type ReadingEngines struct {
	Store *Store
	// byProfile holds an *engine.Engine by ProfileID.
	byProfile sync.Map
}

// For returns the engine for a record.
func (e *ReadingEngines) For(ctx context.Context, record *Record) (*engine.Engine, error) {
	id := record.Judgement().Profile
	if cached, found := e.byProfile.Load(id); found {
		return cached.(*engine.Engine), nil
	}
	return Read(ctx, e.Store, func(t *Tx) (*engine.Engine, error) {
		judge := t.ReadingEngine(id)
		if judge != nil {
			e.byProfile.Store(id, judge)
		}
		return judge, nil
	})
}

// ReadingEngine returns the engine of a stored profile, with the store's reader. It is nil if the transaction has failed.
func (t *Tx) ReadingEngine(id ProfileID) *engine.Engine {
	judge := t.catalog.engine(id)
	if judge == nil {
		return nil
	}
	return judge.WithReader(t.Reader(t.Profile(id)))
}

func (t *Tx) ownReader(known *knownSchema) *reader.Knowledge {
	if cached, found := t.store.readers.Load(known.Number); found && cached.(decodedReader).generation == known.Learning.Generation {
		return cached.(decodedReader).knowledge
	}
	row := t.DB.Get(db.Readers, db.Key(known.Number))
	if row == nil {
		return nil
	}
	knowledge, err := reader.Decode(row)
	if err != nil && !errors.Is(err, reader.ErrOtherVersion) {
		t.DB.Fail(t.DB.Damaged("the reader cannot be read (%v)", err))
	}
	t.store.readers.Store(known.Number, decodedReader{known.Learning.Generation, knowledge})
	return knowledge
}

// PutReader stores the encoded reader of a profile's schema, or with nil removes it.
func (t *Tx) PutReader(p Profile, encoded []byte) {
	known := t.catalog.schemaFor(&p, p.Rerun)
	if encoded == nil {
		t.DB.Delete(db.Readers, db.Key(known.Number))
	} else {
		t.DB.Put(db.Readers, db.Key(known.Number), encoded)
	}
	known.Learning.Generation++
	known.Learning.Records = 0
	t.catalog.save(known)
}

// ForgetReaders removes those that may have learned from some records. The next load learns again.
func (t *Tx) ForgetReaders(records *roaring.Bitmap) {
	for _, use := range t.ProfilesOf(records) {
		t.PutReader(use.Profile, nil)
	}
}

// IsDecided reports whether a person has set the record's value or its state, or those of an answer that it stands
// in for. Nothing that is learned moves it then.
func (r *Record) IsDecided() bool {
	return r.revision.byPerson() || r.revision.Edit != nil || r.relation.carried != nil
}

// IsChecked reports whether a person has approved the whole of the record's value, and not only what they changed.
func (r *Record) IsChecked() bool {
	return r.State == StateApproved && r.revision.byPerson() && !r.revision.Partial
}

// Decided returns the records for which IsDecided is true.
func (t *Tx) Decided() *roaring.Bitmap {
	decided := roaring.AndNot(t.All(), t.DecidedBy(ByEngine))
	decided.AndNot(t.DecidedBy(ByRetry))
	return roaring.FastOr(decided, t.Index.LookUp(index.HasEdit), t.Index.LookUp(index.Carrying))
}
