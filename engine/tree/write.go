package tree

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// JSON returns the value as compact JSON.
func (n *Node) JSON() json.RawMessage { return n.AppendJSON(nil) }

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
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	dst = append(dst, '"')
	from := 0
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			dst = append(append(dst, text[from:i]...), Escape(c)...)
			from = i + 1
		}
	}
	return append(append(dst, text[from:]...), '"')
}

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
