// Package phrase finds the words with which a model says that a value is not its answer, or not
// all of it. They are data: phrases.txt lists them by language. A phrase may turn a pass into a
// reject, and never the reverse. Of seam, it imports only runs.
package phrase

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/seam/seam/engine/internal/runs"
)

// Meaning is what a phrase says. Meanings combine as a set.
type Meaning uint16

// The meanings. phrases.txt says where each is looked for.
const (
	// harmless words hide the phrases that start inside them: "no correction".
	harmless Meaning = 1 << iota
	Example
	Invented
	Refusal
	Inability
	Retraction
	Revision
	Partial
	Omission
	OtherList
	Denial
	Exclusion
	Statement
	Deliberation
	Negation
)

// Match is a sentence that holds a phrase.
type Match struct {
	Meaning  Meaning
	Sentence string
	// Offset is that of the sentence in the text.
	Offset int
}

// All yields each sentence of text once for each of the wanted meanings that its phrases have.
func All(text string, wanted Meaning) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var room [512]byte
		for offset := 0; offset < len(text); {
			words, size := FirstSentence(room[:], text[offset:])
			found := words.Meanings(wanted)
			for meaning := Example; meaning <= found; meaning <<= 1 {
				if found&meaning != 0 && !yield(Match{meaning, text[offset : offset+size], offset}) {
					return
				}
			}
			offset += size
		}
	}
}

// Has reports whether text holds a phrase of one of the wanted meanings.
func Has(text string, wanted Meaning) bool {
	for range All(text, wanted) {
		return true
	}
	return false
}

// Meanings returns those of the wanted meanings that the phrases in a sentence have.
func (w Words) Meanings(wanted Meaning) Meaning {
	w = slices.Grow(w, runs.WordSize) // for wordAt
	found := latinIndex().meanings(w, wanted)
	if hasOtherScript(w) {
		found |= otherIndex().meanings(w, wanted)
	}
	return found
}

// wordAt returns the key of the word at an offset, and the offset of the next. It reads several bytes at
// once, and so may look past the last word into spare capacity.
func wordAt(words []byte, at int) (key uint32, next int) {
	start := binary.LittleEndian.Uint64(words[at : at+runs.WordSize])
	size := runs.First(runs.Marks(start, ' '))
	for next = at + size; words[next] != ' '; {
		next++
	}
	return uint32(start) & uint32(uint64(1)<<(8*min(size, keySize))-1), next + 1
}

func wordEnd(words []byte, at int) int {
	_, next := wordAt(words, at)
	return next
}

// meanings looks for harmless words only where there is something for them to hide, which is seldom.
func (x *index) meanings(words []byte, wanted Meaning) Meaning {
	found := x.search(words, wanted&^harmless)
	if found == 0 {
		return 0
	}
	return x.search(words, found|harmless)
}

func (x *index) search(words []byte, wanted Meaning) (found Meaning) {
	hiddenUntil := 0
	first, next := wordAt(words, 0)
	for at := 0; next < len(words); {
		second, afterNext := wordAt(words, next)
		pair, single := hashOf(first, second), hashOf(first, 0)
		if (x.bucketOf(pair).meanings|x.bucketOf(single).meanings)&wanted != 0 && at >= hiddenUntil {
			if here, end := x.match(words[at:], wanted, pair, single); here&harmless != 0 {
				hiddenUntil = at + end
			} else {
				found |= here
			}
		}
		at, next, first = next, afterNext, second
	}
	return found
}

// match returns the meanings of the phrases under some hashes that words start with, and the end of a harmless one.
func (x *index) match(words []byte, wanted Meaning, hashes ...uint32) (found Meaning, end int) {
	for _, hash := range hashes {
		for i := x.bucketOf(hash).last; i > 0; i = x.entries[i-1].previous {
			e := &x.entries[i-1]
			if e.hash != hash || e.meaning&wanted&^found == 0 {
				continue
			}
			matched := matchSpelling(e.slots[0].spellings[e.spelling], e.slots[1:], words, 0)
			if matched < 0 {
				continue
			}
			if e.meaning == harmless {
				return harmless, matched
			}
			found |= e.meaning
		}
	}
	return found, 0
}

// matchSpelling returns the end of the words from offset at on that are a spelling and then fill the slots, or -1.
func matchSpelling(spelling string, slots []slot, words []byte, at int) int {
	end := at + len(spelling)
	if end > len(words) || string(words[at:end]) != spelling {
		return -1
	}
	// A stem has no space at its end, and takes the rest of its word.
	return matchSlots(slots, words, wordEnd(words, end-1))
}

// longestGap is the most bytes that ~ stands for: about five words, or ten Chinese characters.
const longestGap = 40

// matchSlots returns the end of the words from offset at on that fill the slots, or -1.
func matchSlots(slots []slot, words []byte, at int) int {
	if len(slots) == 0 {
		return at
	}
	for start := at; start < len(words) && start-at <= longestGap; start = wordEnd(words, start) {
		for _, spelling := range slots[0].spellings {
			if words[start] != spelling[0] {
				continue
			}
			if end := matchSpelling(spelling, slots[1:], words, start); end >= 0 {
				return end
			}
		}
		if !slots[0].afterGap {
			break
		}
	}
	return -1
}
