package phrase

import (
	_ "embed" // for the table
	"iter"
	"strings"
	"sync"
)

//go:embed phrases.txt
var table string

var meaningNames = map[string]Meaning{
	"example": Example, "invented": Invented, "refusal": Refusal, "inability": Inability, "retraction": Retraction,
	"revision": Revision, "partial": Partial, "omission": Omission, "other-list": OtherList, "denial": Denial,
	"exclusion": Exclusion, "statement": Statement, "deliberation": Deliberation, "negation": Negation, "harmless": harmless,
}

// pattern is one phrase of the table.
type pattern struct {
	language string
	meaning  Meaning
	slots    []slot
}

// slot is a place in a phrase, with the words that may fill it.
type slot struct {
	spellings []string
	// afterGap lets other words stand before it.
	afterGap bool
}

// patterns yields the phrases in a part of the table, whose head describes their form.
func patterns(part string) iter.Seq[*pattern] {
	return func(yield func(*pattern) bool) {
		var language string
		r := tableReader{named: map[string][]string{}, spellings: make([]string, 0, len(part)/8)}
		r.words.Grow(len(part))
		for line := range strings.Lines(part) {
			head, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			switch {
			case head == "" || head == "//":
			case head[0] == '[':
				language = strings.Trim(head, "[]")
			case head[0] == '{':
				r.named[head] = r.spellingsOf(rest)
			default:
				meaning := meaningNames[strings.TrimSuffix(head, ":")]
				for text := range strings.SplitSeq(rest, ";") {
					if !yield(&pattern{language, meaning, r.slotsOf(text)}) {
						return
					}
				}
			}
		}
	}
}

// tableReader cuts all spellings from two blocks of memory, since a process waits for it.
type tableReader struct {
	named     map[string][]string
	words     strings.Builder
	spellings []string
}

func (r *tableReader) slotsOf(text string) []slot {
	slots, afterGap := make([]slot, 0, strings.Count(text, " ")+1), false
	for field := range strings.FieldsSeq(text) {
		if field != "~" {
			slots = append(slots, slot{r.spellingsOf(field), afterGap})
		}
		afterGap = field == "~"
	}
	return slots
}

func (r *tableReader) spellingsOf(field string) []string {
	if spellings, isName := r.named[field]; isName {
		return spellings
	}
	first := len(r.spellings)
	var room [64]byte
	for text := range strings.SplitSeq(field, "|") {
		if text[0] == '{' {
			r.spellings = append(r.spellings, r.named[text]...)
			continue
		}
		words := room[:0]
		for word := range strings.SplitSeq(text, "_") {
			if word == "^" || word == "$" || word == "#" {
				words = append(words, word[0], ' ')
			} else {
				words, _ = appendWords(words, word)
			}
		}
		if strings.HasSuffix(text, "*") {
			words = words[:len(words)-1]
		}
		start := r.words.Len()
		r.words.Write(words)
		r.spellings = append(r.spellings, r.words.String()[start:])
	}
	return r.spellings[first:len(r.spellings):len(r.spellings)]
}

// index finds phrases by the starts of their first two words, or of the first where the second is open.
// Nearly every word of a text starts none, and its bucket's meanings show that.
type index struct {
	buckets [1 << bucketBits]bucket
	entries []entry
}

const bucketBits = 14

type bucket struct {
	meanings Meaning
	// last is 1 more than the index of its last entry, as each entry's previous is.
	last uint16
}

type entry struct {
	*pattern
	// hash is that of the keys that it was filed under, and spelling the index of the one in its first slot.
	hash               uint32
	spelling, previous uint16
}

// keySize is the most bytes of a word that make its key, and so the least that a stem may have.
const keySize = 4

// keyOf returns the key of a spelling's first word, as wordAt does of a text's.
func keyOf(spelling string) (key uint32) {
	for i := 0; i < keySize && spelling[i] != ' '; i++ {
		key |= uint32(spelling[i]) << (8 * i)
	}
	return key
}

// hashOf takes 0 for a second word that is open.
func hashOf(first, second uint32) uint32 {
	// Large odd factors carry each byte of a key into the top bits, which choose the bucket.
	const firstFactor, secondFactor = 0x9E3779B1, 0x85EBCA77
	return first*firstFactor ^ second*secondFactor
}

func (x *index) bucketOf(hash uint32) *bucket { return &x.buckets[hash>>(32-bucketBits)] }

func (x *index) add(p *pattern, spelling int, second uint32) {
	hash := hashOf(keyOf(p.slots[0].spellings[spelling]), second)
	b := x.bucketOf(hash)
	x.entries = append(x.entries, entry{p, hash, uint16(spelling), b.last})
	b.meanings, b.last = b.meanings|p.meaning, uint16(len(x.entries))
}

// Each part of the table waits for the first prose in its scripts, which many processes never meet.
var (
	latinIndex = sync.OnceValue(func() *index { return newIndex(table[:otherScripts()]) })
	otherIndex = sync.OnceValue(func() *index { return newIndex(table[otherScripts():]) })
)

func otherScripts() int { return strings.Index(table, "\n// Other scripts") + 1 }

func newIndex(part string) *index {
	x := &index{entries: make([]entry, 0, len(part)/8)}
	for p := range patterns(part) {
		for i, spelling := range p.slots[0].spellings {
			switch _, rest, _ := strings.Cut(spelling, " "); {
			case rest != "":
				x.add(p, i, keyOf(rest))
			case len(p.slots) == 1 || p.slots[1].afterGap:
				x.add(p, i, 0)
			default:
				for _, second := range p.slots[1].spellings {
					x.add(p, i, keyOf(second))
				}
			}
		}
	}
	return x
}
