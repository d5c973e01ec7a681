package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/journal"
)

// appendRow appends a record's row in the table of records, but for its first fields, which appendRowStart gives.
// Only the records of formats 1 and 2 have their source in the row, and only those of format 2 may set the flag.
func (r *Record) appendRow(e codec.Encoder) codec.Encoder {
	e = e.Text(r.ID).Text(r.Model).Text(r.Source).Response(&r.Response).Text(r.FinishReason).Bytes(r.Columns).
		Number(r.Call).Number(r.Line).Time(r.LoadedAt).Result(&r.loaded.Result).Number(r.earlierInReply)
	if r.SourceName == "" && r.Response.NoSource == "" && r.Turns == nil && !r.Asked {
		return e
	}
	e = e.Flag(false).Text(r.SourceName).Text(r.Response.NoSource).Flag(r.Asked)
	return codec.List(e, r.Turns, func(e codec.Encoder, turn *reply.Turn) codec.Encoder {
		return e.Text(turn.Role).Number(turn.Size).Text(turn.Text)
	})
}

// sourceFollows stands in a row in place of a profile's number, to say that the number of a source comes first.
const sourceFollows = 0

// appendRowStart appends the fields of a record's row that only a transaction can know. source may be 0.
func appendRowStart(e codec.Encoder, batch, profile, source int) codec.Encoder {
	e = e.Number(batch)
	if source != 0 {
		e = e.Number(sourceFollows).Number(source)
	}
	return e.Number(profile)
}

// profileNumber returns the number by which records name a profile, and gives it one if it has none.
func (t *Tx) profileNumber(id ProfileID) int {
	last := 0
	for key, row := range t.DB.Rows(db.ProfileNumbers, nil) {
		last = db.KeyNumber(key)
		if slices.Equal(row, id.rowKey()) {
			return last
		}
	}
	t.DB.Put(db.ProfileNumbers, db.Key(last+1), id.rowKey())
	return last + 1
}

// recordReader is what a transaction keeps from one record to the next, to read them faster.
type recordReader struct {
	profileNumber int
	profile       ProfileID
	sourceNumber  int
	source        string
	// noAttempts is a range of records that are known to have none.
	noAttempts struct{ first, end int }
	// entries and revisions are room to reuse.
	entries   []journal.Entry
	revisions []Revision
}

func (t *Tx) numberedProfile(number int) ProfileID {
	if number != t.reader.profileNumber {
		row := t.DB.Get(db.ProfileNumbers, db.Key(number))
		if row == nil {
			t.DB.Fail(t.DB.Damaged("the schema of a batch is missing"))
			return 0
		}
		t.reader.profileNumber, t.reader.profile = number, ProfileID(binary.BigEndian.Uint64(row))
	}
	return t.reader.profile
}

// Latest stands for the present version of the store.
const Latest = math.MaxInt32

// Record reads a record as it was at a version of the store, without its data and draft.
// Its error does not fail the transaction, as damage to one record leaves the others readable.
func (t *Tx) Record(number, version int) (*Record, error) {
	r := new(Record)
	if _, err := t.readRecord(r, number, version, wholeRecord); err != nil {
		return nil, err
	}
	return r, nil
}

// extent is how much of a record a reader needs.
type extent int

const (
	wholeRecord extent = iota
	withoutSource
)

// readRecord overwrites r, so that a pass over many records needs only one. It returns each revision
// that the record has had, from its load on. They last until the transaction reads another record.
func (t *Tx) readRecord(r *Record, number, version int, wanted extent) ([]Revision, error) {
	row, err := t.recordRow(number)
	if err != nil {
		return nil, err
	}
	entries, err := t.journal.Entries(t.reader.entries[:0], number, version)
	if err != nil {
		return nil, err
	}
	d := codec.Decoder{Rest: row}
	t.readFields(r, &d, wanted)
	r.Number = number
	if d.Err != nil {
		return nil, t.unreadable(number, d.Err)
	}
	if r.sourceNumber != 0 && wanted != withoutSource {
		r.Source, err = t.readSource(r.sourceNumber, number)
		if err != nil {
			return nil, err
		}
	}
	r.Response.Source = r.Source
	r.Attempts, err = t.attempts(number)
	if err != nil {
		return nil, err
	}
	revisions, err := r.follow(t.reader.revisions[:0], entries)
	if err != nil {
		return nil, t.unreadable(number, err)
	}
	t.reader.entries, t.reader.revisions = entries, revisions
	return revisions, nil
}

func (t *Tx) readFields(r *Record, d *codec.Decoder, wanted extent) {
	*r = Record{Batch: d.Number()}
	profile := d.Number()
	if profile == sourceFollows {
		r.sourceNumber, profile = d.Number(), d.Number()
	}
	r.loaded.Profile, r.ID, r.Model = t.numberedProfile(profile), d.Text(), d.Text()
	if source := d.View(); wanted != withoutSource {
		r.Source = string(source)
	}
	r.Response, r.FinishReason, r.Columns = d.Response(), d.Text(), d.Bytes()
	r.Call, r.Line, r.LoadedAt, r.loaded.Result, r.earlierInReply = d.Number(), d.Number(), d.Time(), d.Result(), d.Number()
	_, r.SourceName, r.Response.NoSource = d.Flag(), d.Text(), d.Text()
	r.Asked = d.Flag()
	r.Turns = codec.ReadList(d, func() reply.Turn { return reply.Turn{Role: d.Text(), Size: d.Number(), Text: d.Text()} })
}

func (t *Tx) recordRow(number int) ([]byte, error) {
	if number < 1 || number > math.MaxInt32 {
		return nil, noRecord(number)
	}
	key := db.Key(number)
	sealed := t.DB.Sealed(db.Records, key)
	switch {
	case sealed != nil:
		return t.DB.Unseal(db.Records, key, sealed)
	case t.Index.Has(index.All, number):
		return nil, t.DB.Damaged("record %d is missing", number)
	default:
		return nil, noRecord(number)
	}
}

func (t *Tx) unreadable(number int, cause error) error {
	return t.DB.Damaged("record %d cannot be read (%v)", number, cause)
}

func noRecord(number int) error { return fmt.Errorf("%w %d", ErrNoRecord, number) }

// Record reads one record. A disagreement comes with the other answers' values as its choices,
// and a record that has no source with that of its document.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) {
	r, err := Read(ctx, s, func(t *Tx) (*Record, error) {
		r, err := t.Record(number, Latest)
		if err != nil {
			return nil, err
		}
		r.seen, r.Draft = t.Version(), string(t.DB.Get(db.Drafts, s.draftKey(number)))
		t.LendSource(r)
		return r, t.offerAnswers(r)
	})
	if err != nil {
		return nil, err
	}
	return r, r.Replay()
}

func (s *Store) draftKey(number int) []byte { return append(db.Key(number), s.user...) }

// SaveDraft keeps this user's unfinished edit of a record; "" removes it, as does Edit.
// Only Record reads it back.
func (s *Store) SaveDraft(ctx context.Context, number int, text string) error {
	// Nobody else sees a draft, so the store keeps its version.
	return s.file.Update(ctx, s.Within(ctx, func(t *Tx) error {
		switch {
		case !t.Index.Has(index.All, number):
			return noRecord(number)
		case text == "":
			t.DB.Delete(db.Drafts, s.draftKey(number))
		default:
			t.DB.Put(db.Drafts, s.draftKey(number), []byte(text))
		}
		return nil
	}))
}
