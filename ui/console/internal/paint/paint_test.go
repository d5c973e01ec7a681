package paint_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/seam/seam/ui/console/internal/paint"
)

func newCanvas(profile termenv.Profile, background paint.Background) *paint.Canvas {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	return paint.NewCanvas(paint.NewTheme(renderer, background))
}

func TestLine_FitsWideAndUnsafeText(t *testing.T) {
	for text, want := range map[string]string{
		"abc":           "abc     ",
		"abcdefgh":      "abcdefgh",
		"abcdefghi":     "abcdefg…",
		"株式会社":          "株式会社",
		"株式会社a":         "株式会 …",
		"a株式会社":         "a株式会…",
		"👩\u200d💻❤️":    "👩\u200d💻❤️    ",
		"\x1b[2J":       "␛[2J    ",
		"\u0301e\u0301": "◌\u0301e\u0301      ",
	} {
		canvas := newCanvas(termenv.Ascii, paint.Unknown)
		canvas.Reset(8, 1).Line(0, 0, paint.In(paint.Plain, text))
		if got := canvas.String(); got != want {
			t.Errorf("%q is drawn as %q, want %q", text, got, want)
		}
	}
}

func TestTheme_KeepsAttributesWithoutColour(t *testing.T) {
	frames := map[string]bool{}
	for _, background := range []paint.Background{paint.Unknown, paint.Dark, paint.Light} {
		canvas := newCanvas(termenv.TrueColor, background)
		canvas.Reset(1, 1).Text(0, 0, "x", paint.Bad)
		frames[canvas.String()] = true
	}
	if len(frames) != 3 {
		t.Errorf("three backgrounds gave %v", frames)
	}
	canvas := newCanvas(termenv.Ascii, paint.Dark)
	canvas.Reset(1, 1).Text(0, 0, "x", paint.Bad|paint.Found|paint.Reverse)
	if got, want := canvas.String(), "\x1b[0;7mx\x1b[m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrap(t *testing.T) {
	var got []string
	for _, row := range paint.In(paint.Key, "/a: ").Add(paint.Plain, "is not abcdefghijkl and so on and on").Wrap(10, 4) {
		got = append(got, strings.TrimSpace(row.String()))
	}
	if want := []string{"/a: is not", "abcdefghij", "kl and so", "on and on"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWords(t *testing.T) {
	for _, pair := range [][2]string{
		{paint.Middle("v2/rag_text/f460e3a0", 11), "v2/ra…0e3a0"},
		{paint.Middle("start"+strings.Repeat("-", 3000)+"end", 11), "start…--end"},
		{paint.Middle("株式会社株式会社", 7), "株…社"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("a\u200d\x1b]0;x\a\u202e\x9b")
	f.Add("🏴\U000e0067\U000e007f\u0600x" + strings.Repeat("\u0301", 70))
	f.Fuzz(func(t *testing.T, text string) {
		canvas := newCanvas(termenv.Ascii, paint.Unknown)
		canvas.Reset(60, 3).Lines(paint.In(paint.Plain, text).Wrap(60, 3))
		got := strings.Replace(canvas.String(), "\n", "", 2)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q is drawn as %q", text, got)
		}
	})
}
