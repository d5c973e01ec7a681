package coerce

import (
	"cmp"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

const numeric = schema.Integer | schema.Number

// convert turns a scalar into one of types, where exactly one of them can read it.
func (w *walk) convert(n *tree.Node, types schema.Types) bool {
	truth, isBoolean := "", false
	if types&schema.Boolean != 0 {
		truth, isBoolean = spelling.Boolean(n.Text)
	}
	switch n.Kind {
	case tree.Number:
		isString := types&schema.String != 0 && types&numeric == 0
		switch {
		case isString && !isBoolean:
			return w.set(n, rule.NumberForString, tree.String, n.Text)
		case isBoolean && !isString:
			return w.set(n, rule.BooleanSpelling, tree.Bool, truth)
		}
	case tree.String:
		number, r := w.number(n, types)
		switch word := strings.TrimSpace(n.Text); {
		case isBoolean && r == "":
			return w.set(n, rule.BooleanSpelling, tree.Bool, truth)
		case r != "" && !isBoolean:
			return w.set(n, r, tree.Number, number)
		case types&schema.Null != 0 && (strings.EqualFold(word, "null") || word == "None"):
			return w.set(n, rule.QuotedNull, tree.Null, "")
		}
	}
	return false
}

// number returns the one number that a string stands for and the rule that reads it, or no rule.
func (w *walk) number(n *tree.Node, types schema.Types) (string, rule.ID) {
	if types&numeric == 0 {
		return "", ""
	}
	number, ok := w.plainNumber(n.Text, types)
	r := rule.QuotedNumber
	if !ok {
		around := w.around(n)
		amount := spelling.ParseAmount(n.Text, w.Locale)
		if len(amount.Readings) == 0 {
			amount = spelling.ParseAmount(around.withoutUnit(n.Text), w.Locale)
		}
		// A code says more than a symbol, so it goes only where the response says the same elsewhere.
		agrees, contradiction := around.currency(amount)
		if len(amount.Readings) != 1 || contradiction != "" || amount.Code != "" && !agrees {
			return "", ""
		}
		isAreaCode := types&schema.Number == 0 && len(n.Text) == len("(415)") && n.Text[0] == '(' // and no negative amount
		if isAreaCode || !agrees && !w.takesSymbol(amount.Symbol) {
			return "", ""
		}
		number, r = amount.Readings[0].Text, rule.FormattedAmount
	}
	whole, fraction, _ := strings.Cut(number, ".")
	if types&schema.Number == 0 && strings.Trim(fraction, "0") == "" {
		number = whole
	}
	return number, r
}

// takesSymbol reports whether a currency symbol that nothing else names can be dropped. Where a response
// has two, they are all that tells its amounts apart.
func (w *walk) takesSymbol(symbol string) bool {
	w.symbol = cmp.Or(w.symbol, symbol)
	return strings.HasSuffix(w.symbol, symbol) || strings.HasSuffix(symbol, w.symbol)
}

// plainNumber reads text that is a number and nothing else.
func (c *Coercer) plainNumber(text string, types schema.Types) (string, bool) {
	text = strings.TrimSpace(text)
	number, ok := text, spelling.IsNumber(text)
	if !ok {
		number, ok = spelling.Number(text)
	}
	// 1.000 is one as JSON spells it, but a thousand where that is how people group digits,
	// and nobody writes a whole number so.
	const threePlaces = len(".000")
	mayBeGrouped := len(text) > threePlaces && text[len(text)-threePlaces] == '.' && (c.Locale.MayGroupWithPoints() || types&schema.Number == 0)
	return number, ok && !mayBeGrouped && spelling.WithinLimits(number)
}

// longestFigure is the size of the longest string that may be an amount or a date.
const longestFigure = 40

// Gather adds what the strings in a value show of how the response writes amounts and dates.
func Gather(e *spelling.Evidence, n *tree.Node, shape *schema.Shape) {
	if n.Kind == tree.String && isFigure(n.Text) {
		// Where text is allowed, 1,5 may be two numbers and 2.10 a version.
		hasBothMarks := strings.Contains(n.Text, ".") && strings.Contains(n.Text, ",")
		if types := shape.Types(); types&numeric != 0 && types&schema.String == 0 || hasBothMarks {
			e.NoteAmount(n.Text)
		}
		e.NoteDate(n.Text)
	}
	for i := range n.Children {
		if child := &n.Children[i]; HasFigures(child) {
			Gather(e, child, shapeNear(shape, n, i))
		}
	}
}

// shapeNear returns the shape of a child that has not been coerced: its key may be misspelt, or a wrapper.
func shapeNear(shape *schema.Shape, n *tree.Node, i int) *schema.Shape {
	child, isList := &n.Children[i], n.Kind == tree.Array
	if shape.WantsList() && !isList && Knows(shape.Item(0), n) {
		shape = shape.Item(0)
	}
	inner := shape.Item(i)
	if !isList {
		inner = shape.Member(child.Key)
		if property, ok := propertyFor(shape, child.Key); ok {
			inner = property.Shape
		}
	}
	if inner == nil && child.IsContainer() {
		return shape
	}
	return inner
}

// HasFigures reports whether n holds a string that could be an amount or a date with marks in it.
func HasFigures(n *tree.Node) bool {
	for i := range n.Children {
		if HasFigures(&n.Children[i]) {
			return true
		}
	}
	return n.Kind == tree.String && isFigure(n.Text)
}

// isFigure reports whether text has a mark between digits, and few letters.
func isFigure(text string) bool {
	const mostLetters = len("USD") + len("PM UTC")
	if len(text) < len("1,5") || len(text) > longestFigure {
		return false
	}
	hasMark, letters := false, 0
	for i := 1; i+1 < len(text) && letters <= mostLetters; i++ {
		switch c := text[i]; {
		case runs.IsLetter(c):
			letters++
		case (c == ',' || c == '-' || c == '.' || c == '/') && spelling.IsDigit(text[i-1]) && spelling.IsDigit(text[i+1]):
			if !hasMark && c == '-' && i > len("31") {
				return false // a date that starts with its year
			}
			hasMark = true
		}
	}
	return hasMark && letters <= mostLetters
}

// GroupedNumbers returns a problem for each number, such as 1.200, whose point may group digits.
func GroupedNumbers(n *tree.Node, path string) (problems []edit.Problem) {
	if n.Kind == tree.Number {
		if readings := spelling.ParseAmount(n.Text, spelling.Locale{}).Readings; len(readings) > 1 {
			problems = append(problems, syntax.AmbiguousAmount(n.Text, readings, n.Start, true))
			problems[0].Path = path
		}
	}
	const mostProblems = 100
	for i := 0; i < len(n.Children) && len(problems) < mostProblems; i++ {
		problems = append(problems, GroupedNumbers(&n.Children[i], tree.Join(path, n.Step(i)))...)
	}
	return problems
}
