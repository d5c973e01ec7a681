package reader

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// ask is a question put to one value.
type ask struct {
	*question
	page  *page
	field *field
	item  *item
	// value is nil where the record has none. places are where it stands.
	value  *tree.Node
	places []place

	// The options are classes, with these features; or else spots or stretches, which blank and then elsewhere may follow.
	classes [][]linear.Feature
	spots   []spot
	// beside is what the spots of an item are seen beside. isTaken marks the words whose spots are no options after all.
	beside  *anchor
	isTaken []bool
	// own has the indexes of the options that the record has taken.
	own []int
	// near has those that start the same text a little sooner or later. They neither teach nor object.
	near []int
}

func (k *ask) blank() int     { return len(k.spots) }
func (k *ask) elsewhere() int { return len(k.spots) + 1 }

// options returns how many there are.
func (k *ask) options() int {
	switch k.Topic {
	case whichPlace:
		return k.elsewhere() + 1
	case whatElse:
		return k.blank() + 1
	default:
		return len(k.spots) + len(k.classes)
	}
}

// mostFeatures is more than a spot has.
const mostFeatures = 64

// features returns those of an option, and builds them in room if it must. isOption is false of a spot that is taken.
func (k *ask) features(option int, room []linear.Feature) (_ []linear.Feature, isOption bool) {
	switch {
	case k.classes != nil:
		return k.classes[option], true
	case option == k.blank():
		return blank, true
	case option == k.elsewhere():
		return elsewhere, true
	}
	switch at := &k.spots[option]; {
	case k.isTaken != nil && k.isTaken[at.first], k.Topic == whatElse && at.value == 0:
		return nil, false
	case k.Topic == whichEnd:
		return k.page.appendOfEnd(room, at.first, at.last), true
	case k.beside != nil:
		return k.page.appendBeside(append(room, at.features...), at, *k.beside), true
	default:
		return at.features, true
	}
}

// chances returns the probability of each option by the model of a fold. They last until the page's next.
func (k *ask) chances(fold int) []float64 {
	const never = -1e3
	var room [mostFeatures]linear.Feature
	m, chances := k.Models[fold], k.page.chances[:0]
	for option := range k.options() {
		score := never
		if features, isOption := k.features(option, room[:0]); isOption {
			score = float64(m.score(features)) * m.Step
		}
		chances = append(chances, score)
	}
	linear.Softmax(chances)
	k.page.chances = chances
	return chances
}

// example returns the ask as one to learn from.
func (k *ask) example() (e linear.Example) {
	var room []linear.Feature
	e.Options, e.Right = make([][]linear.Feature, 0, k.options()), k.own
	for option := range k.options() {
		if cap(room) < mostFeatures && (k.beside != nil || k.Topic == whichEnd) {
			room = make([]linear.Feature, 0, min(k.options()-option+1, mostFeatures)*mostFeatures/2)
		}
		features, isOption := k.features(option, room)
		if isOption {
			e.Options = append(e.Options, features)
		}
		room = room[:min(len(features), cap(room))]
		room = room[len(room):]
	}
	if k.Topic == whatElse {
		e.Right = []int{len(e.Options) - 1}
	}
	return e
}

func (k *ask) isSpot(option int) bool { return 0 <= option && option < len(k.spots) }

func (k *ask) pointer() string { return k.item.pointer + k.field.within }

// asks puts a question to each value of its field for which it arises. fold is that of the models
// which answer the questions that it builds on.
func (a *answer) asks(f *field, q *question, fold int) (asks []*ask) {
	items := a.itemsAt(f.item)
	if q.Topic == whatElse {
		return []*ask{a.askWhatElse(f, items)}
	}
	for i := range items {
		var k *ask
		if q.Topic.hasClasses() {
			k = a.askWhichClass(f, q, &items[i])
		} else {
			k = a.askWhichPlace(f, &items[i])
		}
		if k != nil && q.Topic == whichEnd {
			k = a.askWhichEnd(k, k.view(fold).ownOption)
		}
		if k != nil {
			asks = append(asks, k)
		}
	}
	return asks
}

