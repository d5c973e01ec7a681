package schema

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/tree"
)

const (
	cacheSetBits = 12
	cacheWays    = 4
	// maxFingerprint, in words, bounds the memory of a cache.
	maxFingerprint = 64
)

// cache remembers what the library said, by fingerprint. A hit writes nothing and takes
// no lock, so cores do not slow each other. A full cache forgets at random, which costs only time.
type cache[T any] [1 << cacheSetBits][cacheWays]atomic.Pointer[cacheEntry[T]]

type cacheEntry[T any] struct {
	fingerprint
	said T
}

func (f *fingerprint) cacheSet() uint64 {
	const golden = 0x9E3779B97F4A7C15 // 2⁶⁴ over the golden ratio, which spreads similar numbers
	hash := f.last * golden
	for _, word := range f.full {
		hash = (hash>>32 ^ hash ^ word) * golden
	}
	return hash >> (64 - cacheSetBits)
}

func (c *cache[T]) get(f *fingerprint) (said T, ok bool) {
	ways := &c[f.cacheSet()]
	for i := range ways {
		if entry := ways[i].Load(); entry != nil && entry.last == f.last && slices.Equal(entry.full, f.full) {
			return entry.said, true
		}
	}
	return said, false
}

func (c *cache[T]) put(f *fingerprint, said T) {
	if len(f.full) > maxFingerprint {
		return
	}
	ways, entry := &c[f.cacheSet()], &cacheEntry[T]{fingerprint{slices.Clone(f.full), f.last}, said}
	for i := range ways {
		if ways[i].CompareAndSwap(nil, entry) {
			return
		}
	}
	ways[rand.IntN(cacheWays)].Store(entry)
}

// fingerprint holds all that the keywords of a set can see of a value, so the library gives
// the same answers for two values with the same one. It decides nothing itself.
//
// It is a string of bytes, packed seven to a word after a leading 1. Most fit in one word.
type fingerprint struct {
	full []uint64
	last uint64
}

func (f *fingerprint) reset() { f.full, f.last = f.full[:0], 1 }

func (f *fingerprint) add(b byte) {
	const sevenBytes = 7 * 8
	if isFull := f.last>>sevenBytes != 0; isFull {
		f.full, f.last = append(f.full, f.last), 1
	}
	f.last = f.last<<8 | uint64(b)
}

func (f *fingerprint) addText(text string) {
	for i := range len(text) {
		f.add(text[i])
	}
}

// addCount adds a varint.
func (f *fingerprint) addCount(n int) {
	const bitsAtOnce, moreFollows = 7, 1 << 7
	for ; n >= moreFollows; n >>= bitsAtOnce {
		f.add(byte(n) | moreFollows)
	}
	f.add(byte(n))
}

func (f *fingerprint) addBool(b bool) { f.add(bit(b)) }

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// addRank adds where n stands among the bounds.
func (f *fingerprint) addRank(bounds []int, n int) {
	if len(bounds) > 0 {
		below, equal := slices.BinarySearch(bounds, n)
		f.addCount(2*below + int(bit(equal)))
	}
}

func (f *fingerprint) addMatches(patterns []*pattern, text string) {
	for _, pattern := range patterns {
		f.addBool(pattern.matches(text))
	}
}

// addValue reports false for a value that has no fingerprint.
func (f *fingerprint) addValue(p *subschemaSet, value *tree.Node, children []child) bool {
	const kinds = 8
	f.addCount(p.id*kinds + int(value.Kind))
	switch value.Kind {
	case tree.Null:
	case tree.Bool:
		f.addBool(value.Text == "true")
	case tree.Number:
		f.addNumber(p, value.Text)
	case tree.String:
		f.addString(p, value.Text)
		return !p.content
	case tree.Array:
		f.addRank(p.itemCounts, len(children))
		f.addChildren(p, value, children)
		return !p.whole
	case tree.Object:
		f.addRank(p.memberCounts, len(children))
		// A named key that is repeated shows as its slot twice, so only the others can hide a repeat.
		others := f.addChildren(p, value, children)
		mayHideRepeat := others > 1 || len(p.memberCounts) > 0
		return !p.whole && (!mayHideRepeat || !p.hidesRepeat(value, children))
	}
	return true
}

// maxPlainNumber is the length of the longest number that is told apart by less than its text.
const maxPlainNumber = 40

// addNumber adds the decimal places and the rank among the bounds. Rounding to float64
// keeps the order of numbers that stay apart; one that lands on a bound is told by its text.
func (f *fingerprint) addNumber(p *subschemaSet, text string) {
	places, plain := runs.DecimalPlaces(text)
	exact, below := p.digits || !plain || len(text) > maxPlainNumber, 0
	if !exact && len(p.bounds) > 0 {
		nearest, _ := strconv.ParseFloat(text, 64) // short and without an exponent, so in range
		below, exact = slices.BinarySearch(p.bounds, nearest)
	}
	f.addBool(exact)
	if exact {
		f.addCount(len(text))
		f.addText(text)
		return
	}
	f.addCount(below)
	f.addCount(min(places, p.decimals+1))
}

func (f *fingerprint) addString(p *subschemaSet, text string) {
	if len(p.texts.names) > 0 {
		f.addCount(p.texts.index(text) + 1)
	}
	if len(p.lengths) > 0 {
		f.addRank(p.lengths, utf8.RuneCountInString(text))
	}
	for _, check := range p.formats {
		f.addBool(check(text))
	}
	f.addMatches(p.patterns, text)
}

// addChildren adds each child's slot and answers, and counts those that have no slot of their own.
// A run of such children that look alike says no more than its first, unless contains counts them.
func (f *fingerprint) addChildren(p *subschemaSet, value *tree.Node, children []child) (others int) {
	for i := range children {
		child := &children[i]
		if child.slot.id > 0 {
			f.addCount(child.slot.id)
			f.addText(string(child.answers))
			continue
		}
		others++
		if i > 0 && *child == children[i-1] && !p.counted && len(p.keyPatterns) == 0 {
			continue
		}
		f.add(0)
		f.addText(string(child.answers))
		if value.Kind == tree.Object {
			f.addText(string(child.keyAnswers))
			f.addMatches(p.keyPatterns, value.Children[i].Key)
		}
	}
	return others
}

// hidesRepeat reports whether an object repeats a key in a way that its fingerprint does not
// show. The library sees only the last member with that key.
func (p *subschemaSet) hidesRepeat(value *tree.Node, children []child) bool {
	var room [16]string
	keys := room[:0]
	for i := range children {
		if children[i].slot.id == 0 || len(p.memberCounts) > 0 {
			keys = append(keys, value.Children[i].Key)
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) < len(keys)
}
