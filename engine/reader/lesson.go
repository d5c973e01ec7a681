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
}

// layout returns the first word of each cell that is not a figure. Most are labels.
func (p *page) layout() (words []linear.Feature) {
	const most = 200
	for i := 0; i < len(p.cells) && len(words) < most; i++ {
		if c := &p.cells[i]; c.end > 0 && !p.words[c.first].isFigure {
			words = append(words, p.words[c.first].text.Feature())
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// shareOf returns how much of some features, which are in order, is among others.
func shareOf(some, others []linear.Feature) float64 {
	shared := 0
	for _, feature := range others {
		_, found := slices.BinarySearch(some, feature)
		shared += count(found)
	}
	return float64(shared) / float64(max(len(some), 1))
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

// What a document and an option must share with those of a lesson.
var sameLayout, sameOption = 0.6, 0.4

// optionBy returns the option that a lesson would take in place of the record's, or -1.
func (a *answer) optionBy(l *lesson, k *ask) int {
	isWrong := func(own int) bool { return a.likeness(k, own, l.Wrong) >= sameOption }
	if !slices.ContainsFunc(k.own, isWrong) {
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
	if a.layoutWords == nil {
		a.layoutWords = a.layout()
	}
	if min(shareOf(l.Layout, a.layoutWords), shareOf(a.layoutWords, l.Layout)) < sameLayout {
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
func lessonsOf(corrections []correction, approved []sampledAsk, fold int) (lessons []lesson) {
	const mostLessons, borneOutForEach = 24, 3
	for _, c := range corrections {
		isTaught := func(l lesson) bool { return c.optionBy(&l, c.given) >= 0 }
		if len(lessons) == mostLessons || slices.ContainsFunc(lessons, isTaught) {
			continue
		}
		l := lesson{c.layout(), c.marksOf(c.given, c.given.view(fold).ownOption), c.marksOf(c.corrected, c.corrected.view(fold).ownOption)}
		var borneOut, against int
		for _, other := range corrections {
			borneOut += count(slices.Contains(other.corrected.own, other.optionBy(&l, other.given)))
		}
		for _, other := range approved {
			against += count(other.optionBy(&l, other.ask) >= 0)
		}
		if borneOut > against*borneOutForEach {
			lessons = append(lessons, l)
		}
	}
	return lessons
}
