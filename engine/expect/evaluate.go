package expect

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/engine/words"
)

// The limits on one evaluation. Long numbers and strings take more than a step.
const (
	mostSteps  = 2_000_000
	mostDigits = 2 * spelling.MaxDigits
	// quotientPlaces is where a division that does not come out is rounded.
	quotientPlaces = 32
)

var (
	errSkipped = errors.New("it reads a missing value")
	errSteps   = fmt.Errorf("it takes more than the limit of %d steps", mostSteps)
	errDigits  = fmt.Errorf("a result is over the limit of %d digits", mostDigits)
)

func firstError(a, b error) error {
	if a != nil {
		return a
	}
	return b
}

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
func (o operand) isNot(what string) error { return fmt.Errorf("%s is not %s", o, what) }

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
		return words.Shorten(o.number.String(), longest)
	case o.kind == tree.String:
		return tree.Quote(words.Shorten(o.text, longest))
	case o.kind == tree.Bool:
		return fmt.Sprint(o.holds)
	case o.kind == tree.Null:
		return "null"
	case o.node != nil:
		return words.Shorten(string(o.node.JSON()), longest)
	}
	var items []string
	for _, item := range o.items[:min(len(o.items), mostItems)] {
		if item.items != nil {
			item.items = item.items[:0]
		}
		items = append(items, item.String())
	}
	return words.Shorten("["+strings.Join(items, ", ")+"]", longest)
}

// run is one evaluation.
type run struct {
	root   *tree.Node
	locale spelling.Locale
	item   operand
	steps  int
	// failed is the comparison that made the last condition false, if one did.
	failed comparison
}

// outcome is how an expression fared.
type outcome struct {
	skipped bool
	// failure says why it does not hold, or is "".
	failure string
	// cure is the value of the subject that would make it hold, if there is just one.
	cure *tree.Node
}

func (e *expression) test(root *tree.Node, locale spelling.Locale) outcome {
	r := &run{root: root, locale: locale}
	switch holds, err := r.truthOf(e.root); {
	case errors.Is(err, errSkipped):
		return outcome{skipped: true}
	case err != nil:
		return outcome{failure: "it cannot be worked out: " + err.Error()}
	case holds:
		return outcome{}
	}
	return outcome{failure: r.failed.String(), cure: r.failed.cure(e.subject)}
}

func (r *run) spend(steps int) error {
	if r.steps += steps; r.steps > mostSteps {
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
		var err error
		if value.number, err = decimal.NewFromString(n.Text); err != nil || !spelling.WithinLimits(n.Text) {
			return operand{}, errDigits
		}
	}
	return value, r.spend(1 + len(n.Text)/8)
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
	if a, err = left.eval(r); err == nil {
		b, err = right.eval(r)
	}
	return a, b, err
}

func (r *run) truthOf(t term) (bool, error) {
	value, err := t.eval(r)
	switch {
	case err != nil:
	case value.kind == tree.Null:
		err = errSkipped
	case value.kind != tree.Bool:
		err = value.isNot("true or false")
	case value.holds:
		r.failed = comparison{}
	}
	return value.holds, firstError(err, r.spend(1))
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
			return exact, firstError(err, r.spend(1+len(o.text)))
		} else if len(readings) > 1 {
			return decimal.Zero, errSkipped
		}
	}
	return decimal.Zero, o.isNot("a number")
}

func (o operand) isMissing() bool {
	return o.kind == tree.Null || o.kind == tree.String && !Findable(&tree.Node{Kind: tree.String, Text: o.text})
}

// asTime reads a string that is a date or a moment. A date with two readings is as good as missing.
func (r *run) asTime(o operand) (t time.Time, isDate bool, err error) {
	const stepsToRead = 16
	if o.kind != tree.String {
		return t, false, nil
	}
	r.steps += stepsToRead
	if strings.IndexByte(o.text, ':') >= 0 {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
			if t, err := time.Parse(layout, o.text); err == nil {
				return t, true, nil
			}
		}
	}
	if d, ok := settledDay(o.text, r.locale); ok {
		return d.time(), true, nil
	}
	if daysOf(o.text) != nil {
		return t, true, errSkipped
	}
	return t, false, nil
}

// each calls visit with each item of a list, until it returns false. A null item is null.
func (r *run) each(list operand, visit func(operand) (bool, error)) error {
	if list.kind != tree.Array {
		return list.isNot("a list")
	}
	for i := range list.size() {
		var item operand
		err := r.spend(1)
		if list.node == nil {
			item = list.items[i]
		} else if child := &list.node.Children[i]; err == nil && child.Kind != tree.Null {
			item, err = r.read(child)
		}
		if err != nil {
			return err
		}
		if more, err := visit(item); err != nil || !more {
			return err
		}
	}
	return nil
}

// bounded refuses a result that is too long, and charges for one that is long.
func (r *run) bounded(n decimal.Decimal) (operand, error) {
	size := n.NumDigits() + int(max(n.Exponent(), -n.Exponent()))
	if size > mostDigits {
		return operand{}, errDigits
	}
	return number(n), r.spend(1 + size/8)
}

