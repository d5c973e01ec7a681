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

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var utf8Mark = []byte("\uFEFF")

// textFile is one open file, as UTF-8 text.
type textFile struct {
	io.Reader
	file *os.File    // nil for standard input
	info os.FileInfo // nil for anything but a regular file
	size int64
	// isSheet means that the text is a sheetText.
	isSheet bool
	// stored counts the bytes read from the file itself.
	stored *countingReader
}

func (in *Input) open(ctx context.Context, name string, follow bool) (*textFile, error) {
	f := &textFile{stored: &countingReader{reader: in.stdin}}
	if in.stdin == nil {
		flags := os.O_RDONLY
		if name != "" {
			flags |= syscall.O_NONBLOCK // a folder's files are regular, so this only spares os four system calls
		}
		file, err := os.OpenFile(in.nameOf(name), flags, 0)
		if err != nil {
			return nil, err
		}
		f.file, f.stored.reader = file, file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			f.info, f.size = info, info.Size()
			if follow {
				f.stored.reader = &follower{done: ctx.Done(), file: file, info: info}
			}
		}
	}
	plain, err := decompress(f.stored)
	switch {
	case err != nil:
	case startsWith(plain, zipSignature) && in.options.Format != Raw && in.IsBatch(name):
		f.isSheet = true
		f.Reader, err = openSheet(plain, &in.options)
	case in.options.Sheet != "" && name == "":
		err = errors.New(in.options.spell("sheet") + " is for a workbook, and this is not an .xlsx file")
	default:
		f.Reader, err = asText(plain, in.decoder)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *textFile) close() {
	if f.file != nil {
		_ = f.file.Close() // it was only read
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
