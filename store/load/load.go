// Package load judges the responses of an input and stores them, each once.
// Of the other operations, it imports only learn.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/origin"
	"github.com/seam/seam/store/learn"
)

// Options say what to load and how to judge it.
type Options struct {
	// Path is a file, a folder, or "-" for Input.Stdin.
	Path string
	// Name, if set, names the batch in place of the path.
	Name    string
	Input   input.Options
	Profile store.Profile
	// Config, if not nil, is the settings file, whose expectations the store takes up in place of the profile's.
	Config *config.File
	// Again loads input that was loaded before.
	Again bool
	// NoLearn leaves what the store has learned as it is. MoreFollows means that another load comes straight after this one.
	NoLearn, MoreFollows bool
	// LearnLater leaves these records for the next load to learn from.
	LearnLater bool
	// Progress, if not nil, is called often, in the caller's goroutine.
	Progress func(store.Progress)
	// Stored, if not nil, is called each time that some records are on disk.
	Stored func()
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
	// Learned is nil unless the load learned.
	Learned *learn.Report `json:"learned,omitempty"`
	// Remarks are whole sentences for the user: a skip, a changed file, a copy, unreadable lines.
	Remarks []string `json:"remarks,omitempty"`
}

// Run judges the responses of one input and stores them. It commits as it goes, each time with
// how far it has read, so the same call finishes a load that was cancelled or killed.
func Run(ctx context.Context, s *store.Store, options Options) (Summary, error) {
	if s.File().IsOwn(options.Path) {
		return Summary{}, fmt.Errorf("%s is the store itself, not an input", options.Path)
	}
	l := &loader{store: s, options: options, unread: roaring.New()}
	if err := l.syncExpectations(ctx); err != nil {
		return Summary{}, err
	}
	judge, err := l.options.Profile.Compile()
	if err != nil {
		return Summary{}, err
	}
	judge = judge.WithReader(l.reader)
	for {
		err := l.pass(ctx, judge)
		switch {
		case errors.Is(err, input.ErrRewritten) && ctx.Err() == nil:
			l.remark("%s was replaced or overwritten, so it was read again from its start", l.name())
			l.beforeRewrite = l.stored
		case errors.Is(err, origin.ErrOvertaken):
		case err != nil:
			return l.summary(ctx), err
		case l.survey == nil || len(l.survey.Later) == 0:
			err = l.learn(ctx, options.MoreFollows)
			return l.summary(ctx), err
		}
	}
}

// loader is one call of Run.
type loader struct {
	store   *store.Store
	options Options
	profile store.ProfileID
	// expected is what was in force when the load began.
	expected engine.Expectations
	// reader and generation are those of then too.
	reader     *reader.Knowledge
	generation int
	learned    *learn.Report
	// unread are the records of a rerun that came with no source. The reader can read them only once they are
	// stored, as their documents have the sources.
	unread *roaring.Bitmap
	in     *input.Input

	// survey is nil for a pipe.
	survey *origin.Survey
	// batch and event are 0 until they are known.
	batch, event int

	stored  int
	skipped int
	// beforeRewrite counts the stored records that came from a text which the input no longer has.
	beforeRewrite int
	// findings are the remarks on the last survey.
	findings, remarks []string
	unreadable        []input.Problem
	// unlisted counts the unreadable places that are not in the list.
	unlisted int
}

// syncExpectations gives the profile what the store expects of its schema, once that is up to date with the settings file.
func (l *loader) syncExpectations(ctx context.Context) (err error) {
	given := l.options.Profile
	from := store.SettingsSource{SchemaPath: given.SchemaName, Replaces: given.Rerun}
	if l.options.Config != nil {
		from.File, err = l.options.Config.For(given.SchemaName)
		if err != nil {
			return err
		}
		l.options.NoLearn = l.options.NoLearn || !from.File.Learns(given.SchemaName)
	}
	var force store.InForce
	sync := func(t *store.Tx) (err error) {
		force, err = t.SyncExpectations(given, from)
		if err == nil {
			l.reader, l.generation = t.Reader(force.Profile), t.Learning(force.Profile).Generation
		}
		return err
	}
	// Most loads bring nothing new, and need not write for that.
	err = l.store.View(ctx, sync)
	if err == nil && force.Changed {
		err = l.store.UpdateUnseen(ctx, sync)
	}
	store.Remarks(func(sentence string) { l.remark("%s", sentence) }, force)
	l.options.Profile, l.profile, l.expected = force.Profile, force.Profile.ID(), force.All
	return err
}

// learn has the store learn from what has been loaded, if there is a schema, and has the reader read what it could not before.
func (l *loader) learn(ctx context.Context, goesOn bool) error {
	load := learn.Load{Profile: l.options.Profile, GoesOn: goesOn, Progress: l.options.Progress}
	unread := l.unread
	l.unread = roaring.New()
	if !l.options.NoLearn && !l.options.LearnLater && l.options.Profile.Schema != nil {
		report, err := learn.AtLoad(ctx, l.store, load)
		if report != nil && l.learned != nil {
			report.Expected = l.learned.Expected.With(report.Expected)
		}
		l.learned = cmp.Or(report, l.learned)
		if err != nil || report != nil && report.IsApplied {
			return err
		}
	}
	if unread.IsEmpty() || l.reader.Sampled() == 0 {
		return nil
	}
	return learn.Apply(ctx, l.store, unread, load)
}

