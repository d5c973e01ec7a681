package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// review builds the next revision of one record.
type review struct {
	record *store.Record
	next   store.Revision
	user   string
	now    time.Time
	engine func() (*engine.Engine, error)
	// amongOthers is set where the step covers more records than the one that the user is looking at.
	amongOthers bool
	// err is a failure that is not the record's doing. It ends the whole step.
	err error
}

// checked is a value that the engine has validated, with what it found. Only validate makes one.
type checked struct {
	value       json.RawMessage
	valid       bool
	faults      []engine.Fault
	suggestions []engine.Suggestion
}

func (r *review) validate(value json.RawMessage) checked {
	judge, err := r.engine()
	if err != nil {
		r.err = err
		return checked{}
	}
	result := judge.Validate(string(value))
	return checked{value, result.Verdict == engine.Accept, result.Faults, result.Suggestions}
}

// despite keeps doubts about how a value was read, which no schema can see. Suggestions
// from the schema alone would hide them, so they go.
func (c checked) despite(doubts []engine.Fault) checked {
	if len(doubts) == 0 {
		return c
	}
	return checked{value: c.value, faults: slices.Concat(doubts, c.faults)}
}

// valueFaults are the kinds of fault that lie in a value which was read whole and for certain.
// Any kind that is not listed is taken to be a doubt about the reading, which is the safe side.
var valueFaults = []string{
	rule.FaultType, rule.FaultEnum, rule.FaultRequired, rule.FaultUnknownKey, rule.FaultFormat, rule.FaultPattern,
	rule.FaultRange, rule.FaultLength, rule.FaultUnique, rule.FaultUnion, rule.FaultSchema,
	rule.FaultAmbiguousDate, rule.FaultAmbiguousAmount, rule.FaultCurrency,
}

// Misread reports whether a fault means that the response was cut off or could not be read for
// certain, as opposed to holding a value that the schema does not allow.
func Misread(fault engine.Fault) bool { return !slices.Contains(valueFaults, fault.Kind) }

func doubtsIn(faults []engine.Fault) []engine.Fault {
	return slices.DeleteFunc(slices.Clone(faults), func(f engine.Fault) bool { return !Misread(f) })
}

// value returns the record's value, or nil.
func (r *review) value() json.RawMessage {
	if r.record.Edit == nil {
		r.err = cmp.Or(r.err, r.record.Replay())
	}
	return r.record.Value()
}

func (r *review) decide(state store.State) {
	r.next.State, r.next.DecidedBy, r.next.DecidedAt = state, r.user, r.now
}

// edit gives the record a value. One that is the engine's own data is no edit.
func (r *review) edit(c checked) {
	r.next.Edit, r.next.Faults, r.next.Suggestions = c.value, c.faults, c.suggestions
	if r.record.Replay() == nil && c.valid && bytes.Equal(c.value, r.record.Result.Data) {
		r.next.Edit = nil
	}
}

// approve is the one way by which a person or a retry puts a record into StateApproved.
func (r *review) approve(c checked) error {
	if !c.valid {
		return refusalFor(c.faults)
	}
	if kind := r.hiddenDoubt(); kind != "" && r.amongOthers {
		return store.Refused("its response had the fault " + kind + ", which its edit may not have cured: approve it by itself")
	}
	r.edit(c)
	if r.record.State != store.StateApproved || !bytes.Equal(r.next.Edit, r.record.Edit) {
		r.decide(store.StateApproved)
	}
	return nil
}

// hiddenDoubt returns the kind of a doubt about the whole reading that the record's edit no longer
// shows, or "". An edit of one field makes a cut-off value valid, but no more complete.
func (r *review) hiddenDoubt() string {
	record := r.record
	wasChosen := slices.ContainsFunc(record.Result.Suggestions, func(s engine.Suggestion) bool { return bytes.Equal(s.Data, record.Edit) })
	if record.Edit == nil || record.State == store.StateApproved || wasChosen || slices.ContainsFunc(record.Faults, Misread) {
		return ""
	}
	for _, fault := range record.Result.Faults {
		if Misread(fault) && !slices.Contains(localDoubts, fault.Kind) {
			return fault.Kind
		}
	}
	return ""
}

func (r *review) approveAsItIs() error {
	switch {
	case r.record.State == store.StateApproved:
		return nil
	case len(r.record.Faults) > 0 || r.record.Edit == nil && r.record.Result.Verdict == engine.Reject:
		return refusalFor(r.record.Faults)
	default:
		return r.approve(r.validate(r.value()))
	}
}

func refusalFor(faults []engine.Fault) error {
	switch {
	case len(faults) == 0:
		return store.Refused("it is not valid")
	case faults[0].Path == "":
		return store.Refused(faults[0].Message)
	default:
		return store.Refused(faults[0].Path + ": " + faults[0].Message)
	}
}

// change is a new value at a pointer. A nil value deletes what is there.
type change struct {
	pointer string
	value   *tree.Node
}

// placesOf returns the pointer itself or, if it has a *, the places at fault that it stands for.
func (r *review) placesOf(pointer string) (places []string) {
	steps := strings.Split(pointer, "/")
	if !slices.Contains(steps, "*") {
		return []string{pointer}
	}
	fits := func(step, found string) bool { return step == found || step == tree.Fold(found) }
	for _, fault := range r.record.Faults {
		if slices.EqualFunc(steps, strings.Split(fault.Path, "/"), fits) && !slices.Contains(places, fault.Path) {
			places = append(places, fault.Path)
		}
	}
	return places
}

// change edits the record's value, and approves it if that leaves no fault.
func (r *review) change(changes []change) error {
	if changes[0].pointer == "" {
		return r.changeIn(tree.Node{}, changes, nil)
	}
	root, err := engine.Parse(string(r.value()))
	if err != nil {
		return store.Refused("no value could be read from it")
	}
	return r.changeIn(root, changes, doubtsIn(r.record.Faults))
}

func (r *review) changeIn(root tree.Node, changes []change, doubts []engine.Fault) error {
	// From the end, so that deleting an item does not move the places before it.
	for _, c := range slices.Backward(changes) {
		var err error
		if c.value != nil {
			err = root.Set(c.pointer, *c.value)
		} else {
			err = root.Delete(c.pointer)
		}
		if err != nil {
			return store.Refused(err.Error())
		}
		doubts = slices.DeleteFunc(doubts, func(doubt engine.Fault) bool { return settles(c.pointer, doubt) })
	}
	c := r.validate(root.JSON()).despite(doubts)
	if c.valid {
		return r.approve(c)
	}
	r.edit(c)
	if r.record.State != store.StateDiscarded && (r.record.State != store.StateOpen || !bytes.Equal(r.next.Edit, r.record.Edit)) {
		r.decide(store.StateOpen)
	}
	return nil
}

// localDoubts are the doubts that concern the value at their path and nothing around it.
var localDoubts = []string{
	rule.FaultConflictingKey, rule.FaultMissingValue, rule.FaultExpression, rule.FaultEncoding, rule.FaultAmbiguousEscape,
}

// settles reports whether a new value at pointer leaves nothing of a doubt.
func settles(pointer string, doubt engine.Fault) bool {
	return slices.Contains(localDoubts, doubt.Kind) && strings.HasPrefix(doubt.Path+"/", pointer+"/")
}
