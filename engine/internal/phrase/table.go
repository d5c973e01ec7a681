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
	"exclusion": Exclusion, "statement": Statement, "harmless": harmless,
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

// index finds phrases by the start of their first word. Nearly every word of a text starts none,
// and one bit shows that.
type index struct {
	byKey map[uint32][]*pattern
	bits  [1 << 10]uint64
}

// keySize is the most bytes of a word that make its key, and so the least that a stem may have.
const keySize = 4

func keyOf[Words string | []byte](words Words) (key uint32) {
	for i := 0; i < keySize && words[i] != ' '; i++ {
		key = key<<8 | uint32(words[i])
	}
	return key
}

func bitOf(key uint32) uint32 { return key * 0x9E3779B1 >> 16 }

func (x *index) mayStart(words []byte) bool {
	bit := bitOf(keyOf(words))
	return x.bits[bit/64]>>(bit%64)&1 != 0
}

// loadIndex waits for the first prose, which many processes never meet.
var loadIndex = sync.OnceValue(func() *index {
	x := &index{byKey: make(map[uint32][]*pattern, 1<<11)}
	for p := range patterns() {
		for _, spelling := range p.slots[0].spellings {
			key := keyOf(spelling)
			if known := x.byKey[key]; len(known) == 0 || known[len(known)-1] != p {
				x.byKey[key] = append(known, p)
			}
			x.bits[bitOf(key)/64] |= 1 << (bitOf(key) % 64)
		}
	}
	return x
})
