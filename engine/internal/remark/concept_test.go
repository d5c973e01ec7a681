package remark

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/internal/phrase"
)

// wordsOf returns the words of a text, without the marks for the ends of a sentence.
func wordsOf(text string) phrase.Words {
	words, _ := phrase.FirstSentence(nil, text)
	return words[len("^ ") : len(words)-len("$ ")]
}

// readConcepts returns the headings of concepts.txt, and its entries as words. A stem lacks the last space.
func readConcepts(t *testing.T) (names []string, entries map[string]concept) {
	t.Helper()
	text, err := os.ReadFile("concepts.txt")
	if err != nil {
		t.Fatal(err)
	}
	entries = map[string]concept{}
	for _, section := range strings.Split(string(text), "\n# ")[1:] {
		fields := strings.Fields(section)
		names = append(names, fields[0])
		for _, entry := range fields[1:] {
			words := string(wordsOf(entry))
			if strings.HasSuffix(entry, "*") {
				words = strings.TrimSuffix(words, " ")
			}
			if earlier := entries[words]; earlier != noConcept {
				t.Errorf("%s: %q is already under %s", fields[0], entry, names[earlier-1])
			}
			entries[words] = concept(len(names))
		}
	}
	return names, entries
}

func buildTrie(t *testing.T, entries map[string]concept) string {
	t.Helper()
	const labels = math.MaxUint8 + 1
	// Leaves keep the base 0, so it counts as taken.
	nodes, taken := make([][nodeSize]byte, math.MaxUint16+labels), map[int]bool{0: true}
	firstFree, lastBase := labels, 0
	// place makes the children of a node, for the entries that share its first depth bytes.
	var place func(node int, sorted []string, depth int)
	place = func(node int, sorted []string, depth int) {
		if len(sorted[0]) == depth {
			nodes[node][conceptEnded], sorted = byte(entries[sorted[0]]), sorted[1:]
		}
		if len(sorted) == 0 {
			return
		}
		children := map[byte][]string{}
		for _, entry := range sorted {
			children[entry[depth]] = append(children[entry[depth]], entry)
		}
		next := slices.Sorted(maps.Keys(children))
		// A gap that is far behind is given up, or each node would try it again.
		for firstFree = max(firstFree, lastBase-labels); nodes[firstFree][label] != 0; {
			firstFree++
		}
		base := firstFree - int(next[0])
		for slices.ContainsFunc(next, func(c byte) bool { return nodes[base+int(c)][label] != 0 }) || taken[base] {
			base++
		}
		if base > math.MaxUint16 {
			t.Fatal("the entries are too many for a base of two bytes")
		}
		taken[base], lastBase = true, max(lastBase, base)
		nodes[node][baseLow], nodes[node][baseHigh] = byte(base), byte(base>>8)
		for _, c := range next {
			nodes[base+int(c)][label] = c
		}
		for _, c := range next {
			place(base+int(c), children[c], depth+1)
		}
	}
	place(0, slices.Sorted(maps.Keys(entries)), 0)
	var built strings.Builder
	for _, node := range nodes[:lastBase+labels] {
		built.Write(node[:])
	}
	return built.String()
}

func TestTrieComesFromTheConcepts(t *testing.T) {
	_, entries := readConcepts(t)
	checkGenerated(t, "concepts.bin", trie, buildTrie(t, entries))
}

func TestConceptOf(t *testing.T) {
	names, entries := readConcepts(t)
	for words, want := range entries {
		if got := conceptOf(phrase.Words(words)); got != want {
			t.Errorf("%q: got concept %d, want %s", words, got, names[want-1])
		}
	}
	for text, want := range map[string]concept{"Never": negation, "没有": negation, "aber": contrast, "so we": consequence, "nevertheless": noConcept, "": noConcept} {
		if got := conceptOf(wordsOf(text)); got != want {
			t.Errorf("%q: got concept %d, want %d", text, got, want)
		}
	}
	if got := conceptOf(wordsOf("so far, so good")); names[got-1] != "so-far" {
		t.Errorf("got %s, want the longer entry", names[got-1])
	}
}
