// Package arena holds the short-lived values of one response, to save an allocation for each.
// It imports nothing of seam.
package arena

import "slices"

// largestBlock bounds, in values, what an arena holds on to between responses.
const largestBlock = 1 << 12

// Of holds values of one type. The zero value is ready for use.
type Of[T any] struct{ block []T }

// Keep returns a copy of values that lasts until Reset.
func (a *Of[T]) Keep(values ...T) []T {
	if len(values) > cap(a.block)-len(a.block) {
		if len(values) > largestBlock {
			return slices.Clip(slices.Clone(values))
		}
		a.block = make([]T, 0, max(len(values), min(2*cap(a.block), largestBlock)))
	}
	start := len(a.block)
	a.block = append(a.block, values...)
	return slices.Clip(a.block[start:])
}

// Reset reuses the memory of the values so far, which must no longer be needed.
func (a *Of[T]) Reset() { a.block = a.block[:0] }

// Extend lengthens a stack by a zero value, and returns it. Filling that in is quicker than building
// a value elsewhere and copying it. A full stack doubles, where append would add only a quarter.
func Extend[T any](stack *[]T) *T {
	s := *stack
	if len(s) == cap(s) {
		s = slices.Grow(s, max(len(s), 16))
	}
	var zero T
	s = append(s, zero)
	*stack = s
	return &s[len(s)-1]
}
