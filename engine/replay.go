package engine

import (
	"encoding/json"
	"fmt"
	"strings"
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
	return appendCompact(nil, text), nil
}
