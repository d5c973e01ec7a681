package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
)

// RecheckOptions say what to judge stored responses by.
type RecheckOptions struct {
	// Schema, if not nil, replaces the records' own. It is refused over batches with different schemas.
	Schema     *schema.Schema
	SchemaName string
	// Files are as in Profile.
	Files []string
	// Config, if not nil, is the settings file. Its settings replace the stored ones, and the store takes up its expectations.
	Config *config.File
	// Settings, if not nil, has the last word on the settings. With no Config, it may change the expectations too.
	Settings func(engine.Settings) engine.Settings
	// Rerun, if not nil, says whether the records answer the documents that have their ids.
	Rerun *bool
	// Learning says why, if the recheck applies what was learned.
	Learning Learning
	// Forgets takes back what an earlier reader said, where there is now none.
	Forgets bool
	// Reader is that of seam.reader, if there is no Config.
	Reader *reader.Knowledge
	// Remark, if not nil, is given whole sentences for the user.
	Remark   func(string)
	Progress func(store.Progress)
}

// Learning is what a recheck has to do with learning.
type Learning int

// The ways in which a recheck may serve learning.
const (
	// NotLearning covers every record.
	NotLearning Learning = iota
	// Asked leaves out the records that a person has decided.
	Asked
	// Unasked is part of a load, and so no step of undo. It also leaves out those that a person's step has touched in any way.
	Unasked
)

func (l Learning) leavesOut(r *store.Record) bool {
	return l != NotLearning && r.IsDecided() || l == Unasked && (r.Note != "" || r.Revision().Findings != nil)
}

// rechecker is a profile, ready for use.
type rechecker struct {
	id store.ProfileID
	// engine has no reader. reading has one, or is nil.
	engine, reading *engine.Engine
	// workers and readingWorkers hold an *engine.Worker of each for each core that is at work.
	workers, readingWorkers *sync.Pool
}

func newRechecker(id store.ProfileID, compiled *engine.Engine) rechecker {
	workersOf := func(e *engine.Engine) *sync.Pool { return &sync.Pool{New: func() any { return e.NewWorker() }} }
	j := rechecker{id: id, engine: compiled.WithReader(nil)}
	j.workers = workersOf(j.engine)
	if compiled.HasReader() {
		j.reading, j.readingWorkers = compiled, workersOf(compiled)
	}
	return j
}

// renew judges a record's response again. The reader's opinion stays as it is where a person has decided, or there
// is no reader, as after a purge.
func (j rechecker) renew(record *store.Record, forgets bool) *store.Judgement {
	workers, reads := j.workers, j.reading != nil && !record.IsDecided()
	if reads && record.RerunSource == "" {
		workers = j.readingWorkers
	}
	worker := workers.Get().(*engine.Worker)
	defer workers.Put(worker)
	result := worker.Judge(record.Response)
	switch {
	case result.Verdict == engine.Reject:
	case reads && record.RerunSource != "":
		// Only the opinion is kept. The store tests the expectations against that source for as long as the two are one document.
		opinion := j.reading.Doubt(result, engine.Response{Source: record.RerunSource})
		result.KeepOpinion(&opinion)
	case !reads && !forgets && record.Result.Risk > 0 && record.Replay() == nil:
		result.KeepOpinion(&record.Result)
	}
	return record.Judgement().Renewed(j.id, &result)
}

