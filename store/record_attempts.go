package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
)

// Attempt is a model's new answer for a record.
type Attempt struct {
	Response     engine.Response
	Model        string
	InputTokens  int
	OutputTokens int
	// Result is the judgement of the record's Engine on Response.
	Result engine.Result
	// Remark says why a valid attempt was not approved.
	Remark string
	Time   time.Time
}

func (a *Attempt) encode() []byte {
	return codec.Encoder(nil).Response(&a.Response).Text(a.Model).Number(a.InputTokens).Number(a.OutputTokens).
		Result(&a.Result).Text(a.Remark).Time(a.Time).Bytes(a.Result.Data)
}

func readAttempt(d *codec.Decoder, readResult func(*codec.Decoder) engine.Result) Attempt {
	a := Attempt{
		Response: d.Response(), Model: d.Text(), InputTokens: d.Number(), OutputTokens: d.Number(),
		Result: readResult(d), Remark: d.Text(), Time: d.Time(),
	}
	a.Result.Data = d.Bytes()
	return a
}

func (t *Tx) attempts(number int) (attempts []Attempt, err error) {
	// Few records have any, so a read in order need not look for each.
	if t.reader.noAttempts.first <= number && number < t.reader.noAttempts.end {
		return nil, nil
	}
	if next := t.DB.NextNumber(db.Attempts, number); next > number {
		t.reader.noAttempts.first, t.reader.noAttempts.end = number, next
		return nil, nil
	}
	for key, sealed := range t.DB.SealedRows(db.Attempts, db.Key(number)) {
		row, err := t.DB.Unseal(db.Attempts, key, sealed)
		if err != nil {
			return nil, err
		}
		d := codec.Decoder{Rest: row}
		if attempts = append(attempts, readAttempt(&d, (*codec.Decoder).Result)); d.Err != nil {
			return nil, t.unreadable(number, d.Err)
		}
	}
	return attempts, nil
}

func (t *Tx) hasValidAttempt(number int) bool {
	attempts, err := t.attempts(number)
	t.DB.Fail(err)
	return slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Result.Data != nil })
}

// suggestAttempts offers the valid attempts after the engine's suggestions, so that those keep their places.
func (r *Record) suggestAttempts() {
	for i := range r.Attempts {
		if a := &r.Attempts[i]; a.Result.Data != nil {
			label := fmt.Sprintf("attempt %d", i+1)
			if a.Remark != "" {
				label += ": " + a.Remark
			}
			r.Suggestions = append(slices.Clip(r.Suggestions), engine.Suggestion{Rule: ByRetry, Label: label, Data: a.Result.Data})
		}
	}
}

// AddAttempt stores an attempt at a record, and returns the record with it.
func (t *Tx) AddAttempt(number int, attempt Attempt) (*Record, error) {
	before, err := t.Record(number, Latest)
	if err != nil {
		return nil, err
	}
	set, after := newChangeSet(), *before
	after.Attempts = append(slices.Clip(before.Attempts), attempt)
	after.show(before.revision)
	set.reindex(before, &after)
	t.reader.noAttempts.end = 0
	t.DB.Put(db.Attempts, db.Key(number, t.Version()), attempt.encode())
	t.write(set)
	return &after, nil
}
