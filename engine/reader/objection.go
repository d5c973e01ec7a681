package reader

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine/internal/lex"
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
const (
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
		case c.Skipped || !slices.Contains(c.compiled.Reads, o.field.Path):
		case c.Failure != "":
			o.checks = append(o.checks, c.check)
		default:
			isBorneOut = o.field.Form == source.Amount && o.Topic != whichSign // a sum holds with all its signs dropped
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
	case o.Topic == whichSign && o.checks == nil && !o.places[0].isNegative && a.hasSign(o.field, o.Classes[o.rivalOption]):
		return true // the model has kept that sign in other items, so it has not simply dropped it
	case o.Topic.hasClasses():
		// That a class is rare is no reason to doubt it. Each option's first feature is only how common it is.
		evidence := func(option int) int { return o.Models[fold].score(o.classes[option][1:]) }
		return evidence(o.rivalOption) <= evidence(o.ownOption)
	case !o.isSpot(o.rivalOption):
		return true
	case o.Topic == whichEnd:
		return false
	case takers[o.spots[o.rivalOption].first] > 0, a.wasCorrected(o.field, &o.spots[o.rivalOption]):
		return true
	case o.Topic == whatElse:
		return slices.ContainsFunc(a.itemsAt(o.field.item), func(it item) bool { return a.isMisread(o, &it) })
	}
	if o.ownOption == o.elsewhere() {
		// A value that is outside its item's part, or in words, is for in_source to judge.
		return a.isMisread(o, o.item) || a.source.Has(o.value, 0)
	}
	// In a layout that it has never seen, it may know no label, and go only by where things lie.
	const leastByLabels = 0.8
	labels := func(option int) float64 {
		return float64(o.Models[fold].score(o.spots[option].features[:labelFeatures])) * o.Models[fold].Step
	}
	return a.isMisread(o, o.item) || a.isStrange && o.isSpot(o.ownOption) && labels(o.rivalOption)-labels(o.ownOption) < leastByLabels
}

func (a *answer) hasSign(f *field, sign hash) bool {
	return slices.ContainsFunc(a.itemsAt(f.item), func(it item) bool {
		return !saysNothing(f.valueIn(&it)) && strings.HasPrefix(numberOf(f.valueIn(&it)), "-") == (sign == negative)
	})
}

// isMisread reports whether the rival is an item's value again, but cut short or with a letter or two changed.
func (a *answer) isMisread(o *objection, it *item) bool {
	const lettersForEach, longest = 6, 200
	value, at := o.field.valueIn(it), &o.spots[o.rivalOption]
	isFound := len(a.placesIn(it, o.field, value)) > 0
	switch {
	case !source.Findable(value):
		return false
	case o.field.Form != source.Text:
		// OCR has run the figure into its neighbour, or made a letter of a digit.
		isGlued := func(word int) bool {
			return 0 < word && word < len(a.words) && a.words[word-1].End == a.words[word].Start
		}
		return !isFound && (isGlued(at.first) || isGlued(at.last+1) || o.field.Form == source.Date && lex.IsDigitAt(a.text, at.End+1) && a.text[at.End] == ':')
	case isFound && strings.ContainsFunc(value.Text, unicode.IsDigit):
		return false // codes that differ in a digit are different things, if both are there
	}
	own := spelling.Bare(value.Text[:min(len(value.Text), longest)])
	there := spelling.Bare(a.text[at.Start:min(a.cellOf(at.first).End, at.Start+2*longest)])
	// The model may have said more of it, as "State of Delaware" does.
	if first := spelling.Bare(a.text[at.Start:at.End]); !isFound && len(first) >= lettersForEach-1 && strings.Contains(own, first) {
		return true
	}
	size := min(len(own), len(there))
	// The source may have a letter more.
	distance := min(levenshtein.ComputeDistance(own[:size], there[:size]), levenshtein.ComputeDistance(own[:size], there[:min(size+1, len(there))]))
	return (2*size >= len(own) || size >= 2*lettersForEach) && distance <= (size+lettersForEach/2)/lettersForEach
}

// blankRarity is what an empty field counts for at the least. The reader has learned from the model, and so shares its blind spots.
const blankRarity = 0.2
