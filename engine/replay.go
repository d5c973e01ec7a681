package engine

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/seam/seam/engine/internal/syntax"
)

// Replay applies corrections to a response, and returns the outcome as compact JSON.
// With the corrections of an accept or a repair, that is the result's Data.
func Replay(response string, corrections []Correction) (json.RawMessage, error) {
	text := response
	for len(corrections) > 0 {
		var out strings.Builder
		out.Grow(len(text) + len(corrections))
		at := 0
		for pass := corrections[0].Pass; len(corrections) > 0 && corrections[0].Pass == pass; corrections = corrections[1:] {
			c := &corrections[0]
			if c.Start < at || c.End < c.Start || c.End > len(text) {
				return nil, fmt.Errorf("the correction %s at %d to %d does not fit the text of pass %d", c.Rule, c.Start, c.End, pass)
			}
			out.WriteString(text[at:c.Start])
			out.WriteString(c.Text)
			at = c.End
		}
		out.WriteString(text[at:])
		text = out.String()
	}
	return compact(text), nil
}

// compact drops the white space between the tokens of strict JSON.
func compact(text string) json.RawMessage {
	out := make([]byte, 0, len(text))
	from := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = afterString(text, i+1)
		case syntax.IsSpace(c):
			out = append(out, text[from:i]...)
			i = syntax.SpaceEnd(text, i)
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
