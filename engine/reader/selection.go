package reader

import (
	"slices"

	"github.com/seam/seam/engine/internal/linear"
)

// withBestFeatures returns examples of a class with only the few features that tell the classes apart. The hundreds of
// other words in a source would drown those, and be learned by heart.
func withBestFeatures(examples []linear.Example) []linear.Example {
	if len(examples) == 0 {
		return nil
	}
	kept := map[linear.Feature]bool{}
	for class := range examples[0].Options {
		for _, feature := range bestFeatures(examples, class) {
			kept[feature] = true
		}
	}
	examples = slices.Clone(examples)
	for i := range examples {
		options := make([][]linear.Feature, len(examples[i].Options))
		for class, features := range examples[i].Options {
			for _, feature := range features {
				if kept[feature] {
					options[class] = append(options[class], feature)
				}
			}
		}
		examples[i].Options = options
	}
	return examples
}

// bestFeatures picks features that speak for a class one by one, each for how much it explains of what the earlier ones leave open.
// So the word for a credit note in a second language comes before one that merely goes with the first.
func bestFeatures(examples []linear.Example, class int) []linear.Feature {
	const mostPicked, fewestSeen, leastEvidence = 8, 2, 14.0
	var features []linear.Feature
	having := map[linear.Feature][]int{}
	unexplained := make([]float64, len(examples))
	for i, e := range examples {
		unexplained[i] = float64(count(e.Right[0] == class))
		for _, feature := range e.Options[class] {
			if having[feature] == nil {
				features = append(features, feature)
			}
			if !slices.Contains(having[feature][max(len(having[feature])-1, 0):], i) {
				having[feature] = append(having[feature], i)
			}
		}
	}
	sum := func(feature linear.Feature) (sum float64) {
		for _, i := range having[feature] {
			sum += unexplained[i]
		}
		return sum
	}
	explain := func(feature linear.Feature) {
		mean := sum(feature) / float64(len(having[feature]))
		for _, i := range having[feature] {
			unexplained[i] -= mean
		}
	}
	// Every example has the first feature.
	picked, all := features[:1:1], float64(len(examples))
	for len(picked) <= mostPicked {
		for _, feature := range slices.Concat(picked[1:], picked[:1]) {
			explain(feature)
		}
		const leastVariance = 0.005
		variance := leastVariance
		for _, rest := range unexplained {
			variance += float64(rest*rest) / all
		}
		// This is chi squared.
		best, most := -1, leastEvidence
		for i, feature := range features {
			seen, excess := float64(len(having[feature])), sum(feature)
			if seen < fewestSeen || seen == all || excess < 0 {
				continue
			}
			if evidence := excess * excess * all / (seen * (all - seen) * variance); evidence > most {
				best, most = i, evidence
			}
		}
		if best < 0 {
			break
		}
		picked = append(picked, features[best])
	}
	return picked
}
