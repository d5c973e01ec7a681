package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/seam/seam/engine"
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
	return encoder(nil).response(a.Response).text(a.Model).number(a.InputTokens).number(a.OutputTokens).
		result(&a.Result).text(a.Remark).time(a.Time).bytes(a.Result.Data)
}

func (d *decoder) attempt() Attempt {
	a := Attempt{
		Response: d.response(), Model: d.text(), InputTokens: d.number(), OutputTokens: d.number(),
		Result: d.result(), Remark: d.text(), Time: d.time(),
	}
	a.Result.Data = d.bytes()
	return a
}

func (t *Tx) attempts(number int) (attempts []Attempt, err error) {
	for key, sealed := range t.SealedRows(db.Attempts, db.Key(number)) {
		attempt, err := decodeRecordRow(t, db.Attempts, key, sealed, (*decoder).attempt)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, attempt)
	}
	return attempts, nil
}

func (t *Tx) hasValidAttempt(number int) bool {
	attempts, err := t.attempts(number)
	t.Fail(err)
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
	plan, after := newPlan(ActionRetry, ""), *before
	after.Attempts = append(slices.Clip(before.Attempts), attempt)
	after.show(before.revision)
	plan.reindex(before, &after)
	t.Put(db.Attempts, db.Key(number, t.Version()), attempt.encode())
	t.write(plan, 0)
	return &after, nil
}
