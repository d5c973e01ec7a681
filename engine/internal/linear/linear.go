// Package linear learns to choose among options that are described by hashed features. With two
// options, one of which has no features, that is a logistic regression.
//
// The same examples in the same order give the same weights on any machine. For that, no product is
// added to anything before a conversion has rounded it, since some processors would fuse the two.
package linear

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// Feature is the hash of one fact about an option.
type Feature uint32

const (
	featureBits = 20
	// Features is how many different ones there are.
	Features = 1 << featureBits
)

// Hash is a hash of text, or of several hashes, on its way to a Feature.
type Hash uint64

// HashOf returns the FNV-1a hash of text.
func HashOf(text string) Hash {
	const offset, prime = 14695981039346656037, 1099511628211
	h := Hash(offset)
	for i := range len(text) {
		h = (h ^ Hash(text[i])) * prime
	}
	return h
}

// goldenRatio spreads small differences over the high bits of a product.
const goldenRatio = 0x9e3779b97f4a7c15

// With returns the hash of h followed by another.
func (h Hash) With(next Hash) Hash {
	h *= goldenRatio
	return (h ^ h>>32) + next
}

// Feature returns the feature that a hash stands for.
func (h Hash) Feature() Feature { return Feature(h * goldenRatio >> (64 - featureBits)) }

// Example is one choice that was made.
type Example struct {
	Options [][]Feature
	// Right has the indexes of the options that would do. It is not empty.
	Right []int
	// Weight is how much it teaches, where 1 is usual.
	Weight float64
	// Suspicion is for one that may be false, and should teach less the less the others bear it out.
	// It teaches half as much where they give it this probability.
	Suspicion float64
}

// Weight is what a feature adds to the score of an option.
type Weight struct {
	Feature Feature
	Value   float32
}

// Schedule says how to train.
type Schedule struct {
	Passes int
	// Rate is the size of a feature's first steps.
	Rate float64
	// Damping keeps a feature that has hardly mattered so far from taking a whole step.
	Damping float64
	// Smallest is the size of the smallest weight that is kept.
	Smallest float32
}

// slot is a feature's weight, with the sum of the squares of its gradients.
type slot struct{ weight, squares float32 }

var tables = sync.Pool{New: func() any { return new([Features]slot) }}

// Train maximises the summed probability of each example's right options, by AdaGrad.
// It returns the weights in order of feature.
func Train(examples []Example, schedule Schedule) (weights []Weight) {
	table, _ := tables.Get().(*[Features]slot)
	defer tables.Put(table)
	t := trainer{Schedule: schedule, table: table}
	for pass := range schedule.Passes {
		for i := range examples {
			t.learn(&examples[i], pass > 0)
		}
	}
	for _, feature := range t.moved {
		if weight := table[feature].weight; max(weight, -weight) > schedule.Smallest {
			weights = append(weights, Weight{feature, weight})
		}
		table[feature] = slot{}
	}
	slices.SortFunc(weights, func(a, b Weight) int { return cmp.Compare(a.Feature, b.Feature) })
	return weights
}

type trainer struct {
	Schedule
	table *[Features]slot
	// moved has each feature that has a weight.
	moved []Feature
	// steps is room for one example's probabilities, which become its gradients.
	steps []float64
}

func (t *trainer) learn(example *Example, hasOpinion bool) {
	const smallestStep = 1e-3
	steps := t.steps[:0]
	for _, option := range example.Options {
		var score float32
		for _, feature := range option {
			score += t.table[feature%Features].weight
		}
		steps = append(steps, float64(score))
	}
	t.steps = steps
	Softmax(steps)
	right := 0.0
	for _, i := range example.Right {
		right += steps[i]
	}
	weight := example.Weight
	if hasOpinion {
		weight *= right / (right + example.Suspicion)
	}
	for _, i := range example.Right {
		steps[i] -= steps[i] / right
	}
	for i, option := range example.Options {
		if step := -steps[i] * weight; math.Abs(step) > smallestStep {
			t.move(option, step)
		}
	}
}

func (t *trainer) move(option []Feature, gradient float64) {
	square := float32(gradient * gradient)
	for _, feature := range option {
		s := &t.table[feature%Features]
		if s.squares == 0 {
			t.moved = append(t.moved, feature%Features)
		}
		s.squares += square
		s.weight += float32(t.Rate * gradient / math.Sqrt(float64(s.squares)+t.Damping))
	}
}

// Softmax turns scores into probabilities, none of which is 0.
func Softmax(scores []float64) {
	const farthest, least = -34, 1e-15
	highest, sum := math.Inf(-1), 0.0
	for _, score := range scores {
		highest = max(highest, score)
	}
	for i, score := range scores {
		scores[i] = least
		if score-highest > farthest {
			scores[i] = Exp(score - highest)
		}
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// Exp is math.Exp to five digits or so, for a power between -700 and 700. That one differs between processors.
func Exp(power float64) float64 {
	twos := math.Round(power / math.Ln2)
	rest := power - float64(twos*math.Ln2)
	sum := 1.0
	for _, inverse := range [...]float64{1.0 / 5, 1.0 / 4, 1.0 / 3, 1.0 / 2, 1} {
		sum = 1 + float64(sum*rest*inverse)
	}
	const bias, fractionBits = 1023, 52
	return float64(sum * math.Float64frombits(uint64(int64(twos)+bias)<<fractionBits))
}

// Log is math.Log to five digits or so, for a number above 0. That one differs between processors.
func Log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	ratio := (fraction - 1) / (fraction + 1)
	sum := 0.0
	for term := 11.0; term >= 1; term -= 2 {
		sum = 1/term + float64(sum*ratio*ratio)
	}
	return float64(2*ratio*sum) + float64(float64(twos)*math.Ln2)
}
