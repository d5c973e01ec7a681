package paint

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Line is a row of spans.
type Line []Span

// In returns a line of one span.
func In(style Style, text string) Line { return Line{{text, style}} }

// Add returns the line with one more span.
func (l Line) Add(style Style, text string) Line { return append(slices.Clip(l), Span{text, style}) }

// Join returns the line followed by another, with a gap if it has text of its own.
func (l Line) Join(gap string, other Line) Line {
	if len(l) == 0 || len(other) == 0 {
		return slices.Concat(l, other)
	}
	return append(l.Add(Faint, gap), other...)
}

// String returns the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

func (l Line) spaced() Line {
	if len(l) == 0 {
		return nil
	}
	return slices.Concat(In(Plain, " "), l, In(Plain, " "))
}

// Width returns the line's width in cells.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// Width returns the width of text in cells. It stops counting beyond any terminal's width.
func Width(text string) int {
	const widerThanAny = 2000
	return widthUpTo(text, widerThanAny)
}

func widthUpTo(text string, most int) int {
	total := 0
	for offset := 0; offset < len(text) && total < most; {
		_, size, width := Glyph(text, offset)
		offset, total = offset+size, total+width
	}
	return total
}

// Cut shortens the line to a width, with an ellipsis if anything is left out.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	var kept Line
	for _, span := range l {
		for offset := 0; offset < len(span.Text); {
			_, size, cells := Glyph(span.Text, offset)
			width -= cells
			if width < 1 {
				return kept.Add(span.Style, span.Text[:offset]+"…")
			}
			offset += size
		}
		kept = append(kept, span)
	}
	return kept
}

// Wrap breaks the line at spaces into at most limit rows. The last holds all that is left.
func (l Line) Wrap(width, limit int) []Line {
	rows, used := []Line{nil}, 0
	for _, span := range l {
		for rest := span.Text; rest != ""; {
			word := rest[:wordEnd(rest, width)]
			if len(rows) >= limit {
				word = rest
			} else if used > 0 && used+Width(strings.TrimRight(word, " ")) > width {
				rows, used = append(rows, nil), 0
				continue
			}
			used += Width(word)
			rest = rest[len(word):]
			if used > width {
				word = strings.TrimRight(word, " ")
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], Span{word, span.Style})
		}
	}
	return rows
}

// wordEnd returns the offset after the first space in text, or after width cells.
func wordEnd(text string, width int) int {
	offset := 0
	for used := 0; offset < len(text); {
		shown, size, cells := Glyph(text, offset)
		if shown == " " {
			return offset + size
		}
		used += cells
		if used > width && offset > 0 {
			break
		}
		offset += size
	}
	return offset
}

// Middle shortens text to a width by leaving out its middle: ids and paths that share a
// long start differ at the end.
func Middle(text string, width int) string {
	if Width(text) <= width || width < 2 {
		return text
	}
	if enough := width * utf8.UTFMax; len(text) > 2*enough {
		text = text[:runeStart(text, enough)] + text[runeStart(text, len(text)-enough):]
	}
	head, tail, total := 0, 0, widthUpTo(text, math.MaxInt)
	for used := 0; total-used > width/2 && tail < len(text); {
		_, size, cells := Glyph(text, tail)
		used, tail = used+cells, tail+size
		if used <= (width-1)/2 {
			head = tail
		}
	}
	return text[:head] + "…" + text[tail:]
}
