package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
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
	// Settings, if not nil, gives the settings to use. Its argument has the stored settings and the schema to be used.
	Settings func(store.Profile) (engine.Settings, error)
	Progress func(store.Progress)
}

// judge is a profile, ready for use.
type judge struct {
	id     store.ProfileID
	engine *engine.Engine
	// workers holds an *engine.Worker for each core that is at work.
	workers *sync.Pool
}

func newJudge(id store.ProfileID, compiled *engine.Engine) judge {
	return judge{id, compiled, &sync.Pool{New: func() any { return compiled.NewWorker() }}}
}

// renew judges a record's response again.
func (j judge) renew(record *store.Record) *store.Judgement {
	worker := j.workers.Get().(*engine.Worker)
	defer j.workers.Put(worker)
	result := worker.Judge(record.Response)
	return record.Judgement().Renewed(j.id, &result)
}

// PlanRecheck judges stored responses again. Apply writes the plan; a dry run does not call it.
func PlanRecheck(ctx context.Context, s *store.Store, selection store.Selection, options RecheckOptions) (*store.Plan, error) {
	uses, err := store.Read(ctx, s, func(t *store.Tx) ([]store.ProfileUse, error) {
		uses := t.ProfilesOf(selection.Bitmap())
		if options.Schema == nil {
			return uses, nil
		}
		return uses, requireOneSchema(t, uses)
	})
	if err != nil {
		return nil, err
	}
	step, judges := store.Step{Action: store.ActionRecheck, Detail: options.SchemaName, Progress: options.Progress}, map[store.ProfileID]judge{}
	for _, use := range uses {
		profile, err := options.replace(use.Profile)
		if err != nil {
			return nil, err
		}
		compiled, err := profile.Compile()
		if err != nil {
			return nil, err
		}
		judges[use.ID], step.Profiles = newJudge(profile.ID(), compiled), append(step.Profiles, profile)
	}
	at := store.Now()
	step.Revise = func(record *store.Record) (store.Revision, error) {
		j, planned := judges[record.Judgement().Profile]
		if !planned {
			return store.Revision{}, store.Refused("it was rechecked meanwhile")
		}
		renewed := j.renew(record)
		if renewed == record.Judgement() && record.Revision().DecidedBy == "" && record.Edit == nil {
			return store.Revision{}, store.ErrUnchanged
		}
		r := review{record: record, next: record.Revision(), user: s.User(), now: at}
		r.engine = func() (*engine.Engine, error) { return j.engine, nil }
		r.recheck(renewed)
		return r.next, r.err
	}
	return s.Plan(ctx, selection, step)
}

func (o *RecheckOptions) replace(profile store.Profile) (_ store.Profile, err error) {
	profile.Files = o.Files
	if o.Schema != nil {
		profile.SchemaName, profile.Schema = o.SchemaName, new(o.Schema.Source())
	}
	if o.Settings != nil {
		profile.Settings, err = o.Settings(profile)
	}
	return profile, err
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
		mixed = mixed || !use.SameSchema(uses[0].Profile)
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
	c := r.check(kept, old.Revision().Faults)
	r.edit(c)
	if approved && !c.valid() {
		r.decide(store.StateOpen)
	}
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
		touched := slices.ContainsFunc(own, func(mine tree.Pair) bool { return store.PathsOverlap(extent(mine), extent(read)) })
		if at := edited.At(extent(read)); !touched && at != nil && read.Before != nil && read.After != nil {
			at.Kind, at.Text, at.Children = read.After.Kind, read.After.Text, read.After.Children
		}
	}
	return edited.JSON()
}

// extent returns the pointer of all that a difference moves.
func extent(difference tree.Pair) string {
	if (difference.Before == nil || difference.After == nil) && difference.Parent.Kind == tree.Array {
		return difference.Path[:strings.LastIndexByte(difference.Path, '/')]
	}
	return difference.Path
}
