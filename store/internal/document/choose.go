package document

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/tree"
)

// Decision is what a person has done with an answer.
type Decision int

// The decisions.
const (
	// Undecided is for an answer that only the engine or a retry has decided.
	Undecided Decision = iota
	// Amended is for one that a person changed or passed without weighing all of it against the others.
	Amended
	// Approved is for one that a person chose for the document.
	Approved
	// Reopened is for one that a person is looking into.
	Reopened
)

// Answer is a record of a document that is not discarded.
type Answer struct {
	// Answer needs no Value. Text is that as compact JSON: the record's edit if it has one, or "" if nothing could be read.
	agree.Answer
	Text   string
	Number int
	Valid  bool
	// Version is greater for a newer version of the schema that the model was given.
	Version int
	// Doubts are the pointers of the values that the record's own doubts are about.
	Doubts []string
	// IsHeld means that the reader doubts it. That is no reason for it to give way.
	IsHeld bool
	// HasRemark means that one of Doubts is about the words around the value, and so not about an answer that agrees.
	HasRemark bool

	Decision Decision
	// Order is greater for a later decision.
	Order int
	// Given are the pointers at which a person set a value while looking at this record.
	Given []string
	// Changed are those at which the value is not what the model gave.
	Changed []string

	// differences holds how it differs from each answer that it has been compared with.
	differences map[*Answer][]agree.Difference
}

// Tree returns the value, or nil. Most answers have the same text as the others, and are never parsed.
func (a *Answer) Tree() *tree.Node {
	if a.Value == nil && a.Text != "" {
		a.Value = new(tree.RawOf(a.Text).Node())
	}
	return a.Value
}

func (a *Answer) parsed() *agree.Answer {
	a.Tree()
	return &a.Answer
}

// precedence is greater for the answer that should stand, of two that agree. A doubt about their value holds the
// document, since the other may never have been tested for it. A remark does not, just as a disowned answer would not.
func (a *Answer) precedence() int {
	aboutValue, remarks := len(a.Doubts), 0
	if a.IsHeld {
		aboutValue++
	}
	if a.HasRemark {
		aboutValue, remarks = aboutValue-1, 1
	}
	return 2*aboutValue - remarks
}

// Outcome is where a document stands.
type Outcome struct {
	// Lead supersedes each answer that is not in Disputes. It is 0 if no answer is valid.
	Lead int
	// Disputes has, for each answer that a disagreement holds, the pointers of the values in question.
	Disputes map[int][]string
	// Carried has the values that answers take in place of their own, from the person's decision on record From.
	Carried map[int]*tree.Node
	From    int
	// Unplaced has, for such an answer, the pointers of that person's corrections that could not be carried whole.
	Unplaced map[int][]string
}

// Chooser picks the answer that stands for a document.
type Chooser struct {
	agree.Rules
	// Usual returns how common a value's form is in the field at a pointer.
	Usual func(pointer string, value *tree.Node) int
}

// Choose takes a document's answers in the order of their numbers.
func (c Chooser) Choose(answers []*Answer) Outcome {
	valid := keep(answers, func(a *Answer) bool { return a.Valid })
	// A fix for many records that leaves one a reject says nothing about its document.
	decided := keep(answers, func(a *Answer) bool {
		return a.Decision > Amended || a.Decision == Amended && (a.Valid || len(a.Given) > 0)
	})
	latest := lastDecided(decided)
	if reopened := keep(latest, is(Reopened)); len(reopened) > 0 {
		// No other answer goes out in place of one that a person is looking into.
		if outcome := c.dispute(valid, nil); reopened[0].Valid && len(outcome.Disputes) > 0 {
			return outcome
		}
		return Outcome{Lead: reopened[0].Number}
	}
	// One step that approves answers which differ has chosen none of them.
	if approved := keep(latest, is(Approved)); len(approved) > 0 && len(c.dispute(approved, nil).Disputes) == 0 {
		return c.carry(slices.MinFunc(approved, c.preferred), valid)
	}
	if len(valid) == 0 {
		return Outcome{}
	}
	switch winner := c.vote(valid, decided); {
	case winner == nil:
		return c.dispute(valid, decided).orWhole(valid)
	case winner.Decision != Undecided:
		return c.carry(winner, valid)
	default:
		return Outcome{Lead: winner.Number}
	}
}

func is(decision Decision) func(*Answer) bool {
	return func(a *Answer) bool { return a.Decision == decision }
}

