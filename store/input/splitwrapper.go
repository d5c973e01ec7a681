package input

import (
	"bytes"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// largeObjectBytes is the size from which an object is looked into for a list of rows. A smaller one is left to
// a worker, which sees all of it, and so can tell a wrapper from a row that has a list among its columns.
const largeObjectBytes = 1 << 20

// moveToObjectEnd is moveToValueEnd, unless the object is a large one around a list of rows. It then drops
// the text up to the first row, and returns how many objects are open there.
func (s *splitter) moveToObjectEnd() (wrappers int) {
	w, scan := s.text, newValueScan()
	if w.moveOn(scan, largeObjectBytes) {
		return 0
	}
	if offset, depth := s.findRows(w.buf[:w.at]); depth > 0 && w.overflow == nil {
		w.drop(offset + 1)
		return depth
	}
	w.moveOn(scan, math.MaxInt)
	return 0
}

// findRows returns the offset in the start of an object at which its list of rows opens,
// and how many objects are open there. The depth is 0 if there is no such list.
func (s *splitter) findRows(start []byte) (offset, depth int) {
	decoder := jsontext.NewDecoder(bytes.NewReader(start), lenient...)
	for key := ""; ; {
		if decoder.PeekKind() != '[' {
			token, err := decoder.ReadToken()
			if err != nil {
				return 0, 0
			}
			key = token.String()
			continue
		}
		offset = len(start) - len(bytes.TrimLeft(start[decoder.InputOffset():], spaces+":"))
		if s.areRows(key, start[offset+1:]) {
			return offset, decoder.StackDepth()
		}
		if decoder.SkipValue() != nil {
			return 0, 0
		}
	}
}

// areRows reports whether the items of the list under a key, of which text is the start, are rows.
// One of the first few must hold a response: a provider's own list may have such a key too.
func (s *splitter) areRows(key string, text []byte) bool {
	const few = 8
	if s.in.ofRequests || !slices.Contains(listNames, foldKey(key)) {
		return s.in.ofRequests && key == "requests"
	}
	decoder := newItemDecoder(&s.in.options, nil)
	for range few {
		size, err := decoder.scan(text)
		if err != nil {
			return false
		}
		if decoder.readObjects(bytes.TrimLeft(text[:size], spaces)) == nil {
			return true
		}
		text = bytes.TrimLeft(text[size:], spaces+",")
	}
	return false
}

// leaveObjects drops the rest of the objects around a list.
func (w *window) leaveObjects(depth int) {
	for depth > 0 {
		switch c, ok := w.peek(); {
		case !ok:
			return
		case c == '"':
			w.moveToStringEnd()
		case c == '{' || c == '[':
			w.at, depth = w.at+1, depth+1
		case c == '}' || c == ']':
			w.at, depth = w.at+1, depth-1
		default:
			w.at++
		}
		w.cut()
	}
}
