package input

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

const (
	blockBytes = 256 << 10
	// maxPieceBytes leaves room for the escapes and the source beside the largest response.
	maxPieceBytes = 64 << 20
	// keptBytes is how much is kept of a piece over the limit.
	keptBytes = 4 << 10
	spaces    = " \t\r\n"
)

// window is the unread part of a text, with a cursor. A scanner moves the cursor to the end
// of a piece, and then cuts the piece off. Workers read pieces without a copy, so a block is
// overwritten only once its last piece has been judged.
type window struct {
	reader io.Reader
	buf    []byte
	at     int
	// block holds buf, if that is of the usual size, and spent is the last one that was left behind.
	block, spent *block
	// offset and line are those of buf[0].
	offset int64
	line   int
	// sum, if not nil, takes every byte before buf.
	sum *digest
	// limit is the size beyond which a piece is dropped as it is scanned, leaving only overflow.
	limit    int
	overflow []byte
	// beforeRead runs before each read, which may wait.
	beforeRead func() error
	err        error
	// exhausted means that a scanner has run into err.
	exhausted bool
}

type block [blockBytes]byte

// blocks saves the system from handing out fresh memory for all of an input, which costs more than reading it.
var blocks = sync.Pool{New: func() any { return new(block) }}

// newWindow takes the text's likely size, or 0, so that small files get small buffers.
func newWindow(reader io.Reader, size int64, limit int) *window {
	w := &window{reader: reader, line: 1, limit: limit, beforeRead: func() error { return nil }}
	if size > 0 && size < blockBytes {
		w.buf = make([]byte, 0, size+2*bytes.MinRead)
	}
	return w
}

// makeRoom moves the unread text to where more can follow it.
func (w *window) makeRoom() {
	w.spent = w.block
	if 2*len(w.buf) > blockBytes {
		w.block, w.buf = nil, append(make([]byte, 0, 2*len(w.buf)), w.buf...)
		return
	}
	w.block = blocks.Get().(*block)
	w.buf = append(w.block[:0], w.buf...)
}

// more reads once, and reports whether that gave more text.
func (w *window) more() bool {
	for w.err == nil {
		w.err = w.beforeRead()
		if w.err != nil {
			break
		}
		if w.at > w.limit || w.overflow != nil {
			w.overflow = w.kept()
			w.drop(w.at)
		}
		if cap(w.buf)-len(w.buf) < bytes.MinRead {
			w.makeRoom()
		}
		var n int
		n, w.err = w.reader.Read(w.buf[len(w.buf):cap(w.buf)])
		if n > 0 {
			w.buf = w.buf[:len(w.buf)+n]
			return true
		}
	}
	w.exhausted = true
	return false
}

// failure returns the error, other than the end of the text, that stopped a scanner.
func (w *window) failure() error {
	if !w.exhausted || errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

// peek returns the byte at the cursor.
func (w *window) peek() (byte, bool) {
	if w.at == len(w.buf) && !w.more() {
		return 0, false
	}
	return w.buf[w.at], true
}

// ahead returns the byte that far past the cursor, if there is one within the limit on a piece.
func (w *window) ahead(distance int) (byte, bool) {
	for w.at+distance >= len(w.buf) {
		if distance > w.limit || !w.more() {
			return 0, false
		}
	}
	return w.buf[w.at+distance], true
}

// moveTo moves the cursor to the next c, or else to the end of the text.
func (w *window) moveTo(c byte) {
	for {
		if i := bytes.IndexByte(w.buf[w.at:], c); i >= 0 {
			w.at += i
			return
		}
		w.at = len(w.buf)
		if !w.more() {
			return
		}
	}
}

// skip drops any of the ASCII characters in set, and reports whether text follows.
func (w *window) skip(set string) bool {
	for {
		// Files that were joined by cat have a byte order mark at each joint.
		rest := bytes.TrimLeft(bytes.TrimPrefix(bytes.TrimLeft(w.buf, set), utf8Mark), set)
		w.drop(len(w.buf) - len(rest))
		if !bytes.HasPrefix(utf8Mark, rest) || !w.more() {
			return len(w.buf) > 0
		}
	}
}

func (w *window) drop(n int) {
	if w.sum != nil {
		_, _ = w.sum.Write(w.buf[:n]) // it never fails
	}
	w.offset += int64(n)
	w.line += bytes.Count(w.buf[:n], []byte{'\n'})
	w.buf, w.at = w.buf[n:], 0
}

func (w *window) kept() []byte {
	if w.overflow != nil {
		return w.overflow
	}
	return bytes.Clone(w.buf[:min(w.at, keptBytes)])
}

// cut takes the text before the cursor. If that is over the limit, it returns only the start.
func (w *window) cut() (text []byte, whole bool) {
	text, whole = w.buf[:w.at:w.at], w.overflow == nil && w.at <= w.limit
	if !whole {
		text, w.overflow = w.kept(), nil
	}
	w.drop(w.at)
	return text, whole
}

// trim moves the cursor back over spaces, so that a line ends at the same offset whether or
// not its line feed has been written.
func (w *window) trim() { w.at = len(bytes.TrimRight(w.buf[:w.at], spaces)) }
