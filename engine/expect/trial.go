package expect

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/tree"
)

// largestReused is the size of the largest source whose buffers are kept for the next.
const largestReused = 1 << 16

var trials = sync.Pool{New: func() any { return new(trial) }}

// trial is the test of one value.
type trial struct {
	*Set
	root   *tree.Node
	source Source
	run    run
	doubts []Doubt
	// doubted has the values that are not in the source, as two paths may lead to one.
	doubted map[*tree.Node]bool
	// ordered has the dates that were found as one of two readings.
	ordered []placed
	route   [8]int
}

func (t *trial) testSource() {
	hasSource := strings.TrimSpace(t.source.text) != ""
	var unit int
	var test func(value *tree.Node, route []int)
	test = func(value *tree.Node, route []int) {
		for i := range value.Children {
			test(&value.Children[i], append(route, i))
		}
		switch {
		case value.IsContainer():
		case !hasSource:
			if t.doubts == nil && Findable(value) {
				t.doubts = []Doubt{{Kind: NoSource, Message: "there is no source in which to look for its values"}}
			}
		case t.source.Has(value, unit):
			if t.source.tookOrder && len(t.ordered) < mostOrdered {
				t.ordered = append(t.ordered, placed{value, pointerOf(t.root, route)})
			}
		case Findable(value) && !t.doubted[value]:
			t.addMissing(value, pointerOf(t.root, route), unit)
		}
	}
	for _, p := range t.inSource {
		unit = p.unit
		walk(t.root, p.steps, t.route[:0], test)
	}
	if len(t.ordered) > 1 {
		t.testOrder()
	}
}

type placed struct {
	value   *tree.Node
	pointer string
}

// mostOrdered bounds the dates that are held against each other, as each reads all the source.
const mostOrdered = 8

// testOrder doubts a record that reads 03/04/2026 with the day first, and 03/05/2026 with the
// month first. Nothing shows which is the false one, so both are doubted.
func (t *trial) testOrder() {
	orders, styles, needed := make([]order, len(t.ordered)), make([]dateStyle, len(t.ordered)), map[dateStyle]order{}
	days := make([]day, len(t.ordered))
	for i, date := range t.ordered {
		if readings := daysOf(date.value.Text); len(readings) == 1 {
			days[i] = readings[0]
			orders[i], styles[i] = t.source.orderNeeded(days[i])
			needed[styles[i]] |= orders[i]
		}
	}
	for i, date := range t.ordered {
		if orders[i] != 0 && needed[styles[i]] == dayFirst|monthFirst {
			doubt := Doubt{Kind: NotInSource, Path: date.pointer, Message: string(date.value.JSON()) +
				" is in the source only if its day and month are read in another order than those of the record's other dates"}
			swapped := day{days[i].year, days[i].day, days[i].month}
			t.offer(&doubt, &tree.Node{Kind: tree.String, Text: swapped.String()})
			t.doubts = append(t.doubts, doubt)
		}
	}
}

// mostWithChoices bounds the doubts of one record that get choices, as each reads all the source.
const mostWithChoices = 16

func (t *trial) addMissing(value *tree.Node, pointer string, unit int) {
	const longestShown = 60
	shown := tree.Node{Kind: value.Kind, Text: tree.Shorten(value.Text, longestShown)}
	doubt := Doubt{Kind: NotInSource, Path: pointer, Message: string(shown.JSON()) + " is not in the source"}
	if len(t.doubts) < mostWithChoices {
		choices := t.source.Choices(value)
		if converted := t.source.converted(value, unit); converted != nil {
			doubt.Message += " in this field's unit"
			choices = converted
		}
		for i := range choices {
			t.offer(&doubt, &choices[i])
		}
	}
	if t.doubted == nil {
		t.doubted = map[*tree.Node]bool{}
	}
	t.doubts, t.doubted[value] = append(t.doubts, doubt), true
}

// offer adds a choice, if it is new and the schema allows it there.
func (t *trial) offer(doubt *Doubt, value *tree.Node) {
	choice := Choice{value.JSON()}
	isOffered := slices.ContainsFunc(doubt.Choices, func(c Choice) bool { return bytes.Equal(c.Value, choice.Value) })
	if !isOffered && t.shape.At(t.root, doubt.Path).Valid(value) {
		doubt.Choices = append(doubt.Choices, choice)
	}
}

// addFailure adds the doubt for an expression. The value that would make it hold is a choice only
// if the source has that and lacks the present one: the sum of too few lines is no better a total.
func (t *trial) addFailure(e *expression, outcome outcome) {
	doubt := Doubt{Kind: DoesNotHold, Name: e.name, Path: e.subject, Message: e.name + ": " + outcome.failure}
	if cure := outcome.cure; cure != nil && !t.source.Has(t.root.At(e.subject), 0) && t.source.Has(cure, 0) {
		t.offer(&doubt, cure)
		for i := range t.doubts {
			if other := &t.doubts[i]; other.Kind == NotInSource && other.Path == doubt.Path && doubt.Choices != nil {
				rest := slices.DeleteFunc(other.Choices, func(c Choice) bool { return bytes.Equal(c.Value, doubt.Choices[0].Value) })
				other.Choices = slices.Concat(doubt.Choices, rest)
			}
		}
	}
	t.doubts = append(t.doubts, doubt)
}
