package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var utf8Mark = []byte("\uFEFF")

// source is one open file, as UTF-8 text.
type source struct {
	io.Reader
	file *os.File    // nil for standard input
	info os.FileInfo // nil for anything but a regular file
	size int64
	// isSheet means that the text is a sheetText.
	isSheet bool
	// stored counts the bytes read from the file itself.
	stored *countingReader
}

func (in *Input) open(ctx context.Context, name string, follow bool) (*source, error) {
	s := &source{stored: &countingReader{reader: in.stdin}}
	if in.stdin == nil {
		flags := os.O_RDONLY
		if name != "" {
			flags |= syscall.O_NONBLOCK // a folder's files are regular, so this only spares os four system calls
		}
		file, err := os.OpenFile(in.nameOf(name), flags, 0)
		if err != nil {
			return nil, err
		}
		s.file, s.stored.reader = file, file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			s.info, s.size = info, info.Size()
			if follow {
				s.stored.reader = &follower{done: ctx.Done(), file: file, info: info}
			}
		}
	}
	plain, err := decompress(s.stored)
	switch {
	case err != nil:
	case startsWith(plain, zipSignature) && in.options.Format != Raw && in.IsBatch(name):
		s.isSheet = true
		s.Reader, err = openSheet(plain, &in.options)
	case in.options.Sheet != "" && name == "":
		err = errors.New(in.options.spell("sheet") + " is for a workbook, and this is not an .xlsx file")
	default:
		s.Reader, err = asText(plain, in.decoder)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *source) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
	}
}

// asText undoes any encoding but UTF-8. decoder is nil for UTF-8.
func asText(buffered *bufio.Reader, decoder transform.Transformer) (io.Reader, error) {
	first, err := buffered.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if decoder == nil {
		if len(first) == 0 || first[0] < utf8Mark[0] { // the lowest start of any byte order mark
			return buffered, nil
		}
		decoder = transform.Nop
	}
	return transform.NewReader(buffered, strictDecoder{unicode.BOMOverride(decoder)}), nil
}

func decoderFor(label string) (transform.Transformer, error) {
	if label == "" {
		return nil, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q: use a name such as windows-1252, utf-16le or shift_jis", label)
	}
	if encoding == unicode.UTF8 {
		return nil, nil
	}
	return encoding.NewDecoder(), nil
}

// strictDecoder keeps a decoder from passing off bad bytes as U+FFFD. It turns those into
// bytes that are not UTF-8, so that their line is unreadable and the rest is read.
type strictDecoder struct{ transform.Transformer }

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const replacement = "\uFFFD"
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	made := bytes.Count(dst[:written], []byte(replacement))
	if made == 0 {
		return written, read, err
	}
	for _, genuine := range [...]string{replacement, "\xfd\xff", "\xff\xfd"} { // in UTF-8 and UTF-16
		if bytes.Count(src[:read], []byte(genuine)) >= made {
			return written, read, err
		}
	}
	copy(dst, bytes.ReplaceAll(dst[:written], []byte(replacement), []byte("\xff\xff\xff")))
	return written, read, err
}

type countingReader struct {
	reader io.Reader
	count  int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.count += int64(n)
	return n, err
}

// mayPause reports whether a read may wait for a writer.
func (in *Input) mayPause() bool { return in.Path == "" || in.options.Follow }

const (
	followInterval = 50 * time.Millisecond
	// witnessBytes is how much of each end of what was read a follower keeps.
	witnessBytes = 32 << 10
	// rewritePatience is how long a file that has been cut back may rest before it is taken to stay so.
	rewritePatience = 5 * time.Second
	// rotationPatience is how long a rotated log must rest, once the new one has begun, before it is left.
	rotationPatience = 500 * time.Millisecond
)

// follower waits at the end of a file for it to grow.
type follower struct {
	done   <-chan struct{}
	file   *os.File
	info   os.FileInfo
	offset int64
	// head and tail are the first and the last bytes that were read. A file that is overwritten
	// with a longer text keeps its identity and only grows, so nothing else tells it from a log.
	head, tail, scratch []byte
}

func (f *follower) Read(p []byte) (int, error) {
	for rested := time.Duration(0); ; {
		// Looking first means that a file which was replaced is read to its end before that is reported.
		now, missing := os.Stat(f.file.Name())
		n, err := f.file.ReadAt(p, f.offset)
		// Looking afterwards means that nothing from the middle of a new text is passed on.
		if !f.agrees(f.head, 0) || !f.agrees(f.tail, f.offset-int64(len(f.tail))) {
			return 0, ErrRewritten
		}
		if n > 0 {
			f.witness(p[:n])
			return n, nil
		} else if !errors.Is(err, io.EOF) {
			return 0, err
		}
		// A program goes on writing to a rotated log until it opens the new one, and its workers do not all do that at once.
		isSame := missing == nil && os.SameFile(now, f.info)
		if missing == nil && !isSame && now.Size() > 0 {
			rested += followInterval
		}
		if rested > rotationPatience || isSame && f.staysCutBack(now) {
			return 0, ErrRewritten
		}
		select {
		case <-f.done:
			return 0, context.Canceled
		case <-time.After(followInterval):
		}
	}
}

// agrees reports whether the file has text at offset, as far as the file goes.
func (f *follower) agrees(text []byte, offset int64) bool {
	if f.scratch == nil {
		f.scratch = make([]byte, witnessBytes)
	}
	n, _ := f.file.ReadAt(f.scratch[:len(text)], offset) // the next read reports a failure
	return bytes.HasPrefix(text, f.scratch[:n])
}

// staysCutBack gives a program that saves all its results again time to get back to where it was.
// Reading from the start meanwhile would load them twice.
func (f *follower) staysCutBack(now os.FileInfo) bool {
	isPartOfHead := now.Size() <= int64(len(f.head))
	return now.Size() < f.offset && !isPartOfHead && time.Since(now.ModTime()) > rewritePatience
}

func (f *follower) witness(text []byte) {
	f.offset += int64(len(text))
	f.head = append(f.head, text[:min(len(text), witnessBytes-len(f.head))]...)
	text = text[max(0, len(text)-witnessBytes):]
	kept := f.tail[max(0, len(f.tail)+len(text)-witnessBytes):]
	f.tail = append(append(f.tail[:0], kept...), text...)
}
