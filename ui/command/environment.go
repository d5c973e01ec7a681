package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/safe"
)

const defaultStore = "seam.db"

// storePath returns the path of the store: --db, else SEAM_DB, else seam.db.
func storePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("db").Value.String(), os.Getenv("SEAM_DB"), defaultStore)
}

// openStore opens the store, which must exist, as SEAM_USER or else the login name.
func openStore(cmd *cobra.Command) (*store.Store, error) {
	return store.Open(cmd.Context(), storePath(cmd), store.CurrentUser())
}

// openOrCreateStore says so if a new store is not the one that lies beside the settings, in a folder above.
func openOrCreateStore(ctx context.Context, cmd *cobra.Command, configFile *config.File) (*store.Store, error) {
	path, above := storePath(cmd), filepath.Join(filepath.Dir(configFile.Path()), defaultStore)
	_, missing := os.Stat(path)
	if _, err := os.Stat(above); err == nil && missing != nil && path == defaultStore {
		remark(cmd, "This starts a new store here. For the one beside your settings, give --db %s.", safe.Line(above))
	}
	return store.OpenOrCreate(ctx, path, store.CurrentUser())
}

// withStore makes a command's RunE from a function that needs the store.
func withStore(run func(*cobra.Command, *store.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := openStore(cmd)
		if err != nil {
			return err
		}
		collectGarbageLessWithin(storeRoom)
		return run(cmd, s, args)
	}
}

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

// collectGarbageLessWithin is collectGarbageLess for work that writes the store often. Each opening leaves
// a pool of pages that outlives one collection, so without a limit the percentage would feed on itself.
func collectGarbageLessWithin(room int64) {
	collectGarbageLess()
	if os.Getenv("GOMEMLIMIT") == "" {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		limitMemory(2*int64(memory.HeapAlloc) + room)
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
