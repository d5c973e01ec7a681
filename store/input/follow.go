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
)

// ErrRewritten ends the reading of a followed file that no longer holds what was read from it.
var ErrRewritten = errors.New("the file was removed, replaced or overwritten while it was followed; run the command again")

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
	for {
		// Looking first means that a file which was replaced is read to its end before that is reported.
		now, missing := os.Stat(f.file.Name())
		n, err := f.file.Read(p)
		// Looking afterwards means that nothing from the middle of a new text is passed on.
		if !f.stillHas(f.head, 0) || !f.stillHas(f.tail, f.offset-int64(len(f.tail))) {
			return 0, ErrRewritten
		}
		if n > 0 || !errors.Is(err, io.EOF) {
			f.witness(p[:n])
			return n, err
		}
		if missing != nil || !os.SameFile(now, f.info) {
			return 0, ErrRewritten
		}
		select {
		case <-f.done:
			return 0, context.Canceled
		case <-time.After(followInterval):
		}
	}
}

func (f *follower) stillHas(text []byte, offset int64) bool {
	if f.scratch == nil {
		f.scratch = make([]byte, witnessBytes)
	}
	n, _ := f.file.ReadAt(f.scratch[:len(text)], offset) // a short read does not match
	return bytes.Equal(f.scratch[:n], text)
}

func (f *follower) witness(text []byte) {
	f.offset += int64(len(text))
	f.head = append(f.head, text[:min(len(text), witnessBytes-len(f.head))]...)
	text = text[max(0, len(text)-witnessBytes):]
	kept := f.tail[max(0, len(f.tail)+len(text)-witnessBytes):]
	f.tail = append(append(f.tail[:0], kept...), text...)
}
