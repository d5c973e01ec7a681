package expect

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// largestReused is the size of the largest source whose buffers are kept for the next.
const largestReused = 1 << 16

var checks = sync.Pool{New: func() any { return new(check) }}

// Test returns the doubts that a value raises by itself and beside the text of its source, and the
// names of the expressions and lists that were skipped because they read a missing or null value.
func (s *Set) Test(value *tree.Node, text string) (doubts []Doubt, skipped []string) {
	skipped = slices.Clone(s.untested)
	if len(s.inSource)+len(s.holds)+len(s.lists) == 0 {
		return nil, skipped
	}
	c, _ := checks.Get().(*check)
	c.Set, c.root, c.text = s, value, text
	c.testSource()
	for _, e := range s.holds {
		switch outcome := e.Test(value); {
		case outcome.Skipped:
			skipped = append(skipped, e.name)
		case outcome.Failure != "":
			c.addFailure(e, outcome)
		}
	}
	for i := range s.lists {
		if !c.testList(&s.lists[i]) {
			skipped = append(skipped, s.lists[i].name)
		}
	}
	doubts = c.doubts
	if len(text) <= largestReused {
		c.model.Reset("")
		*c = check{model: c.model}
		checks.Put(c)
	}
	return doubts, skipped
}

// check is the test of one value.
type check struct {
	*Set
	root *tree.Node
	text string
	// model is that of text, once source has been called.
	model  source.Source
	doubts []Doubt
	// doubted has the values that are not in the source, as two paths may lead to one.
	doubted map[*tree.Node]bool
	// unlisted has the name and path of each doubt from a list.
	unlisted map[[2]string]bool
	// route is room for the way to the value that is being tested.
	route [8]int
}

// source reads the text only for a test that needs it.
func (c *check) source() *source.Source {
	if c.model.Text() == "" {
		c.model.Reset(c.text)
	}
	return &c.model
}

// mostLooseDates bounds the dates that are compared with each other, as each reads all the source.
const mostLooseDates = 8

func (c *check) testSource() {
	hasSource := strings.TrimSpace(c.text) != ""
	var looseDates []string
	for _, field := range c.inSource {
		test := func(value *tree.Node, route tree.Route) bool {
			switch {
			case value.IsContainer():
			case !hasSource:
				if c.doubts == nil && source.Findable(value) {
					c.doubts = []Doubt{{Kind: NoSource, Message: "there is no source in which to look for its values"}}
				}
			case c.testValue(value, route, field.unit).Loose && len(looseDates) < mostLooseDates:
				if _, ok := source.Swapped(value); ok {
					looseDates = append(looseDates, route.Pointer(c.root))
				}
			}
			return true
		}
		field.path.Visit(c.root, c.route[:0], func(value *tree.Node, route tree.Route) bool {
			value.Walk(route, test)
			return true
		})
	}
	if len(looseDates) > 1 {
		c.testOrder(looseDates)
	}
}

// testValue doubts a value that the source lacks, and otherwise returns where it is.
func (c *check) testValue(value *tree.Node, route tree.Route, unit int) source.Match {
	match, found := c.source().FindAny(value, unit)
	if !found && source.Findable(value) && !c.doubted[value] {
		c.addMissing(value, route.Pointer(c.root), unit)
	}
	return match
}

// testOrder doubts dates that read the source in different orders. Nothing shows which is the false
// one, so all are doubted.
func (c *check) testOrder(pointers []string) {
	dates := make([]*tree.Node, len(pointers))
	for i, pointer := range pointers {
		dates[i] = c.root.At(pointer)
	}
	for _, i := range c.source().InMixedOrders(dates) {
		doubt := Doubt{Kind: NotInSource, Path: pointers[i], Message: string(dates[i].JSON()) +
			" is in the source only if its day and month are read in another order than those of the record's other dates"}
		swapped, _ := source.Swapped(dates[i])
		c.offer(&doubt, &swapped)
		c.doubts = append(c.doubts, doubt)
	}
}

// mostWithChoices bounds the doubts of one record that get choices, as each reads all the source.
const mostWithChoices = 16

// Shown spells a value for a message.
func Shown(value *tree.Node) string {
	const longest = 60
	if value.IsContainer() {
		return tree.Shorten(string(value.JSON()), longest)
	}
	short := tree.Node{Kind: value.Kind, Text: tree.Shorten(value.Text, longest)}
	return string(short.JSON())
}

func (c *check) addMissing(value *tree.Node, pointer string, unit int) {
	doubt := Doubt{Kind: NotInSource, Path: pointer, Message: Shown(value) + " is not in the source"}
	if len(c.doubts) < mostWithChoices {
		choices := c.source().Choices(value)
		if converted := c.source().Converted(value, unit); converted != nil {
			doubt.Message += " in this field's unit"
			choices = converted
		}
		for i := range choices {
			c.offer(&doubt, &choices[i])
		}
		if doubt.Choices == nil { // with nothing like it in the source, it may be made up
			c.offer(&doubt, &tree.Node{Kind: tree.Null})
		}
	}
	if c.doubted == nil {
		c.doubted = map[*tree.Node]bool{}
	}
	c.doubts, c.doubted[value] = append(c.doubts, doubt), true
}

func (c *check) offer(doubt *Doubt, value *tree.Node) {
	doubt.Offer(value, c.shape.At(c.root, doubt.Path))
}

// addFailure adds the doubt for an expression. The value that would make it hold is a choice only
// if the source has that and lacks the present one: the sum of too few lines is no better a total.
func (c *check) addFailure(e named, outcome expr.Outcome) {
	doubt := Doubt{Kind: DoesNotHold, Name: e.name, Path: e.Subject, Message: e.name + ": " + outcome.Failure}
	if solution := outcome.Solution; solution != nil && !c.source().Has(c.root.At(e.Subject), 0) && c.source().Has(solution, 0) {
		c.offer(&doubt, solution)
		for i := range c.doubts {
			if other := &c.doubts[i]; other.Kind == NotInSource && other.Path == doubt.Path && doubt.Choices != nil {
				rest := slices.DeleteFunc(other.Choices, func(offered Choice) bool { return bytes.Equal(offered.Value, doubt.Choices[0].Value) })
				other.Choices = slices.Concat(doubt.Choices, rest)
			}
		}
	}
	c.doubts = append(c.doubts, doubt)
}
