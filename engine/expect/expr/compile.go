package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// term is a compiled part of an expression.
type term struct {
	eval func(*run) (operand, error)
	// node is the term as it was written, and varies means that it reads something of the record.
	node   ast.Node
	varies bool
	// types are those that its value may have. A date is a string.
	types schema.Types
	// shape is that of the field that it reads, if it only reads one.
	shape *schema.Shape
	// path is that field's, with * for the item of a list that is being gone through.
	path tree.Path
	// isField means that it has a path, and isFixed that this leads to the same value in every evaluation.
	isField, isFixed bool
	// balance has both sides of a difference, as in abs(a - b).
	balance *[2]term
}

// pointer returns where the one value that the term reads stands in the record, or "".
func (t *term) pointer() string {
	if !t.isFixed {
		return ""
	}
	return string(t.path)
}

const numeric = schema.Number | schema.Integer

type compiler struct {
	text []rune
	root *schema.Shape
	// lists are those that are being gone through, the innermost last.
	lists []term
	// terms counts those so far, and fields those of them that read the record.
	terms, fields int
	// compared is the first field that is one side of a comparison, and last the last one read.
	compared, last string
	reads          []tree.Path
}

func (c *compiler) compileAs(node ast.Node, types schema.Types, complaint string) (term, error) {
	t, err := c.compile(node)
	if err == nil && t.types&types == 0 {
		err = errors.New(complaint)
	}
	return t, err
}

// compile compiles a node whose value is used, and notes the field that it reads.
func (c *compiler) compile(node ast.Node) (term, error) {
	before := c.fields
	t, err := c.compileNode(node)
	t.node, t.varies = node, c.fields > before
	if t.isField && !slices.Contains(c.reads, t.path) {
		c.reads = append(c.reads, t.path)
	}
	return t, err
}

// compileNode is compile for a node that may only be the way to a field, as lines is in lines[0].qty.
func (c *compiler) compileNode(node ast.Node) (term, error) {
	c.terms++
	if c.terms > mostTerms {
		return term{}, fmt.Errorf("the expression is over the limit of %d terms", mostTerms)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(operand{}, schema.Null), nil
	case *ast.BoolNode:
		return constant(truth(n.Value), schema.Boolean), nil
	case *ast.StringNode:
		return constant(operand{kind: tree.String, text: n.Value}, schema.String), nil
	case *ast.IntegerNode:
		return constant(number(decimal.NewFromInt(int64(n.Value))), numeric), nil
	case *ast.FloatNode:
		return c.fraction(n)
	case *ast.IdentifierNode:
		return c.identifier(n.Value)
	case *ast.PointerNode:
		return c.item(n)
	case *ast.ChainNode:
		return c.compileNode(n.Node)
	case *ast.PredicateNode:
		return c.compileNode(n.Node)
	case *ast.MemberNode:
		return c.member(n)
	case *ast.ArrayNode:
		return c.list(n.Nodes)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments)
	}
	return term{}, fmt.Errorf("the syntax at character %d is not part of this language", node.Location().From+1)
}

func constant(value operand, types schema.Types) term {
	return term{types: types, eval: func(*run) (operand, error) { return value, nil }}
}

// fraction reads a literal again from the text, since the parser has made it a float.
func (c *compiler) fraction(n *ast.FloatNode) (term, error) {
	at := n.Location()
	literal := strings.ReplaceAll(string(c.text[min(at.From, len(c.text)):min(at.To, len(c.text))]), "_", "")
	exact, err := decimal.NewFromString(literal)
	if err != nil || !spelling.WithinLimits(literal) {
		return term{}, fmt.Errorf("%s is not a decimal number within the limits", literal)
	}
	return constant(number(exact), numeric), nil
}

func (c *compiler) record() term {
	c.fields++
	return term{shape: c.root, types: c.root.Types(), isField: true, isFixed: true, eval: func(r *run) (operand, error) { return r.read(r.root) }}
}

func (c *compiler) identifier(name string) (term, error) {
	switch name {
	case "$env":
		return c.record(), nil
	case "null":
		return constant(operand{}, schema.Null), nil
	}
	return c.step(c.record(), name)
}

