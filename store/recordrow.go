package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// appendRow appends a record's row in the table of records, but for its first fields, which rowStart gives.
func (r *Record) appendRow(e codec.Encoder) codec.Encoder {
	return e.Text(r.ID).Text(r.Model).Text(r.Source).Response(&r.Response).Text(r.FinishReason).Bytes(r.Columns).
		Number(r.Call).Number(r.Line).Time(r.LoadedAt).Result(&r.loaded.Result)
}

// rowStart returns the fields of a record's row that only a transaction can know.
func (t *Tx) rowStart(batch int, profile ProfileID) codec.Encoder {
	return codec.Encoder(nil).Number(batch).Number(t.profileNumber(profile))
}

// readText reads the start of a row: what the input said.
func (t *Tx) readText(d *codec.Decoder) *Record {
	batch, loaded := d.Number(), Judgement{Profile: t.numberedProfile(d.Number())}
	r := &Record{Batch: batch, loaded: loaded, ID: d.Text(), Model: d.Text(), Source: d.Text(), Response: d.Response(), FinishReason: d.Text(), Columns: d.Bytes()}
	r.Response.Source = r.Source
	return r
}

func (r *Record) readRest(d *codec.Decoder) {
	r.Call, r.Line, r.LoadedAt, r.loaded.Result = d.Number(), d.Number(), d.Time(), d.Result()
}

func (r *Record) textSize() int { return len(r.Response.Text) + len(r.Source) + len(r.Columns) }

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Latest stands for the present version of the store.
const Latest = math.MaxInt32

// Record reads a record as it was at a version of the store, without its data and draft.
// Its error does not fail the transaction, as damage to one record leaves the others readable.
func (t *Tx) Record(number, version int) (*Record, error) { return t.record(number, version, true) }

// record may leave out all but the record's text, edit, note and attempts, unless whole is set.
// It leaves the record's revisions in t.revisions.
func (t *Tx) record(number, version int, whole bool) (*Record, error) {
	if number < 1 || number > math.MaxInt32 {
		return nil, noRecord(number)
	}
	key := db.Key(number)
	sealed := t.Sealed(db.Records, key)
	if sealed == nil {
		if t.Index.Has(index.All, number) {
			return nil, t.Damaged("record %d is missing", number)
		}
		return nil, noRecord(number)
	}
	row, err := t.Unseal(db.Records, key, sealed)
	if err != nil {
		return nil, err
	}
	if t.entries, err = t.journal.Entries(t.entries[:0], number, version); err != nil {
		return nil, err
	}
	d := codec.Decoder{Rest: row}
	r := t.readText(&d)
	if r.Number = number; whole || len(t.entries) > 0 {
		r.readRest(&d)
	}
	if r.Attempts, err = t.attempts(number); err != nil {
		return nil, err
	}
	if d.Err == nil {
		t.revisions, d.Err = r.follow(t.revisions[:0], t.entries)
	}
	if d.Err != nil {
		return nil, t.unreadable(number, d.Err)
	}
	return r, nil
}

func (t *Tx) unreadable(number int, cause error) error {
	return t.Damaged("record %d cannot be read (%v)", number, cause)
}

func noRecord(number int) error { return fmt.Errorf("%w %d", ErrNoRecord, number) }

// Record reads one record. A disagreement comes with the other answers' values as its choices.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) {
	r, err := Read(ctx, s, func(t *Tx) (*Record, error) {
		r, err := t.Record(number, Latest)
		if err != nil {
			return nil, err
		}
		r.seen, r.Draft = t.Version(), string(t.Get(db.Drafts, s.draftKey(number)))
		return r, t.offerAnswers(r)
	})
	if err != nil {
		return nil, err
	}
	return r, r.Replay()
}
