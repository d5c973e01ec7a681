package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
)

// LoadOptions say what to load and how to judge it.
type LoadOptions struct {
	// Path is a file, a folder, or "-" for Input.Stdin.
	Path string
	// Name, if set, names the batch in place of the path.
	Name    string
	Input   input.Options
	Profile Profile
	// Again loads input that was loaded before.
	Again bool
	// Progress, if not nil, is called often, in the caller's goroutine.
	Progress func(Progress)
}

// LoadSummary is what one load did. After an error or a cancel, it covers what was stored.
type LoadSummary struct {
	// Batch is 0 if nothing was loaded.
	Batch int `json:"batch,omitempty"`
	Counts
	// Skipped counts the responses that were already loaded.
	Skipped int `json:"skipped"`
	// Faults are the commonest first faults, named as "enum /currency".
	Faults []Count `json:"faults,omitempty"`
	// Remarks are whole sentences for the user: a skip, a changed file, a copy, unreadable lines.
	Remarks []string `json:"remarks,omitempty"`
}

// Load judges the responses of one input and stores them. It commits as it goes, each time with
// how far it has read, so the same call finishes a load that was cancelled or killed.
func (s *Store) Load(ctx context.Context, options LoadOptions) (LoadSummary, error) {
	judge, err := options.Profile.compile()
	if err != nil {
		return LoadSummary{}, err
	}
	if s.file.isOwn(options.Path) {
		return LoadSummary{}, fmt.Errorf("%s is the store itself, not an input", options.Path)
	}
	l := &loader{store: s, options: options, profile: options.Profile.id(), tally: map[term]int{}}
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		err = l.pass(ctx, judge)
	}
	return l.summary(), err
}

// errOvertaken sends a load back to see how far another load of the same path has come.
var errOvertaken = errors.New("another load of this input is ahead")

// loader is one call of Load.
type loader struct {
	store   *Store
	options LoadOptions
	profile profileID
	in      *input.Input

	// origin is the path's row as this load last saw it. batch and event are 0 until they are known.
	origin       originRow
	batch, event int

	// tally counts the stored records by verdict, state and cause.
	tally      map[term]int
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
	w := newLoadWriter(ctx, l)
	err = input.Judge(ctx, l.in, judge, l.prepare, w.take)
	// What was read is stored even after an error or a cancel: a pipe would not give it again.
	if err = cmp.Or(w.finish(), err); err != nil || l.in.Path == "" || l.event == 0 {
		return err
	}
	return l.store.file.view(ctx, func(t *txn) error {
		if batch := t.copyOf(l.in.Path); batch != 0 {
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
	var earlier []profileUse
	err := l.store.file.view(ctx, func(t *txn) error {
		if l.origin = t.origin(l.in.Path); !l.options.Again {
			marks, earlier = t.marks(l.in.Path), t.profilesOf(t.lookUp(batchTerm(l.origin.Batch)))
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
	l.remarks, l.skipped = nil, max(0, int(resumed.Skipped)-l.tally[termAll])
	otherProfile := slices.ContainsFunc(earlier, func(use profileUse) bool { return use.id != l.profile })
	if l.batch == 0 && len(earlier) > 0 && !otherProfile && resumed.Changed == 0 {
		l.batch = l.origin.Batch
	}
	if l.skipped > 0 {
		l.remark("%s: skipped %s already loaded; --again forces a load", l.name(), plural(l.skipped, "response"))
	}
	if l.skipped > 0 && otherProfile {
		l.remark("batch %d was judged under another schema or other settings; seam recheck --where batch:%[1]d --schema FILE judges it again", l.origin.Batch)
	}
	if resumed.Changed > 0 {
		l.remark("%s: %s changed since the last load, and so loaded again from the start; the earlier records stay", l.name(), plural(resumed.Changed, "file"))
	}
	return nil
}

const (
	mostUnreadable   = 10
	mostLoadedFaults = 5
)

func (l *loader) summary() LoadSummary {
	n := l.tally
	summary := LoadSummary{Skipped: l.skipped, Counts: Counts{
		Records: n[termAll],
		Accept:  n[verdictTerm(engine.Accept)], Repair: n[verdictTerm(engine.Repair)], Reject: n[verdictTerm(engine.Reject)],
		Open: n[stateTerm(StateOpen)], Approved: n[stateTerm(StateApproved)],
	}}
	if summary.Records > 0 {
		summary.Batch = l.batch
	}
	for term, count := range l.tally {
		if term.field == fieldCause {
			kind, path := splitCause(term.value)
			summary.Faults = append(summary.Faults, Count{strings.TrimSpace(kind + " " + path), count})
		}
	}
	summary.Faults = commonestFirst(summary.Faults)[:min(len(summary.Faults), mostLoadedFaults)]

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
