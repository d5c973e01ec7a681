package remark

import (
	_ "embed" // for the trie

	"github.com/seam/seam/engine/internal/phrase"
)

// concept is the number of a heading in concepts.txt, from 1.
type concept byte

const (
	noConcept concept = iota
	negation
	contrast
	consequence
)

// trie holds the entries of concepts.txt, byte by byte, as a double array: the child of a node for the byte c
// is the node at its base plus c, if that one's label is c. No two parents share a base. The root comes first.
//
//go:embed concepts.bin
var trie string

// The bytes of a node.
const (
	baseLow = iota
	baseHigh
	label
	conceptEnded
	nodeSize
)

// conceptOf returns the concept of the longest entry that words start with.
func conceptOf(words phrase.Words) (found concept) {
	node := trie[:nodeSize]
	for _, c := range words {
		at := (int(node[baseHigh])<<8 + int(node[baseLow]) + int(c)) * nodeSize
		if node = trie[at : at+nodeSize]; node[label] != c {
			break
		}
		if node[conceptEnded] != 0 {
			found = concept(node[conceptEnded])
		}
	}
	return found
}
