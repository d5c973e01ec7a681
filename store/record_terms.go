package store

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Cause names why a record is open: the kind of its first fault or doubt, and then the folded path.
func (r *Record) Cause() string {
	switch {
	case len(r.Faults) > 0:
		return CauseOf(r.Faults[0])
	case len(r.Doubts) > 0:
		return index.Clip(r.Doubts[0].Kind + tree.Fold(r.Doubts[0].Path))
	default:
		return filter.Unapproved
	}
}

// CauseOf returns the cause under which a fault is grouped.
func CauseOf(fault engine.Fault) string {
	if fault.Kind == rule.FaultCutOff {
		return fault.Kind // where a response happens to end is not why it ends
	}
	return index.Clip(fault.Kind + tree.Fold(fault.Path))
}

// SplitCause returns the parts of a cause.
func SplitCause(cause string) (kind, path string) {
	if i := strings.IndexByte(cause, '/'); i >= 0 {
		return cause[:i], cause[i:]
	}
	return cause, ""
}

// appendFixedTerms appends the terms that a record has for good, but for its batch.
func (r *Record) appendFixedTerms(terms []index.Term) []index.Term {
	terms = append(terms, index.All)
	if r.Model != "" {
		terms = append(terms, index.Of(filter.Model, index.Clip(r.Model)))
	}
	if r.Asked {
		terms = append(terms, index.Asked)
	}
	columns := r.columns()
	for i := range columns.Children {
		terms = append(terms, index.Of(index.FieldColumn, index.Clip(columns.Children[i].Key)))
	}
	return terms
}

func (r *Record) columns() tree.Node {
	if r.Columns == nil {
		return tree.Node{}
	}
	columns, _ := engine.Parse(string(r.Columns)) // columns past the engine's limits are kept, but not found by filters
	return columns
}

// appendTerms appends the terms that a step can change. A term may be repeated.
func (r *Record) appendTerms(terms []index.Term) []index.Term {
	terms = append(terms, index.Of(filter.Verdict, r.Result.Verdict), index.Of(filter.State, r.State),
		index.Of(filter.By, index.Clip(r.DecidedBy)), r.Judgement().Profile.term())
	for _, name := range r.Result.Rules() {
		terms = append(terms, index.Of(filter.Rule, index.Clip(name)))
	}
	for _, fault := range r.Faults {
		terms = append(terms, index.Of(filter.Fault, fault.Kind), index.Of(filter.Path, index.Clip(tree.Fold(fault.Path))))
	}
	if r.State == StateOpen {
		terms = r.appendValueTerms(append(terms, index.Of(filter.Cause, r.Cause())))
	}
	if r.Edit != nil {
		terms = append(terms, index.HasEdit)
	}
	if r.Note != "" {
		terms = append(terms, index.HasNote)
	}
	if len(r.Suggestions) > 0 {
		terms = append(terms, index.HasSuggestion)
	}
	if len(r.Attempts) > 0 {
		terms = append(terms, index.HasAttempt)
	}
	for _, finding := range r.revision.Findings {
		terms = append(terms, index.Finding(finding.Audit, finding.Wrong))
	}
	return r.appendDoubtTerms(terms)
}

func (r *Record) appendDoubtTerms(terms []index.Term) []index.Term {
	for _, doubt := range r.Doubts {
		if terms = append(terms, index.HasDoubt, index.Of(filter.Doubt, doubt.Kind)); doubt.Path != "" {
			terms = append(terms, index.Of(filter.Path, index.Clip(tree.Fold(doubt.Path))))
		}
	}
	if r.Result.Risk > 0 {
		terms = append(terms, riskTerms[r.Result.Risk])
	}
	if len(r.Overruled) > 0 {
		terms = append(terms, index.HasOverruled)
	}
	for _, name := range r.Skipped() {
		terms = append(terms, index.Of(index.FieldSkipped, index.Clip(name)))
	}
	if !r.relation.isZero() {
		terms = append(terms, index.Related)
	}
	if r.revision.Regrouped {
		terms = append(terms, index.Regrouped)
	}
	if r.relation.document != 0 {
		terms = append(terms, index.Joined)
	}
	if r.relation.carried != nil {
		terms = append(terms, index.Carrying)
	}
	return terms
}

// appendValueTerms gives a record one value for each kind of fault at each folded path, however
// long its lists are, so that the values of a cause add up to no more than its records.
func (r *Record) appendValueTerms(terms []index.Term) []index.Term {
	for _, fault := range r.Faults {
		if valued := (index.Of(index.FieldValued, CauseOf(fault))); fault.Value != nil && !slices.Contains(terms, valued) {
			terms = append(terms, valued, index.ValueAt(valued.Value, string(fault.Value)))
		}
	}
	return terms
}

// Terms appends every term by which the index finds a record as it now is. A term may be repeated.
func (r *Record) Terms(terms []index.Term) []index.Term {
	return r.appendTerms(r.appendFixedTerms(append(terms, index.Batch(r.Batch))))
}
