package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

func (r *run) compare(operator string, a, b operand) (bool, error) {
	switch operator {
	case "in":
		return r.contains(b, a)
	case "==", "!=":
		same, err := r.equal(a, b)
		return same == (operator == "=="), err
	}
	order, err := r.order(a, b)
	switch operator {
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
		return strings.Contains(whole.text, part.text), r.spend(len(whole.text) / bytesInStep)
	}
	err = r.each(whole, func(item operand) (bool, error) {
		if item.kind == tree.Null {
			return true, nil
		}
		var err error
		found, err = r.equal(part, item)
		return !found, err
	})
	return found, err
}

// equal takes values of any kinds. Those that cannot be compared differ.
func (r *run) equal(a, b operand) (bool, error) {
	switch {
	case a.kind == tree.Null || b.kind == tree.Null:
		return false, errSkipped
	case a.kind == tree.Number || b.kind == tree.Number:
		order, err := r.order(a, b)
		if _, isOther := errors.AsType[kindError](err); isOther {
			return false, nil
		}
		return order == 0, err
	case a.kind != b.kind || a.size() != b.size():
		return false, nil
	case a.kind == tree.Bool:
		return a.holds == b.holds, nil
	case a.kind != tree.String:
		return r.equalChildren(a, b)
	case a.text == b.text:
		return true, r.spend(len(a.text) / bytesInStep)
	}
	x, aIsDate, err := r.asTime(a)
	y, bIsDate, other := r.asTime(b)
	if !aIsDate || !bIsDate {
		return false, r.spend(min(len(a.text), len(b.text)) / bytesInStep)
	}
	return orderTimes(a, b, x, y) == 0, cmp.Or(err, other)
}

// equalChildren compares two lists item by item, or two objects key by key. Both have the same size.
func (r *run) equalChildren(a, b operand) (bool, error) {
	for i := range a.size() {
		partner := i
		if a.kind == tree.Object {
			partner = slices.IndexFunc(b.node.Children, func(member tree.Node) bool { return member.Key == a.node.Children[i].Key })
			r.steps += partner / membersInStep
		}
		if partner < 0 {
			return false, nil
		}
		x, err := r.child(a, i)
		y, other := r.child(b, partner)
		if err := cmp.Or(err, other); err != nil || (x.kind == tree.Null) != (y.kind == tree.Null) {
			return false, err
		}
		if x.kind == tree.Null {
			continue
		}
		if same, err := r.equal(x, y); err != nil || !same {
			return false, err
		}
	}
	return true, nil
}

// order compares two numbers, dates or strings.
func (r *run) order(a, b operand) (int, error) {
	switch {
	case a.kind == tree.Number || b.kind == tree.Number:
		x, err := r.asNumber(a)
		y, other := r.asNumber(b)
		return x.Cmp(y), cmp.Or(err, other, r.align(x, y))
	case a.isMissing() || b.isMissing():
		return 0, errSkipped
	case a.kind != tree.String || b.kind != tree.String:
		return 0, fmt.Errorf("%s cannot be compared with %s", a, b)
	}
	x, aIsDate, err := r.asTime(a)
	y, bIsDate, other := r.asTime(b)
	switch {
	case a.text == b.text:
		return 0, r.spend(len(a.text) / bytesInStep)
	case aIsDate && bIsDate:
		return orderTimes(a, b, x, y), cmp.Or(err, other)
	case aIsDate:
		return 0, b.isNot("a date")
	case bIsDate:
		return 0, a.isNot("a date")
	case source.Amounts(a.text) != nil && source.Amounts(b.text) != nil:
		first, err := r.asNumber(a)
		if err != nil {
			return 0, err
		}
		return r.order(number(first), b)
	}
	return cmp.Compare(a.text, b.text), r.spend(min(len(a.text), len(b.text)) / bytesInStep)
}

// orderTimes takes two dates with the times that they spell. A day is neither before nor after a time on it.
func orderTimes(a, b operand, x, y time.Time) int {
	if a.hasClock() != b.hasClock() {
		x, y = spelling.DayOf(x).Time(), spelling.DayOf(y).Time()
	}
	return x.Compare(y)
}
