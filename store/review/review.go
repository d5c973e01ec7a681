package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// review builds the next revision of one record.
type review struct {
	record *store.Record
	next   store.Revision
	user   string
	now    time.Time
	// last is the newest record of the store.
	last int
	// reading, which may be nil, gives the engine with a reader.
	engine, reading func() (*engine.Engine, error)
	// amongOthers is set where the step covers more records than the one that the user is looking at.
	amongOthers bool
	// isNamed is set where the user has named the record, among others or not.
	isNamed bool
	// isRecheck is set where nothing that was found before may be relied on.
	isRecheck bool
	// err is a failure that is not the record's doing. It ends the whole step.
	err error
}

// checked is a value with what the engine found in it. Only check makes one.
type checked struct {
	value json.RawMessage
	engine.Result
}

func (c *checked) valid() bool { return c.Verdict == engine.Accept }

// check puts a value through the engine's gate. It was made from a reading with faults, by replacing
// what stood at some pointers. A value that was given whole has neither.
func (r *review) check(value json.RawMessage, faults []engine.Fault, replaced ...string) checked {
	judge, err := r.engine()
	if err != nil {
		r.err = err
		return checked{}
	}
	if len(r.record.Faults) == 0 || r.reading == nil || r.record.Source == "" {
		judge = forEdit(judge, r.record, r.value, !r.isRecheck)
	} else {
		// The reader has never seen a reject.
		judge, err = r.reading()
		if err != nil {
			r.err = err
			return checked{}
		}
		judge = judge.ForMendOf(store.Tree(store.Reading(r.record.Result)))
	}
	return checked{value, judge.Doubt(judge.Revise(string(value), faults, replaced...), r.record.Response)}
}

// ForEdit makes a record's engine into one that raises the doubts which an edit of it would have, once saved.
func ForEdit(judge *engine.Engine, record *store.Record) *engine.Engine {
	return forEdit(judge, record, record.Value, true)
}

func forEdit(judge *engine.Engine, record *store.Record, value func() json.RawMessage, mayKeepLists bool) *engine.Engine {
	doubts := record.OwnDoubts()
	keepsLists := judge.Expectations().HasLists() && mayKeepLists && len(record.Faults) == 0 && !slices.ContainsFunc(doubts, isUntested)
	if !keepsLists && len(doubts) == 0 {
		return judge
	}
	return judge.ForEditOf(store.Tree(value()), doubts, keepsLists)
}

// isUntested reports whether a doubt means that the value was not looked up in a list.
func isUntested(doubt engine.Doubt) bool {
	return doubt.Kind == expect.Unrelated || doubt.Kind == expect.NotInList && doubt.Path == ""
}

// value returns the record's value, or nil.
func (r *review) value() json.RawMessage {
	if r.record.Edit == nil {
		r.err = cmp.Or(r.err, r.record.Replay())
	}
	return r.record.Value()
}

func (r *review) decide(state store.State) {
	r.next.Decision = store.Decision{State: state, DecidedBy: r.user, DecidedAt: r.now, Order: r.record.Seen()}
}

// discard holds the document's answers from a record number on. A reject or a superseded answer did not stand for it, so its discard holds none.
func (r *review) discard(holdsFrom int) {
	if r.record.State == store.StateDiscarded {
		return
	}
	r.next = r.record.Decided(store.StateDiscarded, r.user, r.now)
	r.next.HoldsFrom = holdsFrom
	if r.record.State == store.StateSuperseded || len(r.record.Faults) > 0 {
		r.next.HoldsFrom = store.HoldsNone
	}
}

// edit gives the record a value. One that is the engine's own data is no edit.
func (r *review) edit(c checked) {
	r.next.Edited = store.Edited{Edit: c.value, Faults: c.Faults, Suggestions: c.Suggestions, Doubts: c.Doubts, Skipped: c.Skipped}
	if r.record.Replay() == nil && c.valid() && bytes.Equal(c.value, r.record.Result.Data) {
		r.next.Edited = store.Edited{}
	}
}

