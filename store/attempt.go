package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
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
	// Time is set by the store.
	Time time.Time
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

func (t *txn) attempts(number int) (attempts []Attempt, err error) {
	for key, sealed := range t.sealedRows(tableAttempts, key(number)) {
		attempt, err := decodeRecordRow(t, tableAttempts, key, sealed, (*decoder).attempt)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, attempt)
	}
	return attempts, nil
}

func (t *txn) hasValidAttempt(number int) bool {
	attempts, err := t.attempts(number)
	t.fail(err)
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

// Retry gathers the attempts of one run into one event, which is one step of undo. It is safe for concurrent use.
type Retry struct {
	store *Store
	model string

	mutex sync.Mutex
	// event is 0 until the first attempt. It becomes a step with the first approval.
	event  int
	isStep bool
}

// BeginRetry starts a run. It writes nothing yet.
func (s *Store) BeginRetry(model string) *Retry { return &Retry{store: s, model: model} }

// Add stores an attempt at once. If approve is set, it also approves the attempt's data as ByRetry,
// provided that the record is open and nobody has changed it since it was read.
func (r *Retry) Add(ctx context.Context, record *Record, attempt Attempt, approve bool) (approved bool, err error) {
	attempt.Time = now()
	rescue := review{record: record, next: record.revision, user: ByRetry, now: attempt.Time}
	rescue.engine = func() (*engine.Engine, error) { return r.store.Engine(ctx, record) }
	approve = approve && record.State == StateOpen && rescue.approve(rescue.validate(attempt.Result.Data)) == nil

	r.mutex.Lock()
	defer r.mutex.Unlock()
	var event *eventRow
	isStep := r.isStep
	// This is no change that the handle's user has seen, so it does not go through Store.update.
	err = r.store.file.update(ctx, func(t *txn) error {
		version := t.next(counterVersion, 1)
		before, err := t.record(record.Number, latest)
		if err != nil {
			return err
		}
		if event = t.event(r.event); r.event == 0 || event.Undone {
			event, isStep = t.newEvent(ActionRetry, r.store.user, r.model), false
		}
		plan, after := newPlan(ActionRetry, ""), *before
		after.Attempts = append(slices.Clip(before.Attempts), attempt)
		after.show(before.revision)
		if approved = approve && before.revision.version == record.revision.version; approved {
			plan.add(&effect{before: before, after: after.with(rescue.next), content: rescue.next.content()}, fresh)
			if !isStep {
				t.pushStep(event)
				isStep = true
			}
		} else {
			plan.reindex(before, &after)
		}
		t.put(tableAttempts, key(record.Number, version), attempt.encode())
		t.write(plan, event.Number)
		t.log(event, roaring.AndNot(Only(record).records, t.lookUp(eventTerm(event.Number))))
		return nil
	})
	if err == nil {
		r.event, r.isStep = event.Number, isStep
	}
	return approved && err == nil, cmp.Or(err, rescue.err)
}
