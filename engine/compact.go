package engine

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
)

// appendCompact appends strict JSON without the white space between its tokens.
func appendCompact(out []byte, text string) []byte {
	out = slices.Grow(out, len(text))
	from := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = afterString(text, i+1)
		case runs.IsSpace(c):
			out = append(out, text[from:i]...)
			i = runs.SpaceEnd(text, i)
			from = i
		default:
			i++
		}
	}
	return append(out, text[from:]...)
}

// afterString returns the offset after the quote that closes the string whose content starts at i.
func afterString(text string, i int) int {
	for {
		quote := strings.IndexByte(text[i:], '"')
		if quote < 0 {
			return len(text)
		}
		i += quote + 1
		escaped := false
		for before := i - 2; text[before] == '\\'; before-- {
			escaped = !escaped
		}
		if !escaped {
			return i
		}
	}
}
