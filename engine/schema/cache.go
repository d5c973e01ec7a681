package schema

import (
	"hash/maphash"
	"math/rand/v2"
	"sync/atomic"
)

const (
	cacheSlots = 1 << 14
	cacheWays  = 4
	// maxFingerprint bounds, with cacheSlots, the memory of a cache.
	maxFingerprint = 512
)

// cache remembers what the library said, by fingerprint. A hit writes nothing and takes
// no lock, so cores do not slow each other. A full cache forgets at random, which costs only time.
type cache[T any] struct {
	seed  maphash.Seed
	slots [cacheSlots / cacheWays][cacheWays]atomic.Pointer[cacheEntry[T]]
}

type cacheEntry[T any] struct {
	fingerprint string
	said        T
}

func newCache[T any]() *cache[T] { return &cache[T]{seed: maphash.MakeSeed()} }

func (c *cache[T]) ways(fingerprint []byte) *[cacheWays]atomic.Pointer[cacheEntry[T]] {
	return &c.slots[maphash.Bytes(c.seed, fingerprint)%uint64(len(c.slots))]
}

func (c *cache[T]) get(fingerprint []byte) (said T, ok bool) {
	ways := c.ways(fingerprint)
	for i := range ways {
		if entry := ways[i].Load(); entry != nil && entry.fingerprint == string(fingerprint) {
			return entry.said, true
		}
	}
	return said, false
}

func (c *cache[T]) put(fingerprint []byte, said T) {
	if len(fingerprint) > maxFingerprint {
		return
	}
	ways, entry := c.ways(fingerprint), &cacheEntry[T]{string(fingerprint), said}
	for i := range ways {
		if ways[i].CompareAndSwap(nil, entry) {
			return
		}
	}
	ways[rand.IntN(cacheWays)].Store(entry)
}
