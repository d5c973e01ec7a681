// Package stats has the two pieces of statistics that seam reports: a bound on the share of false
// records, and a test of which of two runs is the better. It imports only the standard library.
package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Risk is the chance that a bound is too low, or that a difference is called real when it is not.
const Risk = 0.05

// rivals are the claims against which a count of false records is tested, each as a part of that
// count and with a weight. Their weighted likelihood ratio is a martingale under the true count, so
// by Ville's inequality it ever reaches 1/Risk with a chance of at most Risk. That is what lets a
// reviewer watch the bound and stop at will, which a Clopper-Pearson bound does not survive.
var rivals = [...]struct{ part, weight float64 }{{0, 0.5}, {0.25, 0.25}, {0.5, 0.125}, {0.75, 0.125}}

// Sample is the records that were checked, in a random order, and those of them that were wrong.
type Sample struct{ Wrong, Checked int }

// MostWrong returns the most records of a population that can be wrong, those in the sample
// included, for draws without replacement.
func (s Sample) MostWrong(population int) int {
	if s.Checked == 0 {
		return population
	}
	most, _ := urn{s, population}.largestPlausible(s.Wrong, population-(s.Checked-s.Wrong))
	return max(most, s.Wrong)
}

// MoreToShow returns how many more records must be checked, and none be wrong, to bring MostWrong
// down to a count. It reports false if more than that many are wrong already.
func (s Sample) MoreToShow(most, population int) (more int, possible bool) {
	if s.Wrong > most {
		return population - s.Checked, false
	}
	return sort.Search(population-s.Checked, func(more int) bool {
		return !urn{Sample{s.Wrong, s.Checked + more}, population}.allowsMoreThan(most)
	}), true
}

// urn is a sample with the size of its population.
type urn struct {
	Sample
	population int
}

// allowsMoreThan reports whether MostWrong is over a count, without the search for how far over.
func (u urn) allowsMoreThan(most int) bool {
	low, high := most+1, u.population-(u.Checked-u.Wrong)
	if low > high {
		return false
	}
	if u.Checked == 0 || u.leastEvidence(low, low) < 1/Risk {
		return true
	}
	_, found := u.largestPlausible(low, high)
	return found
}

// largestPlausible returns the largest count from low to high that the sample does not rule out.
// Rounding a rival's count down makes the evidence jagged, so bisection could stop too low. This
// visits the counts from the top, and passes over a range in which even the least evidence is enough.
func (u urn) largestPlausible(low, high int) (count int, found bool) {
	if u.leastEvidence(low, high) >= 1/Risk {
		return 0, false
	}
	if low == high {
		return low, true
	}
	middle := (low + high) / 2
	if count, found := u.largestPlausible(middle+1, high); found {
		return count, true
	}
	return u.largestPlausible(low, middle)
}

// leastEvidence is no more than the evidence against any count from low to high, and is exact for
// one count. The likelihood has one peak, so within a range it is least at an end.
func (u urn) leastEvidence(low, high int) (evidence float64) {
	peak := u.Wrong * (u.population + 1) / u.Checked
	likeliest := u.logLikelihood(min(max(peak, low), high))
	for _, rival := range rivals {
		least := min(u.logLikelihood(int(rival.part*float64(low))), u.logLikelihood(int(rival.part*float64(high))))
		evidence += rival.weight * math.Exp(least-likeliest)
	}
	return evidence
}

// logLikelihood is that of the sample if count records are wrong, but for a constant.
func (u urn) logLikelihood(count int) float64 {
	return logArrangements(count, u.Wrong) + logArrangements(u.population-count, u.Checked-u.Wrong)
}

// logArrangements is the logarithm of the number of ways to draw some of all, in order.
func logArrangements(all, some int) float64 {
	if some > all {
		return math.Inf(-1)
	}
	whole, _ := math.Lgamma(float64(all + 1))
	rest, _ := math.Lgamma(float64(all - some + 1))
	return whole - rest
}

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
