package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// An expression that is false is evaluated again, and each condition in it then leaves its reasons on
// a stack. A part that settles a condition alone, as a false side of "and" does, drops the reasons of the
// other parts. What is left at the end is what made the whole false.

// mostReasons is how many a message gives.
const mostReasons = 4

// reason is a condition as it came out. One that is no comparison has only left.
type reason struct {
	holds       bool
	item        *place
	operator    string
	left, right *term
	// a and b are what the sides came to.
	a, b operand
	// onlyChose marks a reason for the test of ?:, which may rightly go either way.
	onlyChose bool
}

// place is an item of a list that is being gone through. Nil is the record itself.
type place struct {
	outer *place
	list  ast.Node
	index int
}

func (p *place) String() string {
	name := fmt.Sprintf("%s[%d]", written(p.list), p.index)
	if p.outer != nil && strings.ContainsAny(name[:1], ".#") {
		return p.outer.String() + strings.TrimPrefix(name, "#")
	}
	return name
}

// within starts a sentence about the item.
func (p *place) within() string {
	if p == nil {
		return ""
	}
	return "in " + p.String() + ", "
}

func written(node ast.Node) string {
	const longest = 80
	return tree.Shorten(node.String(), longest)
}

// note puts a reason in the place of those from an index on.
func (r *run) note(from int, why reason) {
	why.item = r.place
	r.reasons = append(r.reasons[:from], why)
}

// balanced turns a failed abs(a - b) <= 0.01 into the a == b that it stands for.
func (c reason) balanced(r *run) reason {
	isTolerance := (c.operator == "<=" || c.operator == "<") && c.b.kind == tree.Number && c.b.number.LessThanOrEqual(decimal.NewFromInt(1))
	if c.holds || c.left.balance == nil || !isTolerance {
		return c
	}
	left, right := &c.left.balance[0], &c.left.balance[1]
	a, b, err := r.both(*left, *right)
	if err != nil || a.kind != tree.Number {
		return c
	}
	return reason{operator: "==", left: left, right: right, a: a, b: b}
}

// relations says what each operator found, of any values and of dates, where it held and where it did not.
var relations = map[string]map[bool]struct{ values, dates string }{
	"<":  {true: {"less than", "before"}, false: {"not less than", "not before"}},
	"<=": {true: {"not more than", "not after"}, false: {"more than", "after"}},
	">":  {true: {"more than", "after"}, false: {"not more than", "not after"}},
	">=": {true: {"not less than", "not before"}, false: {"less than", "before"}},
	"in": {true: {"in", "in"}, false: {"not in", "not in"}},
}

func (c reason) String() string {
	switch c.operator {
	case "":
		return fmt.Sprintf("%s is %t", written(c.left.node), c.holds)
	case "==", "!=":
		return c.equality()
	}
	relation := relations[c.operator][c.holds].values
	if c.a.kind == tree.String && source.Days(c.a.text) != nil {
		relation = relations[c.operator][c.holds].dates
	}
	left, right := c.a.String()+" is", c.b.String()
	if c.left.varies {
		left = fmt.Sprintf("%s is %s,", written(c.left.node), c.a)
	}
	if c.right.varies {
		right = fmt.Sprintf("%s, which is %s", written(c.right.node), c.b)
	}
	return left + " " + relation + " " + right
}

func (c reason) equality() string {
	if !c.left.varies {
		c.left, c.right, c.a, c.b = c.right, c.left, c.b, c.a
	}
	left, right := written(c.left.node), written(c.right.node)
	switch areEqual := c.holds == (c.operator == "=="); {
	case areEqual && c.right.varies:
		return fmt.Sprintf("%s and %s are both %s", left, right, c.a)
	case areEqual:
		return fmt.Sprintf("%s is %s", left, c.a)
	case c.right.varies:
		return fmt.Sprintf("%s is %s, but %s is %s", left, c.a, right, c.b)
	}
	return fmt.Sprintf("%s is %s, not %s", left, c.a, c.b)
}

func describe(reasons []reason) string {
	var sentences []string
	for _, why := range reasons[:min(len(reasons), mostReasons)] {
		if sentence := why.item.within() + why.String(); !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if len(reasons) > mostReasons {
		sentences = append(sentences, "and so on")
	}
	return strings.Join(sentences, "; ")
}

// solve returns the value of the subject that would make the first failed equation about it hold, or nil.
func solve(reasons []reason, subject string) *tree.Node {
	for _, c := range reasons {
		if c.operator != "==" || c.holds || c.onlyChose || subject == "" {
			continue
		}
		if c.left.pointer() == subject && c.b.kind == tree.Number {
			return &tree.Node{Kind: tree.Number, Text: c.b.number.String()}
		}
		if c.right.pointer() == subject && c.a.kind == tree.Number {
			return &tree.Node{Kind: tree.Number, Text: c.a.number.String()}
		}
	}
	return nil
}
