package expr

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// The limits on one evaluation. Long numbers and strings take more than a step.
const (
	mostSteps     = 2_000_000
	bytesInStep   = 8
	membersInStep = 16
	mostDigits    = 2 * spelling.MaxDigits
	// quotientPlaces is where a division that does not come out is rounded.
	quotientPlaces = 32
)

var (
	errSkipped = errors.New("it reads a missing value")
	errSteps   = fmt.Errorf("it takes more than the limit of %d steps", mostSteps)
	errDigits  = fmt.Errorf("a result is over the limit of %d digits", mostDigits)
)

// operand is a value in an expression. The zero operand is null.
type operand struct {
	kind   tree.Kind
	holds  bool
	number decimal.Decimal
	text   string
	// A list or an object of the record has its node. A list that the expression made has items.
	node  *tree.Node
	items []operand
}

func truth(holds bool) operand            { return operand{kind: tree.Bool, holds: holds} }
func number(n decimal.Decimal) operand    { return operand{kind: tree.Number, number: n} }
func (o operand) isNot(what string) error { return kindError(o.String() + " is not " + what) }
func (o operand) hasClock() bool          { return strings.IndexByte(o.text, ':') >= 0 }

// kindError says that a value is not of the kind that an operation takes.
type kindError string

func (e kindError) Error() string { return string(e) }

func (o operand) size() int {
	if o.node != nil {
		return len(o.node.Children)
	}
	return len(o.items)
}

func (o operand) String() string {
	const longest, mostItems = 60, 12
	switch {
	case o.kind == tree.Number:
		return tree.Shorten(o.number.String(), longest)
	case o.kind == tree.String:
		return tree.Quote(tree.Shorten(o.text, longest))
	case o.kind == tree.Bool:
		return fmt.Sprint(o.holds)
	case o.kind == tree.Null:
		return "null"
	case o.node != nil:
		return tree.Shorten(string(o.node.JSON()), longest)
	}
	var items []string
	for _, item := range o.items[:min(len(o.items), mostItems)] {
		if item.items != nil {
			item.items = item.items[:0]
		}
		items = append(items, item.String())
	}
	return tree.Shorten("["+strings.Join(items, ", ")+"]", longest)
}

// run is one evaluation.
type run struct {
	root   *tree.Node
	locale spelling.Locale
	item   operand
	steps  int
	// explains is set where the evaluation keeps what follows.
	explains bool
	reasons  []reason
	// place is that of item.
	place *place
	// stuck names the innermost condition that could not be worked out. None is to blame for too many steps.
	stuck string
}

func (r *run) spend(steps int) error {
	r.steps += steps
	if r.steps > mostSteps {
		return errSteps
	}
	return nil
}

func (r *run) read(n *tree.Node) (operand, error) {
	if n == nil || n.Kind == tree.Null {
		return operand{}, errSkipped
	}
	value := operand{kind: n.Kind, text: n.Text, holds: n.Kind == tree.Bool && n.Text == "true"}
	if n.IsContainer() {
		value.node = n
	} else if n.Kind == tree.Number {
		exact, ok := decimalOf(n.Text)
		if !ok {
			return operand{}, errDigits
		}
		value.number = exact
	}
	return value, r.spend(1 + len(n.Text)/bytesInStep)
}

// decimalOf reads a JSON number. Most fit an int64, and then need no copy of their text.
func decimalOf(text string) (decimal.Decimal, bool) {
	const mostShort = 18
	var coefficient int64
	var exponent int32
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.':
			exponent = int32(i + 1 - len(text))
		case spelling.IsDigit(c) && i < mostShort:
			coefficient = coefficient*10 + int64(c-'0')
		default:
			exact, err := decimal.NewFromString(text)
			return exact, err == nil && spelling.WithinLimits(text)
		}
	}
	return decimal.New(coefficient, exponent), true
}

// optional evaluates a term that may be missing.
func optional(r *run, t term) (operand, error) {
	value, err := t.eval(r)
	if errors.Is(err, errSkipped) {
		return operand{}, nil
	}
	return value, err
}

func (r *run) both(left, right term) (a, b operand, err error) {
	a, err = left.eval(r)
	if err == nil {
		b, err = right.eval(r)
	}
	return a, b, err
}

func (r *run) truthOf(t term) (bool, error) {
	from := len(r.reasons)
	value, err := t.eval(r)
	switch {
	case err != nil:
	case value.kind == tree.Null:
		err = errSkipped
	case value.kind != tree.Bool:
		err = value.isNot("true or false")
	case r.explains && len(r.reasons) == from:
		r.note(from, reason{holds: value.holds, left: new(t)})
	}
	err = cmp.Or(err, r.spend(1))
	if r.explains && err != nil && r.stuck == "" && !errors.Is(err, errSkipped) && !errors.Is(err, errSteps) {
		r.stuck = r.place.within() + written(t.node)
	}
	return value.holds, err
}

