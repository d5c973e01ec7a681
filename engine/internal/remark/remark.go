// Package remark finds the sentence with which a model probably disowns its answer, in words that no
// phrase lists. It is a logistic regression, learned from the model-written sentences in sentences/.
// What it finds is a doubt, and never changes a verdict.
package remark

import (
	_ "embed" // for the weights
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/phrase"
)

//go:generate go test -run TestWeightsComeFromTheSentences -update

// weights has a signed byte for each feature. It is used where it lies, so that no process waits for it.
//
//go:embed weights.bin
var weights string

const (
	featureCount = 1 << 18
	// threshold is the score above which a sentence counts, in hundredths of the log of the odds.
	threshold = 10
	// longestSentence is the most bytes that are scored as one. Over a longer run, small weights would add up.
	longestSentence = 400
)

// Sentence is a sentence that probably disowns an answer. Its zero value stands for none.
type Sentence struct {
	Text  string
	Score int
}

// Find returns the most disowning sentence in the runs of some prose, if any is over the threshold.
// It reads only those that start within reach bytes of either end, however long the prose is.
func Find(prose []string, reach int) (found Sentence) {
	middleEnd := -reach
	for _, text := range prose {
		middleEnd += len(text)
	}
	var wordRoom [2 * longestSentence]byte
	var featureRoom [4 * longestSentence]linear.Feature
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
				if score := score(weights, appendFeatures(featureRoom[:0], words)); score > max(threshold, found.Score) {
					found = Sentence{strings.TrimSpace(text[:size]), score}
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

// The kinds of feature. A stem is the start of a word.
const (
	ofLetters linear.Hash = iota
	ofNegatedLetters
	ofStem
	ofNegatedStem
	ofPair
)

// appendFeatures describes a sentence by each run of four characters, each stem, and the pairs of
// stems that stand near each other. "I guessed" and "I never guessed" share few of them.
func appendFeatures(features []linear.Feature, words phrase.Words) []linear.Feature {
	const stemLength, characterBits = 4, 16
	// A feature counts once, or a word that repeats would outweigh the rest. Losing one in a hundred others does no harm.
	var seen [1 << 12]bool
	add := func(kind, hash linear.Hash) {
		feature := hash.With(kind).Feature() % featureCount
		if place := &seen[int(feature)%len(seen)]; !*place {
			*place = true
			features = append(features, feature)
		}
	}
	lettersKind, stemKind := ofLetters, ofStem
	if words.Meanings(phrase.Negation) != 0 {
		lettersKind, stemKind = ofNegatedLetters, ofNegatedStem
	}
	var letters, stem, previous, beforePrevious linear.Hash
	length := 0
	for len(words) > 0 {
		r, size := utf8.DecodeRune(words)
		words = words[size:]
		letters = letters<<characterBits | linear.Hash(uint16(r))
		add(lettersKind, letters)
		if r != ' ' {
			if length < stemLength {
				stem = stem.With(linear.Hash(r))
			}
			length++
			continue
		}
		add(stemKind, stem)
		add(ofPair, previous.With(stem))
		add(ofPair, beforePrevious.With(stem))
		previous, beforePrevious = stem, previous
		stem, length = 0, 0
	}
	return features
}
