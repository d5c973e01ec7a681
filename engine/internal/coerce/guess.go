package coerce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// MaxChoices is the most choices that one problem offers.
const MaxChoices = 9

// Explain turns a violation in root into a problem that names its real cause, with the
// values that a guess could put there.
func (c *Coercer) Explain(root *tree.Node, rootShape *schema.Shape, v schema.Violation) edit.Problem {
	g := guesser{Coercer: c, root: root, rootShape: rootShape, shape: v.Shape}
	g.problem = edit.Problem{Kind: v.Kind, Reach: rule.ReachSchema, Path: v.Path, Message: v.Message}
	if v.Path != "" {
		g.parent = root.At(tree.Parent(v.Path))
	}
	switch n := root.At(v.Path); {
	case n == nil && g.parent != nil:
		g.problem.Offset = g.parent.Start
		g.missingKey(v.Path)
		if at := misplaced(root, rootShape, v.Path); at != "" {
			g.problem.Message += ", but stands at " + at
			g.problem.MovedFrom, g.problem.MovedBy = at, rule.MisplacedKey
		}
	case n == nil:
	case v.Kind == rule.FaultUnknownKey:
		g.problem.Offset = n.KeyStart
		g.problem.Choices = []edit.Choice{{Rule: rule.UnknownKey}}
	default:
		g.problem.Offset = n.Start
		g.value(n)
	}
	return g.problem
}

// Results returns what the schema allows of the expression at path: its text, and its result if it is a sum.
func (c *Coercer) Results(root *tree.Node, rootShape *schema.Shape, path string) []edit.Choice {
	expression := root.At(path)
	if expression == nil {
		return nil
	}
	sum, shape := expression.Text, rootShape.At(root, path)
	g := guesser{Coercer: c, shape: shape}
	if shape != nil && !spelling.IsPlaceholder(sum) && strings.ContainsFunc(sum, spelling.IsWordRune) && !strings.Contains(sum, "${") {
		g.offer(rule.WrongType, stringNode(sum), "")
	}
	if result, ok := spelling.Evaluate(sum); ok {
		g.offer(rule.Arithmetic, numberNode(result), "")
	}
	return g.problem.Choices
}

// guesser collects the choices for one problem.
type guesser struct {
	*Coercer
	root, parent     *tree.Node
	rootShape, shape *schema.Shape
	problem          edit.Problem
}

func (g *guesser) parentShape() *schema.Shape {
	if g.parent == nil {
		return nil
	}
	return g.rootShape.At(g.root, tree.Parent(g.problem.Path)).Choose(g.parent)
}

// offer adds value as a choice if it is valid once coerced, and new.
func (g *guesser) offer(r rule.ID, value tree.Node, locale string) {
	choices := g.problem.Choices
	if len(choices) == MaxChoices || value.Kind == tree.Number && !spelling.WithinLimits(value.Text) {
		return
	}
	valid := g.shape.Valid(&value)
	if !valid {
		value = value.Clone()
		edits, _ := g.Coerce(&value, g.shape)
		valid = len(edits) > 0 && g.shape.Valid(&value)
	}
	if valid && !slices.ContainsFunc(choices, func(c edit.Choice) bool { return c.Value != nil && tree.Equal(c.Value, &value) }) {
		g.problem.Choices = append(g.problem.Choices, edit.Choice{Rule: r, Value: &value, Locale: locale})
	}
}

func stringNode(text string) tree.Node { return tree.Node{Kind: tree.String, Text: text} }
func numberNode(text string) tree.Node { return tree.Node{Kind: tree.Number, Text: text} }

func (g *guesser) value(n *tree.Node) {
	types := g.shape.Types()
	if n.Kind == tree.String && spelling.MeansNothing(n.Text) || n.Kind == tree.Null {
		g.nothing(n)
	} else if n.Kind == tree.String && types&numeric != 0 {
		g.number(n.Text)
	}
	switch {
	case len(g.shape.Enum()) > 0 && !n.IsContainer():
		g.members(n)
	case n.Kind == tree.String && strings.HasPrefix(g.shape.Format(), "date"):
		g.date(strings.TrimSpace(n.Text))
	case n.Kind == tree.String && g.shape.Format() == "email":
		for _, word := range strings.FieldsFunc(n.Text, func(r rune) bool { return strings.ContainsRune(" <>()[],;:", r) }) {
			g.offer(rule.WrongType, stringNode(word), "")
		}
	case types&schema.TypeOf(n) == 0 && n.Kind != tree.Null:
		g.otherType(n)
	}
}

