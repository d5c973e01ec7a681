package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// unbatched appends the row of tableRecords but for its last part, the number of its batch.
func (e encoder) unbatched(r *Record) encoder {
	return e.text(r.ID).text(r.Model).text(r.Source).response(r.Response).text(r.FinishReason).bytes(r.Columns).
		number(r.Line).time(r.LoadedAt).judgement(&r.loaded)
}

func (d *decoder) record() *Record {
	r := d.recordText()
	r.Line, r.LoadedAt, r.loaded, r.Batch = d.number(), d.time(), d.judgement(), d.number()
	return r
}

// recordText reads only the start of the row: what the input said.
func (d *decoder) recordText() *Record {
	return &Record{ID: d.text(), Model: d.text(), Source: d.text(), Response: d.response(), FinishReason: d.text(), Columns: d.bytes()}
}

func (r *Record) textSize() int { return len(r.Response.Text) + len(r.Source) + len(r.Columns) }

func (e encoder) judgement(j *Judgement) encoder { return e.number(int(j.Profile)).result(&j.Result) }

func (d *decoder) judgement() Judgement { return Judgement{ProfileID(d.number()), d.result()} }

func (e encoder) time(t time.Time) encoder { return e.number(int(t.Unix())) }

func (d *decoder) time() time.Time { return time.Unix(int64(d.number()), 0).UTC() }

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Latest stands for the present version of the store.
const Latest = math.MaxInt32

// decodeRecordRow reads a row that belongs to one record. It does not fail the transaction,
// as damage there leaves the other records readable.
func decodeRecordRow[T any](t *Tx, table db.Table, key, sealed []byte, decode func(*decoder) T) (value T, err error) {
	row, err := t.Unseal(table, key, sealed)
	if err != nil {
		return value, err
	}
	d := decoder{rest: row}
	value = decode(&d)
	if d.err != nil {
		return value, t.Damaged("record %d cannot be read (%v)", db.KeyNumber(key), d.err)
	}
	return value, nil
}

// Record reads a record as it was at a version of the store, without its data and draft.
func (t *Tx) Record(number, version int) (*Record, error) {
	return t.decodeRecord(number, version, (*decoder).record)
}

func (t *Tx) decodeRecord(number, version int, decode func(*decoder) *Record) (*Record, error) {
	if number < 1 || number > math.MaxInt32 {
		return nil, noRecord(number)
	}
	recordKey := db.Key(number)
	sealed := t.Sealed(db.Records, recordKey)
	if sealed == nil {
		if t.Index.Has(index.All, number) {
			return nil, t.Damaged("record %d is missing", number)
		}
		return nil, noRecord(number)
	}
	r, err := decodeRecordRow(t, db.Records, recordKey, sealed, decode)
	if err != nil {
		return nil, err
	}
	r.Number = number
	if r.Attempts, err = t.attempts(number); err != nil {
		return nil, err
	}
	rev, err := t.revisionAt(number, version)
	r.show(rev)
	return r, err
}

func noRecord(number int) error { return fmt.Errorf("%w %d", ErrNoRecord, number) }

// Record reads one record.
func (s *Store) Record(ctx context.Context, number int) (*Record, error) {
	r, err := Read(ctx, s, func(t *Tx) (*Record, error) {
		r, err := t.Record(number, Latest)
		if err == nil {
			r.seen, r.Draft = t.Version(), string(t.Get(db.Drafts, s.draftKey(number)))
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	return r, r.Replay()
}
