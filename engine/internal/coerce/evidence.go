package coerce

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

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
		case (c|0x20)-'a' < 26:
			letters++
		case ',' <= c && c <= '/' && spelling.IsDigit(text[i-1]) && spelling.IsDigit(text[i+1]):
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
