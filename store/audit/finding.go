package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// Right notes, in the latest audit, that every value of a record is true. It is a step of undo.
// It fails with a *store.ConflictError if someone else has changed the record since it was read.
func Right(ctx context.Context, s *store.Store, record *store.Record) error {
	return note(ctx, s, record, store.Finding{}, "right")
}

// Wrong is Right for a record with a false value, at the pointers if any are given. It reopens the
// record, unless that has been corrected or discarded already.
func Wrong(ctx context.Context, s *store.Store, record *store.Record, pointers ...string) error {
	judge, err := s.Engine(ctx, record)
	if err != nil {
		return err
	}
	value := store.Tree(record.Value())
	for _, pointer := range pointers {
		path, err := tree.ParsePath(pointer)
		if err != nil {
			return err
		}
		// A value can be wrong by being absent, so the schema may vouch for a pointer too.
		if _, err := judge.Schema().Root().Lookup(path); err != nil && (value == nil || value.At(pointer) == nil) {
			return err
		}
	}
	detail := "wrong"
	if len(pointers) > 0 {
		detail += " at " + strings.Join(pointers, ", ")
	}
	return note(ctx, s, record, store.Finding{Wrong: true, Paths: pointers}, detail)
}

// note stores a finding of the latest audit, with a detail for the history.
func note(ctx context.Context, s *store.Store, record *store.Record, finding store.Finding, detail string) error {
	var isChanged bool
	err := s.View(ctx, func(t *store.Tx) error {
		e, err := readEvidence(t, 0)
		if err != nil {
			return err
		}
		if !e.population.ContainsInt(record.Number) {
			return fmt.Errorf("record %d is not among those of audit %d; seam audit next names the one to judge", record.Number, e.number)
		}
		changes, err := e.changes(record.Number)
		finding.Audit, isChanged = e.number, len(changes) > 0 || e.Kept[record.Number] == wrong
		return err
	})
	if err != nil {
		return err
	}
	if isChanged && !finding.Wrong {
		return fmt.Errorf("record %d has been changed or replaced since the audit began, so it counts as wrong; undo that if it was right", record.Number)
	}
	plan, err := s.Plan(ctx, store.Only(record), store.Step{Action: store.ActionAudit, Detail: detail, Revise: func(r *store.Record) (store.Revision, error) {
		next := r.Revision()
		next.Findings = append(slices.DeleteFunc(slices.Clone(next.Findings), func(f store.Finding) bool { return f.Audit == finding.Audit }), finding)
		isCorrected := isChanged && (r.Edit != nil || r.State == store.StateSuperseded)
		if finding.Wrong && !isCorrected && r.State != store.StateDiscarded {
			reopened := r.Decided(store.StateOpen, s.User(), store.Now())
			next.Decision, next.Edited = reopened.Decision, reopened.Edited
		}
		return next, nil
	}})
	if err != nil {
		return err
	}
	return s.Apply(ctx, plan)
}