// nothing offers the ways in which the schema can say that there is no value.
func (g *guesser) nothing(n *tree.Node) {
	g.offer(rule.NoValue, tree.Node{}, "")
	g.offer(rule.NoValue, tree.Node{Kind: tree.Array}, "")
	if property, known := g.parentShape().Property(n.Key); known && !property.Required && g.parent.Kind == tree.Object {
		g.problem.Choices = append(g.problem.Choices, edit.Choice{Rule: rule.NoValue})
	}
}

func (g *guesser) number(text string) {
	amount := spelling.ParseAmount(text, g.Locale)
	if number, ok := g.plainNumber(text, g.shape.Types()); ok {
		amount.Readings = []spelling.Reading{{Text: number}}
	}
	switch _, contradiction := surroundingsAt(g.root, g.problem.Path).currency(amount); {
	case len(amount.Readings) > 1 && amount.Code == "":
		g.problem.Kind, g.problem.Message = rule.FaultAmbiguousAmount, syntax.TwoReadings(text, amount.Readings, g.Locale.ContestsAmounts())
		for _, choice := range syntax.AmbiguousAmount(text, amount.Readings, 0, g.Locale.ContestsAmounts()).Choices {
			g.offer(choice.Rule, *choice.Value, choice.Locale)
		}
		return
	case len(amount.Readings) == 1 && contradiction != "":
		g.problem.Kind = rule.FaultCurrency
		g.problem.Message = fmt.Sprintf("%s is in %s, but %s", edit.Excerpt(text), cmp.Or(amount.Code, amount.Symbol), contradiction)
	}
	if result, ok := spelling.Evaluate(text); ok {
		g.offer(rule.Arithmetic, numberNode(result), "")
		return
	}
	r := rule.Unit
	if spelling.HasSeveralNumbers(text) {
		r = rule.SeveralNumbers
	}
	for _, number := range spelling.NumbersIn(text, g.Locale) {
		g.offer(r, numberNode(number), "")
	}
}

func (g *guesser) date(text string) {
	date, clock := spelling.SplitDateTime(text)
	readings := spelling.Date(date, g.Locale)
	r := rule.PartialDate
	if len(readings) > 1 {
		r, g.problem.Kind = rule.AmbiguousDate, rule.FaultAmbiguousDate
		g.problem.Message = syntax.TwoReadings(text, readings, g.Locale.ContestsDates())
		if g.Locale.ContestsDates() {
			readings[0].Locale, readings[1].Locale = "", ""
		}
	} else if len(readings) == 1 {
		r = rule.DateSpelling // in a person's edit, which is never coerced
	} else if i := strings.LastIndexAny(date, "/-. "); len(readings) == 0 && i > 0 && len(date)-i == len("/26") {
		readings = spelling.Date(date[:i+1]+"20"+date[i+1:], g.Locale)
	}
	if g.shape.Format() == "date" {
		for _, reading := range readings {
			if clock != "" {
				r = rule.PartialDate
			}
			g.offer(r, stringNode(reading.Text), reading.Locale)
		}
		return
	}
	spelled, whole := spelling.Clock(clock)
	if !whole {
		r = rule.PartialDate
		spelled, whole = spelling.Clock(cmp.Or(clock, "00:00") + "Z")
		if whole && len(readings) == 1 {
			g.problem.Message = edit.Excerpt(text) + " does not give both a time and a time zone"
		}
	}
	for _, reading := range readings {
		g.offer(r, stringNode(reading.Text+"T"+spelled), reading.Locale)
	}
}

