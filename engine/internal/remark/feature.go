package remark

import (
	"encoding/binary"
	"slices"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/runs"
)

// The kinds of feature. A stem is the start of a word.
const (
	ofStem linear.Hash = iota
	ofNegatedStem
	ofConcept
	ofNegatedConcept
	ofStemPair
	ofConceptPair
)

// appendFeatures describes a sentence by its stems, its concepts, and the pairs of either that stand near each other.
// A negation changes those that follow it in its clause, so that "I guessed" and "I never guessed" share few.
func appendFeatures(features []linear.Feature, words phrase.Words) []linear.Feature {
	// A feature counts once, or a word that repeats would outweigh the rest. Losing one in a hundred others does no harm.
	var seen [1 << 6]uint64
	add := func(kind, hash linear.Hash) {
		feature := hash.With(kind).Feature() % featureCount
		if set, bit := &seen[int(feature/64)%len(seen)], uint64(1)<<(feature%64); *set&bit == 0 {
			*set |= bit
			features = append(features, feature)
		}
	}
	stemKind, conceptKind := ofStem, ofConcept
	var previous, beforePrevious linear.Hash
	var recent [4]concept
	for words = slices.Grow(words, runs.WordSize); len(words) > 0; {
		stem, size := firstStem(words)
		add(stemKind, stem)
		add(ofStemPair, previous.With(stem))
		add(ofStemPair, beforePrevious.With(stem))
		previous, beforePrevious = stem, previous
		c := conceptOf(words)
		if c != noConcept {
			add(conceptKind, linear.Hash(c))
			for _, earlier := range recent {
				add(ofConceptPair, linear.Hash(earlier).With(linear.Hash(c)))
			}
			recent = [...]concept{c, recent[0], recent[1], recent[2]}
		}
		switch {
		case c == negation:
			stemKind, conceptKind = ofNegatedStem, ofNegatedConcept
		case c == contrast, c == consequence, stem == ',', stem == ':':
			stemKind, conceptKind = ofStem, ofConcept
		}
		words = words[size:]
	}
	return features
}

// firstStem returns the stem of the first word, and the size of that word with its space. It reads
// several bytes at once, and so may look past the last word into spare capacity.
func firstStem(words phrase.Words) (stem linear.Hash, size int) {
	start := binary.LittleEndian.Uint64(words[:runs.WordSize])
	size = runs.First(runs.Marks(start, ' '))
	// Five bytes are about five Latin letters, but would be only one or two of another script.
	stemSize := 5
	if runs.Wide(start)&0xff != 0 {
		stemSize = runs.WordSize
	}
	stem = linear.Hash(start & (1<<(8*min(size, stemSize)) - 1))
	for words[size] != ' ' {
		size++
	}
	return stem, size + 1
}
