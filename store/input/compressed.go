package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// compression is one way in which a file may be compressed.
type compression struct {
	name, extension string
	// signatures are the ways in which such a file starts. A ? is any byte.
	signatures []string
	open       func(io.Reader) (io.Reader, error)
}

var compressions = []compression{
	{"gzip", ".gz", []string{"\x1f\x8b"}, func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"zstd", ".zst", []string{"\x28\xb5\x2f\xfd", "P*M\x18"}, func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) // which starts no goroutine, so it need not be closed
	}},
	{"xz", ".xz", []string{"\xfd7zXZ\x00"}, func(r io.Reader) (io.Reader, error) { return xz.NewReader(bufio.NewReader(&xzEnding{reader: r})) }},
	{"bzip2", ".bz2", []string{"BZh?1AY&SY", "BZh?\x17rE8P"}, func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
}

// xzEnding wants the mark that ends an xz stream. The library takes one that stops between two blocks for whole.
type xzEnding struct {
	reader io.Reader
	// last holds the last two bytes that are not padding.
	last [2]byte
}

func (x *xzEnding) Read(p []byte) (int, error) {
	n, err := x.reader.Read(p)
	read := bytes.TrimRight(p[:n], "\x00")
	for _, c := range read[max(0, len(read)-len(x.last)):] {
		x.last = [2]byte{x.last[1], c}
	}
	if errors.Is(err, io.EOF) && string(x.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// decompress undoes any of the compressions.
func decompress(stored io.Reader) (*bufio.Reader, error) {
	buffered := peekable(stored)
	for _, c := range compressions {
		if !slices.ContainsFunc(c.signatures, func(signature string) bool { return startsWith(buffered, signature) }) {
			continue
		}
		plain, err := c.open(bufio.NewReader(buffered))
		if err != nil {
			return nil, decompressor{name: c.name}.reword(err)
		}
		return peekable(decompressor{plain, c.name}), nil
	}
	return buffered, nil
}

// peekable adds the smallest buffer, which larger reads bypass.
func peekable(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(&stickyReader{reader: r}, 0) }

// stickyReader repeats an error, which a look ahead would otherwise use up.
type stickyReader struct {
	reader io.Reader
	err    error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.reader.Read(p)
	}
	return n, s.err
}

// startsWith looks no further than the first byte that differs, so that it never waits on a pipe for text.
func startsWith(r *bufio.Reader, signature string) bool {
	for i := range len(signature) {
		if head, err := r.Peek(i + 1); err != nil || head[i] != signature[i] && signature[i] != '?' {
			return false
		}
	}
	return true
}

// decompressor words the errors of damaged data.
type decompressor struct {
	reader io.Reader
	name   string
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = d.reword(err)
	}
	return n, err
}

func (d decompressor) reword(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s data is cut short; copy or download the file again", d.name)
	}
	return fmt.Errorf("in the %s data: %w", d.name, err)
}