// item is the # of a predicate, which .qty implies.
func (c *compiler) item(n *ast.PointerNode) (term, error) {
	if n.Name != "" || len(c.lists) == 0 {
		return term{}, fmt.Errorf("#%s is not part of this language", n.Name)
	}
	c.fields++
	list := c.lists[len(c.lists)-1]
	item := term{shape: list.shape.Item(0), path: list.path.Child(tree.Wildcard), isField: list.isField}
	item.types = item.shape.Types()
	item.eval = func(r *run) (operand, error) { return r.item, nil }
	return item, nil
}

func (c *compiler) member(n *ast.MemberNode) (term, error) {
	parent, err := c.compileNode(n.Node)
	if err != nil {
		return term{}, err
	}
	switch key := n.Property.(type) {
	case *ast.StringNode:
		return c.step(parent, key.Value)
	case *ast.IntegerNode:
		return c.step(parent, strconv.Itoa(key.Value))
	}
	return term{}, errors.New(`only a key in quotes or an index may stand in brackets, as in $env["unit price"] or lines[0]`)
}

// noFieldError leaves the path out of its message, since an expression does not spell it.
type noFieldError struct{ cause *schema.NoFieldError }

func (e noFieldError) Error() string { return e.cause.Reason }
func (e noFieldError) Unwrap() error { return e.cause }

// step reads a member or an item.
func (c *compiler) step(parent term, key string) (term, error) {
	step := tree.Path("").Child(key)
	shape, err := parent.shape.Lookup(step)
	if missing, ok := errors.AsType[*schema.NoFieldError](err); ok {
		return term{}, noFieldError{&schema.NoFieldError{Path: parent.path + step, Reason: missing.Reason}}
	}
	t := term{shape: shape, types: shape.Types(), path: parent.path + step, isField: parent.isField, isFixed: parent.isFixed}
	t.eval = func(r *run) (operand, error) {
		holder, err := parent.eval(r)
		if err != nil || holder.node == nil {
			return operand{}, cmp.Or(err, errSkipped)
		}
		r.steps += len(holder.node.Children) / membersInStep
		return r.read(holder.node.At(string(step)))
	}
	c.last = cmp.Or(t.pointer(), c.last)
	return t, err
}

func (c *compiler) compileAll(nodes []ast.Node) ([]term, error) {
	terms := make([]term, len(nodes))
	for i, node := range nodes {
		t, err := c.compile(node)
		if err != nil {
			return nil, err
		}
		terms[i] = t
	}
	return terms, nil
}

func (c *compiler) list(nodes []ast.Node) (term, error) {
	terms, err := c.compileAll(nodes)
	return term{types: schema.Array, eval: func(r *run) (operand, error) {
		list := operand{kind: tree.Array, items: make([]operand, len(terms))}
		for i := range terms {
			item, err := terms[i].eval(r)
			if err != nil {
				return operand{}, err
			}
			list.items[i] = item
		}
		return list, r.spend(len(terms))
	}}, err
}

func (c *compiler) condition(node ast.Node, operator string) (term, error) {
	return c.compileAs(node, schema.Boolean, operator+" needs something that is true or false")
}

func (c *compiler) unary(n *ast.UnaryNode) (term, error) {
	if n.Operator == "-" || n.Operator == "+" {
		return c.binary(&ast.BinaryNode{Operator: n.Operator, Left: &ast.IntegerNode{}, Right: n.Node})
	}
	inner, err := c.condition(n.Node, n.Operator)
	return term{types: schema.Boolean, eval: func(r *run) (operand, error) {
		holds, err := r.truthOf(inner)
		return truth(!holds), err
	}}, err
}

func (c *compiler) conditional(n *ast.ConditionalNode) (term, error) {
	test, err := c.condition(n.Cond, "?")
	if err != nil {
		return term{}, err
	}
	branches, err := c.compileAll([]ast.Node{n.Exp1, n.Exp2})
	if err != nil {
		return term{}, err
	}
	return term{types: branches[0].types | branches[1].types, eval: func(r *run) (operand, error) {
		from := len(r.reasons)
		holds, err := r.truthOf(test)
		if err != nil {
			return operand{}, err
		}
		for i := from; i < len(r.reasons); i++ {
			r.reasons[i].onlyChose = true
		}
		branch := branches[1]
		if holds {
			branch = branches[0]
		}
		from = len(r.reasons)
		value, err := branch.eval(r)
		if r.explains && len(r.reasons) == from && branch.varies && value.kind == tree.Bool {
			r.note(from, reason{holds: value.holds, left: new(branch)})
		}
		return value, err
	}}, nil
}

