package paint

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Style is at most one ink, at most one fill and any attributes, joined with |.
type Style uint16

// The inks. Plain is the terminal's own.
const (
	Plain Style = iota
	Muted
	Faint
	Accent
	Good
	Warn
	Bad
	Gone
	Key
	String
	Number
	Literal
	inkMask Style = 0x0f
)

// The fills.
const (
	Selected Style = (iota + 1) << 4
	Removed
	Added
	Found
	Chip
	fillMask Style = 0xf0
)

// The attributes, which show without colour too.
const (
	Bold Style = 1 << (iota + 8)
	Underline
	Reverse
	Strike
)

// attributeCodes are the terminal's numbers for the attributes, in their order.
var attributeCodes = [...]string{"1", "4", "7", "9"}

// Over returns s with the ink and fill of base where it has none, and the attributes of both.
func (s Style) Over(base Style) Style {
	for _, mask := range [...]Style{inkMask, fillMask} {
		if s&mask != 0 {
			base &^= mask
		}
	}
	return s | base
}

// Background is what is known of the colour behind the text.
type Background uint8

// On an Unknown background, the inks are mid-tones that read on both of the others.
const (
	Unknown Background = iota
	Dark
	Light
)

// shade is one colour on each Background.
type shade [3]lipgloss.CompleteColor

func shadeOf(basic string, unknown, dark, light [2]string) shade {
	var s shade
	for i, pair := range [...][2]string{Unknown: unknown, Dark: dark, Light: light} {
		s[i] = lipgloss.CompleteColor{TrueColor: pair[0], ANSI256: pair[1], ANSI: basic}
	}
	return s
}

// tone is a colour in 24 bits, and the nearest of the 256.
type tone = [2]string

var shades = map[Style]shade{
	Muted:    shadeOf("8", tone{"#7f8494", "244"}, tone{"#8a91ad", "103"}, tone{"#666d80", "242"}),
	Faint:    shadeOf("8", tone{"#6c7080", "242"}, tone{"#454b66", "239"}, tone{"#b9bfcc", "250"}),
	Accent:   shadeOf("4", tone{"#6485f0", "69"}, tone{"#82a8ff", "111"}, tone{"#2f5bd0", "26"}),
	Good:     shadeOf("2", tone{"#2fa163", "35"}, tone{"#8fd18a", "114"}, tone{"#1a7f3c", "28"}),
	Warn:     shadeOf("3", tone{"#c2851c", "172"}, tone{"#e8bd72", "179"}, tone{"#9a6200", "130"}),
	Bad:      shadeOf("1", tone{"#e5535f", "167"}, tone{"#f7808f", "210"}, tone{"#c9283a", "160"}),
	Gone:     shadeOf("1", tone{"#b06f77", "131"}, tone{"#a5707e", "95"}, tone{"#ad6a73", "131"}),
	Key:      shadeOf("4", tone{"#4a90d0", "32"}, tone{"#8fc2f5", "117"}, tone{"#1c5fa6", "25"}),
	String:   shadeOf("6", tone{"#259c98", "37"}, tone{"#9ad9cf", "152"}, tone{"#0f716c", "23"}),
	Number:   shadeOf("5", tone{"#a672de", "134"}, tone{"#c9a6f7", "183"}, tone{"#7d3fc7", "91"}),
	Literal:  shadeOf("3", tone{"#d3763c", "166"}, tone{"#f5a877", "216"}, tone{"#b34f0e", "166"}),
	Selected: shadeOf("", tone{"#46538c", "60"}, tone{"#2a3050", "237"}, tone{"#e1e8fa", "189"}),
	Removed:  shadeOf("", tone{}, tone{"#40222d", "52"}, tone{"#ffe6e8", "224"}),
	Added:    shadeOf("", tone{}, tone{"#1f3d2b", "22"}, tone{"#d5f5dc", "194"}),
	Found:    shadeOf("3", tone{"#e8bd72", "179"}, tone{"#e8bd72", "179"}, tone{"#ffe49a", "222"}),
	Chip:     shadeOf("4", tone{"#4666d4", "62"}, tone{"#82a8ff", "111"}, tone{"#2f5bd0", "26"}),
}

// inksOn are the inks that strong fills impose, so that text on them can always be read.
var inksOn = map[Style]shade{
	Selected: shadeOf("", tone{"#ffffff", "231"}, tone{}, tone{}),
	Found:    shadeOf("0", tone{"#16161e", "16"}, tone{"#16161e", "16"}, tone{"#16161e", "16"}),
	Chip:     shadeOf("15", tone{"#ffffff", "231"}, tone{"#16161e", "16"}, tone{"#ffffff", "231"}),
}

// Theme turns styles into the sequences of one terminal.
type Theme struct {
	renderer   *lipgloss.Renderer
	background Background
	sequences  map[Style]string
}

// NewTheme returns the theme for a terminal.
func NewTheme(renderer *lipgloss.Renderer, background Background) *Theme {
	return &Theme{renderer, background, map[Style]string{}}
}

// SetBackground changes to the colours for a background.
func (t *Theme) SetBackground(background Background) {
	t.background = background
	clear(t.sequences)
}

// Colour reports whether colours show. Where they do not, meaning must be in the text.
func (t *Theme) Colour() bool { return t.renderer.ColorProfile() != termenv.Ascii }

// sequence returns what switches the terminal to a style, from any other.
func (t *Theme) sequence(s Style) string {
	if known, ok := t.sequences[s]; ok {
		return known
	}
	ink := inksOn[s&fillMask][t.background]
	if ink.TrueColor == "" {
		ink = shades[s&inkMask][t.background]
	}
	// Lip Gloss picks the colours. It drops attributes with them under NO_COLOR, which would
	// hide the cursor, so those are written here.
	sample := t.renderer.NewStyle().Foreground(ink).Background(shades[s&fillMask][t.background]).Render("x")
	colours, _, _ := strings.Cut(sample, "x")
	codes := []string{"0"}
	for i, code := range attributeCodes {
		if s&(Bold<<i) != 0 {
			codes = append(codes, code)
		}
	}
	t.sequences[s] = "\x1b[" + strings.Join(codes, ";") + "m" + colours
	return t.sequences[s]
}
