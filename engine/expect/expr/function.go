package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

func (c *compiler) call(name string, arguments []ast.Node) (term, error) {
	switch name {
	case "sum", "all", "any", "map":
		return c.overList(name, arguments)
	case "abs", "round", "len", "min", "max":
	default:
		return term{}, fmt.Errorf("there is no function %s; the functions are abs, round, len, sum, min, max, all, any and map", name)
	}
	terms, err := c.compileAll(arguments)
	switch {
	case err != nil:
		return term{}, err
	case len(terms) == 0:
		return term{}, fmt.Errorf("%s needs a value", name)
	case name == "min" || name == "max":
		return extreme(name, terms), nil
	case name == "round" && len(terms) <= 2:
		return rounded(append(terms, constant(number(decimal.Zero), numeric))), nil
	case len(terms) > 1:
		return term{}, fmt.Errorf("%s is given too many values", name)
	case name == "len":
		return length(terms[0])
	}
	return term{types: numeric, balance: terms[0].balance, eval: func(r *run) (operand, error) {
		value, err := r.numberOf(terms[0])
		return number(value.Abs()), err
	}}, nil
}

// rounded rounds a half away from zero.
func rounded(terms []term) term {
	const mostPlaces = 100
	return term{types: numeric, eval: func(r *run) (operand, error) {
		value, err := r.numberOf(terms[0])
		places, other := r.numberOf(terms[1])
		if err := cmp.Or(err, other); err != nil {
			return operand{}, err
		}
		if !places.IsInteger() || places.Abs().GreaterThan(decimal.NewFromInt(mostPlaces)) {
			return operand{}, fmt.Errorf("round takes a whole number of places, up to %d", mostPlaces)
		}
		return r.bounded(value.Round(int32(places.IntPart())))
	}}
}

func length(of term) (term, error) {
	if of.types&(schema.Array|schema.Object|schema.String) == 0 {
		return term{}, errors.New("len needs a list or a string")
	}
	return term{types: numeric, eval: func(r *run) (operand, error) {
		value, err := of.eval(r)
		size := value.size()
		switch {
		case err != nil:
		case value.kind == tree.String:
			size = utf8.RuneCountInString(value.text)
		case value.kind < tree.Array:
			err = value.isNot("a list or a string")
		}
		return number(decimal.NewFromInt(int64(size))), err
	}}, nil
}

// extreme is min or max, of several values or of lists.
func extreme(name string, terms []term) term {
	better := map[string]string{"min": "<", "max": ">"}[name]
	return term{types: numeric | schema.String, eval: func(r *run) (best operand, err error) {
		consider := func(value operand) (bool, error) {
			wins, err := r.compare(better, value, best)
			if best.kind == tree.Null && value.kind != tree.Null {
				wins, err = true, nil
			}
			if wins {
				best = value
			}
			return true, err
		}
		for _, t := range terms {
			value, err := t.eval(r)
			if err == nil && value.kind == tree.Array {
				err = r.each(value, consider)
			} else if err == nil {
				_, err = consider(value)
			}
			if err != nil {
				return operand{}, err
			}
		}
		if best.kind == tree.Null {
			err = errSkipped
		}
		return best, err
	}}
}

// overList compiles a function that takes a list and what to work out for each item.
func (c *compiler) overList(name string, arguments []ast.Node) (term, error) {
	if len(arguments) == 0 {
		return term{}, fmt.Errorf("%s needs a list", name)
	}
	list, err := c.compileNode(arguments[0])
	if err != nil {
		return term{}, err
	}
	list.node = arguments[0]
	if list.types&schema.Array == 0 {
		return term{}, fmt.Errorf("%s needs a list", name)
	}
	var body ast.Node = &ast.PointerNode{}
	if len(arguments) > 1 {
		body = arguments[1]
	}
	c.lists = append(c.lists, list)
	defer func() { c.lists = c.lists[:len(c.lists)-1] }()
	switch name {
	case "sum":
		each, err := c.compileAs(body, numeric|schema.String, "sum needs numbers, as in sum(lines, .amount)")
		return sum(list, each), err
	case "map":
		each, err := c.compile(body)
		return mapped(list, each), err
	}
	each, err := c.condition(body, name)
	return quantified(list, each, name == "any"), err
}

// visit calls visit with r.item set to each item of a list, until it returns false.
func (r *run) visit(list term, visit func() (bool, error)) error {
	value, err := list.eval(r)
	if err != nil {
		return err
	}
	outerItem, outerPlace, index := r.item, r.place, 0
	err = r.each(value, func(item operand) (bool, error) {
		r.item = item
		if r.explains {
			r.place = &place{outerPlace, list.node, index}
		}
		index++
		return visit()
	})
	r.item, r.place = outerItem, outerPlace
	return err
}

func sum(list, each term) term {
	return term{types: numeric, eval: func(r *run) (operand, error) {
		var total operand
		err := r.visit(list, func() (bool, error) {
			value, err := r.numberOf(each)
			if total.kind == tree.Null || err != nil {
				total = number(value)
			} else {
				total, err = r.calculate("+", total, number(value))
			}
			return true, err
		})
		return number(total.number), err
	}}
}

func mapped(list, each term) term {
	return term{types: schema.Array, eval: func(r *run) (operand, error) {
		result := operand{kind: tree.Array}
		err := r.visit(list, func() (bool, error) {
			value, err := each.eval(r)
			result.items = append(result.items, value)
			return true, err
		})
		return result, err
	}}
}

// quantified is any, which one true item decides, or all, which one false item does. An item that
// lacks a value skips the expression only if no other item decides it.
func quantified(list, each term, decisive bool) term {
	return term{types: schema.Boolean, eval: func(r *run) (operand, error) {
		var skipped error
		decided, from := false, len(r.reasons)
		err := r.visit(list, func() (bool, error) {
			r.reasons = r.reasons[:min(len(r.reasons), from+mostReasons+1)]
			own := len(r.reasons)
			holds, err := r.truthOf(each)
			if errors.Is(err, errSkipped) {
				skipped = err
				return true, nil
			}
			decided = holds == decisive
			if decided {
				r.reasons = slices.Delete(r.reasons, from, own)
			}
			return !decided, err
		})
		if decided {
			return truth(decisive), err
		}
		return truth(!decisive), cmp.Or(err, skipped)
	}}
}