func keep(answers []*Answer, wanted func(*Answer) bool) (kept []*Answer) {
	for _, a := range answers {
		if wanted(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// lastDecided returns the answers of a person's latest step.
func lastDecided(decided []*Answer) []*Answer {
	last := 0
	for _, a := range decided {
		last = max(last, a.Order)
	}
	return keep(decided, func(a *Answer) bool { return a.Order == last })
}

func (c Chooser) differences(a, other *Answer) []agree.Difference {
	if a.differences == nil {
		a.differences = map[*Answer][]agree.Difference{}
	}
	if _, known := a.differences[other]; !known {
		a.differences[other] = c.Differences(a.parsed(), other.parsed())
	}
	return a.differences[other]
}

// conflicts returns the pointers at which an answer differs from another, but for the values that a person gave it.
func (c Chooser) conflicts(a, other *Answer) (pointers []string) {
	if a.Text == other.Text || other.Text == "" || a.Text == "" {
		return nil
	}
	for _, d := range c.differences(a, other) {
		theirs := covers(other.Given, d.Pointer)
		isOurs := covers(a.Given, d.Pointer) && (!theirs || a.Order > other.Order)
		// Of a value that is not valid, only what a person gave says anything.
		if d.Kind == agree.Conflict && !isOurs && (other.Valid || theirs || other.Decision > Amended) {
			pointers = append(pointers, d.Pointer)
		}
	}
	return pointers
}

func covers(pointers []string, inner string) bool {
	return slices.ContainsFunc(pointers, func(outer string) bool { return tree.Path(outer).Contains(tree.Path(inner)) })
}

func overlaps(pointers []string, pointer string) bool {
	return slices.ContainsFunc(pointers, func(other string) bool { return tree.Path(other).Overlaps(tree.Path(pointer)) })
}

// vote returns the answer that has a strict majority at every value, and overrules no person.
func (c Chooser) vote(valid, decided []*Answer) *Answer {
	undoubted := commonest(keep(valid, func(a *Answer) bool { return len(a.Doubts) == 0 }))
	voters := keep(valid, func(a *Answer) bool {
		return !slices.ContainsFunc(undoubted, func(other *Answer) bool { return c.givesWay(a, other) })
	})
	candidates := commonest(voters)
	winners := keep(candidates, func(a *Answer) bool {
		return c.hasMajority(a, voters) && !slices.ContainsFunc(decided, func(other *Answer) bool { return c.overrules(a, other) })
	})
	if len(winners) == 0 {
		return nil
	}
	winner := slices.MinFunc(winners, c.preferred)
	// Newer answers that agree with this one, and did not win, differ from each other at a field that it lacks.
	isPassedOver := func(a *Answer) bool { return a.Version > winner.Version && len(c.conflicts(a, winner)) == 0 }
	if winner.Decision == Undecided && slices.ContainsFunc(candidates, isPassedOver) {
		return nil
	}
	return winner
}

// overrules reports whether an answer lacks a value that a person gave another. Of one that they
// approved or reopened, that is all of it.
func (c Chooser) overrules(a, decided *Answer) bool {
	if decided.Decision != Amended {
		return len(c.conflicts(a, decided)) > 0
	}
	own := decided.Given
	if decided.Valid {
		own = slices.Concat(own, decided.Changed)
	}
	return a.Text != decided.Text && slices.ContainsFunc(c.differences(decided, a), func(d agree.Difference) bool {
		isReplaced := covers(a.Given, d.Pointer) && a.Order > decided.Order
		return d.Kind != agree.Spelling && overlaps(own, d.Pointer) && !isReplaced
	})
}

// givesWay reports whether another answer has other values just where this one is doubted.
func (c Chooser) givesWay(a, other *Answer) bool {
	if len(a.Doubts) == 0 || a.Decision > Amended {
		return false
	}
	replaced := map[string]bool{}
	for _, d := range c.differences(a, other) {
		if d.Kind == agree.Conflict && !slices.Contains(a.Doubts, d.Pointer) {
			return false
		}
		replaced[d.Pointer] = true
	}
	return !slices.ContainsFunc(a.Doubts, func(doubt string) bool { return !replaced[doubt] })
}

func (c Chooser) hasMajority(a *Answer, voters []*Answer) bool {
	// An answer with more differences than these has no majority worth the count.
	const mostCounted = 200
	dissents := make([][]string, len(voters))
	var disputed []string
	for i, voter := range voters {
		dissents[i] = c.conflicts(a, voter)
		disputed = append(disputed, dissents[i]...)
	}
	slices.Sort(disputed)
	disputed = slices.Compact(disputed)
	return len(disputed) <= mostCounted && !slices.ContainsFunc(disputed, func(pointer string) bool {
		var asked, against int
		for i, voter := range voters {
			differs := overlaps(dissents[i], pointer)
			if differs {
				against++
			}
			if differs || voter.WasAsked(pointer) {
				asked++
			}
		}
		return 2*against >= asked
	})
}

// commonest returns a few answers that stand for the rest, so that the work is linear in their number:
// those that a person decided, and one for each of the commonest values.
func commonest(answers []*Answer) []*Answer {
	const most = 8
	type kind struct {
		text                string
		version, precedence int
		decision            Decision
	}
	kindOf := func(a *Answer) kind { return kind{a.Text, a.Version, a.precedence(), a.Decision} }
	counts := map[kind]int{}
	few := keep(answers, func(a *Answer) bool {
		counts[kindOf(a)]++
		return counts[kindOf(a)] == 1
	})
	slices.SortStableFunc(few, func(a, b *Answer) int {
		return cmp.Or(cmp.Compare(b.Decision, a.Decision), counts[kindOf(b)]-counts[kindOf(a)])
	})
	return few[:min(len(few), most)]
}

// preferred orders answers that agree. One that a person decided comes first, and then the newest version.
// Then come precedence, the one with no fillers, and the one in the usual form.
func (c Chooser) preferred(a, b *Answer) int {
	decided := func(x *Answer) int {
		if x.Decision == Undecided {
			return 0
		}
		return 1 + x.Order
	}
	if order := cmp.Or(decided(b)-decided(a), b.Version-a.Version, b.precedence()-a.precedence()); order != 0 {
		return order
	}
	var fillers, usual int
	if a.Text != b.Text {
		for _, d := range c.differences(a, b) {
			switch {
			case d.Kind == agree.Filler:
				fillers += cmp.Compare(len(c.Key(d.Ours, nil)), len(c.Key(d.Theirs, nil)))
			case d.Kind == agree.Spelling && d.Ours != nil && d.Theirs != nil && Form(d.Ours) != Form(d.Theirs):
				usual += cmp.Compare(c.Usual(d.Pointer, d.Theirs), c.Usual(d.Pointer, d.Ours))
			}
		}
	}
	return cmp.Or(fillers, usual, a.Number-b.Number)
}

// dispute holds each of answers at the values where it differs from the others, or from those that a person decided.
func (c Chooser) dispute(answers, decided []*Answer) Outcome {
	const mostNamed = 100
	outcome, others := Outcome{Disputes: map[int][]string{}}, slices.Concat(commonest(answers), commonest(decided))
	for _, a := range answers {
		var pointers []string
		for _, other := range others {
			for _, pointer := range c.conflicts(a, other) {
				if len(pointers) < mostNamed && !slices.Contains(pointers, pointer) {
					pointers = append(pointers, pointer)
				}
			}
		}
		if len(pointers) > 0 {
			outcome.Lead, outcome.Disputes[a.Number] = cmp.Or(outcome.Lead, a.Number), pointers
		}
	}
	return outcome
}

// orWhole makes sure that a document with no winner is held, even if no one value can be named.
func (o Outcome) orWhole(valid []*Answer) Outcome {
	if len(o.Disputes) == 0 {
		o.Lead, o.Disputes[valid[0].Number] = valid[0].Number, []string{""}
	}
	return o
}

// carry lets a person's answer stand or, if there are answers under a newer version of the schema,
// one of those with the person's values in it.
func (c Chooser) carry(kept *Answer, valid []*Answer) Outcome {
	newer := keep(valid, func(a *Answer) bool { return a.Version > kept.Version })
	if len(newer) == 0 || kept.Text == "" {
		return Outcome{Lead: kept.Number}
	}
	var carriers []*Answer
	values, unplaced := map[int]*tree.Node{}, map[int][]string{}
	for _, a := range newer {
		value, lost := c.Carry(kept.parsed(), a.parsed())
		carrier := &Answer{Answer: a.Answer, Number: a.Number, Valid: true, Version: a.Version, Text: string(value.JSON())}
		carrier.Value, values[a.Number], carriers = &value, &value, append(carriers, carrier)
		// A field that has gone matters only if they corrected it. An item always does.
		unplaced[a.Number] = slices.DeleteFunc(lost, func(pointer string) bool {
			isItem := kept.Value.At(tree.Parent(pointer)).Kind == tree.Array
			return !isItem && !overlaps(kept.Changed, pointer)
		})
	}
	outcome := Outcome{}
	if winner := c.vote(carriers, nil); winner != nil {
		outcome.Lead = winner.Number
	} else {
		outcome = c.dispute(carriers, nil).orWhole(carriers)
	}
	outcome.From, outcome.Carried = kept.Number, map[int]*tree.Node{outcome.Lead: values[outcome.Lead]}
	for number := range outcome.Disputes {
		outcome.Carried[number] = values[number]
	}
	outcome.Unplaced = unplaced
	return outcome
}
