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

// answerCache remembers the library's answers by fingerprint. A hit writes nothing and takes
// no lock, so cores do not slow each other. A full cache forgets at random, which costs only time.
type answerCache struct {
	seed  maphash.Seed
	slots [cacheSlots / cacheWays][cacheWays]atomic.Pointer[cacheEntry]
}

type cacheEntry struct {
	fingerprint string
	answers     answers
}

func newAnswerCache() *answerCache { return &answerCache{seed: maphash.MakeSeed()} }

func (c *answerCache) ways(fingerprint []byte) *[cacheWays]atomic.Pointer[cacheEntry] {
	return &c.slots[maphash.Bytes(c.seed, fingerprint)%uint64(len(c.slots))]
}

func (c *answerCache) get(fingerprint []byte) (answers, bool) {
	ways := c.ways(fingerprint)
	for i := range ways {
		if entry := ways[i].Load(); entry != nil && entry.fingerprint == string(fingerprint) {
			return entry.answers, true
		}
	}
	return "", false
}

func (c *answerCache) put(fingerprint []byte, found answers) {
	if len(fingerprint) > maxFingerprint {
		return
	}
	ways, entry := c.ways(fingerprint), &cacheEntry{string(fingerprint), found}
	for i := range ways {
		if ways[i].CompareAndSwap(nil, entry) {
			return
		}
	}
	ways[rand.IntN(cacheWays)].Store(entry)
}