func (a *answer) newAsk(f *field, q *question, it *item) *ask {
	k := &ask{question: q, page: a.page, field: f, item: it, value: f.valueIn(it)}
	if f.IsCopied {
		k.places = a.placesIn(it, f, k.value)
	}
	return k
}

// askWhichPlace returns nil for an item that nothing but the value itself could find.
func (a *answer) askWhichPlace(f *field, it *item) *ask {
	beside := slices.IndexFunc(it.anchors, func(other anchor) bool { return other.field != f })
	if beside < 0 && !it.isAlone {
		return nil
	}
	k := a.newAsk(f, f.question(whichPlace), it)
	byWord := func(s spot, word int) int { return s.first - word }
	start, _ := slices.BinarySearchFunc(a.spots[f.Form], it.from, byWord)
	end, _ := slices.BinarySearchFunc(a.spots[f.Form], it.to, byWord)
	k.spots = a.spots[f.Form][start:end]
	if beside >= 0 {
		k.beside = &it.anchors[beside]
	}
	for _, at := range k.places {
		k.own = append(k.own, at.spot-start)
		if f.Form == source.Text {
			const slack = 3
			for word := max(at.first-slack, a.cellOf(at.first).first, start); word <= min(at.last, end-1); word++ {
				k.near = append(k.near, word-start)
			}
		}
	}
	switch {
	case saysNothing(k.value):
		k.own = append(k.own, k.blank())
	case k.own == nil:
		k.own = []int{k.elsewhere()}
	}
	return k
}

// saysNothing is true of zero too, which a model gives for an amount that is not printed.
func saysNothing(value *tree.Node) bool {
	return !source.Findable(value) || strings.Trim(value.Text, "-0.") == "" && value.Kind == tree.Number
}

// askWhichEnd asks about the text at one of the options of an ask of whichPlace. It returns nil if
// the value does not stand there, or is wrapped, and so has other cells' words inside it.
func (a *answer) askWhichEnd(start *ask, option int) *ask {
	i := slices.IndexFunc(start.places, func(at place) bool { return start.isSpot(option) && at.first == start.spots[option].first })
	if i < 0 {
		return nil
	}
	k := a.endsFrom(start, start.places[i].first)
	k.own = []int{start.places[i].last - start.places[i].first}
	if !k.isSpot(k.own[0]) {
		return nil
	}
	return k
}

// endsFrom returns an ask with an option for each stretch of a cell that starts at a word.
func (a *answer) endsFrom(start *ask, first int) *ask {
	const mostWords = 32
	k := &ask{question: start.field.question(whichEnd), page: a.page, field: start.field, item: start.item, value: start.value}
	k.spots = make([]spot, 0, min(mostWords, a.cellOf(first).end-first))
	for last := first; len(k.spots) < cap(k.spots); last++ {
		k.spots = append(k.spots, spot{Span: source.Span{Start: a.words[first].Start, End: a.words[last].End}, first: first, last: last, value: hash(last)})
	}
	return k
}

// askWhatElse offers the spots at which none of a field's values stands. The record's answer is that there is nothing else.
func (a *answer) askWhatElse(f *field, items []item) *ask {
	k := &ask{question: f.question(whatElse), page: a.page, field: f, item: a.whole(), spots: a.spots[f.Form], isTaken: make([]bool, len(a.words))}
	k.own = []int{k.blank()}
	seen := map[string]bool{}
	for i := range items {
		if value := f.valueIn(&items[i]); value != nil && !seen[value.Text] {
			seen[value.Text] = true
			for _, at := range a.placesIn(k.item, f, value) {
				for word := at.first; word <= at.last; word++ {
					k.isTaken[word] = true
				}
			}
		}
	}
	return k
}

// The classes of whichSign.
const positive, negative hash = 0, 1

