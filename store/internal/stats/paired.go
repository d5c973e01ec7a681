package stats

import (
	"cmp"
	"math"
	"slices"
)

// McNemar returns the exact two-sided p-value for two runs over the same documents, from the counts
// of documents on which only the one, or only the other, is right.
func McNemar(onlyA, onlyB int) float64 {
	all, fewer := onlyA+onlyB, min(onlyA, onlyB)
	// The tail is summed from its largest term down, as the smallest may be too small for a float.
	term := math.Exp(logArrangements(all, fewer) - logArrangements(fewer, fewer) - float64(all)*math.Ln2)
	tail := 0.0
	for count := fewer; count >= 0 && term > 0; count-- {
		tail += term
		term *= float64(count) / float64(all-count+1)
	}
	return min(1, 2*tail)
}

// Holm raises the p-values of several tests, so that the chance of any false finding among them
// is that of one test.
func Holm(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	adjusted, highest := make([]float64, len(values)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(values)-rank)*values[i]))
		adjusted[i] = highest
	}
	return adjusted
}
