package document

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Pair is two readings under one id, which nothing proves to be about one document.
type Pair struct{ Earlier, Later *agree.Answer }

const (
	// sameAgain is the chance that a second answer for a document repeats the first at a field.
	sameAgain = 0.9
	// leastChance is the floor of the chance that two documents share a value. Fields go together, as a vendor's
	// name and account do, so no one of them may count for much.
	leastChance = 1.0 / 200
	// A pair counts for at most mostFor and mostAgainst, as logarithms of odds. So one pair can make a
	// rerun, and a few that match among many that do not cannot.
	mostFor, mostAgainst = 15, -5
	// oddsNeeded is how much likelier a rerun must be than chance.
	oddsNeeded = 1000
)

// LooksLikeRerun reports whether the answers of pairs match far more than chance allows.
//
// It adds up, field by field, how much likelier each match or miss is in a second answer than in a stranger.
// A stranger's chance comes from the other pairs, so a value that every record has counts for nothing.
func LooksLikeRerun(pairs []Pair) bool {
	earlier, later := make([]fields, len(pairs)), make([]fields, len(pairs))
	holders := map[[2]string]int{}
	for i, pair := range pairs {
		earlier[i], later[i] = fieldsOf(pair.Earlier), fieldsOf(pair.Later)
		for path, field := range earlier[i] {
			holders[[2]string{path, field.key}]++
		}
	}
	sum := 0.0
	for i := range pairs {
		evidence := 0.0
		for _, path := range slices.Sorted(maps.Keys(later[i])) {
			ours := later[i][path]
			theirs, shared := earlier[i][path]
			if !shared {
				continue
			}
			strangers := holders[[2]string{path, ours.key}]
			if ours.key == theirs.key {
				strangers--
			}
			chance := min(max((float64(strangers)+ours.chance)/float64(len(pairs)), leastChance), sameAgain)
			if ours.key == theirs.key {
				evidence += math.Log(sameAgain / chance)
			} else {
				evidence += math.Log((1 - sameAgain) / (1 - chance))
			}
		}
		sum += min(max(evidence, mostAgainst), mostFor)
	}
	return sum >= math.Log(oddsNeeded)
}

// MayRecur reports whether one of so many other documents could well have the same answer, going by its look.
func MayRecur(a *agree.Answer, others int) bool {
	chance := float64(others)
	for _, field := range fieldsOf(a) {
		chance *= field.chance
	}
	return chance*oddsNeeded > 1
}

// fields holds the values of an answer by their folded paths.
type fields map[string]fieldValue

// fieldValue is all that stands at one path.
type fieldValue struct {
	key string
	// chance is a guess, from its look alone, at how often another document has it too.
	chance float64
}

// fieldsOf leaves out long text, which differs between two answers as between two documents.
func fieldsOf(a *agree.Answer) fields {
	const longestText = 12
	keys, chances := map[string][]string{}, map[string]float64{}
	eachValue(a, func(path string, value *tree.Node, shape *schema.Shape) {
		key := agree.Rules{}.Key(value, shape)
		if key == "" || len(strings.Fields(value.Text)) > longestText {
			return
		}
		if keys[path] == nil {
			chances[path] = 1
		}
		keys[path], chances[path] = append(keys[path], key), chances[path]*chanceOf(value, shape)
	})
	found := make(fields, len(keys))
	for path, all := range keys {
		slices.Sort(all)
		found[path] = fieldValue{strings.Join(all, "\x00"), chances[path]}
	}
	return found
}

// chanceOf takes a choice for one of two, a word for one of three, and a digit for one of five.
func chanceOf(value *tree.Node, shape *schema.Shape) float64 {
	if value.Kind == tree.Bool || len(shape.Enum()) > 0 {
		return 1.0 / 2
	}
	words := len(strings.FieldsFunc(value.Text, func(r rune) bool { return !unicode.IsLetter(r) }))
	digits := 0
	for _, r := range strings.Trim(value.Text, "0.") {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return min(1.0/2, math.Pow(1.0/3, float64(words))*math.Pow(1.0/5, float64(digits)))
}
