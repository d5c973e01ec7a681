package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	gateSuffix  = ".gate"
	lockSuffix  = ".lock"
	lockPoll    = time.Millisecond
	lockTimeout = 2 * time.Minute
)

// lock waits for its turn at the store. Whoever waits for the lock holds the gate, so that
// neither a loader that reopens at once nor overlapping readers can starve the others.
func (f file) lock(ctx context.Context, exclusive bool) (unlock func(), err error) {
	patience, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()

	// A handle grants a lock that it already holds, so each caller needs its own.
	gate := flock.New(f.path+gateSuffix, flock.SetPermissions(ownerOnly))
	lock := flock.New(f.path+lockSuffix, flock.SetPermissions(ownerOnly))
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
		return nil, fmt.Errorf("another process has held %s for %v: let it finish or stop it, and try again", f.name, lockTimeout)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("cannot make the store %s: there is no folder %s", f.name, filepath.Dir(f.name))
	case !exclusive && isForbidden(err):
		// The folder is read-only. bbolt's own lock still keeps reading safe, if not fair.
		return func() {}, nil
	default:
		return nil, f.explain(err)
	}
}
