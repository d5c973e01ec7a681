package draft

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/tree"
)

// word is a key or a string, with every value that has it in any spelling.
type word struct {
	// usual is the commonest spelling.
	usual  string
	values []*tree.Node
	counts map[string]int
}

// wordsIn groups values by a text of theirs, in which letter case and what parts its words do not count.
// The words are in the order in which they first come.
func wordsIn(values []*tree.Node, spelling func(*tree.Node) string, exactly bool) []*word {
	var words []*word
	byPlain := map[string]*word{}
	for _, value := range values {
		spelled := spelling(value)
		plain := spelled
		if !exactly {
			plain = plainOf(spelled)
		}
		w := byPlain[plain]
		if w == nil {
			w = &word{usual: spelled, counts: map[string]int{}}
			byPlain[plain], words = w, append(words, w)
		}
		w.values = append(w.values, value)
		if w.counts[spelled]++; w.counts[spelled] > w.counts[w.usual] {
			w.usual = spelled
		}
	}
	return words
}

// plainOf keeps a hyphen at either end, which tells "A-" from "A" and "-1" from "1".
func plainOf(spelled string) string {
	spelled = strings.TrimSpace(spelled)
	inner := strings.Trim(spelled, "-")
	plain := strings.Map(keepIf(func(r rune) bool { return r != '_' && r != '-' && !unicode.IsSpace(r) }), strings.ToLower(inner))
	return strings.Replace(spelled, inner, plain, 1)
}

func keyOf(value *tree.Node) string { return value.Key }

func textOf(value *tree.Node) string { return value.Text }

func commonestFirst(words []*word) []*word {
	return slices.SortedStableFunc(slices.Values(words), func(a, b *word) int { return len(b.values) - len(a.values) })
}
