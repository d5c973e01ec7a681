package place

import (
	"github.com/tidwall/gjson"
)

// Walk calls visit with each value of each field, in the order of the text. It leaves out nulls.
// The text must be valid JSON, or empty.
func (p *Place) Walk(text string, visit func(field *Place, value gjson.Result)) {
	if text = skipBetween(text); text != "" {
		p.walk(text, visit)
	}
}

// walk takes the value that text starts with, and returns the rest. It goes over the text once, where
// gjson's ForEach goes over it again at each depth, which took a third longer on invoices.
func (p *Place) walk(text string, visit func(*Place, gjson.Result)) (rest string) {
	if !p.spreads(text) {
		var value gjson.Result
		if value, rest = cutValue(text); value.Type != gjson.Null {
			p.hasValue = true
			visit(p, value)
		}
		return rest
	}
	isObject, members := text[0] == '{', p.Members
	for rest = skipBetween(text[1:]); rest != "" && rest[0] != '}' && rest[0] != ']'; rest = skipBetween(rest) {
		var key gjson.Result
		if isObject {
			key, rest = cutValue(rest)
			rest = skipBetween(rest)
		}
		var child *Place
		if isObject && len(members) > 0 && members[0].key == key.Str { // models mostly keep to the schema's order
			child, members = members[0], members[1:]
		} else {
			child = p.at(key)
		}
		if child == nil {
			_, rest = cutValue(rest)
		} else {
			rest = child.walk(rest, visit)
		}
	}
	return rest[min(1, len(rest)):]
}

// skipBetween drops the white space, commas and colons at the start of text.
func skipBetween(text string) string {
	i := 0
	for i < len(text) && isBetween(text[i]) {
		i++
	}
	return text[i:]
}

func isBetween(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// cutValue returns the value that text starts with, and the rest.
func cutValue(text string) (value gjson.Result, rest string) {
	if text == "" {
		return value, ""
	}
	end := 1
	switch text[0] {
	case '"':
		var isPlain bool
		if end, isPlain = stringEnd(text); isPlain {
			return gjson.Result{Type: gjson.String, Raw: text[:end], Str: text[1 : end-1]}, text[end:]
		}
	case '{', '[':
		end = containerEnd(text)
	default:
		for end < len(text) && !isBetween(text[end]) && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return gjson.Parse(text[:end]), text[end:]
}

// stringEnd returns the length of the string that text starts with, and whether it has no escapes.
func stringEnd(text string) (end int, isPlain bool) {
	isPlain = true
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1, isPlain
		case '\\':
			i, isPlain = i+1, false
		}
	}
	return len(text), false
}

func containerEnd(text string) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			length, _ := stringEnd(text[i:])
			i += length - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
