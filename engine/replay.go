package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/tree"
)

// Replay applies corrections to a response, and returns the outcome as compact JSON.
// With the corrections of an accept or a repair, that is the result's Data.
func Replay(response string, corrections []Correction) (json.RawMessage, error) {
	text, err := Corrected(response, corrections)
	if err != nil {
		return nil, err
	}
	return appendCompact(nil, text), nil
}

// Corrected is Replay with the response's own white space, for a caller that only reads the value.
func Corrected(response string, corrections []Correction) (string, error) {
	text := response
	for len(corrections) > 0 {
		var out strings.Builder
		out.Grow(len(text) + len(corrections))
		at := 0
		for pass := corrections[0].Pass; len(corrections) > 0 && corrections[0].Pass == pass; corrections = corrections[1:] {
			c := &corrections[0]
			if c.Start < at || c.End < c.Start || c.End > len(text) {
				return "", fmt.Errorf("the correction %s at %d to %d does not fit the text of pass %d", c.Rule, c.Start, c.End, pass)
			}
			out.WriteString(text[at:c.Start])
			out.WriteString(c.Text)
			at = c.End
		}
		out.WriteString(text[at:])
		text = out.String()
	}
	return text, nil
}

// appendCompact appends strict JSON without the white space between its tokens.
func appendCompact(out []byte, text string) []byte {
	out = slices.Grow(out, len(text))
	from := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = tree.StringEnd(text, i+1) + 1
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
