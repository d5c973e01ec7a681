package input

import (
	"bytes"
	"strings"
)

// splitJSON splits JSON Lines, a list, or objects in a row. It only finds where values end;
// a broken one costs no more than itself, and the workers say what is wrong with it.
func (s *splitter) splitJSON() error {
	w := s.text
	// Once a value has filled one line, the rest is taken to be JSON Lines, which needs no scan.
	inList, byLines := false, false
	index, filledLine := 0, 0
	for w.skip(spaces + ",") {
		next, first := s.begin(jsonPiece), w.buf[0]
		byLines = byLines || !inList && filledLine > 0 && w.line > filledLine
		switch {
		case inList && first == ']', !inList && !byLines && first == '[' && w.opensList():
			inList = !inList
			w.drop(1)
			continue
		case inList:
			index++
			next.kind, next.index = listItemPiece, index
			w.moveToValueEnd()
		case first == '{' && !byLines:
			w.moveToValueEnd()
			if filledLine = 0; bytes.IndexByte(w.buf[:w.at], '\n') < 0 {
				filledLine = next.line
			}
		default:
			w.moveTo('\n')
			if w.trim(); w.at == 1 && first == '{' {
				w.at = 0
				w.moveToValueEnd()
			}
		}
		w.trim()
		if s.cut(&next); s.isFence(next.text) {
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
func (w *window) moveToValueEnd() {
	var open []byte
	var last byte // the last that is not a space
	// indent is -1 once the line has more than spaces.
	firstLine, indent := true, -1
	for c, ok := w.peek(); ok; c, ok = w.peek() {
		switch c {
		case ' ', '\t', '\r':
			if w.at++; indent >= 0 {
				indent++
			}
			continue
		case '\n':
			if firstLine && strings.IndexByte("{[,:", last) < 0 {
				return
			}
			w.at, firstLine, indent = w.at+1, false, 0
			continue
		case '"':
			if closed := w.moveToStringEnd(); !closed && firstLine || len(open) == 0 {
				return
			}
			last, indent = c, -1
			continue
		case '{', '[':
			if c == '{' && indent >= 0 && !mayHoldObject(open, last, indent) {
				return
			}
			open = append(open, c)
		case '}', ']', ',':
			if len(open) == 0 && last != 0 {
				return
			}
			if c != ',' && len(open) > 0 {
				if open = open[:len(open)-1]; len(open) == 0 {
					w.at++
					return
				}
			}
		}
		w.at, last, indent = w.at+1, c, -1
	}
}

// mayHoldObject reports whether an object that starts a line can be part of the value so far.
func mayHoldObject(open []byte, last byte, indent int) bool {
	inList := len(open) > 0 && open[len(open)-1] == '['
	return inList && (last == '[' || last == ',') || last == ':' && indent > 0
}

// moveToStringEnd moves the cursor from an opening quote to just after the closing one.
// If there is none, it stops at the end of the line.
func (w *window) moveToStringEnd() bool {
	w.at++
	for escaped := false; ; {
		for i, c := range w.buf[w.at:] {
			switch {
			case c > '\\':
				escaped = false
			case c == '\n':
				w.at += i
				return false
			case c == '"' && !escaped:
				w.at += i + 1
				return true
			default:
				escaped = c == '\\' && !escaped
			}
		}
		if w.at = len(w.buf); !w.more() {
			return false
		}
	}
}
