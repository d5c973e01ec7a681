package reader

import (
	"cmp"
	"math"
	"slices"

	"github.com/seam/seam/engine/internal/linear"
)

// trust is what a question's objections are worth, as its own sample shows.
//
// A reader that is often unsure of right answers is now and then sure that one is wrong. So the count of
// answers that it finds only somewhat likely foretells how many right ones it will find very unlikely.
// It objects aloud only as far as it finds well over that many. This is the Benjamini-Hochberg procedure.
type trust struct {
	// Agreed and Asked count the sample's answers.
	Agreed, Asked int
	// Unsure is how many answers it was unsure of, for each record.
	Unsure float64
	// Limit is the odds at and under which an objection holds a record.
	Limit float64
}

const (
	// The reader is unsure of an answer whose probability is between these.
	leastUnsure, mostUnsure = 0.2, 0.8
	// tail is the power of the odds by which right answers grow rarer below that.
	tail = 0.7
	// mostFalseAlarms is the share of what a question holds that may be expected to be right.
	mostFalseAlarms = 0.5
	// highestLimit keeps it from objecting to an answer that it finds half as likely as all the others, or more.
	highestLimit = 0.5
	// mostOfChecked is that share where approved answers show it, which they do only roughly.
	mostOfChecked = 0.25
)

// rarity returns how many right answers, for each record, are expected to have such odds or worse.
func (t *trust) rarity(odds float64) float64 {
	return t.Unsure * linear.Exp(tail*linear.Log(odds*(1-leastUnsure)/leastUnsure))
}

// trial is an objection to an answer in the sample.
type trial struct {
	record       int
	chance, odds float64
	isChecked    bool
}

// trials are those of all the questions, on some records of which a person has checked some.
type trials struct {
	of               map[*question][]trial
	records, checked int
}

// fewestChecked is how many checked records say anything by themselves.
const fewestChecked = 20

// setTrust gives each question its trust.
func (all *trials) setTrust(fields []*field) {
	const fewestToBeShaky = 3
	shaky := 0
	for _, f := range fields {
		for _, q := range f.Questions {
			shaky += count(all.countUnsure(q) >= fewestToBeShaky)
		}
	}
	for _, f := range fields {
		for _, q := range f.Questions {
			if all.records >= FewestExamples && q.isReliable() && f.Questions[0].isReliable() {
				all.setLimit(q, shaky)
			}
		}
	}
}

// isReliable is false of a question that the reader too often answers otherwise. A guess at a class is often right by chance.
func (q *question) isReliable() bool {
	const leastForPlace, leastForClass = 0.5, 0.75
	agreed := float64(q.Trust.Agreed) / float64(max(q.Trust.Asked, 1))
	return agreed > leastForClass || agreed > leastForPlace && !q.Topic.hasClasses()
}

// countUnsure sets all of a question's trust but its limit.
func (all *trials) countUnsure(q *question) (unsure int) {
	t, ofChecked, last := &q.Trust, 0, -1
	for _, one := range all.of[q] {
		t.Asked, t.Agreed = t.Asked+1, t.Agreed+count(one.chance > 0.5)
		// The items of one record are mostly of one class.
		if leastUnsure <= one.chance && one.chance < mostUnsure && (one.record != last || !q.Topic.hasClasses()) {
			unsure, ofChecked, last = unsure+1, ofChecked+count(one.isChecked), one.record
		}
	}
	// It counts one more than it saw, as a small sample may have had none by luck.
	t.Unsure = float64(unsure+1) / float64(all.records)
	if all.checked >= fewestChecked {
		// Those are known to be right, where the others may be unlikely because they are wrong.
		t.Unsure = min(t.Unsure, float64(ofChecked+1)/float64(all.checked))
	}
	return unsure
}

// setLimit takes the number of questions that are often unsure. Each of them could hold one right record
// by chance, so they share the allowance for the first.
func (all *trials) setLimit(q *question, shaky int) {
	t, trials, unchecked := &q.Trust, all.of[q], all.records-all.checked
	limitFor := func(held int) float64 {
		allowed := mostFalseAlarms * (float64(max(held-1, 0)) + 1/float64(max(shaky, 1)))
		rarity := allowed / float64(max(unchecked, fewestChecked))
		return min(linear.Exp(linear.Log(rarity/t.Unsure)/tail)*leastUnsure/(1-leastUnsure), highestLimit)
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.odds, b.odds) })
	held, wronged, last := map[int]bool{}, map[int]bool{}, 0.0
	for _, next := range append(trials, trial{odds: math.Inf(1)}) {
		// An approved answer that it would hold is a false alarm for certain, and stands for some among the others.
		isBearable := len(wronged) == 0 || len(held) > 0 && float64(len(wronged)*unchecked) <= mostOfChecked*float64(len(held)*all.checked)
		if limit := min(limitFor(len(held)), math.Nextafter(next.odds, 0)); limit >= last && isBearable {
			t.Limit = limit
		}
		// So many are no slips, but a distinction that the reader cannot see.
		const oneIn, few = 16, 4
		if q.Topic.hasClasses() && all.checked < fewestChecked && len(held) > few+unchecked/oneIn && t.Limit >= last {
			t.Limit = 0
			return
		}
		last = next.odds
		if last > highestLimit {
			return
		}
		if next.isChecked {
			wronged[next.record] = true
		} else {
			held[next.record] = true
		}
	}
}
