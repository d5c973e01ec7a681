package store

import (
	"context"
	"fmt"
	"math"
	"time"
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

func (e encoder) judgement(j *judgement) encoder { return e.number(int(j.profile)).result(&j.result) }

func (d *decoder) judgement() judgement { return judgement{profileID(d.number()), d.result()} }

func (e encoder) time(t time.Time) encoder { return e.number(int(t.Unix())) }

func (d *decoder) time() time.Time { return time.Unix(int64(d.number()), 0).UTC() }

// now is the time as it is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// latest stands for the present version of the store.
const latest = math.MaxInt32

// decodeRecordRow reads a row that belongs to one record. It does not fail the transaction,
// as damage there leaves the other records readable.
func decodeRecordRow[T any](t *txn, table table, key, sealed []byte, decode func(*decoder) T) (value T, err error) {
	row, sound := unseal(key, sealed)
	if !sound {
		return value, t.badChecksum(table, key)
	}
	d := decoder{rest: row}
	value = decode(&d)
	if d.err != nil {
		return value, t.file.damaged("record %d cannot be read (%v)", keyNumber(key), d.err)
	}
	return value, nil
}

// record reads a record as it was at a version of the store, without its data and draft.
func (t *txn) record(number, version int) (*Record, error) {
	return t.decodeRecord(number, version, (*decoder).record)
}

func (t *txn) decodeRecord(number, version int, decode func(*decoder) *Record) (*Record, error) {
	if number < 1 || number > math.MaxInt32 {
		return nil, noRecord(number)
	}
	recordKey := key(number)
	sealed := t.bucket(tableRecords).Get(recordKey)
	if sealed == nil {
		if t.has(termAll, number) {
			return nil, t.file.damaged("record %d is missing", number)
		}
		return nil, noRecord(number)
	}
	r, err := decodeRecordRow(t, tableRecords, recordKey, sealed, decode)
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
	r, err := read(ctx, s, func(t *txn) (*Record, error) {
		r, err := t.record(number, latest)
		if err == nil {
			r.seen, r.Draft = t.version(), string(t.get(tableDrafts, s.draftKey(number)))
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	return r, r.replay()
}
