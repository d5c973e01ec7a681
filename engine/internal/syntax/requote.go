package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// QuoteText returns text as a JSON string that is read back as the same text, whatever
// follows its control characters.
func QuoteText(text string) string {
	var out strings.Builder
	for text != "" {
		i := strings.IndexAny(text, "\n\r\t")
		if i < 0 {
			i = len(text)
		}
		plain := tree.Quote(text[:i])
		out.WriteString(plain[1 : len(plain)-1])
		end := min(i+1, len(text))
		out.WriteString(longEscapes(text[i:end]))
		text = text[end:]
	}
	return `"` + out.String() + `"`
}

// Unquote returns the edits that replace the strict JSON string text[start:end] by its content.
func Unquote(text string, start, end int) []edit.Edit {
	edits := []edit.Edit{{Rule: rule.DoubleEncoded, Start: start, End: start + 1}}
	for i := start + 1; i < end-1; i++ {
		if text[i] != '\\' {
			continue
		}
		r, size := tree.Unescape(text[i:])
		e := edit.Edit{Rule: rule.DoubleEncoded, Start: i, End: i + size, Text: string(r)}
		if r == rune(text[i+1]) && size == len(`\"`) {
			e.End, e.Text = i+1, "" // only the backslash goes
		}
		edits, i = append(edits, e), i+size-1
	}
	return append(edits, edit.Edit{Rule: rule.DoubleEncoded, Start: end - 1, End: end})
}