// approve gives the record a valid value, and approves that as long as it raises no doubt: the store
// holds the record open otherwise. Unless chosen is set, the value must also agree with the other
// answers for its document, but at the pointers that the person has given. What a person overruled or chose before stands where the value has not changed.
func (r *review) approve(c checked, chosen bool, given ...string) error {
	if !c.valid() {
		return refusalFor(c.Faults)
	}
	if err := r.refuseUnseenMisreading(); err != nil {
		return err
	}
	record, earlier := r.record, r.next
	r.edit(c)
	wasApproved, isApproved := earlier.State == store.StateApproved, record.State == store.StateApproved
	if bytes.Equal(r.next.Edit, record.Edit) && (isApproved && !r.confirms() || wasApproved && !chosen && len(given) == 0) {
		if record.CarriedFrom() != 0 {
			r.next = earlier
		}
		return nil // it is approved, or waiting, already
	}
	r.decide(store.StateApproved)
	if wasApproved {
		r.next.Overruled = r.stillOverruled(earlier.Overruled, c)
	} else {
		r.next.Overruled = r.stillOverruled(record.Overruled, c)
	}
	wasChosen := wasApproved && isApproved && earlier.DecidedBy != store.ByRetry && !earlier.Partial
	if !chosen && !wasChosen {
		r.next.Partial, r.next.Given = true, union(earlier.Given, given)
	}
	return nil
}

// confirms reports whether a person has picked out a record that only the engine or a retry has approved.
func (r *review) confirms() bool {
	return (r.isNamed || !r.amongOthers) && r.user != store.ByRetry && (r.record.DecidedBy == store.ByEngine || r.record.DecidedBy == store.ByRetry)
}

