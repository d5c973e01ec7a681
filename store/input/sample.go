package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// SampleBytes is the most of a file's text that a Sample holds.
const SampleBytes = 64 << 10

// afterLastItem is what may follow the last item of a file, and so lie beyond its mark.
const afterLastItem = spaces + ",]"

// Sample is the start of a file's text, from which the marks that it may match are found.
type Sample struct {
	// File is as in a Mark.
	File string
	// Heads holds every Head that a mark of this text can have.
	Heads []uint64
	// Start is the sum of all of the sample.
	Start uint64
	// Stamp is the same after a rename, and not after a copy or a write. It is 0 if it is not known.
	Stamp uint64

	in   *Input
	text []byte
}

// Sample reads the start of one of Files.
func (in *Input) Sample(file string) (*Sample, error) {
	s := &Sample{File: file, in: in}
	err := s.read(func(text *textFile) error {
		buffer := bytes.NewBuffer(make([]byte, 0, min(text.size, SampleBytes)+bytes.MinRead))
		// Damage further on is for Judge to report, after the items that come before it.
		_, _ = buffer.ReadFrom(io.LimitReader(text, SampleBytes))
		s.text = buffer.Bytes()
		if text.info != nil {
			s.Stamp = stampOf(text.info)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.Start = xxhash.Sum64(s.text)
	for size := 1; size <= len(s.text); size *= 2 {
		s.Heads = append(s.Heads, xxhash.Sum64(s.text[:size]))
	}
	return s, nil
}

func (s *Sample) read(use func(*textFile) error) error {
	text, err := s.in.open(context.Background(), s.File, false)
	if err == nil {
		defer text.close()
		err = use(text)
	}
	if err != nil {
		return cannotRead(s.in.nameOf(s.File), err)
	}
	return nil
}

// Len returns the size of the sample. If that is under SampleBytes, it is the size of the text.
func (s *Sample) Len() int64 { return int64(len(s.text)) }

// Sums returns the sum of the text's first bytes for each of sizes that the text reaches.
// The sizes must ascend. Only those beyond Len make it read the file.
func (s *Sample) Sums(sizes []int64) (map[int64]uint64, error) {
	sums := make(map[int64]uint64, len(sizes))
	sum, done := xxhash.New(), int64(0)
	for len(sizes) > 0 && sizes[0] <= s.Len() {
		_, _ = sum.Write(s.text[done:sizes[0]]) // it never fails
		sums[sizes[0]], done, sizes = sum.Sum64(), sizes[0], sizes[1:]
	}
	if len(sizes) == 0 || s.Len() < SampleBytes {
		return sums, nil
	}
	sum, done = xxhash.New(), 0
	return sums, s.read(func(text *textFile) error {
		for _, size := range sizes {
			if _, err := io.CopyN(sum, text, size-done); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			sums[size], done = sum.Sum64(), size
		}
		return nil
	})
}

// End returns the mark that the file is likely to have once all its items have been read.
func (s *Sample) End() (end Mark, err error) {
	trailing := afterLastItem
	if first := bytes.TrimLeft(s.text, spaces); len(first) > 0 && first[0] != '[' && first[0] != '{' {
		trailing = "\r\n" // a table's row may end in an empty cell
	}
	err = s.read(func(text *textFile) error {
		sum, block := newDigest(Mark{}), make([]byte, SampleBytes)
		for n := len(block); n == len(block); {
			n, _ = io.ReadFull(text, block) // Judge reports any damage
			if items := bytes.TrimRight(block[:n], trailing); len(items) > 0 {
				ended := *sum
				_, _ = ended.Write(items) // it never fails
				end = Mark{File: s.File, Size: ended.size, Sum: ended.Sum64(), Head: ended.head}
			}
			_, _ = sum.Write(block[:n])
		}
		return nil
	})
	return end, err
}

// A text is varied if it has this many bytes of distinct lines, or this many changes from one line to another.
const enoughBytes, enoughSwitches = 200, 64

// IsVaried reports whether the text's first bytes say too much to be another file's by chance.
// A thousand lines of {"spam": false} do not, but a thousand that switch to true now and then do.
func (s *Sample) IsVaried(size int64) bool {
	seen, last := map[string]bool{}, ""
	distinct, switches := 0, 0
	for line := range bytes.Lines(s.text[:min(size, s.Len())]) {
		line = bytes.TrimRight(line, afterLastItem)
		if string(line) == last || len(line) == 0 {
			continue
		}
		last, switches = string(line), switches+1
		if !seen[last] {
			seen[last], distinct = true, distinct+len(line)
		}
		if distinct >= enoughBytes || switches >= enoughSwitches {
			return true
		}
	}
	return false
}

// HasIDs reports whether the file, read as a batch, gives its first response an id.
func (s *Sample) HasIDs() bool {
	for item, from := range s.firstItems() {
		return item.ID != from.place()
	}
	return false
}

// HasVariedItems is a stricter IsVaried, which leaves out ids: those that count up are the same in every run.
func (s *Sample) HasVariedItems() bool {
	var texts []string
	for item := range s.firstItems() {
		texts = append(texts, item.Response.Text+item.Source+string(item.Columns))
	}
	texts = slices.Compact(texts)
	if len(texts) >= enoughSwitches {
		return true
	}
	// A few labels, however long, or a few more short ones, come in the same order by chance.
	const fewKinds, manyKinds = 3, 10
	kinds := slices.Compact(slices.Sorted(slices.Values(texts)))
	return len(kinds) >= manyKinds || len(kinds) >= fewKinds && len(strings.Join(kinds, "")) >= fewKinds*enoughBytes
}

// firstItems yields the items of the file's first chunk, read as a batch. An unreadable file has none.
func (s *Sample) firstItems() iter.Seq2[*Item, *piece] {
	options := s.in.options
	options.Follow = false
	alone := &Input{Name: s.in.nameOf(s.File), Path: s.in.Path, options: options, decoder: s.in.decoder}
	return func(yield func(*Item, *piece) bool) {
		_ = alone.split(context.Background(), maxPieceBytes, func(batch run) error {
			decoder := newItemDecoder(&options, nil)
			for i := range batch.pieces {
				for _, item := range decoder.decode(&batch.pieces[i]) {
					if !yield(&item, &batch.pieces[i]) {
						return io.EOF
					}
				}
			}
			return io.EOF
		})
	}
}
