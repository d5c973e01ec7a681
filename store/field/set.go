package field

import (
	"iter"
	"math/bits"
	"math/rand/v2"
)

// set counts records by a key. It stands in for a Go map, with which counting a million invoices took
// a third longer: here a value costs one probe of one cache line, and there a look-up and a store.
type set struct {
	// slots has a power of two of them, of which at most three in four are used.
	slots []slot
	size  int
	// touched only keeps the compiler from dropping the reads of touch.
	touched uint32
}

// slot is free while last is 0, which is no record's number.
type slot struct {
	key uint64
	// records counts the records with the key, beside the bit isNamed. last is the latest of them.
	records, last uint32
}

// isNamed marks a value that is among the commonest.
const isNamed = 1 << 31

func (s *slot) count() uint32 { return s.records &^ isNamed }

// scatter is random, to keep responses from choosing keys that all want one slot.
var scatter = [2]uint64{rand.Uint64(), rand.Uint64() | 1}

// home returns the index of the first slot that a key may have.
func (s *set) home(key uint64) uint64 {
	high, low := bits.Mul64(key^scatter[0], scatter[1])
	high, low = bits.Mul64(high^low, scatter[1])
	return (high ^ low) & uint64(len(s.slots)-1)
}

// find returns the slot of a key, or else the free one where it would go.
func (s *set) find(key uint64) *slot {
	const first = 16
	if s.slots == nil {
		s.slots = make([]slot, first)
	}
	for at := s.home(key); ; at++ {
		if found := &s.slots[at&uint64(len(s.slots)-1)]; found.key == key || found.last == 0 {
			return found
		}
	}
}

// touch brings a key's slot into the processor's cache. Touches wait for memory side by side, and finds one by one.
func (s *set) touch(key uint64) {
	if s.slots != nil {
		s.touched += s.slots[s.home(key)].last
	}
}

// add returns the slot for a new key. The caller sets its last.
func (s *set) add(key uint64) *slot {
	if s.size++; s.size*4 > len(s.slots)*3 {
		old := s.slots
		s.slots = make([]slot, 2*len(old))
		for _, used := range old {
			if used.last != 0 {
				*s.find(used.key) = used
			}
		}
	}
	free := s.find(key)
	free.key = key
	return free
}

// all yields each key with its count.
func (s *set) all() iter.Seq2[uint64, int] {
	return func(yield func(uint64, int) bool) {
		for i := range s.slots {
			if used := &s.slots[i]; used.last != 0 && !yield(used.key, int(used.count())) {
				return
			}
		}
	}
}
