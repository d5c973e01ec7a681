package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// RecheckOptions say what to judge stored responses by.
type RecheckOptions struct {
	// Schema, if not nil, replaces the records' own. It is refused over batches with different schemas.
	Schema     *schema.Schema
	SchemaName string
	// Files are as in Profile.
	Files []string
	// Settings, if not nil, gives the settings to use. Its argument has the stored settings and the schema to be used.
	Settings func(Profile) (engine.Settings, error)
	Progress func(Progress)
}

// judge is a profile, ready for use.
type judge struct {
	id     profileID
	engine *engine.Engine
}

// PlanRecheck judges stored responses again. Apply writes the plan; a dry run does not call it.
func (s *Store) PlanRecheck(ctx context.Context, selection Selection, options RecheckOptions) (*Plan, error) {
	uses, err := read(ctx, s, func(t *txn) ([]profileUse, error) {
		uses := t.profilesOf(selection.bitmap())
		if options.Schema == nil {
			return uses, nil
		}
		return uses, t.requireOneSchema(uses)
	})
	if err != nil {
		return nil, err
	}
	plan, judges := newPlan(ActionRecheck, options.SchemaName), map[profileID]judge{}
	for _, use := range uses {
		profile, err := options.replace(use.Profile)
		if err != nil {
			return nil, err
		}
		compiled, err := profile.compile()
		if err != nil {
			return nil, err
		}
		judges[use.id], plan.profiles = judge{profile.id(), compiled}, append(plan.profiles, profile)
	}
	at := now()
	return plan, s.work(ctx, plan, selection, func(record *Record) (revision, error) {
		j, planned := judges[record.judgement().profile]
		if !planned {
			return revision{}, refusal("it was rechecked meanwhile")
		}
		r := review{record: record, next: record.revision, user: s.user, now: at}
		r.engine = func() (*engine.Engine, error) { return j.engine, nil }
		r.recheck(&judgement{j.id, j.engine.Judge(record.Response)})
		return r.next, r.err
	}, options.Progress)
}

func (o *RecheckOptions) replace(profile Profile) (_ Profile, err error) {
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
func (t *txn) requireOneSchema(uses []profileUse) error {
	var batches []string
	mixed := false
	for _, batch := range t.groups(fieldBatch) {
		i := slices.IndexFunc(uses, func(use profileUse) bool { return use.records.Intersects(batch.records) })
		if i >= 0 {
			batches = append(batches, fmt.Sprintf("batch %s: %s", batch.value, cmp.Or(uses[i].SchemaName, "none")))
		}
	}
	for _, use := range uses {
		mixed = mixed || !use.sameSchema(uses[0].Profile)
	}
	if mixed && len(batches) > 1 {
		return fmt.Errorf("these batches have different schemas (%s), so one schema cannot replace them all: choose with --where batch:N",
			strings.Join(batches[:min(len(batches), 10)], ", "))
	}
	return nil
}

// recheck gives the record a new judgement, and keeps what a person or a retry decided.
func (r *review) recheck(j *judgement) {
	old := r.record
	var kept []byte
	if approved := old.State == StateApproved && r.next.decidedBy != ""; approved || old.Edit != nil {
		// What was approved is a value. If the rules now read another, it lives on as an edit.
		kept = r.value()
	}
	if !bytes.Equal(encoder(nil).judgement(j), encoder(nil).judgement(old.judgement())) {
		r.next.rechecked = j
		if r.next.decidedBy == "" {
			r.next.decidedAt = r.now
		}
	}
	if kept == nil {
		return
	}
	r.record = old.with(r.next)
	if old.State != StateApproved && old.replay() == nil {
		kept = rebase(kept, Reading(old.Result), Reading(r.record.Result))
	}
	c := r.validate(kept)
	if old.Edit != nil {
		c = c.despite(doubtsIn(old.Faults))
	}
	r.edit(c)
	if old.State == StateApproved && !c.valid {
		r.decide(StateOpen)
	}
}

// rebase moves an edit from one reading to another, so that the values that the reviewer
// left alone gain from a new setting as they would have with no edit.
func rebase(edit, oldReading, newReading json.RawMessage) json.RawMessage {
	edited := Tree(edit)
	if edited == nil {
		return edit
	}
	rebaseNode(edited, Tree(oldReading), Tree(newReading))
	return edited.JSON()
}

func rebaseNode(edited, before, after *tree.Node) {
	switch {
	case before == nil || after == nil || tree.Equal(before, after):
	case tree.Equal(edited, before):
		edited.Kind, edited.Text, edited.Children = after.Kind, after.Text, after.Children
	case edited.Kind != before.Kind || edited.Kind != after.Kind:
	case edited.Kind == tree.Object:
		for i := range edited.Children {
			member := &edited.Children[i]
			rebaseNode(member, before.Member(member.Key), after.Member(member.Key))
		}
	case len(edited.Children) == len(before.Children) && len(before.Children) == len(after.Children):
		for i := range edited.Children {
			rebaseNode(&edited.Children[i], &before.Children[i], &after.Children[i])
		}
	}
}