func (r *run) numberOf(t term) (decimal.Decimal, error) {
	value, err := t.eval(r)
	if err != nil {
		return decimal.Zero, err
	}
	return r.asNumber(value)
}

// asNumber also takes a string that is one amount.
func (r *run) asNumber(o operand) (decimal.Decimal, error) {
	switch {
	case o.kind == tree.Number:
		return o.number, r.spend(1)
	case o.isMissing():
		return decimal.Zero, errSkipped
	case o.kind == tree.String:
		if readings := spelling.ParseAmount(o.text, r.locale).Readings; len(readings) == 1 {
			exact, err := decimal.NewFromString(readings[0].Text)
			return exact, cmp.Or(err, r.spend(1+len(o.text)))
		} else if len(readings) > 1 {
			return decimal.Zero, errSkipped
		}
	}
	return decimal.Zero, o.isNot("a number")
}

func (o operand) isMissing() bool {
	return o.kind == tree.Null || o.kind == tree.String && !source.Findable(&tree.Node{Kind: tree.String, Text: o.text})
}

// asTime reads a string that is a date or a moment. A date with two readings is as good as missing.
func (r *run) asTime(o operand) (t time.Time, isDate bool, err error) {
	const stepsToRead = 16
	if o.kind != tree.String {
		return t, false, nil
	}
	r.steps += stepsToRead
	if o.hasClock() {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
			if t, err := time.Parse(layout, o.text); err == nil {
				return t, true, nil
			}
		}
	}
	switch days := spelling.Days(o.text, r.locale); len(days) {
	case 0:
		return t, false, nil
	case 1:
		return days[0].Time(), true, nil
	}
	return t, true, errSkipped
}

// each calls visit with each item of a list, until it returns false. A null item is null.
func (r *run) each(list operand, visit func(operand) (bool, error)) error {
	if list.kind != tree.Array {
		return list.isNot("a list")
	}
	for i := range list.size() {
		item, err := r.child(list, i)
		if err != nil {
			return err
		}
		if more, err := visit(item); err != nil || !more {
			return err
		}
	}
	return nil
}

// child returns an item of a list or a member of an object, which may be null.
func (r *run) child(holder operand, i int) (operand, error) {
	switch err := r.spend(1); {
	case holder.node == nil:
		return holder.items[i], err
	case err != nil || holder.node.Children[i].Kind == tree.Null:
		return operand{}, err
	}
	return r.read(&holder.node.Children[i])
}

// bounded refuses a result that is too long, and charges for one that is long.
func (r *run) bounded(n decimal.Decimal) (operand, error) {
	size := n.NumDigits() + int(max(n.Exponent(), -n.Exponent()))
	if size > mostDigits {
		return operand{}, errDigits
	}
	return number(n), r.spend(1 + size/bytesInStep)
}

// align charges for bringing two numbers to one exponent.
func (r *run) align(x, y decimal.Decimal) error {
	return r.spend(int(max(x.Exponent()-y.Exponent(), y.Exponent()-x.Exponent())) / bytesInStep)
}

func (r *run) calculate(operator string, a, b operand) (operand, error) {
	if from, isDate, err := r.asTime(a); isDate && (operator == "+" || operator == "-") {
		if err != nil {
			return operand{}, err
		}
		return r.calculateDays(operator, from, b)
	}
	x, err := r.asNumber(a)
	y, other := r.asNumber(b)
	if err := cmp.Or(err, other, r.align(x, y)); err != nil {
		return operand{}, err
	}
	switch {
	case operator == "+":
		return r.bounded(x.Add(y))
	case operator == "-":
		return r.bounded(x.Sub(y))
	case operator == "*":
		return r.bounded(x.Mul(y))
	case y.IsZero():
		return operand{}, errors.New("it divides by zero")
	case operator == "/":
		return r.bounded(x.DivRound(y, quotientPlaces))
	}
	return r.bounded(x.Mod(y))
}

// calculateDays takes a date from a date, or moves a date by a number of days.
func (r *run) calculateDays(operator string, from time.Time, b operand) (operand, error) {
	const secondsInDay, mostDays = 24 * 60 * 60, 1_000_000
	if to, isDate, err := r.asTime(b); isDate && operator == "-" {
		return number(decimal.NewFromInt(from.Unix() - to.Unix()).Div(decimal.NewFromInt(secondsInDay))), err
	}
	days, err := r.asNumber(b)
	if err == nil && (!days.IsInteger() || days.Abs().GreaterThan(decimal.NewFromInt(mostDays))) {
		err = b.isNot("a number of whole days")
	}
	if err != nil {
		return operand{}, err
	}
	if operator == "-" {
		days = days.Neg()
	}
	moved, layout := from.AddDate(0, 0, int(days.IntPart())), time.RFC3339
	if moved.Equal(spelling.DayOf(moved).Time()) {
		layout = time.DateOnly
	}
	return operand{kind: tree.String, text: moved.Format(layout)}, nil
}
