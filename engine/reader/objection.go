package reader

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
)

// objection is how far the reader is from a record's answer to one ask. Most are no objection at all.
type objection struct {
	*ask
	view
	// odds are those of the record's answer, once all that speaks for and against it is weighed.
	odds float64
	// isTaught means that it repeats a mistake which a person corrected.
	isTaught bool
	// checks are the expressions that read the value, and fail.
	checks []*check
}

func (o *objection) holds() bool { return o.odds <= max(o.Trust.Limit, stockOdds) || o.isTaught }

// rarity returns how many such objections a true record is expected to have.
func (o *objection) rarity() float64 {
	rarity := o.Trust.rarity(o.odds)
	switch {
	case o.isTaught:
		return min(rarity, surely)
	case o.Topic == whichPlace && !source.Findable(o.value) && o.field.item == "":
		return min(rarity, blankRarity)
	}
	return rarity
}

// What the odds of an answer are multiplied by.
var (
	// An objection is weak if the reader has nothing better to offer, or what it has is explained otherwise.
	whenWeak = 1000.0
	// A value is suspect if it stands where another field's does, or an expression that reads it fails.
	whenSuspect = 1.0 / 4
	// An amount is borne out by a sum that holds.
	whenBorneOut = 8.0
	// A rival has less than an even chance.
	whenVague = 4.0
)

const (
	// stockOdds are those of a value that is given for many sources, and is in none.
	stockOdds   = 1e-9
	leastChance = 1e-7
	// weakOdds are the lowest of a weak objection, which never holds a record.
	weakOdds = 0.6
)

// examine puts every question to a record.
func (a *answer) examine(fold int, checks []outcome) (all []objection) {
	add := func(k *ask) *objection {
		all = append(all, objection{ask: k, view: k.view(fold)})
		return &all[len(all)-1]
	}
	for _, f := range a.fields {
		for _, q := range f.Questions {
			if q.Topic == whichEnd {
				continue // it follows from whichPlace
			}
			for _, k := range a.asks(f, q, fold) {
				o := add(k)
				if q.Topic != whichPlace || f.question(whichEnd) == nil {
					continue
				}
				if end := a.askWhichEnd(k, o.ownOption); end != nil {
					add(end)
				}
			}
		}
	}
	a.weigh(all, fold, checks)
	return all
}

// weigh sets the odds of each objection.
func (a *answer) weigh(all []objection, fold int, checks []outcome) {
	const plausible = 0.3
	// takers counts the values that plausibly stand at each word.
	takers := map[int]int{}
	stands := func(o *objection) bool { return o.Topic == whichPlace && o.isSpot(o.ownOption) }
	for i := range all {
		if o := &all[i]; stands(o) && o.chance > plausible {
			takers[o.spots[o.ownOption].first]++
		}
	}
	for i := range all {
		o := &all[i]
		o.odds = max(o.chance, leastChance) / max(1-o.chance, leastChance)
		isShared := stands(o) && o.chance <= plausible && takers[o.spots[o.ownOption].first] > 0
		switch {
		case o.rival < 0.5:
			o.odds *= whenVague
		case isShared:
			o.odds *= whenSuspect
		}
		o.weighChecks(checks)
		switch {
		case o.rivalOption < 0:
		case o.Topic == whichPlace && o.field.isStock(o.value):
			o.odds = stockOdds
		case o.Topic == whichPlace && stands(o) && !o.isSpot(o.rivalOption) && !isShared:
			o.odds = max(o.odds, whenWeak) // a value that is printed is seldom wrong only for being unusual
		case o.chance < 0.5 && a.isWeak(o, fold, takers):
			o.odds = max(o.odds*whenWeak, weakOdds)
		}
		a.applyLessons(o)
	}
}

func (o *objection) weighChecks(checks []outcome) {
	isBorneOut := false
	for _, c := range checks {
		switch {
		case o.Topic == whichSign || c.Skipped || !slices.Contains(c.compiled.Reads, o.field.Path):
		case c.Failure != "":
			o.checks = append(o.checks, c.check)
		default:
			isBorneOut = o.field.Form == source.Amount
		}
	}
	if o.checks != nil {
		o.odds *= whenSuspect
	} else if isBorneOut {
		o.odds *= whenBorneOut
	}
}

// isWeak reports whether the reader has nothing better to offer, or only what is explained otherwise.
func (a *answer) isWeak(o *objection, fold int, takers map[int]int) bool {
	switch {
	case o.Topic == whichScale:
		return false
	case o.Topic.hasClasses():
		// That a class is rare is no reason to doubt it. Each option's first feature is only how common it is.
		evidence := func(option int) int { return o.Models[fold].score(o.options[option][min(option, 1):]) }
		return evidence(o.rivalOption) <= evidence(o.ownOption)
	case !o.isSpot(o.rivalOption):
		return true
	case o.Topic == whichEnd:
		return false
	case takers[o.spots[o.rivalOption].first] > 0:
		return true
	case o.Topic == whatElse:
		return slices.ContainsFunc(a.itemsAt(o.field.item), func(it item) bool { return a.isMisread(o, &it) })
	}
	// A value that is outside its item's part, or in words, is for in_source to judge.
	return a.isMisread(o, o.item) || o.ownOption == o.elsewhere() && a.source.Has(o.value, 0)
}