// members offers the enum's members that are like n, then the rest if they are few.
func (g *guesser) members(n *tree.Node) {
	members := g.shape.Enum()
	for _, i := range g.shape.EnumNear(n.Text) {
		g.offer(rule.NearMiss, members[i], "")
	}
	if len(members) <= MaxChoices {
		for _, member := range members {
			g.offer(rule.OtherMember, member, "")
		}
	}
}

// missingKey offers the values of the unknown keys that are like the missing one.
func (g *guesser) missingKey(path string) {
	steps, _ := tree.Split(path)
	var keys []string
	var values []*tree.Node
	shape := g.parentShape()
	for i := range g.parent.Children {
		member := &g.parent.Children[i]
		if _, known := shape.Property(member.Key); !known {
			keys, values = append(keys, member.Key), append(values, member)
		}
	}
	for _, i := range spelling.Nearest(steps[len(steps)-1], keys) {
		g.offer(rule.NearMiss, *values[i], "")
		if g.problem.MovedBy == "" && len(g.problem.Choices) > 0 {
			g.problem.MovedFrom, g.problem.MovedBy = tree.Join(tree.Parent(path), keys[i]), rule.NearMiss
		}
	}
}

func valuesOf(object *tree.Node) tree.Node {
	list := tree.Node{Kind: tree.Array, Children: slices.Clone(object.Children)}
	for i := range list.Children {
		list.Children[i].Key = ""
	}
	return list
}

// misplaced returns the one place, a level below or above path, at which its key stands
// although the schema does not name it there.
func misplaced(root *tree.Node, rootShape *schema.Shape, path string) string {
	const widestSearched = 100
	steps, _ := tree.Split(path)
	key, homePath := steps[len(steps)-1], tree.Parent(path)
	home := root.At(homePath)
	var found []string
	look := func(n *tree.Node, at string) {
		if n.Member(key) == nil {
			return
		}
		if _, named := rootShape.At(root, at).Property(key); !named {
			found = append(found, tree.Join(at, key))
		}
	}
	for i := range home.Children[:min(len(home.Children), widestSearched)] {
		look(&home.Children[i], tree.Join(homePath, home.Step(i)))
	}
	if homePath != "" {
		look(root.At(tree.Parent(homePath)), tree.Parent(homePath))
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// otherType offers what splitting, picking, joining or writing out would give.
func (g *guesser) otherType(n *tree.Node) {
	const mostTried = 2 * MaxChoices
	types := g.shape.Types()
	if types&schema.Array != 0 && !LooksStringified(n.Text) {
		if n.Kind == tree.String {
			list := tree.Node{Kind: tree.Array}
			for part := range strings.FieldsFuncSeq(n.Text, func(r rune) bool { return strings.ContainsRune(listSeparators, r) }) {
				list.Children = append(list.Children, stringNode(strings.TrimSpace(part)))
			}
			g.offer(rule.WrongType, list, "")
		}
		if n.Kind == tree.Object {
			g.offer(rule.WrongType, valuesOf(n), "")
		}
		item := *n
		item.Key = ""
		g.offer(rule.WrongType, tree.Node{Kind: tree.Array, Children: []tree.Node{item}}, "")
	}
	if types&schema.String != 0 {
		g.offer(rule.WrongType, stringNode(string(n.JSON())), "")
	}
	if n.Kind == tree.Array && len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(item tree.Node) bool { return item.Kind != tree.String }) {
		texts := make([]string, len(n.Children))
		for i := range texts {
			texts[i] = n.Children[i].Text
		}
		g.offer(rule.WrongType, stringNode(strings.Join(texts, ", ")), "")
	}
	for _, child := range n.Children[:min(len(n.Children), mostTried)] {
		g.offer(rule.WrongType, child, "")
	}
	if types == schema.Boolean || types == schema.Boolean|schema.Null {
		word, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(n.Text)), " ")
		word = strings.TrimRight(word, ",.;")
		short := map[string]string{"y": "yes", "t": "yes", "on": "yes", "n": "no", "f": "no", "off": "no"}
		if truth, ok := spelling.Boolean(cmp.Or(short[word], word)); ok {
			g.offer(rule.WrongType, tree.Node{Kind: tree.Bool, Text: truth}, "")
		}
	}
}
