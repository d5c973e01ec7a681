// Package retry asks a model again, and stores each answer as it arrives: Run for a correction of each open record,
// and Ask for an independent answer for each document. Of the other operations, it imports only review, load and learn.
package retry

import (
	"context"
	"fmt"
	"strconv"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/store"
)

// run is the state of one Run.
type run struct {
	*selector
	*caller
	log *Log
	// summary is guarded by the caller's lock.
	summary Summary
}

// Run asks about the open records in a selection. Once ctx ends, it keeps the answers that have
// arrived and returns. The summary is right even with an error.
func Run(ctx context.Context, s *store.Store, selection store.Selection, options Options) (_ Summary, err error) {
	r := &run{selector: newSelector(s, options), log: NewLog(s, options.Endpoint.Model)}
	r.caller, err = newCaller(options, &r.summary.Tally)
	if err != nil {
		return Summary{}, err
	}
	open, err := r.open(ctx, selection, &r.summary)
	if err == nil {
		err = r.forEach(ctx, open.Len(), func(ctx context.Context, row int) error { return r.correct(ctx, open.At(row)) })
	}
	return r.summary, err
}

// correct takes one record as far as it will go. Its error ends the run.
func (r *run) correct(ctx context.Context, number int) error {
	next, err := r.prepare(ctx, number)
	if err != nil {
		return err
	}
	if next.skip != nil {
		r.update(func(s *Tally) { s.skip(next.skip, 1) })
		return nil
	}
	last := unanswered
	defer r.update(func(*Tally) { r.summary.count(last) })
	model := func(ctx context.Context, prompt string) (reask.Answer, error) {
		return r.call(ctx, reask.NewQuestion(next.Engine.Schema(), prompt))
	}
	for attempt, err := range next.Attempts(ctx, model, r.options.MaxAttempts) {
		if err != nil {
			return r.fail(ctx, "record "+strconv.Itoa(number), err, last == unanswered)
		}
		last, err = r.keep(ctx, next.record, attempt)
		if err != nil {
			return err
		}
	}
	return nil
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
	Tally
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

// String gives the outcome and the cost in one line.
func (s Summary) String() string {
	return fmt.Sprintf("%d approved, %d with a suggestion, %d still rejected; %s", s.Approved, s.Suggested, s.Rejected, s.Cost())
}
