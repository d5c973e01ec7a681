// Package load judges the responses of an input and stores them, each once.
// It imports store and input, and no other operation.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/origin"
)

// Options say what to load and how to judge it.
type Options struct {
	// Path is a file, a folder, or "-" for Input.Stdin.
	Path string
	// Name, if set, names the batch in place of the path.
	Name    string
	Input   input.Options
	Profile store.Profile
	// Again loads input that was loaded before.
	Again bool
	// Progress, if not nil, is called often, in the caller's goroutine.
	Progress func(store.Progress)
}

// Summary is what one load did. After an error or a cancel, it covers what was stored.
type Summary struct {
	// Batch is 0 if nothing was loaded.
	Batch int `json:"batch,omitempty"`
	store.Counts
	// Skipped counts the responses that were already loaded.
	Skipped int `json:"skipped"`
	// Faults are the commonest first faults and doubts, named as "enum /currency".
	Faults []store.Count `json:"faults,omitempty"`
	// Untested counts, for each expression, the records in which it read a missing value.
	Untested []store.Count `json:"untested,omitempty"`
	// Remarks are whole sentences for the user: a skip, a changed file, a copy, unreadable lines.
	Remarks []string `json:"remarks,omitempty"`
}

// Run judges the responses of one input and stores them. It commits as it goes, each time with
// how far it has read, so the same call finishes a load that was cancelled or killed.
func Run(ctx context.Context, s *store.Store, options Options) (Summary, error) {
	judge, err := options.Profile.Compile()
	if err != nil {
		return Summary{}, err
	}
	if s.File().IsOwn(options.Path) {
		return Summary{}, fmt.Errorf("%s is the store itself, not an input", options.Path)
	}
	l := &loader{store: s, options: options, profile: options.Profile.ID()}
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		err = l.pass(ctx, judge)
	}
	return l.summary(ctx), err
}

// errOvertaken sends a load back to see how far another load of the same path has come.
var errOvertaken = errors.New("another load of this input is ahead")

// loader is one call of Run.
type loader struct {
	store   *store.Store
	options Options
	profile store.ProfileID
	in      *input.Input

	// origin is the path's row as this load last saw it. batch and event are 0 until they are known.
	origin       origin.Row
	batch, event int

	stored     int
	skipped    int
	remarks    []string
	unreadable []input.Problem
	// unlisted counts the unreadable places that are not in the list.
	unlisted int
}

// pass loads whatever of the input is not yet stored.
func (l *loader) pass(ctx context.Context, judge *engine.Engine) (err error) {
	if l.in, err = input.Open(l.options.Path, l.options.Input); err != nil {
		return err
	}
	if err := l.resume(ctx); err != nil {
		return err
	}
	w := newWriter(ctx, l)
	err = input.Judge(ctx, l.in, judge, l.prepare, w.take)
	// What was read is stored even after an error or a cancel: a pipe would not give it again.
	if err = cmp.Or(w.finish(), err); err != nil || l.in.Path == "" || l.event == 0 {
		return err
	}
	return l.store.View(ctx, func(t *store.Tx) error {
		if batch := origin.CopyOf(t.Tx, l.in.Path); batch != 0 {
			l.remark("%s has the same content as batch %d, which came from another path; it was loaded all the same", l.name(), batch)
		}
		return nil
	})
}

func (l *loader) name() string { return cmp.Or(l.options.Name, l.in.Name) }

func (l *loader) remark(format string, args ...any) {
	l.remarks = append(l.remarks, fmt.Sprintf(format, args...))
}

// resume skips what is already loaded, and chooses the batch for the rest.
func (l *loader) resume(ctx context.Context) error {
	if l.in.Path == "" {
		return nil
	}
	var marks []input.Mark
	var earlier []store.ProfileUse
	err := l.store.View(ctx, func(t *store.Tx) error {
		if l.origin = origin.Of(t.Tx, l.in.Path); !l.options.Again {
			marks, earlier = origin.Marks(t.Tx, l.in.Path), t.ProfilesOf(t.Index.LookUp(index.Batch(l.origin.Batch)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	resumed, err := l.in.Resume(marks)
	if err != nil {
		return err
	}
	l.remarks, l.skipped = nil, max(0, int(resumed.Skipped)-l.stored)
	otherProfile := slices.ContainsFunc(earlier, func(use store.ProfileUse) bool { return use.ID != l.profile })
	if l.batch == 0 && len(earlier) > 0 && !otherProfile && resumed.Changed == 0 {
		l.batch = l.origin.Batch
	}
	if l.skipped > 0 {
		l.remark("%s: skipped %s already loaded; --again forces a load", l.name(), store.Plural(l.skipped, "response"))
	}
	if l.skipped > 0 && otherProfile {
		l.remark("batch %d was judged under another schema or other settings; seam recheck --where batch:%[1]d --schema FILE judges it again", l.origin.Batch)
	}
	if resumed.Changed > 0 {
		l.remark("%s: %s changed since the last load, and so loaded again from the start; the earlier records stay", l.name(), store.Plural(resumed.Changed, "file"))
	}
	return nil
}

const (
	mostUnreadable   = 10
	mostLoadedFaults = 5
)

// count adds to a summary how the load's records stand at its end: under agree or unique, a later
// one may have moved an earlier. If the store cannot be read, that is left out.
func (l *loader) count(ctx context.Context, summary *Summary) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitGrace)
	defer cancel()
	_ = l.store.View(ctx, func(t *store.Tx) error {
		records := t.Index.LookUp(index.Event(l.event))
		summary.Counts = t.Counting()(records)
		for _, cause := range t.Index.GroupsWithin(filter.Cause, records) {
			kind, path := store.SplitCause(cause.Value)
			summary.Faults = append(summary.Faults, store.Count{Name: strings.TrimSpace(kind + " " + path), Count: index.Size(cause.Records)})
		}
		summary.Faults = store.CommonestFirst(summary.Faults)[:min(len(summary.Faults), mostLoadedFaults)]
		summary.Untested = t.Skipped(records)
		return nil
	})
}

func (l *loader) summary(ctx context.Context) Summary {
	summary := Summary{Skipped: l.skipped, Counts: store.Counts{Records: l.stored}}
	if summary.Records > 0 {
		summary.Batch = l.batch
		l.count(ctx, &summary)
	}

	for _, problem := range l.unreadable {
		l.remark("%s", problem)
	}
	if l.unlisted > 0 {
		l.remark("%d more could not be read; the filter fault:unreadable finds them all", l.unlisted)
	}
	if l.in != nil {
		l.remarks = append(l.remarks, l.in.Remarks()...)
	}
	summary.Remarks = l.remarks
	return summary
}
