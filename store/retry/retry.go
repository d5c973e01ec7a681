// Package retry asks a model to correct open records, and stores each answer as it arrives.
// It is the one operation behind seam retry and the console's key. Of the other operations, it imports only review.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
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
	// Recheck gives today's settings. A record that rules repair under them costs no call.
	Recheck  review.RecheckOptions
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
				done++
				if options.Progress != nil {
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
	last := unanswered
	defer r.update(func(s *Summary) { s.count(last) })
	for attempt, err := range next.Attempts(ctx, r.call, r.options.MaxAttempts) {
		if err != nil {
			return r.fail(ctx, number, err, last == unanswered)
		}
		last, err = r.keep(ctx, next.record, attempt)
		if err != nil {
			return err
		}
	}
	return nil
}

// call is the model, within the cap on calls.
func (r *run) call(ctx context.Context, prompt string) (reask.Answer, error) {
	var err error
	r.update(func(s *Summary) {
		err = context.Cause(ctx)
		if err == nil {
			err = s.countCall(r.options.MaxCalls)
		}
	})
	if err != nil {
		return reask.Answer{}, err
	}
	answer, err := r.model(provider.WithRepeatCheck(ctx, r.countRepeat), prompt)
	r.update(func(s *Summary) {
		s.InputTokens += answer.InputTokens
		s.OutputTokens += answer.OutputTokens
		if err == nil {
			r.failuresInRow = 0
			r.answered = true
		}
	})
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
func (r *run) keep(ctx context.Context, record *store.Record, attempt reask.Attempt) (outcome, error) {
	isApproved, err := r.log.Add(context.WithoutCancel(ctx), record, store.Attempt{
		Response: attempt.Response, Model: r.options.Endpoint.Model, Result: attempt.Result, Remark: attempt.Remark,
		InputTokens: attempt.InputTokens, OutputTokens: attempt.OutputTokens,
	}, attempt.Approved)
	switch {
	case err != nil:
		return unanswered, err
	case isApproved:
		return approved, nil
	case attempt.Result.Verdict != engine.Reject:
		return suggested, nil
	default:
		return rejected, nil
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
		s.Failed++
		if s.FirstFailure == "" {
			s.FirstFailure = fmt.Sprintf("record %d: %v", number, cause)
		}
		refused, isForbidden := errors.AsType[*provider.ForbiddenError](cause)
		if isForbidden && (refused.Flagged || r.answered) || errors.Is(cause, provider.ErrWindow) {
			return // it is about this record, and says nothing of the next
		}
		r.failuresInRow++
		if r.failuresInRow == maxFailuresInRow {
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

// Summary is what a run did.
type Summary struct {
	// Approved, Suggested and Rejected count the records that got an answer, by the last one.
	Approved  int `json:"approved"`
	Suggested int `json:"suggested"`
	Rejected  int `json:"rejected"`
	// Skipped counts the records that were not asked about, by the reason.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Calls counts requests, and Repeats those of them that sent a prompt again. Failed counts the prompts that got no answer.
	Calls        int `json:"calls"`
	Repeats      int `json:"repeats"`
	Failed       int `json:"failed"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`

	FirstFailure string `json:"first_failure,omitempty"`
}

// outcome is what came of the last answer for a record.
type outcome uint8

const (
	unanswered outcome = iota
	approved
	suggested
	rejected
)

func (s *Summary) count(last outcome) {
	switch last {
	case approved:
		s.Approved++
	case suggested:
		s.Suggested++
	case rejected:
		s.Rejected++
	}
}

func (s *Summary) skip(reason error, records int) {
	if records == 0 {
		return
	}
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	s.Skipped[reason.Error()] += records
}

func (s *Summary) countCall(maxCalls int) error {
	if s.Calls >= maxCalls {
		return errCallsUsed
	}
	s.Calls++
	return nil
}

// String gives the outcome and the cost in one line.
func (s Summary) String() string {
	calls := "calls"
	if s.Calls == 1 {
		calls = "call"
	}
	return fmt.Sprintf("%d approved, %d with a suggestion, %d still rejected; %d %s, %d tokens in, %d out",
		s.Approved, s.Suggested, s.Rejected, s.Calls, calls, s.InputTokens, s.OutputTokens)
}

// Remarks has a line each for the calls that failed and those that were repeats, and one for each reason for skipping records.
// They may quote a server.
func (s Summary) Remarks() (lines []string) {
	if s.Failed > 0 {
		lines = append(lines, fmt.Sprintf("%d failed, using up no attempt; %s", s.Failed, s.FirstFailure))
	}
	if s.Repeats > 0 {
		lines = append(lines, fmt.Sprintf("%d of the calls sent a prompt again, after a failure or to see if it was cut", s.Repeats))
	}
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		lines = append(lines, fmt.Sprintf("%d skipped: %s", s.Skipped[reason], reason))
	}
	return lines
}
