package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"
)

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
