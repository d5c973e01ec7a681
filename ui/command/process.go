package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
)

// interruptible returns a context that Ctrl-C, kill or the closing of the terminal ends.
// A second Ctrl-C ends the process.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := untilTerminated(cmd, os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// untilTerminated returns a context that kill, the closing of the terminal or one of signals ends.
func untilTerminated(cmd *cobra.Command, signals ...os.Signal) (context.Context, context.CancelFunc) {
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(cmd.Context(), append(signals, syscall.SIGTERM)...)
}

func readsTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// terminalWidth returns the columns of w, or 0 if it is not a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(file.Fd()) {
		return 0
	}
	width, _, _ := term.GetSize(file.Fd())
	return cmp.Or(width, 80)
}

// collectGarbageLess trades a few megabytes for time. Judging keeps almost nothing alive, so
// by default the collector would run after every few hundred responses.
func collectGarbageLess() (undo func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(before) }
}

// storeRoom is the heap within which work on the store is kept.
const storeRoom = 180 << 20

// collectGarbageForStore is collectGarbageLess for work that writes the store often. Each opening leaves
// a pool of pages that outlives one collection, so without a limit the percentage would feed on itself.
func collectGarbageForStore() {
	collectGarbageLess()
	if os.Getenv("GOMEMLIMIT") == "" {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		limitMemory(2*int64(memory.HeapAlloc) + storeRoom)
	}
}

// limitMemory sets the limit again after each collection, to least or to twice what is alive.
// Under a fixed one, a step that must hold more would do little but collect.
func limitMemory(least int64) {
	const outsideHeap = 32 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, 2*int64(live[0].Value.Uint64())+outsideHeap))
	runtime.AddCleanup(new(*byte), limitMemory, least)
}
