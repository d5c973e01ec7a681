// Package remark finds the sentence with which a model probably disowns its answer, in words that no
// phrase lists. It is a logistic regression, learned from the model-written sentences in sentences/,
// on their words and on the concepts that concepts.txt gives those words.
// What it finds is a doubt, and never changes a verdict.
package remark

import (
	_ "embed" // for the weights
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/phrase"
)

//go:generate go test -run TestTrieComesFromTheConcepts -update
//go:generate go test -run TestWeightsComeFromTheSentences -update

// weights has a signed byte for each feature. It is used where it lies, so that no process waits for it.
//
//go:embed weights.bin
var weights string

const (
	featureCount = 1 << 18
	// threshold is the score above which a sentence counts, in hundredths of the log of the odds.
	threshold = -5
	// longestSentence is the most bytes that are scored as one. Over a longer run, small weights would add up.
	longestSentence = 400
)

// Sentence is a sentence that probably disowns an answer. Its zero value stands for none.
type Sentence struct {
	Text string
	// Score is how far it is over the threshold.
	Score int
}

// Find returns the most disowning sentence in the runs of some prose, if any is over the threshold.
// It reads only those that start within reach bytes of either end, however long the prose is.
func Find(prose []string, reach int) (found Sentence) {
	middleEnd := -reach
	for _, text := range prose {
		middleEnd += len(text)
	}
	var wordRoom [longestSentence]byte
	var featureRoom [longestSentence / 2]linear.Feature
	at := 0
	for _, text := range prose {
		for text != "" {
			skipped := 0
			if reach <= at && at < middleEnd {
				skipped = runeStart(text, middleEnd-at)
			}
			words, size := phrase.FirstSentence(wordRoom[:], text[skipped:runeStart(text, skipped+longestSentence)])
			// What is left of a skipped sentence may have lost its "not".
			if skipped == 0 {
				excess := score(weights, appendFeatures(featureRoom[:0], words)) - threshold
				if excess > found.Score {
					found = Sentence{strings.TrimSpace(text[:size]), excess}
				}
			}
			text, at = text[skipped+size:], at+skipped+size
		}
	}
	return found
}

// runeStart returns the first offset from at on where a character of text starts, or where text ends.
func runeStart(text string, at int) int {
	for end := at + utf8.UTFMax; at < min(end, len(text)) && !utf8.RuneStart(text[at]); {
		at++
	}
	return min(at, len(text))
}

func score(weights string, features []linear.Feature) (sum int) {
	for _, feature := range features {
		sum += int(int8(weights[feature]))
	}
	return sum
}
