package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

// A repeated key or a lone surrogate in a response is for the engine to judge, and elsewhere it does no harm.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

var errNotObject = errors.New("it is not a JSON object")

// member is a column of one object.
type member struct {
	*key
	// value is JSON, and text is a string's content or any other value as it was written; null is empty.
	value, text []byte
	// halfCharacter marks a string with a lone surrogate. Its text keeps its escapes, so that stays in sight.
	halfCharacter bool
}

// memberOf returns the member with a value that is known to be JSON, or Python's form of it.
func memberOf(k *key, value []byte) *member {
	m := &member{key: k}
	var s memberScanner
	if s.readValue(m, value) == 0 {
		s.readPythonValue(m, value)
	}
	return m
}

// String returns the text of a member, which may be nil.
func (m *member) String() string {
	if m == nil {
		return ""
	}
	return string(m.text)
}

// failure returns the error that a member, which may be nil, reports.
func (m *member) failure() string {
	if m == nil {
		return ""
	}
	return reply.DescribeError(string(m.value))
}

// reason returns the stop reason that a member, which may be nil, gives.
func (m *member) reason() string {
	if m == nil || m.value[0] == '"' {
		return strings.TrimSpace(m.String())
	}
	return reply.DescribeReason(string(m.value))
}

// isAbsent reports whether a response column holds what logs put there for a call that failed.
func (m *member) isAbsent() bool {
	return isBlank(m.value) || m.value[0] == '{' && (len(bytes.Trim(m.value, "{}"+spaces)) == 0 || gjson.GetBytes(m.value, "error").Str != "" ||
		gjson.GetBytes(m.value, "choices.#").Raw == "0")
}

// reply returns the member as a response.
func (m *member) reply() reply.Reply {
	r := reply.Reply{Response: engine.Response{Text: string(m.text)}, Parsed: m.value[0] != '"' && len(m.text) > 0}
	if m.halfCharacter {
		r.Response.Stop, r.Response.Detail = engine.StopUnreadable, reply.HalfCharacter
	}
	return r
}

func isBlank(value []byte) bool { return string(value) == "null" || string(value) == `""` }

// object is a JSON object, cut into its members. It is good until the next is scanned.
type object struct {
	text    []byte
	members []member
	// hasNaN means that it is JSON only as Python writes it.
	hasNaN bool
	// depth counts the lists of rows around it.
	depth int
}

// named returns the member of that name, or nil.
func (o *object) named(name string) *member {
	for i := range o.members {
		if o.members[i].name == name {
			return &o.members[i]
		}
	}
	return nil
}

// memberScanner cuts objects into their members. Nearly all of a row is strings, which are decoded
// as they are passed. jsontext reads every other value, and words every error.
type memberScanner struct {
	finder *roleFinder

	// The rest is memory that each object reuses.
	room   []member
	texts  []byte
	json   jsontext.Decoder
	unread bytes.Buffer
}

// scan checks the object that starts text. With an error, it returns the members that came before the defect.
func (s *memberScanner) scan(text []byte) (object, error) {
	o := object{members: s.room[:0]}
	s.texts = s.texts[:0]
	rest, opened := cutMark(text, '{')
	if !opened {
		return o, errNotObject
	}
	for more := !bytes.HasPrefix(rest, []byte("}")); more; rest, more = cutMark(rest, ',') {
		size := s.addMember(&o, rest)
		if size == 0 {
			return o, s.defect(text)
		}
		rest = rest[size:]
	}
	if !bytes.HasPrefix(rest, []byte("}")) {
		return o, s.defect(text)
	}
	o.text, s.room = text[:len(text)-len(rest)+1], o.members
	return o, nil
}

// cutMark drops the punctuation c, if text starts with it, and the white space on both sides.
func cutMark(text []byte, c byte) (rest []byte, found bool) {
	for ; len(text) > 0; text = text[1:] {
		if next := text[0]; next == c && !found {
			found = true
		} else if next != ' ' && next != '\n' && next != '\t' && next != '\r' {
			break
		}
	}
	return text, found
}

// addMember adds the member that starts text, and returns its size, or 0 if there is none.
func (s *memberScanner) addMember(o *object, text []byte) int {
	var name member
	if !s.readString(&name, text) {
		return 0
	}
	rest, ok := cutMark(text[len(name.value):], ':')
	if !ok {
		return 0
	}
	m := member{key: s.finder.key(name.text)}
	size := s.readValue(&m, rest)
	if size == 0 {
		size = s.readPythonValue(&m, rest)
		o.hasNaN = true
	}
	if size == 0 {
		return 0
	}
	o.members = append(o.members, m)
	return len(text) - len(rest) + size
}

// readValue gives m the value that starts text, and returns its size, or 0 if there is none.
func (s *memberScanner) readValue(m *member, text []byte) int {
	if len(text) > 0 && text[0] == '"' {
		s.readString(m, text)
		return len(m.value)
	}
	size, err := s.check(text)
	if err != nil {
		return 0
	}
	m.value = text[:size]
	if string(m.value) != "null" {
		m.text = m.value
	}
	return size
}

func (s *memberScanner) readString(m *member, text []byte) bool {
	texts, size, whole := tree.AppendUnquoted(s.texts, text)
	m.value, m.text, m.halfCharacter, s.texts = text[:size], texts[len(s.texts):], size > 0 && !whole, texts
	if m.halfCharacter {
		m.text = text[1 : size-1]
	}
	return size > 0
}

// check returns the size of the value that starts text.
func (s *memberScanner) check(text []byte) (int, error) {
	s.unread = *bytes.NewBuffer(text) // the decoder reads a bytes.Buffer in place
	s.json.Reset(&s.unread, lenient...)
	value, err := s.json.ReadValue()
	return len(value), err
}

// defect says what is wrong with an object that could not be scanned.
func (s *memberScanner) defect(text []byte) error {
	_, err := s.check(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is not valid JSON: at byte %d, %w", syntax.ByteOffset+1, syntax.Err)
	}
	return errors.New("the JSON object is cut off")
}

// Python writes NaN, Infinity and -Infinity in JSON. In a column they become null.
// A response keeps them, for the engine to judge.

// readPythonValue is readValue for a value with those words.
func (s *memberScanner) readPythonValue(m *member, text []byte) int {
	size := tree.ValueEnd(text)
	standard := replaceNaN(text[:size], "null")
	if checked, err := s.check(standard); err != nil || checked < len(standard) {
		return 0
	}
	m.value = standard
	if string(standard) != "null" {
		m.text = text[:size]
	}
	return size
}

// forReply returns a value in the object as package reply can read it. Each of the words becomes a
// number past the engine's limit, so that one inside a tool call's arguments is still a reject.
func (o *object) forReply(value []byte) string {
	if o.hasNaN {
		value = replaceNaN(value, "1e9999")
	}
	return string(value)
}

// replaceNaN returns text with each of the words replaced, except in strings.
func replaceNaN(text []byte, with string) (standard []byte) {
	for len(text) > 0 {
		size := nanSize(text)
		switch {
		case size > 0:
			standard = append(standard, with...)
		case text[0] == '"':
			size = tree.ValueEnd(text)
			standard = append(standard, text[:size]...)
		default:
			size = 1
			standard = append(standard, text[0])
		}
		text = text[size:]
	}
	return standard
}

func nanSize(text []byte) int {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if len(text) >= len(word) && string(text[:len(word)]) == word {
			return len(word)
		}
	}
	return 0
}
