package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
)

var (
	isAddress = lazily(`^[a-zA-Z][a-zA-Z0-9+.-]*://\S+$|^[\w.+-]+@[\w.-]+$|^\d{1,4}/\d{1,2}/\d{1,4}$|` +
		`^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?$|^\+\d[\d ()-]{6,}$`)
	isSum    = lazily(`[*=^×÷]|[\w)%]\s*\+\s*[\w($]|\s[-/]\s*[\d($]|[\d)]\s*/\s*[\d(]|\d-\s|^[-+]?\(|\|\||&&|\s\?\s|\s[<>]\s`)
	isCall   = lazily(`[\w\]]\(|^new |^\w+ for \w+ in |^!|^[a-zA-Z]{1,2}['"].*['"]$|^0[xXbBoO][\da-fA-F]+$`)
	isNumber = lazily(`^[-+]?[\d.]*[eE][-+]?$|^[-+]?[\d.]+(\s+[-+]?[\d.]+)+$`)
)

// lazily compiles a pattern on its first use, which most processes never reach.
func lazily(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// notText says what bare text is, if it cannot be taken for a string.
func notText(text string) string {
	const longestText = 4096
	switch {
	case len(text) > longestText:
		return "too long for text without quotes"
	case spelling.IsPlaceholder(text):
		return "a placeholder"
	case isAddress(text) && !strings.Contains(text, `"`):
		return ""
	case isCall(text):
		return "code"
	case isSum(text):
		return "an expression"
	case isNumber(text) && len(text) > 1:
		return "several numbers or part of one"
	case !strings.ContainsFunc(text, spelling.IsWordRune),
		strings.ContainsAny(text, "{}[]\"`") || strings.Contains(text, ": ") || strings.Contains(text, "&quot") || text[0] == ':' || text[0] == '<',
		strings.Count(text, "(") != strings.Count(text, ")"), strings.HasSuffix(text, "'"),
		text == "tru", text == "fal", text == "fals", text == "nul",
		startsWithLiteral(text):
		return "a fragment"
	}
	return ""
}

// startsWithLiteral spots a value with a remark, as in null (not given).
func startsWithLiteral(text string) bool {
	word, _, _ := strings.Cut(strings.TrimSuffix(text, ";"), " ")
	return word == "null" || word == "true" || word == "false"
}

// WantsList reports whether shape allows a list and no object.
func WantsList(shape *schema.Shape) bool {
	return shape.Types()&(schema.Array|schema.Object) == schema.Array
}

// ShapeOfChild returns the shape of a container's child. A key is found in any spelling.
func ShapeOfChild(shape *schema.Shape, step string, inObject bool) *schema.Shape {
	if !inObject {
		index, _ := strconv.Atoi(step)
		return shape.Item(index)
	}
	if property, ok := PropertyLike(shape, step); ok {
		return shape.Member(property.Name)
	}
	return shape.Member(step)
}

// PropertyLike returns the one property of shape that key spells.
func PropertyLike(shape *schema.Shape, key string) (found schema.Property, ok bool) {
	if found, ok = shape.Property(key); ok || len(shape.Properties()) == 0 {
		return found, ok
	}
	name := spelling.Name(key)
	for _, property := range shape.Properties() {
		if spelling.Name(property.Name) == name {
			if ok {
				return schema.Property{}, false
			}
			found, ok = property, true
		}
	}
	return found, ok
}
