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
	"exclusion": Exclusion, "statement": Statement, "deliberation": Deliberation, "harmless": harmless,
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

// patterns yields the phrases of the table, whose form its own head describes.
func patterns() iter.Seq[*pattern] {
	return func(yield func(*pattern) bool) {
		var language string
		named := map[string][]string{}
		for line := range strings.Lines(table) {
			head, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			switch {
			case head == "" || head == "//":
			case head[0] == '[':
				language = strings.Trim(head, "[]")
				clear(named)
			case head[0] == '{':
				named[head] = append(named[head], spellingsOf(rest, named)...)
			default:
				for text := range strings.SplitSeq(rest, ";") {
					if !yield(&pattern{language, meaningNames[strings.TrimSuffix(head, ":")], slotsOf(text, named)}) {
						return
					}
				}
			}
		}
	}
}

func slotsOf(text string, named map[string][]string) (slots []slot) {
	afterGap := false
	for field := range strings.FieldsSeq(text) {
		if field != "~" {
			slots = append(slots, slot{spellingsOf(field, named), afterGap})
		}
		afterGap = field == "~"
	}
	return slots
}

func spellingsOf(field string, named map[string][]string) []string {
	if spellings, ok := named[field]; ok {
		return spellings
	}
	spellings := make([]string, 0, strings.Count(field, "|")+1)
	var room [64]byte
	for text := range strings.SplitSeq(field, "|") {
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
		spellings = append(spellings, string(words))
	}
	return spellings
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
	previous uint16
}

// keySize is the most bytes of a word that make its key, and so the least that a stem may have.
const keySize = 4

// keyOf returns the key of the first word.
func keyOf[Words string | []byte](words Words) (key uint32) {
	for i := 0; i < keySize && words[i] != ' '; i++ {
		key = key<<8 | uint32(words[i])
	}
	return key
}

// bucketOf takes 0 for a second word that is open.
func (x *index) bucketOf(first, second uint32) *bucket {
	return &x.buckets[(first*0x9E3779B1^second*0x85EBCA77)>>(32-bucketBits)]
}

func (x *index) add(p *pattern, first, second uint32) {
	if b := x.bucketOf(first, second); b.last == 0 || x.entries[b.last-1].pattern != p {
		x.entries = append(x.entries, entry{p, b.last})
		b.meanings, b.last = b.meanings|p.meaning, uint16(len(x.entries))
	}
}

// loadIndex waits for the first prose, which many processes never meet.
var loadIndex = sync.OnceValue(func() *index {
	x := &index{entries: make([]entry, 0, 1<<13)}
	for p := range patterns() {
		for _, spelling := range p.slots[0].spellings {
			switch _, rest, _ := strings.Cut(spelling, " "); {
			case rest != "":
				x.add(p, keyOf(spelling), keyOf(rest))
			case len(p.slots) == 1 || p.slots[1].afterGap:
				x.add(p, keyOf(spelling), 0)
			default:
				for _, second := range p.slots[1].spellings {
					x.add(p, keyOf(spelling), keyOf(second))
				}
			}
		}
	}
	return x
})
