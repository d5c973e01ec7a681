package tree

import (
	"encoding/json"
	"unicode/utf8"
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

// Quote returns text as a JSON string.
func Quote(text string) string {
	return string(AppendString(make([]byte, 0, len(text)+2), text))
}

// AppendString appends text to dst as a JSON string. A byte that is not UTF-8 becomes U+FFFD.
func AppendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	from := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if isPlain[c] {
			continue
		}
		if c < utf8.RuneSelf {
			dst, from = append(append(dst, text[from:i]...), Escape(c)...), i+1
		} else if _, size := utf8.DecodeRuneInString(text[i:]); size == 1 {
			dst, from = append(append(dst, text[from:i]...), "\uFFFD"...), i+1
		} else {
			i += size - 1
		}
	}
	return append(append(dst, text[from:]...), '"')
}

var isPlain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// Escape returns how a quote, a backslash or a control character is written in a JSON string.
func Escape(c byte) string {
	switch c {
	case '"':
		return `\"`
	case '\\':
		return `\\`
	case '\n':
		return `\n`
	case '\r':
		return `\r`
	case '\t':
		return `\t`
	}
	const hex = "0123456789abcdef"
	return `\u00` + string([]byte{hex[c>>4], hex[c&15]})
}
