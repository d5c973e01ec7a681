package input

import "bytes"

// Python writes NaN, Infinity and -Infinity in JSON. In a column they become null.
// A response keeps them, for the engine to judge.

// readPythonValue is readValue for a value with those words.
func (s *memberScanner) readPythonValue(m *member, text []byte) bool {
	standard, size := replaceNaN(text, "null")
	if checked, err := s.check(standard); err != nil || checked < len(standard) {
		return false
	}
	m.value, m.extra, s.sawNaN = standard, size-len(standard), true
	if string(standard) != "null" {
		m.text = text[:size]
	}
	return true
}

// forReply returns a value of the last object as package reply can read it. Each of the words becomes a
// number past the engine's limit, so that one inside a tool call's arguments is still a reject.
func (s *memberScanner) forReply(value []byte) string {
	if s.sawNaN {
		value, _ = replaceNaN(value, "1e9999")
	}
	return string(value)
}

// replaceNaN returns the value that starts text with each of the words replaced, and its size in text.
func replaceNaN(text []byte, with string) (standard []byte, size int) {
	depth, quoted := 0, false
	for size < len(text) {
		c, word := text[size], 0
		switch {
		case quoted && c == '\\' && size+1 < len(text):
			standard, size = append(standard, c), size+1
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		default:
			word = nanSize(text[size:])
		}
		if word > 0 {
			standard, size = append(standard, with...), size+word
		} else {
			standard, size = append(standard, text[size]), size+1
		}
		if depth <= 0 {
			break
		}
	}
	return standard, size
}

func nanSize(text []byte) int {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(text, []byte(word)) {
			return len(word)
		}
	}
	return 0
}
