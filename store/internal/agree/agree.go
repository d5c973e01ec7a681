// Package agree decides which of a document's answers stands for it. It is a function of the answers
// alone, so the outcome does not depend on the order in which they were loaded or changed.
// It imports nothing else of seam.
package agree

import "slices"

// Stance is what a person has said of an answer.
type Stance int

// The stances.
const (
	// None is for an answer that only the engine or a retry has decided.
	None Stance = iota
	// Approved is for one that a person approved, and that has no other doubt left.
	Approved
	// Held is for one that a person reopened or is editing.
	Held
)

// Answer is one record of a document that is not discarded.
type Answer struct {
	Number int
	// Keys has, for each path, a text that values which agree share. It is nil if the record is not valid.
	Keys []string
	// Doubted marks an answer that has a doubt of its own. Excused marks the paths that such doubts are about.
	Doubted bool
	Excused []bool

	Stance Stance
	// Order is greater for a later decision. TestedUpTo is as in store.Decision.
	Order, TestedUpTo int
}

// Outcome is where a document stands. With neither field set, it has no valid answer.
type Outcome struct {
	// Lead is the number of the answer that supersedes the others, or 0.
	Lead int
	// Disputed marks the paths at which the answers differ, if nothing settles that.
	Disputed []bool
}

// Settle takes a document's answers, in the order of their numbers.
func Settle(answers []*Answer) Outcome {
	valid := keep(answers, func(a *Answer) bool { return a.Keys != nil })
	approved := approvedByPerson(valid)
	held := latest(keep(answers, func(a *Answer) bool { return a.Stance == Held }))
	switch {
	case len(held) > 0 && (approved == nil || held[0].Order > approved.Order):
		// No other answer goes out in place of one that a person is looking into.
		if disputed := differences(valid); disputed != nil && held[0].Keys != nil {
			return Outcome{Disputed: disputed}
		}
		return Outcome{Lead: held[0].Number}
	case approved != nil:
		return Outcome{Lead: approved.Number}
	}
	if winner := vote(valid); winner != nil {
		return Outcome{Lead: winner.Number}
	}
	return Outcome{Disputed: differences(valid)}
}

// approvedByPerson returns the answer whose approval settles the document, or nil.
func approvedByPerson(valid []*Answer) *Answer {
	approved := keep(valid, func(a *Answer) bool { return a.Stance == Approved })
	chosen := keep(approved, func(a *Answer) bool { return a.TestedUpTo == 0 })
	if len(chosen) == 0 {
		winners := map[int]*Answer{}
		chosen = keep(approved, func(a *Answer) bool {
			winner, known := winners[a.TestedUpTo]
			if !known {
				winner = vote(keep(valid, func(other *Answer) bool { return other.Number <= a.TestedUpTo }))
				winners[a.TestedUpTo] = winner
			}
			return winner != nil && slices.Equal(winner.Keys, a.Keys)
		})
	}
	// One step that approves answers which differ has chosen none of them.
	if chosen = latest(chosen); len(chosen) == 0 || differences(chosen) != nil {
		return nil
	}
	return chosen[0]
}

// vote returns the first answer that has a strict majority on every path, once answers with a doubt
// have given way to those without, or nil.
func vote(valid []*Answer) *Answer {
	voters := keep(valid, func(a *Answer) bool { return !a.Doubted || !slices.ContainsFunc(valid, a.givesWayTo) })
	type ballot struct {
		path int
		key  string
	}
	votes := map[ballot]int{}
	for _, a := range voters {
		for path, key := range a.Keys {
			votes[ballot{path, key}]++
		}
	}
	for _, a := range voters {
		wins := true
		for path, key := range a.Keys {
			wins = wins && 2*votes[ballot{path, key}] > len(voters)
		}
		if wins {
			return a
		}
	}
	return nil
}

func (a *Answer) givesWayTo(other *Answer) bool {
	if other.Doubted {
		return false
	}
	for path, key := range a.Keys {
		if key != other.Keys[path] && !a.Excused[path] {
			return false
		}
	}
	return true
}

// Estranged marks the paths at which an answer differs from the lead, if those are several and most of all.
// It is then more likely to be about another document than to be mistaken. Otherwise it returns nil.
func (a *Answer) Estranged(lead *Answer) []bool {
	if a.Keys == nil || lead.Keys == nil {
		return nil
	}
	differ, count := differences([]*Answer{lead, a}), 0
	for _, differs := range differ {
		if differs {
			count++
		}
	}
	if count < 2 || 2*count <= len(differ) {
		return nil
	}
	return differ
}

// differences marks the paths at which valid answers differ, and is nil if there is none.
func differences(valid []*Answer) (differ []bool) {
	for _, a := range valid {
		for path, key := range a.Keys {
			if key != valid[0].Keys[path] {
				if differ == nil {
					differ = make([]bool, len(a.Keys))
				}
				differ[path] = true
			}
		}
	}
	return differ
}

// latest returns the answers of the last decision.
func latest(answers []*Answer) []*Answer {
	last := 0
	for _, a := range answers {
		last = max(last, a.Order)
	}
	return keep(answers, func(a *Answer) bool { return a.Order == last })
}

func keep(answers []*Answer, wanted func(*Answer) bool) (kept []*Answer) {
	for _, a := range answers {
		if wanted(a) {
			kept = append(kept, a)
		}
	}
	return kept
}