// PlanRecheck judges stored responses again.
func PlanRecheck(ctx context.Context, s *store.Store, selection store.Selection, options RecheckOptions) (*store.Plan, error) {
	var uses []store.ProfileUse
	var renewals []store.InForce
	var migrated *roaring.Bitmap
	err := s.View(ctx, func(t *store.Tx) (err error) {
		uses, migrated = t.ProfilesOf(selection.Bitmap()), t.Migrated()
		if options.Schema != nil {
			if err := requireOneSchema(t, uses); err != nil {
				return err
			}
		}
		renewals, err = options.renewAll(t, uses)
		for i := range renewals {
			renewals[i].Profile.Settings.Reader = t.Reader(renewals[i].Profile)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	step := store.Step{Action: store.ActionRecheck, Detail: options.SchemaName, Progress: options.Progress}
	recheckers := map[store.ProfileID]rechecker{}
	for i, renewal := range renewals {
		compiled, err := renewal.Profile.Compile()
		if err != nil {
			return nil, err
		}
		recheckers[uses[i].ID] = newRechecker(renewal.Profile.ID(), compiled)
		if renewal.Profile.Rerun && compiled.HasReader() {
			step.NeedsRerunSource = append(step.NeedsRerunSource, uses[i].ID)
		}
	}
	if options.Remark != nil {
		store.Remarks(options.Remark, renewals...)
	}
	if options.Learning == Unasked {
		step.Action, step.By = store.ActionLearn, store.ByEngine
	}
	step.Prepare = func(t *store.Tx) error {
		_, err := options.renewAll(t, uses)
		for _, renewal := range renewals {
			t.PutProfile(renewal.Profile)
		}
		return err
	}
	at := store.Now()
	step.Revise = func(record *store.Record) (store.Revision, error) {
		j, planned := recheckers[record.Judgement().Profile]
		if !planned {
			return store.Revision{}, store.Refused("it was rechecked meanwhile")
		}
		record = record.Alone() // a value that it carries is not its own to keep
		if options.Learning.leavesOut(record) {
			return store.Revision{}, store.ErrNoMatch
		}
		renewed := j.renew(record, options.Forgets)
		isMigrated := migrated.ContainsInt(record.Number) && options.Learning != Unasked
		if renewed == record.Judgement() && record.Revision().DecidedBy == "" && record.Revision().Edit == nil && !isMigrated {
			return store.Revision{}, store.ErrUnchanged
		}
		r := review{record: record, next: record.Revision(), user: s.User(), now: at, isRecheck: true}
		r.engine = func() (*engine.Engine, error) { return j.engine, nil }
		r.next.Regrouped = r.next.Regrouped || isMigrated
		r.recheck(renewed)
		return r.next, r.err
	}
	return s.Plan(ctx, selection, step)
}

// Renewed returns the profile under which a recheck would judge the records of a stored one. It writes nothing.
func Renewed(ctx context.Context, s *store.Store, id store.ProfileID, options RecheckOptions) (store.Profile, error) {
	return store.Read(ctx, s, func(t *store.Tx) (store.Profile, error) {
		renewal, err := options.renew(t, t.Use(id, nil))
		return renewal.Profile, err
	})
}

// renewAll returns the profile that takes the place of each of some. It takes up the expectations of the settings file.
func (o *RecheckOptions) renewAll(t *store.Tx, uses []store.ProfileUse) (renewals []store.InForce, _ error) {
	for _, use := range uses {
		renewal, err := o.renew(t, use)
		if err != nil {
			return nil, err
		}
		renewals = append(renewals, renewal)
	}
	return renewals, nil
}

func (o *RecheckOptions) renew(t *store.Tx, use store.ProfileUse) (_ store.InForce, err error) {
	profile, from := use.Profile, store.SettingsSource{SchemaPath: t.SchemaPath(use.ID, use.Profile), Replaces: true}
	profile.Files, profile.Settings.Reader = o.Files, o.Reader
	if o.Schema != nil {
		profile.SchemaName, profile.Schema, from.SchemaPath = o.SchemaName, new(o.Schema.Source()), o.SchemaName
	}
	if o.Rerun != nil {
		profile.Rerun = *o.Rerun
	}
	if o.Config != nil {
		from.File, err = o.Config.For(from.SchemaPath)
		if err != nil {
			return store.InForce{}, err
		}
		profile.Settings, profile.Files = from.File.Settings(from.SchemaPath, profile.Settings), append(slices.Clip(o.Files), from.File.Path())
		profile.Settings.Reader, err = from.File.Reader(from.SchemaPath)
		if err != nil {
			return store.InForce{}, err
		}
	}
	if o.Settings != nil {
		profile.Settings = o.Settings(profile.Settings)
	}
	if o.Config == nil && o.Schema == nil && profile.Settings.Expect.Equal(use.Settings.Expect) {
		force := store.InForce{All: t.Expected(profile)}
		force.Profile, err = t.Expecting(profile, force.All)
		return force, err
	}
	return t.SyncExpectations(profile, from)
}

// requireOneSchema guards against judging one task's responses by another's schema.
func requireOneSchema(t *store.Tx, uses []store.ProfileUse) error {
	var batches []string
	mixed := false
	for _, batch := range t.Index.Groups(filter.Batch) {
		i := slices.IndexFunc(uses, func(use store.ProfileUse) bool { return use.Records.Intersects(batch.Records) })
		if i >= 0 {
			batches = append(batches, fmt.Sprintf("batch %s: %s", batch.Value, cmp.Or(uses[i].SchemaName, "none")))
		}
	}
	for _, use := range uses {
		mixed = mixed || use.SchemaNumber != uses[0].SchemaNumber
	}
	if mixed && len(batches) > 1 {
		return fmt.Errorf("these batches have different schemas (%s), so one schema cannot replace them all: choose with --where batch:N",
			strings.Join(batches[:min(len(batches), 10)], ", "))
	}
	return nil
}

// recheck gives the record a new judgement, and keeps what a person or a retry decided.
func (r *review) recheck(j *store.Judgement) {
	old, approved := r.record, r.next.State == store.StateApproved
	var kept []byte
	if approved || old.Edit != nil {
		// What was approved is a value. If the rules now read another, it lives on as an edit.
		kept = r.value()
	}
	if j != old.Judgement() {
		r.next.Rechecked = j
		if r.next.DecidedBy == "" {
			r.next.DecidedAt = r.now
		}
	}
	if kept == nil {
		return
	}
	r.record = old.With(r.next)
	if !approved && old.Replay() == nil {
		kept = rebase(kept, store.Reading(old.Result), store.Reading(r.record.Result))
	}
	r.edit(r.check(kept, old.Revision().Faults))
}

// rebase moves an edit from one reading to another, so that the values that the reviewer
// left alone gain from a new setting as they would have with no edit.
func rebase(edit, oldReading, newReading json.RawMessage) json.RawMessage {
	edited, before, after := store.Tree(edit), store.Tree(oldReading), store.Tree(newReading)
	if edited == nil || before == nil || after == nil {
		return edit
	}
	own := tree.Compare(before, edited)
	for _, read := range tree.Compare(before, after) {
		// Where either side added or deleted an item, a list's places no longer mean the same.
		touched := slices.ContainsFunc(own, func(mine tree.Pair) bool { return tree.Path(movedBy(mine)).Overlaps(tree.Path(movedBy(read))) })
		if at := edited.At(movedBy(read)); !touched && at != nil && read.Before != nil && read.After != nil {
			at.Kind, at.Text, at.Children = read.After.Kind, read.After.Text, read.After.Children
		}
	}
	return edited.JSON()
}

// movedBy returns the pointer of all that a difference moves.
func movedBy(difference tree.Pair) string {
	if (difference.Before == nil || difference.After == nil) && difference.Parent.Kind == tree.Array {
		return tree.Parent(difference.Path)
	}
	return difference.Path
}
