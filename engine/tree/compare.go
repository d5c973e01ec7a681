package tree

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// Pair is a value and the one that stands for it in another version. Nil is absent.
type Pair struct {
	// Path is the JSON Pointer of Before, or of After where that was added.
	Path          string
	Before, After *Node
	// Parent is the list or object that holds Before, or that After was added to. Index is the place
	// in it of Before, or of the child that After was added in front of.
	Parent *Node
	Index  int
}

// Compare returns the smallest differences between two values, in the order of the first.
func Compare(before, after *Node) []Pair {
	if before != nil && after != nil && Equal(before, after) {
		return nil
	}
	return Pair{Before: before, After: after}.appendDifferences(nil)
}

// appendDifferences is for a pair that is not equal.
func (p Pair) appendDifferences(found []Pair) []Pair {
	if !p.IsNested() {
		return append(found, p)
	}
	for _, place := range p.places() {
		if place.before < 0 || place.after < 0 || !Equal(&p.Before.Children[place.before], &p.After.Children[place.after]) {
			found = p.child(place).appendDifferences(found)
		}
	}
	return found
}

// IsNested reports whether both sides are lists or both are objects, so that they differ only in their children.
func (p Pair) IsNested() bool {
	return p.Before != nil && p.After != nil && p.Before.IsContainer() && p.Before.Kind == p.After.Kind
}

// Children pairs the members or items of a pair that IsNested, equal ones too. Added members come last.
func (p Pair) Children() []Pair {
	places := p.places()
	children := make([]Pair, len(places))
	for i, place := range places {
		children[i] = p.child(place)
	}
	return children
}

// place has the indexes of two children that are paired, of which one may be -1, and where that stands in Pair.Before.
type place struct{ before, after, at int }

func (p Pair) places() []place {
	if p.Before.Kind == Object {
		return pairMembers(p.Before.Children, p.After.Children)
	}
	return pairItems(p.Before.Children, p.After.Children)
}

func (p Pair) child(of place) Pair {
	child := Pair{Parent: p.Before, Index: of.at}
	if of.after >= 0 {
		child.After = &p.After.Children[of.after]
	}
	if of.before >= 0 {
		child.Before, child.Path = &p.Before.Children[of.before], Join(p.Path, p.Before.Step(of.before))
	} else {
		child.Path = Join(p.Path, p.After.Step(of.after))
	}
	return child
}

func pairMembers(before, after []Node) []place {
	unpaired := make(map[string]int, len(after))
	for i := range after {
		unpaired[after[i].Key] = i
	}
	pairs := make([]place, 0, len(before))
	for i := range before {
		key := before[i].Key
		partner, kept := unpaired[key]
		if !kept {
			partner = -1
		}
		delete(unpaired, key)
		pairs = append(pairs, place{i, partner, i})
	}
	for i := range after {
		if _, added := unpaired[after[i].Key]; added {
			pairs = append(pairs, place{-1, i, len(before)})
		}
	}
	return pairs
}

// pairItems does not let an item that was added or deleted show as a change to all that follow it.
func pairItems(before, after []Node) []place {
	if pairs, ok := pairAddedOrDeleted(before, after); ok {
		return pairs
	}
	olds, news := len(before), len(after)
	for olds != news && olds > 0 && news > 0 && Equal(&before[olds-1], &after[news-1]) {
		olds, news = olds-1, news-1
	}
	pairs := make([]place, 0, max(len(before), len(after)))
	for i := range max(olds, news) {
		switch {
		case i >= olds:
			pairs = append(pairs, place{-1, i, olds})
		case i >= news:
			pairs = append(pairs, place{i, -1, i})
		default:
			pairs = append(pairs, place{i, i, i})
		}
	}
	for ; olds < len(before); olds, news = olds+1, news+1 {
		pairs = append(pairs, place{olds, news, olds})
	}
	return pairs
}

// pairAddedOrDeleted pairs two lists of which one is the other with more items, wherever they stand.
func pairAddedOrDeleted(before, after []Node) (pairs []place, ok bool) {
	pairs = make([]place, 0, max(len(before), len(after)))
	for i, j := 0, 0; i < len(before) || j < len(after); {
		switch surplus := (len(before) - i) - (len(after) - j); {
		case i < len(before) && j < len(after) && Equal(&before[i], &after[j]):
			pairs, i, j = append(pairs, place{i, j, i}), i+1, j+1
		case surplus > 0:
			pairs, i = append(pairs, place{i, -1, i}), i+1
		case surplus < 0:
			pairs, j = append(pairs, place{-1, j, i}), j+1
		default:
			return nil, false
		}
	}
	return pairs, true
}

// Same is Equal for values that may be absent, and so nil.
func Same(a, b *Node) bool { return a == b || a != nil && b != nil && Equal(a, b) }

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
