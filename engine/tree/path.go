package tree

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Wildcard is the step of a Path that stands for every item of a list, or member of an object.
const Wildcard = "*"

// Path is a JSON Pointer whose steps may be Wildcard, such as /lines/*/qty. Any pointer is a Path.
// Text from a user goes through ParsePath.
type Path string

// ParsePath returns text as a Path, or an error if it is not a JSON Pointer.
func ParsePath(text string) (Path, error) {
	if text != "" && text[0] != '/' {
		return "", notPointer(text)
	}
	return Path(text), nil
}

// Fold replaces each step that is all digits by *, so that /lines/0/qty and /lines/7/qty
// are one place: /lines/*/qty.
func Fold(pointer string) string {
	if !strings.ContainsAny(pointer, digits) {
		return pointer
	}
	steps := strings.Split(pointer, "/")
	for i, step := range steps {
		if isDigits(step) {
			steps[i] = Wildcard
		}
	}
	return strings.Join(steps, "/")
}

const digits = "0123456789"

func isDigits(step string) bool { return step != "" && strings.Trim(step, digits) == "" }

// Child adds a step, which may be Wildcard.
func (p Path) Child(step string) Path { return Path(Join(string(p), step)) }

// Steps returns the keys, indexes and wildcards. The whole value, "", has none.
func (p Path) Steps() []string {
	steps, _ := Split(string(p)) // what is no pointer has no steps
	return steps
}

// Cut returns the first step, and the path from there on. Both are empty for the whole value.
func (p Path) Cut() (step string, rest Path) {
	if p == "" {
		return "", ""
	}
	end, hasEscape := 1, false
	for ; end < len(p) && p[end] != '/'; end++ {
		hasEscape = hasEscape || p[end] == '~'
	}
	if hasEscape {
		return unescapeStep.Replace(string(p[1:end])), p[end:]
	}
	return string(p[1:end]), p[end:]
}

// LastKey returns the last step that is not *: "tags" for /tags/*.
func (p Path) LastKey() (key string) {
	for p != "" {
		step, rest := p.Cut()
		if step != Wildcard {
			key = step
		}
		p = rest
	}
	return key
}

// Label shortens the path for a heading: it drops the first slash, and each *.
func (p Path) Label() string {
	keys := slices.DeleteFunc(p.Steps(), func(step string) bool { return step == Wildcard })
	return cmp.Or(strings.Join(keys, "/"), "value")
}

// HasWildcard reports whether a step is *, so that the path may lead to several values.
func (p Path) HasWildcard() bool { return len(p.BeforeWildcard()) < len(p) }

// BeforeWildcard returns the pointer to the one value that holds all that the path leads to:
// /orders for /orders/*/lines/*/qty. Without a *, that is the path itself.
func (p Path) BeforeWildcard() string {
	if before, _, found := strings.Cut(string(p), "/*/"); found {
		return before
	}
	return strings.TrimSuffix(string(p), "/*")
}

// Item returns the path up to and including its last *: /orders/*/lines/* for
// /orders/*/lines/*/qty. Without a *, that is the whole value.
func (p Path) Item() Path {
	if strings.HasSuffix(string(p), "/*") {
		return p
	}
	if i := strings.LastIndex(string(p), "/*/"); i >= 0 {
		return p[:i+len("/*")]
	}
	return ""
}

// Matches reports whether a pointer is one of those that the path stands for.
func (p Path) Matches(pointer string) bool {
	return strings.Count(string(p), "/") == strings.Count(pointer, "/") && p.Contains(Path(pointer))
}

// Contains reports whether all that inner leads to is at p, or lies within what is.
func (p Path) Contains(inner Path) bool {
	rest, ok := align(p, inner, func(outer, inner string) bool { return outer == inner || outer == Wildcard })
	return ok && rest == ""
}

// Overlaps reports whether a value at one of two paths can be, or lie within, a value at the other.
func (p Path) Overlaps(other Path) bool {
	_, ok := align(p, other, func(a, b string) bool { return a == b || a == Wildcard || b == Wildcard })
	return ok
}

// align takes steps off two paths until one has no more, and returns what is left of the first.
// ok is false if a pair did not fit.
func align(a, b Path, fits func(stepA, stepB string) bool) (rest Path, ok bool) {
	for a != "" && b != "" {
		stepA, restA := a.Cut()
		stepB, restB := b.Cut()
		if !fits(stepA, stepB) {
			return a, false
		}
		a, b = restA, restB
	}
	return a, true
}

// Route leads from a root to a value in it, by the index of the child that each step takes.
// It is cheaper to keep up than a pointer, which most visits never need.
type Route []int

// Pointer spells the route out.
func (r Route) Pointer(root *Node) string {
	var pointer []byte
	for _, i := range r {
		pointer = AppendStep(pointer, root.Step(i))
		root = &root.Children[i]
	}
	return string(pointer)
}

// Visit calls visit with each value that the path leads to from n, in order, until that returns false,
// and reports whether it never did. n may be nil. The route of each value is appended to route, which
// may be nil or room to reuse, and lasts only for the call.
func (p Path) Visit(n *Node, route Route, visit func(*Node, Route) bool) (wentOn bool) {
	if n == nil {
		return true
	}
	if p == "" {
		return visit(n, route)
	}
	step, rest := p.Cut()
	if step != Wildcard {
		i := n.index(step)
		return i < 0 || rest.Visit(&n.Children[i], append(route, i), visit)
	}
	for i := range n.Children {
		if !rest.Visit(&n.Children[i], append(route, i), visit) {
			return false
		}
	}
	return true
}

// Values yields the values that the path leads to, in order. root may be nil.
func (p Path) Values(root *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { p.values(root, yield) }
}

// values is Visit without the route, which would have to be allocated.
func (p Path) values(n *Node, yield func(*Node) bool) bool {
	for n != nil && p != "" {
		step, rest := p.Cut()
		if step == Wildcard {
			for i := range n.Children {
				if !rest.values(&n.Children[i], yield) {
					return false
				}
			}
			return true
		}
		i := n.index(step)
		if i < 0 {
			return true
		}
		n, p = &n.Children[i], rest
	}
	return n == nil || yield(n)
}

// Find yields the values that the path leads to, with their pointers.
func (p Path) Find(root *Node) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		p.Visit(root, nil, func(n *Node, route Route) bool { return yield(route.Pointer(root), n) })
	}
}

// Unfold is Find for a path that Fold made: * stands only for the steps that Fold replaces.
// So a fix that was made in a list's items never reaches an object's named members.
func (p Path) Unfold(root *Node) iter.Seq2[string, *Node] {
	fits := func(step, found string) bool { return step == found || step == Wildcard && isDigits(found) }
	return func(yield func(string, *Node) bool) {
		for pointer, n := range p.Find(root) {
			if _, ok := align(p, Path(pointer), fits); ok && !yield(pointer, n) {
				return
			}
		}
	}
}

// Walk calls visit with n and then, if that returns true, walks each of its children.
// route is that of n, and is extended as by Path.Visit.
func (n *Node) Walk(route Route, visit func(*Node, Route) (enter bool)) {
	if !visit(n, route) {
		return
	}
	for i := range n.Children {
		n.Children[i].Walk(append(route, i), visit)
	}
}