func union(a, b []string) []string {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// stillOverruled returns the doubts that were about values which an edit has left alone.
func (r *review) stillOverruled(overruled []engine.Doubt, edited checked) []engine.Doubt {
	if len(overruled) == 0 {
		return nil
	}
	judge, err := r.engine()
	before, after := store.Tree(r.value()), store.Tree(edited.value)
	if err != nil || before == nil || after == nil {
		return nil
	}
	same := func(paths ...tree.Path) bool { return expect.Unchanged(before, after, paths...) }
	return slices.DeleteFunc(slices.Clone(overruled), func(doubt engine.Doubt) bool {
		switch doubt.Kind {
		case expect.Duplicate:
			return doubt.Name == "" && !same(judge.Expectations().UniquePaths()...)
		case expect.DoesNotHold, expect.NotInList: // it rests on several fields, and its message gives what they came to
			isRaisedAgain := slices.ContainsFunc(edited.Doubts, func(now engine.Doubt) bool { return now.Message == doubt.Message })
			return !isRaisedAgain && !same(judge.Expectations().Reads(doubt)...)
		case expect.NoSource, expect.Discarded, expect.Remark:
			return false
		default:
			return !same(tree.Path(tree.Fold(doubt.Path)))
		}
	})
}

// refuseUnseenMisreading keeps a step over several records from building on a person's unfinished
// edit of a misread response. Such an edit no longer shows the fault, and may not have cured it.
func (r *review) refuseUnseenMisreading() error {
	record := r.record
	if !r.amongOthers || record.Edit == nil || record.Revision().State == store.StateApproved || Misread(record.Faults) {
		return nil
	}
	if left := record.Result.MisreadingsIn(record.Edit); len(left) > 0 {
		return store.Refused("its response had the fault " + left[0].Kind + ", which its edit may not have cured: approve it by itself")
	}
	return nil
}

// approveAsItIs is the one way by which a doubt is overruled, and an answer chosen over the others for its document.
func (r *review) approveAsItIs() error {
	record := r.record
	if record.State == store.StateApproved && !r.confirms() || record.State == store.StateSuperseded && r.amongOthers {
		return nil
	}
	c, err := r.checkAsItIs()
	if err == nil {
		err = r.approve(c, true)
	}
	if err != nil {
		return err
	}
	r.overrule(slices.Concat(record.Doubts, c.Doubts))
	return nil
}

func (r *review) overrule(doubts []engine.Doubt) {
	for _, doubt := range doubts {
		if !slices.ContainsFunc(r.next.Overruled, doubt.SameAs) {
			doubt.Choices = nil
			r.next.Overruled = append(r.next.Overruled, doubt)
		}
	}
}

func (r *review) approveUnlessDoubted() error {
	record := r.record
	if record.State == store.StateApproved || record.State == store.StateSuperseded {
		return nil
	}
	if len(record.Doubts) > 0 {
		return store.ErrDoubted
	}
	c, err := r.checkAsItIs()
	if err != nil {
		return err
	}
	return r.approve(c, false)
}

// checkAsItIs refuses a reject's partial reading, even one that fits the schema.
func (r *review) checkAsItIs() (checked, error) {
	if len(r.record.Faults) > 0 || r.record.Edit == nil && r.record.Result.Verdict == engine.Reject {
		return checked{}, refusalFor(r.record.Faults)
	}
	return r.check(r.value(), nil), nil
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

// placesOf returns the pointer itself or, if it has a *, the places with a fault or a doubt that it stands for.
func (r *review) placesOf(pointer string) (places []string) {
	path := tree.Path(pointer)
	if !path.HasWildcard() {
		return []string{pointer}
	}
	add := func(place string) {
		if path.Matches(place) && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	for _, fault := range r.record.Faults {
		add(fault.Path)
	}
	for _, doubt := range r.record.Doubts {
		add(doubt.Path)
	}
	// Changes are made from the last, and doubts are not in the value's order.
	slices.SortStableFunc(places, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return places
}

// change edits the record's value, and approves it if that leaves no fault.
func (r *review) change(changes []change) error {
	root := tree.Node{}
	if changes[0].pointer != "" {
		var err error
		if root, err = engine.Parse(string(r.value())); err != nil {
			return store.Refused("no value could be read from it")
		}
	}
	return r.changeIn(root, changes, pointersOf(changes))
}

func pointersOf(changes []change) (pointers []string) {
	for _, c := range changes {
		pointers = append(pointers, c.pointer)
	}
	return pointers
}

// changeIn makes changes in root. replaced are the pointers whose new values owe nothing to the old
// ones, so that it no longer matters whether those were read right.
func (r *review) changeIn(root tree.Node, changes []change, replaced []string) error {
	if err := r.refuseUnseenMisreading(); err != nil {
		return err
	}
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
	}
	c := r.check(root.JSON(), r.record.Faults, replaced...)
	given := replaced
	if r.amongOthers {
		given = nil
	}
	if c.valid() {
		return r.approve(c, !r.amongOthers && r.endsDispute(replaced), given...)
	}
	earlier := r.next.Given
	r.edit(c)
	if r.record.State != store.StateDiscarded && (r.next.State == store.StateApproved || !bytes.Equal(r.next.Edit, r.record.Edit)) {
		r.decide(store.StateOpen)
		r.next.Given = union(earlier, given)
	}
	return nil
}

// endsDispute reports whether a person has given a value for every place at which the record
// may differ from the other answers for its document.
func (r *review) endsDispute(given []string) bool {
	if slices.Contains(given, "") {
		return true
	}
	// A record that took no part in its document has not been compared yet.
	compared := len(r.record.Faults) == 0 && (r.record.State == store.StateOpen || r.record.State == store.StateApproved)
	return compared && !slices.ContainsFunc(r.record.Doubts, func(doubt engine.Doubt) bool {
		covers := func(pointer string) bool { return tree.Path(pointer).Contains(tree.Path(doubt.Path)) }
		return doubt.Kind == expect.Disagreement && !slices.ContainsFunc(given, covers)
	})
}

// Misread reports whether any of faults means that the response was cut off or could not be read for certain.
func Misread(faults []engine.Fault) bool {
	return slices.ContainsFunc(faults, func(f engine.Fault) bool { return f.IsMisreading() })
}
