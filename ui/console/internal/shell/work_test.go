package shell_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/seam/seam/ui/console/internal/shell"
)

// loop stands in for the drawing loop.
type loop chan func()

func newShell(t *testing.T) (*shell.Shell, loop) {
	t.Helper()
	posted := make(loop)
	return shell.New(t.Context(), nil, nil, nil, func(call func()) { posted <- call }), posted
}

func (l loop) runUntil(isDone func() bool) {
	for !isDone() {
		(<-l)()
	}
}

func TestDo_RunsJobsInTurnAndThenWhatWaitedForThem(t *testing.T) {
	sh, loop := newShell(t)
	var order []string
	job := func(name string, then func()) shell.Job {
		return func(*shell.Task) (func(), error) {
			return func() {
				order = append(order, name)
				then()
			}, nil
		}
	}
	sh.Do("", job("first", func() { sh.Do("", job("begun by the first", func() {})) }))
	sh.WhenIdle(func() { order = append(order, "idle") })
	sh.Do("", job("second", func() {}))
	loop.runUntil(func() bool { return sh.Blocking() == nil })
	if got := strings.Join(order, ", "); got != "first, second, begun by the first, idle" {
		t.Errorf("the order is %s", got)
	}
}

func TestStart_HoldsNoKeyAndIsSilentOnlyIfCancelled(t *testing.T) {
	sh, loop := newShell(t)
	task := sh.Start("Sorting", func(work *shell.Task) (func(), error) {
		<-work.Done()
		return nil, work.Err()
	})
	if sh.Blocking() != nil || sh.Beside() != task {
		t.Errorf("keys wait for %v, beside %v", sh.Blocking(), sh.Beside())
	}
	task.Cancel()
	(<-loop)()
	if sh.Notice != nil {
		t.Errorf("a cancelled job says %q", sh.Notice)
	}
	sh.Start("Exporting", func(*shell.Task) (func(), error) { return nil, errors.New("the disk is full") })
	loop.runUntil(func() bool { return sh.Beside() == nil })
	if got := sh.Notice.String(); got != "✗ The disk is full" {
		t.Errorf("a failed job says %q", got)
	}
}
