package input

import (
	"errors"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// Mark says how much of one file has been read, and proves it.
type Mark struct {
	// File is the name within a folder, and empty for any other input.
	File string
	// Size and Sum are the length and XXH64 of the file's text, after compression and any encoding
	// are undone, up to the end of the last item read.
	// SHA-256 would be the slowest part of splitting, which only one core can do.
	Size int64
	Sum  uint64
	// Head is the sum of the text's first headSize(Size) bytes. Any file that starts with
	// this text has it among its Sample's Heads, so the mark can be found without a path.
	Head uint64
	// Whole means that the file was read as one piece: a response or a provider's reply.
	Whole bool
	// Items counts the items up to there.
	Items int64
}

// Start returns what Sample.Start is for a file that holds just the marked text.
func (m Mark) Start() uint64 {
	if m.Size > SampleBytes {
		return m.Head
	}
	return m.Sum
}

// headSize is the largest power of two that is within both size and a sample.
func headSize(size int64) int64 {
	if size == 0 {
		return 0
	}
	highestBit := bits.Len64(uint64(min(size, SampleBytes))) - 1
	return 1 << highestBit
}

// ErrRewritten ends the reading of a file that no longer holds what was read from it.
var ErrRewritten = errors.New("the file was replaced or overwritten while it was read; run the command again")

// digest sums a text as it passes, and notes what its marks need.
type digest struct {
	xxhash.Digest
	size int64
	head uint64
	// expected is a mark that the text must bear out, and differs means that it has not.
	expected Mark
	differs  bool
}

func newDigest(expected Mark) *digest {
	d := &digest{expected: expected}
	d.Reset()
	return d
}

func (d *digest) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := int64(len(rest))
		if d.size < SampleBytes {
			n = min(n, max(1, 2*headSize(d.size))-d.size)
		}
		if d.size < d.expected.Size {
			n = min(n, d.expected.Size-d.size)
		}
		_, _ = d.Digest.Write(rest[:n]) // it never fails
		d.size, rest = d.size+n, rest[n:]
		if d.size == headSize(d.size) {
			d.head = d.Sum64()
		}
		if d.size == d.expected.Size {
			d.differs = d.Sum64() != d.expected.Sum
		}
	}
	return len(p), nil
}

// Resume makes Judge report marks. It skips what these earlier ones cover, and all of the files in
// later. A file that does not start with the text of its mark ends Judge with ErrRewritten.
func (in *Input) Resume(marks []Mark, later map[string]bool) {
	in.resumed, in.later = make(map[string]Mark, len(marks)), later
	for _, mark := range marks {
		in.resumed[mark.File] = mark
	}
}

// markAfter returns the mark at the end of a piece. Until countOn, it counts only that piece's items.
func markAfter(p *piece, items int) Mark {
	if p.replaces {
		items--
	}
	return Mark{File: p.origin.file, Size: p.end, Sum: p.sum, Head: p.head, Whole: p.origin.whole, Items: int64(items)}
}

// countOn adds to each of a chunk's marks the items before it.
func (in *Input) countOn(marks []Mark) {
	for i := range marks {
		if in.reached != nil && in.reached.File == marks[i].File {
			marks[i].Items += in.reached.Items
		} else {
			marks[i].Items += in.resumed[marks[i].File].Items
		}
		in.reached = &marks[i]
	}
}