// classOf returns the class of an ask's value, and whether it has one.
func classOf(about topic, k *ask) (hash, bool) {
	switch {
	case about == whichMember:
		return memberOf(k.value), true
	case len(k.places) == 0 || saysNothing(k.value):
		return 0, false
	case about == whichScale:
		return hash(k.places[0].scale), true
	case strings.HasPrefix(numberOf(k.value), "-"):
		return negative, true
	}
	return positive, true
}

// askWhichClass returns nil for a value that has none of the question's classes.
func (a *answer) askWhichClass(f *field, q *question, it *item) *ask {
	k := a.newAsk(f, q, it)
	class, has := classOf(q.Topic, k)
	own := slices.Index(q.Classes, class)
	if !has || own < 0 {
		return nil
	}
	k.own = []int{own}
	a.describeClasses(k)
	return k
}

func (a *answer) describeClasses(k *ask) {
	facts := a.factsOf(k)
	for _, class := range k.Classes {
		// What goes with a positive sign would only show where the model drops the other.
		if class == positive && k.Topic == whichSign {
			k.classes = append(k.classes, appendOfClass(nil, class, facts[:1]))
		} else {
			k.classes = append(k.classes, appendOfClass(make([]linear.Feature, 0, len(facts)), class, facts))
		}
	}
}

// factsOf returns what may speak for the class of a value: the record's other classes, what is around the value
// or its item, and the words of the source.
func (a *answer) factsOf(k *ask) []hash {
	const mostWords, mostInList, reach = 600, 40, 16
	facts := []hash{0}
	if k.Topic != whichMember {
		facts = append(facts, a.classes...)
		facts = append(facts, hash(1+count(slices.ContainsFunc(k.places, func(at place) bool { return at.isNegative }))))
		for _, feature := range a.spots[k.field.Form][k.places[0].spot].features {
			facts = append(facts, hash(feature))
		}
	}
	if k.item.isAlone {
		return append(facts, a.vocabulary[:min(len(a.vocabulary), mostWords)]...)
	}
	if k.Topic == whichMember && k.item.anchors != nil {
		at := k.item.anchors[0].word
		for i := max(k.item.from, at-reach); i < min(k.item.to, at+reach); i++ {
			facts = append(facts, a.words[i].kind().With(roughly(a.lineOf(&a.words[i])-a.lineOf(&a.words[at]))))
		}
	}
	return append(facts, a.vocabulary[:min(len(a.vocabulary), mostInList)]...)
}

// view is how a model sees an ask.
type view struct {
	// chance is the probability of the record's answer, and ownOption the likeliest option that gives it.
	chance    float64
	ownOption int
	// rival is that of the likeliest other answer. rivalOption is -1 if there is none.
	rival       float64
	rivalOption int
}

// view returns how the model of a fold sees the ask.
func (k *ask) view(fold int) view {
	chances := k.chances(fold)
	v := view{ownOption: k.own[0], rivalOption: -1}
	for _, i := range k.own {
		if chances[i] > chances[v.ownOption] {
			v.ownOption = i
		}
	}
	for _, options := range [...][]int{k.own, k.near} {
		for _, i := range options {
			v.chance, chances[i] = v.chance+chances[i], 0
		}
	}
	for i, chance := range chances {
		if chance > leastChance*leastChance && (v.rivalOption < 0 || chance > chances[v.rivalOption]) {
			v.rivalOption = i
		}
	}
	if v.rivalOption < 0 {
		return v
	}
	v.rival = chances[v.rivalOption]
	for i := 0; k.isSpot(v.rivalOption) && i < len(k.spots); i++ {
		if i != v.rivalOption && chances[i] > 0 && k.spots[i].value == k.spots[v.rivalOption].value {
			v.rival += chances[i]
		}
	}
	return v
}

// likeliest returns the option that the model of a fold would take.
func (k *ask) likeliest(fold int) int {
	chances := k.chances(fold)
	return slices.Index(chances, slices.Max(chances))
}
