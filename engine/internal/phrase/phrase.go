// Package phrase finds the words with which a model says that a value is not its answer, or not
// all of it. They are data: phrases.txt lists them by language. A phrase may turn a pass into a
// reject, and never the reverse. The package imports nothing of seam.
package phrase

import (
	"bytes"
	"iter"
)

// Meaning is what a phrase says. Meanings combine as a set.
type Meaning uint16

// The meanings. phrases.txt says where each is looked for.
const (
	Example Meaning = 1 << iota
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
	// harmless words hide the phrases that start inside them: "no correction".
	harmless
)

// Match is a sentence that holds a phrase.
type Match struct {
	Meaning  Meaning
	Sentence string
	// Offset is that of the sentence in the text.
	Offset int
}

// All yields each phrase of the wanted meanings in text.
func All(text string, wanted Meaning) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if text == "" {
			return
		}
		index := loadIndex()
		var room [512]byte
		for offset := 0; offset < len(text); {
			words, size := appendSentence(room[:0], text[offset:])
			for rest := words; len(rest) > 0; rest = rest[wordEnd(rest):] {
				if !index.mayStart(rest) {
					continue
				}
				switch meaning, last := index.match(rest, wanted|harmless); meaning {
				case 0:
				case harmless:
					rest = rest[last:]
				default:
					if !yield(Match{meaning, text[offset : offset+size], offset}) {
						return
					}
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

// wordEnd returns the offset of the word after the first.
func wordEnd(words []byte) int {
	i := 0
	for words[i] != ' ' {
		i++
	}
	return i + 1
}

// match returns the meaning of a phrase that words start with, and the offset of its last word.
// Of several it takes the first in the order of the meanings, but a harmless one before all.
func (x *index) match(words []byte, wanted Meaning) (found Meaning, last int) {
	for _, p := range x.byKey[keyOf(words)] {
		if p.meaning&wanted == 0 || p.meaning != harmless && found != 0 && p.meaning >= found {
			continue
		}
		if end := matchSlots(p.slots, words, 0); end >= 0 {
			found, last = p.meaning, bytes.LastIndexByte(words[:end-1], ' ')+1
			if found == harmless {
				break
			}
		}
	}
	return found, last
}

// longestGap is the most bytes that ~ stands for: about five words, or ten Chinese characters.
const longestGap = 40

// matchSlots returns the end of the words from offset at on that fill the slots, or -1.
func matchSlots(slots []slot, words []byte, at int) int {
	if len(slots) == 0 {
		return at
	}
	for start := at; start < len(words) && start-at <= longestGap; start += wordEnd(words[start:]) {
		for _, spelling := range slots[0].spellings {
			end := start + len(spelling)
			if end > len(words) || string(words[start:end]) != spelling {
				continue
			}
			// A stem has no space at its end, and takes the rest of its word.
			if end = matchSlots(slots[1:], words, end-1+wordEnd(words[end-1:])); end >= 0 {
				return end
			}
		}
		if !slots[0].afterGap {
			break
		}
	}
	return -1
}
