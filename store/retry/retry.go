// Package retry asks a model to correct open records, and stores each answer as it arrives.
// It is the one operation behind seam retry and the console's key. Of the other operations, it imports only review.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
)

// The defaults of Options.
const (
	DefaultConcurrency = 4
	DefaultMaxCalls    = 1000
)

// maxFailuresInRow ends a run against a server that is down, which would else fail on every record.
const maxFailuresInRow = 10

// Options shape a run. A zero number means its default.
type Options struct {
	Endpoint provider.Endpoint
	// MaxAttempts is for each record, counted across runs.
	MaxAttempts int
	MaxCalls    int
	Concurrency int
	// Settings, if set, gives today's settings for records that were judged under a stored profile.
	// A record that rules repair under them costs no call.
	Settings func(stored store.Profile) (engine.Settings, error)
	Progress func(store.Progress)
}

// run is the state of one Run.
type run struct {
	*selector
	model reask.Model
	log   *Log

	mu            sync.Mutex
	summary       Summary
	failuresInRow int
	// answered means that some call has had an answer, so the key is good.
	answered bool
}

// Run asks about the open records in a selection. Once ctx ends, it keeps the answers that have
// arrived and returns. The summary is right even with an error.
func Run(ctx context.Context, s *store.Store, selection store.Selection, options Options) (Summary, error) {
	model, err := provider.New(options.Endpoint)
	if err != nil {
		return Summary{}, err
	}
	r := &run{selector: newSelector(s, options), model: model, log: NewLog(s, options.Endpoint.Model)}
	open, err := r.open(ctx, selection, &r.summary)
	if err != nil {
		return r.summary, err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(options.Concurrency, DefaultConcurrency))
	done := 0
	for row := 0; row < open.Len() && running.Err() == nil; row++ {
		group.Go(func() error {
			err := r.correct(running, open.At(row))
			r.update(func(*Summary) {
				if done++; options.Progress != nil {
					options.Progress(store.Progress{Done: int64(done), Total: int64(open.Len()), Records: done})
				}
			})
			return err
		})
	}
	err = cmp.Or(group.Wait(), context.Cause(ctx))
	return r.summary, err
}

func (r *run) update(change func(*Summary)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.summary)
}

// correct takes one record as far as it will go. Its error ends the run.
func (r *run) correct(ctx context.Context, number int) error {
	next, err := r.prepare(ctx, number)
	if err != nil {
		return err
	}
	if next.skip != nil {
		r.update(func(s *Summary) { s.skip(next.skip, 1) })
		return nil
	}
	var outcome *int // the count in the summary that the record belongs to so far
	defer r.update(func(*Summary) {
		if outcome != nil {
			*outcome++
		}
	})
	for attempt, err := range next.Attempts(ctx, r.call, r.options.MaxAttempts) {
		if err != nil {
			return r.fail(ctx, number, err, outcome == nil)
		}
		if outcome, err = r.keep(ctx, next.record, attempt); err != nil {
			return err
		}
	}
	return nil
}

// call is the model, within the cap on calls.
func (r *run) call(ctx context.Context, prompt string) (reask.Answer, error) {
	var err error
	r.update(func(s *Summary) {
		if err = context.Cause(ctx); err == nil {
			err = s.countCall(r.options.MaxCalls)
		}
	})
	if err != nil {
		return reask.Answer{}, err
	}
	answer, err := r.model(provider.WithRepeatCheck(ctx, r.countRepeat), prompt)
	if err == nil {
		r.update(func(s *Summary) {
			s.InputTokens, s.OutputTokens, r.failuresInRow = s.InputTokens+answer.InputTokens, s.OutputTokens+answer.OutputTokens, 0
			r.answered = true
		})
	}
	return answer, err
}

// countRepeat counts a request that is about to be sent again, within the cap on calls.
func (r *run) countRepeat() (err error) {
	r.update(func(s *Summary) {
		if s.countCall(r.options.MaxCalls) != nil {
			err = errors.New("the cap on calls leaves none to send it again")
			return
		}
		s.Repeats++
	})
	return err
}

// keep stores an attempt, even if the run has been stopped: the answer is paid for.
func (r *run) keep(ctx context.Context, record *store.Record, attempt reask.Attempt) (outcome *int, err error) {
	approved, err := r.log.Add(context.WithoutCancel(ctx), record, store.Attempt{
		Response: attempt.Response, Model: r.options.Endpoint.Model, Result: attempt.Result, Remark: attempt.Remark,
		InputTokens: attempt.InputTokens, OutputTokens: attempt.OutputTokens,
	}, attempt.Approved)
	switch {
	case err != nil:
		return nil, err
	case approved:
		return &r.summary.Approved, nil
	case attempt.Result.Verdict != engine.Reject:
		return &r.summary.Suggested, nil
	default:
		return &r.summary.Rejected, nil
	}
}

// fail notes a call that gave no answer, and returns an error if the run must end.
func (r *run) fail(ctx context.Context, number int, cause error, isFirstCall bool) (err error) {
	if _, stops := errors.AsType[*provider.StopError](cause); stops || ctx.Err() != nil {
		return cause
	}
	r.update(func(s *Summary) {
		if errors.Is(cause, errCallsUsed) {
			if isFirstCall {
				s.skip(cause, 1)
			}
			return
		}
		if s.Failed++; s.FirstFailure == "" {
			s.FirstFailure = fmt.Sprintf("record %d: %v", number, cause)
		}
		if refused, ok := errors.AsType[*provider.ForbiddenError](cause); ok && (refused.Flagged || r.answered) {
			return // it is about this record, and says nothing of the next
		}
		if r.failuresInRow++; r.failuresInRow == maxFailuresInRow {
			err = fmt.Errorf("stopped after %d calls in a row failed: %w", maxFailuresInRow, cause)
		}
	})
	return err
}

// DryRun gives show the first prompt for each record that Run would ask about. It sends nothing,
// and needs no endpoint. The summary has the calls that those prompts would take.
func DryRun(ctx context.Context, s *store.Store, selection store.Selection, options Options,
	show func(record *store.Record, prompt string),
) (summary Summary, err error) {
	selector := newSelector(s, options)
	open, err := selector.open(ctx, selection, &summary)
	if err != nil {
		return summary, err
	}
	for row := range open.Len() {
		next, err := selector.prepare(ctx, open.At(row))
		if err != nil {
			return summary, err
		}
		if next.skip == nil {
			next.skip = summary.countCall(selector.options.MaxCalls)
		}
		if next.skip != nil {
			summary.skip(next.skip, 1)
			continue
		}
		show(next.record, next.prompt)
	}
	return summary, nil
}
