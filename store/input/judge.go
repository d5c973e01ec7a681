package input

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input/paper"
)

const (
	// A chunk ends at whichever of these it reaches first, or when the input pauses.
	chunkBytes  = 128 << 10
	chunkPieces = 512
	// bytesInFlight bounds the input that is held at once, however large its pieces are.
	bytesInFlight = 64 << 20
)

// Chunk is a run of consecutive items.
type Chunk[T any] struct {
	// Out is what the caller made of the items.
	Out   T
	Items int
	// Unreadable lists the items in which no response was found. Each was judged, as a reject.
	Unreadable []Problem
	// Marks has one for the end of each line, row or reply, in order. See Input.Resume.
	Marks []Mark
	// Read is how many bytes of Input.Size have been read.
	Read int64
	// Idle means that a pipe or a followed file has nothing more for now.
	Idle bool
}

// Problem is a place in an input that could not be read.
type Problem struct {
	Name   string
	Line   int
	Reason string
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.Name, p.Line, p.Reason) }

// job is a chunk on its way through a worker.
type job[T any] struct {
	Chunk[T]
	batch  run
	weight int64
	notes  notes
	done   chan struct{}
}

// Judge reads and judges every response of an input.
//
// add runs in the workers, once for each item of a chunk in order, with that chunk's Out,
// which starts as the zero value. The item, the result and the result's slices are reused
// after it returns; strings are not. emit runs in the caller's goroutine, with the chunks in
// input order, but for a client's lone line. Judge returns the first error of emit, the input or the context; whatever
// came before an error in the input has been emitted.
func Judge[T any](ctx context.Context, in *Input, judge *engine.Engine,
	add func(out *T, item *Item, result *engine.Result), emit func(*Chunk[T]) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := runtime.GOMAXPROCS(0)
	p := &pipeline[T]{
		in:      in,
		waiting: make(chan *job[T], 4*workers),
		ordered: make(chan *job[T], 4*workers),
		budget:  semaphore.NewWeighted(bytesInFlight),
	}
	if in.options.Sources != "" {
		folder, err := paper.Open(in.options.Sources)
		if err != nil {
			return err
		}
		defer folder.Close() //nolint:errcheck // it is only read
		p.folder = folder
		p.ticketed = sync.OnceValues(func() (map[string]string, error) { return byTicket(ctx, folder) })
	}
	if in.options.Fields.Client != "" && in.mayPause() {
		work := p.newWorker(ctx, judge, add)
		p.answer = func(next *job[T]) error {
			work(next)
			return p.finish(next, emit)
		}
	}
	// Nothing waits for this goroutine, since a read from a pipe cannot be interrupted.
	go p.split(ctx)
	for range workers {
		go p.work(ctx, p.newWorker(ctx, judge, add))
	}
	return p.collect(ctx, emit)
}

type pipeline[T any] struct {
	in *Input
	// folder is that of Options.Sources, or nil.
	folder *paper.Folder
	// ticketed gives the names of the folder's documents by their tickets.
	ticketed func() (map[string]string, error)
	// Each job goes into both queues: workers take it from one, and its turn comes in the other.
	waiting, ordered chan *job[T]
	budget           *semaphore.Weighted
	err              error // of the input; set before ordered is closed
	// answer, if not nil, does all for a lone line, since waking two more threads takes longer than judging it.
	answer func(*job[T]) error
}

