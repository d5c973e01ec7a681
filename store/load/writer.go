package load

import (
	"context"
	"time"

	"github.com/seam/seam/store"
)

// A load commits at whichever of these comes first. Larger transactions cost less for each
// record, and keep a console waiting longer.
const (
	commitRecords  = 8192
	commitBytes    = 4 << 20
	commitInterval = 250 * time.Millisecond
	// commitGrace is how long a cancelled load waits for the lock, to store what it has read.
	commitGrace = 5 * time.Second
)

// writer gathers chunks into transactions. One is written while the next is gathered.
type writer struct {
	loader *loader
	// ctx outlasts a cancel for a while, and learning does not.
	ctx, learning context.Context
	release       func()

	pending        []*judgedChunk
	records, bytes int
	since          time.Time
	progress       store.Progress

	// writing gives the outcome of the transaction that is under way, if any.
	writing chan error
	err     error
}

func newWriter(ctx context.Context, l *loader) *writer {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(commitGrace, cancel) })
	return &writer{
		loader: l, ctx: lasting, learning: ctx, release: func() { stop(); cancel() },
		since: time.Now(), progress: store.Progress{Total: l.in.Size, Records: l.stored},
	}
}

func (w *writer) take(chunk *judgedChunk) error {
	w.pending = append(w.pending, chunk)
	w.records, w.bytes = w.records+chunk.Items, w.bytes+chunk.Out.Size()
	if chunk.Idle || w.records >= commitRecords || w.bytes >= commitBytes || time.Since(w.since) >= commitInterval {
		w.flush()
	}
	if chunk.Idle {
		w.wait() // the next chunk may be long in coming, and a failure must not wait for it
	}
	// Only a followed file has no end at which to learn. A pipe's pauses must not decide what is learned from it.
	if chunk.Idle && w.err == nil && w.loader.options.Input.Follow {
		w.err = w.loader.learn(w.learning, true)
	}
	w.progress.Done, w.progress.Records = chunk.Read, w.progress.Records+chunk.Items
	if report := w.loader.options.Progress; report != nil {
		report(w.progress)
	}
	return w.err
}

func (w *writer) wait() {
	if w.writing != nil {
		w.err, w.writing = <-w.writing, nil
	}
}

func (w *writer) flush() {
	if w.wait(); w.err != nil || len(w.pending) == 0 {
		return
	}
	chunks, writing := w.pending, make(chan error, 1)
	w.pending, w.records, w.bytes, w.since, w.writing = nil, 0, 0, time.Now(), writing
	go func() { writing <- w.loader.commit(w.ctx, chunks) }()
}

func (w *writer) finish() error {
	defer w.release()
	w.flush()
	w.wait()
	return w.err
}
