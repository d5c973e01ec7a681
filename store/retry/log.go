package retry

import (
	"cmp"
	"context"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/review"
)

// Log gathers the attempts of one run into one event, which is one step of undo. It is safe for concurrent use.
type Log struct {
	store *store.Store
	model string

	mutex sync.Mutex
	// event is 0 until the first attempt. It becomes a step with the first approval.
	event  int
	isStep bool
}

// NewLog starts a run. It writes nothing yet.
func NewLog(s *store.Store, model string) *Log { return &Log{store: s, model: model} }

// Add stores an attempt at once. If approve is set, it also approves the attempt's data as ByRetry,
// provided that the record is open and nobody has changed it since it was read.
func (l *Log) Add(ctx context.Context, record *store.Record, attempt store.Attempt, approve bool) (approved bool, err error) {
	attempt.Time = store.Now()
	var rescued *store.Revision
	var rescueErr error
	if approve {
		rescued, rescueErr = review.Rescue(ctx, l.store, record, attempt.Result.Data)
	}

	l.mutex.Lock()
	defer l.mutex.Unlock()
	var event *store.EventRow
	isStep := l.isStep
	err = l.store.UpdateUnseen(ctx, func(t *store.Tx) error {
		current, err := t.AddAttempt(record.Number, attempt)
		if err != nil {
			return err
		}
		event = t.Event(l.event)
		if l.event == 0 || event.Undone {
			event, isStep = t.NewEvent(store.ActionRetry, l.store.User(), l.model), false
		}
		approved = rescued != nil && !current.ChangedSince(record)
		if approved {
			t.Revise(event.Number, current, *rescued)
			if !isStep {
				t.PushStep(event)
				isStep = true
			}
			approved, err = takesEffect(t, record.Number)
		}
		t.Log(event, roaring.AndNot(store.Only(record).Bitmap(), t.Index.LookUp(index.Event(event.Number))))
		return err
	})
	if err == nil {
		l.event, l.isStep = event.Number, isStep
	}
	return approved && err == nil, cmp.Or(err, rescueErr)
}

// takesEffect reports whether an approval stands once the record has been compared with the others.
func takesEffect(t *store.Tx, number int) (bool, error) {
	err := t.CrossCheck()
	return t.Index.Has(index.Of(filter.State, store.StateApproved), number), err
}
