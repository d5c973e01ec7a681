package grid

import (
	"iter"

	"github.com/seam/seam/engine/tree"
)

// Cell is one value. Text is a string's content, and the JSON of anything else but null.
type Cell struct {
	Kind tree.Kind
	Text string
}

// CellOf takes valid, compact JSON, as the store holds it, or nothing for null.
//
// Taking values apart is most of what a table costs beyond JSON Lines. So this file checks nothing,
// builds no tree and converts no number, each of which a parser would.
func CellOf(json []byte) Cell {
	if len(json) > 0 && json[0] == '{' {
		return Cell{tree.Object, string(json)} // there is no need to look for its end
	}
	cell, _ := cut(string(json))
	return cell
}

// AppendJSON appends the cell's value.
func (c Cell) AppendJSON(dst []byte) []byte {
	switch c.Kind {
	case tree.String:
		return tree.AppendString(dst, c.Text)
	case tree.Null:
		return append(dst, "null"...)
	default:
		return append(dst, c.Text...)
	}
}

// Children yields the keys and values of an object, or the items of a list with empty keys.
func (c Cell) Children() iter.Seq2[string, Cell] {
	return func(yield func(string, Cell) bool) {
		var key, value Cell
		for rest := c.Text; len(rest) > len("[]"); {
			if c.Kind == tree.Object {
				key, rest = cut(rest[1:])
			}
			if value, rest = cut(rest[1:]); !yield(key.Text, value) {
				return
			}
		}
	}
}

// cut returns the value that text starts with, and what follows it.
func cut(text string) (_ Cell, rest string) {
	if text == "" {
		return Cell{}, ""
	}
	kind, end := tree.Number, 1
	switch text[0] {
	case '"':
		end, escaped := stringEnd(text, 0)
		if escaped {
			content, _, _ := tree.AppendUnquoted(nil, []byte(text[:end]))
			return Cell{tree.String, string(content)}, text[end:]
		}
		return Cell{tree.String, text[1 : end-1]}, text[end:]
	case '{':
		kind, end = tree.Object, containerEnd(text)
	case '[':
		kind, end = tree.Array, containerEnd(text)
	case 'n':
		return Cell{}, text[len("null"):]
	case 't':
		kind, end = tree.Bool, len("true")
	case 'f':
		kind, end = tree.Bool, len("false")
	default:
		for end < len(text) && text[end] != ',' && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return Cell{kind, text[:end]}, text[end:]
}

// stringEnd returns the offset after the string that opens at start.
func stringEnd(text string, start int) (end int, escaped bool) {
	for end = start + 1; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	return end + 1, escaped
}

func containerEnd(text string) int {
	for at, depth := 0, 0; ; at++ {
		switch text[at] {
		case '"':
			at, _ = stringEnd(text, at)
			at--
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
}
