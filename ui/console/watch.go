package console

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/shell"
)

const watchInterval = 200 * time.Millisecond

// watcher notices what loads and other reviewers do to the store.
type watcher struct {
	// shown is the version of the store that the screen shows.
	shown atomic.Int64
	busy  bool
}

// watch posts a refresh whenever the store is newer than the screen, until ctx ends.
func (c *model) watch(ctx context.Context, post func(func())) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchInterval):
		}
		// An error is left for the next key to meet and report.
		c.shell.Unpaused(func() {
			if version, err := c.shell.Store.Version(ctx); err == nil && int64(version) != c.watcher.shown.Load() {
				post(c.refresh)
			}
		})
	}
}

// refresh reads beside the keys. Under a dialog, or if a key has come between, it changes only
// the header: the screen must not change under what the user is about to confirm.
func (c *model) refresh() {
	if c.watcher.busy || c.begin != nil || c.shell.Blocking() != nil {
		return
	}
	c.watcher.busy = true
	inputs, jobs, job := c.shell.Inputs, c.shell.JobsBegun(), c.read(c.current, func() {})
	if c.shell.Dialog != nil {
		job = nil
	}
	c.shell.Start("", func(work *shell.Task) (func(), error) {
		totals, err := c.figures(work)
		var show func()
		if err == nil && job != nil {
			show, _ = job(work)
		}
		return func() {
			c.watcher.busy = false
			if err == nil && (jobs == c.shell.JobsBegun() || totals.Records > c.shell.Counts.Records) {
				c.shell.Counts = totals
			}
			if show != nil && inputs == c.shell.Inputs && jobs == c.shell.JobsBegun() {
				show()
			}
		}, nil
	})
}

// read returns the job of reading the header and one screen, and then calling done. It leaves
// out whichever already shows the store's version.
func (c *model) read(index int, done func()) shell.Job {
	tab, totals := &c.tabs[index], c.shell.Counts
	readScreen, screenVersion, headerVersion := tab.Read(), tab.version, c.tabs[c.current].version
	return func(work *shell.Task) (func(), error) {
		version, err := c.shell.Store.Version(work)
		if err == nil && version != headerVersion {
			totals, err = c.figures(work)
		}
		show := func() {}
		if err == nil && version != screenVersion {
			show, err = readScreen(work)
		}
		if err != nil {
			return nil, err
		}
		return func() {
			c.shell.Counts, tab.version = totals, version
			c.watcher.shown.Store(int64(version))
			c.learner.notice(totals.Recent.Lesson)
			done()
			show()
		}, nil
	}
}

func (c *model) figures(ctx context.Context) (shell.Figures, error) {
	return store.Read(ctx, c.shell.Store, func(t *store.Tx) (shell.Figures, error) {
		return shell.Figures{Totals: t.Totals(t.All()), Recent: t.Recent()}, nil
	})
}
