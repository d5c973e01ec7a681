package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// Name returns a key or an enum member without its case, padding and word separators.
// A separator counts only between words: A- is not A, and 1-2 is not 12.
func Name(text string) string {
	text = strings.TrimSpace(text)
	var name strings.Builder
	name.Grow(len(text))
	var previous rune
	separators := -1 // where a run of them began
	for i, r := range text {
		if r == '\u200b' || r == '\ufeff' {
			continue
		}
		// Models that write Markdown escape an underscore.
		if r == '_' || r == '-' || unicode.IsSpace(r) || strings.HasPrefix(text[i:], `\_`) {
			if separators < 0 {
				separators = i
			}
			continue
		}
		switch {
		case separators < 0:
		case unicode.IsDigit(previous) && unicode.IsDigit(r):
			name.WriteByte('-')
		case !IsWordRune(previous) || !IsWordRune(r):
			name.WriteString(strings.TrimSpace(text[separators:i]))
		}
		name.WriteRune(unicode.ToLower(r))
		previous, separators = r, -1
	}
	if separators >= 0 {
		name.WriteString(text[separators:])
	}
	return name.String()
}

// IsWordRune reports whether r is a letter or a digit.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Boolean reads true, false, yes, no, 1 and 0 in any letter case, and returns the JSON word.
func Boolean(text string) (string, bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1":
		return "true", true
	case "false", "no", "0":
		return "false", true
	}
	return "", false
}

// MeansNothing reports whether text is one of the usual ways to say that there is no value.
func MeansNothing(text string) bool {
	text = strings.ToLower(strings.Trim(text, " \t\r\n."))
	switch text {
	case "", "-", "–", "—", "?", "n/a", "na", "none", "null", "nil", "unknown", "undefined", "nan",
		"not available", "not applicable", "not specified", "not provided", "not found", "not given", "unspecified":
		return true
	}
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return (strings.HasPrefix(text, "no ") || strings.HasPrefix(text, "none ")) &&
		slices.Contains([]string{"found", "available", "mentioned", "identified", "provided", "specified", "given", "listed"}, last)
}

// IsPlaceholder reports whether text only marks where a value would go: ___, <name> or a type.
func IsPlaceholder(text string) bool {
	switch text {
	case "string", "number", "integer", "boolean", "str", "int", "float", "bool":
		return true
	}
	if strings.HasPrefix(text, "<") {
		return strings.IndexByte(text, '>') == len(text)-1
	}
	return len(text) > 2 && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && r != '.' && r != '…' })
}
