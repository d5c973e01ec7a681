package paint

import (
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Bubbles and Lip Gloss render to strings. They are given styles whose colour numbers stand for
// inks and fills, and Parse turns their output back into lines. So the theme still picks the
// real colours, and their text still enters the canvas through Glyph.

// StockProfile is the colour profile to give a component that takes no Lip Gloss style.
const StockProfile = termenv.ANSI256

// firstCode is the first colour number that is written as one, and not as a basic colour.
const firstCode = 16

var stockRenderer = func() *lipgloss.Renderer {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(StockProfile)
	renderer.SetHasDarkBackground(true) // or it would ask the terminal
	return renderer
}()

// Code returns the colour that stands for the style's ink.
func (s Style) Code() string { return strconv.Itoa(firstCode + int(s&inkMask)) }

// Stock returns the style for a component to render with.
func (s Style) Stock() lipgloss.Style {
	style := stockRenderer.NewStyle().Foreground(lipgloss.Color(s.Code()))
	if fill := s & fillMask; fill != 0 {
		style = style.Background(lipgloss.Color(strconv.Itoa(firstCode + int(fill))))
	}
	return style.Bold(s&Bold != 0).Underline(s&Underline != 0).Reverse(s&Reverse != 0).Strikethrough(s&Strike != 0)
}

// Stock returns the line as a component's content, with its text made safe.
func (l Line) Stock() string {
	var out strings.Builder
	for _, span := range l {
		var text strings.Builder
		for offset := 0; offset < len(span.Text); {
			shown, size, _ := Glyph(span.Text, offset)
			text.WriteString(shown)
			offset += size
		}
		out.WriteString(span.Style.Stock().Render(text.String()))
	}
	return out.String()
}

// Parse reads what a component has rendered in Stock styles.
func Parse(rendered string) []Line {
	var lines []Line
	for row := range strings.SplitSeq(rendered, "\n") {
		line, style := Line(nil), Plain
		for row != "" {
			text, rest, _ := strings.Cut(row, "\x1b[")
			if text != "" {
				line = append(line, Span{text, style})
			}
			codes, after, _ := strings.Cut(rest, "m")
			style, row = style.with(strings.Split(codes, ";")), after
		}
		lines = append(lines, line)
	}
	return lines
}

// with returns the style after the parameters of one escape sequence.
func (s Style) with(codes []string) Style {
	for ; len(codes) > 0; codes = codes[1:] {
		switch code := codes[0]; {
		case code == "" || code == "0":
			s = Plain
		case (code == "38" || code == "48") && len(codes) > 2:
			number, _ := strconv.Atoi(codes[2])
			mask := inkMask
			if code == "48" {
				mask = fillMask
			}
			s, codes = s&^mask|Style(max(0, number-firstCode))&mask, codes[2:]
		default:
			for i, attribute := range attributeCodes {
				if code == attribute {
					s |= Bold << i
				}
			}
		}
	}
	return s
}

// Place draws what a component has rendered in Stock styles.
func (a Area) Place(rendered string) { a.Lines(Parse(rendered)) }
