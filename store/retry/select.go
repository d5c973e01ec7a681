package retry

import (
	"context"
	"errors"
	"sync"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
)

// The reasons for skipping a record, beside those of package reask.
var (
	errNotOpen    = errors.New("only open records are retried")
	errRepairable = errors.New("rules can now repair the response, at no cost: run seam recheck")
)

// selector decides which records are worth a call.
type selector struct {
	store   *store.Store
	options Options
	// engines holds the engine with today's settings, by the engine with the stored ones.
	engines sync.Map
}

func newSelector(s *store.Store, options Options) *selector {
	return &selector{store: s, options: options.withDefaults()}
}

// open returns the open records of a selection, and counts the others as skipped.
func (s *selector) open(ctx context.Context, selection store.Selection, summary *Summary) (store.Selection, error) {
	open, err := s.store.Select(ctx, filter.Where("state", string(store.StateOpen)))
	if err != nil {
		return open, err
	}
	closed := selection.Without(open)
	summary.skip(errNotOpen, closed.Len())
	return selection.Without(closed), nil
}

// candidate is a record with either its next prompt or the reason for skipping it.
type candidate struct {
	reask.Case
	record *store.Record
	prompt string
	skip   error
}

// prepare reads a record just before its turn, since a reviewer may have dealt with it meanwhile.
func (s *selector) prepare(ctx context.Context, number int) (candidate, error) {
	record, err := s.store.Record(ctx, number)
	if err != nil {
		return candidate{}, err
	}
	if record.State != store.StateOpen {
		return candidate{skip: errNotOpen}, nil
	}
	stored, err := s.store.Engine(ctx, record)
	if err != nil {
		return candidate{}, err
	}
	next := candidate{Case: reask.NewCase(stored, record.Source, record.Response, record.Result), record: record}
	next.Doubts = record.Doubts
	if record.Edit != nil {
		next.Response, next.Reading, next.Faults = engine.Response{Text: string(record.Edit)}, record.Edit, record.Faults
	}
	for _, attempt := range record.Attempts {
		next.Earlier = append(next.Earlier, attempt.Response)
	}
	next.prompt, next.skip = next.Prompt(s.options.MaxAttempts)
	if next.prompt != "" && record.Edit == nil && record.Result.NeedsPerson() {
		current, err := s.current(ctx, record, stored)
		if err != nil {
			return candidate{}, err
		}
		result := current.Judge(record.Response)
		if result.Verdict != engine.Reject && (record.Result.Verdict == engine.Reject || len(result.Doubts) == 0) && !result.Unrelated {
			next.skip = errRepairable
		}
	}
	return next, nil
}

// current returns the engine that a recheck would use for a record.
func (s *selector) current(ctx context.Context, record *store.Record, stored *engine.Engine) (*engine.Engine, error) {
	if current, ok := s.engines.Load(stored); ok {
		return current.(*engine.Engine), nil
	}
	profile, err := review.Renewed(ctx, s.store, record.Judgement().Profile, s.options.Recheck)
	if err != nil {
		return nil, err
	}
	current, err := engine.New(stored.Schema(), profile.Settings)
	if err == nil {
		s.engines.Store(stored, current)
	}
	return current, err
}