func (c *compiler) binary(n *ast.BinaryNode) (term, error) {
	switch n.Operator {
	case "and", "&&", "or", "||":
		return c.logical(n)
	}
	sides, err := c.compileAll([]ast.Node{n.Left, n.Right})
	if err != nil {
		return term{}, err
	}
	left, right := sides[0], sides[1]
	switch n.Operator {
	case "??":
		return term{types: left.types | right.types, shape: left.shape, path: left.path, isField: left.isField, eval: func(r *run) (operand, error) {
			if value, err := optional(r, left); err != nil || value.kind != tree.Null {
				return value, err
			}
			return right.eval(r)
		}}, nil
	case "+", "-", "*", "/", "%":
		return arithmetic(n.Operator, left, right)
	case "==", "!=", "<", "<=", ">", ">=", "in":
		c.noteCompared(left, right)
		return compared(n.Operator, left, right)
	}
	return term{}, fmt.Errorf("the operator %s is not part of this language", n.Operator)
}

func (c *compiler) noteCompared(left, right term) {
	sides := []term{left, right}
	if left.balance != nil {
		sides = left.balance[:]
	}
	if i := slices.IndexFunc(sides, func(t term) bool { return t.pointer() != "" }); i >= 0 && c.compared == "" {
		c.compared = sides[i].pointer()
	}
}

func (c *compiler) logical(n *ast.BinaryNode) (term, error) {
	left, err := c.condition(n.Left, n.Operator)
	if err != nil {
		return term{}, err
	}
	right, err := c.condition(n.Right, n.Operator)
	decisive := n.Operator == "or" || n.Operator == "||"
	return term{types: schema.Boolean, eval: func(r *run) (operand, error) {
		from := len(r.reasons)
		holds, err := r.truthOf(left)
		if err != nil || holds == decisive {
			return truth(holds), err
		}
		second := len(r.reasons)
		holds, err = r.truthOf(right)
		if holds == decisive {
			r.reasons = slices.Delete(r.reasons, from, second)
		}
		return truth(holds), err
	}}, err
}

func arithmetic(operator string, left, right term) (term, error) {
	if left.types&(numeric|schema.String) == 0 || right.types&(numeric|schema.String) == 0 {
		return term{}, fmt.Errorf("%s needs numbers or dates", operator)
	}
	t := term{types: numeric | left.types&schema.String, eval: func(r *run) (operand, error) {
		a, b, err := r.both(left, right)
		if err != nil {
			return operand{}, err
		}
		return r.calculate(operator, a, b)
	}}
	if operator == "-" {
		t.balance = &[2]term{left, right}
	}
	return t, nil
}

func compared(operator string, left, right term) (term, error) {
	isEquality := operator == "==" || operator == "!="
	if isEquality && (left.types == schema.Null || right.types == schema.Null) {
		return term{types: schema.Boolean, eval: func(r *run) (operand, error) {
			from := len(r.reasons)
			a, err := optional(r, left)
			b, other := optional(r, right)
			holds := (a.kind == b.kind) == (operator == "==")
			if r.explains {
				r.note(from, reason{holds: holds, operator: operator, left: &left, right: &right, a: a, b: b})
			}
			return truth(holds), cmp.Or(err, other)
		}}, nil
	}
	switch scalar := numeric | schema.String; {
	case operator == "in" && right.types&(schema.Array|schema.String) == 0:
		return term{}, errors.New("in needs a list or a string after it")
	case isEquality && left.types&right.types == 0 && (left.types&scalar == 0 || right.types&scalar == 0):
		return term{}, fmt.Errorf("the two sides of %s are never of one type", operator)
	case operator != "in" && !isEquality && (left.types&scalar == 0 || right.types&scalar == 0):
		return term{}, fmt.Errorf("%s needs numbers, dates or strings", operator)
	}
	return term{types: schema.Boolean, eval: func(r *run) (operand, error) {
		from := len(r.reasons)
		a, b, err := r.both(left, right)
		if err != nil {
			return operand{}, err
		}
		holds, err := r.compare(operator, a, b)
		if r.explains {
			r.note(from, reason{holds: holds, operator: operator, left: &left, right: &right, a: a, b: b}.balanced(r))
		}
		return truth(holds), err
	}}, nil
}