// align charges for bringing two numbers to one exponent.
func (r *run) align(x, y decimal.Decimal) error {
	return r.spend(int(max(x.Exponent()-y.Exponent(), y.Exponent()-x.Exponent())) / 8)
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
	if err := firstError(firstError(err, other), r.align(x, y)); err != nil {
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
	if moved.Equal(dayOf(moved).time()) {
		layout = time.DateOnly
	}
	return operand{kind: tree.String, text: moved.Format(layout)}, nil
}

func (r *run) compare(operator string, a, b operand) (bool, error) {
	if operator == "in" {
		return r.contains(b, a)
	}
	order, err := r.order(a, b, operator == "==" || operator == "!=")
	switch operator {
	case "==":
		return order == 0, err
	case "!=":
		return order != 0, err
	case "<":
		return order < 0, err
	case "<=":
		return order <= 0, err
	case ">":
		return order > 0, err
	}
	return order >= 0, err
}

func (r *run) contains(whole, part operand) (found bool, err error) {
	if whole.kind == tree.String && part.kind == tree.String {
		return strings.Contains(whole.text, part.text), r.spend(len(whole.text) / 8)
	}
	err = r.each(whole, func(item operand) (bool, error) {
		if item.kind == tree.Null {
			return true, nil
		}
		var err error
		found, err = r.compare("==", part, item)
		return !found, err
	})
	return found, err
}

// order compares two values. Where only equality is asked, any result but 0 means that they differ.
func (r *run) order(a, b operand, onlyEquality bool) (int, error) {
	switch {
	case a.kind == tree.Number || b.kind == tree.Number:
		x, err := r.asNumber(a)
		y, other := r.asNumber(b)
		return x.Cmp(y), firstError(firstError(err, other), r.align(x, y))
	case a.kind == tree.Null || b.kind == tree.Null || !onlyEquality && (a.isMissing() || b.isMissing()):
		return 0, errSkipped
	case a.kind == tree.String && b.kind == tree.String:
		return r.orderStrings(a, b, onlyEquality)
	case a.kind != b.kind || !onlyEquality || a.kind != tree.Bool:
		return 0, fmt.Errorf("%s cannot be compared with %s", a, b)
	case a.holds == b.holds:
		return 0, nil
	}
	return 1, nil
}

func (r *run) orderStrings(a, b operand, onlyEquality bool) (int, error) {
	x, aIsDate, err := r.asTime(a)
	y, bIsDate, other := r.asTime(b)
	switch {
	case a.text == b.text:
		return 0, r.spend(len(a.text) / 8)
	case aIsDate && bIsDate:
		return x.Compare(y), firstError(err, other)
	case onlyEquality:
	case aIsDate:
		return 0, b.isNot("a date")
	case bIsDate:
		return 0, a.isNot("a date")
	case len(amountsOf(a.text).Readings) > 0 && len(amountsOf(b.text).Readings) > 0:
		first, err := r.asNumber(a)
		if err != nil {
			return 0, err
		}
		return r.order(number(first), b, false)
	}
	return cmp.Compare(a.text, b.text), r.spend(min(len(a.text), len(b.text)) / 8)
}

// comparison is one that came out false, with what its sides came to.
type comparison struct {
	operator    string
	a, b        operand
	left, right term
}

func (r *run) note(c comparison, holds bool) operand {
	if !holds {
		r.failed = c
	}
	return truth(holds)
}

// balanced turns abs(a - b) <= 0.01 into the a == b that it stands for.
func (c comparison) balanced(r *run) comparison {
	isTolerance := (c.operator == "<=" || c.operator == "<") && c.b.kind == tree.Number && c.b.number.LessThanOrEqual(decimal.NewFromInt(1))
	if c.left.balance == nil || !isTolerance {
		return c
	}
	left, right := c.left.balance[0], c.left.balance[1]
	a, b, err := r.both(left, right)
	if err != nil || a.kind != tree.Number {
		return c
	}
	return comparison{"==", a, b, left, right}
}

var denials = map[string]string{
	"==": "is not", "!=": "is", "<": "is not less than", "<=": "is more than", ">": "is not more than", ">=": "is less than", "in": "is not in",
}

var dateDenials = map[string]string{"<": "is not before", "<=": "is after", ">": "is not after", ">=": "is before"}

func (c comparison) String() string {
	if c.operator == "" {
		return "it is false"
	}
	denial := denials[c.operator]
	if c.a.kind == tree.String && daysOf(c.a.text) != nil {
		denial = cmp.Or(dateDenials[c.operator], denial)
	}
	return fmt.Sprintf("%s %s %s", c.a, denial, c.b)
}

func (c comparison) cure(subject string) *tree.Node {
	other := c.a
	if c.left.pointer == subject {
		other = c.b
	}
	if c.operator != "==" || subject == "" || c.left.pointer != subject && c.right.pointer != subject || other.kind != tree.Number {
		return nil
	}
	return &tree.Node{Kind: tree.Number, Text: other.number.String()}
}
