package reader

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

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
		evidence := func(option int) int { return o.Models[fold].score(o.classes[option][min(option, 1):]) }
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

// blankRarity is what an empty field counts for at the least. The reader has learned from the model, and so shares its blind spots.
const blankRarity = 0.2
