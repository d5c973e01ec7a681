// Package phrase finds the words with which a model says that a value is not its answer, or not
// all of it. They are data: phrases.txt lists them by language. A phrase may turn a pass into a
// reject, and never the reverse. The package imports nothing of seam.
package phrase

import (
	"iter"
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
			for rest := words; len(rest) > len("$ "); {
				next := wordEnd(rest)
				switch meaning, end := index.match(rest, next, wanted|harmless); meaning {
				case 0:
				case harmless:
					next = end
				default:
					if !yield(Match{meaning, text[offset : offset+size], offset}) {
						return
					}
				}
				rest = rest[next:]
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

// match returns the meaning and the end of a phrase that words start with. Their second starts at next.
// Of several phrases it takes the first in the order of the meanings.
func (x *index) match(words []byte, next int, wanted Meaning) (found Meaning, end int) {
	first := keyOf(words)
	for _, b := range [...]*bucket{x.bucketOf(first, keyOf(words[next:])), x.bucketOf(first, 0)} {
		if b.meanings&wanted == 0 {
			continue
		}
		for i := b.last; i > 0; i = x.entries[i-1].previous {
			if p := x.entries[i-1].pattern; p.meaning&wanted != 0 && (found == 0 || p.meaning < found) {
				if matched := matchSlots(p.slots, words, 0); matched >= 0 {
					found, end = p.meaning, matched
				}
			}
		}
	}
	return found, end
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
