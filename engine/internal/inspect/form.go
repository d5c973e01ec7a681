package inspect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// IsForm reports whether a value is the answer's form, unfilled: it has a placeholder, and nothing
// else but the zeros and blanks with which a form shows the other types.
func IsForm(n *tree.Node, shape *schema.Shape) bool {
	placeholders, filled := countPlaceholders(n, n.Key, shape)
	return placeholders > 0 && !filled
}

// countPlaceholders stops at the first value that was filled in. key is the nearest one around n.
func countPlaceholders(n *tree.Node, key string, shape *schema.Shape) (placeholders int, filled bool) {
	switch n.Kind {
	case tree.Number:
		return 0, n.Text != "0" && n.Text != "0.0" && n.Text != "0.00"
	case tree.String:
		if isPlaceholder(n, key, shape) {
			return 1, false
		}
		return 0, n.Text != ""
	}
	for i := 0; i < len(n.Children) && !filled; i++ {
		child, inner := &n.Children[i], shape.Item(i)
		if n.Kind == tree.Object {
			key, inner = child.Key, shape.Member(child.Key)
		}
		var count int
		count, filled = countPlaceholders(child, key, inner)
		placeholders += count
	}
	return placeholders, filled
}

func isPlaceholder(n *tree.Node, key string, shape *schema.Shape) bool {
	const longestPlaceholder = 200
	text := n.Text
	if text == "" || len(text) > longestPlaceholder {
		return false
	}
	var found bool
	switch last := text[len(text)-1]; {
	case spelling.IsPlaceholder(text):
		// The name of a type is the answer to a question about one.
		found = !spelling.IsWordRune(rune(last)) || last >= utf8.RuneSelf || !strings.Contains(strings.ToLower(key), "type")
	case text[0] == '[' && last == ']', (text[0] == '{' || text[0] == '$') && last == '}':
		found = asksForValue(strings.Trim(text, "$[]{} "), key)
	case len(text) > len(" here") && strings.EqualFold(text[len(text)-len("here"):], "here"):
		found = asksForValue(strings.ReplaceAll(text, "_", " "), key)
	default:
		// Generators make a title of the key, and one word may well be the value too.
		description := strings.TrimSuffix(shape.Description(), ".")
		found = strings.EqualFold(strings.TrimSuffix(text, "."), description) && strings.Contains(description, " ") || text == "YYYY-MM-DD"
	}
	return found && !isMember(n, shape)
}

// asksForValue tells [Your Name] and {{name}} from [inaudible].
func asksForValue(words, key string) bool {
	first, _, _ := strings.Cut(strings.ToLower(words), " ")
	namesKey := key != "" && strings.Contains(spelling.Name(words), spelling.Name(key)) && !strings.ContainsAny(words, `"':,`)
	return namesKey || isFieldName(words) && !strings.HasSuffix(words, "here") || slices.Contains([]string{"your", "insert", "enter"}, first)
}

// isFieldName reports whether text is written as the caption of a form's field is: Full name.
func isFieldName(text string) bool {
	if !strings.Contains(text, " ") || strings.ContainsAny(text, `"':,.0123456789`) {
		return false
	}
	return unicode.IsUpper(rune(text[0])) && strings.ToUpper(text) != text
}
