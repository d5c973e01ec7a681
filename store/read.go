package store

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"
)

// Long reads are cut into chunks, so that memory stays flat and writers get their turn.
const (
	chunkRecords = 2048
	chunkBytes   = 4 << 20
)

// chunkReader reads the next few of some records, as they were at a version of the store.
type chunkReader[T any] = func(t *Tx, numbers roaring.IntIterable, version int) ([]T, error)

// readAhead gives read one transaction per chunk. The next chunk is read while the caller works on the last.
func readAhead[T any](ctx context.Context, s *Store, selection Selection, version int, read chunkReader[T]) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var reader sync.WaitGroup
		defer reader.Wait()
		defer cancel()

		numbers := selection.Bitmap().Iterator()
		var next []T
		var err error
		readNext := func() {
			next, err = Read(ctx, s, func(t *Tx) ([]T, error) { return read(t, numbers, version) })
		}
		for readNext(); err == nil; reader.Wait() {
			chunk, more := next, numbers.HasNext()
			if more {
				reader.Go(readNext)
			}
			if !yield(chunk, nil) || !more {
				return
			}
		}
		yield(nil, err)
	}
}

// chunk reads the next records of numbers. It passes over those that have been purged, and overwrites those in spare.
func (t *Tx) chunk(numbers roaring.IntIterable, version int, wanted extent, spare []*Record) (chunk []*Record, _ error) {
	seen := min(version, t.Version())
	for size := 0; numbers.HasNext() && len(chunk) < chunkRecords && size < chunkBytes; {
		if len(spare) == len(chunk) {
			spare = append(spare, new(Record))
		}
		r := spare[len(chunk)]
		_, err := t.readRecord(r, int(numbers.Next()), version, wanted)
		if errors.Is(err, ErrNoRecord) {
			continue
		} else if err != nil {
			return nil, err
		}
		r.seen = seen
		chunk, size = spare[:len(chunk)+1], size+r.textSize()
	}
	return chunk, nil
}

// inParallel calls work for each index below count, on every core.
func inParallel(ctx context.Context, count int, work func(i int) error) error {
	const stride = 16
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), (count+stride-1)/stride) {
		group.Go(func() error {
			for ctx.Err() == nil {
				end := int(taken.Add(stride))
				for i := end - stride; i < min(end, count); i++ {
					if err := work(i); err != nil {
						return err
					}
				}
				if end >= count {
					return nil
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// Records reads a selection in load order, in constant memory. No lock waits for the loop's body.
func (s *Store) Records(ctx context.Context, selection Selection) iter.Seq2[*Record, error] {
	return s.RecordsAt(ctx, selection, Latest)
}

// RecordsAt is Records as they were at a version of the store.
func (s *Store) RecordsAt(ctx context.Context, selection Selection, version int) iter.Seq2[*Record, error] {
	return replayed(ctx, readAhead(ctx, s, selection, version, func(t *Tx, numbers roaring.IntIterable, version int) ([]*Record, error) {
		return t.chunk(numbers, version, wholeRecord, nil)
	}))
}

// Skim is RecordsAt for a pass that needs no Source and keeps no record, as it uses their memory again.
func (s *Store) Skim(ctx context.Context, selection Selection, version int) iter.Seq2[*Record, error] {
	return replayed(ctx, readAhead(ctx, s, selection, version, reusingRecords(withoutSource)))
}

// reusingRecords is for readAhead, where the caller keeps no record: each chunk overwrites the last but one.
func reusingRecords(wanted extent) chunkReader[*Record] {
	var inUse, spare []*Record
	return func(t *Tx, numbers roaring.IntIterable, version int) ([]*Record, error) {
		chunk, err := t.chunk(numbers, version, wanted, spare)
		inUse, spare = chunk, inUse
		return chunk, err
	}
}

func replayed(ctx context.Context, chunks iter.Seq2[[]*Record, error]) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for chunk, err := range chunks {
			if err == nil {
				err = inParallel(ctx, len(chunk), func(i int) error { return chunk[i].Replay() })
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, r := range chunk {
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

// Value is a record's value, with as little else as it takes to sort or count it.
type Value struct {
	Number    int
	ID, Model string
	Profile   ProfileID
	// JSON is Record.Value, perhaps with white space, or "" if there is none.
	JSON string
}

// Values is RecordsAt for a pass that needs only the values, in about half the time. It yields them a chunk at a time.
func (s *Store) Values(ctx context.Context, selection Selection, version int) iter.Seq2[[]Value, error] {
	return readAhead(ctx, s, selection, version, (*Tx).values)
}

// values reads those of the next records of numbers. It passes over records that have been purged.
func (t *Tx) values(numbers roaring.IntIterable, version int) (values []Value, _ error) {
	// A chunk's work is short, so that a sort shows its first rows at once, and stops at once.
	const most = chunkRecords / 2
	r := new(Record)
	values = make([]Value, 0, most)
	for size := 0; numbers.HasNext() && len(values) < most && size < chunkBytes; {
		_, err := t.readRecord(r, int(numbers.Next()), version, withoutSource)
		if errors.Is(err, ErrNoRecord) {
			continue
		} else if err != nil {
			return nil, err
		}
		text, err := r.valueText()
		if err != nil {
			return nil, err
		}
		values, size = append(values, Value{r.Number, r.ID, r.Model, r.Judgement().Profile, text}), size+r.textSize()
	}
	return values, nil
}
