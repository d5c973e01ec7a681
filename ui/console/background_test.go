package console

import (
	"io"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/seam/seam/ui/console/internal/paint"
)

func TestBackgroundQuery_TakesTheAnswerAndNoOtherKey(t *testing.T) {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI256)
	q := backgroundQuery{theme: paint.NewTheme(renderer, paint.Unknown), asked: true}
	runes := func(text string, alt bool) tea.KeyMsg {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Alt: alt}
	}
	var passed []string
	for _, key := range []tea.KeyMsg{
		runes("j", false), runes("]", true), runes("11;rgb:fdfd/", false), runes("f6f6/e3e3", false), runes(`\`, true), runes("1", false),
	} {
		if !q.takes(key) {
			passed = append(passed, key.String())
		}
	}
	canvas := paint.NewCanvas(q.theme)
	canvas.Reset(1, 1).Text(0, 0, "x", paint.Bad)
	if frame := canvas.String(); strings.Join(passed, "") != "j1" || !strings.Contains(frame, "38;5;160") {
		t.Errorf("the keys %q were passed on, and red on a light background is %q", passed, frame)
	}
}
