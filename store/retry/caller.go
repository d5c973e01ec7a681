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

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
)

// The defaults of Options.
const (
	DefaultConcurrency = 4
	DefaultMaxCalls    = 1000
	DefaultMaxAnswers  = 2
)

// maxFailuresInRow ends a run against a server that is down, which would else fail on every record.
const maxFailuresInRow = 10

// Options shape a run. A zero number means its default.
type Options struct {
	Endpoint provider.Endpoint
	// MaxAttempts is for each record, counted across runs.
	MaxAttempts int
	// MaxAnswers is for each document that Ask asks about, counted across runs and with the first.
	MaxAnswers  int
	MaxCalls    int
	Concurrency int
	// Recheck gives today's settings. A record that rules repair under them costs no call.
	Recheck  review.RecheckOptions
	Progress func(store.Progress)
}

func (o Options) withDefaults() Options {
	o.MaxAttempts, o.MaxAnswers = cmp.Or(o.MaxAttempts, reask.DefaultAttempts), cmp.Or(o.MaxAnswers, DefaultMaxAnswers)
	o.MaxCalls, o.Concurrency = cmp.Or(o.MaxCalls, DefaultMaxCalls), cmp.Or(o.Concurrency, DefaultConcurrency)
	return o
}

var errCallsUsed = errors.New("the cap on calls was reached: run the same command again to go on")

// caller makes the calls of one run, within its caps.
type caller struct {
	client                *provider.Client
	maxCalls, concurrency int
	progress              func(store.Progress)

	mu            sync.Mutex
	tally         *Tally
	failuresInRow int
	// answered means that some call has had an answer, so the key is good.
	answered bool
}

func newCaller(options Options, tally *Tally) (*caller, error) {
	options = options.withDefaults()
	client, err := provider.NewClient(options.Endpoint)
	return &caller{client: client, maxCalls: options.MaxCalls, concurrency: options.Concurrency, progress: options.Progress, tally: tally}, err
}

// forEach does count tasks, several at once, until one fails or ctx ends.
func (c *caller) forEach(ctx context.Context, count int, task func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.concurrency)
	done := 0
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error {
			err := task(running, i)
			c.update(func(*Tally) {
				done++
				if c.progress != nil {
					c.progress(store.Progress{Done: int64(done), Total: int64(count), Records: done})
				}
			})
			return err
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

func (c *caller) update(change func(*Tally)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(c.tally)
}

// call is the model, within the cap on calls.
func (c *caller) call(ctx context.Context, q reask.Question) (reask.Answer, error) {
	var err error
	c.update(func(s *Tally) {
		err = context.Cause(ctx)
		if err == nil {
			err = s.countCall(c.maxCalls)
		}
	})
	if err != nil {
		return reask.Answer{}, err
	}
	answer, err := c.client.Ask(provider.WithRepeatCheck(ctx, c.countRepeat), q)
	c.update(func(s *Tally) {
		s.InputTokens += answer.InputTokens
		s.OutputTokens += answer.OutputTokens
		if err == nil {
			c.failuresInRow = 0
			c.answered = true
		}
	})
	return answer, err
}

// countRepeat counts a request that is about to be sent again, within the cap on calls.
func (c *caller) countRepeat() (err error) {
	c.update(func(s *Tally) {
		if s.countCall(c.maxCalls) != nil {
			err = errors.New("the cap on calls leaves none to send it again")
			return
		}
		s.Repeats++
	})
	return err
}

// fail notes a call that gave no answer, and returns an error if the run must end.
func (c *caller) fail(ctx context.Context, subject string, cause error, isFirstCall bool) (err error) {
	if _, stops := errors.AsType[*provider.StopError](cause); stops || ctx.Err() != nil {
		return cause
	}
	c.update(func(s *Tally) {
		if errors.Is(cause, errCallsUsed) {
			if isFirstCall {
				s.skip(cause, 1)
			}
			return
		}
		s.Failed++
		if s.FirstFailure == "" {
			s.FirstFailure = fmt.Sprintf("%s: %v", subject, cause)
		}
		refused, isForbidden := errors.AsType[*provider.ForbiddenError](cause)
		if isForbidden && (refused.Flagged || c.answered) || errors.Is(cause, provider.ErrWindow) {
			return // it is about this record, and says nothing of the next
		}
		c.failuresInRow++
		if c.failuresInRow == maxFailuresInRow {
			err = fmt.Errorf("stopped after %d calls in a row failed: %w", maxFailuresInRow, cause)
		}
	})
	return err
}

// Tally is what a run cost, and what it left undone.
type Tally struct {
	// Skipped counts what was not asked about, by the reason.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Calls counts requests, and Repeats those of them that sent a prompt again. Failed counts the prompts that got no answer.
	Calls        int `json:"calls"`
	Repeats      int `json:"repeats"`
	Failed       int `json:"failed"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`

	FirstFailure string `json:"first_failure,omitempty"`
}

func (s *Tally) skip(reason error, records int) {
	if records == 0 {
		return
	}
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	s.Skipped[reason.Error()] += records
}

func (s *Tally) countCall(maxCalls int) error {
	if s.Calls >= maxCalls {
		return errCallsUsed
	}
	s.Calls++
	return nil
}

// Cost gives the calls and tokens in a few words.
func (s Tally) Cost() string {
	return fmt.Sprintf("%s, %d tokens in, %d out", store.Plural(s.Calls, "call"), s.InputTokens, s.OutputTokens)
}

// Remarks has a line each for the calls that failed and those that were repeats, and one for each reason for skipping records.
// They may quote a server.
func (s Tally) Remarks() (lines []string) {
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
