// Package tree holds a JSON value as it was written: keys in their order, numbers as
// their decimal text, and each part with its place in the text that it came from. Of seam, it imports only runs.
package tree

import (
	"encoding/json"
)

// Kind is one of JSON's six types.
type Kind uint8

// The kinds of a Node. The zero Node is null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String returns the name that JSON Schema gives the kind.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// IsContainer reports whether k is Array or Object.
func (k Kind) IsContainer() bool { return k >= Array }

// Node is one JSON value.
type Node struct {
	Kind Kind
	// Text is a string's decoded content, a number's digits, or "true" or "false".
	Text string
	// Key is the decoded name of this value in the object that holds it.
	Key string
	// Children are a list's items or an object's members, in order.
	Children []Node
	// Start and End are the byte offsets of the value in the parsed text.
	Start, End int
	// KeyStart and KeyEnd are those of its key, quotes included.
	KeyStart, KeyEnd int
}

// IsContainer reports whether n is a list or an object.
func (n *Node) IsContainer() bool { return n.Kind.IsContainer() }

// Member returns an object's value for key, or nil.
func (n *Node) Member(key string) *Node {
	if n.Kind != Object {
		return nil
	}
	for i := range n.Children {
		if n.Children[i].Key == key {
			return &n.Children[i]
		}
	}
	return nil
}

// Any returns the value as encoding/json would decode it with UseNumber.
func (n *Node) Any() any {
	switch n.Kind {
	case Bool:
		return n.Text == "true"
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Array:
		items := make([]any, len(n.Children))
		for i := range n.Children {
			items[i] = n.Children[i].Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.Children))
		for i := range n.Children {
			members[n.Children[i].Key] = n.Children[i].Any()
		}
		return members
	default:
		return nil
	}
}

// Clone returns a copy that shares nothing changeable with n.
func (n *Node) Clone() Node {
	clone := *n
	clone.moveChildren(make([]Node, 0, n.Size()-1))
	return clone
}

// moveChildren copies all that n holds to the end of room, which is large enough.
func (n *Node) moveChildren(room []Node) []Node {
	start := len(room)
	room = append(room, n.Children...)
	n.Children = room[start:len(room):len(room)]
	for i := range n.Children {
		if len(n.Children[i].Children) > 0 {
			room = n.Children[i].moveChildren(room)
		}
	}
	return room
}

// Size returns the number of values in n, itself included.
func (n *Node) Size() int {
	count := 1
	for i := range n.Children {
		count += n.Children[i].Size()
	}
	return count
}

// JSON returns the value as compact JSON.
func (n *Node) JSON() json.RawMessage {
	const mostReserved = 1 << 12 // the offsets of an edited value are only a hint
	return n.AppendJSON(make([]byte, 0, min(max(n.End-n.Start, len(n.Text)+2), mostReserved)))
}

// AppendJSON appends the value to dst as compact JSON.
func (n *Node) AppendJSON(dst []byte) []byte {
	switch n.Kind {
	case Null:
		return append(dst, "null"...)
	case String:
		return AppendString(dst, n.Text)
	case Array, Object:
		brackets := "[]"
		if n.Kind == Object {
			brackets = "{}"
		}
		dst = append(dst, brackets[0])
		for i := range n.Children {
			if i > 0 {
				dst = append(dst, ',')
			}
			if n.Kind == Object {
				dst = append(AppendString(dst, n.Children[i].Key), ':')
			}
			dst = n.Children[i].AppendJSON(dst)
		}
		return append(dst, brackets[1])
	default:
		return append(dst, n.Text...)
	}
}
