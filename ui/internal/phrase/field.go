package phrase

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store/field"
)

// Distinct writes how many different values a field has.
func Distinct(f field.Field) string {
	if f.MoreDistinct {
		return ">" + Count(f.Distinct)
	}
	return Count(f.Distinct)
}

// ShareIfAny is Share, or nothing for nil.
func ShareIfAny(share *float64) string {
	if share == nil {
		return ""
	}
	return Share(*share)
}

// Proposed names a proposal as its expectation would be named, with a question mark.
func Proposed(p propose.Proposal) string { return cmp.Or(p.Name, p.Kind) + "?" }

// Scale remarks on a histogram whose bars are not for equal stretches.
func Scale(h *field.Histogram) string {
	if h.Logarithmic {
		return "log scale"
	}
	return ""
}

// Bars draws counts as bars of up to some rows, the top row first. Any count at all shows.
func Bars(counts []int, height int) []string {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	steps, most, rows := len(blocks)-1, max(1, slices.Max(counts)), make([]string, height)
	for y := range rows {
		row := make([]rune, len(counts))
		for x, count := range counts {
			top := (count*steps*height + most - 1) / most
			row[x] = blocks[max(0, min(steps, top-(height-1-y)*steps))]
		}
		rows[y] = string(row)
	}
	return rows
}