// isMisread reports whether the rival is an item's text again, but cut short or with a letter or two changed.
func (a *answer) isMisread(o *objection, it *item) bool {
	const lettersForEach, longest = 6, 200
	value, at := o.field.valueIn(it), &o.spots[o.rivalOption]
	if o.field.Form != source.Text || !source.Findable(value) {
		return false
	}
	// Codes that differ in a digit are different things, if both are there.
	if strings.ContainsFunc(value.Text, unicode.IsDigit) && len(a.placesIn(it, o.field, value)) > 0 {
		return false
	}
	own := spelling.Bare(value.Text[:min(len(value.Text), longest)])
	there := spelling.Bare(a.text[at.Start:min(a.cellOf(at.first).End, at.Start+2*longest)])
	size := min(len(own), len(there))
	return 2*size >= len(own) && levenshtein.ComputeDistance(own[:size], there[:size]) <= (size+lettersForEach/2)/lettersForEach
}

// trust is what a question's objections are worth, as its own sample shows.
//
// A reader that is often unsure of right answers is now and then sure that one is wrong. So the count of
// answers that it finds only somewhat likely foretells how many right ones it will find very unlikely.
// It objects aloud only as far as it finds several times more than that.
type trust struct {
	// Agreed and Asked count the sample's answers.
	Agreed, Asked int
	// Unsure is how many answers it was unsure of, for each record.
	Unsure float64
	// Limit is the odds at and under which an objection holds a record.
	Limit float64
}

var (
	// The reader is unsure of an answer whose probability is between these.
	leastUnsure, mostUnsure = 0.2, 0.8
	// tail is the power of the odds by which right answers grow rarer below that.
	tail = 0.7
	// mostFalseAlarms is the share of what a question holds that may be expected to be right.
	mostFalseAlarms = 0.5
	highestLimit    = 0.5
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

// trustOf takes the trials of a question on some records, of which some were checked by a person.
func trustOf(about topic, trials []trial, records, checked int) (t trust) {
	const fewestChecked = 20
	// One more than was seen, as a small sample may have had none by luck.
	unsure, unsureOfChecked, last := 1, 1, -1
	for _, one := range trials {
		t.Asked, t.Agreed = t.Asked+1, t.Agreed+count(one.chance > 0.5)
		if leastUnsure <= one.chance && one.chance < mostUnsure && (one.record != last || !about.hasClasses()) {
			last = one.record // the items of one record are mostly of one class
			unsure, unsureOfChecked = unsure+1, unsureOfChecked+count(one.isChecked)
		}
	}
	t.Unsure = float64(unsure) / float64(records)
	if checked >= fewestChecked {
		// Those are known to be right, where the others may be unlikely because they are wrong.
		t.Unsure = min(t.Unsure, float64(unsureOfChecked)/float64(checked))
	}
	// limitFor returns the odds under which it may hold some records.
	limitFor := func(held int) float64 {
		allowed := mostFalseAlarms * float64(held) / (t.Unsure * float64(max(records-checked, fewestChecked)))
		return min(linear.Exp(linear.Log(allowed)/tail)*leastUnsure/(1-leastUnsure), highestLimit)
	}
	if 2*t.Agreed <= t.Asked {
		return t
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.odds, b.odds) })
	// An approved answer that it would hold is a false alarm for certain, and stands for some of the others.
	held, wronged := map[int]bool{}, map[int]bool{}
	isBearable := func() bool {
		return float64(len(wronged)*(records-checked)) <= mostFalseAlarms*float64(len(held)*checked) && (len(held) > 0 || len(wronged) == 0)
	}
	for i := 0; i <= len(trials); i++ {
		// The limit may lie anywhere from the last trial up to this one.
		limit, last := limitFor(max(len(held), 1)), 0.0
		if i < len(trials) {
			limit = min(limit, math.Nextafter(trials[i].odds, 0))
		}
		if i > 0 {
			last = trials[i-1].odds
		}
		if limit >= last && isBearable() {
			t.Limit = limit
		}
		if i < len(trials) && trials[i].isChecked {
			wronged[trials[i].record] = true
		} else if i < len(trials) {
			held[trials[i].record] = true
		}
	}
	return t
}

// blankRarity is what an empty field counts for at the least. The reader has learned from the model, and so shares its blind spots.
const blankRarity = 0.2
