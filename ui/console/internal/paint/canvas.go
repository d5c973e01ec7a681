// Package paint draws the console on a grid of cells. All text enters the grid through
// Glyph, so no response, id or file name can reach the terminal as an escape sequence. Of seam, it imports only safe.
package paint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/ui/internal/safe"
)

// Glyph returns how the character at a byte offset is shown, its size in bytes and its
// width in cells.
func Glyph(text string, offset int) (shown string, size, width int) {
	if c := text[offset]; c >= ' ' && c <= '~' && (offset+1 == len(text) || text[offset+1] < utf8.RuneSelf) {
		return text[offset : offset+1], 1, 1
	}
	if symbol, size := safe.Symbol(text, offset); symbol != "" {
		return symbol, size, utf8.RuneCountInString(symbol)
	}
	shown, width = ansi.FirstGraphemeCluster(text[offset:min(len(text), offset+LongestGlyph)], ansi.GraphemeWidth)
	for size < len(shown) {
		symbol, next := safe.Symbol(text, offset+size)
		if symbol != "" || size+next > len(shown) {
			shown = shown[:size]
			width = ansi.StringWidth(shown)
			break
		}
		size += next
	}
	if width == 0 { // a mark with nothing to combine with
		return "◌" + shown, size, 1
	}
	return shown, size, width
}

// LongestGlyph bounds a glyph's size in bytes, which a run of combining marks would not.
const LongestGlyph = 64

// cell holds a glyph. The further cells that a wide glyph covers have width 0.
type cell struct {
	text  string
	style Style
	width uint8
}

var blank = cell{text: " ", width: 1}

// Canvas is one frame. It is kept between frames to reuse its memory.
type Canvas struct {
	theme *Theme
	width int
	cells []cell
}

// NewCanvas returns an empty canvas.
func NewCanvas(theme *Theme) *Canvas { return &Canvas{theme: theme} }

// Reset blanks the canvas at a size, and returns all of it.
func (c *Canvas) Reset(width, height int) Area {
	c.width = width
	c.cells = slices.Grow(c.cells[:0], width*height)[:width*height]
	all := Area{canvas: c, W: width, H: height}
	all.Clear()
	return all
}

// String returns the frame for the terminal.
func (c *Canvas) String() string {
	var out strings.Builder
	out.Grow(3 * len(c.cells))
	for start := 0; start < len(c.cells); start += c.width {
		if start > 0 {
			out.WriteByte('\n')
		}
		c.writeRow(&out, c.cells[start:start+c.width])
	}
	return out.String()
}

func (c *Canvas) writeRow(out *strings.Builder, row []cell) {
	style := Plain
	for x := 0; x < len(row); {
		next := row[x]
		covered := row[x+1 : x+max(1, int(next.width))]
		if next.width == 0 || slices.ContainsFunc(covered, func(c cell) bool { return c.width > 0 }) {
			next.text, next.width = " ", 1 // part of a wide glyph was drawn over
		}
		if next.style != style {
			style = next.style
			out.WriteString(c.theme.sequence(style))
		}
		out.WriteString(next.text)
		x += int(next.width)
	}
	if style != Plain {
		out.WriteString(ansi.ResetStyle)
	}
}
