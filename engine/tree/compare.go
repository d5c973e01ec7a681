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
func Compare(before, after *Node) []Pair { return Pair{Before: before, After: after}.differences(nil) }

func (p Pair) differences(found []Pair) []Pair {
	switch {
	case p.Before != nil && p.After != nil && Equal(p.Before, p.After):
		return found
	case !p.IsNested():
		return append(found, p)
	}
	for _, child := range p.Children() {
		found = child.differences(found)
	}
	return found
}

// IsNested reports whether both sides are lists or both are objects, so that they differ only in their children.
func (p Pair) IsNested() bool {
	return p.Before != nil && p.After != nil && p.Before.IsContainer() && p.Before.Kind == p.After.Kind
}

// Children pairs the members or items of a pair that IsNested, equal ones too. Added members come last.
func (p Pair) Children() []Pair {
	if p.Before.Kind == Object {
		return p.members()
	}
	return p.items()
}

// child pairs the children at two indexes, of which one may be -1. at is where that stands in p.Before.
func (p Pair) child(before, after, at int) Pair {
	child := Pair{Parent: p.Before, Index: at}
	if after >= 0 {
		child.After = &p.After.Children[after]
	}
	if before >= 0 {
		child.Before, child.Path = &p.Before.Children[before], Join(p.Path, p.Before.Step(before))
	} else {
		child.Path = Join(p.Path, p.After.Step(after))
	}
	return child
}

func (p Pair) members() []Pair {
	unpaired := make(map[string]int, len(p.After.Children))
	for i := range p.After.Children {
		unpaired[p.After.Children[i].Key] = i
	}
	pairs := make([]Pair, 0, len(p.Before.Children))
	for i := range p.Before.Children {
		key := p.Before.Children[i].Key
		after, kept := unpaired[key]
		if !kept {
			after = -1
		}
		delete(unpaired, key)
		pairs = append(pairs, p.child(i, after, i))
	}
	for i := range p.After.Children {
		if _, added := unpaired[p.After.Children[i].Key]; added {
			pairs = append(pairs, p.child(-1, i, len(p.Before.Children)))
		}
	}
	return pairs
}

// items does not let an item that was added or deleted show as a change to all that follow it.
func (p Pair) items() []Pair {
	if pairs, ok := p.itemsAddedOrDeleted(); ok {
		return pairs
	}
	before, after := p.Before.Children, p.After.Children
	olds, news := len(before), len(after)
	for olds != news && olds > 0 && news > 0 && Equal(&before[olds-1], &after[news-1]) {
		olds, news = olds-1, news-1
	}
	pairs := make([]Pair, 0, max(len(before), len(after)))
	for i := range max(olds, news) {
		switch {
		case i >= olds:
			pairs = append(pairs, p.child(-1, i, olds))
		case i >= news:
			pairs = append(pairs, p.child(i, -1, i))
		default:
			pairs = append(pairs, p.child(i, i, i))
		}
	}
	for ; olds < len(before); olds, news = olds+1, news+1 {
		pairs = append(pairs, p.child(olds, news, olds))
	}
	return pairs
}

// itemsAddedOrDeleted pairs two lists of which one is the other with more items, wherever they stand.
func (p Pair) itemsAddedOrDeleted() (pairs []Pair, ok bool) {
	before, after := p.Before.Children, p.After.Children
	for i, j := 0, 0; i < len(before) || j < len(after); {
		switch surplus := (len(before) - i) - (len(after) - j); {
		case i < len(before) && j < len(after) && Equal(&before[i], &after[j]):
			pairs, i, j = append(pairs, p.child(i, j, i)), i+1, j+1
		case surplus > 0:
			pairs, i = append(pairs, p.child(i, -1, i)), i+1
		case surplus < 0:
			pairs, j = append(pairs, p.child(-1, j, i)), j+1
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
