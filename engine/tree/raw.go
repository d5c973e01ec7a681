package tree

import (
	"iter"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// Raw is the text of one valid JSON value with no space around it, or "" for an absent one.
//
// It is for code that goes through every stored record, where a parser would be most of the cost.
// So it checks nothing, builds no tree and converts only what is asked for. Text that is not
// valid gives parts that mean nothing, but no panic.
type Raw string

// RawOf takes valid JSON, or nothing.
func RawOf(text string) Raw { return Raw(strings.TrimSpace(text)) }

// Kind returns Null for an absent value too.
func (r Raw) Kind() Kind {
	if r == "" {
		return Null
	}
	return kindStartedBy[r[0]]
}

var kindStartedBy = func() [256]Kind {
	kinds := [256]Kind{'"': String, '[': Array, '{': Object, 't': Bool, 'f': Bool, '-': Number}
	for _, digit := range digits {
		kinds[digit] = Number
	}
	return kinds
}()

// Text returns a string's content, nothing for null, and the JSON of anything else.
func (r Raw) Text() string {
	switch kind := r.Kind(); {
	case kind == Null:
		return ""
	case kind != String || len(r) < len(`""`):
		return string(r)
	case strings.IndexByte(string(r), '\\') < 0:
		return string(r[1 : len(r)-1])
	}
	content, _, _ := AppendUnquoted(nil, []byte(r))
	return string(content)
}

// Float returns the float that is nearest to a number, which may be an infinity.
func (r Raw) Float() float64 {
	nearest, _ := strconv.ParseFloat(string(r), 64)
	return nearest
}

// Children yields the keys and values of an object, or the items of a list with empty keys.
func (r Raw) Children() iter.Seq2[string, Raw] {
	return func(yield func(string, Raw) bool) {
		kind, cursor := r.Kind(), r.Cursor()
		if !kind.IsContainer() {
			return
		}
		cursor.Enter()
		for cursor.More() {
			key := cursor.Key(kind)
			if !yield(key, cursor.Value()) {
				return
			}
		}
	}
}

// child returns the value at a key or an index.
func (r Raw) child(step string) Raw {
	if r.Kind() == Array {
		return r.item(step)
	}
	for key, value := range r.Children() {
		if key == step {
			return value
		}
	}
	return ""
}

func (r Raw) item(step string) Raw {
	index, err := strconv.Atoi(step)
	if err != nil {
		return ""
	}
	for _, value := range r.Children() {
		if index == 0 {
			return value
		}
		index--
	}
	return ""
}

// Node returns the value as a tree, without offsets. A key that is repeated stays so.
func (r Raw) Node() Node {
	cursor := r.Cursor()
	return cursor.node()
}

// RawValues is Values for text. Where a key or an index is not there, it yields the absent value.
func (p Path) RawValues(root Raw) iter.Seq[Raw] {
	return func(yield func(Raw) bool) { p.rawValues(root, yield) }
}

func (p Path) rawValues(value Raw, yield func(Raw) bool) bool {
	if p == "" {
		return yield(value)
	}
	step, rest := p.Cut()
	if step != Wildcard {
		return rest.rawValues(value.child(step), yield)
	}
	for _, child := range value.Children() {
		if !rest.rawValues(child, yield) {
			return false
		}
	}
	return true
}

// Cursor reads a Raw in order. It goes over the text once, where Children goes over it again at each depth.
type Cursor struct {
	text string
	// at is the offset of a key, a value or a closing bracket, or the end.
	at int
}

// Cursor returns a cursor before the value.
func (r Raw) Cursor() Cursor { return Cursor{text: string(r)} }

// Kind returns that of the next value.
func (c *Cursor) Kind() Kind { return Raw(c.text[c.at:]).Kind() }

// Value passes the next value, and returns it.
func (c *Cursor) Value() Raw {
	rest := c.text[c.at:]
	size := ValueEnd(rest)
	c.pass(size)
	return Raw(rest[:size])
}

// Enter passes the opening bracket of the next value, which is a list or an object.
func (c *Cursor) Enter() { c.pass(1) }

// More reports whether what was entered has another child. If not, it passes the closing bracket.
func (c *Cursor) More() bool {
	if c.at < len(c.text) && !isClosing[c.text[c.at]] {
		return true
	}
	c.pass(1)
	return false
}

// Key passes the key of the next child, and returns it. If the holder is a list, there is none.
func (c *Cursor) Key(holder Kind) string {
	if holder != Object {
		return ""
	}
	// Nearly every key has no escape, and then one look at it is enough.
	rest := c.text[c.at:]
	if end := runs.PlainEnd(rest, 1); end < len(rest) && rest[end] == '"' {
		c.pass(end + 1)
		return rest[1:end]
	}
	return c.Value().Text()
}

// pass moves over some bytes, and the separators after them.
func (c *Cursor) pass(size int) {
	at := c.at + size
	for at < len(c.text) && isSeparator[c.text[at]] {
		at++
	}
	c.at = min(at, len(c.text))
}

func (c *Cursor) node() Node {
	n := Node{Kind: c.Kind()}
	if !n.IsContainer() {
		n.Text = c.Value().Text()
		return n
	}
	c.Enter()
	for c.More() {
		key := c.Key(n.Kind)
		child := c.node()
		child.Key = key
		n.Children = append(n.Children, child)
	}
	return n
}

// Looking a byte up is quicker than comparing it with each of these.
var (
	isSeparator = [256]bool{',': true, ':': true, ' ': true, '\t': true, '\r': true, '\n': true}
	isClosing   = [256]bool{'}': true, ']': true}
	isStructure = [256]bool{'"': true, '{': true, '[': true, '}': true, ']': true}
)

// ValueEnd returns the size of the value that text starts with, which is 0 only for no text. It minds
// only quotes and brackets, so any other word, such as NaN, is a value too.
func ValueEnd[Text string | []byte](text Text) int {
	if len(text) == 0 {
		return 0
	}
	switch text[0] {
	case '"':
		return min(StringEnd(text, 1)+1, len(text))
	case '{', '[':
		return containerEnd(text)
	}
	end := 1
	for end < len(text) && !isSeparator[text[end]] && !isClosing[text[end]] {
		end++
	}
	return end
}

func containerEnd[Text string | []byte](text Text) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		if !isStructure[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			i = StringEnd(text, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// StringEnd returns the offset of the quote that closes a string, given an offset inside it. A line feed,
// which no JSON string holds, ends it too. If the text runs out first, it returns the offset at which
// to go on when there is more: the end, or that of a last backslash.
func StringEnd[Text string | []byte](text Text, i int) int {
	for i < len(text) {
		if i+runs.WordSize <= len(text) {
			marks := runs.Special(runs.Word(string(text[i:i+runs.WordSize]), 0))
			if marks == 0 {
				i += runs.WordSize
				continue
			}
			i += runs.First(marks)
		}
		switch c := text[i]; {
		case c == '"' || c == '\n' || c == '\\' && i+1 == len(text):
			return i
		case c == '\\' && text[i+1] != '\n':
			i += len(`\"`)
		default:
			i++
		}
	}
	return i
}
