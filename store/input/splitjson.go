package input

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seam/seam/engine/tree"
)

// openList is the list whose items are being split.
type openList struct {
	index int
	// In a list of objects, a string is the debris of a broken one, and no response.
	ofStrings bool
	// wrappers counts the objects around the list, of which the outermost starts on wrapperLine.
	wrappers, wrapperLine int
}

// describe makes a piece that starts with first the list's next item.
func (l *openList) describe(item *piece, first byte) {
	l.index++
	item.index, item.wrapperLine = l.index, l.wrapperLine
	l.ofStrings = l.ofStrings || l.index == 1 && first == '"'
	if l.ofStrings && first == '"' {
		item.kind = stringPiece
	}
}

// splitJSON splits JSON Lines, a list, or objects in a row. It only finds where values end;
// a broken one costs no more than itself, and the workers say what is wrong with it.
func (s *splitter) splitJSON() error {
	w := s.text
	var list openList
	inList, byLines, filledLine := false, false, 0
	for w.skip(spaces + ",") {
		next, first := s.begin(jsonPiece), w.buf[0]
		// Once a value has filled one line, the rest is taken to be JSON Lines, which needs no scan.
		byLines = byLines || !inList && filledLine > 0 && w.line > filledLine
		switch {
		case inList && first == ']', !inList && !byLines && first == '[' && w.opensList():
			w.drop(1)
			w.leaveObjects(list.wrappers)
			inList, list.wrappers, list.wrapperLine = !inList, 0, 0
			continue
		case inList:
			list.describe(&next, first)
			w.moveToValueEnd()
		case first == '{' && !byLines:
			if wrappers := s.moveToObjectEnd(); wrappers > 0 {
				inList, list = true, openList{wrappers: wrappers, wrapperLine: next.line}
				continue
			}
			filledLine = 0
			if bytes.IndexByte(w.buf[:w.at], '\n') < 0 {
				filledLine = next.line
			}
		default:
			w.moveTo('\n')
			w.trim()
			if w.at == 1 && first == '{' {
				w.at = 0
				w.moveToValueEnd()
			}
		}
		w.trim()
		s.cut(&next)
		if s.isFence(next.text) {
			continue
		}
		if err := s.addJSON(&next); err != nil {
			return err
		}
	}
	if inList && w.failure() == nil {
		s.in.tally.remark("%s: the list is never closed, so the file may be cut short", s.in.nameOf(s.origin.file))
	}
	return s.endStream()
}

// opensList reports whether the bracket at the start of the window opens a list of objects or
// strings, as opposed to a line such as "[INFO] started".
func (w *window) opensList() bool {
	defer func() { w.at = 0 }()
	for w.at = 1; w.at < headBytes; w.at++ {
		c, ok := w.peek()
		if !ok || strings.IndexByte(spaces, c) < 0 {
			return !ok || c == '{' || c == '"' || c == ']'
		}
	}
	return false
}

// moveToValueEnd moves the cursor past the value at it, and by at least one byte. A broken
// value ends with its first line, or before the next line that can only be a new object.
func (w *window) moveToValueEnd() { w.moveOn(newValueScan(), math.MaxInt) }

// moveOn goes on with a scan, and reports whether the value ends before the cursor is past most.
func (w *window) moveOn(scan *valueScan, most int) bool {
	for c, ok := w.peek(); ok && !scan.endsBefore(c); c, ok = w.peek() {
		if w.at > most {
			return false
		}
		if c != '"' {
			w.at++
		} else if closed := w.moveToStringEnd(); !closed && scan.firstLine {
			break
		}
		scan.pass(c)
		if len(scan.open) == 0 && (c == '"' || c == '}' || c == ']') {
			break
		}
	}
	return true
}

func newValueScan() *valueScan { return &valueScan{firstLine: true, indent: -1} }

// valueScan is what must be known of a value so far to find its end.
type valueScan struct {
	open []byte
	// last is the last byte that is not a space, or 0.
	last      byte
	firstLine bool
	// indent is -1 once the line has more than spaces.
	indent int
}

func (v *valueScan) endsBefore(c byte) bool {
	switch c {
	case '\n':
		return len(v.open) == 0 || v.firstLine && strings.IndexByte("{[,:", v.last) < 0
	case '{':
		isItem := len(v.open) > 0 && v.open[len(v.open)-1] == '[' && (v.last == '[' || v.last == ',')
		isMember := v.last == ':' && v.indent > 0
		return v.indent >= 0 && !isItem && !isMember
	case '}', ']', ',':
		return len(v.open) == 0 && v.last != 0
	}
	return false
}

func (v *valueScan) pass(c byte) {
	switch c {
	case '\n':
		v.firstLine, v.indent = false, 0
		return
	case ' ', '\t', '\r':
		if v.indent >= 0 {
			v.indent++
		}
		return
	case '{', '[':
		v.open = append(v.open, c)
	case '}', ']':
		v.open = v.open[:max(0, len(v.open)-1)]
	}
	v.last, v.indent = c, -1
}

// moveToStringEnd moves the cursor from an opening quote to just after the closing one.
// If there is none, it stops at the end of the line.
func (w *window) moveToStringEnd() bool {
	w.at++
	for {
		w.at = tree.StringEnd(w.buf, w.at)
		switch rest := w.buf[w.at:]; {
		case len(rest) > 0 && rest[0] == '"':
			w.at++
			return true
		case len(rest) > 0 && rest[0] == '\n':
			return false
		case !w.more():
			w.at = len(w.buf)
			return false
		}
	}
}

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
		o, err := decoder.scan(text)
		if err != nil {
			return false
		}
		if decoder.readObjects(bytes.TrimLeft(o.text, spaces)) == nil {
			return true
		}
		text = bytes.TrimLeft(text[len(o.text):], spaces+",")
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
