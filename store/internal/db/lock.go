package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/seam/seam/schemas/safefile"
)

const (
	gateSuffix   = ".gate"
	lockSuffix   = ".lock"
	exportSuffix = ".export"
	lockPoll     = time.Millisecond
	noticeAfter  = time.Second
	lockTimeout  = 2 * time.Minute
)

type waitNoticeKey struct{}

// WithWaitNotice returns a context under which a call that has waited a second for its turn
// calls notify, in another goroutine, with the store's name. A nil notify turns that off.
func WithWaitNotice(ctx context.Context, notify func(name string)) context.Context {
	return context.WithValue(ctx, waitNoticeKey{}, notify)
}

func (f File) noticeWait(ctx context.Context) (stop func() bool) {
	notify, _ := ctx.Value(waitNoticeKey{}).(func(string))
	return time.AfterFunc(noticeAfter, func() {
		if notify != nil {
			notify(f.Name)
		}
	}).Stop
}

// lockFile makes a lock file that whoever can use the store can use.
func (f File) lockFile(suffix string) *flock.Flock {
	safefile.TouchLike(f.Path+suffix, f.Path)
	return flock.New(f.Path+suffix, flock.SetPermissions(ownerOnly))
}

// LockExports waits, for as long as it takes, until no other process holds this lock. It keeps no transaction waiting.
func (f File) LockExports(ctx context.Context) (unlock func(), _ error) {
	defer f.noticeWait(ctx)()
	lock := f.lockFile(exportSuffix)
	if _, err := lock.TryLockContext(ctx, 10*lockPoll); err != nil {
		return nil, f.explain(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// lock waits for its turn at the store. Whoever waits for the lock holds the gate, so that
// neither a loader that reopens at once nor overlapping readers can starve the others.
func (f File) lock(ctx context.Context, exclusive bool) (unlock func(), err error) {
	patience, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()

	defer f.noticeWait(ctx)()

	// A handle grants a lock that it already holds, so each caller needs its own.
	gate := f.lockFile(gateSuffix)
	lock := f.lockFile(lockSuffix)
	take := lock.TryRLockContext
	if exclusive {
		take = lock.TryLockContext
	}
	if _, err = gate.TryLockContext(patience, lockPoll); err == nil {
		_, err = take(patience, lockPoll)
		_ = gate.Unlock() // closing the descriptor releases it in any case
	}

	switch {
	case err == nil:
		return func() { _ = lock.Unlock() }, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another process has held %s for %v: let it finish or stop it, and try again", f.Name, lockTimeout)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("cannot make the store %s: there is no folder %s", f.Name, filepath.Dir(f.Name))
	case !exclusive && isForbidden(err):
		// The folder is read-only. bbolt's own lock still keeps reading safe, if not fair.
		return func() {}, nil
	default:
		return nil, f.explain(err)
	}
}
