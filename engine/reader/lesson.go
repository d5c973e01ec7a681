package reader

import (
	"slices"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
)

// lesson is one correction by a person. Weights would take many to outvote a model that always makes
// the mistake, and a lesson catches it in the very next document of the same layout.
type lesson struct {
	Layout []linear.Feature
	// Wrong and Right are the features that set the model's option, and the person's, apart from the others.
	Wrong, Right []linear.Feature
	// Titles are for a class. They are the cells that set the document apart from others of its layout, as CREDIT NOTE does.
	Titles []hash
}

// wasCorrected reports whether a spot is like one from which a person took a field's value away.
func (p *page) wasCorrected(f *field, at *spot) bool {
	return slices.ContainsFunc(f.question(whichPlace).Lessons, func(l lesson) bool {
		return shareOf(l.Wrong, at.features) >= sameOption && shareOf(l.Wrong, at.features) > shareOf(l.Right, at.features) && p.hasLayout(l.Layout)
	})
}

// marksOf returns what sets an option apart. For a spot, that is its features which few others have: no more
// than one for each item. A class has only itself, and the record's other classes.
func (a *answer) marksOf(k *ask, option int) (marks []linear.Feature) {
	if k.Topic.hasClasses() {
		mark := k.Classes[option]
		for _, class := range a.classes {
			if class != k.field.name.With(memberOf(k.value)) {
				mark = mark.With(class)
			}
		}
		return []linear.Feature{mark.Feature()}
	}
	others := a.spots[k.field.Form]
	if k.Topic == whichEnd || !k.isSpot(option) {
		others = nil
	}
	counts := map[linear.Feature]int{}
	for i := range others {
		for _, feature := range others[i].features {
			counts[feature]++
		}
	}
	features, _ := k.features(option, nil)
	for _, feature := range features {
		if counts[feature] <= len(a.itemsAt(k.field.item)) {
			marks = append(marks, feature)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// likeness returns how much an option is like the one that had some marks.
func (a *answer) likeness(k *ask, option int, marks []linear.Feature) float64 {
	if k.Topic.hasClasses() {
		return shareOf(marks, a.marksOf(k, option))
	}
	var room [mostFeatures]linear.Feature
	features, _ := k.features(option, room[:0])
	return shareOf(marks, features)
}

// sameOption is the share of a lesson's marks that an option must have.
const sameOption = 0.4

// optionBy returns the option that a lesson would take in place of the record's, or -1.
func (a *answer) optionBy(l *lesson, k *ask) int {
	isWrong := func(own int) bool { return a.likeness(k, own, l.Wrong) >= sameOption }
	if !slices.ContainsFunc(k.own, isWrong) || !a.hasLayout(l.Layout) || !a.hasTitles(l.Titles) {
		return -1
	}
	best, most := -1, sameOption
	for option := range k.options() {
		// Of equals, the record's own is taken.
		if like := a.likeness(k, option, l.Right); like > most || like == most && slices.Contains(k.own, option) {
			best, most = option, like
		}
	}
	if best < 0 || slices.Contains(k.own, best) || slices.Contains(k.near, best) || k.isSpot(best) && k.field.Form == source.Amount && k.spots[best].value == 0 && saysNothing(k.value) {
		return -1
	}
	return best
}

// taught returns the option that some lesson would take in place of the record's, or -1.
func (a *answer) taught(k *ask) int {
	for i := range k.Lessons {
		if option := a.optionBy(&k.Lessons[i], k); option >= 0 {
			return option
		}
	}
	return -1
}

func (a *answer) applyLessons(o *objection) {
	if option := a.taught(o.ask); option >= 0 {
		o.rivalOption, o.isTaught = option, true
	}
}

// correction is the asks of one value, as the model gave it and as a person left it.
type correction struct {
	*answer
	given, corrected *ask
}

// lessonsOf returns the lessons of some corrections, but for those that the values which people approved speak against.
func (l *learner) lessonsOf(corrections []correction, approved []sampledAsk) (lessons []lesson) {
	const mostLessons = 24
	// One approval outweighs three corrections.
	const forCorrection, forApproval, forOversight = 4, 12, 3
	for _, c := range corrections {
		isTaught := func(known lesson) bool { return c.optionBy(&known, c.given) >= 0 }
		// A value that is nowhere in the source was a slip, and shows no habit.
		isSlip := c.given.Topic == whichPlace && c.given.own[0] == c.given.elsewhere()
		if isSlip || len(lessons) == mostLessons || slices.ContainsFunc(lessons, isTaught) {
			continue
		}
		drawn := lesson{Layout: c.layout(), Wrong: c.marksOf(c.given, c.given.view(folds).ownOption), Right: c.marksOf(c.corrected, c.corrected.view(folds).ownOption)}
		if c.given.Topic.hasClasses() {
			drawn.Titles = l.titlesOf(c.answer)
		}
		var borneOut, against int
		for _, other := range corrections {
			borneOut += forCorrection * count(slices.Contains(other.corrected.own, other.optionBy(&drawn, other.given)))
		}
		for _, other := range approved {
			switch {
			case other.optionBy(&drawn, other.ask) < 0:
			case other.Replaced != nil: // someone who mends one value may overlook another
				against += forOversight
			default:
				against += forApproval
			}
		}
		if borneOut > against {
			lessons = append(lessons, drawn)
		}
	}
	return lessons
}
