package tree

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// Equal reports whether a and b are the same JSON value. The order of keys and the
// spelling of numbers do not count; every digit does.
func Equal(a, b *Node) bool {
	if a.Kind != b.Kind || len(a.Children) != len(b.Children) {
		return false
	}
	switch a.Kind {
	case Null:
		return true
	case Number:
		return a.Text == b.Text || parseDecimal(a.Text) == parseDecimal(b.Text)
	case Array:
		for i := range a.Children {
			if !Equal(&a.Children[i], &b.Children[i]) {
				return false
			}
		}
		return true
	case Object:
		return equalMembers(a.Children, b.Children)
	default:
		return a.Text == b.Text
	}
}

func equalMembers(a, b []Node) bool {
	var byKey map[string]*Node // built only when the order differs
	for i := range a {
		other := &b[i]
		if other.Key != a[i].Key {
			if byKey == nil {
				byKey = make(map[string]*Node, len(b))
				for j := range b {
					byKey[b[j].Key] = &b[j]
				}
			}
			other = byKey[a[i].Key]
		}
		if other == nil || !Equal(&a[i], other) {
			return false
		}
	}
	return true
}

// decimal is a number in one spelling: digits has no zeros at either end.
type decimal struct {
	negative bool
	digits   string
	exponent int
}

func parseDecimal(text string) decimal {
	text, negative := strings.CutPrefix(text, "-")
	text, power, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, _ := strconv.Atoi(cmp.Or(power, "0")) // the parser bounds it
	whole, fraction, _ := strings.Cut(text, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return decimal{}
	}
	return decimal{negative, digits, exponent - len(fraction) + len(padded) - len(digits)}
}

// IsInteger reports whether n is a number with no fractional part, as 3 and 3.0 are.
func (n *Node) IsInteger() bool {
	if n.Kind != Number {
		return false
	}
	if places, plain := runs.DecimalPlaces(n.Text); plain {
		return places == 0
	}
	return parseDecimal(n.Text).exponent >= 0
}