func (p *pipeline[T]) split(ctx context.Context) {
	defer close(p.ordered)
	p.err = p.in.split(ctx, maxPieceBytes, func(batch run) error {
		next := &job[T]{batch: batch, weight: min(int64(batch.bytes), bytesInFlight), done: make(chan struct{})}
		next.Read = batch.read
		if p.answer != nil && len(batch.pieces) == 1 && p.budget.TryAcquire(bytesInFlight) { // so nothing is ahead of it
			next.weight = bytesInFlight
			return p.answer(next)
		}
		if err := p.budget.Acquire(ctx, next.weight); err != nil {
			return err
		}
		for _, queue := range []chan *job[T]{p.ordered, p.waiting} {
			select {
			case queue <- next:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
}

func (p *pipeline[T]) work(ctx context.Context, do func(*job[T])) {
	for {
		select {
		case next := <-p.waiting:
			do(next)
			close(next.done)
		case <-ctx.Done():
			return
		}
		// The collector gets its turn only when a goroutine yields, and all run slower until it is done.
		runtime.Gosched()
	}
}

// newWorker returns a function that decodes and judges one job after another, in the same memory.
func (p *pipeline[T]) newWorker(ctx context.Context, judging *engine.Engine, add func(*T, *Item, *engine.Result)) func(*job[T]) {
	judge, decoder := judging.NewWorker(), newItemDecoder(&p.in.options, judging.Schema().Root())
	documents := documentSupply{folder: p.folder, input: filepath.Base(p.in.Name), notes: &decoder.notes}
	var result engine.Result
	return func(next *job[T]) {
		for i := range next.batch.pieces {
			piece := &next.batch.pieces[i]
			items := decoder.decode(piece)
			for j := range items {
				item := &items[j]
				p.resolveTicket(item, &decoder.notes)
				if item.Response.Stop == engine.StopUnreadable {
					next.Unreadable = append(next.Unreadable, Problem{p.in.nameOf(item.File), item.Line, item.Response.Detail})
				}
				documents.supply(ctx, item)
				if item.Source == "" && p.in.options.Source != "" {
					item.Source, item.Response.NoSource = p.in.options.Source, ""
				}
				response := item.Response
				response.Source = item.Source
				result = judge.Judge(response)
				decoder.notes.passed = decoder.notes.passed || result.Verdict != engine.Reject
				add(&next.Out, item, &result)
			}
			next.Items += len(items)
			if p.in.resumed != nil && len(items) > 0 {
				next.Marks = append(slices.Grow(next.Marks, len(next.batch.pieces)-i), markAfter(piece, len(items)))
			}
		}
		next.notes, decoder.notes = decoder.notes, notes{}
	}
}

func (p *pipeline[T]) collect(ctx context.Context, emit func(*Chunk[T]) error) error {
	for {
		var next *job[T]
		select {
		case next = <-p.ordered:
		case <-ctx.Done():
			return ctx.Err()
		}
		if next == nil {
			return p.err
		}
		select {
		case <-next.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		// A worker that was interrupted has not read its documents, and that is no fault of theirs.
		if p.folder != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := p.finish(next, emit); err != nil {
			return err
		}
	}
}

// finish counts and emits a job whose turn has come.
func (p *pipeline[T]) finish(next *job[T], emit func(*Chunk[T]) error) error {
	if p.isAmbiguousThroughout(next) {
		return cannotRead(p.in.Name, next.notes.ambiguous)
	}
	if p.in.tally.items == 0 && 2*next.notes.fileNames > next.Items && p.in.options.Source == "" && p.in.options.Fields.Client == "" {
		return cannotRead(p.in.Name, errFileNames(next.notes.fileName))
	}
	next.batch.recycle()
	p.in.countOn(next.Marks)
	p.in.tally.add(next.Items, len(next.Unreadable), next.notes)
	next.Idle = p.in.mayPause() && len(p.ordered) == 0
	if err := emit(&next.Chunk); err != nil {
		return err
	}
	p.budget.Release(next.weight)
	return nil
}

// isAmbiguousThroughout reports whether a file's first rows mostly leave the response in doubt. The rest will
// too, and the few that do not may give the wrong column. A pipe still gets an answer for each line.
func (p *pipeline[T]) isAmbiguousThroughout(first *job[T]) bool {
	return p.in.tally.items == 0 && first.notes.ambiguous != nil && 2*len(first.Unreadable) >= first.Items && !p.in.mayPause()
}
