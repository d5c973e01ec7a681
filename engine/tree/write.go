package tree

import (
	"encoding/json"
)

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
