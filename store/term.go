package store

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// field is one thing that records can be found by.
type field string

// The fields of the filter language.
const (
	fieldVerdict field = "verdict"
	fieldState   field = "state"
	fieldRule    field = "rule"
	fieldFault   field = "fault"
	fieldPath    field = "path"
	fieldCause   field = "cause"
	fieldValue   field = "value"
	fieldModel   field = "model"
	fieldBatch   field = "batch"
	fieldBy      field = "by"
	fieldHas     field = "has"
	fieldEvent   field = "event"
	fieldRecord  field = "record"
	fieldID      field = "id"
)

// The fields that only the index has.
const (
	fieldAll     field = "all"
	fieldProfile field = "profile"
	fieldColumn  field = "column"
	fieldMark    field = "mark"
	// fieldValued lists the causes under which fieldValue has entries.
	fieldValued field = "valued"
)

// term is a field with a value: one entry of the index.
type term struct {
	field field
	value string
}

var (
	termAll        = term{fieldAll, ""}
	termEdit       = term{fieldHas, "edit"}
	termNote       = term{fieldHas, "note"}
	termSuggestion = term{fieldHas, "suggestion"}
	termAttempt    = term{fieldHas, "attempt"}
	// termSent marks records whose present data was exported with New. termDelivered marks
	// those that any such export wrote, until it is reported that they were withdrawn.
	termSent      = term{fieldMark, "sent"}
	termDelivered = term{fieldMark, "delivered"}
)

func stateTerm(state State) term { return term{fieldState, string(state)} }

func verdictTerm(verdict engine.Verdict) term { return term{fieldVerdict, string(verdict)} }

func batchTerm(batch int) term { return term{fieldBatch, strconv.Itoa(batch)} }

func eventTerm(event int) term { return term{fieldEvent, strconv.Itoa(event)} }

// clip shortens text from a response to fit a key, and keeps different texts apart.
// Clipped text is left as it is, so it can be looked up again.
func clip(text string) string {
	const longest = 400
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%s…%016x", strings.ToValidUTF8(text[:longest-20], ""), xxhash.Sum64String(text))
}

// The causes of an open record that has no fault.
const (
	causeUnrelated  = "unrelated"
	causeUnapproved = "unapproved"
)

// cause names why a record is open: the kind of its first fault, and then the folded path.
func (r *Record) cause() string {
	switch {
	case len(r.Faults) > 0:
		return causeOf(r.Faults[0])
	case r.Result.Unrelated && r.Edit == nil:
		return causeUnrelated
	default:
		return causeUnapproved
	}
}

func causeOf(fault engine.Fault) string {
	if fault.Kind == rule.FaultCutOff {
		return fault.Kind // where a response happens to end is not why it ends
	}
	return clip(fault.Kind + tree.Fold(fault.Path))
}

func splitCause(cause string) (kind, path string) {
	if i := strings.IndexByte(cause, '/'); i >= 0 {
		return cause[:i], cause[i:]
	}
	return cause, ""
}

// valueTerm puts the cause first, so that the values of one cause are neighbours in the index.
func valueTerm(cause, value string) term { return term{fieldValue, cause + "\x00" + clip(value)} }

// appendFixedTerms appends the terms that a record has for good, but for its batch.
func (r *Record) appendFixedTerms(terms []term) []term {
	terms = append(terms, termAll)
	if r.Model != "" {
		terms = append(terms, term{fieldModel, clip(r.Model)})
	}
	columns := r.columns()
	for i := range columns.Children {
		terms = append(terms, term{fieldColumn, clip(columns.Children[i].Key)})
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
func (r *Record) appendTerms(terms []term) []term {
	terms = append(terms, verdictTerm(r.Result.Verdict), stateTerm(r.State),
		term{fieldBy, clip(r.DecidedBy)}, r.judgement().profile.term())
	for _, name := range r.Result.Rules() {
		terms = append(terms, term{fieldRule, clip(name)})
	}
	for _, fault := range r.Faults {
		terms = append(terms, term{fieldFault, fault.Kind}, term{fieldPath, clip(tree.Fold(fault.Path))})
	}
	if r.State == StateOpen {
		terms = r.appendValueTerms(append(terms, term{fieldCause, r.cause()}))
	}
	if r.Edit != nil {
		terms = append(terms, termEdit)
	}
	if r.Note != "" {
		terms = append(terms, termNote)
	}
	if len(r.Suggestions) > 0 {
		terms = append(terms, termSuggestion)
	}
	if len(r.Attempts) > 0 {
		terms = append(terms, termAttempt)
	}
	return terms
}

// appendValueTerms gives a record one value for each kind of fault at each folded path, however
// long its lists are, so that the values of a cause add up to no more than its records.
func (r *Record) appendValueTerms(terms []term) []term {
	for _, fault := range r.Faults {
		if valued := (term{fieldValued, causeOf(fault)}); fault.Value != nil && !slices.Contains(terms, valued) {
			terms = append(terms, valued, valueTerm(valued.value, string(fault.Value)))
		}
	}
	return terms
}
