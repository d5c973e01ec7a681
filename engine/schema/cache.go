package schema

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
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
