package paint

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Contrast shortens lines to a width, and keeps of each the places where it differs from the
// others. Cutting at the end would leave alternatives that look the same.
func Contrast(lines []Line, width int) []Line {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.String()
	}
	short := slices.Clone(lines)
	for i, line := range lines {
		if line.Width() <= width {
			continue
		}
		offsets := firstDifferences(texts[i], texts)
		tooWide := sort.Search(width*utf8.UTFMax, func(reach int) bool { return line.around(texts[i], offsets, reach).Width() > width })
		short[i] = line.around(texts[i], offsets, max(0, tooWide-1))
	}
	return short
}

// firstDifferences returns, in order, the byte offsets at which text first differs from each of the others.
func firstDifferences(text string, others []string) []int {
	var offsets []int
	for _, other := range others {
		at := 0
		for at < len(text) && at < len(other) && text[at] == other[at] {
			at++
		}
		if other != text {
			offsets = append(offsets, at)
		}
	}
	slices.Sort(offsets)
	if len(offsets) == 0 {
		return []int{0}
	}
	return slices.Compact(offsets)
}

// around keeps the word at each offset, with reach bytes on either side of it.
func (l Line) around(text string, offsets []int, reach int) Line {
	const longestHalfWord, breaks = 12, " ,/"
	var kept Line
	done := 0
	for _, at := range offsets {
		start := max(at-longestHalfWord, strings.LastIndexAny(text[:at], breaks)+1)
		end := min(at+longestHalfWord, len(text))
		if next := strings.IndexAny(text[min(at+1, end):end], breaks); next >= 0 {
			end = at + 1 + next
		}
		start, end = runeStart(text, max(done, start-reach)), runeStart(text, max(done, end+reach))
		if start > done {
			kept = kept.Add(Muted, "…")
		}
		kept, done = append(kept, l.slice(start, end)...), end
	}
	if done < len(text) {
		kept = kept.Add(Muted, "…")
	}
	return kept
}

// runeStart moves a byte offset forward to where a character starts, or to the end.
func runeStart(text string, offset int) int {
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return min(offset, len(text))
}

// slice returns the part of the line between two byte offsets of its text.
func (l Line) slice(start, end int) (part Line) {
	for _, span := range l {
		if from, to := max(0, start), min(len(span.Text), end); from < to {
			part = append(part, Span{span.Text[from:to], span.Style})
		}
		start, end = start-len(span.Text), end-len(span.Text)
	}
	return part
}