// pass loads whatever of the input is not yet stored.
func (l *loader) pass(ctx context.Context, judge *engine.Engine) (err error) {
	l.options.Input.Tie = func(item *input.Item, record int) error { return tie(ctx, l.store, item, record) }
	if l.in, err = input.Open(l.options.Path, l.options.Input); err != nil {
		return err
	}
	if err := l.resume(ctx); err != nil {
		return err
	}
	w := newWriter(ctx, l)
	err = input.Judge(ctx, l.in, judge, l.prepare, w.take)
	// What was read is stored even after an error or a cancel: a pipe would not give it again.
	if err = cmp.Or(w.finish(), err); !errors.Is(err, origin.ErrOvertaken) {
		for _, remark := range l.in.Remarks() {
			l.remark("%s", remark)
		}
	}
	return err
}

func (l *loader) name() string { return cmp.Or(l.options.Name, l.in.Name) }

func (l *loader) remark(format string, args ...any) {
	if remark := fmt.Sprintf(format, args...); !slices.Contains(l.remarks, remark) {
		l.remarks = append(l.remarks, remark)
	}
}

// resume skips what is already loaded, and chooses the batch for the rest.
func (l *loader) resume(ctx context.Context) (err error) {
	if l.in.Path == "" {
		l.in.Resume(nil, nil)
		return nil
	}
	if l.survey, err = origin.Take(ctx, l.store.File(), l.in, l.options.Again); err != nil {
		return err
	}
	found := l.survey
	var earlier []store.ProfileUse
	var learned engine.Expectations
	lacksSources := false
	if found.Batch != 0 {
		earlier, err = store.Read(ctx, l.store, func(t *store.Tx) ([]store.ProfileUse, error) {
			batch := t.Index.LookUp(index.Batch(found.Batch))
			lacksSources = l.options.Input.Sources != "" && t.LacksSources(batch)
			learned = t.Learned(l.options.Profile)
			return t.ProfilesOf(batch), nil
		})
	}
	// What was learned meanwhile does not end a batch.
	asGiven := func(p store.Profile) store.ProfileID {
		p.Settings.Expect = p.Settings.Expect.Without(learned)
		return p.ID()
	}
	otherProfile := slices.ContainsFunc(earlier, func(use store.ProfileUse) bool { return asGiven(use.Profile) != asGiven(l.options.Profile) })
	if l.batch == 0 && len(earlier) > 0 && !otherProfile && found.Changed == 0 {
		l.batch = found.Batch
	}
	l.findings, l.skipped = nil, max(0, found.Skipped-(l.stored-l.beforeRewrite))
	if l.skipped > 0 {
		l.findings = []string{fmt.Sprintf("%s: skipped %s already loaded; --again forces a load", l.name(), store.Plural(l.skipped, "response"))}
	}
	switch {
	case l.skipped > 0 && lacksSources:
		l.findings = append(l.findings, "to give them sources that they did not have then, add --again --rerun")
	case l.skipped > 0 && otherProfile && l.options.Profile.Rerun:
		l.findings = append(l.findings, fmt.Sprintf("to declare it a rerun, run seam recheck --rerun --where batch:%d", found.Batch))
	case l.skipped > 0 && otherProfile:
		l.findings = append(l.findings, fmt.Sprintf("batch %d was judged under another schema or other settings; seam recheck --where batch:%[1]d --schema FILE judges it again", found.Batch))
	}
	if found.Changed > 0 && l.beforeRewrite == 0 {
		l.remark("%s: %s changed since the last load, and so loaded again from the start; the earlier records stay", l.name(), store.Plural(found.Changed, "file"))
	}
	if found.Similar > 0 {
		l.remark("%s: %s had the same content as batch %d, but so little of it that this may be chance, and loaded all the same", l.name(), store.Plural(found.Similar, "file"), found.SimilarBatch)
	}
	if err != nil {
		return err
	}
	return found.NoteMoves(ctx, l.store.File())
}

const (
	mostUnreadable   = 10
	mostLoadedFaults = 5
)

// count adds to a summary how the load's records stand at its end: a later
// one may have moved an earlier. If the store cannot be read, that is left out.
func (l *loader) count(ctx context.Context, summary *Summary) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitGrace)
	defer cancel()
	_ = l.store.View(ctx, func(t *store.Tx) error {
		records := t.Index.LookUp(index.Event(l.event))
		summary.Counts = t.Counting()(records)
		for _, cause := range t.Causes(records) {
			kind, path := store.SplitCause(cause.Value)
			summary.Faults = append(summary.Faults, store.Count{Name: strings.TrimSpace(kind + " " + path), Count: index.Size(cause.Records)})
		}
		summary.Faults = summary.Faults[:min(len(summary.Faults), mostLoadedFaults)]
		summary.Untested = t.Skipped(records)
		return nil
	})
}

func (l *loader) summary(ctx context.Context) Summary {
	summary := Summary{Skipped: l.skipped, Learned: l.learned, Counts: store.Counts{Records: l.stored}}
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
	summary.Remarks = slices.Concat(l.findings, l.remarks)
	return summary
}
